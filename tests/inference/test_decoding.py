"""Decoding an extractor's probabilities, and applying thresholds to the result."""

from dataclasses import replace

import numpy as np
import pytest
from model_support import DOCUMENT_SCHEMA

from scirel.core.document import Document, Relation, Term
from scirel.inference.candidates import enumerate_spans
from scirel.inference.decoding import decode_relations, decode_terms
from scirel.inference.labels import DirectedLabel, LabelVocabulary
from scirel.inference.passages import Passage
from scirel.inference.thresholds import apply_thresholds

LABELS = LabelVocabulary(DOCUMENT_SCHEMA)
TERMS = tuple(Term(name, index, index + 1, score=0.4) for index, name in enumerate("abcd"))
DOCUMENT = Document("", "abcd", TERMS, (Relation("a", "b", "R", 0.6), Relation("b", "c", "R", 0.7)))


def test_decode_terms_keeps_confident_nested_terms_but_no_crossing_ones():
    offsets = np.array([[0, 1], [1, 2], [2, 3]])
    passage = Passage(np.arange(3), offsets, offsets, enumerate_spans(list("abc"), 3, False, False), [])
    probabilities = np.tile([1.0, 0, 0], (len(passage.candidate_spans), 1))
    for span, score in {(0, 1): 0.99, (1, 1): 0.95, (1, 2): 0.98, (0, 0): 0.6}.items():
        probabilities[passage.candidate_spans.tolist().index(list(span))] = [1 - score, score, 0]
    assert list(decode_terms(passage, probabilities, LABELS)) == [(0, 1), (1, 1)]


@pytest.mark.parametrize(("keep_terms", "expected_score"), [(True, 0.5), (False, 0.08)])
def test_decode_relations_multiplies_by_the_scores_of_predicted_terms(keep_terms, expected_score):
    probabilities = np.full((1, len(LABELS.labels)), 0.1)
    probabilities[0, LABELS.labels.index(DirectedLabel("USED-FOR", is_backward=True))] = 0.5
    terms = {(0, 0): TERMS[0], (1, 1): TERMS[1]}
    relations = decode_relations(terms, [((0, 0), (1, 1))], probabilities, LABELS, keep_terms)
    assert relations == [(TERMS[1], TERMS[0], "USED-FOR", expected_score)]


@pytest.mark.parametrize(
    ("min_relation_score", "one_relation_per_term", "term_slice", "relation_slice"),
    [(0.5, False, slice(3), slice(2)), (0.65, False, slice(1, 3), slice(1, 2)), (0.5, True, slice(1, 3), slice(1, 2))],
)
def test_apply_thresholds_keeps_the_terms_of_the_remaining_relations(
    min_relation_score, one_relation_per_term, term_slice, relation_slice
):
    expected = replace(DOCUMENT, terms=TERMS[term_slice], relations=DOCUMENT.relations[relation_slice])
    assert apply_thresholds(DOCUMENT, 0.5, min_relation_score, one_relation_per_term) == expected
