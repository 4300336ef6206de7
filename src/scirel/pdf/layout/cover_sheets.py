"""Detection of the cover sheets that repositories and publishers put before a paper."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from scirel.pdf.layout.blocks import Block
from scirel.pdf.layout.pages import MAX_COVER_PAGES
from scirel.pdf.layout.patterns import ABSTRACT_HEADING, has_sentences
from scirel.pdf.layout.style import BodyStyle
from scirel.pdf.layout.title import TITLE_WORD, find_title
from scirel.pdf.text.comparison import build_comparison_key

TERMS_OF_USE_CUE = re.compile(
    r"(?i)\b(copyright|licen[cs]|repositor|archive|download|deposit|permission|terms|rights|cite|citation|version"
    r"|publisher|reuse|redistribut|private study)"
)
MIN_TERMS_OF_USE_CUES = 3
MIN_TITLE_KEY_CHARS = 12
MAX_TITLE_PAGE_PROSE_CHARS = 600
MAX_COVER_PROSE_CHARS = 3000


class TitlePage(NamedTuple):
    page_index: int  # every earlier page is a cover sheet
    title: Block | None


def find_title_page(page_blocks: list[list[Block]], style: BodyStyle, embedded_titles: Sequence[str]) -> TitlePage:
    """Return the page of `page_blocks` on which the paper starts, and its title."""
    first_title = find_title(page_blocks[0], style, embedded_titles)
    cover_blocks: list[Block] = []
    for page_index, blocks in enumerate(page_blocks[1 : MAX_COVER_PAGES + 1], 1):
        cover_blocks += page_blocks[page_index - 1]
        prose_length = sum(len(block.text) for block in cover_blocks if has_sentences(block.text))
        if prose_length > MAX_COVER_PROSE_CHARS:
            break
        title = find_title(blocks, style, embedded_titles)
        if title and _is_cover(cover_blocks, prose_length, blocks, title, first_title):
            return TitlePage(page_index, title)
    return TitlePage(0, first_title)


def _is_cover(
    cover_blocks: list[Block], prose_length: int, paper_blocks: list[Block], title: Block, first_title: Block | None
) -> bool:
    """Return whether `cover_blocks`, with `prose_length` characters of prose, only introduce `paper_blocks`."""
    cover_text = " ".join(block.text for block in cover_blocks)
    cue_count = len({cue.lower() for cue in TERMS_OF_USE_CUE.findall(cover_text)})
    has_terms_of_use = cue_count >= MIN_TERMS_OF_USE_CUES
    cover_has_abstract = any(ABSTRACT_HEADING.match(block.text) for block in cover_blocks)
    paper_has_abstract = any(ABSTRACT_HEADING.match(block.text) and block.top > title.top for block in paper_blocks)
    if cover_has_abstract and not paper_has_abstract:
        return False

    title_key = build_comparison_key(title.text)
    if len(title_key) >= MIN_TITLE_KEY_CHARS and title_key in build_comparison_key(cover_text):
        is_same_title = first_title is not None and title_key == build_comparison_key(first_title.text)
        is_prominent = not any(block.size > 1.3 * title.size and len(block.text) > 30 for block in paper_blocks)
        is_title_only = is_same_title and prose_length < MAX_TITLE_PAGE_PROSE_CHARS
        return is_prominent and (paper_has_abstract or has_terms_of_use or is_title_only)
    # The cover may omit the title, or OCR may spell it differently.
    return (
        has_terms_of_use and paper_has_abstract and not cover_has_abstract and len(TITLE_WORD.findall(title.text)) > 2
    )
