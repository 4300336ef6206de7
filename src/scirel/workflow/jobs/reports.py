"""The jobs that write a table and the HTML report."""

import csv
from pathlib import Path

import pandas as pd

from scirel.config.experiments import TableRow
from scirel.core.files import open_text, read_json, write_lines
from scirel.evaluation.prediction_set import HEADLINE_METRICS, Task
from scirel.reporting.tables import build_table, read_table, write_best_sample, write_table
from scirel.workflow.jobs.context import JobContext
from scirel.workflow.jobs.evaluation import load_prediction_set

MEMBER_RECORD_NAME = "member.json"


def tabulate(job: JobContext) -> None:
    table = _build_job_table(job)
    write_table(table, job.get_output("table"))
    best_sample_path = job.find_output("best_sample")
    if best_sample_path:
        metric_name = HEADLINE_METRICS[Task(job.settings["row_predictions"][0]["task"])]
        write_best_sample(table, _parse_rows(job), metric_name, job.settings["search_base"], best_sample_path)


def write_report(job: JobContext) -> None:
    from scirel.reporting.page import ReportData, render_report  # imports matplotlib

    tables = {"Recipes compared": _build_job_table(job)} if job.settings["rows"] else {}
    tables.update(zip(job.settings["table_titles"], map(read_table, job.inputs["tables"]), strict=True))
    record_paths = [path / MEMBER_RECORD_NAME if path.is_dir() else path for path in job.inputs["histories"]]
    data = ReportData(
        metadata=job.settings["metadata"],
        prediction_sets={name: load_prediction_set(files) for name, files in job.settings["predictions"].items()},
        tables=tables,
        histories=[read_json(path)["history"] for path in record_paths],
        vector_summaries=[read_json(path) for path in job.inputs["vectors"]],
        threshold_records=[read_json(path) for path in job.inputs["thresholds"]],
        pdf_outcomes=[row for path in job.inputs["pdf_outcomes"] for row in _read_tsv_rows(path)],
    )
    write_lines(job.get_output("page"), [render_report(data)])


def _parse_rows(job: JobContext) -> list[TableRow]:
    return [TableRow(**values) for values in job.settings["rows"]]


def _build_job_table(job: JobContext) -> pd.DataFrame:
    return build_table(_parse_rows(job), map(load_prediction_set, job.settings["row_predictions"]))


def _read_tsv_rows(path: Path) -> list[dict[str, str]]:
    with open_text(path) as stream:
        return list(csv.DictReader(stream, delimiter="\t"))
