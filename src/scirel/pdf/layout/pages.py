"""The lines of each page, with repaired text."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from scirel.pdf.backends.page import Page, UnreadablePage
from scirel.pdf.layout.lines import Line, build_lines
from scirel.pdf.layout.text_spans import extract_spans
from scirel.pdf.text.glyphs import join_surrogates, repair_pages
from scirel.pdf.text.superscripts import remove_reference_marks

MAX_BLANK_PAGE_CHARS = 200  # a scanned page may carry a text stamp
MIN_CONTENT_WORDS = 5
MAX_COVER_PAGES = 2
MARGIN_HEIGHT_FRACTION = 0.14


@dataclass
class PageContent:
    """What remains available of a page after the backend has closed it."""

    raw_text: str
    width: float
    height: float
    lines: list[Line]  # from top to bottom
    rotated_texts: list[str]
    is_readable: bool
    removed_lines: list[Line] = field(default_factory=list)  # running headers and footers, and stamps

    def is_in_margin(self, line: Line) -> bool:
        return not MARGIN_HEIGHT_FRACTION <= line.baseline / (self.height or 1) <= 1 - MARGIN_HEIGHT_FRACTION


def read_page_contents(pages: Iterable[Page]) -> list[PageContent]:
    contents = []
    for page_index, page in enumerate(pages):
        spans, rotated_texts = extract_spans(page, may_have_byline=page_index <= MAX_COVER_PAGES)
        is_readable = not isinstance(page, UnreadablePage)
        raw_text = join_surrogates(page.text)
        contents.append(PageContent(raw_text, page.width, page.height, build_lines(spans), rotated_texts, is_readable))
    repaired_pages = repair_pages([[line.text for line in content.lines] for content in contents])
    for content, texts in zip(contents, repaired_pages, strict=True):
        for line, text in zip(content.lines, texts, strict=True):
            line.source_text = line.source_text or line.text
            line.text = remove_reference_marks(text)
        content.lines = [line for line in content.lines if line.text]
    return contents


def find_blank_pages(pages: list[PageContent]) -> list[int]:
    """Return the indices of the `pages` that have no text but stamps. A slide's few words are not a stamp."""
    short_pages = {index: page for index, page in enumerate(pages) if len(page.raw_text.strip()) < MAX_BLANK_PAGE_CHARS}
    line_counts = Counter(line.text for page in short_pages.values() for line in page.lines)
    blank_indices = []
    for index, page in short_pages.items():
        content_lines = [line for line in page.lines if line_counts[line.text] == 1 and not page.is_in_margin(line)]
        if sum(len(line.text.split()) for line in content_lines) < MIN_CONTENT_WORDS:
            blank_indices.append(index)
    return blank_indices
