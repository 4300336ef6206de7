"""The input formats, in detection order. Every command and the workflow select their reader here.

An entry's class says what its `read` function yields. The first entry whose `detect` function returns True is used.
"""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import KW_ONLY, dataclass
from enum import Flag, auto

from scirel.core.errors import ScirelError
from scirel.formats import (
    bioc,
    delimited,
    id_label_lines,
    jats,
    json_rows,
    markdown,
    marked_lines,
    plain_text,
    pubtator,
    task7,
    task7_lines,
    task8,
    unsupported,
    workbook,
)
from scirel.formats.annotations import brat, doccano
from scirel.formats.annotations.builder import SkippedCounts
from scirel.formats.annotations.registry import detect_record_format
from scirel.formats.bibliography import bibtex, medline, ris, table_files
from scirel.formats.label_entries import LabelEntry
from scirel.formats.rows import DocumentResults, Rows
from scirel.formats.text import InputFile


class UnsupportedFormatError(ScirelError):
    """A file is in no format that is read. In an input directory, such a file is counted and skipped."""


class ReadMode(Flag):
    """What the caller needs from a file. One file can have a different format in each mode."""

    ANNOTATED = auto()  # documents with annotations: datasets, `predict`, and the documents of `score`
    TEXT = auto()  # documents with or without annotations: `extract`, `convert` and `graph`
    LABELS = auto()  # one label per pair: `score`
    DOCUMENTS = ANNOTATED | TEXT
    ALL = DOCUMENTS | LABELS


@dataclass(frozen=True)
class _Entry:
    detect: Callable[[InputFile], bool]
    _: KW_ONLY
    modes: ReadMode = ReadMode.ALL  # the modes in which `detect` is called
    directory_suffixes: tuple[str, ...] = ()  # files with these lower-case suffixes are read from an input directory


@dataclass(frozen=True)
class DocumentFormat(_Entry):
    """`read` yields whole documents, and counts the annotations that it drops."""

    read: Callable[[InputFile, SkippedCounts], DocumentResults]


@dataclass(frozen=True)
class PairFormat(_Entry):
    """`read` yields one-sentence documents with one pair each."""

    read: Callable[[InputFile], DocumentResults]


@dataclass(frozen=True)
class RowFormat(_Entry):
    """`read` yields mappings. Each is a record of `RECORD_FORMATS`, a row with one pair, or a row with only a text."""

    read: Callable[[InputFile], Rows]
    can_contain_documents: bool = False  # if True, `score` checks whether the first row is a document


@dataclass(frozen=True)
class LabelFormat(_Entry):
    """`read` yields ids and labels without text. Its second argument is the valid Task 7 labels, or None for any."""

    read: Callable[[InputFile, Collection[str] | None], Iterator[LabelEntry | ScirelError]]


@dataclass(frozen=True)
class Refusal(_Entry):
    """A file that is recognized but not read. `explain` returns the error message, without the file's name."""

    explain: Callable[[InputFile], str]


FileFormat = DocumentFormat | PairFormat | RowFormat | LabelFormat

# The formats of papers without annotations.
PAPER_FORMATS = (
    DocumentFormat(jats.is_jats, jats.read_jats, modes=ReadMode.TEXT, directory_suffixes=(".nxml", ".xml")),
    DocumentFormat(
        markdown.is_markdown, markdown.read_markdown, modes=ReadMode.TEXT, directory_suffixes=markdown.SUFFIXES
    ),
    DocumentFormat(medline.is_medline, medline.read_medline, modes=ReadMode.TEXT, directory_suffixes=(".nbib", ".txt")),
    DocumentFormat(
        ris.is_web_of_science, ris.read_web_of_science, modes=ReadMode.TEXT, directory_suffixes=(".ciw", ".txt")
    ),
    DocumentFormat(ris.is_ris, ris.read_ris, modes=ReadMode.TEXT, directory_suffixes=(".ris",)),
    DocumentFormat(bibtex.is_bibtex, bibtex.read_bibtex, modes=ReadMode.TEXT, directory_suffixes=bibtex.SUFFIXES),
)

