"""The logging handler that replaces Snakemake's stream handler.

It selects records by their `LogEvent`, their fields and the phase of the run, and never by their text. It is not
a logger plugin, since Snakemake loads one only from a separately installed package, and only with `--logger`.
"""

import atexit
import logging
import signal
import subprocess
import sys
from enum import Enum, auto
from types import FrameType
from typing import Any, NamedTuple

from snakemake_interface_logger_plugins.common import LogEvent

from scirel.workflow.terminal.display import Display
from scirel.workflow.terminal.failures import Failure, forward_executor_messages
from scirel.workflow.terminal.job_logs import find_latest_progress, read_log_entries

DEFAULT_HANDLER_NAME = "DefaultStreamHandler"
STARTUP_EVENTS = frozenset(
    {
        LogEvent.WORKFLOW_STARTED,
        LogEvent.RESOURCES_INFO,
        LogEvent.RUN_INFO,
        LogEvent.JOB_STARTED,
        LogEvent.JOB_INFO,
        LogEvent.GROUP_INFO,
    }
)
# Some of Snakemake's records have no event, and only the function that logs them identifies them.
EXECUTE_FUNCTION = "execute"
STARTUP_FUNCTIONS = frozenset({"execute_workflow", "_build_dag", EXECUTE_FUNCTION})
SCHEDULER_FUNCTION = "schedule"

MAX_POLLED_JOBS = 4
INTERRUPTED_EXIT_CODE = 130


class Phase(Enum):
    STARTING = auto()
    RUNNING = auto()
    FAILED = auto()
    INTERRUPTED = auto()


class Job(NamedTuple):
    rule: str
    log_paths: list[str]


def _index_jobs(job_fields: list[dict[str, Any]]) -> dict[int, Job]:
    return {fields["jobid"]: Job(fields["rule_name"], fields["log"]) for fields in job_fields}


def install_terminal_handler(logger: logging.Logger, output_settings: Any) -> TerminalHandler | None:
    """Replace the stream handler of `logger`, unless `output_settings` or a logger plugin select another output."""
    options = ("dryrun", "verbose", "quiet", "printshellcmds", "debug_dag")
    if any(getattr(output_settings, option) for option in options):
        return None
    for handler in logger.handlers:
        if handler.name == DEFAULT_HANDLER_NAME:
            forward_executor_messages()
            terminal_handler = TerminalHandler(handler)
            logger.removeHandler(handler)
            logger.addHandler(terminal_handler)
            return terminal_handler
    return None


