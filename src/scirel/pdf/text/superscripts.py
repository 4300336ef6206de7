"""Superscripts: footnote and citation marks are removed, and exponents are kept."""

import re

SUPERSCRIPT_CANDIDATE = re.compile(r"[\d*∗†‡§¶](?:[\d,*∗†‡§¶–−+-]*[\d*∗†‡§¶+−])?(?![\d.]\d)")
# "˒" stands for a raised comma, and "˟" for any raised footnote symbol.
TO_SUPERSCRIPT = str.maketrans("0123456789+-−–,*∗†‡§¶", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻˒˟˟˟˟˟˟")
# A superscript after a word or punctuation is a mark. After a number or a symbol such as R, it is an exponent.
REFERENCE_MARK = re.compile(
    r"(?=[⁰¹²³⁴-⁹˟])(?:(?<=[^\W\d_]{3})|(?<=[^\W\d_]{2}[0-9])|(?<=[^\W\d_]{2}[0-9]{2})|(?<=[.,;:?!)\[\]”’\"%])"
    r"|(?<=[.,;] )|(?=˟)|(?<=[a-z]{3} ))[⁰¹²³⁴-⁹˟˒⁻]++(?<!⁻)(?!⁺|[A-Z][^a-z])"
)
# A period starts a token in ".85", ".csv" and ".NET", but not before a capitalized word.
SPACE_BEFORE_PUNCTUATION = re.compile(r" (?=,|\.(?:(?![^\W_])|(?!Net\b)(?=[A-Z][a-z])))")


def remove_reference_marks(text: str) -> str:
    """Remove the footnote and citation marks from `text`, and the spaces that they leave before punctuation."""
    if not text.isascii():
        text = REFERENCE_MARK.sub("", text).replace("[]", "").replace("˒", ",").replace("˟", "*")
    text = " ".join(text.split())
    return SPACE_BEFORE_PUNCTUATION.sub("", text) if " ." in text or " ," in text else text
