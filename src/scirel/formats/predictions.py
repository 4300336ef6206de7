"""Writing a user's rows with their predictions added."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from scirel.core.errors import ScirelError
from scirel.core.files import StrPath, write_lines
from scirel.core.pair import Pair
from scirel.formats.delimited import DELIMITERS_BY_SUFFIX, write_delimited
from scirel.formats.rows import pair_to_opennre_row
from scirel.formats.task7_lines import format_prediction_line
from scirel.formats.workbook import write_workbook

# Each pair with its predicted label and the score of every label.
PairPredictions = Iterable[tuple[Pair, tuple[str, dict[str, float]]]]

TABLE_SUFFIXES = (*DELIMITERS_BY_SUFFIX, ".xlsx")
PREDICTION_COLUMN_PATTERN = re.compile(r"\s*prediction(?: (?P<number>\d+))?\s*", re.IGNORECASE)


def write_predictions(path: StrPath, predictions: PairPredictions) -> None:
    """Write `predictions` in the format that the suffix of `path` names.

    Any other suffix gives JSON Lines, or the official lines for Task 7 and Task 8 input.
    """
    suffix = Path(path).suffix.lower()
    if suffix in TABLE_SUFFIXES:
        write_table(path, _iter_table_rows(predictions), "predictions")
    else:
        write_lines(path, _iter_lines(predictions, force_json=suffix in (".json", ".jsonl")))


def write_table(path: StrPath, rows: Iterable[Iterable[Any]], sheet_title: str) -> None:
    """Write `rows` as CSV or TSV if the suffix of `path` says so, or else as a workbook with `sheet_title`."""
    delimiter = DELIMITERS_BY_SUFFIX.get(Path(path).suffix.lower())
    if delimiter:
        write_delimited(path, rows, delimiter, "utf-8-sig")  # Excel detects UTF-8 only by its BOM
    else:
        write_workbook(path, rows, sheet_title)


def find_prediction_column(row: Mapping[str, Any]) -> str | None:
    """Return the prediction column of `row` that was added last, which has the highest number."""
    columns_by_number = {}
    for column in row:
        match = PREDICTION_COLUMN_PATTERN.fullmatch(column)
        if match:
            columns_by_number[int(match["number"] or 1)] = column
    return columns_by_number[max(columns_by_number)] if columns_by_number else None


def _extend_row(pair: Pair, new_cells: Mapping[str, Any]) -> dict[str, Any]:
    """Return the input row of `pair` with `new_cells`. If one of their names exists, all get a numeric suffix."""
    row = pair.row or pair_to_opennre_row(pair)
    existing_columns = {column.strip().lower() for column in row}
    suffix = ""
    suffix_number = 1
    while any(f"{column}{suffix}".lower() in existing_columns for column in new_cells):
        suffix_number += 1
        suffix = f" {suffix_number}"
    return {**row, **{column + suffix: value for column, value in new_cells.items()}}


def _iter_lines(predictions: PairPredictions, force_json: bool) -> Iterator[str]:
    for pair, (label, scores) in predictions:
        if pair.row is None and not force_json:
            yield format_prediction_line(pair.id, label, scores)
        else:
            row = _extend_row(pair, {"prediction": label, "scores": scores})
            yield json.dumps(row, ensure_ascii=False, default=str)


def _iter_table_rows(predictions: PairPredictions) -> Iterator[list[Any]]:
    """Yield the header, which the first of `predictions` determines, and then each row's cells."""
    columns: list[str] = []
    for pair, (label, scores) in predictions:
        score_cells = {f"score {name}": score for name, score in scores.items()}
        row = _extend_row(pair, {"prediction": label, **score_cells})
        if not columns:
            columns = list(row)
            yield [column if column.strip() else "" for column in columns]
        extra_columns = row.keys() - columns
        if extra_columns:
            raise ScirelError(
                f"{pair.location}: has a field, `{min(extra_columns)}`, that the first row lacks. Write .jsonl."
            )
        cells = map(row.get, columns)
        yield [json.dumps(cell, ensure_ascii=False) if isinstance(cell, list | dict) else cell for cell in cells]
