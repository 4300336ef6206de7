"""Writing documents as JSON Lines, as a table of relations, or as Task 7's official lines."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from scirel.core.document import Document
from scirel.core.files import StrPath, write_lines
from scirel.core.pair import iter_pairs
from scirel.formats.documents import save_documents
from scirel.formats.predictions import TABLE_SUFFIXES, write_table
from scirel.formats.task7_lines import RelationLine

MAX_TABLE_CONTEXT_CHARS = 2000  # on each side of the pair
TABLE_COLUMNS = (
    "document",
    "head",
    "label",
    "tail",
    "score",
    "head_type",
    "tail_type",
    "head_start",
    "tail_start",
    "sentence",
)


def write_documents(path: StrPath, documents: Iterable[Document], as_lines: bool = False) -> None:
    """Write `documents` as Task 7's lines if `as_lines`, or else in the format that the suffix of `path` names."""
    if as_lines:
        lines = (line for document in documents for line in iter_official_lines(document))
        write_lines(path, (f"{line.label}{line.id}" for line in lines))
    elif Path(path).suffix.lower() in TABLE_SUFFIXES:
        write_table(path, _iter_table_rows(documents), "relations")
    else:
        save_documents(path, documents)


def iter_official_lines(document: Document) -> Iterator[RelationLine]:
    """Yield Task 7's line for each relation of `document`, with its terms in text order."""
    for head, relation, tail in document.linked():
        first, second = sorted((head, tail), key=lambda term: term.span)
        yield RelationLine(first.id, second.id, first is tail, relation.label)


def _iter_table_rows(documents: Iterable[Document]) -> Iterator[list[Any]]:
    """Yield the header and a row per relation. Offsets are into the row's sentence, so the table can be trained on."""
    yield list(TABLE_COLUMNS)
    for document in documents:
        pairs = iter_pairs([replace(document, complete=False)])
        for (head, relation, tail), pair in zip(document.linked(), pairs, strict=True):
            sentence_start = max(0, min(*pair.head, *pair.tail) - MAX_TABLE_CONTEXT_CHARS)
            sentence_end = max(*pair.head, *pair.tail) + MAX_TABLE_CONTEXT_CHARS
            yield [
                document.id,
                head.text,
                relation.label,
                tail.text,
                relation.score,
                head.type,
                tail.type,
                pair.head[0] - sentence_start,
                pair.tail[0] - sentence_start,
                pair.text[sentence_start:sentence_end],
            ]
