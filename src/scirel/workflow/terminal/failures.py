"""A failed job or group, as Snakemake's `JOB_ERROR` and `GROUP_ERROR` records describe it."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from typing import Any, Self

from snakemake_interface_executor_plugins.executors.base import AbstractExecutor

EXECUTOR_MESSAGE_FIELD = "executor_message"
MAX_EXECUTOR_MESSAGE_LINES = 6
MAX_CAPTURED_LINES = 12

_report_job_error = AbstractExecutor.report_job_error


def forward_executor_messages() -> None:
    """Make each executor add its message, such as the scheduler's error, to the record as `EXECUTOR_MESSAGE_FIELD`.

    Snakemake discards `msg` for a group, but copies every other keyword argument into the record.
    """

    def report_job_error(self: AbstractExecutor, job_info: Any, msg: str | None = None, **fields: Any) -> None:
        _report_job_error(self, job_info, msg, **fields, **{EXECUTOR_MESSAGE_FIELD: msg})

    AbstractExecutor.report_job_error = report_job_error


@dataclass(frozen=True)
class Failure:
    rules: list[str]
    log_paths: list[str]  # the jobs' logs, and the scheduler's if the executor names it
    executor_message: str
    scheduler_job_id: str | None

    @classmethod
    def from_job_fields(cls, fields: Mapping[str, Any]) -> Self:
        return cls._from_details([fields["rule_name"]], fields["log"], fields["aux"])

    @classmethod
    def from_group_fields(cls, fields: Mapping[str, Any]) -> Self:
        jobs = fields["job_error_info"]
        log_paths = [*fields["aux_logs"], *(path for job in jobs for path in job["log"])]
        return cls._from_details(sorted({job["rule_name"] for job in jobs}), log_paths, fields)

    @classmethod
    def _from_details(cls, rules: list[str], log_paths: list[str | None], details: Mapping[str, Any]) -> Self:
        executor_message = details.get(EXECUTOR_MESSAGE_FIELD) or ""
        return cls(rules, [path for path in log_paths if path], executor_message, details.get("external_jobid"))

    @property
    def is_submission_error(self) -> bool:
        """Whether the job never reached the scheduler's queue. Only a cluster executor has a message."""
        return bool(self.executor_message) and self.scheduler_job_id is None

    def format_message(self, captured_lines: list[str]) -> str:
        """Describe a failure that no log explains. `captured_lines` are the latest lines of standard error."""
        if self.is_submission_error:
            summary = "the job could not be submitted."
        elif self.scheduler_job_id:
            summary = f"the cluster job {self.scheduler_job_id} did not complete."
        else:
            summary = "the job failed, or was killed."
        log_paths = [] if self.is_submission_error else [path for path in self.log_paths if _has_content(path)]
        # The indented lines after the scheduler's error repeat the whole submit command.
        executor_lines = list(takewhile(lambda line: not line.startswith(" "), self.executor_message.splitlines()))
        lines = [
            " ".join([f"Error in {', '.join(self.rules)}: {summary}", *log_paths]),
            *executor_lines[:MAX_EXECUTOR_MESSAGE_LINES],
            *(line for line in captured_lines[-MAX_CAPTURED_LINES:] if "WARNING" not in line),
        ]
        return "\n".join(lines)


def _has_content(path: str) -> bool:
    try:
        return Path(path).stat().st_size > 0
    except OSError:
        return False
