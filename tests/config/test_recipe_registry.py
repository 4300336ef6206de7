import pytest
import yaml
from support import ROOT

from scirel.config.experiments import read_experiments
from scirel.config.recipe_registry import RecipeRegistry
from scirel.config.recipes import PretrainedRecipe
from scirel.config.schema import Config

BUILT_IN_NAMES = list(yaml.safe_load((ROOT / "src/scirel/config/recipes.yaml").read_text()))
EXPERIMENT_DEFINITIONS = {
    name: definition
    for experiment in read_experiments(ROOT / "experiments").values()
    for name, definition in experiment.recipes.items()
}


def build_registry(**config):
    return RecipeRegistry(Config.parse(config), EXPERIMENT_DEFINITIONS)


@pytest.fixture(scope="module")
def default_registry():
    return build_registry()


def test_paper_recipe_has_the_values_of_table_2(default_registry):
    expected = {
        "position_dimensions": 42,
        "filters": 900,
        "widths": [2, 3, 4],
        "dropout": 0.5,
        "correct_margin": 2.2,
        "wrong_margin": 0.7,
        "penalty_scale": 3.1,
        "learning_rate": 0.0008,
        "l2": 0.01,
        "context": 20,
        "members": 50,
    }
    assert default_registry.recipes["paper"].model_dump(include=set(expected)) == expected


def test_built_in_recipes_do_not_inherit_the_tuned_keys_of_paper(default_registry):
    overrides = {"batch_size": 7, "epochs": 7, "input_dropout": "all", "flag_in_positions": False}
    registry = build_registry(recipes={"paper": overrides})
    assert [name for name in BUILT_IN_NAMES if registry.get_parts(name) != default_registry.get_parts(name)] == [
        "paper"
    ]


def test_built_in_recipes_pin_every_encoder_to_a_commit(default_registry):
    recipes = [recipe for recipe in default_registry.recipes.values() if isinstance(recipe, PretrainedRecipe)]
    assert {recipe.family for recipe in recipes} == {"encoder", "extractor"}
    assert {len(recipe.revision) for recipe in recipes} == {40}


def test_recipe_inherits_overrides_of_its_base():
    recipe = build_registry(members="3", recipes={"paper": {"filters": "7"}}).recipes["only-1.1"]
    assert (recipe.filters, recipe.context, recipe.members) == (7, 0, 3)


def test_recipe_with_another_encoder_does_not_inherit_the_revision():
    assert build_registry(recipes={"encoder": {"encoder": "org/other"}}).recipes["encoder"].revision == "main"


def test_search_samples_do_not_depend_on_their_count(default_registry):
    first_samples = build_registry(search={"samples": 3}).search_samples
    assert list(first_samples.items()) == list(default_registry.search_samples.items())[:3]


def test_search_samples_cover_the_space(default_registry):
    samples = default_registry.search_samples.values()
    assert len({sample["learning_rate"] for sample in samples}) > 80
    assert all(isinstance(sample["filters"], int) and 100 <= sample["filters"] <= 1000 for sample in samples)


def test_search_on_a_mix_varies_the_keys_that_its_parts_read():
    registry = build_registry(search={"base": "best"})
    assert len({registry.get_parts(name)[0].recipe.learning_rate for name in registry.search_samples}) > 80
    assert registry.search_samples["search-0"].keys() == {"learning_rate", "l2", "dropout"}


def test_get_parts_applies_overrides_of_a_mix_to_every_part():
    registry = build_registry(recipes={"long": {"base": "best", "epochs": 10}, "paper": {"epochs": 1}})
    assert [part.recipe.epochs for part in registry.get_parts("long")] == [10] * 3
    assert [part.recipe.epochs for part in registry.get_parts("best")] == [3] * 3


def test_get_parts_renames_only_the_parts_that_an_override_changes():
    registry = build_registry(recipes={"both": {"mix": {"fast": 1, "encoder": 2}, "filters": 5}})
    cnn, encoder = registry.get_parts("both")
    assert (cnn.name, cnn.recipe.filters, cnn.recipe.epochs) == ("both+fast", 5, 10)
    assert (encoder.name, encoder.weight) == ("encoder", 2)
    assert registry.warnings == []


@pytest.mark.parametrize(
    "config",
    [
        {"recipes": {"mine": {"base": "best", "filters": 5}}},
        {"recipes": {"mine": {"base": "encoder", "filters": 5, "epochs": 1}}},
        {"search": {"base": "encoder", "space": {"filters": [5], "epochs": [1]}}},
    ],
)
def test_registry_warns_of_a_key_that_no_family_reads(config):
    (warning,) = build_registry(**config).warnings
    assert warning.endswith("no family of this recipe reads `filters`.")


@pytest.mark.parametrize("name", ["start", "search-1"])
def test_user_recipe_does_not_inherit_from_an_experiment_of_its_name(name, default_registry):
    registry = build_registry(recipes={name: {"filters": 5}})
    assert registry.recipes[name] == registry.recipes["paper"].model_copy(update={"filters": 5})
    assert registry.recipes[registry.resolve_alias(name)] == default_registry.recipes[name]


def test_registry_warns_of_a_user_recipe_that_shadows_an_experiment():
    (warning,) = build_registry(recipes={"start": {"filters": 5}}).warnings
    assert "recipes.start: starts from `paper`" in warning


def test_user_recipe_overrides_an_experiment_that_it_names_as_base():
    registry = build_registry(recipes={"svm": {"base": "svm", "folds": 2}})
    assert (registry.recipes["svm"].family, registry.recipes["svm"].folds) == ("svm", 2)
    assert registry.resolve_alias("svm") == "svm"
