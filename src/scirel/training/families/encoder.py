"""The family that fine-tunes a pretrained Transformer encoder as a pair classifier."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from scirel.config.recipes import EncoderRecipe
from scirel.core.pair import Pair
from scirel.inference.backends.pytorch.encoder import (
    TorchEncoderBackend,
    build_encoder_classifier,
    save_encoder_classifier,
)
from scirel.inference.backends.pytorch.pretrained import PretrainedEncoder
from scirel.inference.batching import EncodedExamples
from scirel.inference.marking import MarkedBatch, MarkerPreprocessor
from scirel.modeling.encoder.classifier import EncoderClassifier
from scirel.modeling.encoder.split import FrozenLayers
from scirel.training.epochs import TrainableNetwork
from scirel.training.families.neural import NeuralFamily, NeuralMember

MAX_STATE_CACHE_BYTES = 2 * 2**30  # the states of further examples are computed in every epoch


class CachingEncoderBackend(TorchEncoderBackend):
    """In training mode, it caches the output of the frozen layers for each example."""

    def __init__(
        self, network: EncoderClassifier, frozen_layers: FrozenLayers | None, encoder: PretrainedEncoder
    ) -> None:
        super().__init__([network], frozen_layers, encoder)
        self.state_cache: dict[bytes, Tensor] = {}  # by the example's subword ids
        self._cached_bytes = 0

    def compute_frozen_states(self, frozen_layers: FrozenLayers, batch: MarkedBatch) -> Tensor:
        if not self.networks[0].training:
            return super().compute_frozen_states(frozen_layers, batch)
        lengths = batch.attention_mask.sum(axis=1).tolist()
        keys = [input_ids[:length].tobytes() for input_ids, length in zip(batch.input_ids, lengths, strict=True)]
        if all(key in self.state_cache for key in keys):
            return pad_sequence([self.state_cache[key] for key in keys], batch_first=True)
        states = super().compute_frozen_states(frozen_layers, batch)
        for key, example_states, length in zip(keys, states, lengths, strict=True):
            if self._cached_bytes < MAX_STATE_CACHE_BYTES and key not in self.state_cache:
                self.state_cache[key] = example_states[:length].clone()
                self._cached_bytes += self.state_cache[key].nbytes
        return states


class EncoderMember(NeuralMember[MarkedBatch]):
    backend: CachingEncoderBackend

    def __init__(
        self,
        recipe: EncoderRecipe,
        network: EncoderClassifier,
        frozen_layers: FrozenLayers | None,
        encoder: PretrainedEncoder,
    ) -> None:
        backend = CachingEncoderBackend(network, frozen_layers, encoder)
        bfloat16_layers = encoder.list_bfloat16_layers(network.body)
        trainable = TrainableNetwork(network, buckets_by_length=True, bfloat16_layers=bfloat16_layers)
        super().__init__(MarkerPreprocessor(recipe, backend.subwords), backend, trainable)
        self.network = network

    def save(self, member_directory: Path) -> None:
        save_encoder_classifier(self.network, self.backend.encoder, member_directory)


class EncoderFamily(NeuralFamily[EncoderRecipe, MarkedBatch]):
    no_relation_class_weights = 0.25

    @cached_property
    def encoder(self) -> PretrainedEncoder:
        return PretrainedEncoder(self.recipe, self.assets)

    def build_member(self, pairs: Sequence[Pair], device: str) -> tuple[EncoderMember, EncodedExamples[MarkedBatch]]:
        body: nn.Module
        frozen_layers = None
        if self.recipe.frozen_layers:
            body, frozen_layers = self.encoder.load_for_training(device)
        else:
            body = self.encoder.checkpoint.load_pretrained_model()
        network = build_encoder_classifier(self.recipe, self.schema, self.encoder, body, frozen_layers)
        member = EncoderMember(self.recipe, network.to(device), frozen_layers, self.encoder)
        return member, member.preprocessor.encode_pairs(pairs)

    def export_asset(self, asset_name: str, output_path: Path) -> None:
        if asset_name == "encoder":
            self.encoder.export(output_path)
        else:
            super().export_asset(asset_name, output_path)
