"""The word tokenizer that the corpus, the training examples and prediction have in common."""

import re
import unicodedata
from functools import cache, lru_cache
from itertools import chain
from typing import Any

TREEBANK_ESCAPES = {
    "``": '"',
    "''": '"',
    "-LRB-": "(",
    "-RRB-": ")",
    "-LSB-": "[",
    "-RSB-": "]",
    "-LCB-": "{",
    "-RCB-": "}",
}
MAX_WORD_CHARS = 200  # spaCy's patterns take quadratic time on longer strings, which are never words
SPACE_BEFORE_PUNCTUATION = re.compile(r" (?=[,.;:!?)\]]+(?: |$)|['’]s\b)")
SPACE_AFTER_BRACKET = re.compile(r"(?<=[(\[]) ")


def normalize_spacing(text: str) -> str:
    """Rewrite `text` such as "a ( b ) ." to "a (b).". Task 7's training and test files differ in this."""
    text = " ".join(unicodedata.normalize("NFC", text).split())
    return SPACE_AFTER_BRACKET.sub("", SPACE_BEFORE_PUNCTUATION.sub("", text))


def tokenize(text: str, lowercase: bool = True) -> list[str]:
    """Return spaCy's English tokens of `text`, without whitespace tokens."""
    tokens = chain.from_iterable(map(_tokenize_chunk, normalize_spacing(text).split()))
    return list(map(str.lower, tokens) if lowercase else tokens)


@cache
def load_english_pipeline() -> Any:
    """Return spaCy's blank English pipeline, which needs no trained model."""
    import spacy

    nlp: Any = spacy.blank("en")
    # A pair's text is split at the term boundaries, which leaves segments such as "-based" and "non-".
    prefixes = [*nlp.Defaults.prefixes, r"[-/](?=[^\W\d])"]
    suffixes = [*nlp.Defaults.suffixes, r"(?<=[^\W\d])[-/]"]
    nlp.tokenizer.prefix_search = spacy.util.compile_prefix_regex(prefixes).search
    nlp.tokenizer.suffix_search = spacy.util.compile_suffix_regex(suffixes).search
    return nlp


@lru_cache(maxsize=2**19)
def _tokenize_chunk(chunk: str) -> tuple[str, ...]:
    """Tokenize `chunk`, a string without whitespace."""
    tokenizer = load_english_pipeline().tokenizer
    is_single_token = chunk.isascii() and chunk.isalpha() and chunk not in tokenizer.rules
    if is_single_token or len(chunk) > MAX_WORD_CHARS:
        return (chunk,)
    return tuple(token.text for token in tokenizer(chunk))
