"""Where a backend's line must be split: at wide gaps, at jumps in position, and beside a drop cap."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from scirel.pdf.backends.page import Page

type Range = tuple[int, int]  # start and exclusive end in a page's text

SPACES = re.compile(" +")
SPACES_BESIDE_NUMBER = re.compile(r" (?:(?<=\d ) *| *(?=\d+(?!\S)))")
# An em is the font size.
MAX_WORD_GAP_EM = 0.7
MAX_DENSE_CHARACTER_WIDTH_EM = 0.56
MIN_CHARACTER_WIDTH_EM = 0.33  # a line that is narrower on average has parts from several positions
MIN_JUMP_LINE_CHARS = 20
MIN_DROP_CAP_RATIO = 1.8  # of its size to the size of its line


def find_position_jumps(page: Page, start: int, end: int, width: float, size: float) -> Iterator[Range]:
    """Yield the spaces, possibly none, at which the line from `start` to `end` goes back and to another baseline."""
    if end - start < MIN_JUMP_LINE_CHARS or width > MIN_CHARACTER_WIDTH_EM * size * (end - start):
        return
    indices = [index for index in range(start, end) if page.text[index] != " "]
    positions = [(index, page.get_baseline(index)) for index in indices]
    for (index, baseline), (next_index, next_baseline) in pairwise(positions):
        if (
            abs(next_baseline - baseline) > 0.9 * size
            and page.get_edges(next_index)[0] < page.get_edges(index)[0] - 2 * size
        ):
            yield index + 1, next_index


def find_wide_gaps(page: Page, spaces: Iterable[re.Match[str]], size: float) -> Iterator[Range]:
    """Yield those of `spaces` that are wider than a word gap in a font of `size`."""
    for space in spaces:
        if abs(page.get_edges(space.end())[0] - page.get_edges(space.start() - 1)[1]) > MAX_WORD_GAP_EM * size:
            yield space.span()


def find_gap_candidates(
    page: Page, start: int, end: int, left: float, right: float, size: float
) -> Iterable[re.Match[str]]:
    """Return the spaces of a line from `left` to `right` that may separate cells, columns or a line number."""
    is_dense = 0 < right - left < MAX_DENSE_CHARACTER_WIDTH_EM * size * (end - start)
    is_cropped = left < 0 or right > page.width
    if not is_dense or is_cropped:
        return SPACES.finditer(page.text, start, end)
    spaces_by_index = {space.start(): space for space in SPACES_BESIDE_NUMBER.finditer(page.text, start, end)}
    if left < 0.3 * page.width and right > 0.55 * page.width:
        gutter_index = start + int((end - start) * (page.width / 2 - left) / (right - left))
        for space in SPACES.finditer(page.text, start, end):
            if abs(space.start() - gutter_index) < 9:
                spaces_by_index[space.start()] = space
    return spaces_by_index.values()


def find_drop_cap_boundary(page: Page, start: int, end: int, size: float) -> Iterator[Range]:
    """Yield the spaces, possibly none, beside a drop cap that the backend joined to a line set at `size`."""
    text = page.text[start:end]
    if len(text) < 8:
        return
    min_size = MIN_DROP_CAP_RATIO * size
    if text[0].isupper() and page.get_font(start).size >= min_size:
        rest_start = end - len(text[1:].lstrip(" "))
        if page.get_font(rest_start).size < min_size:
            yield start + 1, rest_start
    elif text[-1].isupper() and page.get_font(end - 1).size >= min_size:
        yield start + len(text[:-1].rstrip(" ")), end - 1


def split_range(start: int, end: int, separators: Iterable[Range]) -> list[Range]:
    """Return the parts of the range from `start` to `end` that lie between `separators`."""
    ranges = []
    for separator_start, separator_end in sorted(set(separators)):
        ranges.append((start, separator_start))
        start = separator_end
    return [*ranges, (start, end)]
