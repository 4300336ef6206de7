"""Which edits to the source change a script's digest."""

import ast

import pytest
from support import ROOT

from scirel.config.recipes import FAMILIES
from scirel.workflow.digests import compute_source_digest
from scirel.workflow.family_modules import FAMILY_MODULES

MAIN_MODULE = '''"""Module docstring."""
from typing import TYPE_CHECKING
from scirel.b import helpers, effects
from scirel.b.other import unused_import
if TYPE_CHECKING:
    from scirel.b.types import Hint

LIMIT = "limit"

def exported(value: Hint):
    """Function docstring."""  # comment
    from ..b.lazy import load
    from ..family.network import build
    log.info("log message")
    if value > LIMIT:
        raise ValueError("error message")
    run(f"from scirel.b.worker import serve")
    return helpers.used().attribute, load, build, "page.html"

def unreachable():
    return "unreachable function", unused_import
'''
FILES = {
    "script.py": "from scirel.a import exported\nexported('argument')",
    "scirel/__init__.py": "",
    "scirel/a/__init__.py": "from .main import exported",
    "scirel/a/main.py": MAIN_MODULE,
    "scirel/a/page.html": "template",
    "scirel/b/__init__.py": "",
    "scirel/b/helpers.py": "def used():\n    return Result('helper')\n"
    "class Result:\n    def get(self): return 'method'\n"
    "def unused():\n    return 'sibling function'",
    "scirel/b/effects.py": "configure('side effect')",
    "scirel/b/other.py": "unused_import = 'imported constant'",
    "scirel/b/types.py": "class Hint:\n    field = 'annotation only'",
    "scirel/b/lazy.py": "def load():\n    return 'deferred load'",
    "scirel/b/worker.py": "def serve():\n    return 'subprocess'",
    "scirel/b/readers.py": "def read():\n    return 'entry point'",
    "scirel/family/__init__.py": "",
    "scirel/family/network.py": "def build():\n    return 'skipped family'",
}


def compute_project_digest(directory, files, skipped_modules=("scirel.family",)):
    for name, text in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_text(text)
    return compute_source_digest(directory / "script.py", ("scirel.b.readers.read",), skipped_modules, directory)


def edit_text(text):
    assert sum(content.count(text) for content in FILES.values()) == 1
    return {name: content.replace(text, f"{text} edited") for name, content in FILES.items()}


@pytest.fixture(scope="module")
def original_digest(tmp_path_factory):
    return compute_project_digest(tmp_path_factory.mktemp("original"), FILES)


@pytest.mark.parametrize(
    "text",
    ["argument", "limit", "'helper", "method", "template", "side effect", "deferred load", "subprocess", "entry point"],
)
def test_compute_source_digest_changes_with_reachable_code(text, original_digest, tmp_path):
    assert compute_project_digest(tmp_path, edit_text(text)) != original_digest


@pytest.mark.parametrize(
    "text",
    [
        "Module docstring",
        "Function docstring",
        "comment",
        "log message",
        "error message",
        "unreachable function",
        "sibling function",
        "imported constant",
        "annotation only",
        "skipped family",
    ],
)
def test_compute_source_digest_ignores_what_cannot_change_a_result(text, original_digest, tmp_path):
    assert compute_project_digest(tmp_path, edit_text(text)) == original_digest


def test_compute_source_digest_follows_a_family_that_is_not_skipped(tmp_path):
    original_digest = compute_project_digest(tmp_path / "original", FILES, ())
    assert compute_project_digest(tmp_path / "edited", edit_text("skipped family"), ()) != original_digest


def test_family_modules_lists_existing_modules_for_every_family():
    assert FAMILY_MODULES.keys() == FAMILIES.keys()
    for module in {module for modules in FAMILY_MODULES.values() for module in modules}:
        path = ROOT / "src" / module.replace(".", "/")
        assert path.is_dir() or path.with_suffix(".py").is_file(), module


@pytest.mark.parametrize("script", sorted((ROOT / "workflow/scripts").glob("*.py")), ids=lambda path: path.stem)
def test_script_is_one_call_of_the_job_function_of_its_name(script):
    statements = [node for node in ast.parse(script.read_text()).body if not isinstance(node, ast.ImportFrom)]
    assert list(map(ast.unparse, statements)) == [f"run_job(snakemake, {script.stem})"]
