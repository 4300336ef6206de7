"""Measure the titles, authors, years and DOIs that `convert_pdfs` finds, against a table or the ACL Anthology."""

import argparse
import csv
import re
import tarfile
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from lxml import etree

from scirel.pdf.converter import convert_pdfs
from scirel.pdf.result import ConversionOptions, ConversionResult, ConversionStatus
from scirel.pdf.text.comparison import build_comparison_key

FIELDS = ("title", "authors", "year", "doi")
type Record = dict[str, str]  # a PDF's `file` name and its `FIELDS`, with authors separated by "; "


def read_table(path: Path) -> list[Record]:
    with path.open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream, delimiter="\t"))


def read_anthology(archive_path: Path, file_names: set[str]) -> Iterator[Record]:
    """Yield the record of each of `file_names` in the Anthology's source archive."""
    with tarfile.open(archive_path) as archive:
        for member in archive:
            if not member.name.endswith(".xml"):
                continue
            for paper in etree.parse(archive.extractfile(member)).iter("paper"):
                file_name = f"{paper.findtext('url')}.pdf"
                if file_name not in file_names:
                    continue
                names = (f"{author.findtext('first', '')} {author.findtext('last')}" for author in paper.iter("author"))
                yield {
                    "file": file_name,
                    "title": "".join(paper.find("title").itertext()),
                    "authors": "; ".join(names),
                    "year": paper.getparent().findtext("meta/year"),
                    "doi": paper.findtext("doi", ""),
                }


def build_field_key(field: str, value: str) -> object:
    """Ignore case, accents and punctuation. Compare authors by the last word of each name, in order."""
    if field == "authors":
        return [build_comparison_key(name.split()[-1]) for name in value.split("; ") if name]
    return value.lower() if field == "doi" else build_comparison_key(value)


def compare_fields(record: Record, result: ConversionResult) -> Iterator[tuple[str, str, str]]:
    """Yield `(row name, outcome, predicted value)` for each field that `record` has."""
    predictions = {
        "title": result.title,
        "authors": "; ".join(result.authors),
        "year": str(result.year or ""),
        "doi": result.doi,
    }
    for field in FIELDS:
        if field not in record:
            continue
        expected = record[field]
        predicted = predictions[field]
        if not predicted:
            outcome = "empty"
        else:
            outcome = "correct" if build_field_key(field, predicted) == build_field_key(field, expected) else "wrong"
        if field == "doi":
            is_printed = bool(expected) and build_comparison_key(expected) in build_comparison_key(result.raw)
            yield "doi, printed" if is_printed else "doi, not printed", outcome, predicted
            continue
        yield field, outcome, predicted
        if field == "year" and re.search(rf"(?<!\d){expected}(?!\d)", result.raw.partition("\f")[0]):
            yield "year, on page 1", outcome, predicted


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pdf_directory", type=Path)
    parser.add_argument("truth", type=Path, help="a TSV file with the columns file and any of FIELDS, or a .tar.gz")
    parser.add_argument("--half", type=int, choices=[0, 1], help="only the PDFs whose name has this CRC-32 parity")
    parser.add_argument("--show-errors", action="store_true")
    arguments = parser.parse_args()
    if arguments.truth.suffix == ".tsv":
        records = read_table(arguments.truth)
    else:
        records = list(read_anthology(arguments.truth, {path.name for path in arguments.pdf_directory.iterdir()}))
    if arguments.half is not None:
        records = [record for record in records if zlib.crc32(record["file"].encode()) % 2 == arguments.half]

    paths = [arguments.pdf_directory / record["file"] for record in records]
    outcome_counts: dict[str, Counter[str]] = defaultdict(Counter)
    failure_count = 0
    for record, result in zip(records, convert_pdfs(paths, ConversionOptions(with_ocr=False)), strict=True):
        if result.status != ConversionStatus.OK:
            failure_count += 1
            continue
        for row_name, outcome, predicted in compare_fields(record, result):
            outcome_counts[row_name][outcome] += 1
            is_error = outcome == "wrong" or (outcome == "empty" and row_name != "doi, not printed")
            if arguments.show_errors and is_error and row_name in (*FIELDS, "doi, printed", "doi, not printed"):
                print(f"{record['file']}: {row_name}: {predicted!r}, expected {record[row_name.partition(',')[0]]!r}")
    print(f"{len(records)} PDFs, of which {failure_count} gave no text without OCR")
    print(f"{'field':<18}{'PDFs':>6}{'correct':>9}{'wrong':>7}{'empty':>7}")
    for row_name, counts in sorted(outcome_counts.items()):
        accuracy = counts["correct"] / counts.total()
        print(f"{row_name:<18}{counts.total():>6}{accuracy:>9.1%}{counts['wrong']:>7}{counts['empty']:>7}")


if __name__ == "__main__":
    main()
