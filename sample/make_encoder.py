"""Write `encoder/`: a tiny untrained BERT with the words of the sample's training texts, for running offline."""

import re
import string
from pathlib import Path

import torch
import transformers

SAMPLE_DIRECTORY = Path(__file__).parent
SPECIAL_TOKENS = ("[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]")


def build_vocabulary():
    words = set()
    for subset in ("1.1", "1.2"):
        xml = (SAMPLE_DIRECTORY / f"semeval2018-task7/{subset}.text.xml").read_text()
        words.update(re.findall(r"[a-z]{2,}", re.sub("<.*?>", "", xml).lower()))
    return [*SPECIAL_TOKENS, *string.ascii_lowercase, *string.digits, *string.punctuation, *sorted(words)]


def write_encoder(output_directory):
    vocabulary = build_vocabulary()
    config = transformers.BertConfig(
        vocab_size=len(vocabulary),
        hidden_size=48,
        intermediate_size=64,
        num_hidden_layers=2,
        num_attention_heads=2,
        max_position_embeddings=128,
    )
    torch.manual_seed(0)
    model = transformers.BertModel(config, add_pooling_layer=False)
    model.embeddings.word_embeddings.weight.data *= 5  # so that a word's embedding outweighs its position's
    model.half().save_pretrained(output_directory)
    (output_directory / "vocab.txt").write_text("\n".join(vocabulary) + "\n")


if __name__ == "__main__":
    write_encoder(SAMPLE_DIRECTORY / "encoder")
