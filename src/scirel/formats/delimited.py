"""CSV and TSV."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from scirel.core.errors import ScirelError
from scirel.core.files import StrPath, open_atomic
from scirel.formats.bibliography.columns import is_paper_header
from scirel.formats.rows import Rows
from scirel.formats.tables import (
    HEADER_SEARCH_ROWS,
    NO_HEADER_MESSAGE,
    find_header,
    infer_header,
    is_blank_row,
    iter_named_rows,
)
from scirel.formats.task8 import is_task8
from scirel.formats.text import BYTE_ORDER_MARK, MAX_LINE_CHARS, InputFile, truncate_repr

DELIMITERS = ",\t;|"
DELIMITERS_BY_SUFFIX = {".csv": ",", ".tsv": "\t"}
# The start of a cell that a spreadsheet would evaluate. A signed number is not a formula.
FORMULA_PATTERN = re.compile(r" *(?:[=@\t\r]|[+-](?!(?:\d+[.,]?\d*|\.\d+)(?:[eE][+-]?\d+)?%?\Z))")

csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARS))


class TableLayout(NamedTuple):
    delimiter: str
    first_line_index: int
    inferred_header: list[str] | None = None  # set only for a table without a header row


def is_delimited(input_file: InputFile) -> bool:
    """Return whether `input_file` is a table. Task 8's lines also have tabs, and count only under a table's suffix."""
    if input_file.suffix not in DELIMITERS_BY_SUFFIX and is_task8(input_file):
        return False
    return detect_layout(input_file) is not None


def is_nonempty_table_file(input_file: InputFile) -> bool:
    return input_file.suffix in DELIMITERS_BY_SUFFIX and bool(input_file.first_line)


def explain_missing_header(input_file: InputFile) -> str:
    return f"has {NO_HEADER_MESSAGE}. It starts with {truncate_repr(input_file.first_line)}."


def detect_layout(input_file: InputFile) -> TableLayout | None:
    """Return the delimiter and the header position of `input_file`, or None if it is not a table."""
    raw_lines = islice(input_file.iter_raw_lines(), HEADER_SEARCH_ROWS)
    lines = [line.lstrip(BYTE_ORDER_MARK) for line in raw_lines if len(line) <= MAX_LINE_CHARS]
    suffix_delimiter = DELIMITERS_BY_SUFFIX.get(input_file.suffix)
    delimiters = dict.fromkeys((suffix_delimiter or "\t") + DELIMITERS)
    rows_by_delimiter = {delimiter: [_split_line(line, delimiter) for line in lines] for delimiter in delimiters}
    return _find_header_layout(rows_by_delimiter) or _infer_headerless_layout(rows_by_delimiter, suffix_delimiter)


def _split_line(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line.rstrip("\r\n")], delimiter=delimiter, skipinitialspace=True), [])


def _find_header_layout(rows_by_delimiter: dict[str, list[list[str]]]) -> TableLayout | None:
    """Select the header with the most known fields, then the earliest row, then the most columns."""
    ranks: dict[TableLayout, tuple[int, int, int]] = {}
    for delimiter, rows in rows_by_delimiter.items():
        header = find_header(rows)
        if header:
            column_count = len(rows[header.row_index])
            ranks[TableLayout(delimiter, header.row_index)] = (header.field_count, -header.row_index, column_count)
    return max(ranks, key=ranks.__getitem__, default=None)


def _infer_headerless_layout(
    rows_by_delimiter: dict[str, list[list[str]]], suffix_delimiter: str | None
) -> TableLayout | None:
    """Select a delimiter that gives all rows the same number of columns, or else `suffix_delimiter`."""
    # Without a table's suffix, a comma is punctuation of the sentence.
    for delimiter in rows_by_delimiter if suffix_delimiter else "\t":
        rows = rows_by_delimiter[delimiter]
        column_counts = {len(cells) for cells in rows if not is_blank_row(cells)}
        header = infer_header(rows) if len(column_counts) == 1 else None
        if header and header != ["sentence"]:
            return TableLayout(delimiter, 0, header)
    if not suffix_delimiter:
        return None
    header = infer_header(rows_by_delimiter[suffix_delimiter])
    return TableLayout(suffix_delimiter, 0, header) if header else None


def read_delimited_rows(input_file: InputFile) -> Rows:
    layout = detect_layout(input_file)
    if layout is None:
        raise ScirelError(f"{input_file}: {explain_missing_header(input_file)}")
    quoting = _detect_quoting(input_file, layout)
    rows = _iter_cells(input_file, layout, quoting)
    if layout.inferred_header:
        header_location = str(input_file)
        header = layout.inferred_header
    else:
        header_location, header = next(rows)
    # Empty cells beyond the header are valid only if every row has them. In one row, they mean an unquoted delimiter.
    leading_rows = islice(_iter_cells(input_file, layout, quoting), 1, HEADER_SEARCH_ROWS)
    cell_counts = [len(cells) for _, cells in leading_rows if not is_blank_row(cells)]
    common_cell_count = min(cell_counts) if len(cell_counts) > 1 else 0
    if layout.delimiter == "\t" and is_paper_header(header):  # Web of Science ends each row with a tab
        common_cell_count = max(common_cell_count, len(header) + 1)
    return iter_named_rows(header, header_location, rows, max(len(header), common_cell_count))


def _detect_quoting(input_file: InputFile, layout: TableLayout) -> int:
    """Return the `csv` quoting constant for `input_file`. Spreadsheets quote TSV, and most scripts do not."""
    if layout.delimiter == "\t":
        try:
            deque(_iter_cells(input_file, layout, csv.QUOTE_MINIMAL), maxlen=0)
        except ScirelError:
            return csv.QUOTE_NONE
    return csv.QUOTE_MINIMAL


def _iter_cells(input_file: InputFile, layout: TableLayout, quoting: Any) -> Iterator[tuple[str, list[str]]]:
    """Yield each row's location and cells, without the apostrophe that `write_delimited` puts before a formula."""
    first_line = next(islice(input_file.iter_raw_lines(), layout.first_line_index, None))
    reader = csv.reader(
        (line.lstrip(BYTE_ORDER_MARK) for line in islice(input_file.iter_raw_lines(), layout.first_line_index, None)),
        delimiter=layout.delimiter,
        quoting=quoting,
        strict=True,
        skipinitialspace=f"{layout.delimiter} " in first_line,
    )
    first_line_number = layout.first_line_index + 1
    location = input_file.format_location(first_line_number)
    try:
        for cells in reader:
            yield location, [cell[1:] if cell[:1] == "'" and FORMULA_PATTERN.match(cell, 1) else cell for cell in cells]
            location = input_file.format_location(first_line_number + reader.line_num)
    except csv.Error as error:
        hint = "" if "limit" in str(error) else ' A cell that starts with " is quoted whole, with "" for ".'
        raise ScirelError(f"{location}: {error}.{hint}") from error


def write_delimited(path: StrPath, rows: Iterable[Iterable[Any]], delimiter: str, encoding: str = "utf-8") -> None:
    """Write `rows` to `path`. A cell that a spreadsheet would evaluate as a formula gets a leading apostrophe."""
    with open_atomic(path, encoding) as stream:
        writer = csv.writer(stream, delimiter=delimiter, lineterminator="\n" if encoding == "utf-8" else "\r\n")
        for row in rows:
            writer.writerow(
                f"'{cell}" if isinstance(cell, str) and FORMULA_PATTERN.match(cell) else cell for cell in row
            )
