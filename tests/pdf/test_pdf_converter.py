"""Isolation, limits and cleanup of the worker processes."""

import contextlib
import signal
import subprocess
import sys
import threading
import time
import zlib

import psutil
import pytest
from pdf_support import ENGINES, FIRST, format_stream, write_pdf_objects, write_text_pdf

from scirel.core.errors import ScirelError
from scirel.pdf.converter import BACKLOG_PER_JOB, WORKER_PROGRAM, convert_pdfs
from scirel.pdf.result import ConversionOptions

WAIT_TIMEOUT_SECONDS = 30


def write_one_page_pdf(path, streams):
    """The first of `streams` is object 4, the page's content. It can draw object 5 as /X."""
    page_tree = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[3 0 R]/Count 1>>",
        b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]/Contents 4 0 R/Resources<</XObject<</X 5 0 R>>>>>>",
    ]
    return write_pdf_objects(path, page_tree + streams)


@pytest.fixture
def valid_pdf(tmp_path):
    return write_text_pdf(tmp_path / "valid.pdf", FIRST)


@pytest.fixture
def slow_pdf(tmp_path):
    """Form XObjects nested nine deep, each of which draws the next one ten times."""
    dictionary = b"/Subtype/Form/BBox[0 0 9 9]/Resources<</XObject<</X %d 0 R>>>>"
    forms = [format_stream(b"/X Do " * 10, dictionary % (number + 1)) for number in range(5, 14)]
    innermost_form = format_stream(b"q Q " * 500, b"/Subtype/Form/BBox[0 0 9 9]")
    return write_one_page_pdf(tmp_path / "slow.pdf", [format_stream(b"/X Do"), *forms, innermost_form])


def find_workers(parent_pid=None):
    workers = []
    for child in psutil.Process(parent_pid).children():
        with contextlib.suppress(psutil.Error):
            if WORKER_PROGRAM in child.cmdline():
                workers.append(child)
    return workers


def wait_for_worker(path, parent_pid=None):
    """Return the worker that has `path` open."""
    deadline = time.monotonic() + WAIT_TIMEOUT_SECONDS
    while time.monotonic() < deadline:
        for worker in find_workers(parent_pid):
            with contextlib.suppress(psutil.Error):
                if any(file.path.endswith(path.name) for file in worker.open_files()):
                    return worker
        time.sleep(0.02)
    raise TimeoutError(f"no worker opened {path}")


def test_convert_pdfs_continues_after_bad_pdfs_and_stops_its_workers(valid_pdf, tmp_path):
    (tmp_path / "html.pdf").write_text("<html>Not found</html>")
    results = convert_pdfs([tmp_path / "absent.pdf", tmp_path / "html.pdf", valid_pdf], ConversionOptions())
    assert [result.status for result in results] == ["missing", "corrupt", "ok"]
    assert not find_workers()


def test_convert_pdfs_enforces_timeout(slow_pdf, valid_pdf):
    failed, next_result = convert_pdfs([slow_pdf, valid_pdf], ConversionOptions("pdfminer"), timeout_seconds=1)
    assert (failed.status, failed.detail, next_result.text) == ("timeout", "took more than 1 s", FIRST)


@pytest.mark.parametrize("engine", ENGINES)
def test_convert_pdfs_enforces_memory_limit(engine, valid_pdf, tmp_path):
    compressor = zlib.compressobj()
    first_chunk, repeated_chunk = (
        compressor.compress(b" " * 2**20) + compressor.flush(zlib.Z_FULL_FLUSH) for _ in range(2)
    )
    stream = format_stream(first_chunk + repeated_chunk * 900, b"/Filter/FlateDecode")
    large_pdf = write_one_page_pdf(tmp_path / "large.pdf", [stream])
    failed, next_result = convert_pdfs([large_pdf, valid_pdf], ConversionOptions(engine), memory_mb=150)
    assert (failed.status, failed.detail, next_result.text) == ("memory", "needed more than 150 MB", FIRST)


def test_convert_pdfs_reports_killed_worker(slow_pdf, valid_pdf):
    killer = threading.Thread(target=lambda: wait_for_worker(slow_pdf).kill())
    killer.start()
    failed, next_result = convert_pdfs([slow_pdf, valid_pdf], ConversionOptions("pdfminer"), timeout_seconds=30)
    killer.join()
    assert (failed.status, next_result.text) == ("crashed", FIRST)
    assert signal.strsignal(signal.SIGKILL) in failed.detail


def test_convert_pdfs_is_independent_of_jobs_and_hash_seed(tmp_path, monkeypatch):
    texts = [f"This is paper {number}." for number in range(BACKLOG_PER_JOB + 5)]
    paths = [write_text_pdf(tmp_path / f"{number}.pdf", text) for number, text in enumerate(texts)]
    monkeypatch.setenv("PYTHONHASHSEED", "1")
    serial_results = list(convert_pdfs(paths, ConversionOptions()))
    monkeypatch.setenv("PYTHONHASHSEED", "2")
    assert list(convert_pdfs(paths[::-1], ConversionOptions(), jobs=2)) == serial_results[::-1]
    assert [result.text for result in serial_results] == texts


def test_convert_pdfs_stops_busy_worker_when_closed(valid_pdf, slow_pdf):
    results = convert_pdfs([valid_pdf, slow_pdf], ConversionOptions("pdfminer"))
    next(results)
    worker = wait_for_worker(slow_pdf)
    results.close()
    assert not worker.is_running()


def test_worker_neither_reruns_nor_outlives_unguarded_script(slow_pdf, tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "from pathlib import Path\n"
        "from scirel.pdf.converter import convert_pdfs\n"
        "from scirel.pdf.result import ConversionOptions\n"
        "print('started', flush=True)\n"
        f"list(convert_pdfs([Path({str(slow_pdf)!r})], ConversionOptions('pdfminer')))\n"
    )
    with subprocess.Popen([sys.executable, script], stdout=subprocess.PIPE, text=True) as parent:
        try:
            wait_for_worker(slow_pdf, parent.pid)
        finally:
            parent.kill()
        # The worker inherits the pipe, so the output ends only when the worker has also exited.
        assert parent.communicate(timeout=10)[0] == "started\n"


def test_convert_pdfs_raises_for_broken_library(valid_pdf, tmp_path, monkeypatch):
    (tmp_path / "pypdfium2.py").write_text("raise ImportError")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(ScirelError, match="did not start"):
        list(convert_pdfs([valid_pdf], ConversionOptions()))


@pytest.mark.parametrize(("engine", "jobs", "message"), [("ocr", 1, "Unknown"), ("pdfium", 0, "above zero")])
def test_convert_pdfs_rejects_invalid_settings(engine, jobs, message):
    with pytest.raises(ScirelError, match=message):
        list(convert_pdfs([], ConversionOptions(engine), jobs=jobs))
