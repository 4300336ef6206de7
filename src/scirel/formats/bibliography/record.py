"""Normalizing the fields of a bibliographic record, in any format."""

import html
import re
from collections.abc import Iterable
from urllib.parse import unquote

from scirel.core.document import Document

DOI_PATTERN = re.compile(r"\b10\.\d{4,9}/\S+")
YEAR_PATTERN = re.compile(r"(?<!\d)(?:1[5-9]|20)\d\d(?!\d)")
NO_ABSTRACT_PATTERN = re.compile(r"\W*(?:no abstract(?: is)?(?: available)?|abstract not available|n/?a)?\W*", re.I)
# Only known tags are removed, because "<" and ">" are also comparison operators.
INLINE_TAG_PATTERN = re.compile(r"</?(?:jats:)?(?:i|b|em|strong|su[bp]|inf|italic|bold|sc|span)(?: [^<>=]+=[^<>]*)?>")
BLOCK_TAG_PATTERN = re.compile(r"</?(?:jats:)?(?:p|br|sec|title|h\d)(?: [^<>=]+=[^<>]*)? ?/?>")
CHARACTER_REFERENCE_PATTERN = re.compile(r"&#?\w+;")


def remove_markup(text: str) -> str:
    """Return `text` without the HTML tags and character references that publishers leave in titles and abstracts."""
    text = BLOCK_TAG_PATTERN.sub("\n\n", INLINE_TAG_PATTERN.sub("", text))
    return CHARACTER_REFERENCE_PATTERN.sub(lambda match: html.unescape(match[0]), text).strip()


def collapse_whitespace(text: str) -> str:
    return " ".join(text.split())


def parse_doi(text: str) -> str:
    """Return the first DOI in `text` without a resolver's prefix, or "" if there is none."""
    match = DOI_PATTERN.search(unquote(text))
    return match[0].rstrip(".,;") if match else ""


def parse_year(date: str) -> int | None:
    match = YEAR_PATTERN.search(date)
    return int(match[0]) if match else None


def build_record(
    *, key: str, default_id: str, location: str, title: str, abstract: str, authors: Iterable[str], date: str, doi: str
) -> Document:
    """Return the record's document. Its id is `key`, or else its DOI, or else `default_id`."""
    text = remove_markup(abstract)
    doi = parse_doi(doi)
    return Document(
        key or doi or default_id,
        "" if NO_ABSTRACT_PATTERN.fullmatch(text) else text,
        complete=False,
        title=collapse_whitespace(remove_markup(title)),
        location=location,
        authors=tuple(filter(None, map(collapse_whitespace, authors))),
        year=parse_year(date),
        doi=doi,
        is_record=True,
    )
