"""Enumerating the spans that may be terms, and the pairs of terms that may be related."""

from collections.abc import Iterable, Sequence

import numpy as np

WordSpan = tuple[int, int]  # the indices of the first and the last word in a passage
SpanPair = tuple[WordSpan, WordSpan]  # in text order

BRACKET_DEPTH_CHANGES = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}
NON_BOUNDARY_WORDS = frozenset(",;:")
MAX_INTERVENING_TERMS = 8  # in SciERC, 99.8% of related terms have at most six terms between them


def enumerate_spans(words: Sequence[str], max_words: int, is_start_cut: bool, is_end_cut: bool) -> np.ndarray:
    """Return [spans, 2]: the first and last index of each span of up to `max_words` of `words` that may be a term.

    No span has unbalanced brackets. None touches an end at which the sentence was cut (`is_start_cut`, `is_end_cut`),
    since the adjacent passage covers both sides of the cut.
    """
    firsts, extents = np.divmod(np.arange(len(words) * max_words), max_words)
    lasts = firsts + extents
    is_in_range = lasts < len(words)
    firsts = firsts[is_in_range]
    lasts = lasts[is_in_range]
    can_be_boundary = np.array([word not in NON_BOUNDARY_WORDS for word in words])
    can_be_boundary[0] &= not is_start_cut
    can_be_boundary[-1] &= not is_end_cut
    depths = np.cumsum([0, *(BRACKET_DEPTH_CHANGES.get(word, 0) for word in words)])
    is_valid = can_be_boundary[firsts] & can_be_boundary[lasts] & (depths[firsts] == depths[lasts + 1])
    return np.stack([firsts[is_valid], lasts[is_valid]], axis=1).astype(np.int16)  # distillation holds millions


def enumerate_pairs(spans: Iterable[WordSpan]) -> list[SpanPair]:
    """Return the pairs of distinct `spans` with at most `MAX_INTERVENING_TERMS` between them, in text order."""
    sorted_spans = sorted(set(spans))
    return [
        (left, right)
        for index, left in enumerate(sorted_spans)
        for right in sorted_spans[index + 1 : index + 2 + MAX_INTERVENING_TERMS]
    ]
