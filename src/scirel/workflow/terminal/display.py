"""The progress bar and the messages on standard error, and the capture of what jobs write there."""

import os
import sys
import tempfile
import threading
import time
from collections.abc import Callable

from tqdm import tqdm

from scirel.core.progress import format_duration

STDERR_DESCRIPTOR = 2
BAR_FORMAT = "{percentage:3.0f}%|{bar:20}| {n}/{total} jobs, {elapsed}{postfix}"
CLEAR_LINE_SEQUENCE = "\r\033[K"
REFRESH_INTERVAL_SECONDS = 0.5
MIN_STATUS_LINE_INTERVAL_SECONDS = 10.0
STATUS_LINE_BACKOFF_FACTOR = 1.35
MAX_WARNING_COUNT = 12
MAX_CAPTURED_BYTES = 4000


class Display:
    """The original standard error. Between `start` and `stop`, all other writes to it go to a temporary file."""

    def __init__(self) -> None:
        self.finished_job_count = 0
        self._stream = os.fdopen(os.dup(STDERR_DESCRIPTOR), "w", buffering=1, errors="backslashreplace")
        self._capture_file = tempfile.TemporaryFile()  # noqa: SIM115
        self._capture_offset = 0
        self._bar: tqdm | None = None
        self._is_refreshing = False
        self._shown_messages: set[str] = set()

    def start(self, job_count: int, describe_running_jobs: Callable[[], str]) -> None:
        """Show the progress toward `job_count` jobs, followed by the text that `describe_running_jobs` returns."""
        sys.stderr.flush()
        os.dup2(self._capture_file.fileno(), STDERR_DESCRIPTOR)
        self._bar = tqdm(
            total=job_count, file=self._stream, disable=None, leave=False, bar_format=BAR_FORMAT, dynamic_ncols=True
        )
        self._is_refreshing = True
        arguments = (self._bar, job_count, describe_running_jobs)
        threading.Thread(target=self._refresh_progress, args=arguments, daemon=True).start()

    def stop(self) -> None:
        self._is_refreshing = False
        if self._bar is not None:
            self._bar.close()
        os.dup2(self._stream.fileno(), STDERR_DESCRIPTOR)

    def show_message(self, message: str) -> None:
        """Print `message` above the bar, unless it was printed before."""
        if message not in self._shown_messages:
            self._shown_messages.add(message)
            tqdm.write(message, self._stream)

    def show_warning(self, warning: str) -> None:
        """Print `warning`, unless `MAX_WARNING_COUNT` messages precede it."""
        message = f"Warning: {warning}"
        if message in self._shown_messages or len(self._shown_messages) < MAX_WARNING_COUNT:
            self.show_message(message)
        else:
            self.show_message("More warnings are in the jobs' logs.")

    def show_interruption(self, message: str) -> None:
        """Replace the bar with `message`. This takes no lock, so a signal handler can call it."""
        self._is_refreshing = False
        prefix = CLEAR_LINE_SEQUENCE if self._stream.isatty() else ""
        os.write(self._stream.fileno(), f"{prefix}{message}\n".encode())

    def read_new_captured_lines(self) -> list[str]:
        """Return what was written to standard error since the previous call, up to the last `MAX_CAPTURED_BYTES`."""
        descriptor = self._capture_file.fileno()
        offset = max(self._capture_offset, os.fstat(descriptor).st_size - MAX_CAPTURED_BYTES)
        content = os.pread(descriptor, MAX_CAPTURED_BYTES, offset)
        self._capture_offset = offset + len(content)
        return content.decode(errors="replace").splitlines()

    def _refresh_progress(self, bar: tqdm, job_count: int, describe_running_jobs: Callable[[], str]) -> None:
        """Update `bar`. If the stream is not a TTY, print status lines at increasing intervals instead."""
        start_time = time.monotonic()
        next_line_seconds = MIN_STATUS_LINE_INTERVAL_SECONDS
        while self._is_refreshing:
            elapsed_seconds = time.monotonic() - start_time
            if not bar.disable:
                bar.n = self.finished_job_count
                bar.set_postfix_str(describe_running_jobs())
            elif elapsed_seconds > next_line_seconds:
                next_line_seconds = max(
                    next_line_seconds + MIN_STATUS_LINE_INTERVAL_SECONDS, next_line_seconds * STATUS_LINE_BACKOFF_FACTOR
                )
                counts = f"{self.finished_job_count}/{job_count} jobs"
                print(f"{counts}, {format_duration(elapsed_seconds)}, {describe_running_jobs()}", file=self._stream)
            time.sleep(REFRESH_INTERVAL_SECONDS)
