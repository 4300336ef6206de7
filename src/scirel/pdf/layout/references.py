"""Detection of reference lists."""

from scirel.pdf.layout.blocks import Block, BlockLabel, LabeledBlock
from scirel.pdf.layout.patterns import compute_cue_fraction


def label_references(flow: list[LabeledBlock]) -> list[LabeledBlock]:
    """Label each reference list in `flow`. A list may lack a heading, and ends at prose with few cues."""
    labeled_flow: list[LabeledBlock] = []
    is_in_list = False
    heading_indices: list[int] = []  # the headings since the last entry of the list
    for index, (label, block) in enumerate(flow):
        if block.is_references_heading:
            is_in_list = True
            heading_indices = []
        elif not is_in_list:
            is_in_list = (
                label is not BlockLabel.HEADING and len(block.lines) > 5 and compute_cue_fraction(block.lines) > 0.6
            )
        elif label is BlockLabel.HEADING:
            heading_indices.append(index)
        else:
            if _is_end_of_list(block, follows_heading=bool(heading_indices)):
                is_in_list = False
                for heading_index in heading_indices:
                    labeled_flow[heading_index] = flow[heading_index]
            heading_indices = []
        labeled_flow.append(LabeledBlock(BlockLabel.REFERENCE if is_in_list else label, block))
    return labeled_flow


def _is_end_of_list(block: Block, follows_heading: bool) -> bool:
    if follows_heading:
        return compute_cue_fraction(block.lines) < 0.3
    return len(block.lines) > 4 and compute_cue_fraction(block.lines) < 0.1
