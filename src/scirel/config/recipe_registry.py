"""Every recipe by name: the built-in ones, the experiments', the user's, and the samples of the random search."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import PositiveFloat

from scirel.config import search
from scirel.config.base import Settings, format_unknown_key, read_yaml
from scirel.config.recipes import FIELDS, Mix, Recipe, drop_other_family_keys, parse_recipe
from scirel.config.schema import Config
from scirel.core.errors import ScirelError, find_closest_match

Definition = dict[str, Any]  # a recipe's keys as written, before inheritance

ROOT_RECIPE = "paper"
SEARCH_BASE_RECIPE = "search-base"
STRUCTURAL_KEYS = {"base", "mix"}
VALID_KEYS = {*STRUCTURAL_KEYS, *FIELDS} - {"lowercase"}
NAME_SEPARATOR = "+"  # joins generated names; the config schema forbids it in a user's recipe name


class RecipePart(NamedTuple):
    """One recipe of a mix. A plain recipe is its only part, with weight 1."""

    name: str
    weight: float
    recipe: Recipe


class _MixWeights(Settings):
    mix: dict[str, PositiveFloat]


class RecipeRegistry:
    def __init__(self, config: Config, experiment_definitions: Mapping[str, Definition]) -> None:
        """Resolve and validate the built-in recipes, `experiment_definitions` and the recipes of `config`."""
        self.config = config
        self.warnings: list[str] = []
        self.recipes: dict[str, Recipe] = {}
        self.mixes: dict[str, Mix] = {}
        self._definitions: dict[str, Definition] = read_yaml(Path(__file__).with_name("recipes.yaml"))
        self._aliases: dict[str, str] = {}

        user_definitions = {name: dict(definition) for name, definition in config.recipes.items()}
        for name, definition in user_definitions.items():
            _check_keys(definition, f"recipes.{name}")
        self._add_experiments(experiment_definitions, user_definitions)
        for name, definition in user_definitions.items():
            if definition.get("base") == name and name in self._definitions:
                del definition["base"]
            self._definitions[name] = _merge_definitions(self._definitions.get(name, {}), definition)
        for name in self._definitions:
            self._resolve_recipe(name, f"recipes.{name}")
        for name, definition in user_definitions.items():
            self._warn_of_unused_keys(definition, [name], f"recipes.{name}")
        self.search_samples = self._add_search_samples()

    @property
    def names(self) -> list[str]:
        return [*self.recipes, *self.mixes]

    def get_parts(self, name: str) -> list[RecipePart]:
        """Return the recipes whose members form the ensemble of the recipe or mix `name`."""
        weights = self.mixes[name].weights if name in self.mixes else {name: 1}
        return [RecipePart(part_name, weight, self.recipes[part_name]) for part_name, weight in weights.items()]

    def resolve_alias(self, name: str) -> str:
        """Return the registered name of the experiment recipe `name`, which differs if a user's recipe shadows it."""
        return self._aliases.get(name, name)

    def check_exists(self, name: str, key_path: str) -> None:
        """Raise an error for the config key `key_path` unless the recipe `name` exists."""
        if name not in self._definitions and name not in self.recipes:
            suggestion = find_closest_match(name, self._definitions)
            raise ScirelError(f"{key_path}: there is no recipe `{name}`. Did you mean `{suggestion}`?")

    def _add_alias(self, name: str) -> None:
        self._aliases[name] = f"experiments{NAME_SEPARATOR}{name}"

    def _add_experiments(
        self, experiment_definitions: Mapping[str, Definition], user_definitions: Mapping[str, Definition]
    ) -> None:
        for name, definition in user_definitions.items():
            if name in experiment_definitions and definition.get("base") != name:
                self._add_alias(name)
                if "base" not in definition:
                    self.warnings.append(
                        f"recipes.{name}: starts from `paper`, not from the experiments' `{name}`. "
                        f"Add `base: {name}` to change that one, or `base: paper` to keep yours separate."
                    )
        for name, definition in experiment_definitions.items():
            base = {"base": self.resolve_alias(definition["base"])} if "base" in definition else {}
            self._definitions[self.resolve_alias(name)] = definition | base

    def _add_search_samples(self) -> dict[str, Definition]:
        """Register the search's base and samples as recipes, and return each sample's overrides."""
        settings = self.config.search
        self.check_exists(settings.base, "search.base")
        _check_keys(settings.space or {}, "search.space")
        used_keys = self._collect_used_keys([settings.base])
        space = settings.space or {key: value for key, value in search.DEFAULT_SPACE.items() if key in used_keys}
        samples = search.draw_samples(space, settings.samples, self.config.seed)
        base_definition = {"base": settings.base, "folds": settings.folds, "fold_members": 1}
        for name, overrides in {SEARCH_BASE_RECIPE: {}, **samples}.items():
            if name in self._definitions:
                self._add_alias(name)
            registered_name = self.resolve_alias(name)
            self._definitions[registered_name] = base_definition | overrides
            self._resolve_recipe(registered_name, "search.space")
        self._warn_of_unused_keys(space, map(self.resolve_alias, samples), "search.space")
        return samples

    def _get_inheritance_chain(self, name: str) -> list[Definition]:
        """Return the definitions from `ROOT_RECIPE` down to the recipe `name`."""
        names = [name]
        while True:
            child = names[0]
            base = str(self._definitions[child].get("base", ROOT_RECIPE))
            if child == base == ROOT_RECIPE:
                return [self._definitions[ancestor] for ancestor in names]
            self.check_exists(base, f"recipes.{child}.base")
            if base in names:
                raise ScirelError(f"recipes.{child}.base: `{base}` is itself based on `{child}`.")
            names.insert(0, base)

    def _resolve_recipe(self, name: str, key_path: str) -> None:
        chain = self._get_inheritance_chain(name)
        if _merge_definitions(*chain).get("mix"):
            self._resolve_mix(name, chain, key_path)
        else:
            self.recipes[name] = self._build_recipe(chain, key_path)

    def _resolve_mix(self, name: str, chain: list[Definition], key_path: str) -> None:
        """Keys written beside `mix`, or later in `chain`, override those of each part."""
        mix_index = next(index for index, definition in enumerate(chain) if definition.get("mix"))
        overrides = _merge_definitions(*chain[mix_index:])
        weights = {}
        for part_name, weight in _MixWeights.parse({"mix": overrides["mix"]}, key_path).mix.items():
            self.check_exists(part_name, f"{key_path}.mix")
            part_chain = self._get_inheritance_chain(part_name)
            if _merge_definitions(*part_chain).get("mix"):
                raise ScirelError(f"{key_path}.mix: `{part_name}` is itself a mix. Name its parts.")
            original = self._build_recipe(part_chain, f"recipes.{part_name}")
            overridden = self._build_recipe([*part_chain, overrides], key_path)
            is_unchanged = overridden.get_settings() == original.get_settings()
            registered_name = part_name if is_unchanged else f"{name}{NAME_SEPARATOR}{part_name}"
            self.recipes.setdefault(registered_name, overridden)
            weights[registered_name] = weight
        if len({self.recipes[part_name].train for part_name in weights}) > 1:
            raise ScirelError(f"{key_path}.mix: every part must have the same `train`.")
        self.mixes[name] = Mix(weights)

    def _build_recipe(self, chain: list[Definition], key_path: str) -> Recipe:
        merged = _merge_definitions(*chain, {"lowercase": self.config.lowercase})
        values = {key: value for key, value in merged.items() if key not in STRUCTURAL_KEYS}
        recipe = parse_recipe(drop_other_family_keys(values, key_path), key_path)
        member_count = self.config.members
        if not member_count:
            return recipe
        fold_members = min(member_count, recipe.fold_members)
        return recipe.model_copy(update={"members": member_count, "fold_members": fold_members})

    def _collect_used_keys(self, names: Iterable[str]) -> set[str]:
        used_keys = set(STRUCTURAL_KEYS)
        for name in names:
            for part in self.get_parts(name):
                used_keys.update(part.recipe.get_settings())
        return used_keys

    def _warn_of_unused_keys(self, definition: Definition, names: Iterable[str], key_path: str) -> None:
        unused_keys = sorted(definition.keys() - self._collect_used_keys(names))
        if unused_keys:
            key_list = ", ".join(f"`{key}`" for key in unused_keys)
            self.warnings.append(f"{key_path}: no family of this recipe reads {key_list}.")


def _check_keys(definition: Definition, key_path: str) -> None:
    for key in definition:
        if key not in VALID_KEYS:
            raise ScirelError(f"{key_path}: {format_unknown_key(key, VALID_KEYS)}")


def _merge_definitions(*definitions: Definition) -> Definition:
    """Merge `definitions`, with later ones overriding earlier ones."""
    merged: Definition = {}
    for definition in definitions:
        if "encoder" in definition:  # a revision is specific to its encoder, so another does not inherit it
            merged["revision"] = "main"
        merged |= definition
    return merged
