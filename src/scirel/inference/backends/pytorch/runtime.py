"""The entry point of the torch backend. Each family is imported on demand, so a job depends only on its own."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch

from scirel.config.recipes import CnnRecipe, EncoderRecipe, ExtractorRecipe
from scirel.core.schema import Schema
from scirel.inference.assets import Assets
from scirel.inference.backends.base import CnnBackend, EncoderBackend, ExtractorBackend


class TorchRuntime:
    def set_thread_count(self, count: int) -> None:
        torch.set_num_threads(count)

    def load_cnn(
        self, recipe: CnnRecipe, schema: Schema, assets: Assets, member_directories: Sequence[Path], device: str
    ) -> CnnBackend:
        from scirel.inference.backends.pytorch.cnn import load_cnn_backend

        return load_cnn_backend(recipe, schema, assets, member_directories, device)

    def load_encoder(
        self, recipe: EncoderRecipe, schema: Schema, assets: Assets, member_directories: Sequence[Path], device: str
    ) -> EncoderBackend:
        from scirel.inference.backends.pytorch.encoder import load_encoder_backend

        return load_encoder_backend(recipe, schema, assets, member_directories, device)

    def load_extractor(
        self, recipe: ExtractorRecipe, schema: Schema, assets: Assets, member_directories: Sequence[Path], device: str
    ) -> ExtractorBackend[Any, Any]:
        from scirel.inference.backends.pytorch.extractor import load_extractor_backend

        return load_extractor_backend(recipe, schema, assets, member_directories, device)
