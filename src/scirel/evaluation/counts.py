"""Counting the correct, predicted and gold examples of each class in each document."""

from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from scirel.core.labels import split_label

NO_LABEL = -1  # the label index of an example that the gold or the predictions lack


class CountKind(IntEnum):
    """The last axis of a counts array."""

    CORRECT = 0
    PREDICTED = 1
    GOLD = 2


class Annotation(NamedTuple):
    """A term, a relation or a pair. A prediction is correct if both fields equal those of a gold annotation."""

    class_name: str
    key: Hashable


@dataclass(frozen=True)
class Counts:
    classes: list[str]
    by_document: np.ndarray  # [documents, classes, 3]

    @property
    def totals(self) -> np.ndarray:
        """[classes, 3]"""
        return self.by_document.sum(axis=0)


def count_labels(
    labels: Sequence[str],
    no_relation: str | None,
    gold: np.ndarray,
    predicted: np.ndarray,
    document_indices: np.ndarray | None = None,
) -> Counts:
    """Count the examples whose `gold` and `predicted` labels are indices into `labels`, or `NO_LABEL`.

    Both directions of a relation are one class, as in Task 8's scorer, and `no_relation` is not a class. Without
    `document_indices`, all examples count as one document.
    """
    class_names = [None if label == no_relation else split_label(label)[0] for label in labels]
    if document_indices is None:
        document_indices = np.zeros(len(gold), dtype=np.int64)
    return _count_examples(class_names, gold, predicted, document_indices, document_indices.max(initial=0) + 1)


def count_annotations(gold: Sequence[Collection[Annotation]], predicted: Sequence[Collection[Annotation]]) -> Counts:
    """Count the annotations of each document. `gold` and `predicted` have one set for each document."""
    label_indices: dict[str, int] = {}
    examples = []
    for document_index, (gold_set, predicted_set) in enumerate(zip(gold, predicted, strict=True)):
        for annotation in {*gold_set, *predicted_set}:
            label_index = label_indices.setdefault(annotation.class_name, len(label_indices))
            gold_index = label_index if annotation in gold_set else NO_LABEL
            predicted_index = label_index if annotation in predicted_set else NO_LABEL
            examples.append((gold_index, predicted_index, document_index))
    gold_indices, predicted_indices, document_indices = np.array(examples, dtype=np.int64).reshape(-1, 3).T
    return _count_examples(list(label_indices), gold_indices, predicted_indices, document_indices, len(gold))


def _count_examples(
    class_names: Sequence[str | None],
    gold: np.ndarray,
    predicted: np.ndarray,
    document_indices: np.ndarray,
    document_count: int,
) -> Counts:
    """`class_names` has the class of each label index, or None for a label that is not counted."""
    classes = sorted({name for name in class_names if name is not None})
    discarded_class = len(classes)
    # The appended entry is the one that `NO_LABEL` indexes.
    class_indices = np.array(
        [discarded_class if name is None else classes.index(name) for name in (*class_names, None)]
    )
    labels_by_kind = {
        CountKind.CORRECT: np.where(gold == predicted, gold, NO_LABEL),
        CountKind.PREDICTED: predicted,
        CountKind.GOLD: gold,
    }
    counts = np.zeros((document_count, len(classes) + 1, len(CountKind)))
    for kind, label_indices in labels_by_kind.items():
        np.add.at(counts[..., kind], (document_indices, class_indices[label_indices]), 1)
    return Counts(classes, counts[:, :discarded_class])
