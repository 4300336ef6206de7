"""SemEval-2018 Task 7: abstracts with tagged entities in XML, and their relations in a second file."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import Any, NamedTuple

from lxml import etree

from scirel.core.document import Document, Relation, Term
from scirel.core.errors import ScirelError, prefix_error_location
from scirel.core.pair import Pair, check_spans
from scirel.formats.annotations.builder import SkippedCounts
from scirel.formats.rows import DocumentResults
from scirel.formats.task7_lines import RelationLine, parse_relation_lines
from scirel.formats.text import InputFile
from scirel.formats.xml_files import get_root_tag, parse_xml

START_PATTERN = re.compile(r"<doc>\s*<text[\s/>]|<text id=[^<>]*>\s*<(?:title|abstract)[\s/>]|<entity id=")
BLOCK_TAGS = ("title", "abstract", "p", "SectionTitle")
BLOCK_BOUNDARY = "\0"  # a sentinel that XML cannot contain
WHITESPACE_PATTERN = re.compile(rf"[\s{BLOCK_BOUNDARY}]+")
# The training files put a space before this punctuation only after an entity, so that space would leak the entities.
CLOSING_PUNCTUATION_PATTERN = re.compile(rf"[,.;:!?)]+(?:[\s{BLOCK_BOUNDARY}]|\Z)")


class _Entity(NamedTuple):
    document_index: int
    term: Term


class _EntityIndex:
    """The entities of `documents` by id, which is case-insensitive."""

    def __init__(self, documents: Sequence[Document], xml_file: InputFile) -> None:
        self._documents = documents
        self._xml_file = xml_file
        self._entities = {
            term.id.upper(): _Entity(document_index, term)
            for document_index, document in enumerate(documents)
            for term in document.terms
        }

    def resolve_line(self, line: RelationLine) -> tuple[int, Relation]:
        """Return the index of the document that `line` refers to, and its relation with the XML's spelling of ids."""
        document_index, first = self._get_entity(line.first_id)
        second_document_index, second = self._get_entity(line.second_id)
        if document_index != second_document_index:
            raise ScirelError(f"{first.id} and {second.id} are in different texts.")
        head = second if line.is_reversed else first
        tail = first if line.is_reversed else second
        check_spans(self._documents[document_index].text, head.span, tail.span)
        pair_id = RelationLine(first.id, second.id, line.is_reversed).id
        return document_index, Relation(head.id, tail.id, line.label, id=pair_id, location=line.location)

    def _get_entity(self, entity_id: str) -> _Entity:
        if entity_id.upper() not in self._entities:
            raise ScirelError(f"the entity {entity_id} is not in {self._xml_file}.")
        return self._entities[entity_id.upper()]


def is_task7(input_file: InputFile) -> bool:
    return bool(
        get_root_tag(input_file)
        and "<text" in input_file.leading_text
        and START_PATTERN.search(input_file.leading_text)
    )


def explain_missing_relations(input_file: InputFile) -> str:
    return "Task 7 XML needs its relations file (`--pairs`)."


def read_task7_texts(xml_file: InputFile, skipped_counts: SkippedCounts) -> DocumentResults:
    """Yield every text of `xml_file` with its terms, and no relations."""
    yield from _parse_xml(xml_file)


def read_task7(
    xml_file: InputFile, relations_file: InputFile, valid_labels: Collection[str] | None = None
) -> DocumentResults:
    """Yield every text of `xml_file`. Those with relations come first, in the order of `relations_file`."""
    documents = _parse_xml(xml_file)
    entity_index = _EntityIndex(documents, xml_file)
    relations_by_document: dict[int, list[Relation]] = {}
    for line in parse_relation_lines(relations_file, valid_labels):
        if isinstance(line, ScirelError):
            yield line
            continue
        try:
            with prefix_error_location(line.location):
                document_index, relation = entity_index.resolve_line(line)
        except ScirelError as error:
            yield error
        else:
            relations_by_document.setdefault(document_index, []).append(relation)
    for document_index in dict.fromkeys([*relations_by_document, *range(len(documents))]):
        yield replace(documents[document_index], relations=tuple(relations_by_document.get(document_index, ())))


