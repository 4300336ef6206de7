"""The tokens of a pair that a word-level model reads."""

from dataclasses import dataclass

import numpy as np

from scirel.config.recipes import WordRecipe
from scirel.core.document import Span
from scirel.core.pair import Pair
from scirel.core.tokens import tokenize
from scirel.inference.assets import Assets


@dataclass(frozen=True)
class TokenWindow:
    """The two terms, the tokens between them, and some context. Only `is_reversed` encodes the direction."""

    words: list[str]
    left: Span  # the token offsets of the term that comes first
    right: Span
    is_reversed: bool

    def compute_distances(self) -> np.ndarray:
        """Return [words, 2]: each word's distance to `left` and to `right`, which is 0 inside and negative before."""
        positions = np.arange(len(self.words))[:, None]
        starts, ends = np.array([self.left, self.right]).T
        return positions - positions.clip(starts, ends - 1)


def build_token_window(pair: Pair, recipe: WordRecipe, assets: Assets) -> TokenWindow:
    """Tokenize `pair`, and crop it to `recipe.context` tokens on each side of the terms."""
    words: list[str] = []
    token_offsets = {0: 0}  # by character offset
    for (_, end), text in pair.split_at_terms():
        words += tokenize(text, recipe.lowercase)
        token_offsets[end] = len(words)
    spans = [(token_offsets[start], token_offsets[end]) for start, end in (pair.head, pair.tail)]
    window_start = max(0, min(start for start, _ in spans) - recipe.context)
    window_end = max(end for _, end in spans) + recipe.context
    words = words[window_start:window_end]
    spans = [(start - window_start, end - window_start) for start, end in spans]
    if recipe.lemmas:
        words = [assets.lexicon.get_lemma(word) for word in words]
    if recipe.reverse_order and pair.is_reversed:
        words.reverse()
        spans = [(len(words) - end, len(words) - start) for start, end in spans]
    left, right = sorted(spans)
    return TokenWindow(words, left, right, recipe.reversal_flag and pair.is_reversed)
