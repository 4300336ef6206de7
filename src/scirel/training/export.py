"""Writing a model directory, which has all that prediction needs and no pickle."""

import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from scirel.config.recipes import Recipe
from scirel.core.files import read_json, write_json
from scirel.inference.manifest import MANIFEST_FILE, Manifest, SavedPart
from scirel.training.families.base import Family

MEMBER_RECORD_FILE = "member.json"  # beside a member's weights: its settings, its seed and its history


class TrainedPart(NamedTuple):
    name: str
    weight: float
    family: Family[Recipe]
    member_directories: Sequence[Path]


def export_model(output_directory: Path, parts: Sequence[TrainedPart], metadata: Mapping[str, Any]) -> None:
    """Write `parts` as one model. `metadata` has further fields of `Manifest`.

    An asset that several parts use is stored once. The part with the most frozen layers exports a common encoder, so
    that it has the layers of the others too.
    """
    exported_assets: dict[tuple[Path, str], str] = {}
    saved_parts = {}
    for part in sorted(parts, key=_get_frozen_layer_count, reverse=True):
        saved_parts[part.name] = _export_part(output_directory, part, exported_assets)
    manifest = Manifest(task=parts[0].family.schema, parts=[saved_parts[part.name] for part in parts], **metadata)
    write_json(output_directory / MANIFEST_FILE, manifest.model_dump())


def _export_part(output_directory: Path, part: TrainedPart, exported_assets: dict[tuple[Path, str], str]) -> SavedPart:
    """`exported_assets` has the relative path of each asset so far, by source and precision, and is updated."""
    settings = part.family.recipe.get_member_settings()
    members = []
    for index, member_directory in enumerate(part.member_directories):
        members.append(f"{part.name}/{index}")
        shutil.copytree(member_directory, output_directory / members[-1], ignore=shutil.ignore_patterns(".*"))
    assets = {}
    for asset_name, source_path in part.family.assets.paths.items():
        key = (source_path, settings["precision"] if asset_name == "encoder" else "")
        if key not in exported_assets:
            exported_assets[key] = f"{part.name}/{asset_name}{source_path.suffix if source_path.is_file() else ''}"
            part.family.export_asset(asset_name, output_directory / exported_assets[key])
        assets[asset_name] = exported_assets[key]
    return SavedPart(
        name=part.name,
        weight=part.weight,
        recipe=settings,
        members=members,
        assets=assets,
        encoder_commit=read_json(part.member_directories[0] / MEMBER_RECORD_FILE).get("encoder_commit"),
    )


def _get_frozen_layer_count(part: TrainedPart) -> int:
    return part.family.recipe.get_settings().get("frozen_layers", 0)
