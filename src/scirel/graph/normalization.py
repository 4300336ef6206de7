"""Cleaning a term's text for use as a node name."""

import re

from scirel.core.names import compose_characters

UNPRINTABLE_CHARACTER = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
LEADING_DETERMINERS = re.compile(r"^(?:(?:[Tt]he|[Oo]ur|[Tt]heir|[Ii]ts|[Tt]h[ei]se?|[Tt]hose|[Ss]uch|an?|An) )+")
YEAR_PATTERN = r"(?:19|20)\d\d"
BRACKETED_CITATION = re.compile(rf" ?(?:\([^()]*[A-Za-z.],? {YEAR_PATTERN}[a-z]?[^()]*\)|\[[\d,;– -]+\])")


def replace_unprintable(text: str) -> str:
    """Replace each control character, surrogate, U+FFFE and U+FFFF in `text` with a space. Offsets stay valid."""
    return UNPRINTABLE_CHARACTER.sub(" ", text)


def clean_term_text(text: str) -> str:
    """Return `text` in NFC with single spaces, and without citations, enclosing quotes or leading determiners."""
    text = replace_unprintable(compose_characters(text))
    text = " ".join(text.split())
    text = BRACKETED_CITATION.sub("", text).strip(' “”"‘’')
    return LEADING_DETERMINERS.sub("", text)
