"""Markdown as text: headings and paragraphs, without markup, code blocks, tables or images."""

import re
from dataclasses import replace
from itertools import pairwise
from typing import Any

from scirel.formats.annotations.builder import SkippedCounts
from scirel.formats.bibliography.record import build_record, collapse_whitespace
from scirel.formats.plain_text import read_plain_text
from scirel.formats.rows import DocumentResults
from scirel.formats.text import InputFile

SUFFIXES = (".md", ".markdown")
FRONT_MATTER_PATTERN = re.compile(r"---[ \t]*\r?\n(?P<yaml>[\w-]+:.*?)\n(?:---|\.\.\.)[ \t]*(?:\r?\n|\Z)", re.DOTALL)


def is_markdown(input_file: InputFile) -> bool:
    return input_file.suffix in SUFFIXES


def read_markdown(input_file: InputFile, skipped_counts: SkippedCounts) -> DocumentResults:
    """Yield one document. Its title is that of the YAML front matter, or else a heading that starts the text."""
    from markdown_it import MarkdownIt

    front_matter = FRONT_MATTER_PATTERN.match(input_file.text)
    metadata = _parse_front_matter(front_matter["yaml"]) if front_matter else {}
    source = input_file.text[front_matter.end() :] if front_matter else input_file.text
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(source)
    paragraphs: list[str] = []
    heading = ""
    for opening_token, token in pairwise(tokens):
        text = _get_inline_text(token) if opening_token.type in ("paragraph_open", "heading_open") else ""
        if text:
            if not paragraphs and opening_token.type == "heading_open":
                heading = text
            paragraphs.append(text)
    authors = metadata.get("author") or metadata.get("authors") or []
    record = build_record(
        key=input_file.document_id,
        default_id="",
        location="",
        title=str(metadata.get("title") or heading),
        abstract="",
        authors=[name for name in (authors if isinstance(authors, list) else [authors]) if isinstance(name, str)],
        date=str(metadata.get("year") or metadata.get("date")),
        doi=str(metadata.get("doi")),
    )
    yield replace(
        read_plain_text(input_file, input_file.document_id),
        text="\n\n".join(paragraphs),
        title=record.title,
        authors=record.authors,
        year=record.year,
        doi=record.doi,
    )


def _parse_front_matter(source: str) -> dict[str, Any]:
    import yaml

    try:
        metadata = yaml.load(source, yaml.BaseLoader)  # every scalar stays a string
    except yaml.YAMLError:
        return {}
    return {key: value for key, value in metadata.items() if isinstance(value, str) or key.startswith("author")}


def _get_inline_text(token: Any) -> str:
    segments = []
    for child in token.children or ():
        if child.type in ("text", "code_inline"):
            segments.append(child.content)
        elif child.type in ("softbreak", "hardbreak"):
            segments.append(" ")
    return collapse_whitespace("".join(segments))
