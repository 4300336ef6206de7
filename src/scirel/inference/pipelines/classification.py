"""Scoring pairs with the members of one classifier recipe."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import batched
from pathlib import Path
from typing import Protocol

import numpy as np

from scirel.config.recipes import CnnRecipe, EncoderRecipe, Recipe
from scirel.core.errors import ScirelError
from scirel.core.pair import Pair
from scirel.core.progress import Progress
from scirel.core.schema import Schema
from scirel.inference.assets import Assets
from scirel.inference.backends.base import ClassifierBackend
from scirel.inference.backends.registry import get_runtime
from scirel.inference.batching import EncodedExamples, batch_by_length

PAIRS_PER_CHUNK = 512
TOKENS_PER_BATCH = 2048


class PairPredictor(Protocol):
    def score_pairs(self, pairs: Sequence[Pair]) -> np.ndarray:
        """Return [members, pairs, labels] for `pairs`, which have passed through `Schema.to_model_input`."""


class PairPreprocessor[Batch](Protocol):
    def encode_pairs(self, pairs: Sequence[Pair]) -> EncodedExamples[Batch]:
        """Encode `pairs` once for all members."""


@dataclass(frozen=True)
class ClassificationPipeline[Batch]:
    preprocessor: PairPreprocessor[Batch]
    backend: ClassifierBackend[Batch]

    def score_pairs(self, pairs: Sequence[Pair]) -> np.ndarray:
        return self.score_examples(self.preprocessor.encode_pairs(pairs))

    def score_examples(self, examples: EncodedExamples[Batch]) -> np.ndarray:
        """Return [members, examples, labels], in the order of `examples`."""
        index_batches = batch_by_length(examples.lengths, TOKENS_PER_BATCH)
        scores = self.backend.score_pairs([examples.build_batch(indices) for indices in index_batches])
        return scores.take(np.concatenate(index_batches).argsort(), axis=1)


def load_classification_pipeline(
    recipe: Recipe, schema: Schema, assets: Assets, member_directories: Sequence[Path], device: str
) -> PairPredictor:
    """Load the members in `member_directories`. Each family's modules are imported on demand."""
    match recipe:
        case CnnRecipe():
            from scirel.inference.cnn_inputs import CnnPreprocessor

            cnn_backend = get_runtime().load_cnn(recipe, schema, assets, member_directories, device)
            return ClassificationPipeline(CnnPreprocessor(recipe, assets, cnn_backend.vocabularies), cnn_backend)
        case EncoderRecipe():
            from scirel.inference.marking import MarkerPreprocessor

            encoder_backend = get_runtime().load_encoder(recipe, schema, assets, member_directories, device)
            return ClassificationPipeline(MarkerPreprocessor(recipe, encoder_backend.subwords), encoder_backend)
    raise TypeError(f"the {recipe.family} family has no saved pair classifier")


def predict_scores(predictor: PairPredictor, schema: Schema, pairs: Sequence[Pair]) -> np.ndarray:
    """Return [members, pairs, labels] for `pairs` in the user's term order.

    `predictor` sees the term order only if `schema` makes direction an input.
    """
    progress = Progress(len(pairs))
    scores_by_chunk = []
    for chunk in batched(pairs, PAIRS_PER_CHUNK, strict=False):
        scores = predictor.score_pairs([schema.to_model_input(pair) for pair in chunk])
        if not np.isfinite(scores).all():
            raise ScirelError("A member gives scores that are not numbers. Train it again.")
        scores_by_chunk.append(scores[:, np.arange(len(chunk))[:, None], schema.get_label_permutations(chunk)])
        progress.advance(len(chunk))
    return np.concatenate(scores_by_chunk, axis=1)
