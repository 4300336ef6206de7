"""The wheel, in a new environment outside the checkout."""

import os
import subprocess
import sys
import sysconfig

import pytest
from support import ROOT


def run_command(*command, cwd):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    return subprocess.check_output(command, cwd=cwd, env=environment, text=True)


def install_wheel(directory):
    """Build the wheel, install it in a new environment under `directory`, and return that environment's `bin`."""
    run_command(sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", directory, cwd=ROOT)
    run_command(sys.executable, "-m", "venv", "--without-pip", "env", cwd=directory)
    python = directory / "env/bin/python"
    (wheel,) = directory.glob("*.whl")
    run_command(sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", wheel, cwd=directory)
    # This environment supplies the dependencies. Python reads no .pth file in a directory that a .pth file adds,
    # so the editable install of scirel is not visible.
    (site_packages,) = directory.glob("env/lib/*/site-packages")
    (site_packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    module_path = run_command(python, "-c", "import scirel; print(scirel.__file__)", cwd=directory)
    assert module_path.startswith(str(directory.resolve()))
    return python.parent


@pytest.mark.slow
def test_installed_wheel_runs_sample_in_new_project(tmp_path):
    scirel = install_wheel(tmp_path) / "scirel"
    project_directory = tmp_path / "project"
    run_command(scirel, "init", project_directory.name, cwd=tmp_path)
    assert (project_directory / "profiles/slurm/config.yaml").is_file()
    run_command(scirel, "run", "sample", "--config", "members=1", cwd=project_directory)
    assert "(official F1 of 1)" in (project_directory / "results/sample/ensemble_f1.txt").read_text()
