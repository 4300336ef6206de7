"""The data that a member trains on before its training set: another dataset, or text that a teacher labeled."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from scirel.core.document import Document
from scirel.core.schema import Schema
from scirel.core.tokens import TREEBANK_ESCAPES

OVERLAP_NGRAM_WORDS = 8
# The group is empty for an escape such as -LRB-, whose letters are not a word.
WORD_OR_ESCAPE = re.compile("|".join(map(re.escape, TREEBANK_ESCAPES)) + r"|([^\W\d_]+)")


def map_labels_to_schema(document: Document, label_mapping: Callable[[Document], Document], schema: Schema) -> Document:
    """Apply `label_mapping` to `document`, and drop the relations whose label `schema` lacks."""
    mapped_document = label_mapping(document)
    relations = [relation for relation in mapped_document.relations if relation.label in schema.relations]
    return replace(mapped_document, relations=tuple(relations))


def remove_overlapping_documents(documents: Iterable[Document], held_out: Sequence[Document]) -> Iterator[Document]:
    """Yield the `documents` with no word n-gram of `held_out`, ignoring case, spacing and punctuation."""
    held_out_ngrams = None
    for document in documents:
        if held_out_ngrams is None:  # most recipes have no `documents`
            held_out_ngrams = {ngram for other in held_out for ngram in _iter_ngrams(other.text)}
        if held_out_ngrams.isdisjoint(_iter_ngrams(document.text)):
            yield document


def to_conditional_scores(document: Document) -> Document:
    """Divide each relation's score in `document` by its terms' scores, since a student predicts the label alone."""
    relations = []
    for head, relation, tail in document.linked():
        score = (relation.score or 0) / (head.score or 1) / (tail.score or 1)
        relations.append(replace(relation, score=round(min(1, score), 4)))
    return replace(document, relations=tuple(relations))


def _iter_ngrams(text: str) -> Iterator[tuple[str, ...]]:
    """A `text` with fewer than `OVERLAP_NGRAM_WORDS` words is one n-gram."""
    words = [word.lower() for word in WORD_OR_ESCAPE.findall(text) if word]
    for start in range(max(1, len(words) - OVERLAP_NGRAM_WORDS + 1)):
        yield tuple(words[start : start + OVERLAP_NGRAM_WORDS])
