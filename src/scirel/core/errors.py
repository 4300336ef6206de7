"""The exception for errors that the user can correct, and helpers for its messages."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import SequenceMatcher


class ScirelError(Exception):
    """An error in the input, the config or the environment. Commands print it without a traceback."""


def format_error(error: ScirelError | OSError) -> str:
    """Return the message to print for `error`, with the file name of an `OSError` first."""
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror or error}"
    return str(error)


def find_closest_match(name: str, choices: Iterable[str]) -> str:
    """Return the element of `choices` that is most similar to the mistyped `name`."""

    def compute_similarity(choice: str) -> float:
        return SequenceMatcher(None, name.lower(), choice.lower()).ratio()

    return max(sorted(choices), key=compute_similarity)


@contextmanager
def prefix_error_location(location: str) -> Iterator[None]:
    """Prefix `location`, such as a file and line, to the message of a `ScirelError` raised in the block."""
    try:
        yield
    except ScirelError as error:
        raise ScirelError(f"{location}: {error}") from error
