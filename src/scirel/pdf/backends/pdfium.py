"""The PDFium backend."""

import ctypes
import math
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

from scirel.pdf.backends.page import MAX_UPRIGHT_SLOPE, EncryptedPdfError, Font, Page, UnreadablePage, build_font
from scirel.pdf.backends.pdfium_objects import deactivate_hidden_text
from scirel.pdf.backends.visibility import find_page_rotation

MAX_FONT_NAME_BYTES = 256
ROTATION_SAMPLE_SIZE = 20
MAX_CONSECUTIVE_UNREADABLE_PAGES = 100  # a damaged page count can be in the millions
HYPHEN_CODE = 2  # what `FPDFText_GetUnicode` returns for a hyphen at the end of a line


class PdfiumPage(Page):
    """Queries the pypdfium2 `page` on demand, so it is valid only while that page is open."""

    def __init__(self, page: Any) -> None:
        from pypdfium2 import raw

        self._api = raw
        # Output parameters, allocated once.
        self._box = raw.FS_RECTF()
        self._matrix = raw.FS_MATRIX()
        self._font_name = ctypes.create_string_buffer(MAX_FONT_NAME_BYTES)
        self._origin_x = ctypes.c_double()
        self._origin_y = ctypes.c_double()

        deactivate_hidden_text(page)
        self._load_text(page)
        step = len(self.text) // ROTATION_SAMPLE_SIZE + 1
        sample_indices = (index for index in range(0, len(self.text), step) if not self.text[index].isspace())
        rotation = find_page_rotation(map(self._get_advance, sample_indices))
        if rotation:
            page.set_rotation((page.get_rotation() + rotation) % 360)
            self._load_text(page)

    def _load_text(self, page: Any) -> None:
        self._text_page = page.get_textpage()
        self._handle = self._text_page.raw
        self.text = self._read_text()
        self.width, self.height = page.get_size()
        # The displayed page's x axis and top left corner, in the PDF's coordinates.
        left, bottom, right, top = page.get_bbox()
        quarter_turns = page.get_rotation() // 90
        self._cos, self._sin = ((1, 0), (0, 1), (-1, 0), (0, -1))[quarter_turns]
        self._corner_x, self._corner_y = ((left, top), (left, bottom), (right, bottom), (right, top))[quarter_turns]

    def _read_text(self) -> str:
        """Return one character for each of PDFium's character indices."""
        text = self._text_page.get_text_range()
        character_count = self._text_page.count_chars()
        if len(text) == character_count:
            return text
        # The bulk call has joined surrogates or omitted control codes.
        return "".join(map(self._read_character, range(character_count)))

    def _read_character(self, index: int) -> str:
        code = self._api.FPDFText_GetUnicode(self._handle, index)
        if code == HYPHEN_CODE and self._api.FPDFText_IsHyphen(self._handle, index):
            return "\ufffe"
        return chr(min(code, 0x10FFFF))

    def get_edges(self, index: int) -> tuple[float, float]:
        box = self._box
        self._api.FPDFText_GetLooseCharBox(self._handle, index, box)
        first = (box.left - self._corner_x) * self._cos + (box.top - self._corner_y) * self._sin
        second = (box.right - self._corner_x) * self._cos + (box.bottom - self._corner_y) * self._sin
        return (first, second) if first < second else (second, first)

    def get_baseline(self, index: int) -> float:
        self._api.FPDFText_GetCharOrigin(self._handle, index, self._origin_x, self._origin_y)
        return (self._origin_x.value - self._corner_x) * self._sin - (self._origin_y.value - self._corner_y) * self._cos

    def get_font(self, index: int) -> Font:
        matrix = self._matrix
        self._api.FPDFText_GetMatrix(self._handle, index, matrix)
        has_name = self._api.FPDFText_GetFontInfo(self._handle, index, self._font_name, MAX_FONT_NAME_BYTES, None)
        name = self._font_name.value if has_name else b""
        nominal_size = self._api.FPDFText_GetFontSize(self._handle, index)
        return _build_page_font(name, nominal_size, matrix.a, matrix.b, matrix.c, matrix.d, self._cos, self._sin)

    def _get_advance(self, index: int) -> tuple[float, float]:
        self._api.FPDFText_GetMatrix(self._handle, index, self._matrix)
        nominal_size = self._api.FPDFText_GetFontSize(self._handle, index)
        return _compute_advance(nominal_size, self._matrix.a, self._matrix.b, self._cos, self._sin)


@lru_cache(1024)
def _build_page_font(
    name: bytes, nominal_size: float, a: float, b: float, c: float, d: float, cos: int, sin: int
) -> Font:
    """`a` to `d` are the text matrix. `cos` and `sin` are those of the page's rotation."""
    advance_x, advance_y = _compute_advance(nominal_size, a, b, cos, sin)
    size = abs(nominal_size * (d if cos else c))
    return build_font(name.decode("latin-1"), size, abs(advance_y) < MAX_UPRIGHT_SLOPE * advance_x)


def _compute_advance(nominal_size: float, a: float, b: float, cos: int, sin: int) -> tuple[float, float]:
    """Return the writing direction on the displayed page, which a negative `nominal_size` reverses."""
    sign = math.copysign(1, nominal_size)
    return sign * (a * cos + b * sin), sign * (b * cos - a * sin)


def open_pdfium_pages(path: Path) -> Iterator[Any | None]:
    """Yield each pypdfium2 page of `path`, or None if it cannot be loaded. Close it when the next is requested."""
    import pypdfium2
    from pypdfium2.raw import FPDF_ERR_PASSWORD, FPDF_ERR_SECURITY

    try:
        document = pypdfium2.PdfDocument(path)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (FPDF_ERR_PASSWORD, FPDF_ERR_SECURITY):
            raise EncryptedPdfError from error
        raise
    with document:
        failure_count = 0
        for page_index in range(len(document)):
            try:
                page = document[page_index]
            except pypdfium2.PdfiumError:
                failure_count += 1
                if failure_count > MAX_CONSECUTIVE_UNREADABLE_PAGES:
                    return
                yield None
            else:
                failure_count = 0
                yield page
                page.close()


def read_pdfium_pages(path: Path) -> Iterator[Page]:
    """Yield the pages of the PDF at `path`."""
    for page in open_pdfium_pages(path):
        yield UnreadablePage() if page is None else PdfiumPage(page)
