"""A recipe's pretrained encoder: its checkpoint, its precision, and its frozen layers."""

from pathlib import Path

import torch
from torch import Tensor, nn

from scirel.config.recipes import ExtractorRecipe, PretrainedRecipe
from scirel.inference.assets import Assets
from scirel.inference.backends.pytorch.checkpoint import Checkpoint
from scirel.inference.backends.pytorch.weights import assign_weights, load_weights, save_weights, to_half_precision
from scirel.modeling.encoder.split import FrozenLayers, TrainableLayers
from scirel.modeling.precision import autocast_bfloat16, has_bfloat16

FROZEN_WEIGHTS_FILE = "trunk.safetensors"


class PretrainedEncoder:
    def __init__(self, recipe: PretrainedRecipe, assets: Assets) -> None:
        self._frozen_count = recipe.frozen_layers
        self._assets = assets
        self._is_split = recipe.frozen_layers > 0 or isinstance(recipe, ExtractorRecipe)
        self.checkpoint = Checkpoint(assets.paths["encoder"], recipe.dropped_layers, assets.is_saved, self._is_split)
        # The attention of the first DeBERTa overflows in 16 bits.
        self.allows_bfloat16 = recipe.precision == "auto" and self.checkpoint.config.model_type != "deberta"

    def autocast(self, device: torch.device) -> torch.autocast:
        return autocast_bfloat16(device, self.allows_bfloat16)

    def list_bfloat16_layers(self, module: nn.Module) -> list[nn.Linear]:
        """Return the layers of `module` whose products `autocast` rounds."""
        layers = (layer for layer in module.modules() if isinstance(layer, nn.Linear))
        return [layer for layer in layers if self.allows_bfloat16 and has_bfloat16(layer.weight.device)]

    def load_for_training(self, device: str) -> tuple[TrainableLayers, FrozenLayers]:
        """Load the pretrained weights onto `device`, and split the encoder."""
        body = self.checkpoint.load_pretrained_model().to(device)
        trainable_layers = TrainableLayers(body, self._frozen_count)
        frozen_layers = FrozenLayers(body, self._frozen_count)
        for layer in self.list_bfloat16_layers(frozen_layers.layers):
            layer.bfloat16()
        return trainable_layers, frozen_layers

    def build_empty_layers(self) -> TrainableLayers:
        """Return trainable layers into which a member's weights are to be loaded."""
        return TrainableLayers(self.checkpoint.build_empty_model(), self._frozen_count)

    def load_frozen_layers(self, device: str) -> FrozenLayers:
        """Pretrained weights are rounded as `export` rounds them, so a scoring job and a saved model agree."""
        frozen_layers = FrozenLayers(self.checkpoint.build_empty_model(), self._frozen_count)
        paths = self._assets.paths
        if self._assets.is_saved:  # only a model of format 1 has the asset `trunk`
            load_weights(frozen_layers, paths.get("trunk", paths["encoder"] / FROZEN_WEIGHTS_FILE), device)
        else:
            weights = self._load_frozen_weights()
            assign_weights(frozen_layers, {key: weights[key] for key in frozen_layers.state_dict()}, device)
        return frozen_layers

    def get_saved_weights(self, module: nn.Module) -> dict[str, Tensor]:
        """Return the weights of `module` in the precision in which they are saved."""
        return to_half_precision(module) if self.allows_bfloat16 else module.state_dict()

    def export(self, output_directory: Path) -> None:
        """Write the config, the tokenizer and any frozen weights to `output_directory`."""
        self.checkpoint.save_config_and_tokenizer(output_directory)
        if self._is_split:
            save_weights(output_directory / FROZEN_WEIGHTS_FILE, self._load_frozen_weights())

    def _load_frozen_weights(self) -> dict[str, Tensor]:
        return self.get_saved_weights(FrozenLayers(self.checkpoint.load_pretrained_model(), self._frozen_count))
