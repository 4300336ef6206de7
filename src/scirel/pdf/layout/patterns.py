"""Text patterns that identify the parts of a paper."""

import re
from collections.abc import Sequence

from scirel.pdf.layout.lines import Line

ORNAMENTS = "■□▪●◆♦▶►"  # may precede a heading
BULLET = re.compile(r"[•◦▪●■‣∙·] ?|^[○□▶►➢➤❑❖✓◆] ?")
_FLOAT_LABEL = (
    r"(?:(?:Supplementary|Extended Data) )?(?i:fig(?:ure|\.)?|table|tab\.|algorithm|listing|scheme)"
    r" ?(?:[A-Z]\.?(?=\d))?[\dIVX]+"
)
CAPTION_LABEL = re.compile(_FLOAT_LABEL + r"(?:\.\d+)?[A-Za-z]?(?:$| ?[.:|–—-](?: |$|[A-Z])| [A-Z(])")
UNAMBIGUOUS_CAPTION_LABEL = re.compile(_FLOAT_LABEL + r" ?[:|]")
SECTION_NUMBER = re.compile(r"(?:\d\d?|[A-H]|[IVX]+)(?:\.\d\d?)*\.? +(?=[A-Z][A-Za-z])|Appendi(?:x|ces)\b")
ABSTRACT_HEADING = re.compile(r"(?i:a ?b ?s ?t ?r ?a ?c ?t|summary)(?:$| ?[.:—–-]| [A-Z])|[【\[]?(?:摘 ?要|要旨|초록)")
# Matched against text without spaces, because OCR returns "R e f e r e n c e s".
REFERENCES_HEADING = re.compile(
    rf"(?:[\dIVX]+\.?|[{ORNAMENTS}])?(?:(?:bibliographical)?references?(?:cited|andnotes)?|bibliograph(?:y|ie)|bibliograf[ií]a"
    r"|(?:literature|works)cited|références|refer[eê]ncias|literatur(?:verzeichnis)?"
    r"|(?:список)?литератур[аы]|βιβλιογραφία|参考文献|참고문헌)[:.：]?",
    re.IGNORECASE,
)
# Matches parts of a reference entry, but not "(Lee et al., 2004)" or "in 2019," in prose.
REFERENCE_CUE = re.compile(
    r"[.,] (?:19|20)\d\d[a-z]?(?:\.|;\d|$)|(?:[A-Z]\.|\d) ?\((?:19|20)\d\d[a-z]?\)|\d ?[-–] ?\d+\.(?!\d)"
    r"|\b(?:Proc\b|Proceedings|Journal|Conference|Workshop|Press\b|arXiv|pages \d|pp\.|doi\b)"
    r"|^\[\d+\]|[a-z], [A-Z]\.|[a-z] [A-Z]{1,2}[,.] [A-Z]|, (?:and )?[A-Z]\w+ [A-Z]\w+, (?:and )?[A-Z]"
)
WORD = re.compile(r"(?<![^\s(“\"/-])[^\W\d_]{2,}+(?![^\s,.;:?!)’”\"/-])|[\u0900-\u1fff\u3040-\ud7ff]+")
RELATION_SYMBOL = re.compile("[=≤≥≈←∈∼∝]")
MIN_WORD_FRACTION = 0.4


def is_mostly_words(text: str, min_fraction: float = MIN_WORD_FRACTION) -> bool:
    """Return whether at least `min_fraction` of the characters of `text` are in words."""
    return len(text) - len(WORD.sub("", text)) >= min_fraction * len(text)


def compute_cue_fraction(lines: Sequence[Line]) -> float:
    """Return the fraction of `lines` that match `REFERENCE_CUE`."""
    return sum(bool(REFERENCE_CUE.search(line.text)) for line in lines) / len(lines)


def is_formula(text: str) -> bool:
    return not is_mostly_words(text, 0.55 if RELATION_SYMBOL.search(text) else 0.25)


def is_mostly_lowercase(text: str) -> bool:
    words = text.split()
    return sum(word.islower() and word.isalpha() for word in words) > 0.5 * len(words)


def has_sentences(text: str) -> bool:
    """Return whether `text` is prose, unlike a title or a list of names."""
    words = text.split()
    is_unspaced_script = len(text) > 15 * len(words) > 60 or "。" in text
    return ((len(words) > 18 or text.endswith(".")) and is_mostly_lowercase(text)) or is_unspaced_script
