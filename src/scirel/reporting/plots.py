"""The report's plots, as inline SVG."""

import io
from collections.abc import Mapping, Sequence

import matplotlib
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from scirel.evaluation.prediction_set import PredictionSet
from scirel.reporting.tables import CROSS_VALIDATION_SET

History = Sequence[Mapping[str, float]]  # a member's record of each epoch

MEASURED_COLOR = "#1f6fb2"
PUBLISHED_COLOR = "#d1600a"
MAX_PLOTTED_ROWS = 25
CURVE_TITLES = {
    "loss": "training loss",
    "accuracy": "held-out accuracy",
    "micro_f1": "held-out micro F1",
    "relation_f1": "held-out relation F1",
}

# Labels are never parsed as math, and the SVG output is deterministic.
matplotlib.rcParams.update(
    {
        "text.parse_math": False,
        "svg.fonttype": "none",
        "svg.hashsalt": "scirel",
        "font.size": 9,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "figure.constrained_layout.use": True,
        "legend.frameon": False,
    }
)


def plot_table(table: pd.DataFrame) -> str:
    """Plot each score of `table` with its interval and the published score, in a panel for each set and metric."""
    panels = {key: _select_plotted_rows(rows) for key, rows in table.groupby(["set", "metric"], sort=False)}
    canvas = Figure((9, 1.2 + 0.25 * max(map(len, panels.values()))))
    panel_axes = canvas.subplots(1, len(panels), squeeze=False)[0]
    for axes, ((set_name, metric_name), rows) in zip(panel_axes, panels.items(), strict=True):
        axes.hlines(rows["row"], rows["low"], rows["high"], color=MEASURED_COLOR, alpha=0.4)
        axes.plot(rows["score"], rows["row"], "o", color=MEASURED_COLOR, label="ours, with its 95% interval")
        if "paper" in rows:
            axes.plot(rows["paper"], rows["row"], "D", color=PUBLISHED_COLOR, markersize=5, label="the paper")
        axes.set_title("cross-validation" if set_name == CROSS_VALIDATION_SET else set_name)
        axes.set_xlabel(metric_name.replace("_", " "))
        axes.set_ylim(len(rows) - 0.5, -0.5)
        if axes is not panel_axes[0] and rows["row"].tolist() == next(iter(panels.values()))["row"].tolist():
            axes.tick_params(labelleft=False)
    canvas.legend(*panel_axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return _render_svg(canvas)


def _select_plotted_rows(rows: pd.DataFrame) -> pd.DataFrame:
    """Of more than `MAX_PLOTTED_ROWS`, keep the first, which is the baseline, and the highest scores."""
    if len(rows) <= MAX_PLOTTED_ROWS:
        return rows
    return pd.concat([rows[:1], rows[1:].nlargest(MAX_PLOTTED_ROWS - 1, "score")])


def plot_learning_curves(histories: Sequence[History]) -> str:
    """Plot a panel for each quantity in `histories`, with a line for each member."""
    canvas = Figure((9, 2.8))
    keys = [key for key in CURVE_TITLES if any(key in epoch for history in histories for epoch in history)]
    opacity = max(0.15, 1 / len(histories))
    for axes, key in zip(canvas.subplots(1, len(keys), squeeze=False)[0], keys, strict=True):
        for history in histories:
            points = [(epoch["epoch"], epoch[key]) for epoch in history if key in epoch]
            style = ".-" if len(points) < 10 else "-"
            axes.plot(*np.transpose(points), style, color=MEASURED_COLOR, alpha=opacity, linewidth=1)
        _label_axes(axes, "epoch", CURVE_TITLES[key])
    return _render_svg(canvas)


def plot_ensemble_sizes(prediction_sets: Mapping[str, PredictionSet]) -> str:
    """Plot the official F1 against the number of members, with a line for each of `prediction_sets`."""
    canvas = Figure((9, 2.8))
    axes = canvas.subplots()
    for name, predictions in prediction_sets.items():
        labels_by_size = predictions.members.by_ensemble_size
        scores = predictions.label_comparison.compute_official_f1(list(labels_by_size.values()))
        axes.plot(list(map(int, labels_by_size)), scores, "o-", label=name)
    _label_axes(axes, "members", "official F1")
    axes.legend()
    return _render_svg(canvas)


def _label_axes(axes: Axes, x_label: str, y_label: str) -> None:
    axes.set(xlabel=x_label, ylabel=y_label)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))


def _render_svg(canvas: Figure) -> str:
    stream = io.StringIO()
    canvas.savefig(stream, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    document = stream.getvalue()
    return document[document.index("<svg") :]
