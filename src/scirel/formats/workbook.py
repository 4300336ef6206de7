"""Excel's xlsx. openpyxl is slow to import, so only the functions that use it import it."""

import logging
import math
import re
import warnings
import zipfile
from collections.abc import Iterable
from itertools import chain, islice
from typing import Any

from scirel.core.errors import ScirelError
from scirel.core.files import StrPath, atomic_output_path, check_size
from scirel.formats.rows import Rows
from scirel.formats.tables import (
    HEADER_SEARCH_ROWS,
    NO_HEADER_MESSAGE,
    find_header,
    infer_header,
    is_blank_row,
    iter_named_rows,
)
from scirel.formats.text import InputFile

log = logging.getLogger(__name__)

ZIP_SIGNATURE = b"PK\3\4"
MAX_UNCOMPRESSED_BYTES = 500 * 2**20
# Excel's limits.
MAX_ROWS = 2**20
MAX_COLUMNS = 2**14
MAX_CELL_CHARS = 2**15 - 1
MAX_SIGNIFICANT_DIGITS = 15
# A workbook stores these characters only as escapes such as _x000D_.
ESCAPE_PATTERN = re.compile("_x([0-9A-Fa-f]{4})_")
UNSAFE_CHARACTER_PATTERN = re.compile(f"[\0-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?={ESCAPE_PATTERN.pattern[1:]})")


def is_workbook(input_file: InputFile) -> bool:
    return input_file.suffix == ".xlsx" or input_file.leading_bytes.startswith(ZIP_SIGNATURE)


def read_workbook_rows(input_file: InputFile) -> Rows:
    """Yield the rows of every visible sheet of `input_file` that is a table."""
    import openpyxl

    try:
        with zipfile.ZipFile(input_file.path) as archive:
            check_size(input_file, sum(member.file_size for member in archive.infolist()), MAX_UNCOMPRESSED_BYTES)
        with input_file.path.open("rb") as stream:
            with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which are not read
                sheets = openpyxl.load_workbook(stream, read_only=True, data_only=True).worksheets
            tables = [_read_sheet(sheet, input_file) for sheet in sheets if sheet.sheet_state == "visible"]
            if not any(tables):
                raise ScirelError(f"{input_file}: has {NO_HEADER_MESSAGE}.")
            yield from chain.from_iterable(filter(None, tables))
    except (zipfile.BadZipFile, KeyError, SyntaxError, ValueError) as error:
        raise ScirelError(f"{input_file}: is not a readable xlsx workbook ({error}).") from error


def _read_sheet(sheet: Any, input_file: InputFile) -> Rows | None:
    """Return the rows of `sheet`, or None if it has no header and none can be inferred."""
    sheet.reset_dimensions()  # some writers declare a smaller sheet than they wrote
    rows = (
        (f"{input_file}, sheet {sheet.title}, row {row_number}", [_decode_cell(cell) for cell in cells])
        for row_number, cells in enumerate(sheet.iter_rows(values_only=True), 1)
    )
    leading_rows = list(islice(rows, HEADER_SEARCH_ROWS))
    leading_cells = [cells for _, cells in leading_rows]
    header_match = find_header(leading_cells)
    if header_match:
        header_location, header = leading_rows[header_match.row_index]
        data_rows = chain(leading_rows[header_match.row_index + 1 :], rows)
        return iter_named_rows(header, header_location, data_rows, MAX_COLUMNS)
    inferred_header = infer_header(leading_cells)
    if inferred_header:
        return iter_named_rows(inferred_header, str(input_file), chain(leading_rows, rows), MAX_COLUMNS)
    if not all(map(is_blank_row, leading_cells)):
        log.warning("%s: sheet %s is not read: it has %s.", input_file, sheet.title, NO_HEADER_MESSAGE)
    return None


def _decode_cell(cell: Any) -> Any:
    if isinstance(cell, str):
        return ESCAPE_PATTERN.sub(lambda match: chr(int(match[1], 16)), cell)
    return "" if cell is None else cell


def write_workbook(path: StrPath, rows: Iterable[Iterable[Any]], sheet_title: str) -> None:
    """Write `rows` to `path` as one sheet. A string is always stored as text, never as a formula."""
    import openpyxl
    from openpyxl.cell.cell import WriteOnlyCell

    workbook = openpyxl.Workbook(write_only=True)
    sheet = workbook.create_sheet(sheet_title)

    def build_cell(value: Any) -> Any:
        value = _encode_value(value)
        if not isinstance(value, str):
            return value
        if len(value) > MAX_CELL_CHARS:
            raise ScirelError(f"{path}: a cell holds at most {MAX_CELL_CHARS:,} characters. Write .csv or .jsonl.")
        if not value:
            return None
        cell = WriteOnlyCell(sheet, value)
        cell.data_type = "s"
        return cell

    try:
        for row_number, row in enumerate(rows, 1):
            if row_number > MAX_ROWS:
                raise ScirelError(f"{path}: a sheet holds at most {MAX_ROWS:,} rows. Write .csv or .jsonl.")
            sheet.append([build_cell(value) for value in row])
    except BaseException:
        sheet.close()
        raise
    with atomic_output_path(path) as temporary_path:
        workbook.save(temporary_path)


def _encode_value(value: Any) -> Any:
    """Escape `value` if it is a string, and convert it to a string if it is a number that Excel cannot represent."""
    if isinstance(value, str):
        return UNSAFE_CHARACTER_PATTERN.sub(lambda match: f"_x{ord(match[0]):04X}_", value)
    if isinstance(value, float) and not math.isfinite(value):
        return "" if math.isnan(value) else str(value)
    if isinstance(value, int) and abs(value) >= 10**MAX_SIGNIFICANT_DIGITS:
        return str(value)
    return value
