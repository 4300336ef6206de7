"""Task 7's relations files: lines such as `USAGE(H01-1001.5,H01-1001.7,REVERSE)`."""

import re
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from scirel.core.errors import ScirelError, find_closest_match
from scirel.formats.label_entries import LabelEntry
from scirel.formats.text import InputFile, enumerate_lines, truncate_repr

TASK7_LABELS = ("COMPARE", "MODEL-FEATURE", "PART_WHOLE", "RESULT", "TOPIC", "USAGE")
LINE_PATTERN = re.compile(
    r"(?P<label>[^()]*)\(\s*(?P<first>[^\s,()]+)\s*,\s*(?P<second>[^\s,()]+)\s*(?P<reverse>,\s*REVERSE\s*)?\)",
    re.IGNORECASE,
)


class RelationLine(NamedTuple):
    """A relation from the entity `first_id` to `second_id`, or in the opposite direction if `is_reversed`."""

    first_id: str
    second_id: str
    is_reversed: bool
    label: str | None = None
    location: str = ""

    @property
    def id(self) -> str:
        """The line without its label."""
        return f"({self.first_id},{self.second_id}{',REVERSE' if self.is_reversed else ''})"


def parse_relation_lines(
    input_file: InputFile, valid_labels: Collection[str] | None = None
) -> Iterator[RelationLine | ScirelError]:
    """Parse each line of `input_file`. A repeated pair is an error, and so is a label outside any `valid_labels`."""
    line_numbers_by_id: dict[str, int] = {}
    for line_number, text in enumerate_lines(input_file, input_file.iter_raw_lines()):
        location = input_file.format_location(line_number)
        match = LINE_PATTERN.fullmatch(text)
        if not match:
            yield ScirelError(
                f"{location}: expected a line such as USAGE(X01-1001.1,X01-1001.2), not {truncate_repr(text)}."
            )
            continue
        label = match["label"].strip().upper() or None
        if valid_labels and label and label not in valid_labels:
            suggestion = find_closest_match(label, valid_labels)
            yield ScirelError(f"{location}: unknown label {label}. Did you mean {suggestion}?")
            continue
        line = RelationLine(match["first"], match["second"], bool(match["reverse"]), label, location)
        first_line_number = line_numbers_by_id.setdefault(line.id.upper(), line_number)
        if first_line_number == line_number:
            yield line
        else:
            yield ScirelError(f"{location}: the pair {line.id} is repeated from line {first_line_number}.")


def read_task7_labels(
    input_file: InputFile, valid_labels: Collection[str] | None
) -> Iterator[LabelEntry | ScirelError]:
    for line in parse_relation_lines(input_file, valid_labels):
        yield line if isinstance(line, ScirelError) else LabelEntry(line.location, line.label, line.id)


def format_prediction_line(pair_id: str, label: str, all_labels: Iterable[str]) -> str:
    """Return Task 7's line if `pair_id` fits it and `all_labels` have no parentheses, or else id, tab and label."""
    is_task7_id = pair_id.startswith("(") and LINE_PATTERN.fullmatch(pair_id)
    if is_task7_id and set("()").isdisjoint("".join(all_labels)):
        return f"{label}{pair_id}"
    return f"{pair_id}\t{label}"
