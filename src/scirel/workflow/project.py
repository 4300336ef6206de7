"""`scirel init` and `scirel run`, which use the workflow from any directory."""

import os
import shutil
import sys
from pathlib import Path
from typing import NoReturn

from scirel.core.errors import ScirelError

PACKAGE_DIRECTORY = Path(__file__).parents[1]
# A wheel has the workflow inside the package. A checkout has it in the repository root.
BUNDLED_WORKFLOW_ROOT = PACKAGE_DIRECTORY / "pipeline"
WORKFLOW_ROOT = BUNDLED_WORKFLOW_ROOT if BUNDLED_WORKFLOW_ROOT.is_dir() else PACKAGE_DIRECTORY.parents[1]
TEMPLATE_FILES = (
    "config.yaml",
    "presets/full-corpus.yaml",
    "profiles/slurm/config.yaml",
    "profiles/generic/config.yaml",
    "profiles/generic/status.sh",
    "profiles/generic/cancel.sh",
)
RUN_HELP = """\
usage: scirel run [sample] [TARGET ...] [OPTION ...]

Run the workflow in this directory. `sample` runs every stage on bundled data.

targets:
  results/ensemble_f1.txt          the paper's system (the default)
  results/recipes/NAME/scores.txt  a recipe's scores; also cv.json and model
  results/graph/index.html         the graph of `--config papers=DIR`
  results/recipes/extract/model    the model for `scirel extract`
  results/report.html              the report
  fetch                            the downloads alone

options, after the targets:
  --cores N              how many jobs run at once
  --config KEY=VALUE     change a setting of config.yaml
  --configfile FILE      take settings from another file too
  --profile DIR          submit to a cluster, as with profiles/slurm
  --dry-run              list the jobs, and run none
  --verbose              show Snakemake's full output
  --unlock               unlock the directory after a run that was killed

Any other option is Snakemake's: see `snakemake --help`."""


def init_project(directory: Path) -> None:
    """Copy `TEMPLATE_FILES` to `directory`, without overwriting any file."""
    config_path = directory / "config.yaml"
    if config_path.exists():
        raise ScirelError(f"{config_path}: exists already, and is left as it is.")
    for name in TEMPLATE_FILES:
        output_path = directory / name
        if not output_path.exists():
            output_path.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(WORKFLOW_ROOT / name, output_path)


def run_workflow(user_arguments: list[str]) -> NoReturn:
    """Replace this process with Snakemake, or print `RUN_HELP` if `user_arguments` request help."""
    if {"-h", "--help"} & set(user_arguments):
        print(RUN_HELP)
        sys.exit()
    os.execv(sys.executable, [sys.executable, "-m", "snakemake", *build_snakemake_arguments(user_arguments)])


def build_snakemake_arguments(user_arguments: list[str]) -> list[str]:
    """Snakemake keeps only the last value of a repeated option, so `user_arguments` follow the defaults."""
    snakefile_arguments = ["--snakefile", str(WORKFLOW_ROOT / "Snakefile")]
    if user_arguments[:1] != ["sample"]:
        return snakefile_arguments + user_arguments
    preset_path = str(WORKFLOW_ROOT / "presets/sample.yaml")
    default_arguments = ["--configfile", preset_path, "--cores", "all", *snakefile_arguments]
    return default_arguments + _prepend_config_file(user_arguments[1:], preset_path)


def _prepend_config_file(arguments: list[str], config_path: str) -> list[str]:
    """Return `arguments` with `config_path` as the first value of each `--configfile` option."""
    updated_arguments = []
    for argument in arguments:
        option, separator, value = argument.partition("=")
        if option not in ("--configfile", "--configfiles"):
            updated_arguments.append(argument)
            continue
        updated_arguments += [option, config_path]
        if separator:
            updated_arguments.append(value)
    return updated_arguments
