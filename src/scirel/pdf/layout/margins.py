"""Removal of running headers and footers, publishers' stamps and page numbers."""

import re
from collections import Counter
from statistics import median_low

from scirel.pdf.layout.lines import Line
from scirel.pdf.layout.pages import PageContent

MAX_MARGIN_LINES = 8  # at the top, and again at the bottom
BUCKET_POINTS = 8
MIN_TITLE_SIZE_RATIO = 1.15
NON_LETTERS = re.compile(r"[\W\d_]+")
STAMP = re.compile(
    r"^Proceedings of |, pages \d+ ?[-–] ?\d+,?$|(?:©|\bc ?⃝?) ?(?:19|20)\d\d [A-Z]|^©|^Copyright\b"
    r"|Association for Computational Linguistics\.?$|^Downloaded from "
)


def remove_headers_and_footers(pages: list[PageContent]) -> None:
    """Move each margin line that recurs at one height on `pages`, ignoring digits, to its page's `removed_lines`."""
    margins = [_select_margin_lines(page) for page in pages]
    page_counts: Counter[tuple[str, int]] = Counter()
    for margin in margins:
        page_counts.update({_get_recurrence_key(line, offset) for line in margin for offset in (-1, 0, 1)})
    min_page_count = max(len(pages) // 4, 3 if len(pages) > 6 else 2)  # odd and even pages have different headers
    median_size = median_low([line.size for page in pages for line in page.lines] or [0])

    def is_running_line(line: Line) -> bool:
        page_count = page_counts[_get_recurrence_key(line)]
        is_title_after_cover = page_count == 2 and line.size > MIN_TITLE_SIZE_RATIO * median_size and " " in line.text
        return page_count >= min_page_count and not is_title_after_cover and not _is_sentence_tail(line)

    for page, margin in zip(pages, margins, strict=True):
        _remove_lines(page, [line for line in margin if is_running_line(line)])


def remove_stamps(page: PageContent) -> None:
    """Move the copyright and proceedings lines in the margins of `page` to its `removed_lines`."""
    _remove_lines(page, [line for line in _select_margin_lines(page) if STAMP.search(line.text)])


def _remove_lines(page: PageContent, lines: list[Line]) -> None:
    removed_ids = set(map(id, lines))
    page.removed_lines += lines
    page.lines = [line for line in page.lines if id(line) not in removed_ids]


def _get_recurrence_key(line: Line, bucket_offset: int = 0) -> tuple[str, int]:
    return NON_LETTERS.sub("", line.text), round(line.baseline / BUCKET_POINTS) + bucket_offset


def _is_sentence_tail(line: Line) -> bool:
    """Return whether `line` is a short last line such as "2004).", which also recurs."""
    return line.text[-1] == "." and len(line.text) <= 15


def _select_margin_lines(page: PageContent) -> list[Line]:
    top = [line for line in page.lines[:MAX_MARGIN_LINES] if line.baseline < page.height / 2]
    bottom = [line for line in page.lines[-MAX_MARGIN_LINES:] if line.baseline > page.height / 2]
    return list(filter(page.is_in_margin, top + bottom))
