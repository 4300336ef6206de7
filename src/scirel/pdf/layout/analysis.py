"""The steps from the lines of a PDF's pages to its labeled blocks."""

from collections.abc import Sequence
from dataclasses import dataclass

from scirel.pdf.layout.block_classifier import classify_blocks
from scirel.pdf.layout.blocks import Block, BlockLabel, LabeledBlock, build_blocks
from scirel.pdf.layout.body import label_body_blocks
from scirel.pdf.layout.cover_sheets import find_title_page
from scirel.pdf.layout.front_matter import label_front_matter, label_title_sheet
from scirel.pdf.layout.margins import remove_headers_and_footers, remove_stamps
from scirel.pdf.layout.pages import PageContent
from scirel.pdf.layout.slides import classify_slide, is_slide_deck
from scirel.pdf.layout.style import BodyStyle, estimate_body_style, snap_estimated_sizes


@dataclass(frozen=True)
class Layout:
    pages: list[PageContent]
    style: BodyStyle
    title_page_index: int  # every earlier page is a cover sheet
    title: Block | None
    blocks: list[LabeledBlock]  # all but the title. Those of the body text are in reading order.


def analyze_layout(pages: list[PageContent], embedded_titles: Sequence[str] = ()) -> Layout:
    """Label every block of `pages`. `embedded_titles` are the titles in the PDF's metadata."""
    remove_headers_and_footers(pages)
    snap_estimated_sizes([page.lines for page in pages])
    style = estimate_body_style([page.lines for page in pages])
    if not pages:
        return Layout(pages, style, 0, None, [])
    remove_stamps(pages[0])
    page_blocks = [build_blocks(page.lines, page_index, style) for page_index, page in enumerate(pages)]
    title_page_index, title = find_title_page(page_blocks, style, embedded_titles)

    # The title may be part of a block, so the blocks of its page are rebuilt without it.
    title_page = pages[title_page_index]
    if title_page_index > 0:
        remove_stamps(title_page)
    title_line_ids = set(map(id, title.lines if title else []))
    other_lines = [line for line in title_page.lines if id(line) not in title_line_ids]
    page_blocks[title_page_index] = build_blocks(other_lines, title_page_index, style)

    entries = [LabeledBlock(BlockLabel.COVER, block) for blocks in page_blocks[:title_page_index] for block in blocks]
    has_slides = is_slide_deck(pages, style)
    for page_index in range(title_page_index, len(pages)):
        blocks = page_blocks[page_index]
        is_title_page = page_index == title_page_index
        if has_slides:
            slide_entries = classify_slide(blocks, pages[page_index].width, style)
            entries += label_title_sheet(slide_entries) if is_title_page and title else slide_entries
        elif is_title_page:
            entries += label_front_matter(classify_blocks(blocks, style), title)
        else:
            entries += classify_blocks(blocks, style)
    return Layout(pages, style, title_page_index, title, label_body_blocks(entries))
