"""The resolved config: its recipes, datasets, corpus and tables, and the paths of their files."""

import os
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

from scirel.config.base import check_choice
from scirel.config.experiments import read_experiments
from scirel.config.recipe_registry import RecipePart, RecipeRegistry
from scirel.config.recipes import ExtractorRecipe, PretrainedRecipe, Recipe, VectorRecipe
from scirel.config.schema import Config
from scirel.core.errors import ScirelError
from scirel.datasets.registry import EXTRACTION_DATASETS, PAIR_DATASET
from scirel.datasets.sample import build_extraction_sample, build_pair_sample
from scirel.datasets.spec import MERGED_SET, DatasetSpec
from scirel.datasets.user import build_user_dataset
from scirel.inputs.discovery import InputListing, InputPath
from scirel.workflow.corpus_plan import CorpusPlan
from scirel.workflow.papers import find_papers, shard_papers
from scirel.workflow.paths import PAIR_DATA, Paths

USER_EXTRACTION_DATA = "extraction"  # the value of the `data` wildcard for an extractor on the user's dataset
BUNDLED_ENCODER = "sample/encoder"
SEARCH_TABLE = "search"


class Plan:
    def __init__(self, config_values: dict[str, Any], home: Path) -> None:
        """Validate `config_values`. `home` is the directory of the Snakefile."""
        config = Config.parse(config_values)
        sample_directory = os.path.relpath(home / "sample")
        self.home = home
        self.config = config
        self.paths = Paths(config.results, config.resources, config.corpus.anthology_pdfs)
        self.experiments = read_experiments(home / "experiments")
        definitions = {name: keys for table in self.experiments.values() for name, keys in table.recipes.items()}
        self.registry = RecipeRegistry(config, definitions)
        self.corpus = CorpusPlan(config, self.paths, sample_directory)
        self.paper_directories = config.papers or ([f"{sample_directory}/pdfs"] if config.sample else [])
        self.datasets = _resolve_datasets(config, sample_directory)  # by the value of the `data` wildcard
        self.pair_dataset = self.datasets[PAIR_DATA]
        self._check_recipes()
        self._check_outputs()

    def _check_recipes(self) -> None:
        mapped_datasets = [name for name, dataset in EXTRACTION_DATASETS.items() if dataset.label_mapping]
        for name, recipe in self.registry.recipes.items():
            if isinstance(recipe, VectorRecipe):
                check_choice(f"recipes.{name}.vectors", recipe.vectors, [*self.corpus.embeddings, "none"])
            if isinstance(recipe, PretrainedRecipe):
                check_choice(f"recipes.{name}.earlier", recipe.earlier, [*mapped_datasets, "none"])
            if isinstance(recipe, ExtractorRecipe):
                check_choice(f"recipes.{name}.data", recipe.data, EXTRACTION_DATASETS)
            training_sets = [*self.get_dataset(name).get_subsets("train"), MERGED_SET]
            check_choice(f"recipes.{name}.train", self.get_training_set(name), training_sets)
        for name in self.registry.mixes:
            if any(part.name in self.extractors for part in self.get_parts(name)):
                raise ScirelError(f"recipes.{name}.mix: extractors cannot be mixed. Raise `members` instead.")
        for name, recipe in self.extractors.items():
            if recipe.teacher:
                check_choice(f"recipes.{name}.teacher", recipe.teacher, self._list_possible_teachers(name))

    def _check_outputs(self) -> None:
        report = self.config.report
        for name in (report.recipe, *report.compare):
            self.registry.check_exists(name, "report")
            if (name in self.extractors) != (report.recipe in self.extractors):
                raise ScirelError("report.compare: an extractor can be compared only with extractors.")
        for table in report.tables:
            check_choice("report.tables", table, self.table_titles)
        self.registry.check_exists(self.config.graph.recipe, "graph.recipe")

    def _list_possible_teachers(self, student: str) -> list[str]:
        return [
            name
            for name, recipe in self.extractors.items()
            if recipe.finds_terms and not recipe.teacher and self.get_data_name(name) == self.get_data_name(student)
        ]

    @cached_property
    def user_input_paths(self) -> dict[str, str]:
        """The files and directories that no rule makes, each with the config key that names it."""
        config = self.config
        embeddings = self.corpus.embeddings.values()
        paths_by_key: dict[str, Iterable[str | None]] = {
            "dataset": [path for path in self.pair_dataset.files if path not in self.pair_dataset.sources],
            "papers": self.paper_directories,
            "corpus.pdf_dirs": self.corpus.pdf_directories,
            "corpus.text_dirs": config.corpus.text_dirs,
            "corpus.vectors": [config.corpus.vectors],
            "embeddings": [path for embedding in embeddings for path in (embedding.file, *embedding.extra_text_dirs)],
            "linguistics": config.linguistics.model_dump().values(),
            "encoder": map(self._find_local_encoder, self.registry.recipes.values()),
        }
        return {path: key for key, paths in paths_by_key.items() for path in paths if path}

    @cached_property
    def paper_listing(self) -> InputListing:
        return find_papers(self.paper_directories)

    @cached_property
    def papers_by_shard(self) -> list[list[InputPath]]:
        return shard_papers(self.paper_listing, self.config.graph.shards)

    @cached_property
    def extractors(self) -> dict[str, ExtractorRecipe]:
        return {name: recipe for name, recipe in self.registry.recipes.items() if isinstance(recipe, ExtractorRecipe)}

    @property
    def classifiers(self) -> list[str]:
        return [name for name in self.registry.names if name not in self.extractors]

    @property
    def table_titles(self) -> dict[str, str]:
        return {name: table.title for name, table in self.experiments.items()} | {SEARCH_TABLE: "Random search"}

    def get_recipe(self, name: str) -> Recipe:
        """Return the recipe `name`, which must not be a mix."""
        if name in self.registry.mixes:
            part_names = ", ".join(f"`{part.name}`" for part in self.get_parts(name))
            raise ScirelError(f"`{name}` is a mix, and has no members of its own. Its parts are {part_names}.")
        return self.registry.recipes[name]

    def get_parts(self, name: str) -> list[RecipePart]:
        return self.registry.get_parts(name)

    def get_data_name(self, name: str) -> str:
        """Return the key in `datasets` for the recipe `name`."""
        if name not in self.extractors:
            return PAIR_DATA
        return USER_EXTRACTION_DATA if self.config.dataset else self.extractors[name].data

    def get_dataset(self, name: str) -> DatasetSpec:
        return self.datasets[self.get_data_name(name)]

    def get_training_set(self, name: str) -> str:
        """Return the `train` key of the recipe `name`, or `merged` if the user's dataset replaces that subset."""
        training_set = self.get_parts(name)[0].recipe.train
        is_built_in = training_set in PAIR_DATASET.get_subsets("train")
        is_available = training_set in self.get_dataset(name).get_subsets("train")
        return MERGED_SET if is_built_in and not is_available else training_set

    def get_test_sets(self, name: str) -> list[str]:
        """Return the test sets of the recipe `name`. With none, it is scored by cross-validation."""
        if not all(part.recipe.supports_export for part in self.get_parts(name)):
            return []
        return self.get_dataset(name).get_test_sets(self.get_training_set(name))

    def get_embedding_names(self, name: str) -> list[str]:
        recipes = [part.recipe for part in self.get_parts(name)]
        return sorted({recipe.vectors for recipe in recipes if isinstance(recipe, VectorRecipe)} - {"none"})

    def get_asset_paths(self, recipe: Recipe) -> dict[str, str]:
        """Return the path for each of `recipe.get_asset_names()`, in that order."""
        paths = {"lexicon": self.paths.lexicon, "tagger": self.corpus.get_linguistic_resource("tagger")}
        if isinstance(recipe, VectorRecipe):
            paths["vectors"] = self.paths.vectors.format(embedding=recipe.vectors)
        if isinstance(recipe, PretrainedRecipe):
            download = self.paths.encoder.format(name=recipe.encoder, revision=recipe.revision)
            paths["encoder"] = self._find_local_encoder(recipe) or download
        return {name: paths[name] for name in recipe.get_asset_names()}

    def _find_local_encoder(self, recipe: Recipe) -> str | None:
        if not isinstance(recipe, PretrainedRecipe):
            return None
        is_bundled = recipe.encoder == BUNDLED_ENCODER
        directory = Path(os.path.relpath(self.home / BUNDLED_ENCODER) if is_bundled else recipe.encoder).expanduser()
        return str(directory) if directory.is_dir() else None

    def get_run_metadata(self, name: str) -> dict[str, Any]:
        """Return the data and settings behind the scores of the recipe `name`, with file names but no paths."""
        dataset = self.get_dataset(name)
        metadata: dict[str, Any] = {"name": name, "data": dataset.title, "published": dict(dataset.published_scores)}
        for split in ("train", "test"):
            metadata[split] = [
                Path(path).name for subset in dataset.get_subsets(split).values() for path in subset.files
            ]
        metadata["parts"] = {}
        for part in self.get_parts(name):
            weight = {"weight": part.weight} if name in self.registry.mixes else {}
            metadata["parts"][part.name] = weight | part.recipe.get_settings()
        return metadata | {"seed": self.config.seed}


def _resolve_datasets(config: Config, sample_directory: str) -> dict[str, DatasetSpec]:
    if config.dataset:
        dataset = build_user_dataset(config.dataset)
        return {PAIR_DATA: dataset, USER_EXTRACTION_DATA: dataset}
    if config.sample:
        samples = {name: build_extraction_sample(spec, sample_directory) for name, spec in EXTRACTION_DATASETS.items()}
        return {PAIR_DATA: build_pair_sample(sample_directory), **samples}
    built_in = {PAIR_DATA: PAIR_DATASET, **EXTRACTION_DATASETS}
    return {name: dataset.resolve_paths(config.resources) for name, dataset in built_in.items()}
