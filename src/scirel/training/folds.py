"""Cross-validation folds, and the records of a classifier's fold jobs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypedDict

import numpy as np


@dataclass(frozen=True)
class Fold:
    index: int
    fold_count: int
    seed: int  # of the assignment of documents to folds

    def get_member_seed(self, member_index: int) -> list[int]:
        """NumPy ignores a trailing 0 in a seed, so `index` is offset to differ from the full training set's member."""
        return [self.seed, member_index, self.index + 1]


class FoldRecord(TypedDict):
    fold: int
    member: int
    examples: list[int]  # the indices of the held-out pairs in the training set
    scores: list[list[list[float]]]  # [epochs, pairs, labels], with the last epoch only unless the folds select one
    history: list[dict[str, float]]


def select_best_epoch(records: Sequence[FoldRecord]) -> int:
    """Return the epoch, from 1, with the highest mean held-out metric in `records`, or the last if all score 0."""
    means = np.mean([[_get_metric(epoch) for epoch in record["history"]] for record in records], axis=0)
    return int(means.argmax()) + 1 if means.any() else len(means)


def join_folds(records: Sequence[FoldRecord], pair_count: int) -> tuple[np.ndarray, list[int]]:
    """Return the [members, pairs, labels] scores of one recipe's `records` at the best epoch, and each pair's fold."""
    epoch_count, _, label_count = np.shape(records[0]["scores"])
    epoch_index = select_best_epoch(records) - 1 if epoch_count > 1 else 0
    member_count = 1 + max(record["member"] for record in records)
    scores = np.empty((member_count, pair_count, label_count))
    pair_folds = np.empty(pair_count, dtype=int)
    for record in records:
        scores[record["member"], record["examples"]] = record["scores"][epoch_index]
        pair_folds[record["examples"]] = record["fold"]
    return scores, pair_folds.tolist()


def _get_metric(epoch_record: Mapping[str, float]) -> float:
    return next(value for name, value in epoch_record.items() if name not in ("epoch", "loss"))
