"""Conversion of the corpus's PDFs in a fixed number of shards."""

import logging
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

from scirel.core.files import find_files, read_jsonl, write_lines
from scirel.core.progress import Progress
from scirel.formats.delimited import write_delimited
from scirel.pdf.converter import convert_pdfs
from scirel.pdf.result import ConversionOptions, ConversionResult, ConversionStatus
from scirel.pdf.text.paragraph_lines import format_paragraph_lines

log = logging.getLogger(__name__)


class CorpusPdf(NamedTuple):
    name: str  # unique in the corpus, and independent of the project's path
    path: Path
    year: int | None = None
    problem: str = ""  # why the download failed


def iter_user_pdfs(directories: list[str]) -> Iterator[CorpusPdf]:
    """Yield the PDFs under `directories`, each named by its directory's number and its relative path."""
    for number, directory in enumerate(directories, 1):
        for path in find_files(directory, ".pdf"):
            relative_path = path.relative_to(directory).as_posix().encode(errors="backslashreplace").decode()
            yield CorpusPdf(f"own-{number}/{relative_path}", path)


def get_shard_index(name: str, shard_count: int) -> int:
    """Hash only `name`, so that adding a PDF moves no other PDF to another shard."""
    return zlib.crc32(name.encode()) % shard_count


def convert_shard(
    pdfs: list[CorpusPdf], engine: str, timeout_seconds: float, memory_mb: int
) -> Iterator[dict[str, Any]]:
    """Yield a JSON record of the result for each of `pdfs`."""
    available_paths = [pdf.path for pdf in pdfs if not pdf.problem]
    # Captions improve the word vectors, which must not depend on whether a machine has Tesseract.
    options = ConversionOptions(engine, with_captions=True, with_ocr=False)
    results = convert_pdfs(available_paths, options, timeout_seconds=timeout_seconds, memory_mb=memory_mb)
    progress = Progress(len(pdfs))
    for number, pdf in enumerate(pdfs, 1):
        result = ConversionResult(ConversionStatus.MISSING, pdf.problem) if pdf.problem else next(results)
        log.info("%d of %d: %s: %s", number, len(pdfs), pdf.name, result.status)
        progress.advance()
        # `year` is the Anthology's, by which the corpus selects papers, and not the one that the PDF states.
        yield {"name": pdf.name, **asdict(result), "year": pdf.year, "text": format_paragraph_lines(result.text)}


def gather_shards(shard_paths: Iterable[Path], text_directory: Path, table_path: Path) -> None:
    """Write the text of each PDF to `text_directory`, and every status to the TSV file `table_path`."""
    text_directory.mkdir(parents=True, exist_ok=True)
    rows = []
    for shard_path in shard_paths:
        for record in read_jsonl(shard_path):
            if record["status"] == ConversionStatus.OK:
                write_lines(text_directory / f"{record['name'].removesuffix('.pdf')}.txt", [record["text"].rstrip()])
            word_count = len(record["text"].split())
            rows.append([record["name"], record["status"], record["pages"], word_count, record["detail"]])
    write_delimited(table_path, [["pdf", "status", "pages", "words", "detail"], *sorted(rows)], "\t")
