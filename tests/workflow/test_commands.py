"""The shell scripts, with stubs for the programs that they call."""

import os
import shutil
import subprocess

import pytest
from support import ROOT

STATUS_SCRIPT = ROOT / "profiles/generic/status.sh"
CANCEL_SCRIPT = ROOT / "profiles/generic/cancel.sh"
UNSUPPORTED_PYTHONS = dict.fromkeys(("python3", "python3.14", "python3.15"), "exit 1")


@pytest.fixture
def run_script(tmp_path):
    def run_with_stubs(script, *arguments, stubs):
        """Run `script` with `stubs`, which maps a program's name to its shell code, first on PATH."""
        for name, code in stubs.items():
            (tmp_path / name).write_text(f"#!/bin/sh\n{code}\n")
            (tmp_path / name).chmod(0o755)
        environment = {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
        return subprocess.run([script, *arguments], env=environment, capture_output=True, text=True, check=False)

    return run_with_stubs


@pytest.fixture
def launcher(tmp_path):
    """A copy of the `run` script, in a directory with no virtual environment."""
    for name in ("run", "requirements.lock", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    return tmp_path / "run"


def test_status_script_queries_named_cluster(run_script):
    squeue = (
        """case "$*" in *"--jobs=7 --clusters=east") printf 'CLUSTER: east\\nCOMPLETED\\n' ;; *) echo FAILED ;; esac"""
    )
    assert run_script(STATUS_SCRIPT, "7;east", stubs={"squeue": squeue}).stdout == "success\n"


def test_cancel_script_passes_named_cluster(run_script):
    assert run_script(CANCEL_SCRIPT, "7;east", "8", stubs={"scancel": 'echo "$*"'}).stdout == "--clusters=east 7\n8\n"


def test_run_script_rejects_unsupported_python(run_script, launcher):
    assert "needs Python 3.14 or later" in run_script(launcher, stubs=UNSUPPORTED_PYTHONS).stderr


def test_run_script_selects_supported_python(run_script, launcher):
    stubs = UNSUPPORTED_PYTHONS | {"python3.15": '[ "$1" = -c ] || ! echo 3.15 "$@"'}
    assert "3.15 -m venv" in run_script(launcher, stubs=stubs).stdout


def test_run_script_rejects_intel_mac(run_script, launcher):
    stubs = UNSUPPORTED_PYTHONS | {"uname": "echo Darwin x86_64"}
    assert "Intel Mac" in run_script(launcher, stubs=stubs).stderr
