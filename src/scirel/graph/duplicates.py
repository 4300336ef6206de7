"""Finding the papers that are copies of one another: by their text, or as a record and its full text."""

import hashlib
from dataclasses import dataclass

from scirel.core.document import Document
from scirel.core.duplicates import NearDuplicateIndex, TextSketch
from scirel.core.records import CitationIndex
from scirel.graph.papers import OUTCOME_DUPLICATE, PaperRecord


@dataclass
class _CopyGroup:
    paper: PaperRecord  # the copy that counts
    priority: tuple[bool, ...]
    doi: str
    title: str


class DuplicateFinder:
    """Marks all but one copy of each paper as `OUTCOME_DUPLICATE`. It keeps a sketch of each text, not the text."""

    def __init__(self) -> None:
        self._groups_by_digest: dict[bytes, _CopyGroup] = {}
        self._groups_by_sketch = NearDuplicateIndex[_CopyGroup]()
        self._record_groups = CitationIndex[_CopyGroup]()
        self._full_text_groups = CitationIndex[_CopyGroup]()

    def add_paper(self, paper: PaperRecord, document: Document) -> None:
        """Among copies, one with relations counts, then a full text, then one with pages, and then the first."""
        priority = (bool(document.relations), not document.is_record, bool(document.pages))
        digest = hashlib.sha256(document.text.encode(errors="replace")).digest()
        sketch = TextSketch.from_text(document.text)
        group = self._groups_by_digest.get(digest) or self._find_similar(document, sketch)
        if group is None:
            group = _CopyGroup(paper, priority, document.doi, document.title)
        elif priority > group.priority:
            _mark_duplicate(group.paper, paper)
            group.paper = paper
            group.priority = priority
        else:
            _mark_duplicate(paper, group.paper)
        if document.text.strip():
            self._groups_by_digest[digest] = group
        self._groups_by_sketch.add(sketch, group)
        (self._record_groups if document.is_record else self._full_text_groups).add(document, group)

    def _find_similar(self, document: Document, sketch: TextSketch) -> _CopyGroup | None:
        """Two full texts with one DOI may be a paper and its supplement, so only a record matches by citation."""
        group = self._record_groups.find(document)
        if group and not document.is_record and group.paper.pages:
            group = None  # the record's full text is known already
        if document.is_record:
            group = group or self._full_text_groups.find(document)
        similar_groups = self._groups_by_sketch.find_matches(sketch)
        return group or next((group for group in similar_groups if not _is_other_paper(group, document)), None)


def _is_other_paper(group: _CopyGroup, document: Document) -> bool:
    has_other_doi = bool(group.doi and document.doi) and group.doi.lower() != document.doi.lower()
    return has_other_doi and group.title.casefold() != document.title.casefold()


def _mark_duplicate(copy: PaperRecord, original: PaperRecord) -> None:
    copy.outcome = OUTCOME_DUPLICATE
    copy.detail = f"is a copy of {original.id}"
