"""MEDLINE's tagged text, which PubMed exports as .nbib or .txt."""

import re
from collections import defaultdict
from collections.abc import Iterator

from scirel.formats.annotations.builder import SkippedCounts
from scirel.formats.bibliography.record import build_record
from scirel.formats.rows import DocumentResults
from scirel.formats.text import BYTE_ORDER_MARK, InputFile

START_PATTERN = re.compile(r"\s*PMID- *\d")
FIELD_PATTERN = re.compile(r"(?=[A-Z ]{4}-)(?P<tag>[A-Z]{2,4}) *-(?P<value>.*)")  # the tag is padded to 4 columns

Fields = defaultdict[str, list[str]]


def is_medline(input_file: InputFile) -> bool:
    return bool(START_PATTERN.match(input_file.leading_text))


def read_medline(input_file: InputFile, skipped_counts: SkippedCounts) -> DocumentResults:
    for location, fields in _iter_records(input_file):
        yield build_record(
            key=fields["PMID"][0],
            default_id=input_file.document_id,
            location=location,
            title=" ".join(fields["TI"] or fields["BTI"]),
            abstract="\n\n".join(fields["AB"] or fields["OAB"][:1]),
            authors=fields["FAU"] or fields["AU"] or fields["CN"],
            date=" ".join(fields["DP"]),
            doi=" ".join(value for value in fields["LID"] + fields["AID"] if value.endswith("[doi]")),
        )


def _iter_records(input_file: InputFile) -> Iterator[tuple[str, Fields]]:
    """Yield each record's location, and its values by tag. A line without a tag continues the previous value."""
    fields: Fields = defaultdict(list)
    values: list[str] = []
    location = ""
    for line_number, line in enumerate(input_file.iter_raw_lines(), 1):
        match = FIELD_PATTERN.match(line.lstrip(BYTE_ORDER_MARK))
        if match is None:
            if values and line.strip():
                values[-1] += f" {line.strip()}"
            continue
        if match["tag"] == "PMID":
            if location:
                yield location, fields
            fields = defaultdict(list)
            location = input_file.format_location(line_number)
        values = fields[match["tag"]]
        values.append(match["value"].strip())
    if location:
        yield location, fields
