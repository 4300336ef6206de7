"""Prodigy's JSON Lines."""

from collections.abc import Mapping
from typing import Any

from scirel.formats.annotations.builder import UNFINISHED_TASKS, DocumentBuilder, SkippedCounts


def is_prodigy_task(record: Mapping[str, Any]) -> bool:
    return "text" in record and (isinstance(record.get("spans"), list) or "_input_hash" in record)


def parse_prodigy_task(task: Mapping[str, Any], skipped_counts: SkippedCounts) -> DocumentBuilder:
    """Parse `task`. A relation may link plain tokens, which then become terms without a type."""
    builder = DocumentBuilder(task.get("id"), task["text"], complete=_is_accepted(task), drops_blank_terms=True)
    if not builder.complete:
        skipped_counts[UNFINISHED_TASKS] += 1
        return builder
    for span in task.get("spans") or []:
        if _is_accepted(span):
            builder.add_term(None, (span["start"], span["end"]), span.get("label"), span.get("text"))
    for relation in task.get("relations") or []:
        term_ids = []
        for role in ("head", "child"):
            span = relation.get(f"{role}_span") or task["tokens"][relation[role]]
            term_ids.append(builder.get_or_add_term((span["start"], span["end"]), span.get("label")))
        head_id, tail_id = term_ids
        builder.add_relation(head_id, tail_id, relation["label"])
    return builder


def _is_accepted(task_or_span: Mapping[str, Any]) -> bool:
    return task_or_span.get("answer", "accept") == "accept"
