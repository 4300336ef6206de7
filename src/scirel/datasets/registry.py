"""The built-in datasets. To add one, write a module with its `DatasetSpec`, and list that here."""

from scirel.datasets.scierc import SCIERC
from scirel.datasets.task7 import SUBTASK2, TASK7

PAIR_DATASET = TASK7  # what the pair classifiers train on
EXTRACTION_DATASETS = {"scierc": SCIERC, "subtask2": SUBTASK2}  # by the value of the recipe key `data`

DATASET_SOURCES = {
    path: source
    for dataset in (PAIR_DATASET, *EXTRACTION_DATASETS.values())
    for path, source in dataset.sources.items()
}
