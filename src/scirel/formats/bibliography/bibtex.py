"""BibTeX and BibLaTeX. bibtexparser and pylatexenc are imported on first use."""

import logging
import re
from functools import cache
from typing import Any

from scirel.core.errors import ScirelError
from scirel.formats.annotations.builder import SkippedCounts
from scirel.formats.bibliography.record import build_record, collapse_whitespace
from scirel.formats.rows import DocumentResults
from scirel.formats.text import InputFile

SUFFIXES = (".bib", ".bibtex")
# Comments, or the two lines of Scopus's banner, may precede the first entry.
START_PATTERN = re.compile(r"(?:\s*+(?:%|Scopus\b|EXPORT DATE).*+)*+\s*@[A-Za-z]+\s*\{")
# Databases leave these unescaped, and LaTeX would read a comment or a table's separator.
UNESCAPED_PATTERN = re.compile(r"(?<!\\)[%&#]")
UNESCAPED_DOLLAR_PATTERN = re.compile(r"(?<!\\)\$")
APPROXIMATION_PATTERN = re.compile(r"(?<![^\s(])~(?=\d)")  # as in "by ~5%", which is not a non-breaking space
LINK_TARGET_PATTERN = re.compile(r"\\href\s*\{[^{}]*\}")  # pylatexenc raises an error for this macro
FONT_MACRO_PATTERN = re.compile(r"\\(?:text(?:tt|sf|sc|up|md|normal)|mbox)(?=\{)")  # only their argument is text
LATEX_SYNTAX_PATTERN = re.compile(r"[\\{}$]|--|``")
AUTHOR_TOKEN_PATTERN = re.compile(r"[{}]|\sand\s")

logging.getLogger("bibtexparser").setLevel(logging.CRITICAL)  # each failed entry is reported with its location instead
logging.getLogger("pylatexenc").setLevel(logging.CRITICAL)


def is_bibtex(input_file: InputFile) -> bool:
    return input_file.suffix in SUFFIXES or bool(START_PATTERN.match(input_file.leading_text))


def read_bibtex(input_file: InputFile, skipped_counts: SkippedCounts) -> DocumentResults:
    from bibtexparser.entrypoint import parse_string
    from bibtexparser.model import Entry, ParsingFailedBlock

    library = parse_string(input_file.text)
    if not library.entries and not library.failed_blocks:
        raise ScirelError(f"{input_file}: has no BibTeX entry.")
    seen_keys = set()
    for block in library.blocks:
        line_number = (block.start_line or 0) + 1
        location = input_file.format_location(line_number)
        # A repeated key or field fails the block, but the entry is intact. Scopus's keys are not unique.
        entry = block.ignore_error_block if isinstance(block, ParsingFailedBlock) else block
        if isinstance(entry, Entry):
            fields = {field.key.lower(): str(field.value) for field in entry.fields}
            if entry is not block:
                fields = {name: _remove_delimiters(value) for name, value in fields.items()}
            url = fields.get("url", "")
            yield build_record(
                key="" if entry.key in seen_keys else entry.key,
                default_id=f"{entry.key or input_file.document_id}-{line_number}",
                location=location,
                title=_decode_latex(fields.get("title", "")),
                abstract=_decode_latex(fields.get("abstract", "")),
                authors=[_decode_latex(name) for name in _split_authors(fields.get("author", "")) if name != "others"],
                date=fields.get("year") or fields.get("date", ""),
                doi=re.sub(r"[\\{}]", "", fields.get("doi") or (url if "doi.org/" in url else "")),
            )
            seen_keys.add(entry.key)
        elif entry is None:
            yield ScirelError(f"{location}: is not a valid BibTeX entry. Check its braces, quotes and commas.")


def _remove_delimiters(value: str) -> str:
    return value[1:-1] if value[:1] + value[-1:] in ("{}", '""') else value


def _split_authors(value: str) -> list[str]:
    """Split `value` at each "and" outside braces."""
    names = []
    depth = 0
    start = 0
    for token in AUTHOR_TOKEN_PATTERN.finditer(value):
        if token[0] in "{}":
            depth += 1 if token[0] == "{" else -1
        elif depth == 0:
            names.append(value[start : token.start()].strip())
            start = token.end()
    return [*names, value[start:].strip()]


@cache
def _get_latex_decoder() -> Any:
    from pylatexenc.latex2text import LatexNodes2Text

    return LatexNodes2Text()


def _decode_latex(value: str) -> str:
    if not LATEX_SYNTAX_PATTERN.search(value):
        return collapse_whitespace(value)
    escaped = UNESCAPED_PATTERN.sub(r"\\\g<0>", value)
    escaped = FONT_MACRO_PATTERN.sub("", LINK_TARGET_PATTERN.sub("", escaped))
    escaped = APPROXIMATION_PATTERN.sub(r"\\textasciitilde{}", escaped)
    _, *texts_after_dollar = UNESCAPED_DOLLAR_PATTERN.split(escaped)
    if len(texts_after_dollar) % 2 or all(text[:1].isdigit() for text in texts_after_dollar):  # currency signs
        escaped = UNESCAPED_DOLLAR_PATTERN.sub(r"\\$", escaped)
    try:
        return collapse_whitespace(_get_latex_decoder().latex_to_text(escaped))
    except LookupError, AttributeError, TypeError, ValueError, RecursionError:  # a macro without its arguments
        return collapse_whitespace(re.sub(r"\\[A-Za-z]+|[\\{}]", "", value))
