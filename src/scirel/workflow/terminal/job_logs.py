"""Parsing the log files that `runner.run_job` writes."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from scirel.core.progress import PROGRESS_MARKER

# A timestamp, a level, and a message that extends to the next timestamp.
LOG_ENTRY_PATTERN = re.compile(
    r"^\d{4}-\d\d-\d\d [\d:,]+ (\w+) (.*?)(?=^\d{4}-\d\d-\d\d |\Z)", re.MULTILINE | re.DOTALL
)


class LogEntry(NamedTuple):
    level: str
    message: str


def read_log_entries(log_paths: Iterable[str]) -> list[LogEntry]:
    """Return the entries of all of `log_paths`. A file that cannot be read has none."""
    entries = []
    for log_path in log_paths:
        try:
            text = Path(log_path).read_text(encoding="utf-8", errors="replace")
        except OSError:
            continue
        entries += [LogEntry(level, message.rstrip()) for level, message in LOG_ENTRY_PATTERN.findall(text)]
    return entries


def find_latest_progress(log_paths: Iterable[str]) -> str | None:
    """Return the last message that `Progress` wrote to `log_paths`, or None if there is none."""
    messages = [entry.message for entry in read_log_entries(log_paths) if PROGRESS_MARKER in entry.message]
    return messages[-1] if messages else None
