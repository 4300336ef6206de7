"""Finding and expanding acronyms, defined as "support vector machines (SVMs)" or "SVM (support vector machine)"."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from scirel.core.names import normalize_term

Definitions = Mapping[str, str]  # maps a singular acronym to its long form

ACRONYM_PATTERN = r"(?=[\w-]*[A-Z][\w-]*[A-Z])[A-Za-z][A-Za-z\d-]{1,11}"
PARENTHESIZED_ACRONYM = re.compile(rf"\( ?(?P<acronym>{ACRONYM_PATTERN}) ?[),;]")
PARENTHESIZED_LONG_FORM = re.compile(
    rf"\b(?P<acronym>{ACRONYM_PATTERN}) \( ?(?P<long_form>[A-Za-z][\w' -]{{5,100}}?) ?[),;]"
)
NAME_WITH_PARENTHESES = re.compile(r"(?P<prefix>.+?) ?\( ?(?P<enclosed>[^()]+?) ?\)(?P<suffix>.*)")
PRECEDING_CLAUSES = re.compile(r".*[.,;:()\[\]] ", re.DOTALL)
STOP_WORDS = {"of", "and", "for", "the", "from", "in", "to", "on", "with", "by", "a"}
MAX_LOOKBEHIND_CHARS = 160
MAX_EXTRA_WORDS = 3  # in a long form, beyond one for each letter of its acronym
MIN_EXTRA_CHARS = 3  # in a long form, beyond the length of its acronym
MIN_CONSENSUS_FRACTION = 0.8
MIN_CONSENSUS_ACRONYM_CHARS = 3  # a shorter acronym, such as ME or LM, has too many meanings


class ExpandedName(NamedTuple):
    long_form: str  # the name with each defined acronym expanded
    acronym: str  # the singular acronym of the whole name, or ""


def find_definitions(text: str) -> dict[str, str]:
    """Map each singular acronym that `text` defines to its long form. The first definition takes precedence."""
    definitions: dict[str, str] = {}
    for match in PARENTHESIZED_ACRONYM.finditer(text):
        acronym = _strip_plural(match["acronym"])
        preceding_text = text[max(0, match.start() - MAX_LOOKBEHIND_CHARS) : match.start()]
        long_form = _find_long_form(acronym, PRECEDING_CLAUSES.sub("", preceding_text).split())
        if long_form:
            definitions.setdefault(acronym, long_form)
    for match in PARENTHESIZED_LONG_FORM.finditer(text):
        acronym = _strip_plural(match["acronym"])
        long_form = match["long_form"]
        if _find_long_form(acronym, long_form.split()) == long_form:
            definitions.setdefault(acronym, long_form)
    return definitions


def find_consensus_definitions(paper_definitions: Iterable[Definitions]) -> dict[str, str]:
    """Return the definitions on which nearly all of `paper_definitions` agree, as defaults for the other papers."""
    long_forms_by_acronym: dict[str, list[str]] = defaultdict(list)
    for definitions in paper_definitions:
        for acronym, long_form in definitions.items():
            long_forms_by_acronym[acronym].append(long_form)

    consensus = {}
    for acronym, long_forms in long_forms_by_acronym.items():
        keys = [normalize_term(long_form) for long_form in long_forms]
        [(majority_key, count)] = Counter(keys).most_common(1)
        if count >= MIN_CONSENSUS_FRACTION * len(keys) and len(acronym) >= MIN_CONSENSUS_ACRONYM_CHARS:
            consensus[acronym] = long_forms[keys.index(majority_key)]
    return consensus


def expand_acronyms(name: str, definitions: Definitions) -> ExpandedName:
    """Replace each acronym in `name` with its long form, from `definitions` or from parentheses in `name` itself."""
    acronym = name if _strip_plural(name) in definitions else ""
    inline_expansion = _expand_inline_definition(name, definitions)
    if inline_expansion:
        name, acronym = inline_expansion
    if not name.islower():
        name = re.sub(r"[\w-]+", lambda match: _expand_word(match[0], definitions), name)
    return ExpandedName(name, _strip_plural(acronym))


def _expand_inline_definition(name: str, definitions: Definitions) -> ExpandedName | None:
    """Reduce a `name` such as "neural networks (NN)" to its long form. Return None if `name` defines no acronym."""
    match = NAME_WITH_PARENTHESES.fullmatch(name)
    if not match:
        return None
    acronym, phrase = sorted((match["prefix"], match["enclosed"]), key=len)
    singular_acronym = _strip_plural(acronym)
    long_form = definitions.get(singular_acronym) or _find_long_form(singular_acronym, phrase.split())
    if not long_form:
        return None
    suffix = match["suffix"]
    has_modifier = normalize_term(phrase)[1:].endswith(normalize_term(long_form))  # as in "deep neural networks (NN)"
    if has_modifier:
        return ExpandedName(phrase + suffix, "")
    return ExpandedName(long_form + suffix, "" if suffix else acronym)


def _expand_word(word: str, definitions: Definitions) -> str:
    """Expand a `word` such as "CRFs" or "CRF-based", but not "Bi-CRF", which is a different term."""
    prefix, hyphen, suffix = word.partition("-")
    if suffix.islower() and _strip_plural(prefix) in definitions:
        return definitions[_strip_plural(prefix)] + hyphen + suffix
    return definitions.get(_strip_plural(word), word)


def _strip_plural(acronym: str) -> str:
    return acronym.removesuffix("s")


def _find_long_form(acronym: str, words: list[str]) -> str | None:
    """Return the shortest suffix of `words` whose initials spell `acronym`, or else that has its letters in order."""
    letters = [letter for letter in acronym.lower() if letter.isalnum()]
    candidates = []
    for word_count in range(1, min(len(words), len(letters) + MAX_EXTRA_WORDS) + 1):
        candidate = " ".join(words[-word_count:]).strip('“”"‘’')
        if len(candidate) >= len(acronym) + MIN_EXTRA_CHARS and acronym not in candidate:
            candidates.append(candidate)

    for candidate in candidates:
        if _has_initials(_split_words(candidate), letters):
            return candidate
    for candidate in candidates:  # the last word may have no letter: "Corpus of Contemporary American English (COCA)"
        if _has_initials(_split_words(candidate)[:-1], letters):
            return candidate
    subsequence = re.compile(".*?".join(letters), re.IGNORECASE)
    for candidate in candidates:
        if subsequence.match(candidate) and candidate.split()[0].lower() not in STOP_WORDS:
            return candidate
    return None


def _split_words(phrase: str) -> list[str]:
    return re.findall(r"[^\W_]+", phrase.lower())


def _has_initials(words: list[str], letters: list[str]) -> bool:
    """Return whether `letters` are the initials of `words`, either with or without the stop words."""
    all_initials = [word[0] for word in words]
    content_initials = [word[0] for word in words if word not in STOP_WORDS]
    return letters in (all_initials, content_initials)
