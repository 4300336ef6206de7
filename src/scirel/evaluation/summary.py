"""An evaluation as JSON: the output of `scirel score --json`, and the content of `scores.json` and `cv.json`."""

from typing import Any

import numpy as np

from scirel.evaluation.bootstrap import compute_confidence_interval
from scirel.evaluation.counts import CountKind, Counts
from scirel.evaluation.evaluation import Evaluation, Level
from scirel.evaluation.extraction import EXTRACTION_LEVELS
from scirel.evaluation.metrics import compute_class_metrics, compute_macro_metrics, compute_micro_metrics, round_score

CLASS_TABLE_KEYS = {Level.LABEL: "classes", Level.TERM: "types", Level.RELATION: "labels"}
COUNT_KEYS = {CountKind.CORRECT: "correct", CountKind.PREDICTED: "predicted", CountKind.GOLD: "examples"}


def summarize_evaluation(evaluation: Evaluation) -> dict[str, Any]:
    """Return every score of `evaluation`, and its per-class tables."""
    summary: dict[str, Any] = {name: round_score(evaluation.compute_score(name)) for name in evaluation.iter_f1_names()}
    for level, counts in evaluation.counts.items():
        if level == Level.LABEL:
            macro = compute_macro_metrics(counts.totals)
            summary |= {"macro_precision": round_score(macro.precision), "macro_recall": round_score(macro.recall)}
        elif level == Level.EXAMPLE:
            summary["accuracy"] = round_score(evaluation.compute_score("accuracy"))
            summary["examples"] = int(counts.totals[:, CountKind.GOLD].sum())
        elif level in EXTRACTION_LEVELS:
            micro = compute_micro_metrics(counts.totals)
            summary |= {
                f"{level}_precision": round_score(micro.precision),
                f"{level}_recall": round_score(micro.recall),
            }
            summary["documents"] = len(counts.by_document)
    for level, key in CLASS_TABLE_KEYS.items():
        if level in evaluation.counts:
            summary[key] = _summarize_classes(evaluation.counts[level])
    if evaluation.no_relation:
        summary["no_relation"] = evaluation.no_relation
    return summary


def compute_intervals(evaluation: Evaluation) -> dict[str, list[float]]:
    """Return the 95% confidence interval of each F1 metric of `evaluation`."""
    return {
        name: compute_confidence_interval(evaluation.compute_bootstrap_scores(name))
        for name in evaluation.iter_f1_names()
    }


def summarize_distribution(scores: np.ndarray) -> dict[str, Any]:
    """Return the count, mean and sample standard deviation of `scores`."""
    deviation = round_score(scores.std(ddof=1)) if len(scores) > 1 else None
    return {"count": len(scores), "mean": round_score(scores.mean()), "deviation": deviation}


def _summarize_classes(counts: Counts) -> dict[str, dict[str, float]]:
    """Return the counts and scores of each class that has a gold or a predicted example."""
    table = {}
    for name, totals in zip(counts.classes, counts.totals, strict=True):
        if totals.any():
            scores = {key: round_score(value) for key, value in compute_class_metrics(totals)._asdict().items()}
            table[name] = {key: int(totals[kind]) for kind, key in COUNT_KEYS.items()} | scores
    return table
