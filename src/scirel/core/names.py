"""The key that all spellings of a term have in common, for the graph and for `--terms`. The rules are for English."""

import re
import unicodedata
from functools import lru_cache

WORD_SEPARATOR = re.compile(r"[\s\-‐‑–—_]+")
SOFT_HYPHEN = "\xad"

IRREGULAR_SINGULARS = {
    "corpora": "corpus", "criteria": "criterion", "phenomena": "phenomenon", "automata": "automaton",
    "indices": "index", "matrices": "matrix", "vertices": "vertex", "lexica": "lexicon", "schemata": "schema",
    "spectra": "spectrum", "mice": "mouse", "children": "child", "nuclei": "nucleus", "stimuli": "stimulus",
    "loci": "locus", "taxa": "taxon", "biases": "bias", "aliases": "alias", "gases": "gas", "lenses": "lens",
    "caches": "cache", "niches": "niche", "movies": "movie", "series": "series", "species": "species", "news": "news",
}  # fmt: skip
# Any other word that ends in "ics", such as "semantics", is singular.
PLURALS_IN_ICS = ("metrics", "topics", "heuristics", "characteristics", "statistics", "logics", "rubrics")
# Each rule is a pattern and its replacement. The first rule that matches applies.
PLURAL_SUFFIX_RULES = (
    (r"(?<=ly|he|no)ses$", "sis"),
    (r"(?<=..)ies$", "y"),
    (r"(?:(?<=ss|ch|sh)|(?<=x)|(?<=[^aeiou]us))es$", ""),
    (r"(?<!bia|lia|len|.ic)(?<![sui])s$", ""),
)
MIN_PLURAL_CHARS = 4
MIN_UPPERCASE_PLURAL_CHARS = 6  # a shorter upper-case word is an acronym
SINGULAR_CACHE_SIZE = 2**16


@lru_cache(SINGULAR_CACHE_SIZE)
def singularize_word(word: str) -> str:
    """Return the case-folded singular of `word`. "CNNs" is a plural, and "POS" is not."""
    is_plural_acronym = len(word) > 2 and word[-1] == "s" and word[-2].isupper()
    if is_plural_acronym:
        return word[:-1].casefold()
    folded_word = word.casefold()
    if folded_word in IRREGULAR_SINGULARS:
        return IRREGULAR_SINGULARS[folded_word]
    if len(word) < (MIN_UPPERCASE_PLURAL_CHARS if word.isupper() else MIN_PLURAL_CHARS):
        return folded_word
    if folded_word in PLURALS_IN_ICS:
        return folded_word[:-1]
    for suffix_pattern, replacement in PLURAL_SUFFIX_RULES:
        singular = re.sub(suffix_pattern, replacement, folded_word)
        if singular != folded_word:
            return singular
    return folded_word


def normalize_term(name: str) -> str:
    """Return the merge key of `name`, which ignores letter case, word separators and the last word's plural."""
    *leading_words, last_word = WORD_SEPARATOR.split(compose_characters(name).strip("- "))
    return "".join(leading_words).casefold() + singularize_word(last_word)


def compose_characters(text: str) -> str:
    """Return `text` in NFC, without soft hyphens."""
    return unicodedata.normalize("NFC", text).replace(SOFT_HYPHEN, "")
