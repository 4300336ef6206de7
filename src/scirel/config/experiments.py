"""The tables of `experiments/`. Each file has a title, its rows, and the recipes that only tables use."""

from pathlib import Path
from typing import Any, Literal

from scirel.config.base import Settings, read_yaml


class TableRow(Settings):
    row: str  # the row's title
    recipe: str
    set: str | None = None  # a test set or an extractor's dev set; None for cross-validation
    # The ensemble's scores. A classifier may instead report the mean official F1 of its first ten members,
    # or its mean accuracy over the folds.
    measure: Literal["ensemble", "members", "folds"] = "ensemble"
    against: str | None = None  # the title of the baseline row, on the same set, for the paired gain
    paper: float | None = None  # the published score
    paper_deviation: float | None = None
    settings: dict[str, Any] = {}  # additional columns


class Experiment(Settings):
    title: str
    recipes: dict[str, dict[str, Any]] = {}
    rows: list[TableRow]


def read_experiments(directory: Path) -> dict[str, Experiment]:
    """Return the experiment in each YAML file of `directory`, by the file's stem."""
    return {path.stem: Experiment.parse(read_yaml(path), path.name) for path in sorted(directory.glob("*.yaml"))}
