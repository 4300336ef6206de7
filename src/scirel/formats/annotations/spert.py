"""SpERT's JSON. Offsets count tokens, ends are exclusive, and a relation refers to its entities by index."""

from collections.abc import Mapping
from typing import Any

from scirel.formats.annotations.builder import DocumentBuilder, SkippedCounts
from scirel.formats.annotations.tokenized_text import TokenizedText


def is_spert_record(record: Mapping[str, Any]) -> bool:
    """`record` may also have a `text`. doccano's entities, under the same key, have a `start_offset` or are lists."""
    entities = record.get("entities")
    if not isinstance(record.get("tokens"), list) or not isinstance(entities, list):
        return False
    return "text" not in record or all(isinstance(entity, dict) and "start_offset" not in entity for entity in entities)


def parse_spert_record(record: Mapping[str, Any], skipped_counts: SkippedCounts) -> DocumentBuilder:
    tokens = TokenizedText(record["tokens"])
    builder = DocumentBuilder(None, tokens.text)
    for index, entity in enumerate(record["entities"]):
        builder.add_term(index, tokens.get_character_span(entity["start"], entity["end"]), entity["type"])
    for relation in record.get("relations", []):
        builder.add_relation(relation["head"], relation["tail"], relation["type"])
    return builder