FILE_FORMATS: tuple[FileFormat | Refusal, ...] = (
    DocumentFormat(brat.is_brat, brat.read_brat, directory_suffixes=(".ann", ".txt")),
    DocumentFormat(pubtator.is_pubtator, pubtator.read_pubtator, directory_suffixes=(".pubtator", ".txt")),
    DocumentFormat(bioc.is_bioc, bioc.read_bioc, directory_suffixes=(".bioc", ".xml")),
    Refusal(
        unsupported.is_unannotated_file_in_directory, unsupported.explain_unannotated_file, modes=ReadMode.ANNOTATED
    ),
    DocumentFormat(brat.is_text_in_directory, brat.read_brat, modes=ReadMode.ANNOTATED),
    *PAPER_FORMATS,
    *(
        Refusal(entry.detect, unsupported.explain_missing_annotations, modes=ReadMode.ANNOTATED)
        for entry in PAPER_FORMATS
        if entry.detect is not markdown.is_markdown  # a .md file may have marked sentences
    ),
    DocumentFormat(task7.is_task7, task7.read_task7_texts, modes=ReadMode.TEXT),
    Refusal(task7.is_task7, task7.explain_missing_relations, modes=ReadMode.ANNOTATED),
    Refusal(unsupported.is_unsupported_table, unsupported.explain_unsupported_table),
    RowFormat(doccano.is_export_archive, doccano.read_export_rows, can_contain_documents=True),
    Refusal(unsupported.is_other_archive, unsupported.explain_other_archive),
    Refusal(unsupported.is_structured_text, unsupported.explain_structured_text),
    Refusal(table_files.is_other_table_in_directory, table_files.explain_other_table),
    RowFormat(workbook.is_workbook, workbook.read_workbook_rows, directory_suffixes=(".xlsx",)),
    RowFormat(json_rows.is_json, json_rows.read_predicted_json_rows, modes=ReadMode.TEXT),
    RowFormat(
        json_rows.is_json, json_rows.read_json_rows, can_contain_documents=True, directory_suffixes=(".json", ".jsonl")
    ),
    RowFormat(table_files.is_tab_delimited_export, delimited.read_delimited_rows, modes=ReadMode.TEXT),
    Refusal(unsupported.is_unknown_file, unsupported.explain_unknown_file, modes=ReadMode.TEXT),
    # In TEXT mode this claims nearly every remaining .txt file, so a structured text format must precede it.
    DocumentFormat(
        plain_text.is_plain_text,
        plain_text.read_text_document,
        modes=ReadMode.TEXT,
        directory_suffixes=plain_text.TEXT_SUFFIXES,
    ),
    RowFormat(delimited.is_delimited, delimited.read_delimited_rows, directory_suffixes=(".csv", ".tsv")),
    PairFormat(task8.is_task8, task8.read_task8, modes=ReadMode.DOCUMENTS),
    PairFormat(task8.is_marked_task8, task8.read_task8, modes=ReadMode.LABELS),
    Refusal(delimited.is_nonempty_table_file, delimited.explain_missing_header, modes=ReadMode.DOCUMENTS),
    LabelFormat(id_label_lines.is_id_label_file, id_label_lines.read_id_labels, modes=ReadMode.LABELS),
    # The fallbacks, which report each line that they cannot parse.
    RowFormat(lambda _: True, marked_lines.read_marked_lines, modes=ReadMode.DOCUMENTS),
    LabelFormat(lambda _: True, task7_lines.read_task7_labels, modes=ReadMode.LABELS),
)

DIRECTORY_SUFFIXES = frozenset(suffix for entry in FILE_FORMATS for suffix in entry.directory_suffixes)


def detect_file_format(input_file: InputFile, mode: ReadMode) -> FileFormat:
    """Return the first entry for `mode` that claims `input_file`, or raise its error if that is a `Refusal`."""
    for entry in FILE_FORMATS:
        if mode in entry.modes and entry.detect(input_file):
            if isinstance(entry, Refusal):
                raise UnsupportedFormatError(f"{input_file}: {entry.explain(input_file)}")
            return entry
    raise UnsupportedFormatError(f"{input_file}: is not in a supported format.")


def contains_documents(input_file: InputFile) -> bool:
    """Return whether `input_file`, a file or a directory, has whole documents rather than one pair or label per row."""
    if input_file.path.is_dir():
        return True
    file_format = detect_file_format(input_file, ReadMode.LABELS)
    if isinstance(file_format, RowFormat) and file_format.can_contain_documents:
        _, first_row = next(file_format.read(input_file), ("", None))
        return isinstance(first_row, Mapping) and detect_record_format(first_row) is not None
    return isinstance(file_format, DocumentFormat)
