"""What planning knows about a job besides its input and output files."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from types import FunctionType
from typing import Any


@dataclass(frozen=True)
class JobSpec:
    settings: Mapping[str, Any] = field(default_factory=dict)  # a change to any of them reruns the job
    memory_mb: int = 1000
    runtime_minutes: int = 10
    families: Sequence[str] = ()  # the model families whose code the job runs
    entry_points: Sequence[str] = ()  # the dotted names of functions that the job imports by name
    # User files, by a name that is independent of the project's path. They are not inputs of the rule,
    # since one new file would then rerun every shard.
    tracked_files: Sequence[tuple[str, Path]] = ()


def get_dotted_name(function: object) -> str:
    """Return the name by which `pkgutil.resolve_name` finds the module-level `function`."""
    assert isinstance(function, FunctionType)
    return f"{function.__module__}.{function.__qualname__}"
