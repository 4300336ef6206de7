"""Classification of one page's blocks by their appearance."""

import re
from collections import Counter
from collections.abc import Iterator

from scirel.pdf.layout.blocks import Block, BlockLabel, LabeledBlock
from scirel.pdf.layout.lines import ITEM_MARKER
from scirel.pdf.layout.patterns import (
    ABSTRACT_HEADING,
    CAPTION_LABEL,
    SECTION_NUMBER,
    UNAMBIGUOUS_CAPTION_LABEL,
    is_mostly_words,
)
from scirel.pdf.layout.reading_order import sort_in_reading_order
from scirel.pdf.layout.style import SIZE_TOLERANCE, BodyStyle, is_close

FOOTNOTE_MARK = re.compile(r"[⁰¹²³⁴-⁹*∗†‡§]|\d\d?\.? ?[A-Z]")
PSEUDOCODE = re.compile(
    r"^(?:\d+: |(?:Require|Ensure|Input|Output):|end (?:for|if|while)\b|(?:for|if) .* (?:do|then)$)"
)
CLAUSE_END = re.compile(r"[.:?!;,。][)\]”’\"]*$")
SENTENCE_BOUNDARY = re.compile(r"[a-z)]{3}(?:\. [A-Z]|[.:]$)")
TABLE_LABEL = re.compile(r"(?i)(?:supplementary |extended data )?tab")
MAX_FLOAT_GAP_POINTS = 16  # body text is farther from a table than the table's rows are from each other
MAX_HEADING_CHARS = 160
MAX_HEADING_LINES = 3


def classify_blocks(blocks: list[Block], style: BodyStyle) -> list[LabeledBlock]:
    """Label the `blocks` of one page. Return the flow in reading order, then the asides, then the rest."""
    column_lefts = _find_column_lefts(blocks, style)
    labels = {block: _classify_block(block, blocks, column_lefts, style) for block in blocks}

    captions = [block for block, label in labels.items() if label is BlockLabel.CAPTION]
    for caption in captions:
        candidates = [block for block in blocks if not _is_float_boundary(labels[block], block, style)]
        is_table = TABLE_LABEL.match(caption.text)
        for block in _iter_float_blocks(caption, candidates):
            if labels[block] is not BlockLabel.TABLE:
                labels[block] = BlockLabel.TABLE if is_table else BlockLabel.FIGURE

    prose_blocks = [block for block, label in labels.items() if label is BlockLabel.PROSE and len(block.lines) > 1]
    for block in blocks:
        is_small = block.size < (1 - SIZE_TOLERANCE) * style.size
        if is_small and labels[block] is not BlockLabel.CAPTION and _is_footnote(block, prose_blocks):
            labels[block] = BlockLabel.FOOTNOTE

    flow = sort_in_reading_order([block for block, label in labels.items() if label.is_in_flow])
    asides = sort_in_reading_order([block for block, label in labels.items() if label.is_aside])
    others = [block for block, label in labels.items() if not label.is_in_flow and not label.is_aside]
    return [LabeledBlock(labels[block], block) for block in flow + asides + others]


def _is_float_boundary(label: BlockLabel, block: Block, style: BodyStyle) -> bool:
    """Return whether `block` cannot be part of an adjacent table or figure."""
    if label is BlockLabel.PROSE:
        is_justified = len(block.lines) > 2 and block.is_justified
        is_wide = block.median_line_width > 0.85 * style.column_width and is_mostly_words(block.text, 0.7)
        return is_justified or is_wide or bool(SENTENCE_BOUNDARY.search(block.text))
    if label is BlockLabel.HEADING:
        is_section = SECTION_NUMBER.match(block.text) or block.size > (1 + SIZE_TOLERANCE) * style.size
        return bool(is_section and block.size > 0.95 * style.size) or block.is_references_heading
    return label is BlockLabel.CAPTION


def _iter_float_blocks(caption: Block, candidates: list[Block]) -> Iterator[Block]:
    """Yield the `candidates` that form one region with `caption`, above or below it."""
    left = caption.left
    right = caption.right
    top = caption.top
    bottom = caption.bottom
    for block in sorted(candidates, key=lambda block: max(block.top - caption.bottom, caption.top - block.bottom)):
        is_first = (top, bottom) == (caption.top, caption.bottom)
        max_gap = MAX_FLOAT_GAP_POINTS * (2 if is_first else 1)
        if block.left < right and left < block.right and max(block.top - bottom, top - block.bottom) < max_gap:
            left = min(left, block.left)
            right = max(right, block.right)
            top = min(top, block.top)
            bottom = max(bottom, block.bottom)
            yield block


