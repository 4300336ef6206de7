"""The file of `--terms`: a table or a list with a name in each row, and optionally a type."""

import csv
import zipfile
from collections.abc import Sequence
from itertools import islice

from scirel.core.errors import ScirelError
from scirel.core.files import StrPath
from scirel.formats.delimited import DELIMITERS
from scirel.formats.tables import HEADER_SEARCH_ROWS, is_blank_row
from scirel.formats.text import InputFile, open_input

NAME_HEADERS = ("term", "terms", "name", "names", "entity", "keyword", "keywords")
TYPE_HEADERS = ("type", "term type", "term_type", "entity type", "entity_type", "label", "category", "class")


def read_name_list(path: StrPath) -> list[tuple[str, str]]:
    """Return the name and the type, or "", of each row of `path`. Without a header, they are the first two columns."""
    with open_input(path) as input_file:
        rows = [[" ".join(cell.split()) for cell in row] for row in _read_cells(input_file) if not is_blank_row(row)]
    name_index = 0
    type_index: int | None = 1
    for row_index, row in enumerate(rows[:HEADER_SEARCH_ROWS]):
        header_name_index = _find_column(row, NAME_HEADERS)
        header_type_index = _find_column(row, TYPE_HEADERS)
        if header_name_index is not None and (row_index == 0 or header_type_index is not None):
            name_index = header_name_index
            type_index = header_type_index
            rows = rows[row_index + 1 :]
            break
    return [(_get_cell(row, name_index), _get_cell(row, type_index)) for row in rows]


def _find_column(row: Sequence[str], headers: Sequence[str]) -> int | None:
    return next((index for index, cell in enumerate(row) if cell.lower() in headers), None)


def _get_cell(row: Sequence[str], index: int | None) -> str:
    return row[index] if index is not None and index < len(row) else ""


def _read_cells(input_file: InputFile) -> list[list[str]]:
    if input_file.suffix == ".xlsx":
        return _read_first_sheet(input_file)
    if input_file.suffix not in (".csv", ".tsv"):  # in a plain list, a comma or a quote is part of a name
        return [line.split("\t") for _, line in input_file.iter_lines()]
    delimiters = DELIMITERS if input_file.suffix == ".csv" else "\t"

    def count_split_rows(delimiter: str) -> tuple[int, bool]:
        rows = islice(csv.reader(input_file.iter_raw_lines(), delimiter=delimiter), HEADER_SEARCH_ROWS)
        return sum(len(row) > 1 for row in rows), delimiter != ","  # on a tie, the commas are in the names

    try:
        delimiter = max(delimiters, key=count_split_rows)
        return list(csv.reader(input_file.iter_raw_lines(), delimiter=delimiter, skipinitialspace=True))
    except csv.Error as error:
        raise ScirelError(f"{input_file}: {error}.") from error


def _read_first_sheet(input_file: InputFile) -> list[list[str]]:
    import openpyxl  # slow to import

    try:
        with input_file.path.open("rb") as stream:
            sheets = openpyxl.load_workbook(stream, read_only=True, data_only=True).worksheets
            sheet = next(sheet for sheet in sheets if sheet.sheet_state == "visible")
            sheet.reset_dimensions()
            return [["" if cell is None else str(cell) for cell in row] for row in sheet.iter_rows(values_only=True)]
    except (zipfile.BadZipFile, KeyError, SyntaxError, ValueError) as error:
        raise ScirelError(f"{input_file}: is not a readable xlsx workbook ({error}).") from error
