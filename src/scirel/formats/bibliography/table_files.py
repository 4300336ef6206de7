"""Telling a table of papers from any other table."""

import csv
from itertools import islice

from scirel.core.errors import ScirelError
from scirel.formats.bibliography.columns import is_paper_header
from scirel.formats.delimited import DELIMITERS_BY_SUFFIX, detect_layout
from scirel.formats.text import BYTE_ORDER_MARK, InputFile
from scirel.formats.workbook import read_workbook_rows

TABLE_SUFFIXES = (*DELIMITERS_BY_SUFFIX, ".xlsx")


def is_tab_delimited_export(input_file: InputFile) -> bool:
    """Return whether the first line is a tab-delimited header of papers, as in Web of Science's savedrecs.txt."""
    cells = input_file.leading_text.partition("\n")[0].split("\t")
    return (
        input_file.suffix not in TABLE_SUFFIXES and len(list(filter(str.strip, cells))) > 2 and is_paper_header(cells)
    )


def is_other_table_in_directory(input_file: InputFile) -> bool:
    if input_file.root_directory is None or input_file.suffix not in TABLE_SUFFIXES:
        return False
    try:
        return not is_paper_header(_read_header(input_file))
    except ScirelError:
        return True


def explain_other_table(input_file: InputFile) -> str:
    return "is a table without an abstract column. Such a table is read only if it is given as an input itself."


def _read_header(input_file: InputFile) -> list[str]:
    if input_file.suffix == ".xlsx":
        _, row = next(read_workbook_rows(input_file), ("", {}))
        return [] if isinstance(row, ScirelError) else list(row)
    layout = detect_layout(input_file)
    if layout is None or layout.inferred_header:
        return []
    line = next(islice(input_file.iter_raw_lines(), layout.first_line_index, None))
    return next(csv.reader([line.lstrip(BYTE_ORDER_MARK)], delimiter=layout.delimiter, skipinitialspace=True))
