"""A text file that is one document, without annotations."""

import re
from itertools import islice
from pathlib import Path

from scirel.core.document import Document
from scirel.formats.annotations.builder import SkippedCounts
from scirel.formats.delimited import detect_layout
from scirel.formats.markers import has_markers
from scirel.formats.rows import DocumentResults
from scirel.formats.task8 import is_task8
from scirel.formats.text import InputFile

MARKER_SEARCH_CHARS = 2**12
MAX_TITLE_CHARS = 249
TEXT_SUFFIXES = (".txt", ".text")
SUFFIX_PATTERN = re.compile(r"\.[a-z][a-z0-9+]*")  # the end of "2301.01234v2" or "Author et al. 2020" is no suffix


def is_plain_text(input_file: InputFile) -> bool:
    return has_text_suffix(input_file) and not has_marked_sentences(input_file)


def has_text_suffix(input_file: InputFile) -> bool:
    return input_file.suffix in TEXT_SUFFIXES or not SUFFIX_PATTERN.fullmatch(input_file.suffix)


def has_marked_sentences(input_file: InputFile) -> bool:
    """Return whether the start of `input_file` is a list of marked sentences, rather than prose that quotes some."""
    lines = [line for line in input_file.text[:MARKER_SEARCH_CHARS].splitlines() if line.strip()]
    marked_count = sum(map(has_markers, lines))
    if not marked_count:
        return False
    if 2 * marked_count + has_markers(lines[0]) > len(lines) or is_task8(input_file):
        return True
    layout = detect_layout(input_file)
    if layout is None:
        return False
    first_row = next(islice(input_file.iter_raw_lines(), layout.first_line_index, None))
    return layout.delimiter in first_row or first_row.strip().lower() in ("sentence", "text")


def read_text_document(input_file: InputFile, skipped_counts: SkippedCounts) -> DocumentResults:
    yield read_plain_text(input_file, input_file.document_id)


def read_plain_text(input_file: InputFile, document_id: str) -> Document:
    return Document(
        document_id,
        input_file.text,
        complete=False,
        title=_detect_title(input_file.text),
        file=input_file.name if Path(input_file.name).is_file() else "",
        location=str(input_file),
    )


def _detect_title(text: str) -> str:
    """Return the first line of `text` if it is short, is not a sentence or the start of one, and precedes a body."""
    first_line, _, body = text.lstrip().replace("\r\n", "\n").replace("\r", "\n").partition("\n")
    if not body.strip() or len(first_line) > MAX_TITLE_CHARS:
        return ""
    if first_line.rstrip().endswith((".", ",")) or body[0].islower():
        return ""
    return first_line.strip()
