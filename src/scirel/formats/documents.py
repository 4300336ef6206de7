"""scirel's native format: JSON Lines with one document per line. Keys that scirel does not know pass through."""

import json
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from scirel.core.document import Document, ExtraKeys, Relation, Term
from scirel.core.files import StrPath, read_jsonl, write_lines
from scirel.core.links import resolve_stored_link, to_stored_link
from scirel.core.pair import Pair, iter_pairs
from scirel.formats.annotations.builder import DocumentBuilder, SkippedCounts

Record = Mapping[str, Any]

TERM_KEYS = ("id", "start", "end", "text", "type", "score", "fragments")
RELATION_KEYS = ("head", "tail", "label", "score", "id", "symmetric")
CONTENT_KEYS = ("id", "text", "terms", "relations", "complete")
# The type of each metadata key in JSON, with the type of its items if it is a list.
METADATA_TYPES: dict[str, tuple[type, type | None]] = {
    "pages": (list, int),
    "is_sentence": (bool, None),
    "source": (str, None),
    "title": (str, None),
    "authors": (list, str),
    "year": (int, None),
    "doi": (str, None),
    "file": (str, None),
    "is_record": (bool, None),
}
WORKING_DIRECTORY = Path()


def document_to_dict(document: Document, directory: Path = WORKING_DIRECTORY) -> dict[str, Any]:
    """Return the JSON record of `document` for a file in `directory`, without keys that have their default value."""
    metadata = metadata_to_dict(document, directory)
    record: dict[str, Any] = {"id": document.id, "text": document.text}
    if "pages" in metadata:
        record["pages"] = metadata["pages"]
    record["terms"] = [_term_to_dict(term) for term in document.terms]
    record["relations"] = [_relation_to_dict(relation) for relation in document.relations]
    if not document.complete:
        record["complete"] = False
    return record | metadata


def metadata_to_dict(document: Document, directory: Path = WORKING_DIRECTORY) -> dict[str, Any]:
    """Return all keys of `document` but `CONTENT_KEYS`, for a file in `directory`."""
    values = {key: getattr(document, key) for key in METADATA_TYPES} | {
        "file": to_stored_link(document.file, directory)
    }
    metadata = {key: list(value) if isinstance(value, tuple) else value for key, value in values.items() if value}
    return metadata | dict(document.extra or {})


def parse_metadata(record: Record) -> dict[str, Any]:
    """Invert `metadata_to_dict`, to keyword arguments of `Document`. `file` stays as `record` has it.

    A value of another type than scirel's, such as `authors` as one string, is the user's own and passes through.
    """
    fields: dict[str, Any] = {}
    extra = dict(_select_unknown_keys(record, (*CONTENT_KEYS, *METADATA_TYPES)) or {})
    for key, (value_type, item_type) in METADATA_TYPES.items():
        value = record.get(key)
        if value is None:
            continue
        if _has_type(value, value_type, item_type):
            fields[key] = tuple(value) if item_type else value
        elif key == "pages":
            fields[key] = tuple(map(int, value))
        elif key in ("is_sentence", "source", "title", "file"):
            fields[key] = value_type(value)
        else:
            extra[key] = value
    return fields | {"extra": extra or None}


def _has_type(value: Any, value_type: type, item_type: type | None) -> bool:
    """Compare exact types, since a JSON boolean is also an `int`."""
    has_item_type = item_type is None or (isinstance(value, list) and all(type(item) is item_type for item in value))
    return has_item_type and type(value) is value_type


def _term_to_dict(term: Term) -> dict[str, Any]:
    values = {key: getattr(term, key) for key in TERM_KEYS} | {"fragments": term.fragments or None}
    return _drop_none_values(values) | dict(term.extra or {})


def _relation_to_dict(relation: Relation) -> dict[str, Any]:
    values = {key: getattr(relation, key) for key in RELATION_KEYS}
    values |= {"id": relation.id or None, "symmetric": relation.symmetric or None}
    return _drop_none_values(values) | dict(relation.extra or {})


