"""All metadata of one paper."""

import re
from typing import NamedTuple

from scirel.pdf.layout.analysis import Layout
from scirel.pdf.metadata.authors import find_authors
from scirel.pdf.metadata.doi import find_doi
from scirel.pdf.metadata.embedded import EmbeddedMetadata
from scirel.pdf.metadata.imprint import iter_imprint
from scirel.pdf.metadata.year import find_year
from scirel.pdf.text.comparison import build_comparison_key

# A manuscript's label, and footnote symbols. The asterisk after a single letter is part of a name, such as A*.
TITLE_DECORATION = re.compile(r"^(?i:(?:full )?title): |(?<!\b[A-Z])[ ,]*[*∗†‡§¶⋆☆★✩][*∗†‡§¶⋆☆★✩ ,]*$")


class PaperMetadata(NamedTuple):
    """A field for which the pages give no evidence is empty."""

    title: str
    authors: tuple[str, ...]
    year: int | None
    doi: str


def extract_metadata(layout: Layout, printed_title: str, embedded: EmbeddedMetadata) -> PaperMetadata:
    """`printed_title` is the text of the title block of `layout`."""
    title = TITLE_DECORATION.sub("", printed_title)
    title_key = build_comparison_key(title)
    embedded_title = next((text for text in embedded.titles if build_comparison_key(text) == title_key), "")
    if title.isupper() and embedded_title:
        title = embedded_title  # it has the case that small capitals hide
    imprint = list(iter_imprint(layout))
    doi = find_doi(layout, imprint, embedded, is_title_confirmed=bool(title_key and embedded_title))
    return PaperMetadata(title, find_authors(layout, embedded), find_year(imprint, embedded, has_doi=bool(doi)), doi)
