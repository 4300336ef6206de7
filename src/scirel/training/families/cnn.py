"""The family of the paper's CNN."""

from collections.abc import Sequence
from pathlib import Path

import torch

from scirel.config.recipes import CnnRecipe
from scirel.core.pair import Pair
from scirel.inference.assets import Assets
from scirel.inference.backends.pytorch.cnn import TorchCnnBackend, save_cnn
from scirel.inference.batching import EncodedExamples
from scirel.inference.cnn_inputs import CnnBatch, CnnPreprocessor
from scirel.inference.vocabulary import Vocabulary
from scirel.inference.windows import build_token_window
from scirel.modeling.cnn.network import Cnn
from scirel.training.epochs import TrainableNetwork
from scirel.training.families.neural import NeuralFamily, NeuralMember


class CnnMember(NeuralMember[CnnBatch]):
    preprocessor: CnnPreprocessor

    def __init__(self, network: Cnn, vocabulary: Vocabulary, assets: Assets) -> None:
        preprocessor = CnnPreprocessor(network.recipe, assets, [vocabulary])
        super().__init__(preprocessor, TorchCnnBackend([network], [vocabulary]), TrainableNetwork(network))
        self.network = network
        self.vocabulary = vocabulary

    def save(self, member_directory: Path) -> None:
        save_cnn(self.network, self.vocabulary, member_directory)


class CnnFamily(NeuralFamily[CnnRecipe, CnnBatch]):
    def build_member(self, pairs: Sequence[Pair], device: str) -> tuple[CnnMember, EncodedExamples[CnnBatch]]:
        windows = [build_token_window(pair, self.recipe, self.assets) for pair in pairs]
        vocabulary = Vocabulary(sorted({word for window in windows for word in window.words}))
        vectors = self.assets.vectors
        network = Cnn(self.recipe, self.schema, len(vocabulary.words), vectors.dimensions)
        network.word_embedding.initialize_vectors(torch.from_numpy(vectors.lookup(vocabulary.words)))
        member = CnnMember(network.to(device), vocabulary, self.assets)
        return member, member.preprocessor.encode_windows(windows)
