"""The bundled sample, which replaces every built-in dataset under `sample: true`."""

from dataclasses import replace

from scirel.datasets.spec import DatasetSpec
from scirel.datasets.task7 import TASK7

SAMPLE_TITLE = "THE BUNDLED SAMPLE: model-written and model-labelled. These scores only show that it runs."


def build_pair_sample(sample_directory: str) -> DatasetSpec:
    """Return the sample in `sample_directory`, which has the file names of Task 7."""
    return replace(TASK7.resolve_paths(sample_directory), title=SAMPLE_TITLE, sources={}, published_scores={})


def build_extraction_sample(dataset: DatasetSpec, sample_directory: str) -> DatasetSpec:
    """Return the replacement for `dataset`: the sample in `sample_directory`, with one test subset as dev."""
    sample = build_pair_sample(sample_directory)
    test_subsets = sample.get_subsets("test")
    splits = {
        "train": sample.get_subsets("train"),
        "test": {"test": test_subsets["1.1"]},
        "dev": {"dev": test_subsets["1.2"]},
    }
    return replace(sample, splits=splits, label_mapping=dataset.label_mapping)
