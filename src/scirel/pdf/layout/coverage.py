"""A check of the layout analysis: on which pages much running text is missing from the output."""

import re
from collections import Counter

from scirel.pdf.layout.analysis import Layout
from scirel.pdf.layout.blocks import BlockLabel, LabeledBlock
from scirel.pdf.layout.body import ACKNOWLEDGMENTS_HEADING
from scirel.pdf.layout.pages import PageContent
from scirel.pdf.layout.patterns import CAPTION_LABEL, compute_cue_fraction, has_sentences, is_mostly_words
from scirel.pdf.layout.style import SIZE_TOLERANCE
from scirel.pdf.text.garbled import CID, UNMAPPED_GLYPH

MIN_LOST_CHARS = 400
MIN_LOST_FRACTION = 0.3
MIN_PROSE_LINES = 3
MIN_PROSE_SIZE_RATIO = 0.8  # smaller text is a note
MIN_PROSE_LINE_CHARS = 30
MIN_GARBLED_CHARS = 1000
MAX_PROSE_CUE_FRACTION = 0.15
SENTENCE_BREAK = re.compile(r"[a-z)\]]{2}[.?!] [A-Z][a-z ]|[。？！].")
# Text with these labels is omitted on purpose, even if it consists of sentences.
INTENTIONALLY_OMITTED = (BlockLabel.COVER, BlockLabel.CAPTION, BlockLabel.FOOTNOTE)


def find_incomplete_pages(layout: Layout) -> list[int]:
    """Return the indices of the pages of `layout` that lost at least `MIN_LOST_FRACTION` of their running text."""
    kept_lengths: Counter[int] = Counter()
    lost_lengths: Counter[int] = Counter()
    for entry in layout.blocks:
        if entry.label.is_in_flow:
            kept_lengths[entry.block.page_index] += len(entry.block.text)
        elif _is_lost_prose(entry, layout.style.size):
            lost_lengths[entry.block.page_index] += len(entry.block.text)
    page_indices = []
    for page_index in range(layout.title_page_index, len(layout.pages)):
        page = layout.pages[page_index]
        lost_length = lost_lengths[page_index] + _measure_rotated_prose(page) + _measure_garbled_text(page)
        if lost_length >= max(MIN_LOST_CHARS, MIN_LOST_FRACTION * (lost_length + kept_lengths[page_index])):
            page_indices.append(page_index)
    return page_indices


def _is_lost_prose(entry: LabeledBlock, body_size: float) -> bool:
    label, block = entry
    is_in_float = label in (BlockLabel.TABLE, BlockLabel.FIGURE)
    min_size = body_size * (1 - SIZE_TOLERANCE if is_in_float else MIN_PROSE_SIZE_RATIO)
    if label in INTENTIONALLY_OMITTED or len(block.lines) < MIN_PROSE_LINES or block.size < min_size:
        return False
    if ACKNOWLEDGMENTS_HEADING.match(block.text) or CAPTION_LABEL.match(block.text):
        return False
    has_long_lines = sum(line.display_length for line in block.lines) >= MIN_PROSE_LINE_CHARS * len(block.lines)
    # The lines of a paragraph fill one width, and those of a table or of a list of examples do not.
    full_line_count = sum(line.width > 0.85 * block.median_line_width and not line.has_cells for line in block.lines)
    is_paragraph = has_long_lines and full_line_count >= 0.75 * (len(block.lines) - 1)
    if is_in_float:
        is_paragraph = is_paragraph and block.is_justified
    return is_paragraph and _is_running_text(block.text) and compute_cue_fraction(block.lines) < MAX_PROSE_CUE_FRACTION


def _is_running_text(text: str) -> bool:
    return bool(SENTENCE_BREAK.search(text)) and has_sentences(text) and is_mostly_words(text, 0.65)


def _measure_rotated_prose(page: PageContent) -> int:
    text = " ".join(line for line in page.rotated_texts if len(line) >= MIN_PROSE_LINE_CHARS)
    return len(text) if _is_running_text(text) else 0


def _measure_garbled_text(page: PageContent) -> int:
    """Return the number of unmapped glyphs on `page` if they outnumber its readable characters, and otherwise 0."""
    readable_length = sum(len(line.text) for line in page.lines)
    if 2 * readable_length > len(page.raw_text):
        return 0
    unmapped_count = len(UNMAPPED_GLYPH.findall(CID.sub("\0", page.raw_text).replace("\r\n", "")))
    return unmapped_count if unmapped_count > max(readable_length, MIN_GARBLED_CHARS) else 0
