"""A module's top-level definitions and imports, without the syntax that cannot affect a job's results."""

import ast
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from importlib.util import resolve_name
from pathlib import Path

LOGGER_NAMES = ("log", "logging")


@dataclass
class ModuleIndex:
    path: Path
    package: str  # against which relative imports resolve
    imports: dict[str, str] = field(default_factory=dict)  # the dotted name that each imported name is bound to
    definitions: dict[str, list[ast.stmt]] = field(default_factory=lambda: defaultdict(list))
    side_effects: list[ast.stmt] = field(default_factory=list)  # the other statements that run on import


class _Normalizer(ast.NodeTransformer):
    """Remove docstrings, signature annotations, `TYPE_CHECKING` blocks, and log and error messages."""

    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        match node.value:
            case ast.Constant():
                return None
            case ast.Call(func=ast.Attribute(value=ast.Name(id=name), attr=method)) if (
                name in LOGGER_NAMES and method in ("debug", "info", "warning", "error")
            ):
                return None
        return self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        if isinstance(node.func, ast.Name) and node.func.id.endswith("Error"):
            node.args = []
        return self.generic_visit(node)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        node.returns = None
        return self.generic_visit(node)

    def visit_arg(self, node: ast.arg) -> ast.AST:
        node.annotation = None
        return node

    def visit_If(self, node: ast.If) -> ast.AST | list[ast.stmt]:
        self.generic_visit(node)
        is_type_checking = isinstance(node.test, ast.Name) and node.test.id == "TYPE_CHECKING"
        return node.orelse if is_type_checking else node


@cache
def index_module(path: Path, package: str) -> ModuleIndex:
    index = ModuleIndex(path, package)
    for statement in _Normalizer().visit(ast.parse(path.read_bytes())).body:
        match statement:
            case ast.Import() | ast.ImportFrom():
                index.imports |= collect_imports([statement], package)
            case (
                ast.FunctionDef(name=name)
                | ast.ClassDef(name=name)
                | ast.Assign(targets=[ast.Name(id=name)])
                | ast.AnnAssign(target=ast.Name(id=name))
                | ast.TypeAlias(name=ast.Name(id=name))
            ):
                index.definitions[name].append(statement)
            case _:
                index.side_effects.append(statement)
    return index


def collect_imports(nodes: Iterable[ast.AST], package: str) -> dict[str, str]:
    """Map each name that an import among `nodes` binds to its absolute dotted name."""
    imports: dict[str, str] = {}
    for node in nodes:
        if isinstance(node, ast.Import):
            imports |= {alias.asname or alias.name: alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            imports |= {alias.asname or alias.name: f"{module}.{alias.name}" for alias in node.names}
    return imports
