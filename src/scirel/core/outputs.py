"""The rule for every command's outputs: none replaces an input, or a file that scirel did not write.

A hidden manifest in a directory has the checksum of each file that scirel wrote there, so a file that the user
has added or edited since is recognized.
"""

import os
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from scirel.core.errors import ScirelError
from scirel.core.files import STANDARD_STREAM, StrPath, compute_checksum, get_file_id, read_json, write_json

MANIFEST_NAME = ".scirel-outputs.json"


def read_manifest(directory: Path) -> dict[str, str]:
    """Return the checksum of each file that scirel wrote in `directory`, by relative path."""
    path = directory / MANIFEST_NAME
    checksums = read_json(path) if path.is_file() else {}
    if not isinstance(checksums, dict):
        raise ScirelError(f"{path}: is damaged. Delete it.")
    return checksums


def is_unmodified_output(path: Path) -> bool:
    """Return whether the manifest beside the file `path` lists it with its current content."""
    checksum = read_manifest(path.parent).get(path.name)
    return checksum is not None and path.is_file() and checksum == compute_checksum(path)


def record_output(path: Path) -> None:
    """Add the file `path` to the manifest beside it."""
    write_json(path.parent / MANIFEST_NAME, read_manifest(path.parent) | {path.name: compute_checksum(path)})


def check_not_input(output_paths: Iterable[Path], input_paths: Iterable[Path]) -> None:
    """Raise an error if one of `output_paths` is the same file as one of `input_paths`, even through a link."""
    outputs_by_id = {get_file_id(path): path for path in output_paths if path.is_file()}
    for input_path in input_paths if outputs_by_id else ():
        if input_path.is_file() and get_file_id(input_path) in outputs_by_id:
            raise ScirelError(f"{outputs_by_id[get_file_id(input_path)]}: is also an input. Give --out another name.")


def check_output_file(output_path: StrPath, input_paths: Iterable[Path]) -> None:
    """Raise an error unless the file `output_path` can be written without replacing one of `input_paths`."""
    path = Path(output_path)
    if str(output_path) == STANDARD_STREAM or path.is_char_device() or path.is_fifo():
        return
    if path.is_dir():
        raise ScirelError(f"{path}: is a directory. Give --out the name of a file.")
    check_not_input([path], input_paths)
    check_writable_directory(path.resolve().parent if path.is_symlink() else path.parent)


def check_writable_directory(directory: Path) -> None:
    """Raise an error unless `directory` exists and is writable, or can be created."""
    ancestor = next(path for path in (directory, *directory.parents) if path.exists())
    if not ancestor.is_dir():
        raise ScirelError(f"{ancestor}: is a file, so no output can be written in it.")
    if not os.access(ancestor, os.W_OK | os.X_OK):
        raise ScirelError(f"{ancestor}: is not writable.")


class OutputDirectory:
    """A directory in which a command replaces its own files, all or none, and leaves any other file alone."""

    def __init__(self, path: Path) -> None:
        check_writable_directory(path)
        self.path = path
        self._checksums = read_manifest(path)

    def is_unlisted_file(self, name: str) -> bool:
        """Return whether the relative path `name` is a file that the manifest does not list."""
        return name not in self._checksums and (self.path / name).is_file()

    def check_replaceable(self, names: Iterable[str], is_released_output: Callable[[Path], bool] | None = None) -> None:
        """Raise an error unless each of the relative paths `names` is absent, or unmodified since scirel wrote it.

        `is_released_output` recognizes a file by its content, for a directory from before there were manifests.
        """
        for name in names:
            path = self.path / name
            check_writable_directory(path.parent)
            if not os.path.lexists(path):
                continue
            if name in self._checksums and path.is_file():
                if compute_checksum(path) != self._checksums[name]:
                    raise ScirelError(
                        f"{path}: was changed after scirel wrote it, so it is not replaced. "
                        "Move it, or give --out another directory."
                    )
            elif not (path.is_file() and is_released_output and is_released_output(path)):
                raise ScirelError(
                    f"{path}: was not written by scirel, so it is not replaced. "
                    "Move it, or give --out another directory."
                )

    @contextmanager
    def stage_files(self) -> Iterator[Path]:
        """Yield an empty directory, whose files move to the same relative paths in `path` if the block succeeds."""
        created_directories = [path for path in (self.path, *self.path.parents) if not path.exists()]
        self.path.mkdir(parents=True, exist_ok=True)
        work_directory = Path(tempfile.mkdtemp(prefix=".scirel-partial-", dir=self.path))
        staging_directory = work_directory / "new"
        try:
            staging_directory.mkdir()
            yield staging_directory
            self._commit(staging_directory, work_directory / "old")
        except OSError as error:
            if error.filename:
                error.filename = str(error.filename).replace(str(staging_directory), str(self.path))
            raise
        finally:
            shutil.rmtree(work_directory, ignore_errors=True)
            for directory in created_directories:
                if not any(directory.iterdir()):
                    directory.rmdir()

    def _commit(self, staging_directory: Path, backup_directory: Path) -> None:
        """Rename each staged file into `path`. After an error or an interrupt, restore the previous files."""
        staged_paths = sorted(path for path in staging_directory.rglob("*") if path.is_file())
        names = [path.relative_to(staging_directory).as_posix() for path in staged_paths]
        if not names:
            return
        checksums = self._checksums | {name: compute_checksum(staging_directory / name) for name in names}
        write_json(staging_directory / MANIFEST_NAME, checksums)
        backup_directory.mkdir()
        started: list[tuple[Path, Path, Path]] = []
        try:
            for index, name in enumerate([*names, MANIFEST_NAME]):
                staged_path = staging_directory / name
                target = self.path / name
                backup_path = backup_directory / str(index)
                started.append((staged_path, target, backup_path))
                target.parent.mkdir(parents=True, exist_ok=True)
                if target.exists():
                    shutil.copymode(target, staged_path)
                    target.replace(backup_path)
                staged_path.replace(target)
        except BaseException:
            for staged_path, target, backup_path in reversed(started):
                if os.path.lexists(backup_path):
                    backup_path.replace(target)
                elif not staged_path.exists():
                    target.unlink(missing_ok=True)
            raise
        self._checksums = checksums
