"""Formats that are recognized but not read."""

import re
import zipfile

from scirel.formats.delimited import DELIMITERS_BY_SUFFIX
from scirel.formats.markers import has_markers
from scirel.formats.plain_text import has_marked_sentences, has_text_suffix
from scirel.formats.text import InputFile
from scirel.formats.workbook import ZIP_SIGNATURE
from scirel.formats.xml_files import get_root_tag

UNSUPPORTED_TABLE_SUFFIXES = (".xls", ".ods", ".parquet")
DATASET_SUFFIXES = (".ann", ".txt", ".json", ".jsonl")  # besides those of PubTator and BioC
SAVE_AS_TEXT = "Save it as PDF or plain text."
EXPORT_AS_RIS = "Export the records as RIS."
XML_HINT = "The supported XML formats are JATS, BioC and Task 7's."
ANNOTATION_HINT = "Convert it to brat, BioC XML or JSON Lines."
# Each format's pattern at the start of a file, its description, and a hint.
SIGNATURES = (
    (re.compile(r"#FORMAT=WebAnno TSV"), "WebAnno TSV", ANNOTATION_HINT),
    (
        re.compile(
            r"\s*-DOCSTART-|(?:#.*\n)*+1(?:\t[^\t\n]+){9}\n2\t|(?:\S+(?:[ \t]\S+){0,3}[ \t](?:O|[BIES]-\S+)\n+){5}"
        ),
        "CoNLL, with one token per line",
        ANNOTATION_HINT,
    ),
    (re.compile(r"(?:\s*+%.*+)*+\s*\\(?:documentclass|documentstyle|begin\{document)"), "LaTeX", "Give its PDF."),
    (re.compile(r"\{\\rtf"), "RTF", SAVE_AS_TEXT),
    (re.compile(r"\s*%0 \w.*\n%\w "), "EndNote's tagged format", EXPORT_AS_RIS),
    (re.compile(r"\s*RT \w.*\n(?:[A-Z][A-Z0-9] .*\n){3}"), "RefWorks' tagged format", EXPORT_AS_RIS),
    (re.compile(r"%YAML "), "YAML", SAVE_AS_TEXT),
    (re.compile(r"#! ?/"), "a script", "Give a paper or a dataset."),
)


def is_unsupported_table(input_file: InputFile) -> bool:
    return input_file.suffix in UNSUPPORTED_TABLE_SUFFIXES


def explain_unsupported_table(input_file: InputFile) -> str:
    return f"{input_file.suffix} files are not read. Save it as CSV, xlsx or JSON Lines."


def is_other_archive(input_file: InputFile) -> bool:
    """Return whether `input_file` is a zip archive that is not a workbook. A damaged .xlsx is left to its reader."""
    if input_file.suffix == ".xlsx" or not input_file.leading_bytes.startswith(ZIP_SIGNATURE):
        return False
    try:
        with zipfile.ZipFile(input_file.path) as archive:
            return "xl/workbook.xml" not in archive.namelist()
    except zipfile.BadZipFile:
        return True


def explain_other_archive(input_file: InputFile) -> str:
    if input_file.suffix in (".docx", ".odt", ".pptx", ".odp", ".epub"):
        return f"{input_file.suffix} files are not read. {SAVE_AS_TEXT}"
    return "is a zip archive, which is not read. Extract it, and give the directory."


def is_structured_text(input_file: InputFile) -> bool:
    return bool(explain_structured_text(input_file))


def explain_structured_text(input_file: InputFile) -> str:
    """Return the refusal for a format that the start of `input_file` identifies, or "" if there is none."""
    for pattern, description, hint in SIGNATURES:
        if pattern.match(input_file.leading_text):
            return f"is {description}, which is not read. {hint}"
    root_tag = get_root_tag(input_file)
    if root_tag.lower() == "html" or input_file.suffix in (".html", ".htm", ".xhtml"):
        return f"is HTML, which is not read. {SAVE_AS_TEXT}"
    if root_tag == "PubmedArticleSet":
        return "is PubMed's XML, which is not read. Export the records in the format PubMed (MEDLINE)."
    if root_tag == "xml" and "<records" in input_file.leading_text:
        return f"is EndNote's XML, which is not read. {EXPORT_AS_RIS}"
    has_elements = input_file.leading_text.count("<") > 1 and re.search("</|/>|xmlns", input_file.leading_text)
    if root_tag and has_elements and not has_markers(input_file.leading_text):
        return f"is XML or HTML that starts with <{root_tag}>, which is not read. {XML_HINT}"
    if input_file.suffix == ".xml" or input_file.leading_text.startswith("<?xml"):
        return f"is not in a supported XML format. {XML_HINT}"
    return ""


def is_unknown_file(input_file: InputFile) -> bool:
    """Return whether `input_file` is neither plain text by its suffix, nor a table, nor marked sentences."""
    if has_text_suffix(input_file) or input_file.suffix in DELIMITERS_BY_SUFFIX:
        return False
    return not has_markers(input_file.leading_text) or not has_marked_sentences(input_file)


def explain_unknown_file(input_file: InputFile) -> str:
    if input_file.suffix in (".enl", ".enlx", ".enw"):
        return f"EndNote's {input_file.suffix} files are not read. {EXPORT_AS_RIS}"
    if "\0" in input_file.leading_text:
        return f"is a binary file, which is not read. It starts with {input_file.leading_bytes[:8]!r}."
    return f"is a {input_file.suffix} file in no supported format. If it is plain prose, rename it to .txt."


def is_unannotated_file_in_directory(input_file: InputFile) -> bool:
    return input_file.root_directory is not None and input_file.suffix not in DATASET_SUFFIXES


def explain_unannotated_file(input_file: InputFile) -> str:
    return "is not in a format that is read from a directory of annotated documents."


def explain_missing_annotations(input_file: InputFile) -> str:
    return "has papers without annotations. `scirel extract` and `scirel convert` read it."
