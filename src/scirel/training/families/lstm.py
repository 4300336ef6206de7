"""The LSTM baseline's family and input. No saved model has this family, so `scirel.inference` lacks it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np
import torch

from scirel.config.recipes import LstmRecipe
from scirel.core.pair import Pair
from scirel.embeddings.lexicon import Lexicon
from scirel.inference.assets import Assets
from scirel.inference.backends.pytorch.classifier import TorchWordClassifier
from scirel.inference.batching import EncodedExamples, Indices, build_token_selector
from scirel.inference.vocabulary import Vocabulary, encode_words
from scirel.inference.windows import build_token_window
from scirel.modeling.baselines.lstm import WORD_FORM_COUNT, Lstm
from scirel.training.epochs import TrainableNetwork
from scirel.training.families.neural import NeuralFamily, NeuralMember

BYTES_PER_WORD = 16
POSITION_INDICATORS = ("<e1>", "</e1>", "<e2>", "</e2>")


class LstmBatch(NamedTuple):
    """The arguments of `Lstm.forward`, except that `word_ids` has a first axis for the one member."""

    word_ids: np.ndarray
    unseen_vectors: np.ndarray
    byte_ids: np.ndarray
    lengths: np.ndarray


@dataclass(frozen=True)
class LstmPreprocessor:
    recipe: LstmRecipe
    assets: Assets
    vocabulary: Vocabulary

    def encode_pairs(self, pairs: Sequence[Pair]) -> EncodedExamples[LstmBatch]:
        return self.encode_sequences([_build_sequence(pair, self.recipe, self.assets) for pair in pairs])

    def encode_sequences(self, sequences: Sequence[list[str]]) -> EncodedExamples[LstmBatch]:
        lengths = np.array([len(sequence) for sequence in sequences])
        select_tokens = build_token_selector(lengths)
        words = list(chain.from_iterable(sequences))
        word_forms = _list_word_forms(words, self.assets.lexicon)
        word_ids, unseen_vectors = encode_words(word_forms, [self.vocabulary], self.assets.vectors)
        word_ids = word_ids.reshape(1, WORD_FORM_COUNT, len(words))
        spellings = np.array([word.encode() for word in words], dtype=f"S{BYTES_PER_WORD}")
        byte_ids = spellings.view(np.uint8).reshape(len(words), BYTES_PER_WORD)

        def build_batch(indices: Indices) -> LstmBatch:
            tokens = select_tokens(indices)
            batch_word_ids = word_ids.take(tokens, axis=2).astype(np.int64)
            return LstmBatch(batch_word_ids, unseen_vectors, byte_ids[tokens].astype(np.int64), lengths[indices])

        return EncodedExamples(lengths.tolist(), build_batch)


class LstmFamily(NeuralFamily[LstmRecipe, LstmBatch]):
    def build_member(
        self, pairs: Sequence[Pair], device: str
    ) -> tuple[NeuralMember[LstmBatch], EncodedExamples[LstmBatch]]:
        sequences = [_build_sequence(pair, self.recipe, self.assets) for pair in pairs]
        distinct_words = list(set(chain.from_iterable(sequences)))
        vocabulary = Vocabulary(sorted(set(_list_word_forms(distinct_words, self.assets.lexicon))))
        pretrained_vectors = torch.from_numpy(self.assets.vectors.lookup(vocabulary.words))
        network = Lstm(self.recipe, self.schema, pretrained_vectors).to(device)
        preprocessor = LstmPreprocessor(self.recipe, self.assets, vocabulary)
        member = NeuralMember(preprocessor, TorchWordClassifier[LstmBatch]([network]), TrainableNetwork(network))
        return member, preprocessor.encode_sequences(sequences)


def _build_sequence(pair: Pair, recipe: LstmRecipe, assets: Assets) -> list[str]:
    """Return the words of the window of `pair`, with `POSITION_INDICATORS` around the terms."""
    window = build_token_window(pair, recipe, assets)
    boundaries = window.right + window.left if window.is_reversed else window.left + window.right
    words = list(window.words)
    for index, indicator in sorted(zip(boundaries, POSITION_INDICATORS, strict=True), reverse=True):
        words.insert(index, indicator)
    return words


def _list_word_forms(words: list[str], lexicon: Lexicon) -> list[str]:
    """Return `words`, then their lemmas, then their hypernyms."""
    return [*words, *map(lexicon.get_lemma, words), *map(lexicon.get_hypernym, words)]
