"""Rejecting terms that must not become nodes: pronouns, generic terms, formulas and cited authors, in English."""

import re

from scirel.core.names import WORD_SEPARATOR, singularize_word
from scirel.graph.normalization import YEAR_PATTERN

SURNAME_PATTERN = r"(?:(?:van|von|de|der|den) )*[A-ZÀ-Þ][\w’'-]*[a-zß-ž]"
COAUTHORS_PATTERN = rf"(?:(?:,|,? and| &) {SURNAME_PATTERN})*"
CITATION_YEAR_PATTERN = rf"(?:[’']s)?(?:, | ?[(\[]){YEAR_PATTERN}[a-z]?"
AUTHOR_LIST = re.compile(SURNAME_PATTERN + COAUTHORS_PATTERN)
CITATION_SUFFIX = re.compile(rf"{COAUTHORS_PATTERN}(?:,? et\.? al\b|{CITATION_YEAR_PATTERN}\b)")
CITED_AUTHOR = re.compile(
    rf"\b([A-ZÀ-Þ][a-zß-ž]+)(?: et\.? al\b|(?: and {SURNAME_PATTERN})?{CITATION_YEAR_PATTERN}[)\];])"
)
REJECTED_CONTENT = re.compile(
    rf"\bet\.? al\b|[a-z],? ?[(\[]{YEAR_PATTERN}|, {YEAR_PATTERN}"  # a citation
    r"|[=∈≤≥|{}]|\b[A-Za-z]\("  # a formula
    r"|https?:"
    # a cross-reference, such as "Table 2"
    r"|^(?i:fig(?:ure)?|tab(?:le)?|sec(?:tion)?|eq(?:uation|n)?|appendix|step|example|algorithm)s?\.? ?\(?[\dA-Z]\b"
)
# Two letters, a capital next to a digit, or a character from the CJK blocks onward.
REQUIRED_CONTENT = re.compile(r"[^\W\d_]{2}|[A-Z]\d|\d[A-Z]|[^\x00-\u2e7f]")
MAX_ACRONYM_CHARS = 4  # an upper-case name up to this length, such as "IT", is never generic

# A term that consists only of these words has a referent only within its paper.
GENERIC_WORD_LIST = """
    a all an another any both each either it its itself latter former many more most neither of one ones other others
    our several some such that the their them themselves these they this those two three four five we which what and
    additional alternative base baseline basic best better common competitive complete conventional current different
    entire existing final first following full general good individual initial large main new novel original overall own
    past present previous prior proposed recent related resulting same second similar simple single small standard state
    art strong third traditional various whole
    algorithm analysis application approach architecture aspect case component corpus data dataset set experiment
    factor feature framework function idea implementation information input measure mechanism method methodology metric
    model module output paper parameter part performance problem procedure process research resource result scheme score
    setting solution step strategy study subtask system task technique technology tool type value variant version way
    work
"""
GENERIC_WORDS = frozenset(map(singularize_word, GENERIC_WORD_LIST.split()))


def find_cited_authors(text: str) -> set[str]:
    """Return the surnames that `text` cites with a year or with "et al."."""
    return set(CITED_AUTHOR.findall(text))


def is_node_name(name: str, following_text: str) -> bool:
    """Return False if `name` is a pronoun, a generic term, a formula or, given `following_text`, a cited author."""
    if REJECTED_CONTENT.search(name) or not REQUIRED_CONTENT.search(name):
        return False
    if AUTHOR_LIST.fullmatch(name) and CITATION_SUFFIX.match(following_text):
        return False
    if name.isupper() and len(name) <= MAX_ACRONYM_CHARS:
        return True
    return not all(singularize_word(word) in GENERIC_WORDS for word in WORD_SEPARATOR.split(name))
