"""Time one training epoch of the `paper` recipe, and scoring with its ensemble, beside the plain PyTorch version.

python benchmarks/cnn.py results/datasets [--device cuda] [--precision float32]

It reads the recipe's word vectors from the directory `embeddings` beside the datasets.
"""

import argparse
import statistics
import time
from pathlib import Path

import numpy as np
import torch
from plain import PlainCnn
from threadpoolctl import threadpool_limits

from scirel.config.recipe_registry import RecipeRegistry
from scirel.config.schema import Config
from scirel.core.progress import Progress
from scirel.core.schema import Schema
from scirel.formats.documents import load_pairs
from scirel.inference.assets import Assets
from scirel.inference.backends.pytorch.cnn import TorchCnnBackend
from scirel.inference.cnn_inputs import CnnPreprocessor
from scirel.inference.pipelines.classification import ClassificationPipeline, predict_scores
from scirel.inference.windows import build_token_window
from scirel.modeling.losses import compute_ranking_loss
from scirel.training.dev_metrics import encode_labels
from scirel.training.epochs import EpochRunner
from scirel.training.families.cnn import CnnFamily


def compare_times(name, run_plain, run_scirel, round_count):
    """Print the median times of `run_plain` and `run_scirel`. They alternate, so both see the same machine load."""
    seconds = {run_plain: [], run_scirel: []}
    for _ in range(round_count):
        for function, durations in seconds.items():
            start = time.perf_counter()
            function()
            durations.append(time.perf_counter() - start)
    plain_seconds = statistics.median(seconds[run_plain])
    scirel_seconds = statistics.median(seconds[run_scirel])
    speedup = plain_seconds / scirel_seconds
    print(f"{name}: plain {plain_seconds:.2f} s, scirel {scirel_seconds:.2f} s, {speedup:.1f} times faster")


def encode_plain_examples(plain, family, pairs):
    return [plain.encode_window(build_token_window(pair, family.recipe, family.assets)) for pair in pairs]


def build_plain_epoch(plain, family, pairs):
    """Return a function that trains `plain` on `pairs` for one epoch."""
    recipe = family.recipe
    examples = encode_plain_examples(plain, family, pairs)
    targets = torch.from_numpy(encode_labels(pairs, family.schema))
    matrices = [layer.weight for layer in (*plain.convolutions, plain.output)]
    other_parameters = [parameter for parameter in plain.parameters() if parameter not in set(matrices)]
    groups = [{"params": matrices, "weight_decay": recipe.l2}, {"params": other_parameters}]
    optimizer = torch.optim.Adam(groups, recipe.learning_rate)

    def run_epoch():
        for indices in torch.randperm(len(examples)).split(recipe.batch_size):
            scores = plain([examples[index] for index in indices])
            loss = compute_ranking_loss(scores, targets[indices].to(scores.device), recipe).sum()
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
        return loss.item()  # waits for a GPU

    return run_epoch


def compare_scoring(plain, member, family, pairs):
    """Time the scoring of `pairs` by an ensemble whose members all have the weights of `member`."""
    recipe = family.recipe
    vocabularies = [member.vocabulary] * recipe.members
    backend = TorchCnnBackend([member.network] * recipe.members, vocabularies)
    pipeline = ClassificationPipeline(CnnPreprocessor(recipe, family.assets, vocabularies), backend)
    plain.eval()

    @torch.no_grad()
    def score_plain():
        examples = encode_plain_examples(plain, family, pairs)
        for _ in range(recipe.members):
            for start in range(0, len(examples), recipe.batch_size):
                plain(examples[start : start + recipe.batch_size]).cpu()

    name = f"{len(pairs)} examples, {recipe.members} members"
    compare_times(name, score_plain, lambda: predict_scores(pipeline, family.schema, pairs), round_count=1)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("datasets", type=Path)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--precision", choices=["auto", "float32"], default="auto")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--members", type=int, help="in place of the recipe's")
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    threadpool_limits(1)

    config = Config.parse({"members": arguments.members, "recipes": {"paper": {"precision": arguments.precision}}})
    recipe = RecipeRegistry(config, {}).recipes["paper"]
    assets = Assets({"vectors": arguments.datasets.resolve().parent / f"embeddings/{recipe.vectors}.safetensors"})
    family = CnnFamily(recipe, Schema.load(arguments.datasets / "task.json"), assets)
    pairs = load_pairs(arguments.datasets / f"documents/{recipe.train}.train.jsonl")
    member, examples = family.build_member(pairs, arguments.device)
    plain = PlainCnn(member.network, member.vocabulary).to(arguments.device)
    objective = family.build_objective(member, pairs, examples)
    runner = EpochRunner(member.trainable, objective, recipe, np.random.default_rng(0), Progress(0))
    runner.run_epoch()  # loads the compiled kernels

    compare_times("one epoch", build_plain_epoch(plain, family, pairs), runner.run_epoch, arguments.rounds)
    compare_scoring(plain, member, family, load_pairs(arguments.datasets / "documents/1.1.test.jsonl"))


if __name__ == "__main__":
    main()
