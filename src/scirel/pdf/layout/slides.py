"""Slides, whose list items have no sentence punctuation and often a drawn bullet that is not text."""

from collections.abc import Iterator
from itertools import pairwise

from scirel.pdf.layout.blocks import Block, BlockLabel, LabeledBlock
from scirel.pdf.layout.lines import Line
from scirel.pdf.layout.pages import PageContent
from scirel.pdf.layout.patterns import BULLET, is_mostly_words
from scirel.pdf.layout.reading_order import sort_in_reading_order
from scirel.pdf.layout.style import BodyStyle
from scirel.pdf.layout.title import TITLE_WORD

MIN_SIZE_TO_HEIGHT_RATIO = 0.023  # body text on a landscape page of A4 or letter size is smaller
MAX_WRAPPED_LEADING_EM = 1.3
MIN_ITEM_WORDS = 2


def is_slide_deck(pages: list[PageContent], style: BodyStyle) -> bool:
    slide_count = sum(
        page.width > page.height and style.size > MIN_SIZE_TO_HEIGHT_RATIO * page.height for page in pages
    )
    return slide_count > len(pages) / 2


def classify_slide(blocks: list[Block], page_width: float, style: BodyStyle) -> Iterator[LabeledBlock]:
    """Label the `blocks` of one slide in reading order, with one block for each list item."""
    for block in sort_in_reading_order(blocks):
        if block.size < 0.6 * style.size or not is_mostly_words(block.text):
            yield LabeledBlock(BlockLabel.OTHER, block)
        elif sum(line.has_cells for line in block.lines) > len(block.lines) / 2:
            yield LabeledBlock(BlockLabel.TABLE, block)
        elif block.size > 1.15 * style.size:
            yield LabeledBlock(BlockLabel.HEADING, block)
        elif len(TITLE_WORD.findall(block.text)) < MIN_ITEM_WORDS and not BULLET.match(block.text):
            yield LabeledBlock(BlockLabel.OTHER, block)
        else:
            for lines in _split_items(block, page_width):
                yield LabeledBlock(BlockLabel.LIST_ITEM, Block(lines, block.page_index))


def _split_items(block: Block, page_width: float) -> list[list[Line]]:
    items = [[block.lines[0]]]
    for previous_line, line in pairwise(block.lines):
        if _is_wrapped(items[-1][0], previous_line, line, block, page_width):
            items[-1].append(line)
        else:
            items.append([line])
    return items


def _is_wrapped(first_line: Line, previous_line: Line, line: Line, block: Block, page_width: float) -> bool:
    """Return whether `line` continues the item from `first_line` to `previous_line`."""
    if BULLET.match(line.text) or line.text[:2] in ("- ", "– ") or line.left < first_line.left - 0.5 * line.size:
        return False
    if BULLET.match(first_line.text):
        return True
    distances = [lower.baseline - upper.baseline for upper, lower in pairwise(block.lines)]
    distance = line.baseline - previous_line.baseline
    if distance > 1.1 * min(distances) or line.left > first_line.left + 0.5 * line.size:
        return False
    is_tight = distance < MAX_WRAPPED_LEADING_EM * line.size
    if is_tight and distance < 0.9 * max(distances):
        return True
    # Otherwise, a line wraps only where its next word would not fit.
    right_limit = page_width - min(block.left, 0.1 * page_width)
    if is_tight and line.text[0].islower() and not first_line.text[0].islower():
        right_limit = max(member.right for member in block.lines)
    next_word_width = (1 + len(line.text.partition(" ")[0])) * line.width / len(line.text)
    return previous_line.right + next_word_width > right_limit
