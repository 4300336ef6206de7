"""The recipe classes, one for each model family. docs/configuration.md explains each key.

Field names are config keys, and are stored in saved models. The defaults are the paper's Table 2.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Literal

from pydantic import BeforeValidator, Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from scirel.config.base import Settings, check_choice

Fraction = Annotated[float, Field(ge=0, lt=1)]
ENSEMBLE_KEYS = {"members", "folds", "fold_members"}


def _check_class_weights(value: Any) -> Any:
    with suppress(TypeError, ValueError):
        if value == "auto" or 0 <= float(value) <= 1:
            return value
    raise ValueError(f"must be `auto` or a number from 0 to 1, not {value!r}.")


class Recipe(Settings):
    """A subclass has only the keys that its family reads, so another family's keys never retrain it."""

    supports_export: ClassVar[bool] = False  # if False, the family runs under cross-validation only
    required_assets: ClassVar[tuple[str, ...]] = ()

    family: str = "cnn"
    members: PositiveInt = 50
    folds: Annotated[int, Field(ge=2)] = 5
    fold_members: PositiveInt = 1
    train: str = "merged"

    def get_settings(self) -> dict[str, Any]:
        return self.model_dump()

    def get_member_settings(self) -> dict[str, Any]:
        """Return the settings that one member depends on, so that resizing the ensemble retrains no member."""
        return {key: value for key, value in self.get_settings().items() if key not in ENSEMBLE_KEYS}

    def get_asset_names(self) -> list[str]:
        """Return the sorted names of the files that a member reads besides its examples."""
        settings = self.get_settings()
        names = set(self.required_assets)
        if settings.get("lemmas") or settings.get("synonyms"):
            names.add("lexicon")
        if settings.get("vectors") == "none":
            names.discard("vectors")
        return sorted(names)


class NeuralRecipe(Recipe):
    """The keys that the trainer reads."""

    dropout: Fraction = 0.5
    l2: NonNegativeFloat = 0.01
    loss_reduction: Literal["sum", "mean"] = "sum"
    optimizer: Literal["adam", "adamw"] = "adam"
    learning_rate: PositiveFloat = 0.0008
    schedule: Literal["constant", "linear"] = "constant"
    batch_size: PositiveInt = 50
    epochs: PositiveInt = 20
    stopping: Literal["stratified_dev", "random_dev", "fixed", "cross_validated"] = "stratified_dev"
    dev_share: Annotated[float, Field(ge=0.01, le=0.5)] = 0.1
    averaged_epochs: NonNegativeInt = 0
    precision: Literal["auto", "float32"] = "auto"

    @property
    def has_dev_split(self) -> bool:
        return self.stopping in ("stratified_dev", "random_dev")


class PairRecipe(Recipe):
    context: NonNegativeInt = 20
    reversal_flag: bool = True
    upsample: bool = False
    synonyms: Fraction = 0.0
    entity_swaps: Annotated[float, Field(ge=0, le=10)] = 0.0


class WordRecipe(PairRecipe):
    lowercase: bool = True  # copied from the top-level config key, which also applies to the vectors
    lemmas: bool = False
    reverse_order: bool = False


class VectorRecipe(WordRecipe):
    required_assets: ClassVar[tuple[str, ...]] = ("vectors",)

    vectors: str = "acl"


class NeuralPairRecipe(NeuralRecipe, PairRecipe):
    loss: Literal["ranking", "cross_entropy"] = "ranking"
    correct_margin: NonNegativeFloat = 2.2
    wrong_margin: NonNegativeFloat = 0.7
    penalty_scale: PositiveFloat = 3.1
    class_weights: Annotated[float | Literal["auto"], BeforeValidator(_check_class_weights)] = 0.0

    def get_settings(self) -> dict[str, Any]:
        ranking_loss_keys = {"correct_margin", "wrong_margin", "penalty_scale"}
        return self.model_dump(exclude=set() if self.loss == "ranking" else ranking_loss_keys)


