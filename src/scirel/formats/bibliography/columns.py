"""The columns of a table of papers, as Zotero, Scopus, PubMed, Web of Science and users name them."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from scirel.formats.fields import get_field_name

# Each field's normalized column names, in order of precedence.
COLUMN_NAMES = {
    "key": "id key citationkey bibtexkey doc document docid documentid dockey paper paperid pmid pubmedid",
    "accession": "eid utuniquewosid",
    "title": "title articletitle documenttitle papertitle itemtitle",
    "abstract": "abstract abstractnote abstracttext",
    "authors": "authors author authornames authorfullnames",
    "date": "year publicationyear pubyear date publicationdate",
    "doi": "doi itemdoi",
}
# Web of Science's tab-delimited export. Its column ID has keywords.
WEB_OF_SCIENCE_NAMES = {
    "key": "pm",
    "accession": "ut",
    "title": "ti",
    "abstract": "ab",
    "authors": "af au",
    "date": "py",
    "doi": "di",
}
# These identify an export of PubMed, Scopus, Web of Science or Zotero that has no abstract column.
EXPORT_COLUMNS = frozenset({"journalbook", "eid", "sourcetitle", "utuniquewosid", "pt", "itemtype"})


def _normalize_column(column: object) -> str:
    return re.sub(r"[\W_]", "", str(column).lower())


@lru_cache(maxsize=256)
def map_paper_columns(columns: tuple[Any, ...]) -> dict[str, list[Any]]:
    """Return, for each field of `COLUMN_NAMES`, those of `columns` that give it, in order of precedence."""
    columns_by_name = {_normalize_column(column): column for column in columns}
    is_web_of_science = {"pt", "au", "ti"} <= columns_by_name.keys()
    return {
        field: [columns_by_name[name] for name in names.split() if name in columns_by_name]
        for field, names in (WEB_OF_SCIENCE_NAMES if is_web_of_science else COLUMN_NAMES).items()
    }


def is_paper_header(cells: Iterable[Any]) -> bool:
    """Return whether `cells` name the columns of bibliographic records, and not those of sentences or pairs."""
    return _has_paper_columns(tuple(map(str, cells)))


@lru_cache(maxsize=256)
def _has_paper_columns(columns: tuple[str, ...]) -> bool:
    paper_columns = map_paper_columns(columns)
    fields = {get_field_name(column) or "" for column in columns if column not in paper_columns["abstract"]}
    if "text" in fields or {"head", "tail"} <= {field.partition("_")[0] for field in fields}:
        return False
    is_export = not EXPORT_COLUMNS.isdisjoint(map(_normalize_column, columns))
    return bool(paper_columns["abstract"] or (paper_columns["title"] and is_export))
