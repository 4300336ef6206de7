"""The link from a stored document to its paper: a path relative to the file that contains it, or a URL.

Paths are joined lexically, as a browser joins them, so that no output reveals the target of a symlink.
"""

import os
import re
from pathlib import Path

URL = re.compile(r"https?://", re.IGNORECASE)


def is_url(link: str) -> bool:
    return bool(URL.match(link))


def to_stored_link(path: str, directory: Path) -> str:
    """Rewrite `path`, which is absolute or from the working directory, for a file in `directory`."""
    return os.path.relpath(path, directory) if path and not is_url(path) else path


def resolve_stored_link(link: str, directory: Path) -> str:
    """Invert `to_stored_link` for a `link` from a file in `directory`.

    A link that exists only from the working directory stays as it is: it was written to standard output, or by a
    release that stored paths as they were typed.
    """
    if not link or is_url(link):
        return link
    path = os.path.normpath(directory / link)
    return link if not os.path.lexists(path) and os.path.lexists(link) else path
