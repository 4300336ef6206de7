"""The library versions and the source commit that produced a result."""

import json
import subprocess
from contextlib import suppress
from importlib import metadata
from pathlib import Path

PACKAGE_DIRECTORY = Path(__file__).parents[1]
RECORDED_LIBRARIES = (
    "scirel",
    "snakemake",
    "torch",
    "numpy",
    "numba",
    "gensim",
    "spacy",
    "nltk",
    "pdfminer.six",
    "pypdfium2",
    "scikit-learn",
    "transformers",
)


def get_library_versions() -> dict[str, str]:
    """Return the version of each of `RECORDED_LIBRARIES` that is installed."""
    versions = {}
    for library in RECORDED_LIBRARIES:
        with suppress(metadata.PackageNotFoundError):
            versions[library] = metadata.version(library)
    return versions


def get_source_commit() -> str | None:
    """Return the commit of the checkout, or the commit that pip installed from, or None if neither is known."""
    try:
        if (PACKAGE_DIRECTORY.parents[1] / ".git").exists():
            command = ["git", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
            return subprocess.check_output(command, cwd=PACKAGE_DIRECTORY, text=True).strip()
        direct_url = json.loads(metadata.distribution("scirel").read_text("direct_url.json") or "{}")
    except OSError, ValueError, metadata.PackageNotFoundError, subprocess.CalledProcessError:
        return None
    return direct_url.get("vcs_info", {}).get("commit_id")
