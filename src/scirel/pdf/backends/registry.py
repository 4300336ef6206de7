"""The backends that the `engine` option selects."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from scirel.pdf.backends.page import Page
from scirel.pdf.backends.pdfium import read_pdfium_pages


class Backend(NamedTuple):
    library: str  # the module that `read_pages` imports
    read_pages: Callable[[Path], Iterator[Page]]  # a page is valid until the next one is requested


def _read_pdfminer_pages(path: Path) -> Iterator[Page]:
    from scirel.pdf.backends.pdfminer import read_pages

    return read_pages(path)


BACKENDS = {
    "pdfminer": Backend("pdfminer.converter", _read_pdfminer_pages),
    "pdfium": Backend("pypdfium2", read_pdfium_pages),
}