def _drop_none_values(values: Record) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value is not None}


def _select_unknown_keys(record: Record, known_keys: Collection[str]) -> ExtraKeys:
    return {key: value for key, value in record.items() if key not in known_keys} or None


def serialize_document(document: Document, directory: Path = WORKING_DIRECTORY) -> str:
    return json.dumps(document_to_dict(document, directory), ensure_ascii=False)


def save_documents(path: StrPath, documents: Iterable[Document]) -> None:
    directory = get_link_directory(path)
    write_lines(path, (serialize_document(document, directory) for document in documents))


def get_link_directory(path: StrPath) -> Path:
    """Return the directory from which links in `path` start. For a stream, that is the working directory."""
    is_stream = (
        Path(path).is_char_device() or Path(path).is_fifo() or Path(path).parent in map(Path, ("/dev", "/dev/fd"))
    )
    return WORKING_DIRECTORY if is_stream else Path(path).parent


def is_native_record(record: Record) -> bool:
    return "text" in record and isinstance(record.get("terms"), list)


def parse_native_record(record: Record, skipped_counts: SkippedCounts) -> DocumentBuilder:
    """Parse a `record` that the user may have edited, so that its offsets and ids are validated."""
    is_complete = bool(record.get("complete", True))
    builder = DocumentBuilder(record.get("id"), record["text"], is_complete, parse_metadata(record))
    for term in record["terms"]:
        fragments = [(start, end) for start, end in term.get("fragments", [])]
        builder.add_term(
            term.get("id"),
            fragments or (term["start"], term["end"]),
            term.get("type"),
            expected_text=None if fragments else term.get("text"),
            score=term.get("score"),
            extra=_select_unknown_keys(term, TERM_KEYS),
        )
    for relation in record.get("relations") or []:
        score = relation.get("score")
        builder.add_relation(
            relation["head"],
            relation["tail"],
            relation.get("label"),
            score=None if score is None else float(score),
            id=str(relation.get("id", "")),
            symmetric=bool(relation.get("symmetric")),
            extra=_select_unknown_keys(relation, RELATION_KEYS),
        )
    return builder


def document_from_dict(record: Record, directory: Path = WORKING_DIRECTORY) -> Document:
    """Invert `document_to_dict`, without validating `record`."""
    terms = []
    for term in record["terms"]:
        fields = {key: term[key] for key in TERM_KEYS if key in term}
        fields["fragments"] = tuple(map(tuple, term.get("fragments", ())))
        terms.append(Term(**fields, extra=_select_unknown_keys(term, TERM_KEYS)))
    relations = []
    for relation in record["relations"]:
        fields = {key: relation[key] for key in RELATION_KEYS if key in relation}
        relations.append(Relation(**fields, extra=_select_unknown_keys(relation, RELATION_KEYS)))
    is_complete = record.get("complete", True)
    metadata = parse_metadata(record)
    document = Document(record["id"], record["text"], tuple(terms), tuple(relations), complete=is_complete, **metadata)
    return resolve_document_link(document, directory)


def resolve_document_link(document: Document, directory: Path) -> Document:
    """Make the `file` of `document`, which was read from a file in `directory`, a path from the working directory."""
    return replace(document, file=resolve_stored_link(document.file, directory)) if document.file else document


def load_documents(path: StrPath) -> list[Document]:
    """Load `path`, which `save_documents` wrote."""
    directory = Path(path).parent
    return [document_from_dict(record, directory) for record in read_jsonl(path)]


def load_pairs(path: StrPath) -> list[Pair]:
    return list(iter_pairs(load_documents(path)))


def load_document_files(paths: Iterable[StrPath]) -> list[Document]:
    """Concatenate the documents of `paths`. Ids may repeat: Task 7's two sets use the same for different entities."""
    return [document for path in paths for document in load_documents(path)]
