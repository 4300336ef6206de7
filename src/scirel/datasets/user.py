"""The user's dataset, from the config's `dataset` section."""

import re
from pathlib import Path

from scirel.config.schema import DatasetConfig
from scirel.core.errors import ScirelError
from scirel.datasets.spec import MERGED_SET, SPLITS, DatasetSpec, Subset
from scirel.datasets.task7 import build_task7_subset
from scirel.formats.bioc import is_bioc
from scirel.formats.text import InputFile


def build_user_dataset(config: DatasetConfig) -> DatasetSpec:
    return DatasetSpec(
        title="your own data",
        splits={split: _build_subsets(getattr(config, split), f"dataset.{split}") for split in SPLITS},
        direction=config.direction,
        no_relation=config.no_relation,
        symmetric=config.symmetric,
        skip_bad=config.skip_bad,
    )


def _build_subsets(paths: list[str], key_path: str) -> dict[str, Subset]:
    """Make a subset of each of `paths`. A Task 7 XML file takes the next path as its relations file."""
    subsets = {}
    used_names = {MERGED_SET}
    remaining_paths = iter(paths)
    for path in remaining_paths:
        name = _choose_unique_name(path, used_names)
        used_names.add(name.lower())
        if _is_task7_xml(path):
            relations_path = next(remaining_paths, None)
            if relations_path is None or _is_task7_xml(relations_path):
                raise ScirelError(f"{key_path}: {path} must be followed by its relations file.")
            subsets[name] = build_task7_subset(path, relations_path)
        else:
            subsets[name] = Subset([path])
    return subsets


def _is_task7_xml(path: str) -> bool:
    """BioC is the only other XML format with annotations."""
    return path.lower().endswith(".xml") and not (Path(path).is_file() and is_bioc(InputFile(Path(path))))


def _choose_unique_name(path: str, used_names: set[str]) -> str:
    """Derive a file-name-safe name from `path` that is not in `used_names`, which are lower-cased."""
    stem = re.sub(r"[^\w.-]+", "_", Path(path).stem.removesuffix(".text"))
    name = stem
    while name.lower() in used_names:
        name = f"{stem}-{len(used_names)}" if name == stem else f"{name}-2"
    return name
