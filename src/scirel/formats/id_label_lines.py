"""Lines with an id, a tab and a label, and no header. In a `.csv` file, a comma or a semicolon may replace the tab."""

import re
from collections.abc import Collection, Iterator

from scirel.core.errors import ScirelError
from scirel.formats.label_entries import LabelEntry
from scirel.formats.text import InputFile, truncate_repr


def is_id_label_file(input_file: InputFile) -> bool:
    """Check the first line. A delimiter inside parentheses, or just before them, belongs to a Task 7 line."""
    return bool(re.match(rf"[^(]*?[{_get_delimiters(input_file)}]\s*[^\s(]|\(.*\)\t", input_file.first_line))


def read_id_labels(input_file: InputFile, task7_labels: Collection[str] | None) -> Iterator[LabelEntry | ScirelError]:
    """Yield an entry for each line of `input_file`. Any label is valid, whatever `task7_labels` is."""
    line_pattern = re.compile(rf'"?(?P<id>[^\t]+?)"?\s*[{_get_delimiters(input_file)}]\s*"?(?P<label>[^\t]+?)"?')
    for location, line in input_file.iter_lines():
        match = line_pattern.fullmatch(line)
        if match:
            yield LabelEntry(location, match["label"], match["id"])
        else:
            yield ScirelError(f"{location}: expected an id, a tab and a label, not {truncate_repr(line)}.")


def _get_delimiters(input_file: InputFile) -> str:
    return "\t,;" if input_file.suffix == ".csv" else "\t"
