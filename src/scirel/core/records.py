"""Matching a bibliographic record with the full text of its paper, by DOI or by title."""

import re
import unicodedata
from dataclasses import replace

from scirel.core.document import Document

MIN_TITLE_LETTERS = 20  # a shorter title, such as "Introduction", does not identify a paper


class CitationIndex[Item]:
    """Items by the DOI and the title of their document."""

    def __init__(self) -> None:
        self._items_by_doi: dict[str, Item] = {}
        self._entries_by_title: dict[str, tuple[str, Item]] = {}

    def add(self, document: Document, item: Item) -> None:
        if document.doi:
            self._items_by_doi.setdefault(document.doi.lower(), item)
        title_key = _get_title_key(document.title)
        if len(title_key) >= MIN_TITLE_LETTERS:
            self._entries_by_title.setdefault(title_key, (document.doi, item))

    def find(self, document: Document) -> Item | None:
        """Return the item with the DOI of `document`, or with its title unless both have a DOI."""
        if document.doi.lower() in self._items_by_doi:
            return self._items_by_doi[document.doi.lower()]
        doi, item = self._entries_by_title.get(_get_title_key(document.title), ("", None))
        return None if doi and document.doi else item


def merge_record(document: Document, record: Document) -> Document:
    """Return `document` with the metadata of `record`, which is more reliable than what a page's layout gives."""
    metadata = {key: getattr(record, key) or getattr(document, key) for key in ("title", "authors", "year", "doi")}
    return replace(document, **metadata, extra={**(record.extra or {}), **(document.extra or {})} or None)


def _get_title_key(title: str) -> str:
    """Return the letters and digits of `title`, without case and accents."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", title).casefold())
