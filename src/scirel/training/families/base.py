"""What a family is: the code that fits and saves the members of a recipe."""

import shutil
from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from scirel.config.recipes import PairRecipe, Recipe
from scirel.core.pair import Pair
from scirel.core.schema import Schema
from scirel.inference.assets import Assets
from scirel.training.trainer import Trainer


class Family[FamilyRecipe: Recipe]:
    def __init__(self, recipe: FamilyRecipe, schema: Schema, assets: Assets) -> None:
        self._recipe = recipe
        self.schema = schema
        self.assets = assets

    @property
    def recipe(self) -> FamilyRecipe:
        """It is read-only, which makes the class covariant."""
        return self._recipe

    def export_asset(self, asset_name: str, output_path: Path) -> None:
        """Write what a saved model needs of the asset `asset_name` to `output_path`."""
        shutil.copyfile(self.assets.paths[asset_name], output_path)


class ClassifierMember(ABC):
    """A fitted pair classifier. It is a `PairPredictor` with one member."""

    @abstractmethod
    def score_pairs(self, pairs: Sequence[Pair]) -> np.ndarray:
        """Return [1, pairs, labels] for `pairs`, which have passed through `Schema.to_model_input`."""

    def save(self, member_directory: Path) -> None:
        raise NotImplementedError("this family runs under cross-validation only")


class ClassifierFamily[FamilyRecipe: PairRecipe](Family[FamilyRecipe], ABC):
    @abstractmethod
    def fit(
        self, pairs: Sequence[Pair], intermediate_pairs: Sequence[Pair], trainer: Trainer[ClassifierMember]
    ) -> ClassifierMember:
        """Fit a member to `pairs`. Only a recipe with the key `earlier` has `intermediate_pairs`."""
