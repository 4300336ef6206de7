"""The ACL Anthology's metadata: each paper's title, abstract and PDF name."""

import gzip
import hashlib
import json
import re
import tarfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any, NamedTuple

from lxml import etree

from scirel.core.errors import ScirelError

MAX_YEAR = 2022  # the last complete year at the pinned commit
CONTENT_SHA256 = "9392e03805ff7795ab46b94f9e8ed777ed28299ad493975cb3202e78d821af20"
COLLECTION_PATH = re.compile(r"[^/]+/data/xml/[^/]+\.xml")

ENGLISH_STOP_WORD = re.compile(r"\b(?:the|of|and|for|with|to|in|on|is|we|from|by)\b")
FOREIGN_STOP_WORD = re.compile(
    r"\b(?:de|des|du|la|le|les|une?|et|pour|dans|sur|der|und|von|für|zur|del|della|di|per|il|para|em|en)\b"
)
NON_LATIN_LETTER = re.compile(r"[^\W\d_a-zA-Z\u00c0-\u024f]")
MIN_CHARS_PER_NON_LATIN_LETTER = 20


class AnthologyEntry(NamedTuple):
    """One paper. `CONTENT_SHA256` depends on the order of the fields."""

    year: int
    language: str
    title: str
    abstract: str
    pdf: str  # the PDF's name on the Anthology's server, or "" if it is not hosted there
    crc32: str


def read_anthology(archive_path: Path, expected_sha256: str = CONTENT_SHA256) -> list[AnthologyEntry]:
    """Return the sorted entries of `archive_path` up to `MAX_YEAR`, and verify them against `expected_sha256`.

    No archive member is extracted to disk.
    """
    try:
        entries = sorted(_iter_archive_entries(archive_path))
    except (tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError, etree.XMLSyntaxError) as error:
        raise ScirelError(f"{archive_path}: is damaged ({error}). Delete it to fetch it again.") from error
    actual_sha256 = hashlib.sha256(json.dumps(entries).encode()).hexdigest()
    if actual_sha256 != expected_sha256:
        raise ScirelError(
            f"{archive_path}: its content ({actual_sha256}) is not the pinned one. Delete it to fetch it again."
        )
    return entries


def iter_english_abstracts(entries: list[AnthologyEntry]) -> Iterator[dict[str, Any]]:
    """Yield a record for each of `entries` with an English title or abstract, with one of those per line of `text`."""
    for entry in entries:
        paragraphs = [text for text in (entry.title, entry.abstract) if text and is_english(text)]
        if paragraphs and entry.language in ("", "eng"):
            yield {"year": entry.year, "text": "\n".join(paragraphs)}


def is_english(text: str) -> bool:
    """Classify `text` by its script and stop words, since the metadata marks only some non-English papers.

    A `text` with no stop words, such as a short title, counts as English.
    """
    text = text.lower()
    if len(NON_LATIN_LETTER.findall(text)) > len(text) / MIN_CHARS_PER_NON_LATIN_LETTER:
        return False
    return len(FOREIGN_STOP_WORD.findall(text)) <= len(ENGLISH_STOP_WORD.findall(text))


def _iter_archive_entries(archive_path: Path) -> Iterator[AnthologyEntry]:
    with tarfile.open(archive_path, "r:gz") as archive:
        for member in archive:
            stream = archive.extractfile(member) if COLLECTION_PATH.fullmatch(member.name) else None
            if stream:
                yield from _parse_collection(stream)


def _parse_collection(stream: IO[bytes]) -> Iterator[AnthologyEntry]:
    """Yield the papers of the XML file `stream`, except retracted and removed ones and those after `MAX_YEAR`."""
    parser = etree.XMLParser(resolve_entities=False, no_network=True)
    for volume in etree.parse(stream, parser).iter("volume"):
        year = int(volume.findtext("meta/year"))
        if year > MAX_YEAR:
            continue
        for paper in volume.iterfind("paper"):
            children_by_tag = {child.tag: child for child in paper}
            if "retracted" in children_by_tag or "removed" in children_by_tag:
                continue
            url = _get_text(children_by_tag.get("url"))
            is_hosted = url and "/" not in url
            yield AnthologyEntry(
                year=year,
                language=_get_text(children_by_tag.get("language")),
                title=_get_text(children_by_tag.get("title")),
                abstract=_get_text(children_by_tag.get("abstract")),
                pdf=url if is_hosted else "",
                crc32=children_by_tag["url"].get("hash", "") if is_hosted else "",
            )


def _get_text(element: Any) -> str:
    """Return the text of `element` and its descendants with normalized whitespace, or "" if `element` is None."""
    if element is None:
        return ""
    return " ".join("".join(element.itertext()).split())
