"""The formats in which one JSON object is one document, in detection order."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from scirel.formats import documents
from scirel.formats.annotations import doccano, dygie, label_studio, prodigy, spert
from scirel.formats.annotations.builder import DocumentBuilder, SkippedCounts
from scirel.formats.rows import is_pair_record


class RecordFormat(NamedTuple):
    """A format in which one JSON object is one document."""

    description: str  # completes "looks like ..." in an error message
    detect: Callable[[Mapping[str, Any]], bool]
    parse: Callable[[Mapping[str, Any], SkippedCounts], DocumentBuilder]


RECORD_FORMATS = (
    RecordFormat("a document", documents.is_native_record, documents.parse_native_record),
    RecordFormat("DyGIE's format", dygie.is_dygie_record, dygie.parse_dygie_record),
    RecordFormat("CrossRE's format", dygie.is_crossre_record, dygie.parse_crossre_record),
    RecordFormat("a task of Label Studio", label_studio.is_label_studio_task, label_studio.parse_label_studio_task),
    RecordFormat("Label Studio's JSON-MIN", label_studio.is_json_min_task, label_studio.reject_json_min_task),
    RecordFormat("a task of Prodigy", prodigy.is_prodigy_task, prodigy.parse_prodigy_task),
    RecordFormat("SpERT's format", spert.is_spert_record, spert.parse_spert_record),
    RecordFormat("doccano's format", doccano.is_doccano_task, doccano.parse_doccano_task),
)


def detect_record_format(record: Mapping[str, Any]) -> RecordFormat | None:
    """Return the document format of `record`, or None if it is a row. A row with one pair may have any other keys."""
    if is_pair_record(record):
        return None
    for entry in RECORD_FORMATS:
        if entry.detect(record):
            return entry
    return None
