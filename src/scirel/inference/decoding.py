"""Decoding an extractor's probabilities into terms, relations and documents."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from scirel.core.document import Document, Relation, Term
from scirel.inference.candidates import SpanPair, WordSpan
from scirel.inference.labels import LabelVocabulary
from scirel.inference.passages import Passage

# No tuned threshold is lower than these.
MIN_TERM_SCORE = 0.3
MIN_RELATION_SCORE = 0.02
MIN_NESTED_TERM_SCORE = 0.9  # a span inside or around a more probable term is usually that term with wrong boundaries
SCORE_DECIMALS = 4


class PredictedRelation(NamedTuple):
    head: Term
    tail: Term
    label: str
    score: float


class PassagePrediction(NamedTuple):
    terms: list[Term]  # a predicted term has no id until `merge_predictions`
    relations: list[PredictedRelation]


def decode_terms(passage: Passage, type_probabilities: np.ndarray, labels: LabelVocabulary) -> dict[WordSpan, Term]:
    """Select terms greedily from `type_probabilities`, of shape [candidate spans, types]. They nest but never cross."""
    scores = 1 - type_probabilities[:, 0]
    indices = np.flatnonzero(scores >= MIN_TERM_SCORE)
    terms: dict[WordSpan, Term] = {}
    for index in indices[np.argsort(-scores[indices], kind="stable")]:
        first, last = passage.candidate_spans[index].tolist()
        overlapping_spans = [(start, end) for start, end in terms if start <= last and first <= end]
        is_crossing = any((start - first) * (end - last) > 0 for start, end in overlapping_spans)
        if is_crossing or (overlapping_spans and scores[index] < MIN_NESTED_TERM_SCORE):
            continue
        start, end = passage.get_character_span((first, last))
        term_type = labels.types[1 + type_probabilities[index, 1:].argmax()]
        terms[first, last] = Term("", start, end, term_type, round(float(scores[index]), SCORE_DECIMALS))
    return terms


def decode_relations(
    terms: Mapping[WordSpan, Term],
    pairs: Sequence[SpanPair],
    label_probabilities: np.ndarray,
    labels: LabelVocabulary,
    keep_terms: bool,
) -> list[PredictedRelation]:
    """Give each of `pairs` its most probable relation in `label_probabilities`, of shape [pairs, labels].

    The score is the label's probability, times the scores of both terms unless `keep_terms` says that they were input.
    """
    relation_probabilities = label_probabilities[:, 1:]
    label_indices = (relation_probabilities.argmax(axis=1) + 1).tolist()
    scores = relation_probabilities.max(axis=1).tolist()
    relations = []
    for (left, right), label_index, score in zip(pairs, label_indices, scores, strict=True):
        label = labels.labels[label_index]
        head = terms[right if label.is_backward else left]
        tail = terms[left if label.is_backward else right]
        if not keep_terms:
            score = score * (head.score or 1) * (tail.score or 1)
        if score >= MIN_RELATION_SCORE:
            relations.append(PredictedRelation(head, tail, label.relation, round(score, SCORE_DECIMALS)))
    return relations


def merge_predictions(
    document: Document, predictions: Sequence[PassagePrediction], labels: LabelVocabulary, keep_terms: bool
) -> Document:
    """Annotate `document` with the `predictions` for its passages. Where those overlap, the higher score wins."""
    terms = document.terms if keep_terms else _merge_terms(predictions)
    term_ids = {term.span: term.id for term in terms}
    predicted_relations = [relation for prediction in predictions for relation in prediction.relations]
    relations_by_spans = {}
    for head, tail, label, score in sorted(predicted_relations, key=lambda relation: relation.score):
        head_id = head.id or term_ids[head.span]
        tail_id = tail.id or term_ids[tail.span]
        relation = Relation(head_id, tail_id, label, score, symmetric=label in labels.symmetric_relations)
        relations_by_spans[min(head.span, tail.span), max(head.span, tail.span)] = relation
    relations = tuple(relations_by_spans[spans] for spans in sorted(relations_by_spans))
    return replace(document, terms=terms, relations=relations, complete=True)


def _merge_terms(predictions: Sequence[PassagePrediction]) -> tuple[Term, ...]:
    """Return the best term for each span of `predictions`, numbered in text order."""
    terms = [term for prediction in predictions for term in prediction.terms]
    best_by_span = {term.span: term for term in sorted(terms, key=lambda term: term.score or 0)}
    return tuple(replace(best_by_span[span], id=f"T{number}") for number, span in enumerate(sorted(best_by_span), 1))
