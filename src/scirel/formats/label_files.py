"""Reading the labels of a key or of a predictions file, in the format that the registry detects."""

from collections.abc import Collection, Iterator
from contextlib import suppress

from scirel.core.errors import ScirelError, prefix_error_location
from scirel.core.labels import split_label
from scirel.formats.fields import map_fields, parse_label, parse_scalar
from scirel.formats.label_entries import LabelEntry, compute_content_key
from scirel.formats.predictions import find_prediction_column
from scirel.formats.registry import LabelFormat, PairFormat, ReadMode, RowFormat, detect_file_format
from scirel.formats.rows import DocumentResults, Rows, document_from_row
from scirel.formats.task7_lines import TASK7_LABELS
from scirel.formats.text import InputFile
from scirel.formats.validation import raise_on_invalid_rows

ANY_LABEL = "ANY"  # in Task 7's subtask 2, the label of a pair that is extracted but not classified

EntryResults = Iterator[LabelEntry | ScirelError]


def read_label_entries(input_file: InputFile, is_key: bool, allow_any_label: bool) -> list[LabelEntry]:
    """Read the gold labels of `input_file` if `is_key`, or else its predictions.

    `allow_any_label` permits labels other than Task 7's in its line format.
    """
    task7_labels = TASK7_LABELS if is_key else (*TASK7_LABELS, ANY_LABEL)
    entries = _read_entries(input_file, is_key, None if allow_any_label else task7_labels)
    return raise_on_invalid_rows(_check_label(entry, is_key) for entry in entries)


def _check_label(entry: LabelEntry | ScirelError, is_key: bool) -> LabelEntry | ScirelError:
    if isinstance(entry, ScirelError):
        return entry
    if not entry.label:
        return ScirelError(f"{entry.location}: has no {'label' if is_key else 'prediction'}.")
    with prefix_error_location(entry.location):
        split_label(entry.label)  # raises for an invalid direction suffix
    return entry


def _read_entries(input_file: InputFile, is_key: bool, task7_labels: Collection[str] | None) -> EntryResults:
    file_format = detect_file_format(input_file, ReadMode.LABELS)
    match file_format:
        case LabelFormat():
            return file_format.read(input_file, task7_labels)
        case RowFormat():
            return _iter_row_entries(file_format.read(input_file), is_key)
        case PairFormat():
            return _iter_pair_entries(file_format.read(input_file))
    raise ScirelError(f"{input_file}: has whole documents, not one label per pair.")


def _iter_pair_entries(results: DocumentResults) -> EntryResults:
    for document in results:
        if isinstance(document, ScirelError):
            yield document
        else:
            yield LabelEntry(document.location, document.relations[0].label, document.id, compute_content_key(document))


def _iter_row_entries(rows: Rows, is_key: bool) -> EntryResults:
    for location, row in rows:
        if isinstance(row, ScirelError):
            yield row
            continue
        content_key = None
        with suppress(ScirelError):  # a row whose terms cannot be located still has its label
            content_key = compute_content_key(document_from_row(row, 0, location))
        with prefix_error_location(location):
            fields = map_fields(row)
            prediction_column = None if is_key else find_prediction_column(row)
            label = parse_label(row[prediction_column] if prediction_column else fields.get("relation"))
            pair_id = parse_scalar(fields.get("id"), "id")
        yield LabelEntry(location, label, pair_id, content_key)
