"""DyGIE's JSON Lines, the format of SciERC. Offsets count tokens through the document, and ends are inclusive."""

from collections.abc import Iterator, Mapping
from itertools import chain
from typing import Any

from scirel.formats.annotations.builder import DocumentBuilder, SkippedCounts
from scirel.formats.annotations.tokenized_text import TokenizedText

ANNOTATION_KEYS = ("ner", "relations", "events", "clusters")


def is_dygie_record(record: Mapping[str, Any]) -> bool:
    return isinstance(record.get("sentences"), list)


def is_crossre_record(record: Mapping[str, Any]) -> bool:
    return isinstance(record.get("sentence"), list) and isinstance(record.get("ner"), list)


def parse_crossre_record(record: Mapping[str, Any], skipped_counts: SkippedCounts) -> DocumentBuilder:
    """Parse `record`, which is DyGIE's format for one sentence, without the outer lists."""
    annotations = {key: [record.get(key) or []] for key in ("ner", "relations")}
    nested_record = {"doc_key": record.get("doc_key"), "sentences": [record["sentence"]], **annotations}
    return parse_dygie_record(nested_record, skipped_counts)


def select_predictions(record: Mapping[str, Any]) -> Mapping[str, Any]:
    """Return `record` without the gold annotations that DyGIE copies to its output, if it has any predictions."""
    if not is_dygie_record(record) or not any(f"predicted_{key}" in record for key in ANNOTATION_KEYS):
        return record
    return {"predicted_ner": []} | {key: value for key, value in record.items() if key not in ANNOTATION_KEYS}


def parse_dygie_record(record: Mapping[str, Any], skipped_counts: SkippedCounts) -> DocumentBuilder:
    tokens = TokenizedText(chain.from_iterable(record["sentences"]))
    builder = DocumentBuilder(record.get("doc_key"), tokens.text, complete="ner" in record or "predicted_ner" in record)
    for start, end, term_type, *scores in _iter_annotations(record, "ner"):
        builder.add_term(None, tokens.get_character_span(start, end + 1), term_type, score=_get_probability(scores))
    for head_start, head_end, tail_start, tail_end, label, *scores in _iter_annotations(record, "relations"):
        head_id = builder.get_or_add_term(tokens.get_character_span(head_start, head_end + 1))
        tail_id = builder.get_or_add_term(tokens.get_character_span(tail_start, tail_end + 1))
        builder.add_relation(head_id, tail_id, label, score=_get_probability(scores))
    skipped_counts["events"] += sum(map(len, record.get("events", [])))
    skipped_counts["coreference clusters"] += len(record.get("clusters", []))
    return builder


def _get_probability(trailing_values: list[Any]) -> float | None:
    """Return the softmax score of a prediction, whose `trailing_values` are a logit and that score."""
    match trailing_values:
        case [float() | int(), float() as probability]:
            return probability
    return None


def _iter_annotations(record: Mapping[str, Any], key: str) -> Iterator[Any]:
    """Yield every sentence's gold annotations under `key`, or DyGIE's predictions if `record` has no gold ones."""
    return chain.from_iterable(record.get(key, record.get(f"predicted_{key}", [])))
