"""The front matter of the title page: authors, affiliations, dates and notices before the abstract."""

import re
from collections.abc import Iterable

from scirel.pdf.layout.blocks import Block, BlockLabel, LabeledBlock
from scirel.pdf.layout.patterns import ABSTRACT_HEADING, SECTION_NUMBER, has_sentences, is_mostly_lowercase
from scirel.pdf.text.names import AFFILIATION_WORD

MAX_NOTICE_LINES = 7  # a longer block of sentences before an "Abstract" heading is body text
MAX_HEADING_GAP_POINTS = 25
FIRST_HEADING = re.compile(r"(?i)(?:introduction|background|objectives?|purpose)$")


def label_front_matter(entries: list[LabeledBlock], title: Block | None) -> list[LabeledBlock]:
    """Label what precedes the abstract among the title page's `entries`, which start with its flow."""
    flow = [entry for entry in entries if entry.label.is_in_flow]
    start = _find_abstract_index(flow)
    if start is None:
        return label_title_sheet(entries) if title else entries
    abstract_top = flow[start].block.top
    labeled_entries = []
    for index, (label, block) in enumerate(flow):
        if index < start or (block.bottom <= abstract_top and not has_sentences(block.text)):
            label = BlockLabel.FRONT_MATTER
        elif index == start and label is BlockLabel.SMALL_PRINT:
            label = BlockLabel.PROSE
        labeled_entries.append(LabeledBlock(label, block))
    for label, block in entries[len(flow) :]:
        is_above_abstract = block.bottom <= abstract_top and not (label.is_aside and has_sentences(block.text))
        labeled_entries.append(LabeledBlock(BlockLabel.FRONT_MATTER if is_above_abstract else label, block))
    return labeled_entries


def label_title_sheet(entries: Iterable[LabeledBlock]) -> list[LabeledBlock]:
    """Label the names, affiliations and dates among the `entries` of a title page that has no abstract."""
    labeled_entries = []
    for label, block in entries:
        is_front_matter = label.is_in_flow and not block.text.endswith(".") and not is_mostly_lowercase(block.text)
        labeled_entries.append(LabeledBlock(BlockLabel.FRONT_MATTER if is_front_matter else label, block))
    return labeled_entries


def _find_abstract_index(flow: list[LabeledBlock]) -> int | None:
    """Return the index in `flow` of the abstract's heading, or else of the first block of sentences."""
    heading_index = next((index for index, entry in enumerate(flow) if ABSTRACT_HEADING.match(entry.block.text)), None)
    prose_indices = [index for index, entry in enumerate(flow) if _is_prose(entry.block)]
    if heading_index is not None and all(
        len(flow[index].block.lines) <= MAX_NOTICE_LINES for index in prose_indices if index < heading_index
    ):
        start = heading_index
    elif prose_indices:
        start = prose_indices[0]
    else:
        return None
    if start > 0:
        label, block = flow[start - 1]
        is_adjacent = flow[start].block.top - block.bottom < MAX_HEADING_GAP_POINTS
        is_section_heading = SECTION_NUMBER.match(block.text) or FIRST_HEADING.match(block.text)
        if label is BlockLabel.HEADING and is_adjacent and is_section_heading:
            return start - 1
    return start


def _is_prose(block: Block) -> bool:
    """An affiliation in a language that does not capitalize its words is not prose."""
    return has_sentences(block.text) and len(AFFILIATION_WORD.findall(block.text)) < 0.12 * len(block.text.split())
