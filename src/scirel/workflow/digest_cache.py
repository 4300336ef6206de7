"""Source digests on disk, since parsing the package takes each Snakemake process over a second."""

import sys
from contextlib import suppress
from pathlib import Path

from scirel.core.files import compute_checksum, find_files, write_lines
from scirel.workflow.digests import PACKAGE_NAME, SOURCE_ROOT, compute_digest, compute_source_digest


class SourceDigestCache:
    """An entry is keyed by the content of the whole package, so any edit makes every digest be computed again."""

    def __init__(self, cache_directory: Path) -> None:
        package_directory = SOURCE_ROOT / PACKAGE_NAME
        paths = [path for path in find_files(package_directory, "") if path.parent.name != "__pycache__"]
        checksums = [(str(path.relative_to(package_directory)), compute_checksum(path)) for path in paths]
        self._directory = cache_directory / compute_digest((sys.version, checksums))

    def get_digest(self, script: Path, entry_points: tuple[str, ...], skipped_modules: tuple[str, ...]) -> str:
        """Return `compute_source_digest` of the same arguments."""
        path = self._directory / compute_digest((script.read_bytes(), entry_points, skipped_modules))
        with suppress(OSError):
            return path.read_text(encoding="ascii").strip()
        digest = compute_source_digest(script, entry_points, skipped_modules)
        with suppress(OSError):  # without a writable cache, planning is only slower
            write_lines(path, [digest])
        return digest
