"""Relabeling of blocks by their context, which decides what is body text."""

import re

from scirel.pdf.layout.blocks import Block, BlockLabel, LabeledBlock
from scirel.pdf.layout.patterns import ORNAMENTS
from scirel.pdf.layout.references import label_references
from scirel.pdf.layout.style import is_close

MAX_ACKNOWLEDGMENT_LINES = 35  # limits the loss if the next heading is not detected
MIN_SMALL_PRINT_SECTION_LINES = 16
ACKNOWLEDGMENTS_HEADING = re.compile(
    rf"(?:[\dIVX]+\.? |[{ORNAMENTS}] ?|\S (?=[A-Z]{{3}}))?"  # a dingbat font may map its ornament to any character
    r"(?i:acknowledge?ments?|funding(?: information| sources)?"
    r"|author(?:s|s?[’']s?)? contributions?|credit authorship contribution statement"
    r"|(?:declaration of )?(?:competing (?:financial )?|conflicts? of )interests?|declaration of interests?"
    r"|author (?:details|information)|publisher.s note)(?:$|[.:]| [A-Z])"
)
NUMBERED_HEADING = re.compile(r"\d[\d.]* [A-Z][a-z]")


def label_body_blocks(entries: list[LabeledBlock]) -> list[LabeledBlock]:
    """Return `entries` with their final labels. Each step sees the blocks that are still in the flow, in order."""
    for relabel in (label_references, _resolve_small_print, _label_acknowledgments, _label_orphan_headings):
        relabeled_flow = iter(relabel([entry for entry in entries if entry.label.is_in_flow]))
        entries = [next(relabeled_flow) if entry.label.is_in_flow else entry for entry in entries]
    return entries


def _resolve_small_print(flow: list[LabeledBlock]) -> list[LabeledBlock]:
    """Keep small print that is long or continues the body, such as an abstract. The rest belongs to a float."""
    labeled_flow = []
    previous: LabeledBlock | None = None
    for label, block in flow:
        if label is BlockLabel.SMALL_PRINT:
            is_continuation = previous is not None and _is_continuation(previous, block)
            is_body = is_continuation or len(block.lines) >= MIN_SMALL_PRINT_SECTION_LINES
            label = BlockLabel.PROSE if is_body else BlockLabel.OTHER
        labeled_flow.append(LabeledBlock(label, block))
        if label.is_in_flow:
            previous = labeled_flow[-1]
    return labeled_flow


def _is_continuation(previous: LabeledBlock, block: Block) -> bool:
    is_introduced = previous.label is BlockLabel.HEADING or block.text[0].islower()
    return is_close(block.size, previous.block.size) or (is_introduced and previous.block.is_directly_above(block))


def _label_orphan_headings(flow: list[LabeledBlock]) -> list[LabeledBlock]:
    """Drop headings that introduce no prose or interrupt a sentence. They are bold text in a figure or a table."""
    labeled_flow = []
    next_block: Block | None = None  # the kept block that a heading must introduce
    for label, block in reversed(flow):
        if label is not BlockLabel.HEADING:
            continues_sentence = label is BlockLabel.PROSE and block.text[0].islower()
            next_block = None if continues_sentence else block
        elif next_block and (block.is_directly_above(next_block) or NUMBERED_HEADING.match(block.text)):
            next_block = block
        else:
            label = BlockLabel.OTHER
            next_block = None
        labeled_flow.append(LabeledBlock(label, block))
    return labeled_flow[::-1]


def _label_acknowledgments(flow: list[LabeledBlock]) -> list[LabeledBlock]:
    """Label acknowledgments and funding statements as footnotes, like those at the bottom of a first page."""
    labeled_flow = []
    line_budget = 0
    previous_block: Block | None = None
    for label, block in flow:
        first_line = block.lines[0]
        starts_section = label is BlockLabel.HEADING or first_line.bold_word_count > 0
        if starts_section or ACKNOWLEDGMENTS_HEADING.fullmatch(first_line.text):
            line_budget = MAX_ACKNOWLEDGMENT_LINES if ACKNOWLEDGMENTS_HEADING.match(first_line.text) else 0
        elif previous_block and previous_block.page_index < block.page_index and previous_block.text.endswith("."):
            line_budget = 0  # the next heading may have been removed as a running header
        line_budget -= len(block.lines)
        labeled_flow.append(LabeledBlock(BlockLabel.FOOTNOTE if line_budget >= 0 else label, block))
        previous_block = block
    return labeled_flow
