"""Reading listed input files as documents, with an outcome in place of each one that fails."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, NamedTuple

from scirel.core.document import Document
from scirel.core.errors import ScirelError, format_error
from scirel.formats.readers import DocumentReader
from scirel.formats.registry import ReadMode, UnsupportedFormatError
from scirel.formats.rows import DocumentResults
from scirel.formats.text import InputFile
from scirel.inputs.discovery import InputPath

if TYPE_CHECKING:
    from scirel.pdf.result import ConversionResult

OUTCOME_OK = "ok"
OUTCOME_CORRUPT = "corrupt"
OUTCOME_UNSUPPORTED = "unsupported"  # of a file in an input directory, which is skipped without an error


class ReadResult(NamedTuple):
    file: InputPath
    document: Document | None
    outcome: str = OUTCOME_OK  # for a PDF, a `ConversionStatus`
    detail: str = ""  # the cause of a failure, or a note on a document
    page_count: int = 0


@dataclass
class InputReader:
    """`relations_path` goes with Task 7 XML. The other options apply to PDFs."""

    relations_path: str | None = None
    with_captions: bool = False
    jobs: int = 1
    timeout_seconds: float = 120
    memory_mb: int = 1500
    document_reader: DocumentReader = field(default_factory=lambda: DocumentReader(ReadMode.TEXT))

    def read_files(self, files: Sequence[InputPath]) -> Iterator[ReadResult]:
        """Yield the results of `files` in order. A document whose id an earlier file has used gets a longer one."""
        pdf_results = self._read_pdfs([file for file in files if file.is_pdf])
        files_by_id: dict[str, InputPath] = {}
        for file in files:
            for result in [next(pdf_results)] if file.is_pdf else self._read_other_file(file):
                document = result.document
                while document and files_by_id.setdefault(document.id, file) is not file:
                    document = replace(document, id=f"{file.name}/{document.id}")
                yield result._replace(document=document)

    def has_records(self, file: InputPath) -> bool:
        """Return whether `file` is a regular file that starts with a bibliographic record."""
        if file.is_pdf or not file.path.is_file():
            return False
        first_result = next(InputReader()._read_other_file(file), None)
        return bool(first_result and first_result.document and first_result.document.is_record)

    def _read_other_file(self, file: InputPath) -> Iterator[ReadResult]:
        input_file = InputFile(file.path, root_directory=file.root_directory)
        try:
            for result in self._parse_file(input_file):
                if isinstance(result, ScirelError):
                    yield ReadResult(file, None, OUTCOME_CORRUPT, str(result))
                elif result.id == input_file.document_id:
                    yield ReadResult(file, replace(result, id=file.name))
                else:
                    yield ReadResult(file, result)
        except (ScirelError, OSError) as error:
            is_skipped = isinstance(error, UnsupportedFormatError) and file.root_directory is not None
            yield ReadResult(file, None, OUTCOME_UNSUPPORTED if is_skipped else OUTCOME_CORRUPT, format_error(error))

    def _parse_file(self, input_file: InputFile) -> DocumentResults:
        if input_file.root_directory:
            return self.document_reader.read_file(input_file)
        return self.document_reader.read_path(input_file.name, self.relations_path)

    def _read_pdfs(self, files: Sequence[InputPath]) -> Iterator[ReadResult]:
        from scirel.pdf.converter import convert_pdfs  # imports the PDF libraries
        from scirel.pdf.result import ConversionOptions

        conversions = convert_pdfs(
            [file.path for file in files],
            ConversionOptions(with_captions=self.with_captions),
            jobs=self.jobs,
            timeout_seconds=self.timeout_seconds,
            memory_mb=self.memory_mb,
        )
        yield from map(_build_pdf_result, files, conversions, strict=True)


def _build_pdf_result(file: InputPath, conversion: ConversionResult) -> ReadResult:
    from scirel.pdf.documents import build_pdf_document

    document = build_pdf_document(file.name, file.path, conversion) if conversion.status == OUTCOME_OK else None
    return ReadResult(file, document, conversion.status, conversion.detail, conversion.pages)