def sort_pairs_by_line(pairs: Iterable[Pair], relations_file: InputFile) -> list[Pair]:
    """Return `pairs`, which `read_task7` groups by document, in the order of their lines in `relations_file`."""
    line_indices = {
        line.id.upper(): line_index
        for line_index, line in enumerate(parse_relation_lines(relations_file))
        if isinstance(line, RelationLine)
    }
    return sorted(pairs, key=lambda pair: line_indices[pair.id.upper()])


def _parse_xml(xml_file: InputFile) -> list[Document]:
    documents = []
    seen_ids: set[str] = set()
    for text_number, element in enumerate(_iter_text_elements(xml_file), 1):
        for entity in element.iter("entity", etree.Entity):
            with prefix_error_location(xml_file.format_location(entity.sourceline)):
                _register_entity(entity, seen_ids)
        text, terms = _normalize_whitespace(*_strip_tags(element))
        document_id = element.get("id") or f"{xml_file.path.stem}-{text_number}"
        location = xml_file.format_location(element.sourceline)
        documents.append(Document(document_id, text, terms, complete=False, location=location))
    return documents


def _iter_text_elements(xml_file: InputFile) -> Iterator[Any]:
    root = parse_xml(xml_file)
    if next(root.iter("text"), None) is None:
        raise ScirelError(f"{xml_file}: has no <text> element, so it is not Task 7's XML.")
    return root.iter("text")


def _register_entity(element: Any, seen_ids: set[str]) -> None:
    """Add the id of `element` to `seen_ids`. Reject a missing or duplicate id, and an XML entity reference."""
    if element.tag is etree.Entity:
        raise ScirelError(f"{element.text} is never expanded.")
    entity_id = element.get("id", "").strip()
    if not entity_id:
        raise ScirelError("an <entity> has no id.")
    if entity_id.upper() in seen_ids:
        raise ScirelError(f"the entity id {entity_id} is used twice.")
    seen_ids.add(entity_id.upper())


def _strip_tags(text_element: Any) -> tuple[str, list[Term]]:
    """Return the text of `text_element`, with `BLOCK_BOUNDARY` at each block tag, and the terms in that text."""
    segments = []
    terms = []
    open_term_starts = []
    offset = 0
    for event, element in etree.iterwalk(text_element, ("start", "end")):
        if event == "start":
            segment = element.text or ""
            if element.tag == "entity":
                open_term_starts.append(offset)
        else:
            segment = "" if element is text_element else element.tail or ""
            if element.tag == "entity":
                terms.append(Term(element.get("id").strip(), open_term_starts.pop(), offset))
        if element.tag in BLOCK_TAGS:
            segment = BLOCK_BOUNDARY + segment
        segments.append(segment)
        offset += len(segment)
    return "".join(segments), terms


def _normalize_whitespace(raw_text: str, terms: list[Term]) -> tuple[str, tuple[Term, ...]]:
    """Give `raw_text` single spaces and a blank line between blocks, independently of `terms`, and shift those."""

    def get_replacement(match: re.Match[str]) -> str:
        if match.start() == 0 or match.end() == len(raw_text):
            return ""
        if BLOCK_BOUNDARY in match[0]:
            return "\n\n"
        return "" if CLOSING_PUNCTUATION_PATTERN.match(raw_text, match.end()) else " "

    matches = list(WHITESPACE_PATTERN.finditer(raw_text))
    match_ends = [match.end() for match in matches]
    shifts = [0, *accumulate(len(get_replacement(match)) - len(match[0]) for match in matches)]

    def shift_term(term: Term) -> Term:
        term_text = raw_text[term.start : term.end].replace(BLOCK_BOUNDARY, " ")
        start = term.end - len(term_text.lstrip())
        end = start + len(term_text.strip())
        return Term(
            term.id, start + shifts[bisect_right(match_ends, start)], end + shifts[bisect_right(match_ends, end)]
        )

    shifted_terms = sorted(map(shift_term, terms), key=lambda term: term.span)
    return WHITESPACE_PATTERN.sub(get_replacement, raw_text), tuple(shifted_terms)
