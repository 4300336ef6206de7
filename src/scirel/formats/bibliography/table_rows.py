"""A table row or a JSON object that describes a paper."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from scirel.core.document import Document
from scirel.formats.bibliography.columns import is_paper_header, map_paper_columns
from scirel.formats.bibliography.csl import format_author, is_csl_item, parse_csl_item
from scirel.formats.bibliography.record import build_record
from scirel.formats.fields import parse_scalar
from scirel.formats.markers import has_markers
from scirel.formats.rows import parse_unannotated_row

NO_AUTHOR = "[No author name available]"  # Scopus's placeholder
NAME_WITH_INITIALS_PATTERN = re.compile(r"[^,]*\w{2}[^,]* (?:[A-Z]{1,3}|(?:\w\.-?)+)\.?")


def parse_paper_row(row: Mapping[str, Any], row_number: int, location: str, id_prefix: str) -> Document | None:
    """Return the document of `row` with its metadata, or None if `row` has a pair, or neither a text nor a record."""
    default_id = f"{id_prefix}-{row_number}"
    if is_csl_item(row):
        return parse_csl_item(row, default_id, location)
    if is_paper_header(row):
        abstract = _get_cell(row, "abstract")
        if isinstance(abstract, list | dict) or has_markers(str(abstract)):
            return None
        return _build_row_record(row, default_id if _get_cell(row, "title") else str(row_number), location)
    document = parse_unannotated_row(row, row_number, location)
    if document is None:
        return None
    record = _build_row_record(row, default_id, location)
    return replace(document, title=record.title, authors=record.authors, year=record.year, doi=record.doi)


def _build_row_record(row: Mapping[str, Any], default_id: str, location: str) -> Document:
    return build_record(
        key=_get_string(row, "key"),
        default_id=_get_string(row, "accession") or default_id,
        location=location,
        title=_get_string(row, "title"),
        abstract=str(_get_cell(row, "abstract")),
        authors=_split_authors(_get_cell(row, "authors")),
        date=_get_string(row, "date"),
        doi=_get_string(row, "doi"),
    )


def _get_cell(row: Mapping[str, Any], field: str) -> Any:
    """Return the first non-empty cell of `row` that gives `field`, or ""."""
    cells = (row[column] for column in map_paper_columns(tuple(row))[field])
    return next((cell for cell in cells if cell is not None and cell != ""), "")


def _get_string(row: Mapping[str, Any], field: str) -> str:
    cell = _get_cell(row, field)
    return "" if isinstance(cell, list | dict) else parse_scalar(cell, field) or ""


def _split_authors(cell: Any) -> list[str]:
    """Split `cell` at semicolons or "and", or at commas if each part is a name with initials, as in PubMed's CSV."""
    if isinstance(cell, list):
        return list(map(format_author, cell))
    text = format_author(cell).replace(NO_AUTHOR, "")
    if ";" in text:
        return text.split(";")
    if " and " in text:
        return text.split(" and ")
    names = text.split(", ")
    return names if len(names) > 2 or all(map(NAME_WITH_INITIALS_PATTERN.fullmatch, names)) else [text]
