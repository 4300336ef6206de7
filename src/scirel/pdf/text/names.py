"""Recognition of personal names in an author line."""

import re

AFFILIATION_WORD = re.compile(
    r"\b(?:univ(?:\b|ersi)|institu|istitut|department|dept\b|d[eé]partement|dipartiment|facult|school|college|academy"
    r"|laborat|labs?\b|cent(?:er|re|ro)\b|hospital|clinic\b|research\b|sciences?\b|technolog|engineering|computing"
    r"|corporation|company|inc\b|ltd\b|gmbh|division|group\b|foundation|campus|street|avenue|road\b|polytech|[eé]cole)",
    re.IGNORECASE,
)
NON_NAME_WORD = re.compile(
    r"\b(?:the|of|for|with|from|on|in|using|via|abstract|introduction|keywords|author\w*|anonymous|received|accepted"
    r"|correspond\w+|reviewed|edited|section|editors?|articles?|papers?|open access"
    r"|january|february|july|september|october|november|december)\b",
    re.IGNORECASE,
)
PARTICLES = {
    "al", "bin", "da", "das", "de", "degli", "del", "della", "den", "der", "di", "do", "dos", "du", "el", "i", "im",
    "la", "le", "op", "ten", "ter", "van", "vom", "von", "y", "zu", "zur",
}  # fmt: skip
NAME_TOKEN = re.compile(r"(?:d[’']|[ae]l-)?([^\W\d_])(?:[^\W\d_]|[-–.’'])*")
# Degrees, memberships, e-mail addresses and remarks, which may follow a name.
NAME_ANNOTATION = re.compile(
    r"\b(?:Ph\.? ?D|M\.?D|MSc?|BSc?|MPH|MBA|MBBS|MBChB|MHS|MA|BA|RN|DrPH|ScD|DSc|DPhil|PharmD|F[A-Z]{2,3}[PS])"
    r"\b\.?(?=\W*(?:[,;\d]|$))"
    r"|(?:(?:Senior|Student|Graduate|Life) )*(?:Member|Fellow)\b(?:, [A-Z]{3,4}\b)?|\S*@\S+|\(\S*\)(?! [A-Z])|^[Bb]y\b"
    r"|(?<=[a-z])(?:ID|iD)(?![A-Za-z])|\b(?:Prof|Dr)\. "
)
# Affiliation marks also separate names. So does any character that cannot be part of a name.
SEPARATOR = re.compile(r"\b(?:and|AND|und|et)\b|(?:[^\w \-–.’'()]|[\d_⁰¹²³⁴-⁹˟˒ªº])+")
NICKNAME = re.compile(r" \([^()]*\)")
TRAILING_MARK = re.compile(r"(?: [a-zα-ω]|(?<=[a-z])[α-ω])+$")
MAX_NAME_TOKENS = 5


def split_name_list(text: str) -> list[str]:
    """Split `text` at commas, conjunctions and marks. The parts may or may not be names."""
    parts = SEPARATOR.split(NICKNAME.sub("", NAME_ANNOTATION.sub(",", text)))
    parts = [TRAILING_MARK.sub("", " ".join(part.split())).strip(" -–()") for part in parts]
    return [part for part in parts if sum(map(str.isalpha, part)) > 1 or part[:1].isupper()]


def is_name_fragment(text: str) -> bool:
    """Return whether `text` could be a name, or the part of one that precedes or follows a line break."""
    tokens = text.split()
    if len(tokens) > MAX_NAME_TOKENS or AFFILIATION_WORD.search(text) or NON_NAME_WORD.search(text):
        return False
    matches = [NAME_TOKEN.fullmatch(token) for token in tokens if token not in PARTICLES]
    return bool(matches) and all(match and match[1].isupper() for match in matches)


def is_name(text: str) -> bool:
    """Return whether `text` has the form of a given name or initials, and a family name."""
    has_two_parts = " " in text or bool(re.match(r"\w\.\w", text))
    has_full_word = bool(re.search(r"[^\W\d_]{2}", text))
    return has_two_parts and has_full_word and is_name_fragment(text)


def count_listed_names(text: str) -> int:
    """Return the number of names in `text`, or 0 if more than a quarter of its parts are something else."""
    parts = split_name_list(text)
    name_count = sum(map(is_name, parts))
    return name_count if name_count >= 0.75 * len(parts) else 0
