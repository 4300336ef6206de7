"""The year of publication."""

import re
from collections.abc import Iterator

from scirel.pdf.metadata.embedded import EmbeddedMetadata
from scirel.pdf.metadata.imprint import ImprintText

_YEAR = r"(?<![\w.])(?<!\d[-–−])(?P<year>19[2-9]\d|20[0-6]\d)(?!\w|[-–−]\d{3})"
_MONTH = r"\b(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|spring|summer|fall|autumn|winter)[A-Za-z]{0,6}\b\.?"
_DATE_START = r"[^.;:©]{0,25}?(?:\. ?[^.;:©]{0,8}?){0,2}?"
_PUBLISHED = r"(?i:published|posted|(?<!for )publication(?: date)?|available online)"
YEAR = re.compile(_YEAR)
ARXIV_STAMP = re.compile(r"arXiv:\S+v\d+(?:\[\S+?\])?\d\d?[A-Z][a-z]{2}(\d{4})")  # matched without spaces
IDENTIFIER = re.compile(r"\S*(?:https?:|www\.|@|\b10\.\d{4,9}/)\S*|\b\d{4}-\d{3}[\dX]\S*|\bIS[SB]N:? \S+")
# The dates of a manuscript's review, and of a copy.
OTHER_DATE = re.compile(
    r"(?i)\b(?:received|revised|submitted|download\w*|accessed|retrieved|printed|uploaded|deposited|updated|modified)\b"
    r".{0,140}?(?<!\d)(?:19|20)\d\d(?!\d)"
)
# Each pattern with the weight of its evidence. An issue's year overrides the year of online publication.
YEAR_PATTERNS = (
    (6, re.compile(rf"\d ?\({_YEAR}\)")),
    (6, re.compile(rf"\((?:{_MONTH} )?{_YEAR}\),? ?\d")),
    (6, re.compile(rf"{_YEAR}[;,] ?(?:\d+ ?[:(,]|(?i:vol)\w*\.? ?\d)")),
    (6, re.compile(rf"\b(?i:vol(?:ume)?\.? ?\d+|proceedings|conference|workshop|symposium|meeting).*?{_YEAR}")),
    (
        5,
        re.compile(rf"{_PUBLISHED}[a-z ]{{0,20}}:? ?{_DATE_START}{_YEAR}"),
    ),
    (4, re.compile(rf"(?:©|\bc ?⃝|\(c\)|(?i:copyright)|\bc(?= ?\d{{4}} [A-Z]))\D{{0,45}}?{_YEAR}")),
    (2, re.compile(rf"(?i:accepted)[a-z ]{{0,20}}:? ?{_DATE_START}{_YEAR}")),
)
DATE = re.compile(rf"{_MONTH},? (?:\d\d?(?:st|nd|rd|th)?(?: ?[-–] ?\d\d?)?,? )?{_YEAR}")
SELF_CITATION_WEIGHT = 6
EMBEDDED_DATE_WEIGHT = 6
DATE_WEIGHT = 3
MARGIN_WEIGHT = 1
MAX_DATE_LINE_CHARS = 60


def find_year(imprint: list[ImprintText], embedded: EmbeddedMetadata, has_doi: bool) -> int | None:
    """Return the year that `imprint` states, or None. arXiv's stamp decides, unless the paper `has_doi` and a year."""
    margin_texts = ("".join(entry.text.split()) for entry in imprint if entry.is_in_margin)
    stamp = next(filter(None, map(ARXIV_STAMP.search, margin_texts)), None)
    if stamp and not has_doi:
        return int(stamp[1])
    weights: dict[int, list[int]] = {}
    for entry in imprint:
        for year, weight in _iter_evidence(entry):
            weights.setdefault(year, []).append(weight)
    printed_years = {int(match["year"]) for entry in imprint for match in YEAR.finditer(entry.text)}
    for date in embedded.publication_dates:
        match = re.search(r"(?<!\d)\d{4}(?!\d)", date)
        if match and int(match[0]) in printed_years:
            weights.setdefault(int(match[0]), []).append(EMBEDDED_DATE_WEIGHT)
    return max(weights, key=lambda year: (max(weights[year]), len(weights[year]), year), default=None)


def _iter_evidence(entry: ImprintText) -> Iterator[tuple[int, int]]:
    """Yield `(year, weight)` for each year that `entry` states as that of the paper."""
    text = OTHER_DATE.sub(";", IDENTIFIER.sub(";", entry.text))
    years = [int(match["year"]) for match in YEAR.finditer(text)]
    if not years:
        return
    for weight, pattern in YEAR_PATTERNS:
        for match in pattern.finditer(text):
            yield int(match["year"]), weight
    if entry.is_self_citation:
        citation_year = re.search(rf"(?:\(|\. ){_YEAR}[).]", text)
        yield int(citation_year["year"]) if citation_year else years[-1], SELF_CITATION_WEIGHT
    for line in entry.lines:
        date = DATE.search(OTHER_DATE.sub(";", line))
        if date and (entry.is_in_margin or len(line) <= MAX_DATE_LINE_CHARS) and int(date["year"]) in years:
            yield int(date["year"]), DATE_WEIGHT
    if entry.is_in_margin:
        yield from ((year, MARGIN_WEIGHT) for year in years)
