"""The files that all members of a recipe read."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from scirel.embeddings.lexicon import Lexicon
from scirel.embeddings.vectors import Vectors

DEFAULT_WORD_DIMENSIONS = 50  # under `vectors: none`


@dataclass(frozen=True)
class Assets:
    paths: Mapping[str, Path]  # by the names of `Recipe.get_asset_names`
    is_saved: bool = False  # if True, the files are in a model directory

    @cached_property
    def vectors(self) -> Vectors:
        if "vectors" not in self.paths:
            return Vectors([], DEFAULT_WORD_DIMENSIONS)
        return Vectors.load(self.paths["vectors"])

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon.load(self.paths["lexicon"])
