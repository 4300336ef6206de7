"""The text of a format whose offsets count tokens."""

from collections.abc import Iterable
from itertools import accumulate

from scirel.core.document import Span
from scirel.core.errors import ScirelError
from scirel.core.tokens import TREEBANK_ESCAPES


class TokenizedText:
    """`tokens` joined by spaces, with Penn Treebank escapes such as -LRB- decoded."""

    def __init__(self, tokens: Iterable[str]) -> None:
        decoded_tokens = [TREEBANK_ESCAPES.get(token, token) for token in tokens]
        self.text = " ".join(decoded_tokens)
        self._token_count = len(decoded_tokens)
        self._token_starts = [0, *accumulate(len(token) + 1 for token in decoded_tokens)]

    def get_character_span(self, start: int, end: int) -> Span:
        """Return the span in `text` of the tokens from `start` to the exclusive `end`."""
        if not 0 <= start < end <= self._token_count:
            raise ScirelError(f"a term at token {start} is empty or lies outside the {self._token_count} tokens.")
        return self._token_starts[start], self._token_starts[end] - 1
