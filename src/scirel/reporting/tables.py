"""Tables of recipes: a line for each metric of each row, with its interval and its paired gain over a baseline."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
import yaml

from scirel.config.experiments import TableRow
from scirel.core.errors import ScirelError
from scirel.core.files import StrPath, open_atomic, write_lines
from scirel.evaluation.bootstrap import compute_confidence_interval, resample_counts
from scirel.evaluation.metrics import compute_official_f1, round_score
from scirel.evaluation.prediction_set import PRIMARY_METRICS, PredictionSet, Task
from scirel.evaluation.summary import summarize_distribution

MEMBERS_PER_ROW = 10  # the number of runs behind each row of the paper's Table 3
CROSS_VALIDATION_SET = "cv"


class MetricEstimate(NamedTuple):
    values: np.ndarray  # one for each fold or member, or only the ensemble's
    bootstrap_means: np.ndarray  # the mean of `values` in each bootstrap sample


def build_table(rows: Sequence[TableRow], prediction_sets: Iterable[PredictionSet]) -> pd.DataFrame:
    """Build the table of `rows`. `prediction_sets` has one entry for each, and is consumed lazily."""
    estimates = {
        (row.set, row.row): estimate_metrics(row, predictions)
        for row, predictions in zip(rows, prediction_sets, strict=True)
    }
    lines = []
    for row in rows:
        baselines = estimates.get((row.set, row.against or ""), {})
        for metric_name, estimate in estimates[row.set, row.row].items():
            lines.append(_build_line(row, metric_name, estimate, baselines.get(metric_name)))
    return pd.DataFrame(lines).dropna(axis="columns", how="all")


def estimate_metrics(row: TableRow, predictions: PredictionSet) -> dict[str, MetricEstimate]:
    """Return the estimates that `row.measure` selects, by metric name."""
    evaluation = predictions.evaluation
    if row.measure == "ensemble":
        return {
            name: MetricEstimate(np.array([evaluation.compute_score(name)]), evaluation.compute_bootstrap_scores(name))
            for name in PRIMARY_METRICS[predictions.task]
        }
    if predictions.task != Task.CLASSIFICATION:
        raise ScirelError(f"row `{row.row}`: `measure: {row.measure}` needs a pair classifier, not `{row.recipe}`.")
    if row.measure == "folds":
        samples = evaluation.compute_bootstrap_scores("accuracy")
        return {"accuracy": MetricEstimate(predictions.compute_fold_accuracies(), samples)}
    members = predictions.members.by_member[:MEMBERS_PER_ROW]
    counts = np.array([predictions.label_comparison.count_by_paper(member).by_document for member in members])
    samples = compute_official_f1(resample_counts(counts)).mean(axis=1)
    return {"official_f1": MetricEstimate(compute_official_f1(counts.sum(axis=1)), samples)}


def _build_line(
    row: TableRow, metric_name: str, estimate: MetricEstimate, baseline: MetricEstimate | None
) -> dict[str, object]:
    distribution = summarize_distribution(estimate.values)
    low, high = compute_confidence_interval(estimate.bootstrap_means)
    line: dict[str, object] = {
        "set": row.set or CROSS_VALIDATION_SET,
        "row": row.row,
        "recipe": row.recipe,
        "metric": metric_name,
        "score": distribution["mean"],
        "deviation": distribution["deviation"],
        "low": low,
        "high": high,
        "paper": row.paper,
        "paper_deviation": row.paper_deviation,
        "against": row.against,
    }
    if baseline:
        gain = round_score(estimate.values.mean() - baseline.values.mean())
        gain_low, gain_high = compute_confidence_interval(estimate.bootstrap_means - baseline.bootstrap_means)
        line |= {"gain": gain, "gain_low": gain_low, "gain_high": gain_high}
    return line | {key: str(value) for key, value in row.settings.items()}


def read_table(path: StrPath) -> pd.DataFrame:
    return pd.read_csv(path, sep="\t", dtype={"set": str}, keep_default_na=False, na_values=[""])


def write_table(table: pd.DataFrame, path: StrPath) -> None:
    with open_atomic(path) as stream:
        table.to_csv(stream, sep="\t", index=False, lineterminator="\n")


def write_best_sample(
    table: pd.DataFrame, rows: Sequence[TableRow], metric_name: str, base_recipe: str, path: StrPath
) -> None:
    """Write the search sample with the highest `metric_name` as a recipe. The first of `rows` is the base."""
    base_score, *sample_scores = table.loc[table["metric"] == metric_name, "score"]
    best_score = max(sample_scores)
    best_row = rows[1 + sample_scores.index(best_score)]
    config = {"recipes": {"searched": {"base": base_recipe, **best_row.settings}}}
    lines = [
        f"# {best_row.row} scored {best_score}, against the base's {base_score}.",
        "# The best of many is partly lucky: confirm it with another `seed`.",
        yaml.safe_dump(config, sort_keys=False, default_flow_style=None).rstrip(),
    ]
    write_lines(path, lines)
