"""Reporting all invalid rows together, before any valid row is processed."""

import logging
import pickle
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from scirel.core.errors import ScirelError
from scirel.core.files import write_lines

log = logging.getLogger(__name__)

MAX_LISTED_ERRORS = 20
MAX_SPOOL_MEMORY_BYTES = 2**24


def filter_invalid_rows[Row](
    results: Iterable[Row | ScirelError], skipped_path: Path | None = None, skip_option: str = ""
) -> Iterator[Row]:
    """Yield the valid rows of `results`, which are spooled to a temporary file until all have been read.

    The errors are written to `skipped_path`. If that is None or no row is valid, they are raised as one error, which
    suggests `skip_option`.
    """
    messages = []
    valid_count = 0
    with tempfile.SpooledTemporaryFile(MAX_SPOOL_MEMORY_BYTES) as spool:
        for result in results:
            if isinstance(result, ScirelError):
                messages.append(str(result))
            else:
                spool.write(pickle.dumps(result))
                valid_count += 1
        if messages:
            if not skipped_path or not valid_count:
                raise ScirelError(_format_errors(messages, valid_count, skip_option))
            write_lines(skipped_path, messages)
            row_count = len(messages) + valid_count
            log.warning("Skipped %d bad rows of %d. %s lists them.", len(messages), row_count, skipped_path)
        spool.seek(0)
        for _ in range(valid_count):
            yield pickle.load(spool)


def raise_on_invalid_rows[Row](results: Iterable[Row | ScirelError]) -> list[Row]:
    """Return the rows of `results`, which must fit in memory, or raise one error that lists the invalid ones."""
    messages = []
    rows = []
    for result in results:
        if isinstance(result, ScirelError):
            messages.append(str(result))
        else:
            rows.append(result)
    if messages:
        raise ScirelError(_format_errors(messages, len(rows), ""))
    return rows


def _format_errors(messages: list[str], valid_count: int, skip_option: str) -> str:
    pronoun = "it" if len(messages) == 1 else "them"
    hint = f" {skip_option} goes on without {pronoun}." if skip_option and valid_count else ""
    if len(messages) == 1:
        return messages[0] + hint
    summary = f"{len(messages):,} of {len(messages) + valid_count:,} rows are bad.{hint}"
    if len(messages) > MAX_LISTED_ERRORS:
        summary += f" These are the first {MAX_LISTED_ERRORS}:"
    return "\n".join([summary, *messages[:MAX_LISTED_ERRORS]])
