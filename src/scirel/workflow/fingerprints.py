"""Content digests of the user's files, whose modification times do not show whether they have changed."""

import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from scirel.core.files import compute_checksum, find_files
from scirel.workflow.digests import compute_digest


class Fingerprints:
    """Checksums are cached by inode, size, mtime and ctime. No copy can backdate the ctime."""

    def __init__(self, cache_path: Path) -> None:
        self._cache_path = cache_path
        self._checksums: dict[str, str] = {}
        with suppress(OSError), cache_path.open(encoding="ascii") as lines:
            for line in lines:
                with suppress(ValueError):  # concurrent runs may interleave their writes
                    self._checksums.update(json.loads(line))

    def hash_path(self, path: str) -> str:
        """Return the digest of the file `path`, or of the names and contents of the files in that directory."""
        if not Path(path).is_dir():
            return self._hash_file(Path(path))
        files = [(str(file.relative_to(path)), file) for file in find_files(path, "")]
        return self.hash_files((name, file) for name, file in files if not name.startswith("."))

    def hash_files(self, files: Iterable[tuple[str, Path]]) -> str:
        """Return the digest of the name and content of each of `files`, so that their paths do not count."""
        return compute_digest([(name, self._hash_file(path)) for name, path in files])

    def _hash_file(self, path: Path) -> str:
        try:
            status = path.stat()
            key = compute_digest((status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns))
            if key not in self._checksums:
                self._checksums[key] = compute_checksum(path)[:16]
                with suppress(OSError), self._cache_path.open("a", encoding="ascii") as lines:
                    lines.write(json.dumps({key: self._checksums[key]}) + "\n")
        except OSError:
            return "unreadable"  # the job that reads the file reports the cause
        return self._checksums[key]
