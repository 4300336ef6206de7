"""Time an extractor on one core, beside a plain pipeline with PURE's architecture.

python benchmarks/extraction.py results/recipes/extract/model resources/scierc/test.json

The plain pipeline is BERT-base in float32: one pass over each sentence, then one pass with markers for each ordered
pair of its gold terms, in batches of 32 sorted by length. Its weights do not affect the time, so they are random.
"""

import argparse
import json
import statistics
import subprocess
import sys
import time
from functools import partial
from itertools import accumulate, permutations
from pathlib import Path
from unittest import mock

import torch
import transformers
from tokenizers import Tokenizer

import scirel
from scirel.formats.readers import read_labeled_documents

BATCH_SIZE = 32


def build_plain_inputs(records):
    """Return the sentences of the DyGIE `records`, and a marked copy of each for every ordered pair of its terms."""
    sentences = []
    marked_sentences = []
    for record in records:
        offsets = accumulate(map(len, record["sentences"]), initial=0)
        for tokens, terms, offset in zip(record["sentences"], record["ner"], offsets, strict=False):
            sentences.append(" ".join(tokens))
            for pair in permutations(terms, 2):
                words = list(tokens)
                for (first, last, _), marker in zip(pair, "@#", strict=True):
                    words[first - offset] = f"{marker} {words[first - offset]}"
                    words[last - offset] += f" {marker}"
                marked_sentences.append(" ".join(words))
    return sentences, marked_sentences


@torch.no_grad()
def run_plain_pipeline(bert, tokenizer, texts_by_stage):
    for texts in texts_by_stage:
        sequences = sorted((torch.tensor(encoding.ids) for encoding in tokenizer.encode_batch(texts)), key=len)
        for start in range(0, len(sequences), BATCH_SIZE):
            input_ids = torch.nn.utils.rnn.pad_sequence(sequences[start : start + BATCH_SIZE], batch_first=True)
            bert(input_ids=input_ids, attention_mask=input_ids != 0)


def measure_seconds(function, round_count=1):
    """Return the median duration of `round_count` calls of `function`."""
    durations = []
    for _ in range(round_count):
        start = time.perf_counter()
        function()
        durations.append(time.perf_counter() - start)
    return statistics.median(durations)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("model", type=Path)
    parser.add_argument("documents", type=Path, help="in DyGIE's format")
    parser.add_argument("--every", type=int, default=1, help="give the plain pipeline every nth of its inputs")
    arguments = parser.parse_args()
    torch.set_num_threads(1)

    sentences, marked_sentences = build_plain_inputs(map(json.loads, arguments.documents.read_text().splitlines()))
    tokenizer = Tokenizer.from_file(str(next(arguments.model.glob("*/encoder/subwords.json"))))
    bert = transformers.BertModel(transformers.BertConfig(vocab_size=tokenizer.get_vocab_size())).eval()
    sampled_inputs = [sentences[:: arguments.every], marked_sentences[:: arguments.every]]
    plain_seconds = arguments.every * measure_seconds(partial(run_plain_pipeline, bert, tokenizer, sampled_inputs))
    print(f"plain pipeline: {len(sentences) / plain_seconds:.2f} sentences a second")

    texts = [document.text for document in read_labeled_documents(arguments.documents)]
    capabilities = dict(torch.cpu.get_capabilities())
    for name, overrides in {"scirel": {}, "scirel in float32": {"avx512_bf16": False}}.items():
        with mock.patch("torch.cpu.get_capabilities", return_value=capabilities | overrides):
            seconds = measure_seconds(partial(scirel.load(arguments.model).extract, texts), round_count=3)
        print(f"{name}: {len(sentences) / seconds:.3g} sentences a second, {plain_seconds / seconds:.3g} times as fast")

    command = [sys.executable, "-m", "scirel", "extract", arguments.model, "-"]
    run_command = partial(subprocess.run, command, input=b"We use a parser for alignment.", capture_output=True)
    print(f"the command on one sentence: {measure_seconds(run_command, round_count=3):.1f} s")


if __name__ == "__main__":
    main()
