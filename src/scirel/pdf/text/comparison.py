"""Comparison of texts that differ in case, accents, spacing or punctuation."""

import unicodedata


def build_comparison_key(text: str) -> str:
    """Return the letters and digits of `text`, in lowercase and without accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))
