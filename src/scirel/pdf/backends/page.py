"""The interface that every backend implements: a page's text, and the position and font of each character."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

BOLD_FONT_NAME = re.compile(r"(?i:bold|black|demi|heavy|-medi(?!um$))|CMB|SFBX|[-.]B[dI]?\b|TX?B\b|Libertine.B")
MAX_UPRIGHT_SLOPE = 0.1


class EncryptedPdfError(Exception):
    """The PDF needs a password, or a cipher that the backend lacks."""


class Font(NamedTuple):
    name: str
    size: float
    is_bold: bool = False
    is_upright: bool = True  # the text runs from left to right on the displayed page


@lru_cache(1024)
def build_font(name: str, size: float, is_upright: bool) -> Font:
    """Infer the weight from `name`, without its subset prefix."""
    is_bold = bool(BOLD_FONT_NAME.search(name.rpartition("+")[2]))
    return Font(name, size, is_bold, is_upright)


class Page(ABC):
    """Coordinates are in points from the top left corner. Each query is slow, so callers sample few characters."""

    text: str  # lines, in any order
    width: float
    height: float

    @abstractmethod
    def get_edges(self, index: int) -> tuple[float, float]:
        """Return the left and the right edge of the character at `index` of `text`."""

    @abstractmethod
    def get_baseline(self, index: int) -> float:
        """Return the vertical position of the character at `index` of `text`."""

    @abstractmethod
    def get_font(self, index: int) -> Font:
        """Return the font of the character at `index` of `text`."""


class Glyph(NamedTuple):
    text: str
    left: float = 0
    right: float = 0
    baseline: float = 0
    font: Font = Font("", 0)


class GlyphPage(Page):
    """A page for a backend that has already measured all `glyphs`."""

    def __init__(self, glyphs: Iterable[Glyph], width: float, height: float) -> None:
        glyphs = list(glyphs)
        self._glyphs_by_index = [glyph for glyph in glyphs for _ in glyph.text]
        self.text = "".join(glyph.text for glyph in glyphs)
        self.width = width
        self.height = height

    def get_edges(self, index: int) -> tuple[float, float]:
        glyph = self._glyphs_by_index[index]
        return glyph.left, glyph.right

    def get_baseline(self, index: int) -> float:
        return self._glyphs_by_index[index].baseline

    def get_font(self, index: int) -> Font:
        return self._glyphs_by_index[index].font


class UnreadablePage(GlyphPage):
    """The placeholder for a page that the backend cannot read, which keeps the numbers of the later pages."""

    def __init__(self) -> None:
        super().__init__([], 0, 0)
