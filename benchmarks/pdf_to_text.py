"""Time PDF conversion on one core: plain pdfminer.six against `convert_pdfs` with each engine."""

import argparse
import logging
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from pdfminer.high_level import extract_text
from pdfminer.layout import LAParams

from scirel.pdf.converter import convert_pdfs
from scirel.pdf.result import ConversionOptions


def run_plain_pdfminer(paths: list[Path]) -> Iterator[str]:
    """Yield a status for each of `paths`."""
    for path in paths:
        try:
            extract_text(path, laparams=LAParams(all_texts=True))
        except Exception:
            yield "failed"
        else:
            yield "ok"


def run_converter(paths: list[Path], engine: str) -> Iterator[str]:
    """Yield a status for each of `paths`. The time includes the start of the worker."""
    for result in convert_pdfs(paths, ConversionOptions(engine, with_ocr=False)):
        yield result.status


def parse_pdf_paths() -> list[Path]:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pdf_dir", type=Path)
    parser.add_argument("--limit", type=int, metavar="N", help="time N PDFs, evenly spaced in the directory")
    arguments = parser.parse_args()
    paths = sorted(arguments.pdf_dir.glob("*.pdf"))
    if not paths:
        parser.error(f"{arguments.pdf_dir} contains no PDF")
    if arguments.limit is None:
        return paths
    if arguments.limit < 1:
        parser.error("--limit must be at least 1")
    sample_size = min(arguments.limit, len(paths))
    return [paths[index * len(paths) // sample_size] for index in range(sample_size)]


def main() -> None:
    paths = parse_pdf_paths()
    logging.disable()
    for path in paths:
        path.read_bytes()  # warms the page cache for the first method

    # Generators, so each method runs while it is timed.
    statuses_by_method = {
        "bare pdfminer.six": run_plain_pdfminer(paths),
        "convert_pdfs, pdfminer": run_converter(paths, "pdfminer"),
        "convert_pdfs, pdfium": run_converter(paths, "pdfium"),
    }
    print(f"{f'{len(paths)} PDFs':<24}{'s a paper':>10}{'ratio':>8}  outcomes")
    baseline_seconds = None
    for method, statuses in statuses_by_method.items():
        start_time = time.perf_counter()
        status_counts = Counter(statuses)
        seconds_per_pdf = (time.perf_counter() - start_time) / len(paths)
        baseline_seconds = baseline_seconds or seconds_per_pdf
        summary = ", ".join(f"{count} {status}" for status, count in status_counts.most_common())
        print(f"{method:<24}{seconds_per_pdf:>10.3f}{baseline_seconds / seconds_per_pdf:>7.1f}x  {summary}", flush=True)


if __name__ == "__main__":
    main()
