"""SemEval-2010 Task 8: a numbered, quoted sentence, followed by an optional label and optional comments."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from scirel.core.document import Document
from scirel.core.errors import ScirelError
from scirel.formats.markers import has_markers
from scirel.formats.rows import DocumentResults, document_from_row
from scirel.formats.text import InputFile, truncate_repr

SENTENCE_PATTERN = re.compile(r'(?P<number>\d+)\s+"(?P<text>.*)"')
COMMENT_PATTERN = re.compile(r"comment\s*(?::|$)", re.IGNORECASE)


class _Line(NamedTuple):
    location: str
    text: str


def is_task8(input_file: InputFile) -> bool:
    return bool(SENTENCE_PATTERN.fullmatch(input_file.first_line))


def is_marked_task8(input_file: InputFile) -> bool:
    """Also require markers in the first line, because an id with a quoted label looks like a Task 8 sentence."""
    return is_task8(input_file) and has_markers(input_file.first_line)


def read_task8(input_file: InputFile) -> DocumentResults:
    for sentence_line, *following_lines in _group_lines(input_file):
        try:
            yield _parse_example(sentence_line, following_lines)
        except ScirelError as error:
            yield error


def _group_lines(input_file: InputFile) -> Iterator[list[_Line]]:
    """Yield each sentence's line together with the lines up to the next sentence."""
    group: list[_Line] = []
    for location, text in input_file.iter_lines():
        if group and not COMMENT_PATTERN.match(text) and (SENTENCE_PATTERN.fullmatch(text) or has_markers(text)):
            yield group
            group = []
        group.append(_Line(location, text))
    if group:
        yield group


def _parse_example(sentence_line: _Line, following_lines: list[_Line]) -> Document:
    match = SENTENCE_PATTERN.fullmatch(sentence_line.text)
    if not match:
        raise ScirelError(f'{sentence_line.location}: expected a sentence such as 12<tab>"A <e1>b</e1> c <e2>d</e2>."')
    label = None
    for index, line in enumerate(following_lines):
        if COMMENT_PATTERN.match(line.text):
            continue
        if index > 0:
            raise ScirelError(
                f"{line.location}: expected a comment or the next sentence, not {truncate_repr(line.text)}."
            )
        label = line.text
    document = document_from_row({"text": match["text"], "label": label}, int(match["number"]), sentence_line.location)
    return replace(document, row=None)
