"""`report.html`: a recipe's scores, tables, plots and errors in one offline file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd

from scirel.evaluation.prediction_set import HEADLINE_METRICS, PredictionSet, Task
from scirel.reporting import plots
from scirel.reporting.error_analysis import iter_errors
from scirel.reporting.recipe_summary import Record, format_set_size, hide_given_terms, list_metric_notes
from scirel.reporting.text import METRIC_TITLES, select_class_tables

TEMPLATE_NAME = "page.html.jinja"
MAX_ERROR_ROWS = 2000


@dataclass(frozen=True)
class ReportData:
    """A section whose field is empty is omitted."""

    metadata: Record  # from `Plan.get_run_metadata`
    prediction_sets: Mapping[str, PredictionSet]  # by set name
    tables: Mapping[str, pd.DataFrame] = field(default_factory=dict)  # by title
    histories: Sequence[plots.History] = ()
    vector_summaries: Sequence[Record] = ()
    threshold_records: Sequence[Record] = ()
    pdf_outcomes: Sequence[Record] = ()  # the rows of `corpus/pdfs.tsv`


def render_report(data: ReportData) -> str:
    sets = data.prediction_sets
    first_name, first_set = next(iter(sets.items()))
    scores = {name: hide_given_terms(predictions.summarize(), data.metadata) for name, predictions in sets.items()}
    classified_sets = {
        name: predictions for name, predictions in sets.items() if predictions.task == Task.CLASSIFICATION
    }
    has_ensemble_sizes = any(len(predictions.members.by_ensemble_size) > 1 for predictions in sets.values())
    errors = [
        {"set": name, **error._asdict()} for name, predictions in sets.items() for error in iter_errors(predictions)
    ]

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        trim_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters |= {"format_set_size": format_set_size, "select_class_tables": select_class_tables}
    return environment.get_template(TEMPLATE_NAME).render(
        data=data,
        scores_by_set=scores,
        metric_titles=METRIC_TITLES,
        headline_metric=HEADLINE_METRICS[first_set.task],
        metric_notes=list_metric_notes(scores[first_name], first_set.schema),
        tables=[(title, _format_table(table), plots.plot_table(table)) for title, table in data.tables.items()],
        confusion_matrices={
            name: _label_confusion_matrix(predictions) for name, predictions in classified_sets.items()
        },
        learning_curves=plots.plot_learning_curves(data.histories) if any(data.histories) else None,
        ensemble_size_plot=plots.plot_ensemble_sizes(sets) if has_ensemble_sizes else None,
        errors=errors[:MAX_ERROR_ROWS],
        error_count=len(errors),
    )


def _label_confusion_matrix(predictions: PredictionSet) -> list[tuple[str, list[int]]]:
    comparison = predictions.label_comparison
    return list(zip(comparison.labels, comparison.build_confusion_matrix().tolist(), strict=True))


def _format_table(table: pd.DataFrame) -> pd.DataFrame:
    """Return the text cells for `table`, without empty columns, and with `metric` only if that varies."""
    hidden_columns = ["recipe"] if table["metric"].nunique() > 1 else ["recipe", "metric"]
    lines = table.drop(columns=hidden_columns).astype(object).fillna("").astype(str).to_dict("records")
    cells = pd.DataFrame(map(_merge_cells, lines))
    return cells.loc[:, cells.ne("").any()]


def _merge_cells(line: dict[Any, str]) -> dict[str, str]:
    """Put each score of `line` in one cell with its deviation or interval, so that the table fits the page."""

    def pop_formatted(template: str, *columns: str) -> str:
        cells = [line.pop(column, "") for column in columns]
        return template.format(*map(float, cells)) if all(cells) else ""

    merged = {
        "set": line.pop("set"),
        "row": line.pop("row"),
        "metric": line.pop("metric", "").replace("_", " "),
        "ours": pop_formatted("{:.1f}", "score") + pop_formatted(" ± {:.1f}", "deviation"),
        "95% interval": pop_formatted("{:.1f} to {:.1f}", "low", "high"),
        "the paper": pop_formatted("{:.1f}", "paper") + pop_formatted(" ± {:.1f}", "paper_deviation"),
        "gain": pop_formatted("{:+.1f} ({:.1f} to {:.1f})", "gain", "gain_low", "gain_high"),
    }
    return merged | line
