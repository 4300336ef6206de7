"""Conversion of one PDF in the current process, with no limit on time or memory."""

import os
from collections.abc import Callable
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from scirel.pdf.backends.page import EncryptedPdfError
from scirel.pdf.backends.registry import BACKENDS
from scirel.pdf.backends.tesseract import OcrError
from scirel.pdf.layout.analysis import Layout
from scirel.pdf.layout.coverage import find_incomplete_pages
from scirel.pdf.layout.pages import find_blank_pages
from scirel.pdf.metadata.embedded import read_embedded_metadata
from scirel.pdf.ocr import INSTALL_HINT, has_tesseract, read_pages_with_ocr
from scirel.pdf.parser import ParsedPdf, parse_pages
from scirel.pdf.result import ConversionOptions, ConversionResult, ConversionStatus
from scirel.pdf.text.garbled import is_garbled

MIN_SCAN_BLANK_FRACTION = 0.7
MAX_SCAN_TEXT_CHARS = 4000


class _TextLayerDefect(NamedTuple):
    """A reason to run OCR, and the status if OCR is unavailable or finds no prose."""

    status: ConversionStatus
    description: str


NO_TEXT_LAYER = _TextLayerDefect(ConversionStatus.EMPTY, "most pages hold no text")
UNMAPPED_FONTS = _TextLayerDefect(ConversionStatus.GARBLED, "its fonts map to no readable text")


def convert_pdf(
    path: Path, options: ConversionOptions, on_ocr_page: Callable[[], object] = lambda: None
) -> ConversionResult:
    """Convert the PDF at `path`, and report any error as a status. `on_ocr_page` is called after each OCR page."""
    if not os.access(path, os.R_OK) or not path.is_file():
        return ConversionResult(ConversionStatus.MISSING, "no readable file")
    if path.stat().st_size == 0:
        return ConversionResult(ConversionStatus.EMPTY, "the file has no bytes")
    try:
        return _convert_file(path, options, on_ocr_page)
    except EncryptedPdfError:
        return ConversionResult(ConversionStatus.ENCRYPTED, "needs a password")
    except OcrError as error:
        return ConversionResult(ConversionStatus.CRASHED, f"Tesseract failed: {error}")
    except MemoryError:
        return ConversionResult(ConversionStatus.MEMORY, "the machine ran out of memory")
    except RecursionError:
        return ConversionResult(ConversionStatus.CRASHED, "the reader recursed too deeply")
    except Exception as error:  # a damaged PDF can raise anything, and the message may contain a path or an address
        return ConversionResult(ConversionStatus.CORRUPT, f"not a readable PDF ({type(error).__name__})")


def _convert_file(path: Path, options: ConversionOptions, on_ocr_page: Callable[[], object]) -> ConversionResult:
    embedded = read_embedded_metadata(path)
    parsed = parse_pages(BACKENDS[options.engine].read_pages(path), options.with_captions, embedded)
    pages = parsed.layout.pages
    if pages and not any(page.is_readable for page in pages):
        return ConversionResult(ConversionStatus.CORRUPT, "not a readable PDF (no page can be loaded)")
    # Unreadable pages at the end are usually an overstated page count.
    page_count = max((index + 1 for index, page in enumerate(pages) if page.is_readable), default=0)
    raw = "\f".join(page.raw_text for page in pages[:page_count])
    caveats = []

    blank_indices = [index for index in find_blank_pages(pages) if index < page_count]
    defect = _find_text_layer_defect(parsed, raw, len(blank_indices), page_count)
    if defect:
        if not (options.with_ocr and has_tesseract()):
            remedy = f"to read it, {INSTALL_HINT}" if options.with_ocr else "it needs OCR"
            return ConversionResult(defect.status, f"{defect.description}; {remedy}", page_count, raw=raw)
        ocr_indices = range(page_count) if defect is UNMAPPED_FONTS else blank_indices
        parsed = parse_pages(read_pages_with_ocr(path, ocr_indices, on_ocr_page), options.with_captions, embedded)
        if not parsed.text:
            is_noise = not all(page.is_readable for page in parsed.layout.pages[:page_count])
            status = ConversionStatus.GARBLED if is_noise else defect.status
            return ConversionResult(status, f"{defect.description}, and OCR finds no prose", page_count, raw=raw)
        caveats.append("read with OCR")
    if not parsed.text:
        return ConversionResult(ConversionStatus.EMPTY, "no prose on any page", page_count, raw=raw)

    return ConversionResult(
        ConversionStatus.OK,
        "; ".join(caveats + _describe_losses(parsed.layout)),
        page_count,
        parsed.text,
        raw,
        page_starts=parsed.page_starts[:page_count],
        **parsed.metadata._asdict(),
    )


def _describe_losses(layout: Layout) -> list[str]:
    """Return a message for each way in which pages of `layout` are missing from the text."""
    caveats = []
    unreadable_indices = [index for index, page in enumerate(layout.pages) if not page.is_readable]
    if unreadable_indices:
        caveats.append(f"{_format_pages(unreadable_indices)} could not be read")
    incomplete_indices = find_incomplete_pages(layout)
    if incomplete_indices:
        caveats.append(f"much of the running text on {_format_pages(incomplete_indices)} was dropped")
    return caveats


def _find_text_layer_defect(parsed: ParsedPdf, raw: str, blank_count: int, page_count: int) -> _TextLayerDefect | None:
    if is_garbled(raw, parsed.readable_text):
        return UNMAPPED_FONTS
    # A short note also has few characters, but they form sentences.
    is_note = page_count < 3 and parsed.text.endswith(".")
    if blank_count > MIN_SCAN_BLANK_FRACTION * page_count and len(parsed.text) < MAX_SCAN_TEXT_CHARS and not is_note:
        return NO_TEXT_LAYER
    return None


def _format_pages(page_indices: list[int]) -> str:
    """Format the sorted `page_indices` as page numbers, such as "page 2" or "pages 2, 5-7"."""
    ranges = []
    for _, run in groupby(enumerate(page_indices), key=lambda item: item[1] - item[0]):
        numbers = [page_index + 1 for _, page_index in run]
        ranges.append(str(numbers[0]) if len(numbers) == 1 else f"{numbers[0]}-{numbers[-1]}")
    return f"{'page' if len(page_indices) == 1 else 'pages'} {', '.join(ranges)}"
