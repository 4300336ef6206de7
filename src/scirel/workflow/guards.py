"""Checks that run before any job, for mistakes that Snakemake would make destructive or hard to diagnose."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import yaml

from scirel.core.errors import ScirelError
from scirel.core.files import find_files
from scirel.workflow.job_resolver import exit_on_error
from scirel.workflow.plan import Plan


def check_duplicate_keys(config_paths: Iterable[str]) -> None:
    """Reject a mapping in `config_paths` that repeats a key. The YAML loader silently keeps the last value."""
    for path in config_paths:
        pending = [yaml.compose(Path(path).read_bytes())]
        visited_ids = set()
        while pending:
            node = pending.pop()
            if id(node) in visited_ids or not isinstance(node, yaml.MappingNode):
                continue
            visited_ids.add(id(node))
            lines_by_key: dict[str, int] = {}
            for key_node, value_node in node.value:
                key = str(key_node.value)
                line = key_node.start_mark.line + 1
                if key in lines_by_key and key != "<<":
                    raise ScirelError(
                        f"{path}, line {line}: `{key}` is repeated from line {lines_by_key[key]}. Join the two."
                    )
                lines_by_key[key] = line
                pending.append(value_node)


def reject_unknown_recipe(plan: Plan, name: str) -> None:
    with exit_on_error():
        plan.registry.check_exists(name, f"{plan.paths.recipes}/{name}")


def check_inputs_are_not_outputs(plan: Plan, is_rule_output: Callable[[str], bool]) -> None:
    """Reject a user input that is or contains a rule's output, which Snakemake deletes before the job runs."""
    results_directory = Path(plan.paths.results).resolve()
    for input_path, config_key in plan.user_input_paths.items():
        for path in _iter_resolved_paths(Path(input_path), results_directory):
            if not path.is_relative_to(results_directory):
                continue
            relative_path = path.relative_to(results_directory)
            if any(is_rule_output(f"{plan.paths.results}/{part}") for part in (relative_path, *relative_path.parents)):
                raise ScirelError(
                    f"{config_key}: {input_path} is or holds something that a rule writes, so a run would delete it. "
                    f"Copy it to a directory outside {plan.paths.results}/, such as data/, and name the copy."
                )


def _iter_resolved_paths(input_path: Path, results_directory: Path) -> Iterator[Path]:
    """Yield `input_path` itself, its symlink target, and each file in it that could be in `results_directory`."""
    target = input_path.resolve()
    yield input_path.parent.resolve() / input_path.name
    yield target
    overlaps_results = target.is_relative_to(results_directory) or results_directory.is_relative_to(target)
    for file in find_files(target, ""):
        if overlaps_results or file.is_symlink():
            yield file.resolve()
