"""Sentences whose terms have the entity markers <e1> and <e2>, or [E1] and [E2]."""

import re

from scirel.core.document import Span
from scirel.core.errors import ScirelError

ANGLE_MARKER_PATTERN = re.compile(r"<\s*(?:(?P<slash>/)\s*)?(?P<name>e[12])\s*>", re.IGNORECASE)
SQUARE_MARKER_PATTERN = re.compile(r"\[\s*(?:(?P<slash>/)\s*)?(?P<name>e[12])\s*\]", re.IGNORECASE)
MARKER_HINT = "Mark the head as <e1>…</e1> and the tail as <e2>…</e2>."


def _detect_marker_pattern(sentence: str) -> re.Pattern[str] | None:
    """Return the marker style of `sentence`. A lone [E1] is probably a citation, so that needs a closing marker."""
    if ANGLE_MARKER_PATTERN.search(sentence):
        return ANGLE_MARKER_PATTERN
    if any(marker["slash"] for marker in SQUARE_MARKER_PATTERN.finditer(sentence)):
        return SQUARE_MARKER_PATTERN
    return None


def has_markers(sentence: str) -> bool:
    return _detect_marker_pattern(sentence) is not None


def parse_entity_markers(sentence: str) -> tuple[str, Span, Span]:
    """Return the text of `sentence` without its markers, and the spans of the head and the tail in that text."""
    pattern = _detect_marker_pattern(sentence) or ANGLE_MARKER_PATTERN
    marker_template = "<{}>" if pattern is ANGLE_MARKER_PATTERN else "[{}]"
    offsets: dict[str, int] = {}
    removed_chars = 0
    for marker in pattern.finditer(sentence):
        name = (marker["slash"] or "") + marker["name"].lower()
        if name in offsets:
            raise ScirelError(f"{marker_template.format(name)} occurs twice. {MARKER_HINT}")
        offsets[name] = marker.start() - removed_chars
        removed_chars += len(marker[0])
    for name in ("e1", "/e1", "e2", "/e2"):
        if name not in offsets:
            raise ScirelError(f"{marker_template.format(name)} is missing. {MARKER_HINT}")
    return pattern.sub("", sentence), (offsets["e1"], offsets["/e1"]), (offsets["e2"], offsets["/e2"])
