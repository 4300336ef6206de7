"""Reporting the exceptions that libraries raise on damaged model files."""

MAX_CAUSE_CHARS = 200


def summarize_exception(error: Exception) -> str:
    """Return the type and the message of `error` as one line of at most `MAX_CAUSE_CHARS`."""
    return " ".join(f"{type(error).__name__}: {error}".split())[:MAX_CAUSE_CHARS]
