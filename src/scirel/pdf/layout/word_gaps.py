"""Recovery of the spaces that a backend misses in tightly set lines."""

import re
from statistics import median_low

from scirel.pdf.backends.page import Page

MAX_TIGHT_GAP_EM = 0.195  # PDFium infers a space only from a gap of up to 0.15 em, depending on the adjacent glyphs
MIN_WORD_GAP_EM = 0.07  # wider than kerning
MIN_GAP_RATIO = 0.7  # of a detected word gap in the same line
F_OVERHANG_EM = 0.05  # PDFium widens the box of a glyph that extends past its advance
MIN_LINE_CHARS = 16
# A word gap between letters that do not overhang their boxes.
PROBE = re.compile(r"[a-eg-z] [a-ik-z]")
# The offset between two characters that a space could separate.
BOUNDARY = re.compile(r"(?<=[A-Za-z,.;:)])(?=[A-Za-z(])|(?<=[a-z]{2})(?=\d)|(?<=[\d%])(?=[a-z]{2})")
LOWERCASE_RUN = re.compile(r"[a-z]{12}")


def find_missing_spaces(page: Page, start: int, end: int, size: float) -> list[int]:
    """Return the offsets in `page.text[start:end]`, set at `size`, before which a word gap has no space."""
    if end - start < MIN_LINE_CHARS:
        return []
    probe = PROBE.search(page.text, start, end)
    if probe:
        word_gap = _measure_gap(page, probe.start(), probe.start() + 2)
        if not MIN_WORD_GAP_EM * size < word_gap < MAX_TIGHT_GAP_EM * size:
            return []
    elif LOWERCASE_RUN.search(page.text, start, end):
        word_gap = 0
    else:
        return []
    indices = [match.start() for match in BOUNDARY.finditer(page.text, start + 1, end)]
    gaps = [
        _measure_gap(page, index - 1, index) + (F_OVERHANG_EM * size if page.text[index - 1] == "f" else 0)
        for index in indices
    ]
    letter_gap = max(0, median_low(gaps or [0]))
    min_gap = letter_gap + max(MIN_WORD_GAP_EM * size, MIN_GAP_RATIO * (word_gap - letter_gap))
    return [index - start for index, gap in zip(indices, gaps, strict=True) if gap >= min_gap]


def _measure_gap(page: Page, left_index: int, right_index: int) -> float:
    return page.get_edges(right_index)[0] - page.get_edges(left_index)[1]
