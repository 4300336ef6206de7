"""JATS, the XML of PubMed Central and of most publishers: an article's metadata and prose."""

import html
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lxml import etree

from scirel.core.document import Document
from scirel.core.errors import ScirelError
from scirel.formats.annotations.builder import SkippedCounts
from scirel.formats.bibliography.record import collapse_whitespace, parse_doi, parse_year
from scirel.formats.rows import DocumentResults
from scirel.formats.text import InputFile
from scirel.formats.xml_files import get_root_tag, parse_xml

START_PATTERN = re.compile(r"<(?:front|body|processing-meta)[\s>]|//NLM//DTD")
FLOAT_TAGS = ("array", "fig", "fig-group", "graphic", "media", "supplementary-material", "table", "table-wrap")
VERBATIM_TAGS = ("annotation", "code", "disp-formula", "preformat", "tex-math")
APPARATUS_TAGS = ("ack", "fn", "fn-group", "label", "object-id", "ref-list", "title")
EXCLUDED_TAGS = frozenset({*FLOAT_TAGS, *VERBATIM_TAGS, *APPARATUS_TAGS, "table-wrap-group"})
PARAGRAPH_BOUNDARY = "\0"  # a sentinel that XML cannot contain
CITATION = "\1"  # likewise
CITATION_RUN = rf"{CITATION}(?:[\s,;–−-]*+{CITATION})*+"
CITATION_PATTERN = re.compile(rf" ?(?:[\[(] ?{CITATION_RUN} ?[\])]|{CITATION_RUN})")
NUMERIC_CITATION_PATTERN = re.compile(r"[\d\s,;–−\[\]()-]*")


def is_jats(input_file: InputFile) -> bool:
    root_tag = get_root_tag(input_file)
    if root_tag == "article" and input_file.suffix not in (".html", ".htm"):
        return bool(START_PATTERN.search(input_file.leading_text))
    return root_tag == "pmc-articleset" or input_file.suffix == ".nxml"


def read_jats(input_file: InputFile, skipped_counts: SkippedCounts) -> DocumentResults:
    articles = list(parse_xml(input_file).iter("{*}article"))
    if not articles:
        raise ScirelError(f"{input_file}: has no <article> element, so it is not a JATS article.")
    for article_number, article in enumerate(articles, 1):
        metadata = article.find("{*}front/{*}article-meta")
        if metadata is None:
            metadata = etree.Element("article-meta")
        title = _get_text(metadata.find("{*}title-group/{*}article-title"))
        doi = parse_doi(_get_text(metadata.find("{*}article-id[@pub-id-type='doi']")))
        abstracts = metadata.findall("{*}abstract")
        main_abstracts = [abstract for abstract in abstracts if not abstract.get("abstract-type")] or abstracts[:1]
        sections = [*main_abstracts, *article.findall("{*}body")]
        paragraphs = [paragraph for section in sections for paragraph in _get_paragraphs(section)]
        years = [parse_year(_get_text(year)) for year in metadata.iterfind("{*}pub-date/{*}year")]
        is_only_article = len(articles) == 1
        yield Document(
            input_file.document_id if is_only_article else doi or f"{input_file.document_id}-{article_number}",
            "\n\n".join(filter(None, [title, *paragraphs])) if paragraphs else "",
            complete=False,
            title=title,
            file=input_file.name if is_only_article and Path(input_file.name).is_file() else "",
            location=input_file.format_location(article.sourceline),
            authors=tuple(filter(None, map(_format_author, metadata.iterfind("{*}contrib-group/{*}contrib")))),
            year=min(filter(None, years), default=None),
            doi=doi,
            is_record=not paragraphs or article.find("{*}body") is None,
        )


def _format_author(contributor: Any) -> str:
    if contributor.get("contrib-type", "author") != "author":
        return ""
    collaboration = contributor.find("{*}collab")
    if collaboration is not None:
        return collapse_whitespace(collaboration.text or "")
    parts = (_get_text(contributor.find(f".//{{*}}{tag}")) for tag in ("surname", "given-names"))
    return ", ".join(filter(None, parts)) or _get_text(contributor.find("{*}string-name"))


def _get_text(element: Any) -> str:
    return "" if element is None else " ".join(_get_paragraphs(element))


def _get_paragraphs(element: Any) -> list[str]:
    """Return the paragraphs of `element`, without numeric citations, which would join the preceding word."""
    blocks = "".join(_iter_segments(element)).split(PARAGRAPH_BOUNDARY)
    paragraphs = (CITATION_PATTERN.sub("", collapse_whitespace(block)).strip() for block in blocks)
    return list(filter(None, paragraphs))


def _iter_segments(element: Any) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        tag = "" if child.tag is etree.Entity else child.tag.rpartition("}")[2]
        if not tag:  # the DTD is not loaded, but its named characters are those of HTML
            character = html.unescape(child.text)
            yield "" if character == child.text else character
        elif tag == "xref" and _is_citation_mark(child):
            yield CITATION
        elif tag == "p":
            yield from (PARAGRAPH_BOUNDARY, *_iter_segments(child), PARAGRAPH_BOUNDARY)
        elif tag in EXCLUDED_TAGS or tag == "break":
            yield " "
        else:
            yield from _iter_segments(child)
        yield child.tail or ""


def _is_citation_mark(xref: Any) -> bool:
    reference_type = xref.get("ref-type")
    is_numeric = bool(NUMERIC_CITATION_PATTERN.fullmatch("".join(xref.itertext())))
    is_author_year = parse_year("".join(xref.itertext())) is not None
    return reference_type == "fn" or (reference_type == "bibr" and is_numeric and not is_author_year)
