"""The statements of one document: each relation between two node names, with its sentence and page."""

from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from scirel.core.document import Document, Span, Term
from scirel.core.labels import BACKWARD, is_no_relation, is_symmetric, split_label
from scirel.core.sentences import find_enclosing_sentences, find_sentence_starts
from scirel.graph.normalization import clean_term_text, replace_unprintable
from scirel.graph.term_filter import find_cited_authors, is_node_name

MAX_CONTEXT_CHARS = 400  # on each side of the two terms, which bounds a sentence with no detected end
MAX_LOOKAHEAD_CHARS = 80  # after a term, for the rest of a citation
GENERIC_TERM_TYPE = "generic"  # SciERC's type for "it" and "our method"


class Mention(NamedTuple):
    name: str
    type: str
    span: Span  # relative to the statement's sentence


class Statement(NamedTuple):
    head: Mention
    label: str
    tail: Mention
    is_symmetric: bool
    score: float
    page: int | None  # 1-based
    sentence: str


def iter_statements(document: Document) -> Iterator[Statement]:
    """Yield a statement for each labeled relation of `document` whose terms both qualify as nodes."""
    text = document.text
    sentence_starts = find_sentence_starts(text) if document.relations and not document.is_sentence else []
    boundaries = [0, *sentence_starts, len(text)]
    names_by_id = {term.id: clean_term_text(term.text) for term in document.terms}
    cited_authors = find_cited_authors(text)  # a paper may also mention them outside a citation
    sentences_by_span: dict[Span, str] = {}  # so that the statements of one sentence share one string

    def is_node(term: Term) -> bool:
        name = names_by_id[term.id]
        if (term.type or "").lower() == GENERIC_TERM_TYPE or name in cited_authors:
            return False
        return is_node_name(name, text[term.end : term.end + MAX_LOOKAHEAD_CHARS])

    def build_mention(term: Term, sentence_start: int) -> Mention:
        return Mention(names_by_id[term.id], term.type or "", (term.start - sentence_start, term.end - sentence_start))

    for head, relation, tail in document.linked():
        label, direction = split_label(relation.label or "")
        if not label or is_no_relation(label) or not is_node(head) or not is_node(tail):
            continue
        source, target = (tail, head) if direction == BACKWARD else (head, tail)
        pair_start = min(head.start, tail.start)
        pair_end = max(head.end, tail.end)
        start, end = find_enclosing_sentences(boundaries, pair_start, pair_end, MAX_CONTEXT_CHARS)
        if (start, end) not in sentences_by_span:
            sentences_by_span[start, end] = replace_unprintable(text[start:end]).rstrip()
        yield Statement(
            head=build_mention(source, start),
            label=label,
            tail=build_mention(target, start),
            is_symmetric=relation.symmetric or is_symmetric(label),
            score=1.0 if relation.score is None else relation.score,
            page=bisect_right(document.pages, pair_start) or None,
            sentence=sentences_by_span[start, end],
        )
