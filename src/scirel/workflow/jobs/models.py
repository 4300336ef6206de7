"""The job that exports a model, and the inputs and outputs that the jobs of all model families have in common."""

from collections.abc import Iterable, Mapping
from itertools import islice
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, NamedTuple

from scirel.config.recipes import Recipe, parse_recipe
from scirel.core.files import read_json, write_json
from scirel.core.schema import Schema
from scirel.formats.documents import load_document_files, load_documents
from scirel.inference.assets import Assets
from scirel.training import export
from scirel.training.data import TrainingData
from scirel.training.families.registry import build_family
from scirel.training.folds import Fold
from scirel.training.intermediate import map_labels_to_schema
from scirel.training.trainer import History
from scirel.workflow.downloads.hub import ORIGIN_FILE_NAME
from scirel.workflow.jobs.context import JobContext
from scirel.workflow.provenance import get_library_versions, get_source_commit


class ModelInputs(NamedTuple):
    """The arguments that building a family and loading a pipeline start with."""

    recipe: Recipe
    schema: Schema
    assets: Assets


def export_model(job: JobContext) -> None:
    """The inputs `assets` and `members` list those of each part in turn. Only an extractor has `thresholds`."""
    schema = Schema.load(job.get_input("schema"))
    asset_paths = iter(job.inputs["assets"])
    member_directories = iter(job.inputs["members"])
    parts = []
    for part in job.settings["parts"]:
        recipe = parse_recipe(part["recipe"])
        family = build_family(recipe, schema, _build_assets(recipe, asset_paths))
        members = list(islice(member_directories, part["member_count"]))
        parts.append(export.TrainedPart(part["name"], part["weight"], family, members))
    metadata = {"versions": get_library_versions(), "commit": get_source_commit()}
    for path in job.inputs["thresholds"]:
        metadata["thresholds"] = read_json(path)["thresholds"]
    export.export_model(job.get_output("directory"), parts, metadata)


def load_model_inputs(job: JobContext, recipe_settings: Mapping[str, Any] | None = None) -> ModelInputs:
    """`recipe_settings` replaces the setting `recipe` of `job`."""
    recipe = parse_recipe(recipe_settings or job.settings["recipe"])
    return ModelInputs(recipe, Schema.load(job.get_input("schema")), _build_assets(recipe, job.inputs["assets"]))


def load_training_data(job: JobContext, schema: Schema) -> TrainingData:
    """Load the document inputs of `job`. The input `intermediate` is mapped to the labels of `schema`."""
    intermediate = [
        map_labels_to_schema(document, resolve_name(job.settings["label_mapping"]), schema)
        for document in load_document_files(job.inputs.get("intermediate", []))
    ]
    return TrainingData(
        train=load_documents(job.get_input("documents")),
        dev=load_document_files(job.inputs["dev"]),
        intermediate=intermediate,
        extra=load_document_files(job.inputs.get("extra", [])),
        teacher_labels=load_document_files(job.inputs.get("teacher_labels", [])),
    )


def get_fold(job: JobContext) -> Fold:
    return Fold(int(job.wildcards["fold"]), job.settings["folds"], job.settings["seed"])


def get_member_seed(job: JobContext) -> list[int]:
    return [job.settings["seed"], int(job.wildcards["member"])]


def write_member_record(
    job: JobContext, recipe_settings: Mapping[str, Any], assets: Assets, device: str, history: History
) -> None:
    """Write the record of the member in the output `directory` of `job`."""
    record = {"seed": get_member_seed(job), "device": device.partition(":")[0], "recipe": recipe_settings}
    encoder_directory = assets.paths.get("encoder")
    if encoder_directory and (encoder_directory / ORIGIN_FILE_NAME).exists():
        record["encoder_commit"] = read_json(encoder_directory / ORIGIN_FILE_NAME)["commit"]
    write_json(job.get_output("directory") / export.MEMBER_RECORD_FILE, {**record, "history": history})


def _build_assets(recipe: Recipe, paths: Iterable[Path]) -> Assets:
    """Take as many of `paths` as `recipe` has assets."""
    return Assets(dict(zip(recipe.get_asset_names(), paths, strict=False)))
