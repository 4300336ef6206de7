"""The options and the result of converting one PDF."""

from dataclasses import dataclass, field
from enum import StrEnum, auto


class ConversionStatus(StrEnum):
    OK = auto()
    MISSING = auto()
    CORRUPT = auto()
    ENCRYPTED = auto()
    EMPTY = auto()
    GARBLED = auto()
    TIMEOUT = auto()
    MEMORY = auto()
    CRASHED = auto()


@dataclass(frozen=True)
class ConversionOptions:
    engine: str = "pdfium"  # a key of `BACKENDS`
    with_captions: bool = False  # also includes footnotes and acknowledgments
    with_ocr: bool = True


@dataclass(frozen=True)
class ConversionResult:
    status: ConversionStatus
    detail: str = ""  # for the user: the cause of a failure, or a caveat about the text
    pages: int = 0
    text: str = ""  # paragraphs separated by a blank line; empty unless `status` is OK
    raw: str = ""  # the backend's text, with a form feed between pages
    title: str = ""
    page_starts: list[int] = field(default_factory=list)  # the offset in `text` at which each page starts
    authors: tuple[str, ...] = ()
    year: int | None = None
    doi: str = ""  # without a resolver's prefix
