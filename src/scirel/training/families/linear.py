"""The family of the SVM and logistic regression baselines, over words, lemmas, hypernyms and part-of-speech tags."""

from collections.abc import Iterator, Sequence

import numpy as np
from spacy.tokens import Doc

from scirel.config.recipes import LinearRecipe
from scirel.core.pair import Pair
from scirel.embeddings.spacy_model import load_spacy_model
from scirel.inference.windows import build_token_window
from scirel.modeling.baselines.linear import LinearClassifier
from scirel.training.dev_metrics import encode_labels
from scirel.training.families.base import ClassifierFamily, ClassifierMember
from scirel.training.trainer import Trainer


class LinearFamily(ClassifierFamily[LinearRecipe]):
    def fit(
        self, pairs: Sequence[Pair], intermediate_pairs: Sequence[Pair], trainer: Trainer[ClassifierMember]
    ) -> LinearMember:
        return LinearMember(self, pairs, seed=int(trainer.generator.integers(2**31)))


class LinearMember(ClassifierMember):
    def __init__(self, family: LinearFamily, pairs: Sequence[Pair], seed: int) -> None:
        self._family = family
        self._tagger = load_spacy_model(family.assets.paths["tagger"])
        targets = encode_labels(pairs, family.schema)
        label_count = len(family.schema.labels)
        self._classifier = LinearClassifier(family.recipe, self._iter_features(pairs), targets, label_count, seed)

    def score_pairs(self, pairs: Sequence[Pair]) -> np.ndarray:
        return self._classifier.compute_scores(self._iter_features(pairs))[None]

    def _iter_features(self, pairs: Sequence[Pair]) -> Iterator[list[str]]:
        """Each feature includes its word's region of the sentence, as in Rink and Harabagiu (2010)."""
        assets = self._family.assets
        windows = [build_token_window(pair, self._family.recipe, assets) for pair in pairs]
        tagged_windows = self._tagger.pipe(Doc(self._tagger.vocab, window.words) for window in windows)
        for window, tokens in zip(windows, tagged_windows, strict=True):
            features = [f"reversed={window.is_reversed}"]
            for token, (left_distance, right_distance) in zip(tokens, window.compute_distances(), strict=True):
                region = _get_region(left_distance, right_distance)
                word = token.text
                forms = (word, assets.lexicon.get_lemma(word), assets.lexicon.get_hypernym(word), token.tag_)
                features += (f"{region} {index} {form}" for index, form in enumerate(forms) if form)
            yield features


def _get_region(left_distance: int, right_distance: int) -> str:
    if left_distance == 0:
        return "left"
    if right_distance == 0:
        return "right"
    return "between" if left_distance > 0 > right_distance else "outside"
