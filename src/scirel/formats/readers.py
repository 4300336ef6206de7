"""Reading a user's file or directory as documents or pairs, in the format that the registry detects."""

import logging
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from scirel.core.document import Document
from scirel.core.errors import ScirelError, format_error, prefix_error_location
from scirel.core.files import StrPath, check_size, find_files, get_total_size
from scirel.core.pair import Pair, iter_pairs
from scirel.formats.annotations import doccano
from scirel.formats.annotations.brat import is_sidecar_file
from scirel.formats.annotations.builder import SkippedCounts
from scirel.formats.annotations.registry import RecordFormat, detect_record_format
from scirel.formats.bibliography.table_rows import parse_paper_row
from scirel.formats.documents import get_link_directory, resolve_document_link
from scirel.formats.registry import (
    DIRECTORY_SUFFIXES,
    DocumentFormat,
    LabelFormat,
    PairFormat,
    ReadMode,
    RowFormat,
    UnsupportedFormatError,
    detect_file_format,
)
from scirel.formats.rows import DocumentResults, Rows, document_from_row
from scirel.formats.task7 import read_task7, sort_pairs_by_line
from scirel.formats.text import InputFile, open_input
from scirel.formats.validation import filter_invalid_rows

log = logging.getLogger(__name__)

MAX_DATASET_BYTES = 200 * 2**20  # a labeled dataset is held in memory


@dataclass
class DocumentReader:
    """Reads documents in `mode`, and counts the annotations that a model cannot learn from in `skipped_counts`."""

    mode: ReadMode = ReadMode.ANNOTATED
    excluded_path: Path | None = None  # the resolved output path, which is not read from an input directory
    skipped_counts: SkippedCounts = field(default_factory=SkippedCounts)

    def read_path(
        self, path: StrPath, relations_path: StrPath | None = None, valid_labels: Collection[str] | None = None
    ) -> DocumentResults:
        """Read the file or directory `path`. With `relations_path`, it is Task 7 XML, and `valid_labels` applies."""
        if relations_path is not None:
            with open_input(path) as xml_file, open_input(relations_path) as relations_file:
                yield from read_task7(xml_file, relations_file, valid_labels)
        elif Path(path).is_dir():
            yield from self._read_directory(Path(path))
        else:
            with open_input(path) as input_file:
                yield from self.read_file(input_file)

    def read_input(self, input_file: InputFile) -> DocumentResults:
        """Read `input_file`, which is already open and may be a directory."""
        if input_file.path.is_dir():
            return self._read_directory(input_file.path)
        return self.read_file(input_file)

    def log_skipped_counts(self, input_name: object) -> None:
        counts = [f"{count:,} {category}" for category, count in sorted(self.skipped_counts.items()) if count]
        if counts:
            log.warning("%s: the model cannot learn from %s.", input_name, ", ".join(counts))

    def _read_directory(self, directory: Path) -> DocumentResults:
        if doccano.is_export_directory(directory):
            yield from self._parse_rows(doccano.read_export_rows(InputFile(directory)), directory.name)
            return
        for path in find_files(directory, ""):
            if path.suffix.lower() not in DIRECTORY_SUFFIXES:
                continue
            try:
                if not is_sidecar_file(path) and path.resolve() != self.excluded_path:
                    yield from self.read_file(InputFile(path, root_directory=directory))
            except UnsupportedFormatError as error:
                log.debug("Skipped %s", error)
            except (ScirelError, OSError) as error:
                yield ScirelError(format_error(error))

    def read_file(self, input_file: InputFile) -> DocumentResults:
        """Read `input_file`. A document's `file` is either `input_file` itself, or a link that is stored in it."""
        link_directory = get_link_directory(input_file.name)
        for result in self._parse_file(input_file):
            if isinstance(result, Document) and result.file != input_file.name:
                yield resolve_document_link(result, link_directory)
            else:
                yield result

    def _parse_file(self, input_file: InputFile) -> DocumentResults:
        file_format = detect_file_format(input_file, self.mode)
        match file_format:
            case DocumentFormat():
                yield from file_format.read(input_file, self.skipped_counts)
            case PairFormat():
                yield from file_format.read(input_file)
            case RowFormat():
                yield from self._parse_rows(file_format.read(input_file), input_file.document_id)
            case LabelFormat():
                raise ScirelError(f"{input_file}: has only labels, and no text.")

    def _parse_rows(self, rows: Rows, id_prefix: str) -> DocumentResults:
        for row_number, (location, row) in enumerate(rows, 1):
            try:
                yield row if isinstance(row, ScirelError) else self._parse_row(row, row_number, location, id_prefix)
            except ScirelError as error:
                yield error

    def _parse_row(self, row: Mapping[str, Any], row_number: int, location: str, id_prefix: str) -> Document:
        record_format = detect_record_format(row)
        if record_format:
            return self._parse_record(row, record_format, f"{id_prefix}-{row_number}", location)
        document = parse_paper_row(row, row_number, location, id_prefix) if self.mode is ReadMode.TEXT else None
        return document or document_from_row(row, row_number, location)

    def _parse_record(
        self, record: Mapping[str, Any], record_format: RecordFormat, default_id: str, location: str
    ) -> Document:
        """Parse `record`. A missing key or a value of the wrong type becomes a `ScirelError` at `location`."""
        try:
            with prefix_error_location(location):
                builder = record_format.parse(record, self.skipped_counts)
            return builder.build_document(default_id, location, self.skipped_counts)
        except (LookupError, TypeError, ValueError, AttributeError, OverflowError) as error:
            cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error)
            raise ScirelError(
                f"{location}: looks like {record_format.description}, but is not one: {cause}."
            ) from error


