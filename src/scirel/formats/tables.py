"""The logic that CSV, TSV and xlsx share: header detection, and mapping each row's cells to column names."""

from collections.abc import Iterable, Sequence
from itertools import chain, repeat
from typing import Any, NamedTuple

from scirel.core.errors import ScirelError
from scirel.formats.bibliography.columns import is_paper_header, map_paper_columns
from scirel.formats.fields import get_field_name, parse_scalar
from scirel.formats.markers import has_markers
from scirel.formats.rows import Rows

Cells = Sequence[Any]

HEADER_SEARCH_ROWS = 50
NO_HEADER_MESSAGE = (
    f"no header with a `sentence` column in its first {HEADER_SEARCH_ROWS} rows, and no marked sentence in its first"
)


class HeaderMatch(NamedTuple):
    row_index: int
    field_count: int  # the number of known fields that the row names


def is_blank_row(cells: Cells) -> bool:
    return all(cell is None or not str(cell).strip() for cell in cells)


def _find_marked_columns(cells: Cells) -> list[int]:
    return [index for index, cell in enumerate(cells) if isinstance(cell, str) and has_markers(cell)]


def find_header(leading_rows: Sequence[Cells]) -> HeaderMatch | None:
    """Return the row of `leading_rows` that names the most known fields and precedes every marked sentence."""
    candidates = []
    for row_index, cells in enumerate(leading_rows):
        if _find_marked_columns(cells):
            break
        fields = {get_field_name(cell) for cell in cells} - {None}
        if is_paper_header(cells) and "text" not in fields:
            candidates.append(HeaderMatch(row_index, len(fields) + _count_paper_fields(cells)))
        elif "text" in fields or ("id" in fields and fields & {"relation", "prediction"}):
            candidates.append(HeaderMatch(row_index, len(fields)))
    return max(candidates, key=lambda candidate: candidate.field_count, default=None)


def _count_paper_fields(cells: Cells) -> int:
    return sum(map(bool, map_paper_columns(tuple(map(str, cells))).values()))


def infer_header(leading_rows: Sequence[Cells]) -> list[str] | None:
    """Name the columns of `leading_rows`, which have no header, or return None unless exactly one has markers.

    That column is `sentence`. Among several others, the first with unique integers is `id`. If one remains, it is
    `label`.
    """
    rows = [cells for cells in leading_rows if not is_blank_row(cells)]
    marked_indices = _find_marked_columns(rows[0]) if rows else []
    if len(marked_indices) != 1:
        return None
    sentence_index = marked_indices[0]
    columns = [[parse_scalar(cell, "cell") for cell in column] for column in zip(*rows, strict=False)]
    names = [f"column {number}" for number in range(1, len(rows[0]) + 1)]
    other_indices = [index for index, column in enumerate(columns) if index != sentence_index and any(column)]
    id_indices = [index for index in other_indices if _has_unique_integers(columns[index])]
    if len(other_indices) > 1 and id_indices:
        names[id_indices[0]] = "id"
        other_indices.remove(id_indices[0])
    if len(other_indices) == 1:
        names[other_indices[0]] = "label"
    names[sentence_index] = "sentence"
    return names


def _has_unique_integers(column: Sequence[str | None]) -> bool:
    return len({cell for cell in column if cell and cell.isdigit()}) == len(column)


def iter_named_rows(header: Cells, header_location: str, rows: Iterable[tuple[str, Cells]], max_cells: int) -> Rows:
    """Map the cells of `rows` to `header`. A row may have `max_cells` cells, if those beyond the header are empty."""
    column_count = 1 + max(index for index, name in enumerate(header) if not is_blank_row([name]))
    # An unnamed column gets a unique key that is still blank: as many spaces as its index.
    columns = [" " * index if is_blank_row([name]) else str(name) for index, name in enumerate(header[:column_count])]
    if len(set(columns)) < column_count and not is_paper_header(columns):  # Scopus repeats some unread columns
        raise ScirelError(f"{header_location}: two columns have the same name.")
    for location, cells in rows:
        if is_blank_row(cells) or list(cells[:column_count]) == columns:  # concatenated files repeat their header
            continue
        if len(cells) > max_cells or not is_blank_row(cells[column_count:]):
            cause = f"has {len(cells)} cells under {column_count} columns. Quote a cell that holds the separator."
            yield location, ScirelError(f"{location}: {cause}")
        else:
            yield location, dict(zip(columns, chain(cells, repeat("")), strict=False))
