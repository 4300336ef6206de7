"""Converting an earlier release's manifest in memory. The model's files are not modified."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from scirel.config.recipes import drop_other_family_keys
from scirel.core.files import read_json

FORMAT_1_ASSET_NAMES = {"vectors": "vectors.safetensors", "lexicon": "lexicon.json", "encoder": "encoder"}
# Format 1 trained the weights that belong to no layer, so only in these do all members have equal frozen layers.
SHARED_FROZEN_LAYER_TYPES = ("bert", "roberta", "xlm-roberta", "camembert", "distilbert")
# Keys that saved recipes may have but no family reads any more. None of them affects prediction.
REMOVED_RECIPE_KEYS = ("mix", "extra_labels")


def drop_removed_recipe_keys(recipe: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in recipe.items() if key not in REMOVED_RECIPE_KEYS}


def migrate_format_1(manifest: dict[str, Any], resolve_path: Callable[[str], Path]) -> dict[str, Any]:
    """Convert `manifest` to format 2. `resolve_path` checks a path that is relative to the model directory.

    In format 1, a recipe has the keys of every family, and each encoder member has a whole encoder in float32.
    """
    return manifest | {"parts": [_migrate_part(part, resolve_path) for part in manifest["parts"]]}


def _migrate_part(old_part: dict[str, Any], resolve_path: Callable[[str], Path]) -> dict[str, Any]:
    part = dict(old_part)  # unknown keys stay, for validation to reject
    name = part["name"]
    recipe = part["recipe"] | {"lowercase": part.pop("lowercase")}
    members = []
    for index in range(part["members"]):
        members.append(f"{name}/{index}")
        resolve_path(members[-1])  # fails at the first missing member, however large the count is
    assets = {asset: f"{name}/{FORMAT_1_ASSET_NAMES[asset]}" for asset in part["assets"]}
    if recipe["family"] == "encoder":
        config = read_json(resolve_path(f"{assets['encoder']}/config.json"))
        recipe["precision"] = "float32"
        recipe["frozen_layers"] = _count_shared_layers(recipe, config)
        assets["trunk"] = f"{members[0]}/weights.safetensors"
    return part | {"recipe": drop_other_family_keys(recipe), "members": members, "assets": assets}


def _count_shared_layers(recipe: dict[str, Any], config: dict[str, Any]) -> int:
    """Return how many layers of the encoder with `config` can run once for all members."""
    if config["model_type"] not in SHARED_FROZEN_LAYER_TYPES or config.get("is_decoder"):
        return 0
    layer_count = config.get("num_hidden_layers", config.get("n_layers", 0)) - recipe.get("dropped_layers", 0)
    return min(recipe["frozen_layers"], layer_count)
