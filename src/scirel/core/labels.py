"""The syntax of a relation label: its direction suffix, its spelling variants, and the conventional names."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from scirel.core.errors import ScirelError

FORWARD = "(e1,e2)"
BACKWARD = "(e2,e1)"
DIRECTION_SUFFIX = re.compile(r"\(\s*e([12])\s*,\s*e([12])\s*\)$", re.IGNORECASE)
INTEGER = re.compile(r"\+?(-?\d+)(?:\.0+)?")
OTHER_NAME = "other"
NO_RELATION_NAMES = ("norelation", "norel", "notrelated", "unrelated", "none", "na", OTHER_NAME)
SYMMETRIC_NAMES = ("compare", "conjunction", "synonymof", "equiv", "coref", "coreference")


def split_label(label: str) -> tuple[str, str]:
    """Split a `label` such as `Cause-Effect(e2,e1)` into its relation and `FORWARD`, `BACKWARD` or ""."""
    suffix = DIRECTION_SUFFIX.search(label)
    if not suffix:
        return label, ""
    source, target = suffix.groups()
    if source == target:
        raise ScirelError(f"the label {label!r} runs from a term to itself. End it with {FORWARD} or {BACKWARD}.")
    return label[: suffix.start()].rstrip(), FORWARD if source == "1" else BACKWARD


def reverse_label(label: str) -> str:
    """Return `label` with the opposite direction suffix, if it has one."""
    relation, direction = split_label(label)
    return relation + {FORWARD: BACKWARD, BACKWARD: FORWARD, "": ""}[direction]


@lru_cache(maxsize=4096)
def get_spelling_key(name: str) -> str:
    """Return a key that is equal for spellings of `name` that differ in case or spacing, and for 1, +1 and 1.0."""
    key = " ".join(unicodedata.normalize("NFC", name).casefold().split())
    integer = INTEGER.fullmatch(key)
    return integer[1] if integer else key


def strip_separators(name: str) -> str:
    """Return the spelling key of `name` without spaces, underscores, slashes and hyphens."""
    return re.sub(r"[\s_/-]", "", get_spelling_key(name))


def is_symmetric(label: str) -> bool:
    """Return whether the relation of `label` is one of `SYMMETRIC_NAMES`."""
    relation, _ = split_label(label)
    return strip_separators(relation) in SYMMETRIC_NAMES


def select_symmetric_labels(flags: Iterable[tuple[str, bool]]) -> set[str]:
    """Return the labels for which most of `flags`, one `(label, is_symmetric)` for each relation, are True."""
    margins: Counter[str] = Counter()
    for label, is_symmetric in flags:
        margins[label] += 1 if is_symmetric else -1
    return {label for label, margin in margins.items() if margin > 0}


def is_no_relation(label: str) -> bool:
    """Return whether `label` is one of `NO_RELATION_NAMES`."""
    return strip_separators(label) in NO_RELATION_NAMES