class CnnRecipe(NeuralPairRecipe, VectorRecipe):
    supports_export = True

    initial_range: PositiveFloat = 0.1
    flag_scale: PositiveFloat = 1.0
    flag_in_positions: bool = False
    input_dropout: Literal["none", "words", "all"] = "none"
    position_dimensions: PositiveInt = 42
    max_distance: Annotated[int, Field(ge=1, le=1000)] = 60
    filters: PositiveInt = 900
    widths: Annotated[list[Annotated[int, Field(ge=1, le=20)]], Field(min_length=1)] = [2, 3, 4]
    pooling: Literal["max", "attention"] = "max"
    entity_pooling: bool = False


class LstmRecipe(NeuralPairRecipe, VectorRecipe):
    required_assets: ClassVar[tuple[str, ...]] = ("vectors", "lexicon")

    hidden_units: PositiveInt = 100


class PretrainedRecipe(NeuralRecipe):
    supports_export = True
    required_assets: ClassVar[tuple[str, ...]] = ("encoder",)

    encoder: str = "FacebookAI/roberta-base"
    revision: Annotated[str, Field(pattern=r"^[\w.-]+$")] = "main"
    frozen_layers: NonNegativeInt = 0
    dropped_layers: NonNegativeInt = 0
    earlier: str = "none"  # a built-in dataset for intermediate training
    earlier_epochs: PositiveInt = 1


class EncoderRecipe(PretrainedRecipe, NeuralPairRecipe):
    readout: Literal["markers", "spans"] = "markers"


class ExtractorRecipe(PretrainedRecipe):
    data: str = "scierc"  # a built-in dataset
    finds_terms: bool = True
    longest_term: Annotated[int, Field(ge=1, le=50)] = 14
    pair_layers: PositiveInt = 2
    context: NonNegativeInt = 4
    word_dropout: Fraction = 0.0
    term_swaps: Annotated[float, Field(ge=0, le=100)] = 0.0
    head_rate_factor: PositiveFloat = 5.0
    neighbours: Annotated[int, Field(ge=0, le=100)] = 0
    typed_pairs: bool = False
    predicted_pairs: bool = False
    both_directions: bool = False
    shows_other_terms: bool = True
    extra_pairs: Literal["none", "related", "labels_only"] = "none"
    one_relation_a_term: bool = False
    threads: Annotated[int, Field(ge=1, le=64)] = 1
    teacher: str = ""
    teacher_sentences: Annotated[int, Field(ge=1, le=500_000)] = 30_000


class LinearRecipe(WordRecipe):
    required_assets: ClassVar[tuple[str, ...]] = ("lexicon", "tagger")

    inverse_penalty: PositiveFloat = 1.0


class ForestRecipe(VectorRecipe):
    trees: PositiveInt = 100


FAMILIES: dict[str, type[Recipe]] = {
    "cnn": CnnRecipe,
    "encoder": EncoderRecipe,
    "extractor": ExtractorRecipe,
    "lstm": LstmRecipe,
    "svm": LinearRecipe,
    "logistic": LinearRecipe,
    "forest": ForestRecipe,
}
FIELDS = {key: field for recipe_class in FAMILIES.values() for key, field in recipe_class.model_fields.items()}


@dataclass(frozen=True)
class Mix:
    """An ensemble of the members of several recipes."""

    weights: dict[str, float]  # by recipe name


def parse_recipe(values: Mapping[str, Any], key_path: str = "recipe") -> Recipe:
    """Validate `values` as a recipe of their `family`. Any key that this family does not read is an error."""
    return _get_recipe_class(values, key_path).parse(dict(values), key_path)


def drop_other_family_keys(values: Mapping[str, Any], key_path: str = "recipe") -> dict[str, Any]:
    """Return `values` without the keys that only other families read. Unknown keys stay, for `parse_recipe`."""
    family_fields = _get_recipe_class(values, key_path).model_fields
    return {key: value for key, value in values.items() if key in family_fields or key not in FIELDS}


def _get_recipe_class(values: Mapping[str, Any], key_path: str) -> type[Recipe]:
    family = str(values.get("family", "cnn"))
    check_choice(f"{key_path}.family", family, FAMILIES)
    return FAMILIES[family]
