"""`model.json`, which lists the content of a model directory. That is untrusted, so no path may lead out of it."""

import os
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, PositiveFloat, ValidationError

from scirel.core.errors import ScirelError
from scirel.core.files import read_json
from scirel.core.schema import Schema
from scirel.inference.migration import drop_removed_recipe_keys, migrate_format_1
from scirel.inference.thresholds import Thresholds

FORMAT_VERSION = 2
MANIFEST_FILE = "model.json"
UNKNOWN_KEY_ERRORS = ("extra_forbidden", "unexpected_keyword_argument")  # pydantic's, for models and dataclasses


class SavedPart(BaseModel):
    """The members of one recipe. Paths are relative to the model directory."""

    model_config = ConfigDict(extra="forbid")

    name: str
    weight: PositiveFloat
    recipe: dict[str, Any]
    members: Annotated[list[str], Field(min_length=1)]
    assets: dict[str, str]
    encoder_commit: str | None = None


class Manifest(BaseModel):
    model_config = ConfigDict(extra="forbid")  # this also applies to the dataclasses in `task` and `thresholds`

    format_version: int = FORMAT_VERSION
    task: Schema
    parts: Annotated[list[SavedPart], Field(min_length=1)]
    thresholds: Thresholds | None = None  # only an extractor has them
    versions: dict[str, str] = {}
    commit: str | None = None


def read_manifest(model_directory: Path) -> Manifest:
    """Check the files in `model_directory`, and return its manifest in the current format."""
    path = model_directory / MANIFEST_FILE
    if not path.is_file():
        raise ScirelError(
            f"{model_directory}: has no {MANIFEST_FILE}. A model is a directory like results/recipes/paper/model."
        )
    _check_entries(model_directory)
    values = read_json(path)
    try:
        version = values["format_version"]
        if version > FORMAT_VERSION:
            raise ScirelError(
                f"{model_directory}: has format version {version}, and this scirel reads up to {FORMAT_VERSION}. "
                "Upgrade scirel."
            )
        if version == 1:
            values = migrate_format_1(values, partial(resolve_model_path, model_directory))
        manifest = Manifest.model_validate(values)
    except ValidationError as error:
        raise ScirelError(f"{path}: {_format_validation_error(error.errors()[0])}") from error
    except (LookupError, TypeError, AttributeError) as error:
        raise ScirelError(f"{path}: is damaged ({error!r}).") from error
    for part in manifest.parts:
        part.recipe = drop_removed_recipe_keys(part.recipe)
    return manifest


def resolve_model_path(model_directory: Path, relative_path: str) -> Path:
    """Join the two, and raise an error unless the result exists and is inside `model_directory`."""
    path = model_directory / relative_path
    if "\0" in relative_path or not Path(os.path.realpath(path)).is_relative_to(model_directory.resolve()):
        raise ScirelError(
            f"{model_directory}: {relative_path!r} leads outside the model's directory. "
            "Copy the files in, with no links."
        )
    if not path.exists():
        raise ScirelError(f"{model_directory}: is damaged: it lacks {relative_path!r}.")
    return path


def _check_entries(model_directory: Path) -> None:
    """Reject links that lead out of `model_directory`, and special files such as pipes."""
    for parent, directory_names, file_names in os.walk(model_directory):
        for name in (*directory_names, *file_names):
            path = resolve_model_path(model_directory, os.path.relpath(Path(parent, name), model_directory))
            if not path.is_dir() and not path.is_file():
                raise ScirelError(f"{path}: is not a plain file.")


def _format_validation_error(details: Mapping[str, Any]) -> str:
    key_path = ".".join(map(str, details["loc"]))
    if details["type"] in UNKNOWN_KEY_ERRORS:
        return f"has the unknown key `{key_path}`. If a later scirel saved this model, upgrade scirel."
    return f"is damaged ({key_path}: {details['msg']})."
