"""The labels of a key or of a predictions file, and the matching of the two."""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from scirel.core.document import Document
from scirel.core.errors import ScirelError


class LabelEntry(NamedTuple):
    """The label of one pair, with what identifies that pair."""

    location: str
    label: str | None
    id: str | None = None
    content_key: Hashable = None  # from `compute_content_key`, if the file has the sentence and its terms


def compute_content_key(document: Document) -> Hashable:
    """Return a key for the text and the term offsets of `document` that does not depend on whitespace."""
    offsets = [offset for term in document.terms for offset in term.span]
    offsets_without_whitespace = [len("".join(document.text[:offset].split())) for offset in offsets]
    return "".join(document.text.split()), *offsets_without_whitespace


def match_label_entries(
    key: Sequence[LabelEntry], predictions: Sequence[LabelEntry]
) -> tuple[dict[Hashable, str], dict[Hashable, str]]:
    """Index the labels of `key` and `predictions` by id, or by content if both have it and either lacks unique ids."""
    has_ids = _has_unique_ids(key) and _has_unique_ids(predictions)
    has_content = any(entry.content_key for entry in key) and any(entry.content_key for entry in predictions)
    index_labels = _index_by_content if has_content and not has_ids else _index_by_id
    return index_labels(key), index_labels(predictions)


def _has_unique_ids(entries: Sequence[LabelEntry]) -> bool:
    return len({entry.id for entry in entries} - {None}) == len(entries)


def _index_by_content(entries: Sequence[LabelEntry]) -> dict[Hashable, str]:
    """Index `entries` by content key and occurrence number, so that repeated pairs match in order."""
    occurrence_counts: Counter[Hashable] = Counter()
    labels: dict[Hashable, str] = {}
    for entry in entries:
        occurrence_counts[entry.content_key] += 1
        labels[entry.content_key, occurrence_counts[entry.content_key]] = entry.label or ""
    return labels


def _index_by_id(entries: Sequence[LabelEntry]) -> dict[Hashable, str]:
    """Index `entries` by id, which defaults to the row number. Task 7's ids are case-insensitive."""
    labels: dict[Hashable, str] = {}
    for row_number, entry in enumerate(entries, 1):
        pair_id = entry.id or str(row_number)
        if pair_id.startswith("("):
            pair_id = pair_id.upper()
        if pair_id in labels:
            raise ScirelError(f"{entry.location}: the id {pair_id} is repeated.")
        labels[pair_id] = entry.label or ""
    return labels
