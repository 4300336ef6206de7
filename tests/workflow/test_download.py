"""Downloads of files and of the Anthology's PDFs, from a server on the loopback interface."""

import hashlib
import logging
import socket
import stat
import threading
import zlib
from enum import Enum, auto
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from typing import NamedTuple

import pytest

from scirel.core.errors import ScirelError
from scirel.core.files import read_jsonl, write_jsonl
from scirel.workflow.downloads import transfer
from scirel.workflow.downloads.anthology_pdfs import fetch_missing_pdfs, fetch_pdfs, get_downloaded_pdf
from scirel.workflow.downloads.fetching import fetch_file, verify_checksum, verify_downloads

CONTENT = bytes(range(256)) * 400
CHECKSUM = f"sha256:{hashlib.sha256(CONTENT).hexdigest()}"
validate_content = partial(verify_checksum, checksum=CHECKSUM)


class Failure(Enum):
    NO_RESPONSE = auto()
    DISCONNECT = auto()
    TRUNCATED_BODY = auto()
    STALLED_BODY = auto()
    DIFFERENT_CONTENT = auto()
    RANGE_IGNORED = auto()


class RateLimit(NamedTuple):
    retry_after: str


class FailingHandler(BaseHTTPRequestHandler):
    """Serves `CONTENT`. Each request consumes one of `server.failures`: a `Failure`, a `RateLimit` or a status."""

    def do_GET(self):
        self.server.request_headers.append(self.headers)
        failure = self.server.failures.pop(0) if self.server.failures else None
        offset = int(self.headers.get("Range", "bytes=0-").removeprefix("bytes=").removesuffix("-"))
        if failure is Failure.NO_RESPONSE:
            self.server.stopped.wait()
        elif isinstance(failure, RateLimit):
            self.send_response(429)
            self.send_header("Retry-After", failure.retry_after)
            self.end_headers()
        elif isinstance(failure, int):
            self.send_error(failure)
        elif "missing" in self.path:
            self.send_error(404)
        elif offset >= len(CONTENT):
            self.send_error(416)
        elif failure is not Failure.DISCONNECT:
            self.send_content(0 if failure is Failure.RANGE_IGNORED else offset, failure)

    def send_content(self, offset, failure):
        is_different = failure is Failure.DIFFERENT_CONTENT or "revised" in self.path
        body = CONTENT[::-1] if is_different else CONTENT[offset:]
        self.send_response(206 if offset else 200)
        self.send_header("Content-Length", len(body))
        self.end_headers()
        is_incomplete = failure in (Failure.TRUNCATED_BODY, Failure.STALLED_BODY)
        self.wfile.write(body[: len(body) // 2] if is_incomplete else body)
        if failure is Failure.STALLED_BODY:
            self.server.stopped.wait()

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def sleep_durations(monkeypatch):
    """The delays that urllib3 requests between retries. They are recorded, and take no time."""
    durations = []
    monkeypatch.setattr("urllib3.util.retry.time", SimpleNamespace(sleep=durations.append))
    monkeypatch.setattr(transfer, "_responsive_hosts", set())
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return durations


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), FailingHandler) as server:
        server.failures = []
        server.request_headers = []
        server.stopped = threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.stopped.set()
        server.shutdown()


@pytest.fixture
def closed_url():
    with socket.socket() as unlistening_socket:
        unlistening_socket.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{unlistening_socket.getsockname()[1]}"


@pytest.fixture
def output_path(tmp_path):
    return tmp_path / "file"


def make_records(*names):
    return [{"name": name, "year": 2001, "crc32": f"{zlib.crc32(CONTENT):08x}", "problem": ""} for name in names]


@pytest.mark.parametrize("failure", [408, 429, 500, Failure.DISCONNECT, Failure.NO_RESPONSE], ids=str)
def test_fetch_file_retries_failed_request(failure, server, output_path, monkeypatch):
    monkeypatch.setattr(transfer, "READ_TIMEOUT_SECONDS", 0.5)
    monkeypatch.setattr(transfer, "MAX_FIRST_CONNECTION_RETRIES", 0)
    server.failures = [failure]
    fetch_file(server.url, output_path, validate_content)
    assert output_path.read_bytes() == CONTENT
    assert "Range" not in server.request_headers[-1]


