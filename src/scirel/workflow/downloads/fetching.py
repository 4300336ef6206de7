"""Fetching one file from its URL or from a mirror, and validating its content."""

import shutil
from collections.abc import Callable, Sequence
from pathlib import Path

from scirel.core.errors import ScirelError
from scirel.core.files import compute_checksum
from scirel.workflow.downloads.errors import DownloadUnavailableError
from scirel.workflow.downloads.transfer import download_url

type Validator = Callable[[Path], object]  # raises a `ScirelError` for a file with the wrong content


def fetch_file(url: str, output_path: Path, validate: Validator, mirror_path: Path | None = None) -> None:
    """Make `output_path` a file that `validate` accepts, from `mirror_path` if that is given, else from `url`."""
    if output_path.exists() and _is_valid(output_path, validate):
        return
    output_path.parent.mkdir(parents=True, exist_ok=True)
    partial_path = output_path.with_name(f"{output_path.name}.part")
    if mirror_path is None:
        is_resumed = partial_path.exists()
        download_url(url, partial_path)
        if is_resumed and not _is_valid(partial_path, validate):  # the earlier bytes may be from another version
            partial_path.unlink()
            download_url(url, partial_path)
    elif mirror_path.is_file():
        shutil.copyfile(mirror_path, partial_path)
    else:
        raise DownloadUnavailableError(f"{mirror_path}: is not in the mirror. It comes from {url}")
    try:
        validate(partial_path)
    except ScirelError as error:
        partial_path.unlink()
        raise DownloadUnavailableError(f"{mirror_path or url}: is truncated or has changed: {error}") from error
    partial_path.replace(output_path)


def verify_checksum(path: Path, checksum: str) -> None:
    """Compare the file at `path` with `checksum`, which has the form `sha256:6b20…`."""
    algorithm, expected_digest = checksum.split(":")
    actual_digest = compute_checksum(path, algorithm)
    if actual_digest != expected_digest:
        raise DownloadUnavailableError(f"its {algorithm} is {actual_digest}, not the pinned {expected_digest}")


def verify_downloads(paths: Sequence[Path | str], checksums: Sequence[str | None]) -> None:
    """Reject any of `paths` that was modified after its download. None in `checksums` skips that file."""
    for path, checksum in zip(paths, checksums, strict=True):
        if not checksum:
            continue
        try:
            verify_checksum(Path(path), checksum)
        except DownloadUnavailableError as error:
            raise ScirelError(f"{path}: has changed: {error}. Delete it to fetch it again.") from error


def _is_valid(path: Path, validate: Validator) -> bool:
    try:
        validate(path)
    except ScirelError:
        return False
    return True
