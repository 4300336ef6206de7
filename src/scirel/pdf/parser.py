"""The steps from a backend's pages to a paper's metadata and body text."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate

from scirel.pdf.backends.page import Page
from scirel.pdf.layout.analysis import Layout, analyze_layout
from scirel.pdf.layout.pages import read_page_contents
from scirel.pdf.layout.paragraphs import PageLine, Paragraph, build_paragraphs
from scirel.pdf.metadata.embedded import EmbeddedMetadata
from scirel.pdf.metadata.extraction import PaperMetadata, extract_metadata
from scirel.pdf.text.garbled import WORD
from scirel.pdf.text.hyphens import Dehyphenator


@dataclass(frozen=True)
class ParsedPdf:
    metadata: PaperMetadata
    text: str  # paragraphs separated by a blank line
    page_starts: list[int]  # the offset in `text` at which each page starts
    readable_text: str  # every repaired line, including those of tables and references
    layout: Layout


def parse_pages(
    pages: Iterable[Page], with_captions: bool = False, embedded: EmbeddedMetadata | None = None
) -> ParsedPdf:
    """Parse `pages`, using what they confirm of `embedded`. `with_captions` adds captions and footnotes."""
    embedded = embedded or EmbeddedMetadata()
    layout = analyze_layout(read_page_contents(pages), embedded.titles)
    line_texts = [line.text for page in layout.pages for line in page.lines]
    dehyphenator = Dehyphenator(line_texts)  # tables and references are also evidence for spelling
    title_lines = [line.text for line in layout.title.lines] if layout.title else []
    metadata = extract_metadata(layout, "".join(dehyphenator.unwrap_lines(title_lines)), embedded)
    paragraphs = _build_all_paragraphs(layout, metadata.title, with_captions)
    text, page_starts = _join_paragraphs(paragraphs, dehyphenator, len(layout.pages))
    return ParsedPdf(metadata, text, page_starts, " ".join(line_texts), layout)


def _build_all_paragraphs(layout: Layout, title: str, with_captions: bool) -> list[Paragraph]:
    paragraphs = [[PageLine(title, layout.title_page_index)]] if title else []
    paragraphs += build_paragraphs((entry for entry in layout.blocks if entry.label.is_in_flow), layout.style)
    if with_captions:
        paragraphs += build_paragraphs((entry for entry in layout.blocks if entry.label.is_aside), layout.style)
    # The sort is stable. A page's captions precede the paragraph that continues on the next page.
    return sorted(paragraphs, key=lambda lines: (lines[0].page_index, lines[-1].page_index))


def _join_paragraphs(paragraphs: list[Paragraph], dehyphenator: Dehyphenator, page_count: int) -> tuple[str, list[int]]:
    """Return the text of the `paragraphs` that contain a word, and the offset at which each page starts."""
    line_texts: list[str] = []
    page_indices: list[int] = []
    for paragraph in paragraphs:
        unwrapped_lines = dehyphenator.unwrap_lines([line.text for line in paragraph])
        if WORD.search("".join(unwrapped_lines)):
            unwrapped_lines[-1] += "\n\n"
            line_texts += unwrapped_lines
            page_indices += [line.page_index for line in paragraph]
    text = "".join(line_texts).rstrip()
    offsets = [0, *accumulate(map(len, line_texts))]
    return text, [min(len(text), offsets[bisect_left(page_indices, page_index)]) for page_index in range(page_count)]
