"""Reading Label Studio's JSON export, and the tasks that scirel wrote for import."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from scirel.core.document import Span
from scirel.core.errors import ScirelError
from scirel.core.labels import select_symmetric_labels
from scirel.formats.annotations.builder import (
    DEFAULT_RELATION_LABEL,
    SECOND_ANNOTATIONS,
    UNFINISHED_TASKS,
    DocumentBuilder,
    SkippedCounts,
)
from scirel.formats.annotations.export_state import restore_export_state, was_complete
from scirel.formats.annotations.label_studio_writer import EXPORT_STATE_KEY, Result, unescape_name
from scirel.formats.annotations.label_studio_writer import write_label_studio as write_label_studio
from scirel.formats.annotations.offsets import is_text_at_spans
from scirel.formats.text import truncate_repr

ARROW_SUMMARY_KEY = "_arrow_summary"  # added to a task by `add_arrow_summary`
# The value that a task has in place of its text if the project imports files or uses `valueType="url"`.
FILE_REFERENCE_PATTERN = re.compile(r"/data/(?:upload|local-files)/.*|(?:[a-z][a-z0-9-]*://|/)\S+|\S+/\S+\.txt")


class _ArrowSummary(NamedTuple):
    """The properties of all relations in an export, which decide how a single one is read."""

    has_labels: bool
    symmetric_labels: set[str]


def is_label_studio_task(record: Mapping[str, Any]) -> bool:
    return isinstance(record.get("data"), dict) and "text" not in record and "sentence" not in record


def is_json_min_task(record: Mapping[str, Any]) -> bool:
    """Return whether `record` has spans as JSON-MIN lists them, under a key that the project names."""
    items = [value[0] for value in record.values() if isinstance(value, list) and value]
    has_spans = any(isinstance(item, dict) and item.keys() >= {"start", "end", "labels"} for item in items)
    return has_spans or record.keys() >= {"annotation_id", "annotator", "lead_time"}


def reject_json_min_task(task: Mapping[str, Any], skipped_counts: SkippedCounts) -> DocumentBuilder:
    raise ScirelError("is in Label Studio's JSON-MIN format, which has no relations. Export the project as JSON.")


def add_arrow_summary(items: list[Any]) -> None:
    """Store a summary of all relations in `items`, the values of a JSON array, in each one that is a task."""
    tasks = [item for item in items if isinstance(item, dict) and is_label_studio_task(item)]
    summary = _summarize_arrows(tasks)
    for task in tasks:
        task[ARROW_SUMMARY_KEY] = summary


def _summarize_arrows(tasks: Sequence[Mapping[str, Any]]) -> _ArrowSummary:
    flags = []
    has_labels = False
    for task in tasks:
        with suppress(LookupError, TypeError, AttributeError):  # `parse_label_studio_task` reports a malformed task
            for arrow in _iter_arrows(_select_results(_list_annotations(task))):
                has_labels |= bool(arrow.get("labels"))
                labels = arrow.get("labels") or [DEFAULT_RELATION_LABEL]
                flags += [(str(label), arrow.get("direction") == "bi") for label in labels]
    return _ArrowSummary(has_labels, select_symmetric_labels(flags))


def _list_annotations(task: Mapping[str, Any]) -> list[Any]:
    """Return the annotations of `task` that were not skipped. Predictions count only in a file for import."""
    annotations = task.get("annotations", task.get("completions", task.get("predictions", [])))
    return [annotation for annotation in annotations if not annotation.get("was_cancelled")]


def _select_results(annotations: Sequence[Any]) -> Sequence[Result]:
    """Return the results of the ground truth among `annotations`, or else of the last one."""
    if not annotations:
        return []
    annotation = max(reversed(annotations), key=lambda annotation: bool(annotation.get("ground_truth")))
    return list(annotation["result"])


def _iter_arrows(results: Sequence[Result]) -> Iterator[Result]:
    return (result for result in results if result["type"] == "relation")


def parse_label_studio_task(task: Mapping[str, Any], skipped_counts: SkippedCounts) -> DocumentBuilder:
    annotations = _list_annotations(task)
    results = _select_results(annotations)
    if annotations:
        skipped_counts[SECOND_ANNOTATIONS] += len(annotations) - 1
    else:
        skipped_counts[UNFINISHED_TASKS] += 1
    task_data = task["data"]
    text = _find_text(task_data, results)
    state = task_data.get(EXPORT_STATE_KEY)
    if not state and isinstance(text, str) and FILE_REFERENCE_PATTERN.fullmatch(text):
        raise ScirelError(
            f"the export has the path {truncate_repr(text)} and no text. "
            "Replace the path in the task's `data` with the content of that file."
        )
    document_id = task_data.get("document", task.get("id"))
    builder = DocumentBuilder(document_id, text, complete=bool(annotations), drops_blank_terms=True)
    summary = task.get(ARROW_SUMMARY_KEY) or _summarize_arrows([task])
    if state:
        builder.postprocess = partial(restore_export_state, state=state)
        if "annotations" not in task and "completions" not in task:
            builder.complete = was_complete(state)
        results = [_unescape_labels(result) for result in results]
        summary = summary._replace(symmetric_labels=set(map(unescape_name, summary.symmetric_labels)))
        if any("label" not in relation for relation in state["document"]["relations"]):
            summary = summary._replace(has_labels=False)  # the document was exported with pairs to label
    _add_terms(builder, results, skipped_counts)
    _add_relations(builder, results, summary, skipped_counts)
    return builder


def _unescape_labels(result: Result) -> Result:
    if result["type"] == "labels":
        return {**result, "value": _unescape_labels({"type": "value", **result["value"]})}
    return {**result, "labels": [unescape_name(label) for label in result.get("labels") or []]}


def _find_text(task_data: Mapping[str, Any], results: Sequence[Result]) -> Any:
    """Return the value of `task_data` that `results` refer to, or else `text`, or else its longest string."""
    referenced_values = [task_data[result["to_name"]] for result in results if result.get("to_name") in task_data]
    text = referenced_values[0] if referenced_values else task_data.get("text")
    return text or max((value for value in task_data.values() if isinstance(value, str)), key=len, default="")


def _add_terms(builder: DocumentBuilder, results: Sequence[Result], skipped_counts: SkippedCounts) -> None:
    """Add the spans of `results`. A span's further labels, and any result that is not a relation, are attributes."""
    term_ids = set()
    for result in results:
        if result["type"] == "labels" and result.get("id") not in term_ids:
            value = result["value"]
            span = _find_fragments(builder.text, value)
            term_type, *other_types = value.get("labels") or [None]
            term_ids.add(builder.add_term(result.get("id"), span, term_type, value.get("text"), result.get("score")))
            skipped_counts["attributes"] += len(other_types)
        elif result["type"] != "relation":
            skipped_counts["attributes"] += 1


