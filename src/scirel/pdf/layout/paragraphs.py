"""Assembly of blocks into paragraphs, which continue across columns, pages and floats."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from scirel.pdf.layout.blocks import Block, BlockLabel, LabeledBlock
from scirel.pdf.layout.lines import Line
from scirel.pdf.layout.patterns import BULLET, is_formula
from scirel.pdf.layout.style import BodyStyle

SENTENCE_END = re.compile(r"[.?!:。？！।؟](?<!\bal\.)(?<!\b(?:Eq|vs|cf)\.)(?<!\b(?:e\.g|i\.e|Fig)\.)[)\]”’\"」]*$")
LEADING_BULLET = re.compile(rf"^(?:{BULLET.pattern}|[-–] )(?=\S)")
MAX_PARAGRAPH_LINES = 40  # after this many, the next sentence that starts a line starts a paragraph
MIN_INDENT_EM = 0.6
MAX_RUN_IN_HEADING_LINES = 3


class PageLine(NamedTuple):
    text: str
    page_index: int


class _BlockLine(NamedTuple):
    line: Line
    block: Block


Paragraph = list[PageLine]


def build_paragraphs(entries: Iterable[LabeledBlock], style: BodyStyle) -> Iterator[Paragraph]:
    """Split the prose among `entries` into paragraphs. Every other block is one paragraph."""
    pending: list[_BlockLine] = []
    for label, block in entries:
        if label is not BlockLabel.PROSE:
            yield from _split_run_in_heading(pending)
            first_text, *other_texts = (line.text for line in block.lines)
            first_text = LEADING_BULLET.sub("", first_text)
            yield [PageLine(text, block.page_index) for text in (first_text, *other_texts)]
            pending = []
            continue
        for line in block.lines:
            if line.left > block.left + 1.5 * line.size and is_formula(line.text):
                continue
            current = _BlockLine(line, block)
            if pending and _is_paragraph_start(pending[-1], current, style, len(pending) > MAX_PARAGRAPH_LINES):
                yield from _split_run_in_heading(pending)
                pending = []
            pending.append(current)
    yield from _split_run_in_heading(pending)


def _is_paragraph_start(previous: _BlockLine, current: _BlockLine, style: BodyStyle, is_overlong: bool) -> bool:
    """Return whether `current` starts a paragraph. `is_overlong` says that the open one has too many lines."""
    previous_line, previous_block = previous
    line, block = current
    starts_lowercase = line.text[0].islower()
    if BULLET.match(line.text) or (line.is_bold and line is block.lines[0] and not starts_lowercase):
        return True

    column_right = previous_block.right
    if len(previous_block.lines) <= 2:
        column_right = max(column_right, previous_block.left + style.column_width)
    # A ragged line within a paragraph ends only where its next word would not fit.
    next_word_width = (2 + len(line.text.partition(" ")[0])) * 0.55 * previous_line.size
    follows_short_line = column_right - previous_line.right > next_word_width
    is_same_column = previous_block.page_index == block.page_index and previous_block.has_horizontal_overlap(block)
    follows_gap = is_same_column and line.baseline - previous_line.baseline > 1.3 * style.leading * line.size

    if SENTENCE_END.search(previous_line.text, max(0, len(previous_line.text) - 5)):
        min_indent = MIN_INDENT_EM * line.size
        is_indented = line.left > block.left + min_indent and previous_line.left < previous_block.left + min_indent
        starts_bold = line.bold_word_count > 0 and not previous_line.is_bold
        has_start_cue = follows_gap or is_indented or starts_bold or is_overlong
        return follows_short_line or (has_start_cue and not starts_lowercase)
    if starts_lowercase or previous_line.text[-1] in "-,":
        # True where a displayed formula separated the lines.
        return follows_short_line and follows_gap and previous_line.text[-1] != "-"
    return follows_short_line and (follows_gap or previous_line.is_bold or line.text[0].isupper())


def _split_run_in_heading(block_lines: list[_BlockLine]) -> Iterator[Paragraph]:
    """Yield a leading bold heading of `block_lines` separately, or add a colon if it runs in with no period."""
    paragraph = [PageLine(BULLET.sub("", line.text) or line.text, block.page_index) for line, block in block_lines]
    if not paragraph:
        return
    leading_lines = [line for line, _ in block_lines[:MAX_RUN_IN_HEADING_LINES]]
    body_index = next((index for index, line in enumerate(leading_lines) if not line.is_bold), None)
    if body_index is None or BULLET.match(leading_lines[0].text):
        yield paragraph
        return

    text, page_index = paragraph[body_index]
    bold_word_count = leading_lines[body_index].bold_word_count
    words = text.split(" ")
    body_text = " ".join(words[bold_word_count:])
    heading = paragraph[:body_index]
    if bold_word_count:
        heading.append(PageLine(" ".join(words[:bold_word_count]), page_index))
    if not heading or not body_text[:1].isupper():
        yield paragraph
        return

    body = [PageLine(body_text, page_index), *paragraph[body_index + 1 :]]
    if bold_word_count and heading[-1].text[-1] not in ".?!":
        yield [*heading[:-1], PageLine(heading[-1].text.removesuffix(":") + ":", page_index), *body]
    else:
        yield heading
        yield body
