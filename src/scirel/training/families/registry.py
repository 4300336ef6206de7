"""Selecting a recipe's family. Each is imported on demand, so a job loads and depends on one family only."""

from typing import TYPE_CHECKING

from scirel.config import recipes
from scirel.core.schema import Schema
from scirel.inference.assets import Assets
from scirel.training.families.base import ClassifierFamily, Family

if TYPE_CHECKING:
    from scirel.training.families.extractor import ExtractorFamily


def build_family(recipe: recipes.Recipe, schema: Schema, assets: Assets) -> Family[recipes.Recipe]:
    if isinstance(recipe, recipes.ExtractorRecipe):
        return build_extractor_family(recipe, schema, assets)
    return build_classifier_family(recipe, schema, assets)


def build_classifier_family(
    recipe: recipes.Recipe, schema: Schema, assets: Assets
) -> ClassifierFamily[recipes.PairRecipe]:
    match recipe:
        case recipes.CnnRecipe():
            from scirel.training.families.cnn import CnnFamily

            return CnnFamily(recipe, schema, assets)
        case recipes.EncoderRecipe():
            from scirel.training.families.encoder import EncoderFamily

            return EncoderFamily(recipe, schema, assets)
        case recipes.LstmRecipe():
            from scirel.training.families.lstm import LstmFamily

            return LstmFamily(recipe, schema, assets)
        case recipes.LinearRecipe():
            from scirel.training.families.linear import LinearFamily

            return LinearFamily(recipe, schema, assets)
        case recipes.ForestRecipe():
            from scirel.training.families.forest import ForestFamily

            return ForestFamily(recipe, schema, assets)
    raise TypeError(f"the {recipe.family} family is not a pair classifier")


def build_extractor_family(recipe: recipes.Recipe, schema: Schema, assets: Assets) -> ExtractorFamily:
    from scirel.training.families.extractor import ExtractorFamily

    if not isinstance(recipe, recipes.ExtractorRecipe):
        raise TypeError(f"the {recipe.family} family is not an extractor")
    return ExtractorFamily(recipe, schema, assets)
