"""Conversion of PDFs in persistent worker processes, so that one bad PDF cannot stop the others."""

import os
import queue
import signal
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from dataclasses import dataclass
from multiprocessing.connection import Connection, Pipe
from pathlib import Path
from typing import NamedTuple

import psutil

from scirel.core.errors import ScirelError
from scirel.pdf.backends.registry import BACKENDS
from scirel.pdf.result import ConversionOptions, ConversionResult, ConversionStatus

POLL_SECONDS = 0.02
BACKLOG_PER_JOB = 32  # results that may queue behind a slow PDF
# multiprocessing would either fork a parent that has threads or rerun the parent's main module.
# Source digests follow the `from ... import` in this string.
WORKER_PROGRAM = (
    "import sys; from scirel.pdf.worker import serve_requests; serve_requests(sys.argv[1], *map(int, sys.argv[2:]))"
)
WORKER_FAILURES = (ConversionStatus.TIMEOUT, ConversionStatus.MEMORY, ConversionStatus.CRASHED)


def convert_pdfs(
    paths: Sequence[Path],
    options: ConversionOptions,
    *,
    jobs: int = 1,
    timeout_seconds: float = 120,
    memory_mb: int = 1500,
) -> Iterator[ConversionResult]:
    """Yield one result for each of `paths`, in order, from `jobs` worker processes.

    `timeout_seconds` and `memory_mb` apply to each PDF. Under OCR, `timeout_seconds` applies to each page.
    """
    if options.engine not in BACKENDS:
        raise ScirelError(f"Unknown PDF engine {options.engine!r}: choose {' or '.join(BACKENDS)}.")
    if jobs < 1 or timeout_seconds <= 0 or memory_mb <= 0:
        raise ScirelError("PDF conversion needs jobs, seconds and memory_mb above zero.")
    cancelled = threading.Event()
    idle_workers: queue.SimpleQueue[_Worker] = queue.SimpleQueue()
    for _ in range(jobs):
        idle_workers.put(_Worker(options, timeout_seconds, memory_mb, cancelled))

    def convert_in_worker(path: Path) -> ConversionResult:
        worker = idle_workers.get()
        try:
            return worker.convert_pdf(path)
        finally:
            idle_workers.put(worker)

    # Threads monitor the workers, so the limits are enforced while the caller processes a result.
    monitors = ThreadPoolExecutor(jobs)
    backlog: deque[Future[ConversionResult]] = deque()
    try:
        for path in paths:
            backlog.append(monitors.submit(convert_in_worker, path.absolute()))
            if len(backlog) == jobs * BACKLOG_PER_JOB:
                yield backlog.popleft().result()
        while backlog:
            yield backlog.popleft().result()
    finally:
        cancelled.set()
        monitors.shutdown(cancel_futures=True)
        while not idle_workers.empty():
            idle_workers.get().stop_process()


class _Subprocess(NamedTuple):
    process: subprocess.Popen[bytes]
    connection: Connection


@dataclass
class _Worker:
    """The parent's handle on one worker process, which starts on demand and is replaced when it fails."""

    options: ConversionOptions
    timeout_seconds: float
    memory_mb: int
    cancelled: threading.Event
    child: _Subprocess | None = None

    def convert_pdf(self, path: Path) -> ConversionResult:
        is_reused = self.child is not None
        self.child = self.child or _start_process(self.options.engine)
        result = self._request_conversion(path, *self.child)
        if result.status in WORKER_FAILURES:
            self.stop_process()
            if is_reused and result.status is not ConversionStatus.TIMEOUT:
                return self.convert_pdf(path)  # state from earlier PDFs may have caused the failure
        return result

    def _request_conversion(
        self, path: Path, process: subprocess.Popen[bytes], connection: Connection
    ) -> ConversionResult:
        """Send `path` to `process`, and enforce the limits until it replies."""
        deadline = time.monotonic() + self.timeout_seconds
        try:
            connection.send((path, self.options))
            while True:
                if connection.poll(POLL_SECONDS):
                    result = connection.recv()
                    if result:
                        return result
                    deadline = time.monotonic() + self.timeout_seconds  # a heartbeat
                if self.cancelled.is_set():
                    raise CancelledError
                # The parent measures memory because macOS ignores RLIMIT_AS, and PDFium aborts under it.
                if psutil.Process(process.pid).memory_info().rss > self.memory_mb * 2**20:
                    return ConversionResult(ConversionStatus.MEMORY, f"needed more than {self.memory_mb} MB")
                if time.monotonic() > deadline:
                    return ConversionResult(ConversionStatus.TIMEOUT, f"took more than {self.timeout_seconds:g} s")
        except EOFError, OSError, psutil.NoSuchProcess:
            exit_code = process.wait()
            cause = signal.strsignal(-exit_code) if exit_code < 0 else f"exit code {exit_code}"
            return ConversionResult(ConversionStatus.CRASHED, f"the reader died: {cause}")

    def stop_process(self) -> None:
        if self.child:
            self.child.process.kill()
            self.child.process.wait()
            self.child.connection.close()
            self.child = None


def _start_process(engine: str) -> _Subprocess:
    """Start a worker, and wait until it has imported the library of `engine`."""
    parent_connection, child_connection = Pipe()
    with child_connection:
        descriptor = child_connection.fileno()
        process = subprocess.Popen(
            [sys.executable, "-P", "-c", WORKER_PROGRAM, engine, str(descriptor), str(os.getpid())],
            stdin=subprocess.DEVNULL,
            pass_fds=[descriptor],
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
        )
    try:
        parent_connection.recv()
    except EOFError:
        parent_connection.close()
        raise ScirelError(f"The PDF engine {engine} did not start (exit code {process.wait()}).") from None
    return _Subprocess(process, parent_connection)
