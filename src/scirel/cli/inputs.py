"""The input documents of a command, and the check that its output replaces none of its inputs."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from scirel.core.document import Document
from scirel.core.errors import ScirelError
from scirel.core.outputs import check_output_file, is_unmodified_output, record_output
from scirel.core.records import CitationIndex, merge_record
from scirel.inputs.discovery import InputPath, find_inputs
from scirel.inputs.reading import OUTCOME_UNSUPPORTED, InputReader

log = logging.getLogger(__name__)

MAX_LISTED_RECORDS = 5


class InputDocuments:
    """The documents of the files and directories `input_paths`. An invalid one is logged and skipped.

    `option_paths` are other files that the command reads, such as `--terms`. `output_path` is not read from an input
    directory if scirel wrote it.
    """

    def __init__(
        self,
        input_paths: Sequence[str],
        reader: InputReader,
        output_path: str | None = None,
        option_paths: Iterable[str | None] = (),
    ) -> None:
        self.reader = reader
        self._input_directories = [Path(path) for path in input_paths if Path(path).is_dir()]
        option_files = [file.path for file in find_inputs(filter(None, option_paths)).files]
        is_previous_output = output_path is not None and is_unmodified_output(Path(output_path))
        excluded_paths = [*option_files, Path(output_path)] if output_path and is_previous_output else option_files
        self.listing = find_inputs(input_paths, excluded_paths=excluded_paths)
        self.protected_paths = self.listing.protected_paths + option_files
        self.details_by_id: dict[str, str] = {}  # the converter's notes on documents that were read
        self._document_count = 0
        self._error_count = 0

    def __iter__(self) -> Iterator[Document]:
        empty_records = []
        for document in self._merge_records():
            if document.is_record and not document.text.strip():
                empty_records.append(document)
            else:
                self._document_count += 1
                yield document
        if empty_records:
            examples = "; ".join(record.title or record.id for record in empty_records[:MAX_LISTED_RECORDS])
            log.warning(
                "Left out %d records that have no abstract and no PDF, such as: %s", len(empty_records), examples
            )
        if self.listing.skipped_counts:
            log.warning(self.listing.format_skipped_counts())
        if not self._document_count:  # this aborts the atomic write, so an earlier output is kept
            names = ", ".join(str(file.path) for file in self.listing.files[:1]) or ", ".join(
                map(str, self._input_directories)
            )
            raise ScirelError(f"{names}: no document could be read.")

    @contextmanager
    def guard_output_file(self, output_path: str) -> Iterator[None]:
        """Check `output_path` before the block writes it. In an input directory, then record it as scirel's."""
        check_output_file(output_path, self.protected_paths)
        yield
        path = Path(output_path)
        directories = [directory.resolve() for directory in self._input_directories]
        if path.is_file() and any(map(path.parent.resolve().is_relative_to, directories)):
            record_output(path)

    def raise_on_errors(self) -> None:
        """Raise an error if any document was skipped. Call this after the output is written."""
        if self._error_count:
            total_count = self._document_count + self._error_count
            raise ScirelError(f"{self._error_count} of {total_count} documents could not be read. The rest are done.")

    def _merge_records(self) -> Iterator[Document]:
        """Yield the documents, with each PDF's bibliographic record merged into it. Other records come last."""
        files = self.listing.files
        if not any(file.is_pdf for file in files):
            yield from self._read_files(files)
            return
        records: dict[int, Document] = {}
        record_indices = CitationIndex[int]()
        merged_indices = set()
        for document in self._read_files(sorted(files, key=lambda file: not self.reader.has_records(file))):
            if document.is_record:
                record_indices.add(document, len(records))
                records[len(records)] = document
                continue
            index = record_indices.find(document) if document.pages else None
            merged_indices.add(index)
            yield document if index is None else merge_record(document, records[index])
        yield from (record for index, record in records.items() if index not in merged_indices)

    def _read_files(self, files: Sequence[InputPath]) -> Iterator[Document]:
        for file, document, outcome, detail, _ in self.reader.read_files(files):
            if document:
                if detail:
                    self.details_by_id[document.id] = detail
                    log.warning("%s: %s", file.path, detail)
                yield document
            elif outcome == OUTCOME_UNSUPPORTED:
                self.listing.count_skipped_file(file.path)
            else:
                self._error_count += 1
                log.error("%s", f"{file.path}: {outcome}: {detail}" if file.is_pdf else detail)
