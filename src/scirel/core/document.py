"""The record that every reader yields and every writer takes: a text with its terms and relations."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

Span = tuple[int, int]  # start and exclusive end
ExtraKeys = Mapping[str, Any] | None  # the keys of an input record that scirel does not know, which it writes back


@dataclass(frozen=True, slots=True)
class Term:
    """An entity mention. `start` and `end` are character offsets into the document's text."""

    id: str
    start: int
    end: int
    type: str | None = None
    score: float | None = None
    fragments: tuple[Span, ...] = ()  # set only for a discontinuous term
    text: str = field(default="", compare=False)  # set by `Document.__post_init__`
    extra: ExtraKeys = field(default=None, compare=False, repr=False)

    @property
    def span(self) -> Span:
        return self.start, self.end

    @property
    def extent(self) -> tuple[Span, ...]:
        """The fragments of a discontinuous term, or the single span of any other."""
        return self.fragments or (self.span,)


@dataclass(frozen=True, slots=True)
class Relation:
    """An edge from the term with the id `head` to the term with the id `tail`."""

    head: str
    tail: str
    label: str | None = None  # None if the label is to be predicted
    score: float | None = None
    id: str = ""
    symmetric: bool = False
    location: str = field(default="", compare=False, repr=False)  # file and line, for error messages
    extra: ExtraKeys = field(default=None, compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class Document:
    """A text and its annotations. The text never depends on the annotations."""

    id: str
    text: str
    terms: tuple[Term, ...] = ()
    relations: tuple[Relation, ...] = ()
    pages: tuple[int, ...] = ()  # the offset at which each page starts
    complete: bool = True  # if True, a pair that `relations` does not list is unrelated
    is_sentence: bool = False  # if True, the text is a table row and is never split into sentences
    source: str | None = None  # the id of the paper that a row is from
    title: str = ""
    file: str = ""  # the paper's path from the working directory, which the graph's page links to
    # The input row, which `scirel predict` copies to its output.
    row: Mapping[str, Any] | None = field(default=None, compare=False, repr=False)
    location: str = field(default="", compare=False, repr=False)  # file and line, for error messages
    authors: tuple[str, ...] = ()
    year: int | None = None
    doi: str = ""  # without a resolver's prefix, such as 10.18653/v1/S18-1127
    is_record: bool = False  # if True, this is a bibliographic record, and the text is its abstract, which may be empty
    extra: ExtraKeys = field(default=None, compare=False, repr=False)

    def __post_init__(self) -> None:
        terms = []
        for term in self.terms:
            term_text = self.text[term.start : term.end]
            terms.append(term if term.text == term_text else replace(term, text=term_text))
        object.__setattr__(self, "terms", tuple(terms))

    @property
    def paper(self) -> str | None:
        """The id by which cross-validation keeps the documents of one paper in one fold."""
        if self.source:
            return self.source
        return None if self.is_sentence else self.id

    def linked(self) -> list[tuple[Term, Relation, Term]]:
        """Return a `(head, relation, tail)` triple for each relation."""
        terms_by_id = {term.id: term for term in self.terms}
        return [(terms_by_id[relation.head], relation, terms_by_id[relation.tail]) for relation in self.relations]

    def filter_annotations(self, keep_term: Callable[[Term], bool], keep_pair: Callable[[Term, Term], bool]) -> Self:
        """Return a copy with the terms that pass `keep_term`, and the relations among them that pass `keep_pair`."""
        relations = [
            relation
            for head, relation, tail in self.linked()
            if keep_term(head) and keep_term(tail) and keep_pair(head, tail)
        ]
        return replace(self, terms=tuple(filter(keep_term, self.terms)), relations=tuple(relations))
