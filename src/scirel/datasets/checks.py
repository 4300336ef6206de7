"""Warnings about data that is valid but would give misleading scores."""

import logging
from bisect import bisect_right
from collections.abc import Container, Sequence

from scirel.core.document import Document
from scirel.core.pair import Pair
from scirel.core.schema import Schema
from scirel.core.sentences import find_sentence_starts
from scirel.core.tokens import tokenize
from scirel.datasets.splits import normalize_sentence

log = logging.getLogger(__name__)

MIN_TERM_COVERAGE = 0.8


def check_test_set(name: str, test_pairs: Sequence[Pair], training_pairs: Sequence[Pair], schema: Schema) -> None:
    """Warn if `test_pairs` repeat a sentence of `training_pairs`, or have a label that `schema` lacks."""
    training_sentences = {normalize_sentence(pair.text) for pair in training_pairs}
    leaked_ids = [pair.id for pair in test_pairs if normalize_sentence(pair.text) in training_sentences]
    if leaked_ids:
        log.warning(
            "%d of the %d examples of test set %s (first: %s) have a sentence that is also in the training set.",
            len(leaked_ids),
            len(test_pairs),
            name,
            leaked_ids[0],
        )
    unknown_labels = sorted({schema.normalize_label(pair.label or "") for pair in test_pairs} - set(schema.labels))
    if unknown_labels:
        log.warning("Test set %s has labels that the training set lacks: %s.", name, ", ".join(unknown_labels))


def compute_term_coverage(pairs: Sequence[Pair], vocabulary: Container[str], lowercase: bool) -> float:
    """Return the fraction of the term tokens of `pairs` that are in `vocabulary`, and warn if it is low."""
    terms = (pair.text[start:end] for pair in pairs for start, end in (pair.head, pair.tail))
    tokens = [token for term in terms for token in tokenize(term, lowercase)]
    coverage = sum(token in vocabulary for token in tokens) / len(tokens)
    if coverage < MIN_TERM_COVERAGE:
        log.warning(
            "Only %.0f%% of the terms' words have a vector. Give `corpus` PDFs or text from their field.",
            100 * coverage,
        )
    return coverage


def warn_of_cross_sentence_relations(path: object, documents: Sequence[Document]) -> None:
    """Warn if the `documents` from `path` have relations between sentences, which an extractor cannot predict."""
    crossing_count = 0
    for document in documents:
        if document.is_sentence:
            continue
        sentence_starts = find_sentence_starts(document.text)
        for head, _, tail in document.linked():
            crossing_count += bisect_right(sentence_starts, head.start) != bisect_right(sentence_starts, tail.start)
    if crossing_count:
        relation_count = sum(len(document.relations) for document in documents)
        log.warning(
            "%s: %d of %d relations cross a sentence boundary, so an extractor cannot predict them.",
            path,
            crossing_count,
            relation_count,
        )
