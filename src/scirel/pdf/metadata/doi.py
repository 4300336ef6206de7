"""The paper's own DOI, as opposed to those of its references, data sets and journal."""

import re
from collections import Counter
from collections.abc import Iterator

from scirel.pdf.layout.analysis import Layout
from scirel.pdf.metadata.embedded import EmbeddedMetadata
from scirel.pdf.metadata.imprint import ImprintText
from scirel.pdf.text.comparison import build_comparison_key

DOI = re.compile(r"(?<![\d.])10\. ?\d{4,9} ?/ ?[A-Za-z0-9(][-\w./():;<>+#]*", re.ASCII)
# A template's placeholder, or the DOI of a journal, a data set, a figure or a supplement.
OTHER_DOI = re.compile(
    r"(?i)n{5}|x{4}|/0{5,}|\(issn\)|zenodo|dryad|figshare|osf\.io|/dvn/|\.[gts]\d{3}$|/-/|supplemental|1122445\.1122456"
)
# What precedes the DOI of another work on the same line.
OTHER_WORK_CUE = re.compile(
    r"(?i)\b(?:see(?: also)?|data|code|software|dataset|artifacts?|protocol|comment\w*|correction|erratum|related"
    r"|companion|original article|available (?:at|from))\b[^.]{0,80}$"
)
DOI_LABEL = re.compile(r"(?i)(?:doi|digital object identifier)\W*(?:org/)?$")
LINE_END_IN_DOI = re.compile(r"(?:doi\.org/|\b10\.|\b10\.\d{4,9}(?:/\S*)?)$")
# TeX draws an underscore as a rule, which is not text.
DOI_WITH_LOST_UNDERSCORES = re.compile(r"\b10\.\d{4,9}/[A-Za-z]+ [a-z] \d+$|\b10\.\d{4,9}/97[89][-\d]+ \d{1,3}$")
DOI_CONTINUATION = re.compile(r"(?=\S*\d)[-\w./()]+(?: |$)")


def find_doi(layout: Layout, imprint: list[ImprintText], embedded: EmbeddedMetadata, is_title_confirmed: bool) -> str:
    """Return the DOI, or an empty string.

    A DOI in `embedded` counts if the first pages print it, or if `is_title_confirmed` and they print no other.
    """
    embedded_dois = [doi for text in embedded.identifiers for doi, _ in _iter_dois(text)]
    front_text = "".join(page.raw_text for page in layout.pages[: layout.title_page_index + 1])
    front_key = build_comparison_key(front_text) if embedded_dois else ""
    printed_doi = _select_printed_doi(imprint)
    for doi in embedded_dois:
        is_truncated = printed_doi.lower().startswith(doi.lower()) and len(printed_doi) > len(doi)
        if build_comparison_key(doi) in front_key and not is_truncated:
            return doi
    return printed_doi or (embedded_dois[0] if embedded_dois and is_title_confirmed else "")


def _select_printed_doi(imprint: list[ImprintText]) -> str:
    """Return the DOI with the most evidence in `imprint`, or an empty string for a tie."""
    scores: Counter[str] = Counter()
    spellings: dict[str, str] = {}
    for entry in imprint:
        for doi, prefix in _iter_dois(_join_lines(entry.lines)):
            line_prefix = prefix.rpartition("\n")[2]
            if OTHER_WORK_CUE.search(prefix.replace("\n", " ").replace("doi.org", "")) and len(line_prefix) > 20:
                continue
            spellings.setdefault(doi.lower(), doi)
            starts_line = len(line_prefix.split()) <= 1
            has_label = bool(DOI_LABEL.search(prefix))
            scores[doi.lower()] += 1 + starts_line + has_label + 2 * entry.is_in_margin + 2 * entry.is_self_citation
    ranking = scores.most_common(2)
    if not ranking or (len(ranking) == 2 and ranking[0][1] == ranking[1][1]):
        return ""
    return spellings[ranking[0][0]]


def _join_lines(lines: list[str]) -> str:
    """Join `lines` with line feeds, except inside a DOI."""
    text = ""
    for line in lines:
        line = DOI_WITH_LOST_UNDERSCORES.sub(lambda match: match[0].replace(" ", "_"), line)
        text += line if _is_split_doi(text, line) else "\n" + line
    return text


def _is_split_doi(text: str, next_line: str) -> bool:
    """Return whether `next_line` continues a DOI at the end of `text`."""
    match = LINE_END_IN_DOI.search(text[-100:])
    if not match or not DOI_CONTINUATION.match(next_line):
        return False
    is_incomplete = not any(map(str.isdigit, match[0].partition("/")[2]))
    is_at_punctuation = text[-1] in "/-_" or next_line[0] in "./-" or (text[-1] == "." and " " not in next_line)
    return is_incomplete or is_at_punctuation


def _iter_dois(text: str) -> Iterator[tuple[str, str]]:
    """Yield each DOI in `text`, with the text that precedes it."""
    for match in DOI.finditer(text):
        doi = re.split(r"https?:|www\.", match[0])[0].replace(" ", "").rstrip(".;:")
        while doi[-1] in ")>" and doi.count("(") + doi.count("<") < doi.count(")") + doi.count(">"):
            doi = doi[:-1].rstrip(".;:")
        if not OTHER_DOI.search(doi) and any(map(str.isdigit, doi.partition("/")[2])) and doi[-1] not in "/-":
            yield doi, text[: match.start()]
