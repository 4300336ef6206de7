"""A digest of the source that a rule's script can execute, so that only a relevant edit reruns its jobs."""

import ast
import hashlib
import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from scirel.workflow.source_index import ModuleIndex, collect_imports, index_module

SOURCE_ROOT = Path(__file__).parents[2]
PACKAGE_NAME = "scirel"
# These write only a job's log and record.
IGNORED_MODULES = ("scirel.workflow.runner", "scirel.workflow.provenance")
DOTTED_NAME = re.compile(r"[A-Za-z_][\w.]*\w")


class _Fragment(NamedTuple):
    """One top-level definition, or all side effects of a module."""

    digest: str
    references: frozenset[str]  # absolute dotted names
    lazy_references: frozenset[str]  # those that are imported inside a function


def compute_digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:16]


@cache
def compute_source_digest(
    script: Path, entry_points: tuple[str, ...] = (), skipped_modules: tuple[str, ...] = (), root: Path = SOURCE_ROOT
) -> str:
    """Hash `script` and each top-level definition under `root` that it or `entry_points` refer to, transitively.

    A class counts as a whole. The side effects of every imported module count too. An import inside a function is
    not followed into `skipped_modules` or their submodules.
    """
    script_index = index_module(script, "")
    statements = [*script_index.side_effects, *(node for nodes in script_index.definitions.values() for node in nodes)]
    digests: dict[str, str] = {}
    pending = list(entry_points)
    imported_names = list(script_index.imports.values())

    def add_fragment(name: str, fragment: _Fragment) -> None:
        digests[name] = fragment.digest
        pending.extend(fragment.references)
        pending.extend(name for name in fragment.lazy_references if not _is_within(name, skipped_modules))

    add_fragment("", _analyze_statements(statements, script_index, ""))
    visited_names: set[str] = set()
    loaded_modules: set[str] = set()
    while pending or imported_names:
        is_referenced = bool(pending)
        dotted_name = pending.pop() if is_referenced else imported_names.pop()
        module, attribute = _split_module(dotted_name, root)
        if not module or module in IGNORED_MODULES:
            continue
        index = _index_module_by_name(module, root)
        if module not in loaded_modules:
            loaded_modules.add(module)
            imported_names += [module.rpartition(".")[0], *index.imports.values()]
            if index.side_effects:
                add_fragment(module, _analyze_definition(module, None, root))
        if not is_referenced or (module, attribute) == (PACKAGE_NAME, "") or dotted_name in visited_names:
            continue
        visited_names.add(dotted_name)
        name, _, rest = attribute.partition(".")
        if not name:  # the module itself is used as a value
            pending += [f"{module}.{defined_name}" for defined_name in index.definitions]
        elif name in index.definitions:
            add_fragment(f"{module}.{name}", _analyze_definition(module, name, root))
        elif name in index.imports:
            pending.append(f"{index.imports[name]}.{rest}".rstrip("."))
    return compute_digest(sorted(digests.items()))


def _is_within(dotted_name: str, modules: Iterable[str]) -> bool:
    return any(f"{dotted_name}.".startswith(f"{module}.") for module in modules)


@cache
def _split_module(dotted_name: str, root: Path) -> tuple[str, str]:
    """Split `dotted_name` into the longest prefix that is a module of the package, and the rest."""
    parts = dotted_name.split(".")
    if parts[0] == PACKAGE_NAME:
        for length in range(len(parts), 0, -1):
            module = ".".join(parts[:length])
            if _find_module_file(module, root):
                return module, ".".join(parts[length:])
    return "", ""


@cache
def _find_module_file(module: str, root: Path) -> Path | None:
    directory = root.joinpath(*module.split("."))
    for path in (directory / "__init__.py", directory.with_suffix(".py")):
        if path.name in _list_file_names(path.parent):  # exact case, also on a case-insensitive file system
            return path
    return None


@cache
def _list_file_names(directory: Path) -> frozenset[str]:
    return frozenset(path.name for path in directory.glob("*") if path.is_file())


def _index_module_by_name(module: str, root: Path) -> ModuleIndex:
    path = _find_module_file(module, root)
    assert path
    return index_module(path, module if path.stem == "__init__" else module.rpartition(".")[0])


@cache
def _analyze_definition(module: str, name: str | None, root: Path) -> _Fragment:
    """Analyze the definition `name` of `module`, or its side effects if `name` is None."""
    index = _index_module_by_name(module, root)
    return _analyze_statements(index.side_effects if name is None else index.definitions[name], index, module)


def _analyze_statements(statements: list[ast.stmt], index: ModuleIndex, module: str) -> _Fragment:
    nodes = [node for statement in statements for node in ast.walk(statement)]
    strings = [node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]
    # A string may name a data file beside the module, such as a template, or be a program for a subprocess.
    data_files = [index.path.with_name(text) for text in strings if text in _list_file_names(index.path.parent)]
    names_in_strings = {name for text in strings if "import " in text for name in DOTTED_NAME.findall(text)}

    global_names = {name: f"{module}.{name}" for name in index.definitions} | index.imports
    used_names = {*_iter_dotted_names(nodes), *names_in_strings}
    references = _resolve_names(used_names, global_names) | names_in_strings
    lazy_references = _resolve_names(used_names, collect_imports(nodes, index.package))
    content = ([ast.dump(statement) for statement in statements], [path.read_bytes() for path in data_files])
    return _Fragment(compute_digest(content), frozenset(references), frozenset(lazy_references))


def _iter_dotted_names(nodes: list[ast.AST]) -> Iterator[str]:
    """Yield each name among `nodes` with the longest chain of attributes that follows it, such as `a.b.c`."""
    attribute_owners = {node.value for node in nodes if isinstance(node, ast.Attribute)}
    for node in nodes:
        if node in attribute_owners:
            continue
        attributes: list[str] = []
        while isinstance(node, ast.Attribute):
            attributes.insert(0, node.attr)
            node = node.value
        if isinstance(node, ast.Name):
            yield ".".join([node.id, *attributes])


def _resolve_names(dotted_names: Iterable[str], bindings: dict[str, str]) -> set[str]:
    """Return the absolute form of each of `dotted_names` that starts with a key of `bindings`."""
    resolved_names = set()
    for dotted_name in dotted_names:
        first_name, separator, rest = dotted_name.partition(".")
        if first_name in bindings:
            resolved_names.add(bindings[first_name] + separator + rest)
        elif first_name == PACKAGE_NAME:
            resolved_names.add(dotted_name)
    return resolved_names
