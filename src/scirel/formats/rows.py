"""A table row or a JSON object as a one-sentence document, in which one pair is annotated."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from scirel.core.document import Document, Relation, Term
from scirel.core.errors import ScirelError, prefix_error_location
from scirel.core.files import StrPath, write_jsonl
from scirel.core.labels import split_label
from scirel.core.pair import Pair, check_spans
from scirel.formats.fields import map_fields, parse_label, parse_scalar
from scirel.formats.markers import has_markers
from scirel.formats.spans import has_term_fields, resolve_spans

# A reader yields an error instead of an invalid row and continues, so that all errors can be reported together.
DocumentResults = Iterator[Document | ScirelError]
Rows = Iterator[tuple[str, Mapping[str, Any] | ScirelError]]  # each row's location, and its cells by column

SURROGATE_PATTERN = re.compile("[\ud800-\udfff]")


def is_pair_record(record: Mapping[str, Any]) -> bool:
    """Return whether `record` has the head of one pair, or entity markers and no list of terms."""
    if "h" in record or "head" in record or "subj_start" in record:
        return True
    text = record.get("text")
    return isinstance(text, str) and has_markers(text) and "terms" not in record


def read_rows(rows: Iterable[tuple[str, Mapping[str, Any] | ScirelError]]) -> DocumentResults:
    """Yield a document or an error for each of `rows`, which must all have one pair."""
    for row_number, (location, row) in enumerate(rows, 1):
        try:
            yield row if isinstance(row, ScirelError) else document_from_row(row, row_number, location)
        except ScirelError as error:
            yield error


def document_from_row(row: Mapping[str, Any], row_number: int, location: str) -> Document:
    """Parse a `row` with one pair. `row_number` is 1-based, and is the id of a row that has none."""
    with prefix_error_location(location):
        fields = map_fields(row)
        text, head, tail = resolve_spans(fields, list(row))
        if SURROGATE_PATTERN.search(text):
            raise ScirelError("the text holds half of a Unicode surrogate pair.")
        check_spans(text, head, tail)
        label = parse_label(fields.get("relation"))
        split_label(label or "")  # raises for an invalid direction suffix
        return Document(
            parse_scalar(fields.get("id"), "id") or str(row_number),
            text,
            (Term("e1", *head), Term("e2", *tail)),
            (Relation("e1", "e2", label),),
            complete=False,
            is_sentence=True,
            source=parse_scalar(fields.get("doc"), "doc"),
            row=row,
            location=location,
        )


def parse_unannotated_row(row: Mapping[str, Any], row_number: int, location: str) -> Document | None:
    """Return the document of a `row` that has a text and no terms, or None for any other row."""
    with prefix_error_location(location):
        fields = map_fields(row)
        text = fields.get("text")
        term_fields = {field: value for field, value in fields.items() if has_term_fields({field: value})}
        has_only_topic = list(term_fields) == ["head"] and "subject" in map(str.lower, map(str, row))  # not a role here
        if not isinstance(text, str) or has_markers(text) or (term_fields and not has_only_topic):
            return None
        document_id = parse_scalar(fields.get("id"), "id") or parse_scalar(fields.get("doc"), "doc") or str(row_number)
        return Document(document_id, text, complete=False, location=location)


def pair_to_opennre_row(pair: Pair) -> dict[str, Any]:
    """Return `pair` in OpenNRE's format, without empty values."""
    row = {
        "text": pair.text,
        "h": {"name": pair.text[slice(*pair.head)], "pos": list(pair.head)},
        "t": {"name": pair.text[slice(*pair.tail)], "pos": list(pair.tail)},
        "relation": pair.label,
        "id": pair.id,
        "doc": pair.doc,
    }
    return {key: value for key, value in row.items() if value}


def save_pairs(path: StrPath, pairs: Iterable[Pair]) -> None:
    write_jsonl(path, map(pair_to_opennre_row, pairs))
