"""Which pages of a PDF are read with OCR."""

import shutil
from collections.abc import Callable, Container, Iterator
from pathlib import Path

from scirel.pdf.backends.page import Page, UnreadablePage
from scirel.pdf.backends.pdfium import PdfiumPage, open_pdfium_pages
from scirel.pdf.backends.tesseract import run_ocr

INSTALL_HINT = "install Tesseract: `apt install tesseract-ocr` or `brew install tesseract`"


def has_tesseract() -> bool:
    return bool(shutil.which("tesseract"))


def read_pages_with_ocr(path: Path, ocr_indices: Container[int], on_ocr_page: Callable[[], object]) -> Iterator[Page]:
    """Yield the pages of `path`. Run OCR on those at `ocr_indices`, and call `on_ocr_page` after each."""
    for page_index, page in enumerate(open_pdfium_pages(path)):
        if page is None:
            yield UnreadablePage()
        elif page_index in ocr_indices:
            yield run_ocr(page)
            on_ocr_page()
        else:
            yield PdfiumPage(page)