class TerminalHandler(logging.Handler):
    """Shows progress and the jobs' warnings and errors. Until `start`, `default_handler` prints what is shown."""

    def __init__(self, default_handler: logging.Handler) -> None:
        super().__init__()
        self._default_handler = default_handler
        self._display = Display()
        self._phase = Phase.STARTING
        self._running_jobs: dict[int, Job] = {}
        self._has_reported_error = False
        self._deferred_record: logging.LogRecord | None = None
        self._previous_sigint_handler = signal.signal(signal.SIGINT, self._handle_sigint)

    def start(self, job_count: int) -> None:
        """Show a bar for `job_count` jobs. Their standard error appears only if one fails with no logged error."""
        self._phase = Phase.RUNNING
        atexit.register(self._display.stop)
        self._display.start(job_count, self._describe_running_jobs)

    def stop(self, has_failed: bool = False) -> None:
        """Remove the bar. `has_failed` also hides the exception that Snakemake then raises for the whole run."""
        if has_failed and self._phase is Phase.RUNNING:
            self._phase = Phase.FAILED
        self._display.stop()

    def emit(self, record: logging.LogRecord) -> None:
        event = getattr(record, "event", None)
        if self._phase is Phase.STARTING:
            self._handle_startup_record(record, event)
        elif self._phase is not Phase.INTERRUPTED:
            self._handle_run_record(record, event)

    def close(self) -> None:
        if self._deferred_record is not None and self._phase is Phase.STARTING:
            self._default_handler.handle(self._deferred_record)
            self._deferred_record = None
        super().close()

    def _handle_startup_record(self, record: logging.LogRecord, event: LogEvent | None) -> None:
        is_routine = event in STARTUP_EVENTS or record.funcName in STARTUP_FUNCTIONS
        if record.levelno > logging.INFO or not is_routine:
            self._default_handler.handle(record)
        elif event is None and record.funcName == EXECUTE_FUNCTION:
            self._deferred_record = record  # if no event follows, this reports that all targets are up to date
        else:
            self._deferred_record = None

    def _handle_run_record(self, record: logging.LogRecord, event: LogEvent | None) -> None:
        fields = vars(record)
        match event:
            case LogEvent.JOB_INFO:
                self._running_jobs |= _index_jobs([fields])
            case LogEvent.JOB_FINISHED if fields["job_id"] in self._running_jobs:
                self._show_job_log(self._running_jobs.pop(fields["job_id"]))
            case LogEvent.PROGRESS:
                self._display.finished_job_count = fields["done"]
            case LogEvent.GROUP_ERROR:
                self._show_failure(Failure.from_group_fields(fields), _index_jobs(fields["job_error_info"]))
            case LogEvent.JOB_ERROR:
                if not fields["indent"]:  # an indented record repeats one job of the preceding `GROUP_ERROR`
                    self._show_failure(Failure.from_job_fields(fields), _index_jobs([fields]))
            case _ if record.levelno > logging.INFO and not self._is_redundant_error(record, event):
                self._display.show_message(record.getMessage().strip())
        if event in (LogEvent.JOB_ERROR, LogEvent.ERROR):
            self._has_reported_error = True

    def _is_redundant_error(self, record: logging.LogRecord, event: LogEvent | None) -> bool:
        """Return whether `record` only repeats a failure that another record reports with its cause."""
        if event is not LogEvent.ERROR:
            is_scheduler_error = record.levelno == logging.ERROR and record.funcName == SCHEDULER_FUNCTION
            return is_scheduler_error and self._has_reported_error
        if self._phase is Phase.FAILED:
            return True
        # A script's exit status is wrapped in a `RuleException`, which Snakemake logs from an `except` block.
        wrapped_exception = getattr(sys.exception(), "__context__", None)
        is_rule_exception = vars(record).get("exception") == "RuleException"
        return is_rule_exception and isinstance(wrapped_exception, subprocess.CalledProcessError)

    def _show_job_log(self, job: Job) -> bool:
        """Show the warnings and errors in the logs of `job`, and return whether there is an error."""
        has_error = False
        for entry in read_log_entries(job.log_paths):
            if entry.level == "WARNING":
                self._display.show_warning(entry.message)
            elif entry.level != "INFO":
                self._display.show_message(f"Error in {job.rule}: {entry.message}")
                has_error = True
        return has_error

    def _show_failure(self, failure: Failure, jobs: dict[int, Job]) -> None:
        """Show the errors that `jobs` logged. Without one, show what the executor and standard error report."""
        for job_id in jobs:
            self._running_jobs.pop(job_id, None)
        # A job that was not submitted can still have the log of an earlier run.
        has_errors = [] if failure.is_submission_error else [self._show_job_log(job) for job in jobs.values()]
        if not any(has_errors):
            self._display.show_message(failure.format_message(self._display.read_new_captured_lines()))

    def _describe_running_jobs(self) -> str:
        """Return the rule and progress of the oldest job that logs its progress, else the oldest job's rule."""
        jobs = list(self._running_jobs.values())
        for job in jobs[:MAX_POLLED_JOBS]:
            progress = find_latest_progress(job.log_paths)
            if progress:
                return f"{job.rule}: {progress}"
        return jobs[0].rule if jobs else "waiting"

    def _handle_sigint(self, signal_number: int, frame: FrameType | None) -> None:
        previous_phase = self._phase
        self._phase = Phase.INTERRUPTED
        if previous_phase is not Phase.INTERRUPTED:
            self._display.show_interruption("Stopped. The same command goes on from here.")
        if previous_phase is Phase.STARTING:
            sys.exit(INTERRUPTED_EXIT_CODE)
        if callable(self._previous_sigint_handler):
            self._previous_sigint_handler(signal_number, frame)
