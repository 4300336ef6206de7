"""Counting labels by pair id, as the official scorers of Task 7 and Task 8 do."""

import logging
from collections.abc import Hashable, Mapping, Sequence

import numpy as np

from scirel.core.errors import prefix_error_location
from scirel.core.labels import split_label
from scirel.core.schema import Schema
from scirel.evaluation.counts import NO_LABEL, Annotation, Counts, count_annotations, count_labels
from scirel.evaluation.evaluation import Evaluation, Level

log = logging.getLogger(__name__)

LabelsById = Mapping[Hashable, str]

REVERSE_MARKER = ",REVERSE"


def evaluate_labels(
    gold: Sequence[LabelsById], predicted: Sequence[LabelsById], no_relation: str | None = None
) -> Evaluation:
    """Count at `Level.LABEL`. `gold` and `predicted` have one mapping for each document.

    An id that only one of them has is an error. `no_relation` overrides the conventional names for that label.
    """
    gold_labels = [label for labels_by_id in gold for label in labels_by_id.values()]
    predicted_labels = [label for labels_by_id in predicted for label in labels_by_id.values()]
    schema = _infer_scoring_schema(gold_labels, predicted_labels, no_relation)
    normalized = {label: schema.normalize_label(label) for label in {*gold_labels, *predicted_labels}}
    labels = sorted(set(normalized.values()))
    label_indices: dict[str | None, int] = {raw: labels.index(label) for raw, label in normalized.items()}
    label_indices[None] = NO_LABEL

    examples = [
        (label_indices[gold_by_id.get(pair_id)], label_indices[predicted_by_id.get(pair_id)], document_index)
        for document_index, (gold_by_id, predicted_by_id) in enumerate(zip(gold, predicted, strict=True))
        for pair_id in {*gold_by_id, *predicted_by_id}
    ]
    examples.append((NO_LABEL, NO_LABEL, len(gold) - 1))  # counts nothing, but keeps trailing empty documents
    gold_indices, predicted_indices, document_indices = np.array(examples).T
    counts = count_labels(labels, schema.no_relation, gold_indices, predicted_indices, document_indices)
    return Evaluation({Level.LABEL: counts}, schema.no_relation)


def count_pairs(gold: Sequence[LabelsById], predicted: Sequence[LabelsById]) -> dict[Level, Counts]:
    """Count the pair ids of subtask 2, whatever their labels. Its scorer treats `REVERSE` as part of the pair."""

    def collect_pairs(documents: Sequence[LabelsById], ignored_text: str) -> list[set[Annotation]]:
        return [{Annotation("pair", str(pair_id).replace(ignored_text, "")) for pair_id in ids} for ids in documents]

    return {
        level: count_annotations(collect_pairs(gold, ignored_text), collect_pairs(predicted, ignored_text))
        for level, ignored_text in ((Level.PAIR, ""), (Level.UNDIRECTED_PAIR, REVERSE_MARKER))
    }


def _infer_scoring_schema(gold_labels: list[str], predicted_labels: list[str], no_relation: str | None) -> Schema:
    """Direction is scored only if `predicted_labels` have one: a model that is given the direction outputs none."""
    predicts_direction = _has_direction(predicted_labels)
    with prefix_error_location("--no-relation"):
        labels = gold_labels + predicted_labels if no_relation else gold_labels
        schema = Schema.infer(labels, "predict" if predicts_direction else "given", no_relation)
    predicts_relations = any(schema.normalize_label(label) != schema.no_relation for label in set(predicted_labels))
    if predicts_relations and not predicts_direction and _has_direction(gold_labels):
        log.warning("The predictions have no directions, so those of the key are not scored.")
    return schema


def _has_direction(labels: list[str]) -> bool:
    return any(split_label(label)[1] for label in set(labels))