def read_pairs(path: StrPath, relations_path: StrPath | None, skipped_path: Path | None) -> Iterable[Pair]:
    """Return the pairs of `path` in input order, which is that of `relations_path` for Task 7 XML.

    Invalid rows raise an error, or are listed in `skipped_path` if that is set.
    """

    def iter_valid_pairs(results: DocumentResults) -> Iterable[Pair]:
        return iter_pairs(filter_invalid_rows(results, skipped_path, "--skip-bad"))

    if relations_path is None:
        return iter_valid_pairs(DocumentReader().read_path(path))
    with open_input(path) as xml_file, open_input(relations_path) as relations_file:
        pairs = list(iter_valid_pairs(read_task7(xml_file, relations_file)))
        return sort_pairs_by_line(pairs, relations_file)


def read_labeled_documents(
    path: StrPath,
    relations_path: StrPath | None = None,
    valid_labels: Collection[str] | None = None,
    skipped_path: Path | None = None,
) -> list[Document]:
    """Read the training or test set `path`, which must have examples and a label on every relation.

    Invalid rows raise an error, or are listed in `skipped_path` if that is set.
    """
    check_size(path, get_total_size(Path(path)), MAX_DATASET_BYTES)
    reader = DocumentReader()
    results = _require_labels(reader.read_path(path, relations_path, valid_labels))
    documents = list(filter_invalid_rows(results, skipped_path, "`dataset.skip_bad: true`"))
    if not any(document.relations or (document.complete and document.terms) for document in documents):
        raise ScirelError(f"{relations_path or path}: holds no examples.")
    reader.log_skipped_counts(path)
    return documents


def _require_labels(results: DocumentResults) -> DocumentResults:
    """Replace each unlabeled relation in `results` with an error."""
    for document in results:
        if isinstance(document, ScirelError):
            yield document
            continue
        for relation in document.relations:
            if not relation.label:
                yield ScirelError(f"{relation.location or document.location}: has no label (`label` or `relation`).")
        labeled_relations = tuple(relation for relation in document.relations if relation.label)
        if labeled_relations or not document.is_sentence:
            yield replace(document, relations=labeled_relations, row=None)
