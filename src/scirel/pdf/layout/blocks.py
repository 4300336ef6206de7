"""Grouping of lines into blocks."""

from enum import Enum, auto
from functools import cached_property
from statistics import median_high
from typing import NamedTuple

from scirel.pdf.layout.lines import Line
from scirel.pdf.layout.patterns import REFERENCES_HEADING, UNAMBIGUOUS_CAPTION_LABEL
from scirel.pdf.layout.style import BodyStyle, is_close

MAX_OPEN_GROUPS = 40
MIN_SMALL_CAPS_RATIO = 0.68
MAX_MISALIGNMENT_EM = 4


class Block:
    """Consecutive `lines` of about one size on the page at `page_index`."""

    def __init__(self, lines: list[Line], page_index: int) -> None:
        self.lines = lines
        self.page_index = page_index
        self.top = lines[0].baseline - 0.7 * lines[0].size
        self.bottom = lines[-1].baseline
        self.size = median_high(line.size for line in lines)
        # Quantiles, so that a few overhanging lines do not widen the block.
        self.left = sorted(line.left for line in lines)[len(lines) // 5]
        self.right = sorted(line.right for line in lines)[-1 - len(lines) // 5]

    @cached_property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)

    @cached_property
    def median_line_width(self) -> float:
        return median_high(line.width for line in self.lines[:-1] or self.lines)

    @property
    def is_justified(self) -> bool:
        full_line_count = sum(abs(line.right - self.right) < 0.3 * self.size for line in self.lines[:-1])
        mean_length = sum(line.display_length for line in self.lines) / len(self.lines)
        return full_line_count >= 0.75 * (len(self.lines) - 1) and mean_length > 22

    @property
    def is_references_heading(self) -> bool:
        return bool(REFERENCES_HEADING.fullmatch(self.lines[0].text.replace(" ", ""))) and not self.text.islower()

    def has_horizontal_overlap(self, other: Block) -> bool:
        return self.left < other.right and other.left < self.right

    def is_directly_above(self, other: Block) -> bool:
        return self.page_index == other.page_index and 0 < other.top - self.bottom < 3 * max(self.size, other.size)


class BlockLabel(Enum):
    PROSE = auto()
    HEADING = auto()
    LIST_ITEM = auto()  # on a slide
    SMALL_PRINT = auto()  # prose in another size, until its context decides between PROSE and OTHER
    CAPTION = auto()
    FOOTNOTE = auto()  # also acknowledgments
    TABLE = auto()  # next to a table's caption, or with gaps between cells
    FIGURE = auto()  # next to any other caption
    REFERENCE = auto()
    FRONT_MATTER = auto()
    COVER = auto()
    OTHER = auto()  # such as a formula, or a cell that is far from its caption

    @property
    def is_in_flow(self) -> bool:
        """Whether such a block is body text."""
        return self in (BlockLabel.PROSE, BlockLabel.HEADING, BlockLabel.LIST_ITEM, BlockLabel.SMALL_PRINT)

    @property
    def is_aside(self) -> bool:
        """Whether such a block is in the output only with the option `with_captions`."""
        return self in (BlockLabel.CAPTION, BlockLabel.FOOTNOTE)


class LabeledBlock(NamedTuple):
    label: BlockLabel
    block: Block


def build_blocks(lines: list[Line], page_index: int, style: BodyStyle) -> list[Block]:
    """Group the `lines` of one page, which are sorted from top to bottom."""
    groups: list[list[Line]] = []
    open_groups: list[list[Line]] = []
    for line in lines:
        open_groups = [
            group for group in open_groups[-MAX_OPEN_GROUPS:] if line.baseline - group[-1].baseline < 4 * group[-1].size
        ]
        candidates = [
            group
            for group in open_groups
            if line.left <= group[-1].right and group[-1].left <= line.right and _is_next_line(group[-1], line, style)
        ]
        if candidates:
            min(candidates, key=lambda group: abs(group[-1].left - line.left)).append(line)
        else:
            groups.append([line])
            open_groups.append(groups[-1])
    return [Block(group, page_index) for group in groups]


def _are_small_caps(upper: Line, lower: Line) -> bool:
    """A line in small capitals is measured at either of its two sizes."""
    size_ratio = min(upper.size, lower.size) / max(upper.size, lower.size, 1)
    return (
        size_ratio > MIN_SMALL_CAPS_RATIO and upper.font.name == lower.font.name and (upper.text + lower.text).isupper()
    )


def _is_next_line(upper: Line, lower: Line, style: BodyStyle) -> bool:
    """`upper` and `lower` overlap horizontally."""
    left_shift = lower.left - upper.left
    right_shift = lower.right - upper.right
    if min(abs(left_shift), abs(left_shift + right_shift), abs(right_shift)) >= MAX_MISALIGNMENT_EM * lower.size:
        return False
    size = min(upper.size, lower.size)
    if is_close(lower.size, upper.size):
        max_leading_ratio = 1.3
    elif _are_small_caps(upper, lower):
        size = max(upper.size, lower.size)
        max_leading_ratio = 1.12
    elif is_close(lower.size, upper.size, 0.2):  # OCR's sizes are approximate, so tight spacing overrides them
        max_leading_ratio = 1.12
    else:
        return False
    distance_em = (lower.baseline - upper.baseline) / size
    starts_caption = UNAMBIGUOUS_CAPTION_LABEL.match(lower.text) and not upper.text.endswith((" in", " see"))
    return 0.5 < distance_em < max_leading_ratio * max(style.leading, 1.15) and not starts_caption
