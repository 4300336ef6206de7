"""The imprint: the lines in which a publisher identifies a paper, unlike those in which the paper cites others."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from scirel.pdf.layout.analysis import Layout
from scirel.pdf.layout.blocks import Block, BlockLabel
from scirel.pdf.layout.patterns import has_sentences

SELF_CITATION_CUE = re.compile(
    r"(?i)\b(?:to cite|cite (?:this|as)|please cite|citation(?: for[^:]*)?:|(?:recommended|suggested) citation"
    r"|reference format|link to this)"
)
RIGHTS_CUE = re.compile(r"(?i)©|\bcopyright\b|\bpublished\b|\bis[bs]n\b|\ball rights reserved")
NUMBERED_NOTE = re.compile(r"[⁰¹²³⁴-⁹]|\d\d?\.? ?[A-Za-z]|\[\d+\]")
DOI_FIELD = re.compile(r"(?i)doi:? |doi:|digital object identifier")
# Some journals end the abstract with the paper's own citation or copyright.
CLOSING_CITATION = re.compile(r"(?s)(?:\b\d{4}[;,]\s?\d+.{0,40}\b(?i:doi)\b|©|\[DOI:).{0,120}$")
RUNNING_HEADER_PAGE_COUNT = 3


class ImprintText(NamedTuple):
    lines: list[str]
    page_index: int
    is_in_margin: bool

    @property
    def text(self) -> str:
        return " ".join(self.lines)

    @property
    def is_self_citation(self) -> bool:
        return bool(SELF_CITATION_CUE.search(self.text))


def iter_imprint(layout: Layout) -> Iterator[ImprintText]:
    """Yield the imprint of the cover sheets and the title page, the next pages' margins, and any "cite this" note."""
    for page_index, page in enumerate(layout.pages[: layout.title_page_index + RUNNING_HEADER_PAGE_COUNT]):
        for line in page.removed_lines:
            yield ImprintText([line.text], page_index, is_in_margin=True)
        if page_index <= layout.title_page_index:
            for text in page.rotated_texts:
                yield ImprintText([text.strip()], page_index, is_in_margin=True)
    for label, block in layout.blocks:
        page = layout.pages[block.page_index]
        lines = [line.text for line in block.lines]
        if block.page_index <= layout.title_page_index:
            is_in_margin = all(map(page.is_in_margin, block.lines))
            if _is_imprint_block(label, block, is_in_margin):
                yield ImprintText(lines, block.page_index, is_in_margin)
            elif label is BlockLabel.FOOTNOTE:
                yield ImprintText(list(filter(DOI_FIELD.match, lines)), block.page_index, is_in_margin)
            elif label is not BlockLabel.REFERENCE:
                citation = CLOSING_CITATION.search("\n".join(lines[-3:]))
                if citation:
                    yield ImprintText(citation[0].split("\n"), block.page_index, is_in_margin)
        elif block.page_index >= len(layout.pages) - 2:
            start = next((index for index, line in enumerate(lines) if SELF_CITATION_CUE.match(line)), None)
            if start is not None:
                yield ImprintText(lines[start:], block.page_index, is_in_margin=False)


def _is_imprint_block(label: BlockLabel, block: Block, is_in_margin: bool) -> bool:
    if label is BlockLabel.COVER or SELF_CITATION_CUE.search(block.text):
        return True
    if label in (BlockLabel.REFERENCE, BlockLabel.CAPTION):
        return is_in_margin and len(block.lines) < 3 and not NUMBERED_NOTE.match(block.text)
    if label is BlockLabel.PROSE:
        return len(block.lines) < 4 and (not has_sentences(block.text) or "©" in block.text)
    may_cite_others = label is BlockLabel.FOOTNOTE or (len(block.lines) > 2 and has_sentences(block.text))
    return not may_cite_others or bool(RIGHTS_CUE.search(block.text))