def _find_column_lefts(blocks: list[Block], style: BodyStyle) -> list[float]:
    """Return the left edges of the columns, or an empty list if `blocks` have no full lines."""
    left_counts = Counter(
        round(line.left)
        for block in blocks
        for line in block.lines
        if is_close(line.size, style.size) and line.width > 0.8 * style.column_width
    )
    return [left for left, count in left_counts.items() if count > 1]


def _classify_block(block: Block, page_blocks: list[Block], column_lefts: list[float], style: BodyStyle) -> BlockLabel:
    line_count = len(block.lines)
    has_body_size = is_close(block.size, style.size)
    if _is_caption(block, has_body_size):
        return BlockLabel.CAPTION
    if _is_heading(block, style) and (
        ABSTRACT_HEADING.fullmatch(block.text) or not _is_cell(block, page_blocks, style)
    ):
        return BlockLabel.HEADING
    if _is_tabular(block):
        return BlockLabel.TABLE
    if not is_mostly_words(block.text) or _is_pseudocode(block):
        return BlockLabel.OTHER

    is_wide = block.median_line_width > 0.7 * style.column_width
    if not has_body_size:
        return BlockLabel.SMALL_PRINT if is_wide or (line_count > 3 and block.is_justified) else BlockLabel.OTHER
    if (line_count > 1 and is_wide) or (line_count > 2 and block.is_justified):
        return BlockLabel.PROSE
    is_in_column = not column_lefts or any(-0.5 < (block.left - left) / style.size < 3.2 for left in column_lefts)
    if (is_wide or (is_in_column and _is_clause(block.text))) and not _is_cell(block, page_blocks, style):
        return BlockLabel.PROSE
    return BlockLabel.OTHER


def _is_pseudocode(block: Block) -> bool:
    return sum(bool(PSEUDOCODE.search(line.text)) for line in block.lines) > 1 + len(block.lines) / 8


def _is_tabular(block: Block) -> bool:
    return sum(line.has_cells and not CLAUSE_END.search(line.text) for line in block.lines) > len(block.lines) / 2


def _is_clause(text: str) -> bool:
    is_list_item = ITEM_MARKER.fullmatch(text.partition(" ")[0]) and not text[0].isalnum()
    return bool(is_list_item or CLAUSE_END.search(text) or text[0].islower())


def _is_caption(block: Block, has_body_size: bool) -> bool:
    """Tell a caption from a column that starts with the end of a sentence, such as "Table 2. The"."""
    match = CAPTION_LABEL.match(block.text)
    if not match:
        return False
    has_distinct_style = not has_body_size or block.lines[0].bold_word_count > 0
    is_short_with_separator = len(block.lines) < 7 and not match[0][-1].isalpha()
    return has_distinct_style or is_short_with_separator or bool(UNAMBIGUOUS_CAPTION_LABEL.match(match[0]))


def _is_heading(block: Block, style: BodyStyle) -> bool:
    if block.is_references_heading:
        return True
    text = block.text
    is_too_long = len(block.lines) > MAX_HEADING_LINES or len(text) > MAX_HEADING_CHARS
    if is_too_long or block.size < 0.8 * style.size or not any(map(str.isalpha, text)):
        return False
    if ABSTRACT_HEADING.fullmatch(text):
        return True
    is_short = len(block.lines) < 3 and not CLAUSE_END.search(text)
    is_numbered = SECTION_NUMBER.match(text) and is_short and block.size > 0.9 * style.size
    is_emphasized = all(line.is_bold for line in block.lines) or block.size > 1.08 * style.size or text.isupper()
    has_words = len(re.findall(r"[^\W\d_]{2}", text)) > 0.22 * len(text) and not text[0].islower()
    return bool(is_emphasized or is_numbered) and has_words


def _is_cell(block: Block, page_blocks: list[Block], style: BodyStyle) -> bool:
    """Return whether another of `page_blocks` is beside `block` in the same column."""
    return any(
        other.top < block.bottom
        and block.top < other.bottom
        and other is not block
        and max(other.right, block.right) - min(other.left, block.left) < 1.02 * style.column_width
        for other in page_blocks
    )


def _is_footnote(block: Block, prose_blocks: list[Block]) -> bool:
    """Return whether `block` starts with a mark and is below all `prose_blocks` of its column."""
    prose_tops = [other.top for other in prose_blocks if other.has_horizontal_overlap(block)]
    return bool(prose_tops) and max(prose_tops) < block.top and bool(FOOTNOTE_MARK.match(block.text))
