"""Text spans: the parts of a backend's lines that contain no wide gap, each with its position and font."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from scirel.pdf.backends.page import Font, Page
from scirel.pdf.layout.span_boundaries import (
    SPACES,
    Range,
    find_drop_cap_boundary,
    find_gap_candidates,
    find_position_jumps,
    find_wide_gaps,
    split_range,
)
from scirel.pdf.layout.word_gaps import find_missing_spaces
from scirel.pdf.text.hyphens import CJK_CHARACTER
from scirel.pdf.text.superscripts import SUPERSCRIPT_CANDIDATE, TO_SUPERSCRIPT

# PDFium writes U+FFFE for a hyphen at the end of a line, with no line break after it.
# A carriage return without a line feed is a glyph.
BACKEND_LINE = re.compile(r"[^\r\n\ufffe ](?:[^\n\ufffe]*[^\r\n\ufffe ])?\ufffe?")
PLAIN_WORDS = re.compile(r"\d?[A-Za-z ,.-]{30,}")
POSSIBLE_BYLINE = re.compile(r"(?!.* (?!and |de |van |von )[a-z]{3}).*[A-Z].* .*[A-Z]")
AFFILIATION_LETTER = re.compile(r"(?<=[a-z,])[a-z](?=[,\t]| and |$)")
# An em is the font size.
MEAN_CHARACTER_WIDTH_EM = 0.46
MIN_SUPERSCRIPT_RISE_EM = 0.2
MIN_LONG_LINE_CHARS = 26
MIN_EM_POINTS = 4  # the lower bound for a font that declares no true size


@dataclass(slots=True)
class TextSpan:
    text: str
    left: float
    right: float
    baseline: float
    size: float
    font: Font
    bold_word_count: int = 0  # at the start of `text`
    has_cells: bool = False  # whether it has gaps as wide as those between table cells
    source_text: str = ""  # a line's text before any repair, with a tab at each wide gap

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def em(self) -> float:
        return max(self.size, MIN_EM_POINTS)

    @property
    def is_bold(self) -> bool:
        return self.bold_word_count > self.text.count(" ")

    @property
    def display_length(self) -> int:
        """The length of `text`, in which a full-width character counts twice."""
        return len(self.text) + (0 if self.text.isascii() else len(CJK_CHARACTER.findall(self.text)))

    @property
    def is_long(self) -> bool:
        """Whether it could be a full line of body text."""
        return len(self.text) >= MIN_LONG_LINE_CHARS or self.display_length >= MIN_LONG_LINE_CHARS


class PageSpans(NamedTuple):
    upright: list[TextSpan]
    rotated_texts: list[str]  # usually stamps, axis labels or a table


def extract_spans(page: Page, may_have_byline: bool = False) -> PageSpans:
    """Return the spans in the visible area of `page`. If it `may_have_byline`, measure possible names in detail."""
    spans = []
    rotated_texts = []
    for match in BACKEND_LINE.finditer(page.text):
        line = _build_span(page, *match.span())
        if not line:
            rotated_texts.append(match[0])
            continue
        for span, (start, end) in _split_line(page, line, *match.span()):
            if span.left < page.width and span.right > 0 and 0 <= span.baseline <= page.height + span.size:
                if may_have_byline and POSSIBLE_BYLINE.match(span.text):
                    span.source_text = _mark_name_boundaries(page, span, start, end)
                spans.append(span)
    _estimate_bitmap_font_sizes(spans)
    return PageSpans(spans, rotated_texts)


def _split_line(page: Page, line: TextSpan, start: int, end: int) -> Iterator[tuple[TextSpan, Range]]:
    """Yield each upright span of `line`, which is `page.text[start:end]`, with its range."""
    em = line.em
    jumps = list(find_position_jumps(page, start, end, line.width, em))
    if jumps:
        separators = jumps
    else:
        candidates = find_gap_candidates(page, start, end, line.left, line.right, line.size)
        separators = [*find_wide_gaps(page, candidates, em), *find_drop_cap_boundary(page, start, end, em)]
    if not separators:
        yield line, (start, end)
        return
    for span_range in split_range(start, end, separators):
        span = _build_span(page, *span_range)
        if span and jumps:
            yield from _split_line(page, span, *span_range)
        elif span:
            yield span, span_range


def _mark_name_boundaries(page: Page, span: TextSpan, start: int, end: int) -> str:
    """Return the text of `span` with a tab in each wide gap, and a footnote symbol for each raised letter."""
    characters = list(_mark_superscripts(page, start, end, span.baseline, span.size).replace("\ufffe", "-"))
    for gap_start, _ in find_wide_gaps(page, SPACES.finditer(page.text, start, end), span.em):
        characters[gap_start - start] = "\t"
    for letter in AFFILIATION_LETTER.finditer("".join(characters)):
        if span.baseline - page.get_baseline(start + letter.start()) > MIN_SUPERSCRIPT_RISE_EM * span.em:
            characters[letter.start()] = "˟"
    for offset in reversed(find_missing_spaces(page, start, end, span.em)):
        characters.insert(offset, " ")
    return "".join(characters)


def _build_span(page: Page, start: int, end: int) -> TextSpan | None:
    """Measure `page.text[start:end]`. Return None if it is rotated."""
    last = end - 1
    main_index = (start + last) // 2
    while page.text[main_index] == " ":
        main_index += 1
    font = page.get_font(main_index)
    first_font = page.get_font(start) if end - start > 4 else font
    if font != first_font:
        main_index = _find_representative_index(page, start, main_index, last)
        font = page.get_font(main_index)
    if not font.is_upright:
        return None
    baseline = page.get_baseline(main_index)
    text = _mark_superscripts(page, start, end, baseline, font.size).replace("\ufffe", "-")
    for offset in reversed(find_missing_spaces(page, start, end, max(font.size, MIN_EM_POINTS))):
        text = f"{text[:offset]} {text[offset:]}"
    if "  " in text:
        text = SPACES.sub(" ", text)
    span = TextSpan(text, page.get_edges(start)[0], page.get_edges(last)[1], baseline, font.size, font)
    if first_font.is_bold:
        span.bold_word_count = _count_bold_words(page, start, end)
    return span


def _find_representative_index(page: Page, start: int, middle: int, last: int) -> int:
    """Sample five characters, and return the one at two thirds by size: above subscripts, below a large operator."""
    quartiles = ((start + middle) // 2, (middle + last) // 2)
    indices = {start, middle, last, *(index for index in quartiles if page.text[index] != " ")}
    by_size = sorted(indices, key=lambda index: (page.get_font(index).size, page.text[index].isalpha(), index))
    return by_size[len(by_size) * 2 // 3]


def _count_bold_words(page: Page, start: int, end: int) -> int:
    """Count the leading bold words of a span whose character at `start` is bold."""
    word_count = 1
    for space in SPACES.finditer(page.text, start, end):
        if page.text[space.end()].isalpha() and not page.get_font(space.end()).is_bold:
            break
        word_count += 1
    return word_count


def _mark_superscripts(page: Page, start: int, end: int, baseline: float, size: float) -> str:
    """Return `page.text[start:end]` with Unicode superscripts for the digits and marks above `baseline`."""
    min_rise = MIN_SUPERSCRIPT_RISE_EM * max(size, MIN_EM_POINTS)

    def convert_raised_suffix(match: re.Match[str]) -> str:
        split = match.end()
        while split > match.start() and baseline - page.get_baseline(start + split - 1) > min_rise:
            split -= 1
        return match.string[match.start() : split] + match.string[split : match.end()].translate(TO_SUPERSCRIPT)

    return SUPERSCRIPT_CANDIDATE.sub(convert_raised_suffix, page.text[start:end])


def _estimate_bitmap_font_sizes(spans: list[TextSpan]) -> None:
    """Set the size of the `spans` in a bitmap font, which declares no true size, from their character widths."""
    spans_by_font = defaultdict(list)
    for span in spans:
        spans_by_font[span.font].append(span)
    for font, font_spans in spans_by_font.items():
        widths = sorted(span.width / len(span.text) for span in font_spans for _ in range(1 + len(span.text) // 10))
        median_width = widths[len(widths) // 2]
        if 0.2 * font.size < median_width < 1.5 * font.size:
            continue
        for span in font_spans:
            character_width = span.width / len(span.text)
            if not PLAIN_WORDS.fullmatch(span.text):  # symbols and subscripts make any line look small
                character_width = max(character_width, median_width)
            span.size = max(1, character_width / MEAN_CHARACTER_WIDTH_EM)
