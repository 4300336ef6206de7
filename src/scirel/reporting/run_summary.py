"""The last lines that a workflow run prints: its scores, and the paths of its outputs."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from scirel.core.files import read_json
from scirel.reporting.text import Scores

MAX_LINES_PER_SECTION = 8


def format_run_summary(dataset_titles: Mapping[str, str], output_paths: Sequence[str]) -> Iterator[str]:
    """`dataset_titles` maps each `scores.json` or `cv.json` of the run to the title of its dataset."""
    for title in dict.fromkeys(dataset_titles.values()):
        paths = [Path(path) for path in sorted(dataset_titles) if dataset_titles[path] == title]
        score_lines = [line for path in paths if path.exists() for line in _format_score_file(path)]
        if score_lines:
            yield f"On {title}"
            yield from _truncate_lines(score_lines)
    if output_paths:
        yield "Made:"
        yield from _truncate_lines([f"  {path}" for path in output_paths])


def _format_score_file(path: Path) -> Iterator[str]:
    content = read_json(path)
    scores_by_set = {"cross-validated": content} if path.stem == "cv" else content
    for set_name, scores in scores_by_set.items():
        yield f"  {path.parent.name}, {set_name}: {_format_headline(scores)}"


def _format_headline(scores: Scores) -> str:
    def format_metric(name: str) -> str:
        return f"{name.removesuffix('_f1').replace('_', ' ')} F1 {scores[name]:.1f}"

    if "extraction_f1" in scores:
        return ", ".join(map(format_metric, ("extraction_f1", "official_f1")))
    if "relation_f1" in scores:
        return ", ".join(map(format_metric, ("term_f1", "relation_f1", "strict_relation_f1")))
    low, high = scores["intervals"]["official_f1"]
    exclusion = f", without `{scores['no_relation']}`" if "no_relation" in scores else ""
    return f"{format_metric('official_f1')} ({low:.1f} to {high:.1f}), {format_metric('micro_f1')}{exclusion}"


def _truncate_lines(lines: list[str]) -> list[str]:
    omitted_count = len(lines) - MAX_LINES_PER_SECTION
    return [*lines[:MAX_LINES_PER_SECTION], f"  and {omitted_count} more"] if omitted_count > 0 else lines
