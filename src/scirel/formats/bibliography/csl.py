"""An item of CSL JSON, which Zotero, Pandoc and Crossref write."""

from collections.abc import Mapping
from typing import Any

from scirel.core.document import Document
from scirel.formats.bibliography.record import build_record

CSL_KEYS = ("issued", "container-title", "DOI", "URL", "citation-key", "author")


def is_csl_item(item: Mapping[str, Any]) -> bool:
    return "type" in item and "title" in item and "text" not in item and any(key in item for key in CSL_KEYS)


def parse_csl_item(item: Mapping[str, Any], default_id: str, location: str) -> Document:
    item_id = _get_string(item, "id")
    authors = item.get("author")
    return build_record(
        # Zotero's id is a URL that contains the user's account number.
        key=_get_string(item, "citation-key") or (item_id.rpartition("/")[2] if "zotero.org/" in item_id else item_id),
        default_id=default_id,
        location=location,
        title=_get_string(item, "title"),
        abstract=_get_string(item, "abstract"),
        authors=map(format_author, authors if isinstance(authors, list) else [authors or ""]),
        date=str(item.get("issued", "")),  # the year is the first in `date-parts`, `raw` or `literal`
        doi=_get_string(item, "DOI"),
    )


def format_author(author: Any) -> str:
    """Return `author`, a string or an object with the parts of a name, as "Family, Given"."""
    if not isinstance(author, Mapping):
        return str(author)
    family_name = f"{_get_string(author, 'non-dropping-particle')} {_get_string(author, 'family')}".strip()
    name = ", ".join(filter(None, (family_name, _get_string(author, "given"))))
    return name or _get_string(author, "literal") or _get_string(author, "name")


def _get_string(item: Mapping[str, Any], key: str) -> str:
    value = item.get(key)
    if isinstance(value, list):  # Crossref's titles
        value = value[0] if value else None
    return "" if value is None else str(value)
