"""A typed view of the `snakemake` object that a rule's script receives."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class JobContext:
    inputs: Mapping[str, list[Path]] = field(default_factory=dict)  # by their names in the rule
    outputs: Mapping[str, list[Path]] = field(default_factory=dict)
    settings: Mapping[str, Any] = field(default_factory=dict)  # `JobSpec.settings`
    wildcards: Mapping[str, str] = field(default_factory=dict)
    config: Mapping[str, Any] = field(default_factory=dict)  # not tracked: a change here reruns nothing
    threads: int = 1
    has_gpu_resource: bool = False

    @property
    def requested_device(self) -> str:
        """`auto`, `cpu` or `cuda`."""
        return self.config.get("device", "auto") if self.has_gpu_resource else "cpu"

    def get_input(self, name: str) -> Path:
        (path,) = self.inputs[name]
        return path

    def get_output(self, name: str) -> Path:
        (path,) = self.outputs[name]
        return path

    def find_output(self, name: str) -> Path | None:
        """Return the output `name`, or None if this job has none."""
        return next(iter(self.outputs.get(name, [])), None)

    def get_mirror_path(self, *parts: str) -> Path | None:
        """Return the path of `parts` under the config's `mirror`, or None if that is not set."""
        mirror = self.config.get("mirror")
        return Path(mirror, *parts).expanduser() if mirror else None
