"""An extractor's training targets for each passage of a document."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from scirel.core.document import Document
from scirel.inference.candidates import SpanPair, enumerate_pairs
from scirel.inference.passages import Passage
from scirel.inference.pipelines.extraction import ExtractionPipeline
from scirel.modeling.losses import IGNORE_INDEX


class PairTarget(NamedTuple):
    label_index: int
    confidence: float  # the probability of the label; the remainder is that of no relation


UNRELATED = PairTarget(0, 1.0)


@dataclass(frozen=True)
class TrainingExample:
    passage: Passage
    type_targets: np.ndarray  # for each candidate span, or `IGNORE_INDEX`
    type_confidences: np.ndarray  # the probability of each target; the remainder is that of no term
    pair_targets: dict[SpanPair, PairTarget]
    is_label_only: bool  # if True, the pairs train which relation holds, and not whether one does


def iter_training_examples(
    document: Document, pipeline: ExtractionPipeline, has_soft_labels: bool = False
) -> Iterator[TrainingExample]:
    """Yield an example for each passage of `document` with a target. Only a complete document has negative targets.

    With `has_soft_labels`, the score of each term and relation is the confidence of its target.
    """
    recipe = pipeline.recipe
    is_label_only = not document.complete and recipe.extra_pairs == "labels_only"

    def get_confidence(score: float | None) -> float:
        return score if has_soft_labels and score else 1

    for passage in pipeline.passage_encoder.iter_passages(document):
        type_targets = np.full(len(passage.candidate_spans), 0 if document.complete else IGNORE_INDEX, dtype=np.int16)
        type_confidences = np.ones(len(type_targets), dtype=np.float16)
        for span, term in passage.terms:
            is_term_span = (passage.candidate_spans == span).all(axis=1)
            type_targets[is_term_span] = pipeline.labels.get_type_index(term) or IGNORE_INDEX
            type_confidences[is_term_span] = get_confidence(term.score)

        spans_by_id = {term.id: span for span, term in passage.terms}
        pair_targets = dict.fromkeys(enumerate_pairs(spans_by_id.values()) if document.complete else (), UNRELATED)
        for relation in document.relations:
            head = spans_by_id.get(relation.head)
            tail = spans_by_id.get(relation.tail)
            if head and tail and head != tail:
                label_index = pipeline.labels.get_label_index(relation, is_head_later=head > tail)
                pair_targets[min(head, tail), max(head, tail)] = PairTarget(label_index, get_confidence(relation.score))

        if pair_targets or (recipe.finds_terms and (type_targets != IGNORE_INDEX).any()):
            yield TrainingExample(passage, type_targets, type_confidences, pair_targets, is_label_only)
