"""An HTTP download that resumes a partial file.

`urllib3.Retry` retries a request until the response headers arrive. It does not cover a streamed body, so
`download_url` repeats an interrupted transfer with a `Range` header, and counts that against the same `Retry`.
"""

import logging
from http import HTTPStatus
from pathlib import Path
from urllib.parse import urlsplit

import requests
from requests.adapters import HTTPAdapter
from urllib3 import BaseHTTPResponse, Retry
from urllib3.exceptions import InvalidHeader, MaxRetryError, ReadTimeoutError

from scirel.core.errors import ScirelError
from scirel.workflow.downloads.errors import DownloadForbiddenError, DownloadUnavailableError

log = logging.getLogger(__name__)

HEADERS = {"User-Agent": "scirel (a pipeline for SemEval-2018 Task 7)", "Accept-Encoding": "identity"}
RETRYABLE_STATUSES = frozenset({HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS, *range(500, 600)})
MAX_RETRIES = 5
MAX_FIRST_CONNECTION_RETRIES = 2  # for a host that has never responded, so that a machine with no network fails soon
BACKOFF_FACTOR_SECONDS = 1.0
MAX_RETRY_AFTER_SECONDS = 300
CONNECT_TIMEOUT_SECONDS = 3
READ_TIMEOUT_SECONDS = 20
BYTES_PER_CHUNK = 2**14

_responsive_hosts: set[str] = set()


class _DownloadRetry(Retry):
    """A `Retry` that logs each retry at level INFO, and ignores a malformed `Retry-After` header."""

    def sleep(self, response: BaseHTTPResponse | None = None) -> None:
        attempt = self.history[-1]
        cause = type(attempt.error).__name__ if attempt.error else f"HTTP {attempt.status}"
        retry_after = self.get_retry_after(response) if response else None
        log.info("%s: %s; retrying in %.0f s", attempt.url, cause, retry_after or self.get_backoff_time())
        super().sleep(response)

    def parse_retry_after(self, retry_after: str) -> float:
        try:
            return super().parse_retry_after(retry_after)
        except InvalidHeader:
            return 0


def download_url(url: str, partial_path: Path) -> None:
    """Write the content of `url` to `partial_path`, continuing after any bytes that the file already has."""
    # urllib3 logs a retry as a warning, which the terminal would show even if the download then succeeds.
    logging.getLogger("urllib3.connectionpool").setLevel(logging.ERROR)
    host = urlsplit(url).netloc
    retry = _build_retry(is_host_responsive=host in _responsive_hosts)
    while True:
        with requests.Session() as session:
            response = _request_remaining_bytes(session, url, partial_path, retry)
            _responsive_hosts.add(host)
            try:
                _write_response(response, url, partial_path)
                return
            except requests.RequestException as error:
                retry = _count_failed_transfer(response, url, error)
            finally:
                response.close()
        retry.sleep()


def _build_retry(is_host_responsive: bool) -> Retry:
    max_connection_retries = None if is_host_responsive else MAX_FIRST_CONNECTION_RETRIES
    return _DownloadRetry(
        total=MAX_RETRIES,
        connect=max_connection_retries,
        other=max_connection_retries,  # TLS and proxy errors
        status_forcelist=RETRYABLE_STATUSES,
        raise_on_status=False,
        backoff_factor=BACKOFF_FACTOR_SECONDS,
        retry_after_max=MAX_RETRY_AFTER_SECONDS,
    )


def _request_remaining_bytes(
    session: requests.Session, url: str, partial_path: Path, retry: Retry
) -> requests.Response:
    for prefix in ("http://", "https://"):
        session.mount(prefix, HTTPAdapter(max_retries=retry))
    offset = partial_path.stat().st_size if partial_path.exists() else 0
    headers = HEADERS | ({"Range": f"bytes={offset}-"} if offset else {})
    try:
        return session.get(url, headers=headers, stream=True, timeout=(CONNECT_TIMEOUT_SECONDS, READ_TIMEOUT_SECONDS))
    except requests.RequestException as error:
        raise _build_download_error(url, _describe_request_error(error)) from error


def _write_response(response: requests.Response, url: str, partial_path: Path) -> None:
    """Write the body of `response` to `partial_path`. A `RequestException` means that another request can succeed."""
    status = response.status_code
    if response.ok:
        with partial_path.open("ab" if status == HTTPStatus.PARTIAL_CONTENT else "wb") as stream:
            stream.writelines(response.iter_content(BYTES_PER_CHUNK))
    elif status == HTTPStatus.RANGE_NOT_SATISFIABLE:  # the partial file is at least as long as the remote file
        partial_path.unlink(missing_ok=True)
        response.raise_for_status()
    elif status in RETRYABLE_STATUSES:  # the adapter has used every retry
        raise _build_download_error(url, f"HTTP {status}")
    else:
        error_class = DownloadForbiddenError if status == HTTPStatus.FORBIDDEN else DownloadUnavailableError
        raise error_class(f"{url}: the server answers HTTP {status}")


def _count_failed_transfer(response: requests.Response, url: str, error: requests.RequestException) -> Retry:
    """Return the `Retry` of `response` with `error` counted. Raise a `ScirelError` if no retry remains."""
    retry: Retry = response.raw.retries.new(connect=None, other=None)  # the host has now responded
    try:
        return retry.increment("GET", url, error=error)
    except MaxRetryError:
        raise _build_download_error(url, _describe_request_error(error)) from error


def _describe_request_error(error: requests.RequestException) -> str:
    if isinstance(error, requests.HTTPError) and error.response is not None:
        return f"HTTP {error.response.status_code}"
    # requests reports a read timeout that has used every retry as a `ConnectionError`.
    if isinstance(error.__context__, MaxRetryError) and isinstance(error.__context__.reason, ReadTimeoutError):
        return requests.ReadTimeout.__name__
    return type(error).__name__


def _build_download_error(url: str, cause: str) -> ScirelError:
    return ScirelError(
        f"Cannot download {url} ({cause}). Run the same command to resume. With no network, set the "
        "config key `mirror` to a directory that holds the inputs, or try `./run sample`, which needs none."
    )
