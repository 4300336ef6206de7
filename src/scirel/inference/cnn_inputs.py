"""Encoding pairs as the arrays that the CNN reads."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from scirel.config.recipes import CnnRecipe
from scirel.core.pair import Pair
from scirel.inference.assets import Assets
from scirel.inference.batching import EncodedExamples, Indices, build_token_selector
from scirel.inference.vocabulary import Vocabulary, encode_words
from scirel.inference.windows import TokenWindow, build_token_window


class CnnBatch(NamedTuple):
    """The arguments of `Cnn.forward`, except that `word_ids` has a first axis for the members."""

    word_ids: np.ndarray
    unseen_vectors: np.ndarray
    position_ids: np.ndarray
    term_mask: np.ndarray
    reversal_flags: np.ndarray
    lengths: np.ndarray


@dataclass(frozen=True)
class CnnPreprocessor:
    recipe: CnnRecipe
    assets: Assets
    vocabularies: Sequence[Vocabulary]  # one for each member

    def encode_pairs(self, pairs: Sequence[Pair]) -> EncodedExamples[CnnBatch]:
        return self.encode_windows([build_token_window(pair, self.recipe, self.assets) for pair in pairs])

    def encode_windows(self, windows: Sequence[TokenWindow]) -> EncodedExamples[CnnBatch]:
        """Look up the words of `windows` once, so that building a batch only selects from integer arrays."""
        lengths = np.array([len(window.words) for window in windows])
        select_tokens = build_token_selector(lengths)
        words = (word for window in windows for word in window.words)
        word_ids, unseen_vectors = encode_words(words, self.vocabularies, self.assets.vectors)
        is_reversed = np.array([window.is_reversed for window in windows])
        distances = np.concatenate([self._compute_distances(window) for window in windows])
        max_distance = self.recipe.max_distance
        zero_distance_ids = np.array([max_distance, 3 * max_distance + 1])

        def build_batch(indices: Indices) -> CnnBatch:
            tokens = select_tokens(indices)
            return CnnBatch(
                word_ids=word_ids.take(tokens, axis=1).astype(np.int64),
                unseen_vectors=unseen_vectors,
                position_ids=distances[tokens] + zero_distance_ids,
                term_mask=distances[tokens] == 0,
                reversal_flags=is_reversed[indices, None].astype(np.float32),
                lengths=lengths[indices],
            )

        return EncodedExamples(lengths.tolist(), build_batch)

    def _compute_distances(self, window: TokenWindow) -> np.ndarray:
        """Return the distances in `window`, clipped to `max_distance`."""
        distances = window.compute_distances().clip(-self.recipe.max_distance, self.recipe.max_distance)
        if self.recipe.flag_in_positions and window.is_reversed:
            distances = distances[:, ::-1]  # the first column is then the head's, and not the left term's
        return distances.astype(np.int16)
