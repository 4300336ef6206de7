"""Running, saving and loading members of the encoder family."""

from collections.abc import Sequence
from pathlib import Path

from torch import Tensor, nn

from scirel.config.recipes import EncoderRecipe
from scirel.core.schema import Schema
from scirel.inference.assets import Assets
from scirel.inference.backends.pytorch.classifier import NetworkInputs, TorchClassifier
from scirel.inference.backends.pytorch.execution import to_tensor
from scirel.inference.backends.pytorch.pretrained import PretrainedEncoder
from scirel.inference.backends.pytorch.weights import WEIGHTS_FILE, load_weights, save_weights
from scirel.inference.marking import MarkedBatch
from scirel.modeling.encoder.classifier import EncoderClassifier
from scirel.modeling.encoder.split import FrozenLayers


class TorchEncoderBackend(TorchClassifier[MarkedBatch]):
    def __init__(
        self, networks: Sequence[EncoderClassifier], frozen_layers: FrozenLayers | None, encoder: PretrainedEncoder
    ) -> None:
        """`frozen_layers` run once for all `networks`. They are None if each network is a whole encoder."""
        super().__init__(networks)
        self.frozen_layers = frozen_layers
        self.encoder = encoder
        self.subwords = encoder.checkpoint.subwords

    def prepare_inputs(self, batch: MarkedBatch) -> NetworkInputs:
        if self.frozen_layers is None:
            inputs = to_tensor(batch.input_ids, self.device)
        else:
            inputs = self.compute_frozen_states(self.frozen_layers, batch)
        return {
            "inputs": inputs,
            "attention_mask": to_tensor(batch.attention_mask, self.device),
            "pooling_weights": to_tensor(batch.pooling_weights, self.device),
        }

    def compute_frozen_states(self, frozen_layers: FrozenLayers, batch: MarkedBatch) -> Tensor:
        """Return the output of `frozen_layers` for `batch`, with zeros at padding."""
        attention_mask = to_tensor(batch.attention_mask, self.device)
        with self.encoder.autocast(self.device):
            states = frozen_layers(to_tensor(batch.input_ids, self.device), attention_mask)
        return states.masked_fill(~attention_mask[..., None], 0)


def build_encoder_classifier(
    recipe: EncoderRecipe, schema: Schema, encoder: PretrainedEncoder, body: nn.Module, frozen: FrozenLayers | None
) -> EncoderClassifier:
    """`body` is the `TrainableLayers` above `frozen`, or a whole encoder if that is None."""
    stack = None if frozen is None else frozen.stack
    hidden_size = encoder.checkpoint.config.hidden_size
    return EncoderClassifier(recipe, schema, body, stack, hidden_size, encoder.allows_bfloat16)


def save_encoder_classifier(network: EncoderClassifier, encoder: PretrainedEncoder, member_directory: Path) -> None:
    """The output layer of `network` runs in float32, so it is never rounded."""
    output_weights = network.output.state_dict(prefix="output.")
    save_weights(member_directory / WEIGHTS_FILE, encoder.get_saved_weights(network) | output_weights)


def load_encoder_backend(
    recipe: EncoderRecipe, schema: Schema, assets: Assets, member_directories: Sequence[Path], device: str
) -> TorchEncoderBackend:
    encoder = PretrainedEncoder(recipe, assets)
    frozen_layers = encoder.load_frozen_layers(device) if recipe.frozen_layers else None
    networks = []
    for directory in member_directories:
        body = encoder.build_empty_layers() if recipe.frozen_layers else encoder.checkpoint.build_empty_model()
        network = build_encoder_classifier(recipe, schema, encoder, body, frozen_layers)
        load_weights(network, directory / WEIGHTS_FILE, device)
        networks.append(network)
    return TorchEncoderBackend(networks, frozen_layers, encoder)
