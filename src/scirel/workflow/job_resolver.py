"""The callbacks through which a rule gets each job's inputs, settings and resources from the plan."""

import inspect
import os
import re
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from scirel.core.errors import ScirelError
from scirel.core.files import read_json
from scirel.workflow.digest_cache import SourceDigestCache
from scirel.workflow.digests import compute_digest
from scirel.workflow.family_modules import list_unused_family_modules
from scirel.workflow.fingerprints import Fingerprints
from scirel.workflow.paths import STATE_DIRECTORY
from scirel.workflow.plan import Plan
from scirel.workflow.runner import STAMP_INPUT, get_record_path
from scirel.workflow.steps.job_spec import JobSpec

Wildcards = Mapping[str, str]
InputPaths = str | Sequence[str]
# A path pattern, or a function that takes the plan and then any of the rule's wildcards by name.
InputSource = str | Callable[..., InputPaths]

SNAKEMAKE_PLACEHOLDER = re.compile("[{}<]")


@contextmanager
def exit_on_error() -> Iterator[None]:
    """Exit with the message of a `ScirelError`, to which Snakemake would add a traceback."""
    try:
        yield
    except ScirelError as error:
        sys.exit(f"Error: {error}")


class ResolvedJob(NamedTuple):
    spec: JobSpec
    inputs: dict[str, InputPaths]
    settings: dict[str, Any]


class JobResolver:
    """Makes each job depend on its settings, on the source that it runs, and on the content of the user's files."""

    def __init__(self, plan: Plan, is_main_process: bool) -> None:
        self.plan = plan
        self._is_main_process = is_main_process
        STATE_DIRECTORY.mkdir(parents=True, exist_ok=True)
        self._fingerprints = Fingerprints(STATE_DIRECTORY / "checksums.jsonl")
        self._source_digests = SourceDigestCache(STATE_DIRECTORY / "digests")

    def add_rule(
        self, rule: str, describe_job: Callable[..., JobSpec], log_name: str = "", script: str = ""
    ) -> RuleCallbacks:
        """Return the callbacks for `rule`.

        `describe_job` takes the same arguments as an `InputSource`. `log_name` is a pattern with the rule's
        wildcards. `script` is the stem of the rule's script, if that differs from `rule`.
        """
        log_pattern = f"{self.plan.paths.logs}/{rule}/{log_name}".rstrip("/") + ".log"
        script_path = self.plan.home / f"workflow/scripts/{script or rule}.py"
        return RuleCallbacks(self, describe_job, log_pattern, script_path)

    def resolve_job(self, spec: JobSpec, inputs: Mapping[str, InputPaths], script: Path, log: Path) -> ResolvedJob:
        paths = [path for value in inputs.values() for path in ([value] if isinstance(value, str) else value)]
        user_inputs = [self._fingerprints.hash_path(path) for path in paths if path in self.plan.user_input_paths]
        skipped_modules = list_unused_family_modules(spec.families)
        settings = {
            **spec.settings,
            "code": self._source_digests.get_digest(script, tuple(spec.entry_points), skipped_modules),
            "user_files": compute_digest((user_inputs, self._fingerprints.hash_files(spec.tracked_files))),
        }
        # Snakemake would expand the braces in these paths. They are the user's, so `user_files` tracks them.
        withheld_inputs = {name: value for name, value in inputs.items() if SNAKEMAKE_PLACEHOLDER.search(str(value))}
        if withheld_inputs:
            settings["withheld_inputs"] = withheld_inputs
        settings["digest"] = compute_digest((settings, paths))
        declared_inputs = {name: [] if name in withheld_inputs else value for name, value in inputs.items()}
        declared_inputs[STAMP_INPUT] = str(self._update_stamp(log, settings["digest"]))
        return ResolvedJob(spec, declared_inputs, settings)

    def _update_stamp(self, log: Path, expected_digest: str) -> Path:
        """Return an empty input file that is newer than any output, unless the job's record has `expected_digest`.

        Snakemake compares params itself, but only with its metadata in `.snakemake/`, which users delete.
        """
        # Each stamp has its own directory, since Snakemake caches a directory's listing.
        stamp = STATE_DIRECTORY / "stamps" / compute_digest(str(log)) / "stamp"
        if self._is_main_process or not stamp.exists():
            stamp.parent.mkdir(parents=True, exist_ok=True)
            stamp.touch()
            with suppress(OSError, ScirelError, LookupError):
                if read_json(get_record_path(log))["settings"]["digest"] == expected_digest:
                    os.utime(stamp, (1, 1))
        return stamp


class RuleCallbacks:
    """The values for the `input`, `log`, `params` and `resources` of one rule."""

    def __init__(self, resolver: JobResolver, describe_job: Callable[..., JobSpec], log: str, script: Path) -> None:
        self.log = log
        self._resolver = resolver
        self._describe_job = describe_job
        self._script = script
        self._input_sources: dict[str, InputSource] = {}
        self._jobs_by_log: dict[str, ResolvedJob] = {}

    def track_inputs(self, **sources: InputSource) -> dict[str, Callable[[Wildcards], InputPaths]]:
        """Declare the rule's inputs, and return an input function for each of `sources` and for the stamp."""
        self._input_sources = sources
        return {name: partial(self._get_input, name) for name in (*sources, STAMP_INPUT)}

    def get_settings(self, wildcards: Wildcards) -> dict[str, Any]:
        return self._resolve(wildcards).settings

    def get_memory_mb(self, wildcards: Wildcards, attempt: int) -> int:
        return attempt * self._resolve(wildcards).spec.memory_mb

    def get_runtime_minutes(self, wildcards: Wildcards, attempt: int) -> int:
        return attempt * self._resolve(wildcards).spec.runtime_minutes

    def _get_input(self, name: str, wildcards: Wildcards) -> InputPaths:
        return self._resolve(wildcards).inputs[name]

    def _resolve(self, wildcards: Wildcards) -> ResolvedJob:
        values = dict(wildcards.items())
        log = self.log.format(**values)
        if log not in self._jobs_by_log:
            with exit_on_error():
                spec = self._call(self._describe_job, values)
                inputs = {
                    name: source.format(**values) if isinstance(source, str) else self._call(source, values)
                    for name, source in self._input_sources.items()
                }
                self._jobs_by_log[log] = self._resolver.resolve_job(spec, inputs, self._script, Path(log))
        return self._jobs_by_log[log]

    def _call[Result](self, function: Callable[..., Result], wildcards: Wildcards) -> Result:
        """Call `function` with the plan, and with those of `wildcards` that it has a parameter for."""
        parameter_names = _get_parameter_names(function)
        arguments = {name: value for name, value in wildcards.items() if name in parameter_names}
        return function(self._resolver.plan, **arguments)


@cache
def _get_parameter_names(function: Callable[..., object]) -> frozenset[str]:
    return frozenset(inspect.signature(function).parameters)
