"""English word frequencies, the fallback when a paper's own spelling does not decide a case."""

from collections.abc import Mapping
from functools import cache


@cache
def load_word_frequencies() -> Mapping[str, int]:
    from spellchecker import SpellChecker

    return SpellChecker().word_frequency.dictionary
