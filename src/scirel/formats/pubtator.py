"""PubTator: a title line, an abstract line, and a tab-separated line for each mention and relation."""

import re
from collections.abc import Iterator

from scirel.core.document import Document
from scirel.core.errors import ScirelError, prefix_error_location
from scirel.formats.annotations.builder import DocumentBuilder, SkippedCounts
from scirel.formats.concept_relations import ConceptRelation, Mention, add_concept_relations
from scirel.formats.rows import DocumentResults
from scirel.formats.text import BYTE_ORDER_MARK, InputFile, truncate_repr

TEXT_LINE_PATTERN = re.compile(r"(?P<id>[^\s|]+)\|(?P<part>[ta])\|(?P<text>.*)")
MENTION_PATTERN = re.compile(
    r"[^\t]+\t(?P<start>\d+)\t(?P<end>\d+)\t(?P<text>[^\t]*)\t(?P<type>[^\t]*)(?:\t(?P<concepts>[^\t]*).*)?"
)
RELATION_PATTERN = re.compile(r"[^\t]+\t(?P<label>[^\t\d][^\t]*)\t(?P<head>[^\t]+)\t(?P<tail>[^\t]+).*")

Lines = list[tuple[str, str]]  # each line's location and text


def is_pubtator(input_file: InputFile) -> bool:
    match = TEXT_LINE_PATTERN.match(input_file.leading_text.lstrip())
    return bool(match and match["part"] == "t")


def read_pubtator(input_file: InputFile, skipped_counts: SkippedCounts) -> DocumentResults:
    for lines in _group_lines(input_file):
        try:
            yield _parse_document(lines, skipped_counts)
        except ScirelError as error:
            yield error


def _group_lines(input_file: InputFile) -> Iterator[Lines]:
    """Yield the lines of each document. They are not stripped, because offsets count a title's trailing space."""
    lines: Lines = []
    for line_number, raw_line in enumerate(input_file.iter_raw_lines(), 1):
        line = raw_line.lstrip(f"{BYTE_ORDER_MARK} \t").rstrip("\r\n")
        match = TEXT_LINE_PATTERN.match(line)
        if lines and match and match["part"] == "t":
            yield lines
            lines = []
        if line.strip():
            lines.append((input_file.format_location(line_number), line))
    yield lines


def _parse_document(lines: Lines, skipped_counts: SkippedCounts) -> Document:
    location, title_line = lines[0]
    document_id, _, title = title_line.split("|", 2)
    abstract_match = TEXT_LINE_PATTERN.match(lines[1][1]) if len(lines) > 1 else None
    abstract = abstract_match["text"] if abstract_match else ""
    text = f"{title}\n\n{abstract}" if abstract else title
    builder = DocumentBuilder(document_id, text, document_fields={"title": title.strip()})
    mentions = []
    relations = []
    for line_location, line in lines[2 if abstract_match else 1 :]:
        mention = MENTION_PATTERN.fullmatch(line)
        relation = RELATION_PATTERN.fullmatch(line)
        if mention:
            shift = int(int(mention["start"]) > len(title))  # the file counts one character after the title, not two
            span = (int(mention["start"]) + shift, int(mention["end"]) + shift)
            term_id = builder.add_term(None, span, mention["type"], mention["text"], location=line_location)
            mentions.append(Mention(term_id, span, mention["concepts"] or ""))
        elif relation:
            relations.append(ConceptRelation(relation["label"], relation["head"], relation["tail"].strip()))
        else:
            raise ScirelError(f"{line_location}: {truncate_repr(line)} is not a PubTator mention or relation.")
    builder.complete = bool(relations)
    with prefix_error_location(location):
        add_concept_relations(builder, mentions, relations, skipped_counts)
    return builder.build_document(document_id, location, skipped_counts)
