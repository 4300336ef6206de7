"""The pair: the view of one relation and its sentence that a relation classifier reads."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import combinations, groupby, pairwise
from typing import Any, Self

from scirel.core.document import Document, Relation, Span, Term
from scirel.core.errors import ScirelError
from scirel.core.sentences import find_enclosing_sentences, find_sentence_boundaries

UNLISTED_PAIR_LABEL = "no_relation"
MAX_PAIR_CHARS = 20_000  # from the start of one term to the end of the other
MAX_CONTEXT_CHARS = 20_000  # on each side of the pair


@dataclass(frozen=True, slots=True)
class Pair:
    """Two terms in `text`, with `head` and `tail` as character spans."""

    text: str
    head: Span
    tail: Span
    label: str | None = None
    id: str = ""
    doc: str | None = None  # `Document.paper`
    row: Mapping[str, Any] | None = field(default=None, compare=False, repr=False)
    location: str = field(default="", compare=False, repr=False)

    @property
    def is_reversed(self) -> bool:
        """Whether the tail precedes the head in the text."""
        return self.head > self.tail

    def swap_terms(self) -> Self:
        return replace(self, head=self.tail, tail=self.head)

    def split_at_terms(self) -> list[tuple[Span, str]]:
        """Split the text at the boundaries of both terms, and return each segment's span and text."""
        boundaries = sorted({0, *self.head, *self.tail, len(self.text)})
        return [((start, end), self.text[start:end]) for start, end in pairwise(boundaries)]

    def replace_segments(self, segment_texts: Iterable[str]) -> Self:
        """Return a copy whose text joins `segment_texts`, one for each segment of `split_at_terms`."""
        text = ""
        new_offsets = {0: 0}
        for ((_, end), _), segment_text in zip(self.split_at_terms(), segment_texts, strict=True):
            text += segment_text
            new_offsets[end] = len(text)

        def translate_span(span: Span) -> Span:
            start, end = span
            return new_offsets[start], new_offsets[end]

        return replace(self, text=text, head=translate_span(self.head), tail=translate_span(self.tail))


def check_spans(text: str, head: Span, tail: Span) -> None:
    """Raise an error unless `head` and `tail` are distinct, non-blank spans of `text` within `MAX_PAIR_CHARS`."""
    for role, (start, end) in (("head", head), ("tail", tail)):
        if start < 0 or end > len(text):
            raise ScirelError(f"the {role} [{start}, {end}] lies outside its text of {len(text)} characters.")
        if not text[start:end].strip():
            raise ScirelError(f"the {role} [{start}, {end}] is empty.")
    if head == tail:
        raise ScirelError("the head and the tail are the same span.")
    pair_length = max(*head, *tail) - min(*head, *tail)
    if pair_length > MAX_PAIR_CHARS:
        raise ScirelError(f"the terms span {pair_length:,} characters; the limit is {MAX_PAIR_CHARS:,}.")


def iter_pairs(documents: Iterable[Document]) -> Iterator[Pair]:
    """Yield one pair for each relation of `documents`, with the sentences that span both terms as its text.

    A complete document also yields the unlisted pairs of each sentence, labeled `UNLISTED_PAIR_LABEL`.
    """
    for document in documents:
        boundaries = _find_boundaries(document)
        for head, relation, tail in _list_examples(document, boundaries):
            pair_start = min(head.start, tail.start)
            pair_end = max(head.end, tail.end)
            start, end = find_enclosing_sentences(boundaries, pair_start, pair_end, MAX_CONTEXT_CHARS)
            default_id = document.id if document.is_sentence else f"{document.id}:{head.id}:{tail.id}"
            yield Pair(
                text=document.text[start:pair_end] + document.text[pair_end:end].rstrip(),
                head=(head.start - start, head.end - start),
                tail=(tail.start - start, tail.end - start),
                label=relation.label,
                id=relation.id or default_id,
                doc=document.paper,
                row=document.row,
                location=relation.location or document.location,
            )


def assign_pair_labels(documents: Iterable[Document], labels: Iterable[str]) -> Iterator[Document]:
    """Yield `documents` with one relation for each pair of `iter_pairs`, labeled with the next of `labels`."""
    remaining_labels = iter(labels)
    for document in documents:
        examples = _list_examples(document, _find_boundaries(document))
        relations = [replace(relation, label=next(remaining_labels), score=None) for _, relation, _ in examples]
        yield replace(document, relations=tuple(relations), complete=False)


def _find_boundaries(document: Document) -> list[int]:
    if document.is_sentence or not document.terms:
        return [0, len(document.text)]
    return find_sentence_boundaries(document.text)


def _list_examples(document: Document, boundaries: list[int]) -> list[tuple[Term, Relation, Term]]:
    """Return the relations of `document` and, if it is complete, the unlisted pairs between `boundaries`."""
    examples = document.linked()
    if not document.complete:
        return examples
    listed_spans = {frozenset((head.span, tail.span)) for head, _, tail in examples}
    sorted_terms = sorted(document.terms, key=lambda term: term.span)
    terms_by_span = {term.span: term for term in sorted_terms if not term.fragments}
    for _, sentence_terms in groupby(terms_by_span.values(), key=lambda term: bisect_right(boundaries, term.start)):
        for head, tail in combinations(sentence_terms, 2):
            if {head.span, tail.span} not in listed_spans and tail.end - head.start <= MAX_PAIR_CHARS:
                examples.append((head, Relation(head.id, tail.id, UNLISTED_PAIR_LABEL), tail))
    return examples
