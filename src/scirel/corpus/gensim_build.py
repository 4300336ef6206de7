"""Compiling gensim, which has no wheel for Python 3.14 or later. `./run` executes this module with `python -m`.

pip cannot build the source distribution: its C files come from an outdated Cython, and it lacks one `.pyx` file that
is needed to regenerate them. gensim's wheel for Python 3.13 contains newer C files, which overwrite the source's.
"""

import subprocess
import sys
import tarfile
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from scirel.core.errors import ScirelError

VERSION = "4.4.0"
BUILD_COMMAND = f"python -m {__spec__.name}"
DEBIAN_PACKAGES = f"build-essential and python{sys.version_info.major}.{sys.version_info.minor}-dev"
MAX_STDERR_CHARS = 2000


def require_gensim() -> None:
    """Raise an error that names `BUILD_COMMAND` if gensim is not installed."""
    if not find_spec("gensim"):
        raise ScirelError(f"word2vec needs gensim, which is not installed. To compile it: {BUILD_COMMAND}")


def install_if_missing() -> None:
    if find_spec("gensim"):
        return
    print("Compiling gensim, for word2vec. This takes a minute, once.", file=sys.stderr)
    with TemporaryDirectory() as build_directory:
        _run_pip("install", str(_prepare_source(Path(build_directory))))


def _prepare_source(build_directory: Path) -> Path:
    """Download gensim to `build_directory`, and return its source directory with the wheel's C and C++ files."""
    download_arguments = ("download", f"gensim=={VERSION}", "--dest", str(build_directory))
    _run_pip(*download_arguments, "--no-binary=gensim")
    _run_pip(*download_arguments, "--only-binary=:all:", "--python-version=3.13")
    source_directory = build_directory / f"gensim-{VERSION}"
    with tarfile.open(f"{source_directory}.tar.gz") as archive:
        archive.extractall(build_directory)
    with ZipFile(next(build_directory.glob("*.whl"))) as wheel:
        wheel.extractall(source_directory, [name for name in wheel.namelist() if name.endswith((".c", ".cpp"))])
    return source_directory


def _run_pip(*arguments: str) -> None:
    """Run pip with `arguments`. Its output is shown only on failure, since a successful build prints many warnings."""
    command = [sys.executable, "-m", "pip", *arguments, "--quiet", "--no-deps", "--no-build-isolation"]
    process = subprocess.run(command, capture_output=True, text=True)
    if process.returncode:
        raise ScirelError(
            f"{process.stderr[-MAX_STDERR_CHARS:]}\n"
            "gensim could not be built. The build needs network access, a C++ compiler and Python's headers "
            f"(on Debian, the packages {DEBIAN_PACKAGES}). To retry: {BUILD_COMMAND}"
        )


if __name__ == "__main__":
    try:
        install_if_missing()
    except ScirelError as error:
        sys.exit(f"scirel: {error}")
