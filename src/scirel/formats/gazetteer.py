"""A list of term names, and matching them in a text."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple, Self

from scirel.core.document import Document, Term
from scirel.core.errors import ScirelError
from scirel.core.files import StrPath
from scirel.core.names import WORD_SEPARATOR, compose_characters, normalize_term
from scirel.formats.name_lists import read_name_list

TOKEN_PATTERN = re.compile(r"(?:[^\W_][\u0300-\u036f\xad]*)+|[^\s\-‐‑–—_]")
MAX_ACRONYM_CHARS = 5
# A name does not match a split of its first word after one of these, as "island" would match "is land".
FUNCTION_WORDS = (
    "a",
    "an",
    "as",
    "at",
    "be",
    "by",
    "for",
    "in",
    "is",
    "it",
    "no",
    "not",
    "of",
    "on",
    "or",
    "the",
    "to",
)


class _Name(NamedTuple):
    first_word: str  # case-folded
    acronym: str | None  # the spelling that the text must have, if the name is case-sensitive
    term_type: str | None


class Gazetteer:
    """Matches names as whole words, in any spelling that has their `normalize_term` key.

    Only a short name with a capital after its first letter is case-sensitive: "IT" does not match "it".
    """

    def __init__(self, entries: Iterable[str]) -> None:
        """Each of `entries` is a name, optionally followed by a tab and a term type."""
        self.match_count = 0
        self._names_by_key: dict[str, list[_Name]] = defaultdict(list)
        for entry in entries:
            name, term_type, *_ = map(str.strip, f"{entry}\t".split("\t"))
            is_acronym = len(name) <= MAX_ACRONYM_CHARS and name[1:] != name[1:].lower()
            first_word = WORD_SEPARATOR.split(name)[0].casefold()
            parsed_name = _Name(first_word, _get_acronym_spelling(name) if is_acronym else None, term_type or None)
            names = self._names_by_key[normalize_term(name)]
            names.insert(0 if is_acronym else len(names), parsed_name)
        self._names_by_key.pop("", None)
        self._sorted_keys = sorted(self._names_by_key)

    @classmethod
    def load(cls, path: StrPath) -> Self:
        gazetteer = cls(f"{name}\t{term_type}" for name, term_type in read_name_list(path))
        if not gazetteer._sorted_keys:
            raise ScirelError(f"{path}: lists no names.")
        return gazetteer

    def annotate(self, document: Document) -> Document:
        """Replace the annotations of `document` with the matches. Among overlaps, the leftmost longest is kept."""
        tokens = list(TOKEN_PATTERN.finditer(document.text))
        terms: list[Term] = []
        index = 0
        while index < len(tokens):
            last_index, name = self._find_longest_match(tokens, index)
            if name:
                terms.append(
                    Term(f"T{len(terms) + 1}", tokens[index].start(), tokens[last_index].end(), name.term_type)
                )
            index = last_index + 1
        self.match_count += len(terms)
        return replace(document, terms=tuple(terms), relations=())

    def _find_longest_match(self, tokens: Sequence[re.Match[str]], first_index: int) -> tuple[int, _Name | None]:
        """Return the last token's index and the name of the longest match at `first_index`, or that index and None."""
        first_token = tokens[first_index]
        longest_match: tuple[int, _Name | None] = (first_index, None)
        prefix = ""
        for index in range(first_index, len(tokens)):
            text = first_token.string[first_token.start() : tokens[index].end()]
            names = self._names_by_key.get(normalize_term(text), ())
            name = next((name for name in names if _accepts_spelling(name, text)), None)
            if name:
                longest_match = (index, name)
            prefix += compose_characters(tokens[index][0]).casefold()
            position = bisect_left(self._sorted_keys, prefix)
            if position == len(self._sorted_keys) or not self._sorted_keys[position].startswith(prefix):
                break
        return longest_match


def _accepts_spelling(name: _Name, text: str) -> bool:
    first_word, *other_words = text.casefold().split()
    if other_words and first_word in FUNCTION_WORDS and first_word != name.first_word:
        return False
    return name.acronym in (None, _get_acronym_spelling(text))


def _get_acronym_spelling(text: str) -> str:
    """Return `text` without separators and without a plural "s", in its own letter case."""
    return WORD_SEPARATOR.sub("", compose_characters(text)).removesuffix("s")
