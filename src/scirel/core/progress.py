"""Logging a long job's percentage done and remaining time. The workflow's terminal shows the latest such line."""

import logging
import time

log = logging.getLogger(__name__)

LOG_INTERVAL_SECONDS = 5
MIN_FRACTION_DONE = 0.01  # below this, start-up time dominates the estimate
PROGRESS_MARKER = "% done, "


class Progress:
    """A counter that runs from 0 to `total`, in any unit."""

    def __init__(self, total: float) -> None:
        self.total = total
        self.completed = 0.0
        self.start_time = time.monotonic()
        self.last_log_time = self.start_time

    def advance(self, amount: float = 1) -> None:
        """Add `amount`, and log a line at most every `LOG_INTERVAL_SECONDS`."""
        self.completed += amount
        now = time.monotonic()
        can_estimate = MIN_FRACTION_DONE * self.total <= self.completed < self.total
        if can_estimate and now - self.last_log_time >= LOG_INTERVAL_SECONDS:
            self.last_log_time = now
            remaining_seconds = (now - self.start_time) * (self.total - self.completed) / self.completed
            percentage = 100 * self.completed / self.total
            log.info("%d%s%s left", percentage, PROGRESS_MARKER, format_duration(remaining_seconds))


def format_duration(seconds: float) -> str:
    """Format `seconds` as, for example, `45 s`, `12 min` or `2.5 h`."""
    if seconds < 90:
        return f"{seconds:.0f} s"
    if seconds < 90 * 60:
        return f"{seconds / 60:.0f} min"
    return f"{seconds / 3600:.1f} h"
