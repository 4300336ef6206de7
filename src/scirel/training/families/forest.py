"""The family of the deep forest baseline, over the vectors of a fixed number of words."""

from collections.abc import Sequence

import numpy as np

from scirel.config.recipes import ForestRecipe
from scirel.core.pair import Pair
from scirel.inference.windows import TokenWindow, build_token_window
from scirel.modeling.baselines.forest import DeepForest
from scirel.training.dev_metrics import encode_labels
from scirel.training.families.base import ClassifierFamily, ClassifierMember
from scirel.training.trainer import Trainer

WORDS_PER_END = 8


class ForestFamily(ClassifierFamily[ForestRecipe]):
    def fit(
        self, pairs: Sequence[Pair], intermediate_pairs: Sequence[Pair], trainer: Trainer[ClassifierMember]
    ) -> ForestMember:
        return ForestMember(self, pairs, seed=int(trainer.generator.integers(2**31)))


class ForestMember(ClassifierMember):
    def __init__(self, family: ForestFamily, pairs: Sequence[Pair], seed: int) -> None:
        self._family = family
        word_vectors, reversal_flags = self._encode_pairs(pairs)
        targets = encode_labels(pairs, family.schema)
        label_count = len(family.schema.labels)
        self._forest = DeepForest(word_vectors, reversal_flags, targets, label_count, family.recipe.trees, seed)

    def score_pairs(self, pairs: Sequence[Pair]) -> np.ndarray:
        return self._forest.predict_probabilities(*self._encode_pairs(pairs))[None]

    def _encode_pairs(self, pairs: Sequence[Pair]) -> tuple[np.ndarray, np.ndarray]:
        """Return the word vectors of `pairs`, of shape [pairs, words, dimensions], and their reversal flags."""
        assets = self._family.assets
        windows = [build_token_window(pair, self._family.recipe, assets) for pair in pairs]
        word_vectors = np.array([assets.vectors.lookup(_select_words(window)) for window in windows])
        return word_vectors, np.array([window.is_reversed for window in windows], dtype=np.float32)


def _select_words(window: TokenWindow) -> list[str]:
    """Return the first and the last `WORDS_PER_END` words of the span that covers both terms of `window`, padded."""
    words = window.words[window.left[0] : max(window.left[1], window.right[1])]
    padding = [""] * WORDS_PER_END
    return (words + padding)[:WORDS_PER_END] + (padding + words)[-WORDS_PER_END:]
