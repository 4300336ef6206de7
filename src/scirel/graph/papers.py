"""The record of one input paper."""

from dataclasses import dataclass

from scirel.core.document import Document

# Any other outcome names a read error, such as "corrupt".
OUTCOME_OK = "ok"
OUTCOME_DUPLICATE = "duplicate"
OUTCOME_EMPTY = "empty"


@dataclass(eq=False)
class PaperRecord:
    """A row of `papers.tsv`. The field names are also keys in the workflow's shard files."""

    id: str
    title: str = ""
    file: str = ""
    outcome: str = OUTCOME_OK
    detail: str = ""
    pages: int | None = None  # the page count
    edges: int = 0  # the number of edges with evidence from this paper

    @property
    def is_unread(self) -> bool:
        return self.outcome not in (OUTCOME_OK, OUTCOME_DUPLICATE)


PaperEntry = tuple[PaperRecord, Document | None]  # the document is None if the paper could not be read


def build_paper_record(document: Document, detail: str = "") -> PaperRecord:
    """Build the record of a paper that was read as `document`, with `detail` as the converter's message."""
    return PaperRecord(
        document.source or document.id, document.title, document.file, OUTCOME_OK, detail, len(document.pages) or None
    )