def _find_fragments(text: Any, value: Mapping[str, Any]) -> list[Span]:
    """Return the fragments of the span `value`. An export drops `fragments`, but keeps their joined `text`."""
    start = value["start"]
    end = value["end"]
    fragments = [(first, last) for first, last in value.get("fragments", [])]
    if fragments and (fragments[0][0], fragments[-1][1]) == (start, end):
        return fragments
    expected_text = value.get("text")
    is_comparable = isinstance(text, str) and isinstance(start, int) and isinstance(end, int)
    if is_comparable and not is_text_at_spans(text, [(start, end)], expected_text):
        return _align_words(text, start, end, value["text"].split()) or [(start, end)]
    return [(start, end)]


def _align_words(text: str, start: int, end: int, words: Sequence[str]) -> list[Span]:
    """Return fragments of `text` from `start` to `end` that consist of `words`, or [] if there are none."""
    if len(words) < 2 or not text.startswith(words[0], start) or not text.endswith(words[-1], start, end):
        return []
    last_start = end - len(words[-1])
    spans = [(start, start + len(words[0]))]
    for word in words[1:-1]:
        pattern = re.escape(word)
        match = re.compile(rf"(?<!\w){pattern}(?!\w)").search(text, spans[-1][1], last_start)
        match = match or re.compile(pattern).search(text, spans[-1][1], last_start)
        if not match:
            return []
        spans.append(match.span())
    if spans[-1][1] > last_start:
        return []
    fragments = spans[:1]
    for word_start, word_end in [*spans[1:], (last_start, end)]:
        if text[fragments[-1][1] : word_start].strip():
            fragments.append((word_start, word_end))
        else:
            fragments[-1] = (fragments[-1][0], word_end)
    return fragments


def _add_relations(
    builder: DocumentBuilder, results: Sequence[Result], summary: _ArrowSummary, skipped_counts: SkippedCounts
) -> None:
    """Add the arrows of `results`. One that differs from most of its label's is counted, and read as they are."""
    for arrow in _iter_arrows(results):
        if summary.has_labels and not arrow.get("labels"):
            skipped_counts["arrows without a label"] += 1
            continue
        direction = arrow.get("direction")
        term_ids = [arrow["from_id"], arrow["to_id"]]
        head_id, tail_id = reversed(term_ids) if direction == "left" else term_ids
        for label in arrow.get("labels") or [DEFAULT_RELATION_LABEL]:
            is_symmetric = str(label) in summary.symmetric_labels
            if direction == "bi" and not is_symmetric:
                skipped_counts[f"reverse directions of two-way {label} arrows (most are one-way)"] += 1
            elif direction != "bi" and is_symmetric:
                skipped_counts[f"directions of one-way {label} arrows (most are two-way)"] += 1
            builder.add_relation(head_id, tail_id, label, symmetric=is_symmetric, score=arrow.get("score"))