@pytest.mark.parametrize("failure", [Failure.TRUNCATED_BODY, Failure.STALLED_BODY], ids=str)
def test_fetch_file_resumes_interrupted_body(failure, server, output_path, monkeypatch):
    monkeypatch.setattr(transfer, "READ_TIMEOUT_SECONDS", 0.5)
    server.failures = [failure]
    fetch_file(server.url, output_path, validate_content)
    assert output_path.read_bytes() == CONTENT
    assert "Range" in server.request_headers[-1]


def test_fetch_file_restarts_if_server_ignores_range(server, output_path):
    server.failures = [Failure.TRUNCATED_BODY, Failure.RANGE_IGNORED]
    fetch_file(server.url, output_path, validate_content)
    assert output_path.read_bytes() == CONTENT


def test_fetch_file_sends_user_agent(server, output_path):
    fetch_file(server.url, output_path, validate_content)
    assert "scirel" in server.request_headers[0]["User-Agent"]


@pytest.mark.parametrize(("retry_after", "expected"), [("7", [7]), ("86400", [300]), ("soon", [])])
def test_fetch_file_respects_retry_after(retry_after, expected, server, output_path, sleep_durations):
    server.failures = [RateLimit(retry_after)]
    fetch_file(server.url, output_path, validate_content)
    assert sleep_durations == expected


def test_fetch_file_logs_retries_without_warnings(server, output_path, caplog):
    caplog.set_level(logging.INFO)
    server.failures = [Failure.DISCONNECT, 503, Failure.TRUNCATED_BODY]
    fetch_file(server.url, output_path, validate_content)
    assert [record.levelname for record in caplog.records] == ["INFO"] * 3
    assert "HTTP 503; retrying in 2 s" in caplog.text


def test_fetch_file_shares_retry_limit_between_requests_and_bodies(server, output_path, sleep_durations):
    server.failures = [500, Failure.TRUNCATED_BODY] * 4
    with pytest.raises(ScirelError, match=r"\(ChunkedEncodingError\)\. Run the same command to resume"):
        fetch_file(server.url, output_path, validate_content)
    assert len(server.request_headers) == 6
    assert sleep_durations == [2, 4, 8, 16]


@pytest.mark.parametrize(
    ("failures", "message"),
    [
        ([404], "HTTP 404"),
        ([416] * 6, "HTTP 416"),
        ([500] * 6, "HTTP 500"),
        ([Failure.DISCONNECT] * 6, "ConnectionError"),
        ([Failure.DIFFERENT_CONTENT], "has changed"),
    ],
)
def test_fetch_file_leaves_no_file_after_permanent_failure(failures, message, server, output_path):
    server.failures += failures
    with pytest.raises(ScirelError, match=f"{server.url}.*{message}"):
        fetch_file(server.url, output_path, validate_content)
    assert list(output_path.parent.iterdir()) == []


def test_fetch_file_reports_read_timeout(server, output_path, monkeypatch):
    monkeypatch.setattr(transfer, "READ_TIMEOUT_SECONDS", 0.02)
    server.failures = [Failure.NO_RESPONSE] * 6
    with pytest.raises(ScirelError, match=r"\(ReadTimeout\)"):
        fetch_file(server.url, output_path, validate_content)


@pytest.mark.parametrize("partial_content", [CONTENT[:999], b"other", CONTENT], ids=["prefix", "stale", "complete"])
def test_fetch_file_recovers_from_files_of_earlier_run(partial_content, server, output_path):
    output_path.with_suffix(".part").write_bytes(partial_content)
    output_path.write_bytes(b"corrupt")
    fetch_file(server.url, output_path, validate_content)
    assert output_path.read_bytes() == CONTENT


def test_fetch_file_skips_valid_file(server, output_path):
    output_path.write_bytes(CONTENT)
    fetch_file(server.url, output_path, validate_content)
    assert server.request_headers == []


def test_fetch_file_suggests_mirror_soon_without_network(closed_url, output_path, sleep_durations):
    with pytest.raises(ScirelError, match=f"{closed_url}.*ConnectionError.*`mirror`.*`./run sample`"):
        fetch_file(closed_url, output_path, validate_content)
    assert sum(sleep_durations) < 5


