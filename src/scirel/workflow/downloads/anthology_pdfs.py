"""Fetching the ACL Anthology's PDFs over few connections, as its maintainers request."""

import logging
import zlib
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

from scirel.core.errors import ScirelError
from scirel.core.files import read_jsonl, write_jsonl
from scirel.core.progress import Progress
from scirel.corpus.anthology import AnthologyEntry
from scirel.pdf.shards import CorpusPdf
from scirel.workflow.downloads.errors import DownloadForbiddenError, DownloadUnavailableError
from scirel.workflow.downloads.fetching import fetch_file

log = logging.getLogger(__name__)

type ManifestRecord = dict[str, Any]  # `name`, `year`, `crc32`, and `problem`, which is empty for a fetched PDF

MAX_CONNECTIONS = 2
MAX_CONSECUTIVE_FORBIDDEN_RESPONSES = 5
PINNED_PAPERS_PATH = Path(__file__).with_name("pinned_papers.txt")


def select_anthology_pdfs(entries: list[AnthologyEntry], selection: str | int) -> list[ManifestRecord]:
    """Return a record for each hosted PDF in `selection`: `pinned` for the 300 pinned papers, or the last year."""
    entries_by_pdf = {entry.pdf: entry for entry in entries if entry.pdf}
    if selection == "pinned":
        selected = [entries_by_pdf[name] for name in PINNED_PAPERS_PATH.read_text(encoding="utf-8").split()]
    else:
        selected = [entry for entry in entries_by_pdf.values() if entry.year <= int(selection)]
    return [{"name": entry.pdf, "year": entry.year, "crc32": entry.crc32, "problem": ""} for entry in selected]


def fetch_pdfs(
    records: Sequence[ManifestRecord], base_url: str, output_directory: Path, mirror_directory: Path | None
) -> list[ManifestRecord]:
    """Fetch the PDF of each of `records`, and return them with `problem` set for a missing or revised PDF.

    Raise a `ScirelError` if the server at `base_url` is unreachable, or refuses consecutive requests.
    """

    def fetch_pdf(record: ManifestRecord) -> DownloadUnavailableError | None:
        file_name = f"{record['name']}.pdf"
        validate = partial(_verify_crc32, expected_crc32=record["crc32"])
        mirror_path = mirror_directory / file_name if mirror_directory else None
        try:
            fetch_file(f"{base_url}/{file_name}", output_directory / file_name, validate, mirror_path)
        except DownloadUnavailableError as error:
            return error
        return None

    updated_records = []
    forbidden_count = 0
    progress = Progress(len(records))
    pool = ThreadPoolExecutor(MAX_CONNECTIONS)
    try:
        for record, error in zip(records, pool.map(fetch_pdf, records), strict=True):
            forbidden_count = forbidden_count + 1 if isinstance(error, DownloadForbiddenError) else 0
            if forbidden_count == MAX_CONSECUTIVE_FORBIDDEN_RESPONSES:
                raise ScirelError(
                    f"{base_url}: refused {forbidden_count} PDFs in a row (HTTP 403). Run again later to resume."
                )
            updated_records.append(record | {"problem": str(error or "")})
            progress.advance()
    finally:
        pool.shutdown(cancel_futures=True)
    problems = [record["problem"] for record in updated_records if record["problem"]]
    if problems:
        log.warning("Skipped %d PDFs, which `fetch` tries again. The first: %s", len(problems), problems[0])
    return updated_records


def fetch_missing_pdfs(manifest_path: Path, base_url: str, mirror_directory: Path | None) -> None:
    """Retry the skipped PDFs. `manifest_path` is rewritten only if one succeeds, since that reruns the corpus."""
    records = list(read_jsonl(manifest_path))
    skipped_records = [record for record in records if record["problem"]]
    retried_records = fetch_pdfs(skipped_records, base_url, manifest_path.with_name("pdf"), mirror_directory)
    recovered_records = {record["name"]: record for record in retried_records if not record["problem"]}
    if recovered_records:
        write_jsonl(manifest_path, (recovered_records.get(record["name"], record) for record in records))


def get_downloaded_pdf(record: ManifestRecord, pdf_directory: Path) -> CorpusPdf:
    """Return the PDF of `record`. A deleted or modified file is an error, as it would silently shrink the corpus."""
    pdf = CorpusPdf(record["name"], pdf_directory / f"{record['name']}.pdf", record["year"], record["problem"])
    if not record["problem"]:
        try:
            _verify_crc32(pdf.path, record["crc32"])
        except (DownloadUnavailableError, FileNotFoundError) as error:
            raise ScirelError(
                f"{pdf.path}: is missing or has changed since its download. "
                "Fetch it again with `--forcerun download_pdfs`."
            ) from error
    return pdf


def _verify_crc32(path: Path, expected_crc32: str) -> None:
    """An empty `expected_crc32` accepts any content."""
    if not expected_crc32:
        return
    actual_crc32 = f"{zlib.crc32(path.read_bytes()):08x}"
    if actual_crc32 != expected_crc32:
        raise DownloadUnavailableError(f"its CRC-32 is {actual_crc32}, not the pinned {expected_crc32}")
