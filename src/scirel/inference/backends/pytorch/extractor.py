"""Running, saving and loading extractor members."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from scirel.config.recipes import ExtractorRecipe
from scirel.core.schema import Schema
from scirel.inference.assets import Assets
from scirel.inference.backends.pytorch.execution import get_module_device, map_in_threads, to_tensor
from scirel.inference.backends.pytorch.pretrained import PretrainedEncoder
from scirel.inference.backends.pytorch.weights import WEIGHTS_FILE, load_weights, save_weights
from scirel.inference.crops import CropBatch
from scirel.inference.labels import LabelVocabulary
from scirel.modeling.encoder.split import FrozenLayers, TrainableLayers
from scirel.modeling.span_relation import CoarsePairOutput, Encoding, PairCrops, SpanRelationModel

# The prefix of the weight keys in format 2, for each submodule of `SpanRelationModel`.
SAVED_KEY_PREFIXES = {
    "trainable_layers": "body",
    "pair_layers": "pair_layers",
    "boundary_projection": "heads.edges",
    "width_embedding": "heads.widths",
    "type_classifier": "heads.types",
    "role_embedding": "heads.roles",
    "gap_embedding": "heads.gaps",
    "coarse_projection": "heads.glance",
    "coarse_classifier": "heads.first_labels",
    "pair_projection": "heads.pair",
    "relation_classifier": "heads.labels",
    "type_projection": "heads.kinds",
}


class TorchExtractorBackend:
    """An `ExtractorBackend` whose encodings and pair states have one entry for each member."""

    def __init__(
        self, networks: Sequence[SpanRelationModel], frozen_layers: FrozenLayers, encoder: PretrainedEncoder
    ) -> None:
        self.networks = networks
        self.frozen_layers = frozen_layers
        self.encoder = encoder
        self.subwords = encoder.checkpoint.subwords
        self.device = get_module_device(networks[0])
        self.device_type = self.device.type

    def map_batches[Batch, Result](self, function: Callable[[Batch], Result], batches: Sequence[Batch]) -> list[Result]:
        def run_batch(batch: Batch) -> Result:
            with self.encoder.autocast(self.device):  # the autocast state is thread-local
                return function(batch)

        for network in self.networks:
            network.eval()
        return map_in_threads(run_batch, batches, self.device)

    def encode(self, input_ids: np.ndarray, attention_mask: np.ndarray) -> list[Encoding]:
        mask = to_tensor(attention_mask, self.device)
        states = self.frozen_layers(to_tensor(input_ids, self.device), mask)
        return [network.encode(states, mask) for network in self.networks]

    def score_spans(self, encoding: list[Encoding], span_rows: np.ndarray) -> np.ndarray:
        rows = to_tensor(span_rows, self.device)
        return _average_probabilities(
            network.score_spans(member_encoding, rows)
            for network, member_encoding in zip(self.networks, encoding, strict=True)
        )

    def score_pairs(self, encoding: list[Encoding], pair_rows: np.ndarray) -> tuple[np.ndarray, list[CoarsePairOutput]]:
        rows = to_tensor(pair_rows, self.device)
        outputs = [
            network.score_pairs(member_encoding, rows)
            for network, member_encoding in zip(self.networks, encoding, strict=True)
        ]
        return _average_probabilities(output.logits for output in outputs), outputs

    def rescore_pairs(
        self,
        encoding: list[Encoding],
        pair_state: list[CoarsePairOutput],
        indices: np.ndarray,
        crops: Sequence[CropBatch],
    ) -> np.ndarray:
        index_tensor = to_tensor(indices, self.device)
        crop_tensors = to_crop_tensors(crops, self.device)
        return _average_probabilities(
            network.rescore_pairs(member_encoding, coarse.select_pairs(index_tensor), crop_tensors)
            for network, member_encoding, coarse in zip(self.networks, encoding, pair_state, strict=True)
        )


def to_crop_tensors(crops: Sequence[CropBatch], device: torch.device) -> list[PairCrops]:
    return [PairCrops(**{name: to_tensor(array, device) for name, array in batch._asdict().items()}) for batch in crops]


def build_span_relation_model(
    recipe: ExtractorRecipe, schema: Schema, trainable_layers: TrainableLayers, frozen_layers: FrozenLayers
) -> SpanRelationModel:
    labels = LabelVocabulary(schema)
    reversed_indices = labels.list_reversed_indices()
    return SpanRelationModel(recipe, trainable_layers, frozen_layers.stack, len(labels.types), reversed_indices)


def save_extractor(network: SpanRelationModel, encoder: PretrainedEncoder, member_directory: Path) -> None:
    weights = {_to_saved_key(key): tensor for key, tensor in encoder.get_saved_weights(network).items()}
    save_weights(member_directory / WEIGHTS_FILE, weights)


def load_extractor_backend(
    recipe: ExtractorRecipe, schema: Schema, assets: Assets, member_directories: Sequence[Path], device: str
) -> TorchExtractorBackend:
    encoder = PretrainedEncoder(recipe, assets)
    frozen_layers = encoder.load_frozen_layers(device)
    networks = []
    for directory in member_directories:
        network = build_span_relation_model(recipe, schema, encoder.build_empty_layers(), frozen_layers)
        load_weights(network, directory / WEIGHTS_FILE, device, _to_saved_key)
        networks.append(network)
    return TorchExtractorBackend(networks, frozen_layers, encoder)


def _to_saved_key(key: str) -> str:
    submodule_name, _, suffix = key.partition(".")
    return f"{SAVED_KEY_PREFIXES[submodule_name]}.{suffix}"


def _average_probabilities(logits_by_member: Iterable[Tensor]) -> np.ndarray:
    return torch.stack([logits.softmax(dim=1) for logits in logits_by_member]).mean(dim=0).cpu().numpy()
