"""The metrics that select a member's epoch."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from scirel.core.document import Document
from scirel.core.pair import Pair
from scirel.core.schema import Schema
from scirel.evaluation.counts import Annotation, count_annotations, count_labels
from scirel.evaluation.metrics import compute_accuracy, compute_micro_f1


class DevMetric(NamedTuple):
    name: str
    value: float  # higher is better


def encode_labels(pairs: Sequence[Pair], schema: Schema) -> np.ndarray:
    """Return the index in `schema.labels` of the normalized label of each of `pairs`."""
    return np.array([schema.label_indices[pair.label] for pair in pairs], dtype=np.int64)


def compute_pair_metric(pairs: Sequence[Pair], scores: np.ndarray, schema: Schema) -> DevMetric:
    """Evaluate `scores`, of shape [pairs, labels], by accuracy, or by micro F1 if `schema` has a no-relation label.

    Where most pairs are unrelated, accuracy would favor an epoch that predicts no relation.
    """
    totals = count_labels(schema.labels, schema.no_relation, encode_labels(pairs, schema), scores.argmax(axis=1)).totals
    if schema.no_relation:
        return DevMetric("micro_f1", float(compute_micro_f1(totals)))
    return DevMetric("accuracy", float(compute_accuracy(totals)))


def compute_relation_metric(gold: Sequence[Document], predicted: Sequence[Document], schema: Schema) -> DevMetric:
    """Return the micro F1 of the relations of `predicted`, matched with `gold` by label and by both spans."""

    def collect_relations(document: Document) -> set[Annotation]:
        return {Annotation(label, (head.span, tail.span)) for head, label, tail in schema.iter_relations(document)}

    counts = count_annotations(list(map(collect_relations, gold)), list(map(collect_relations, predicted)))
    return DevMetric("relation_f1", float(compute_micro_f1(counts.totals)))