def test_fetch_file_uses_all_retries_for_host_that_responded_before(server, tmp_path, sleep_durations):
    fetch_file(server.url, tmp_path / "first", validate_content)
    server.shutdown()
    server.socket.close()
    with pytest.raises(ScirelError, match="ConnectionError"):
        fetch_file(server.url, tmp_path / "second", validate_content)
    assert sleep_durations == [2, 4, 8, 16]


def test_fetch_file_does_not_download_file_missing_from_mirror(server, output_path, tmp_path):
    with pytest.raises(ScirelError, match="is not in the mirror"):
        fetch_file(server.url, output_path, validate_content, tmp_path / "mirrored")
    assert server.request_headers == []


def test_fetch_file_rejects_truncated_mirror_file(server, output_path, tmp_path):
    (tmp_path / "mirrored").write_bytes(CONTENT[:-1])
    with pytest.raises(ScirelError, match="mirrored: is truncated or has changed"):
        fetch_file(server.url, output_path, validate_content, tmp_path / "mirrored")
    assert server.request_headers == []


def test_fetch_file_makes_writable_copy_of_read_only_mirror_file(closed_url, output_path, tmp_path):
    mirror_path = tmp_path / "mirrored"
    mirror_path.write_bytes(CONTENT)
    mirror_path.chmod(0o444)
    fetch_file(closed_url, output_path, validate_content, mirror_path)
    assert output_path.stat().st_mode & stat.S_IWUSR


@pytest.mark.parametrize(
    ("name", "failures", "problem"), [("missing", [], "HTTP 404"), ("revised", [], "CRC-32"), ("a", [403], "HTTP 403")]
)
def test_fetch_pdfs_records_problem_of_unavailable_pdf(name, failures, problem, server, tmp_path):
    server.failures += failures
    (record,) = fetch_pdfs(make_records(name), server.url, tmp_path, None)
    assert problem in record["problem"]


def test_fetch_pdfs_continues_after_unavailable_pdf(server, tmp_path):
    _, record, _ = fetch_pdfs(make_records("missing", "valid", "revised"), server.url, tmp_path, None)
    assert [record] == make_records("valid")
    assert get_downloaded_pdf(record, tmp_path).path.read_bytes() == CONTENT


def test_fetch_pdfs_stops_after_consecutive_forbidden_responses(server, tmp_path):
    server.failures = [403] * 1000
    with pytest.raises(ScirelError, match="refused 5 PDFs in a row"):
        fetch_pdfs(make_records(*map(str, range(1000))), server.url, tmp_path, None)
    assert len(server.request_headers) < 500


def test_fetch_missing_pdfs_retries_skipped_pdfs(server, tmp_path):
    manifest_path = tmp_path / "pdfs.jsonl"
    records = fetch_pdfs(make_records("valid", "missing"), server.url, tmp_path / "pdf", tmp_path / "empty mirror")
    write_jsonl(manifest_path, records)
    fetch_missing_pdfs(manifest_path, server.url, None)
    assert [bool(record["problem"]) for record in read_jsonl(manifest_path)] == [False, True]


def test_fetch_missing_pdfs_keeps_manifest_if_no_retry_succeeds(server, tmp_path):
    manifest_path = tmp_path / "pdfs.jsonl"
    write_jsonl(manifest_path, fetch_pdfs(make_records("valid", "missing"), server.url, tmp_path / "pdf", None))
    modification_time = manifest_path.stat().st_mtime_ns
    fetch_missing_pdfs(manifest_path, server.url, None)
    assert manifest_path.stat().st_mtime_ns == modification_time


def test_get_downloaded_pdf_rejects_modified_file(tmp_path):
    (tmp_path / "a.pdf").write_bytes(CONTENT[:-1])
    with pytest.raises(ScirelError, match="has changed since its download"):
        get_downloaded_pdf(*make_records("a"), tmp_path)


@pytest.mark.parametrize("convert_path", [str, lambda path: path], ids=["str", "Path"])
def test_verify_downloads_rejects_modified_file(convert_path, tmp_path):
    path = tmp_path / "1.1.relations.txt"
    path.write_text("USAGE(A.1,A.2)")
    with pytest.raises(ScirelError, match=r"1\.1\.relations\.txt: has changed"):
        verify_downloads([convert_path(path)], [CHECKSUM])
