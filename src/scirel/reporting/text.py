"""Formatting a score summary as text, for `scirel score` and `scores.txt`."""

from collections.abc import Iterator, Mapping
from typing import Any

Scores = Mapping[str, Any]  # from `scirel.evaluation.summary`

METRIC_TITLES = {
    "term_f1": "Term F1",
    "relation_f1": "Relation F1",
    "strict_relation_f1": "Strict relation F1",
    "extraction_f1": "Extraction F1",
    "undirected_extraction_f1": "The same, undirected",
    "official_f1": "Official F1 (Task 7)",
    "mean_class_f1": "Mean of per-class F1",
    "micro_f1": "Micro F1",
}
CLASS_COLUMN_TITLES = {"classes": "class", "types": "type", "labels": "label"}
COUNT_COLUMNS = ("examples", "predicted", "correct")
SCORE_COLUMNS = ("precision", "recall", "f1")
FIELD_NAME_WIDTH = 22


def format_scores(scores: Scores) -> Iterator[str]:
    """Yield the lines that `scirel score` prints."""
    yield from format_metrics(scores)
    yield from format_no_relation_note(scores.get("no_relation"))
    yield from format_class_tables(scores)


def format_metrics(scores: Scores) -> Iterator[str]:
    """Yield a line for each F1 in `scores`, with its confidence interval if `scores` has one."""
    intervals = scores.get("intervals", {})
    for name, title in METRIC_TITLES.items():
        if scores.get(name) is None:
            continue
        value = f"{scores[name]:.1f}"
        if name in intervals:
            low, high = intervals[name]
            value += f"  (95% interval {low:.1f} to {high:.1f})"
        yield format_field(title, value)


def select_class_tables(scores: Scores) -> dict[str, Any]:
    """Return the non-empty per-class tables of `scores` by key. An extractor's `labels` supersede its `classes`."""
    keys = ("types", "labels") if "labels" in scores else ("classes",)
    return {key: scores[key] for key in keys if scores[key]}


def format_class_tables(scores: Scores) -> Iterator[str]:
    """Yield each per-class table of `scores`, after a blank line."""
    for key, rows in select_class_tables(scores).items():
        title = CLASS_COLUMN_TITLES[key]
        width = max(map(len, [title, *rows]))
        yield ""
        yield title.ljust(width) + "".join(f"{column:>11}" for column in (*COUNT_COLUMNS, *SCORE_COLUMNS))
        for name, row in rows.items():
            cells = [f"{row[column]:11}" for column in COUNT_COLUMNS]
            cells += [f"{row[column]:11.1f}" for column in SCORE_COLUMNS]
            yield name.ljust(width) + "".join(cells)


def format_no_relation_note(label: str | None) -> list[str]:
    return [f"`{label}` means no relation, and is left out of every F1."] if label else []


def format_field(name: str, value: object) -> str:
    return f"{name:<{FIELD_NAME_WIDTH}}{value}"
