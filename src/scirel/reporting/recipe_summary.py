"""A recipe's `scores.txt`, which for the `paper` recipe is `ensemble_f1.txt`."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from scirel.core.schema import Schema
from scirel.reporting.text import Scores, format_class_tables, format_field, format_metrics, format_no_relation_note

Record = Mapping[str, Any]

MIN_CLASS_SIZE = 10  # the summary warns of a class with fewer examples
SETTINGS_LINE_WIDTH = 88


def format_recipe_summary(
    scores_by_set: Mapping[str, Scores],
    schema: Schema,
    metadata: Record,
    vector_summaries: Sequence[Record],
    threshold_records: Sequence[Record],
) -> Iterator[str]:
    """Yield the lines of `scores.txt`. `metadata` is from `Plan.get_run_metadata`."""
    yield f"The `{metadata['name']}` recipe on {metadata['data']}"
    for set_name, scores in scores_by_set.items():
        yield from _format_set(set_name, hide_given_terms(scores, metadata), metadata["published"].get(set_name))
    for record in threshold_records:
        yield from _format_thresholds(record)
    yield from _format_heading("How to read this")
    yield from list_metric_notes(next(iter(scores_by_set.values())), schema)
    yield from _format_provenance(metadata, vector_summaries)


def hide_given_terms(scores: Scores, metadata: Record) -> Scores:
    """Remove the term scores of a recipe that is given the gold terms, since they are 100 by construction."""
    if all(settings.get("finds_terms", True) for settings in metadata["parts"].values()):
        return scores
    return {**scores, "term_f1": None, "strict_relation_f1": None, "types": {}}


def format_set_size(scores: Scores) -> str:
    unit = "examples" if "examples" in scores else "documents"
    return f"{scores[unit]:,} {unit}"


def list_metric_notes(scores: Scores, schema: Schema) -> list[str]:
    """Return the sentences that define the metrics in `scores`."""
    if "relation_f1" in scores:
        return [
            "A term needs its span and type. A relation needs both spans, its label and its direction.",
            "A strict one needs both types too. Intervals resample documents.",
        ]
    notes = ["The official F1 is the harmonic mean of macro precision and macro recall. Intervals resample documents."]
    if schema.direction == "predict":
        notes.append("A hit needs the right direction. SemEval-2010 Task 8's own figure is the mean of per-class F1.")
    return notes + format_no_relation_note(schema.no_relation)


def _format_heading(title: str) -> list[str]:
    return ["", f"== {title} =="]


def _format_set(set_name: str, scores: Scores, published_score: str | None) -> Iterator[str]:
    yield from _format_heading(f"{set_name}: {format_set_size(scores)}")
    yield from format_metrics(scores)
    members = scores.get("members_official_f1")
    if members:
        deviation = "" if members["deviation"] is None else f" ± {members['deviation']:.1f}"
        yield format_field("Single members", f"{members['mean']:.1f}{deviation}  (official F1 of {members['count']})")
    if published_score:
        yield format_field("The paper", published_score)
    yield from format_class_tables(scores)
    if "examples" in scores:
        yield from _format_small_class_warning(scores)


def _format_small_class_warning(scores: Scores) -> list[str]:
    sizes = {name: row["examples"] for name, row in scores["classes"].items() if row["examples"]}
    if not sizes or min(sizes.values()) >= MIN_CLASS_SIZE:
        return []
    name = min(sizes, key=sizes.__getitem__)
    return [
        "",
        f"{name} has {sizes[name]} of the {scores['examples']:,} examples but 1/{len(sizes)} of the score: "
        f"each one moves macro recall by {100 / sizes[name] / len(sizes):.1f} points.",
    ]


def _format_thresholds(record: Record) -> Iterator[str]:
    yield from _format_heading(f"Relations by threshold, on the {record['dev_documents']:,} dev documents")
    for row in record["dev"]:
        suffix = " (chosen)" if row["threshold"] == record["thresholds"]["relation"] else ""
        value = f"precision {row['precision']:.1f}, recall {row['recall']:.1f}, F1 {row['f1']:.1f}"
        yield format_field(f"{row['threshold']}{suffix}", value)


def _format_provenance(metadata: Record, vector_summaries: Sequence[Record]) -> Iterator[str]:
    yield from _format_heading("Where it came from")
    yield format_field("Training data", ", ".join(metadata["train"]))
    yield format_field("Test data", ", ".join(metadata["test"]) or "none")
    for summary in vector_summaries:
        yield from _format_vectors(summary)
    for name, settings in metadata["parts"].items():
        part_name = {} if name == metadata["name"] else {"part": name}
        yield format_field("Recipe", _format_settings(part_name | settings))
    yield format_field("Seed", metadata["seed"])


def _format_vectors(summary: Record) -> Iterator[str]:
    size = f"{summary['words']:,} words, {summary['dimensions']} dimensions"
    yield format_field("Vectors", f"{size}; they cover {100 * summary['term_coverage']:.1f}% of the terms' words")
    corpus = summary.get("corpus")
    if corpus:
        documents = ", ".join(f"{count:,} {category}" for category, count in corpus["documents"].items())
        yield format_field("Corpus", f"{documents}; {corpus['tokens']:,} tokens, sha256 {corpus['sha256'][:12]}")
        yield format_field("word2vec", _format_settings(summary["word2vec"]))
    else:
        yield format_field("Vectors file", summary["file"])


def _format_settings(settings: Record) -> str:
    text = ", ".join(f"{key}={value}".replace(" ", "") for key, value in settings.items())
    indented_newline = "\n" + format_field("", "")
    return indented_newline.join(textwrap.wrap(text, SETTINGS_LINE_WIDTH))
