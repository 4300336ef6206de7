"""The metadata that a PDF declares in its Info dictionary and its XMP packets. It is often wrong or stale."""

import html
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from scirel.pdf.text.glyphs import join_surrogates

MAX_PACKET_BYTES = 1_000_000
MAX_SCANNED_BYTES = 8 * 2**20  # at each end of the file
# An embedded figure has a packet of its own.
FIGURE_PACKET = re.compile(r"dc:format(?:>|=[\"'])(?!application/pdf)")
MARKUP = re.compile(r"</?[A-Za-z][^<>]*>")
DOI_PROPERTIES = ("prism:doi", "crossmark:doi", "pdfx:doi", "dc:identifier", "prism:url")
DATE_PROPERTIES = ("prism:coverDate", "prism:coverDisplayDate", "prism:publicationDate")


@dataclass(frozen=True)
class EmbeddedMetadata:
    """Candidate values, the most reliable first."""

    titles: tuple[str, ...] = ()
    author_lists: tuple[str, ...] = ()
    identifiers: tuple[str, ...] = ()  # texts that may contain the DOI
    publication_dates: tuple[str, ...] = ()  # texts that may contain the year of publication


def read_embedded_metadata(path: Path) -> EmbeddedMetadata:
    """Read the metadata of the PDF at `path`. Whatever is absent or damaged is left empty."""
    info = _read_info(path)
    packets = [packet for packet in _iter_xmp_packets(path) if not FIGURE_PACKET.search(packet)]
    packets.reverse()  # an incremental update appends the current packet

    def collect_values(*names: str) -> list[str]:
        return ["; ".join(_find_property(packet, name)) for name in names for packet in packets]

    xmp_titles = [title for packet in packets for title in _find_property(packet, "dc:title")]
    subject = info.get("Subject", "")
    return EmbeddedMetadata(
        titles=_clean_values([*xmp_titles, info.get("Title", "")]),
        author_lists=_clean_values([*collect_values("dc:creator"), info.get("Author", "")]),
        identifiers=_clean_values(
            [*collect_values(*DOI_PROPERTIES), info.get("doi", ""), subject, info.get("Title", "")]
        ),
        publication_dates=_clean_values(collect_values(*DATE_PROPERTIES)),
    )


def _clean_values(values: list[str]) -> tuple[str, ...]:
    texts = (" ".join(MARKUP.sub("", html.unescape(join_surrogates(value))).split()) for value in values)
    return tuple(dict.fromkeys(filter(None, texts)))


def _read_info(path: Path) -> dict[str, str]:
    import pypdfium2

    try:
        with pypdfium2.PdfDocument(path) as document:
            return {key: document.get_metadata_value(key) for key in ("Title", "Author", "Subject", "doi")}
    except pypdfium2.PdfiumError, UnicodeError:
        return {}


def _iter_xmp_packets(path: Path) -> Iterator[str]:
    """Scan the bytes of `path`. PDFium has no interface to XMP, and the format is designed to be found this way."""
    with path.open("rb") as stream:
        content = stream.read(MAX_SCANNED_BYTES)
        stream.seek(max(len(content), os.fstat(stream.fileno()).st_size - MAX_SCANNED_BYTES))
        content += stream.read()
    start = content.find(b"<rdf:RDF")
    while start >= 0:
        end = content.find(b"</rdf:RDF>", start, start + MAX_PACKET_BYTES)
        if end >= 0:
            yield content[start:end].decode(errors="replace")
        start = content.find(b"<rdf:RDF", end if end >= 0 else start + MAX_PACKET_BYTES)


def _find_property(packet: str, name: str) -> list[str]:
    """Return the values of the property `name`, which `packet` may write as an attribute, an element or a list."""
    match = re.search(
        rf"\s{name}=([\"'])(.*?)\1|<{name}(?:\s[^<>]*)?>(.*?)</{name}>", packet, re.DOTALL | re.IGNORECASE
    )
    if not match:
        return []
    value = match[2] or match[3] or ""
    return re.findall(r"<rdf:li(?:\s[^<>]*)?>([^<]*)</rdf:li>", value) or [value]
