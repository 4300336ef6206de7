"""File I/O with atomic writes, and with the file's name in every error."""

import hashlib
import json
import logging
import os
import shutil
import stat
import sys
import tempfile
import zipfile
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from scirel.core.errors import ScirelError

log = logging.getLogger(__name__)

StrPath = str | os.PathLike[str]
STANDARD_STREAM = "-"
SYSTEM_DIRECTORY_NAMES = ("__MACOSX", "$RECYCLE.BIN")  # hidden on the systems that make them


@contextmanager
def open_text(path: StrPath) -> Iterator[TextIO]:
    """Open `path` as UTF-8 text, with or without a BOM, and with universal newlines."""
    try:
        with Path(path).open(encoding="utf-8-sig") as stream:
            yield stream
    except UnicodeDecodeError as error:
        raise ScirelError(f"{path}: is not UTF-8 text ({error.reason}). Save it as UTF-8.") from error


@contextmanager
def atomic_output_path(path: StrPath) -> Iterator[Path]:
    """Yield a temporary path that is renamed to `path` if the block succeeds, and deleted otherwise.

    A file that is replaced keeps its mode.
    """
    target = Path(path)
    if target.is_char_device() or target.is_fifo():  # such as /dev/null, which must not be replaced
        yield target
        return
    target = target.resolve()  # replace a symlink's target, not the symlink
    target.parent.mkdir(parents=True, exist_ok=True)
    temporary_path = target.with_name(f".{os.getpid()}.partial.{target.name}")
    try:
        mode = stat.S_IMODE(target.stat().st_mode) if target.is_file() else None
        if mode is not None:
            temporary_path.touch(mode | stat.S_IWUSR)  # so that a private file's content is never readable
        yield temporary_path
        if mode is not None:
            temporary_path.chmod(mode)
        temporary_path.replace(target)
    except OSError as error:
        if error.filename in (None, str(temporary_path)):  # ENOSPC has no filename
            error.filename = str(path)
        raise
    finally:
        temporary_path.unlink(missing_ok=True)


@contextmanager
def open_atomic(path: StrPath, encoding: str = "utf-8") -> Iterator[TextIO]:
    """Open `path` for an atomic write of text in `encoding`. The path `-` is standard output."""
    if str(path) == STANDARD_STREAM:
        yield sys.stdout
        return
    # JSON input may contain an unpaired surrogate, which `backslashreplace` writes as its JSON escape.
    with (
        atomic_output_path(path) as temporary_path,
        temporary_path.open("w", encoding=encoding, errors="backslashreplace", newline="") as stream,
    ):
        yield stream


def write_lines(path: StrPath, lines: Iterable[str]) -> None:
    with open_atomic(path) as stream:
        stream.writelines(f"{line}\n" for line in lines)


def write_json(path: StrPath, value: Any) -> None:
    write_lines(path, [json.dumps(value, indent=1, ensure_ascii=False)])


def write_jsonl(path: StrPath, records: Iterable[Any]) -> None:
    write_lines(path, (json.dumps(record, ensure_ascii=False) for record in records))


def read_json(path: StrPath) -> Any:
    with open_text(path) as stream:
        try:
            return json.load(stream)
        except json.JSONDecodeError as error:
            raise ScirelError(f"{path}, line {error.lineno}: is not valid JSON ({error.msg}).") from error


def read_jsonl(path: StrPath) -> Iterator[Any]:
    """Yield the records of `path`, a JSON Lines file that scirel wrote. `scirel.formats` reads users' files."""
    with open_text(path) as stream:
        yield from map(json.loads, stream)


def compute_checksum(path: StrPath, algorithm: str = "sha256") -> str:
    """Return the hex digest of the file `path` under the hashlib `algorithm`."""
    with Path(path).open("rb") as stream:
        return hashlib.file_digest(stream, algorithm).hexdigest()


def find_files(directory: StrPath, suffix: str) -> list[Path]:
    """Return the sorted files under `directory` whose lower-cased name ends with `suffix`.

    Hidden files and directories are skipped. Symlinks are followed, but each directory is listed once, under its
    own path if that is under `directory`.
    """
    files = []
    visited_ids = set()
    pending = deque([Path(directory)])
    while pending:
        parent = pending.popleft()
        if not parent.is_dir() or get_file_id(parent) in visited_ids:
            continue
        visited_ids.add(get_file_id(parent))
        for entry in sorted(_list_directory(parent), key=lambda entry: entry.name):
            if entry.name.startswith(".") or entry.name in SYSTEM_DIRECTORY_NAMES:
                continue
            if not os.path.isdir(entry):  # noqa: PTH112
                if entry.name.lower().endswith(suffix):
                    files.append(parent / entry.name)
            elif entry.is_symlink():
                pending.append(parent / entry.name)
            else:
                pending.appendleft(parent / entry.name)
    return sorted(files)


def _list_directory(directory: Path) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(directory) as entries:
            return list(entries)
    except PermissionError:
        log.warning("%s: cannot be read, and is skipped.", directory)
        return []


def get_file_id(path: Path) -> tuple[int, int]:
    """Return a value that is equal for all paths and links to one file or directory."""
    status = path.stat()
    return status.st_dev, status.st_ino


def check_size(path: object, size_bytes: int, max_bytes: int) -> None:
    """Raise an error that names `path` if `size_bytes` exceeds `max_bytes`."""
    if size_bytes > max_bytes:
        raise ScirelError(f"{path}: holds more than the limit, {max_bytes // 2**20:,} MB. Split it.")


@contextmanager
def unpack_directory(path: Path, marker_name: str) -> Iterator[Path]:
    """Yield a temporary copy of the subdirectory of `path`, a directory or zip archive, that has `marker_name`."""
    with tempfile.TemporaryDirectory() as temporary_directory:
        if path.is_dir():
            shutil.copytree(path, temporary_directory, dirs_exist_ok=True, copy_function=shutil.copyfile)
        elif zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                archive.extractall(temporary_directory)  # zipfile sanitizes paths that lead outside it
        marker_paths = sorted(Path(temporary_directory).rglob(marker_name))
        if not marker_paths:
            raise ScirelError(f"{path}: is not a directory or a zip archive that contains {marker_name}.")
        yield marker_paths[0].parent


def get_total_size(path: Path) -> int:
    """Return the size in bytes of the file `path`, or of all files under the directory `path`."""
    files = find_files(path, "") if path.is_dir() else [path]
    return sum(file.stat().st_size for file in files)
