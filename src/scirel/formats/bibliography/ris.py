"""RIS, and Web of Science's tagged text, which is a variant of it. rispy is imported on first use."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from scirel.core.errors import ScirelError
from scirel.formats.annotations.builder import SkippedCounts
from scirel.formats.bibliography.record import build_record, collapse_whitespace, parse_doi
from scirel.formats.rows import DocumentResults
from scirel.formats.text import InputFile

# Some databases write a few lines about the provider before the first record.
RIS_START_PATTERN = re.compile(r"^TY  - .*\s+^[A-Z][A-Z0-9]  -", re.MULTILINE)
# A word processor turns the separator's spaces into non-breaking ones, and its hyphen into a dash.
RIS_TAG_PATTERN = re.compile(r"\A([A-Z][A-Z0-9])\s{2}[-\u2010-\u2014]\s?")
WEB_OF_SCIENCE_START_PATTERN = re.compile(r"\s*(?:FN .*\s+VR \d|PT [A-Z]\s+(?:AU|TI) )")


class _Tags(NamedTuple):
    """The tags of each field, in order of precedence."""

    start: str
    key: tuple[str, ...]
    title: tuple[str, ...]
    abstract: tuple[str, ...]
    authors: tuple[str, ...]
    date: tuple[str, ...]
    doi: tuple[str, ...]


RIS_TAGS = _Tags(
    "TY", ("ID",), ("TI", "T1", "CT", "BT"), ("AB", "N2"), ("AU", "A1"), ("PY", "Y1", "DA"), ("DO", "DI", "M3")
)
WEB_OF_SCIENCE_TAGS = _Tags("PT", ("PM",), ("TI",), ("AB",), ("AF", "AU"), ("PY", "EA"), ("DI",))
URL_TAGS = ("UR", "L3")


def is_ris(input_file: InputFile) -> bool:
    return input_file.suffix == ".ris" or bool(RIS_START_PATTERN.search(input_file.leading_text))


def is_web_of_science(input_file: InputFile) -> bool:
    return bool(WEB_OF_SCIENCE_START_PATTERN.match(input_file.leading_text))


def read_ris(input_file: InputFile, skipped_counts: SkippedCounts) -> DocumentResults:
    from rispy import RisParser

    return _read_records(input_file, RisParser, RIS_TAGS)


def read_web_of_science(input_file: InputFile, skipped_counts: SkippedCounts) -> DocumentResults:
    from rispy import WokParser

    return _read_records(input_file, WokParser, WEB_OF_SCIENCE_TAGS)


def _read_records(input_file: InputFile, parser_class: Any, tags: _Tags) -> DocumentResults:
    list_tags = [*(tag for field_tags in tags[1:] for tag in field_tags), *URL_TAGS]
    parser = parser_class(
        mapping={tag: tag for tag in (tags.start, *list_tags)},
        list_tags=list_tags,
        delimiter_tags_mapping={},
        skip_unknown_tags=True,
    )
    records = parser.parse_lines(iter(_terminate_records(input_file, tags.start)))
    if not records:
        raise ScirelError(f"{input_file}: has no record: no line starts with the tag {tags.start}.")
    for record_number, record in enumerate(records, 1):
        key = _join_lines(record, tags.key)
        is_row_number = tags is RIS_TAGS and key.isdigit()  # EndNote's record number, which differs between libraries
        doi_urls = [url for url in _get_lines(record, URL_TAGS) if "doi.org/" in url]
        doi = parse_doi(" ".join([_join_lines(record, tags.doi), *doi_urls]))
        yield build_record(
            key="" if is_row_number and doi else key,
            default_id=f"{input_file.document_id}-{record_number}",
            location=f"{input_file}, record {record_number}",
            title=_join_lines(record, tags.title),
            abstract=_join_lines(record, tags.abstract),
            authors=_get_lines(record, tags.authors),
            date=_join_lines(record, tags.date),
            doi=doi,
        )


def _terminate_records(input_file: InputFile, start_tag: str) -> Iterable[str]:
    """Yield the non-blank lines, and an end tag after each record: rispy drops or merges a record that lacks one."""
    end_line = "ER  - "
    start_prefix = "TY  -" if start_tag == RIS_TAGS.start else f"{start_tag} "
    for raw_line in input_file.iter_raw_lines():
        line = raw_line.lstrip("\ufeff").rstrip()
        if start_tag == RIS_TAGS.start:
            line = RIS_TAG_PATTERN.sub(r"\1  - ", line)
        if line.startswith(start_prefix):
            yield end_line
        if line:
            yield line
    yield end_line


def _get_lines(record: dict[str, Any], tags: Iterable[str]) -> list[str]:
    """Return the lines of the first of `tags` that has a value in `record`."""
    return next((record[tag] for tag in tags if any(record.get(tag, ()))), [])


def _join_lines(record: dict[str, Any], tags: Iterable[str]) -> str:
    return collapse_whitespace(" ".join(_get_lines(record, tags)))
