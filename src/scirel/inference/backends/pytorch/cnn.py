"""Running, saving and loading CNN members."""

from collections.abc import Sequence
from pathlib import Path

from scirel.config.recipes import CnnRecipe
from scirel.core.schema import Schema
from scirel.inference.assets import Assets
from scirel.inference.backends.pytorch.classifier import TorchWordClassifier
from scirel.inference.backends.pytorch.weights import WEIGHTS_FILE, load_weights, save_weights
from scirel.inference.cnn_inputs import CnnBatch
from scirel.inference.vocabulary import Vocabulary
from scirel.modeling.cnn.network import Cnn


class TorchCnnBackend(TorchWordClassifier[CnnBatch]):
    def __init__(self, networks: Sequence[Cnn], vocabularies: Sequence[Vocabulary]) -> None:
        super().__init__(networks)
        self.vocabularies = vocabularies


def save_cnn(network: Cnn, vocabulary: Vocabulary, member_directory: Path) -> None:
    vocabulary.save(member_directory)
    save_weights(member_directory / WEIGHTS_FILE, network.state_dict())


def load_cnn_backend(
    recipe: CnnRecipe, schema: Schema, assets: Assets, member_directories: Sequence[Path], device: str
) -> TorchCnnBackend:
    vocabularies = [Vocabulary.load(directory) for directory in member_directories]
    networks = []
    for directory, vocabulary in zip(member_directories, vocabularies, strict=True):
        network = Cnn(recipe, schema, len(vocabulary.words), assets.vectors.dimensions)
        load_weights(network, directory / WEIGHTS_FILE, device)
        networks.append(network)
    return TorchCnnBackend(networks, vocabularies)
