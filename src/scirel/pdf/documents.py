"""PDFs as `Document` records."""

from pathlib import Path

from scirel.core.document import Document
from scirel.pdf.result import ConversionResult


def build_pdf_document(document_id: str, path: Path, result: ConversionResult) -> Document:
    """Build the unannotated document for the `result` of converting `path`."""
    return Document(
        document_id,
        result.text,
        pages=tuple(result.page_starts),
        complete=False,
        title=result.title,
        authors=result.authors,
        year=result.year,
        doi=result.doi,
        file=str(path),
        location=str(path),
    )
