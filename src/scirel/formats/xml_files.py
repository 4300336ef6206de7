"""Detecting and parsing XML, without network access and without external entities."""

import re
from typing import Any

from lxml import etree

from scirel.core.errors import ScirelError
from scirel.core.files import check_size
from scirel.formats.text import InputFile

MAX_XML_BYTES = 500 * 2**20
ROOT_TAG_PATTERN = re.compile(
    r"(?:\s+|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*(?:\[.*?\]\s*)?>)*+<(?:[\w.-]+:)?(?P<tag>[A-Za-z_][\w.-]*)(?:\s|/?>)",
    re.DOTALL | re.IGNORECASE,
)
MARKER_TAGS = ("e1", "e2")


def get_root_tag(input_file: InputFile) -> str:
    """Return the name of the first element without its prefix, or "" if `input_file` does not start as XML does."""
    match = ROOT_TAG_PATTERN.match(input_file.leading_text)
    return match["tag"] if match and match["tag"].lower() not in MARKER_TAGS else ""


def parse_xml(xml_file: InputFile) -> Any:
    """Return the root element of `xml_file`. An entity reference stays a node, and is not expanded."""
    check_size(xml_file, xml_file.path.stat().st_size, MAX_XML_BYTES)
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
    try:
        return etree.fromstring(xml_file.path.read_bytes(), parser)
    except etree.XMLSyntaxError as error:
        raise ScirelError(f"{xml_file.format_location(error.lineno)}: is not well-formed XML: {error.msg}") from error
