"""Counting a pair classifier's labels: those of the ensemble, of each member, and of smaller ensembles."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from scirel.core.files import StrPath, read_json, write_jsonl
from scirel.core.pair import Pair
from scirel.core.schema import Schema
from scirel.datasets.splits import group_pairs_by_paper
from scirel.evaluation import metrics
from scirel.evaluation.counts import Counts, count_labels
from scirel.evaluation.evaluation import Evaluation, Level

LabelIndices = list[int]  # an index into `Schema.labels` for each pair


@dataclass(frozen=True)
class MemberPredictions:
    """What a classifier predicted besides the labels of its full ensemble."""

    by_member: list[LabelIndices] = field(default_factory=list)
    by_ensemble_size: dict[str, LabelIndices] = field(default_factory=dict)  # of the first so many members
    folds: list[int] = field(default_factory=list)  # each pair's fold, under cross-validation

    def save(self, path: StrPath) -> None:
        write_jsonl(path, [vars(self)])

    @classmethod
    def load(cls, path: StrPath) -> Self:
        return cls(**read_json(path))


class LabelComparison:
    """The gold and the predicted label of each pair, as indices into `labels`."""

    def __init__(self, pairs: Sequence[Pair], predicted_labels: Sequence[str], schema: Schema) -> None:
        gold_labels = [schema.normalize_label(pair.label or "") for pair in pairs]
        self.pairs = pairs
        self.no_relation = schema.no_relation
        self.labels = list(dict.fromkeys([*schema.labels, *gold_labels]))  # a test set may have unseen labels
        label_indices = {label: index for index, label in enumerate(self.labels)}
        self.gold = np.array([label_indices[label] for label in gold_labels])
        self.predicted = np.array([label_indices[label] for label in predicted_labels])
        self.paper_indices = np.empty(len(pairs), dtype=np.int64)
        for paper_index, pair_indices in enumerate(group_pairs_by_paper(pairs)):
            self.paper_indices[pair_indices] = paper_index

    def evaluate(self) -> Evaluation:
        example_counts = count_labels(self.labels, None, self.gold, self.predicted, self.paper_indices)
        counts = {Level.LABEL: self.count_by_paper(self.predicted), Level.EXAMPLE: example_counts}
        return Evaluation(counts, self.no_relation)

    def count_by_paper(self, predicted: LabelIndices | np.ndarray) -> Counts:
        return count_labels(self.labels, self.no_relation, self.gold, np.asarray(predicted), self.paper_indices)

    def compute_official_f1(self, systems: Sequence[LabelIndices]) -> np.ndarray:
        """Return the official F1 of the predictions of each of `systems`."""
        totals = [count_labels(self.labels, self.no_relation, self.gold, np.array(system)).totals for system in systems]
        return metrics.compute_official_f1(np.array(totals))

    def compute_group_accuracies(self, group_indices: Sequence[int]) -> np.ndarray:
        """Return the accuracy in each group, such as a fold. `group_indices` has one entry for each pair."""
        counts = count_labels(self.labels, None, self.gold, self.predicted, np.array(group_indices))
        return metrics.compute_accuracy(counts.by_document)

    def build_confusion_matrix(self) -> np.ndarray:
        """Return the number of pairs for each gold label (row) and predicted label (column)."""
        matrix = np.zeros((len(self.labels), len(self.labels)), dtype=np.int64)
        np.add.at(matrix, (self.gold, self.predicted), 1)
        return matrix
