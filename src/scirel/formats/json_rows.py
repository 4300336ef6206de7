"""JSON Lines, and a JSON array of objects such as TACRED's."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any

from scirel.core.errors import ScirelError
from scirel.formats.annotations import dygie, label_studio
from scirel.formats.rows import Rows
from scirel.formats.text import InputFile, enumerate_lines, truncate_repr

MAX_RECORD_CHARS = 2**26  # one line may be a whole book
JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
# Detection runs on bytes, without UTF-16's NULs, so that JSON Lines of any size can then be streamed.
JSON_START_PATTERN = re.compile(rb'(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?\s*(?:\{\s*["}]|\[\s*[{\]])')
UTF8_JSON_LINES_START_PATTERN = re.compile(rb'(?:\xef\xbb\xbf)?\s*\{[ \t]*"')
WHITESPACE_PATTERN = re.compile(r"\s*")
SINGLE_VALUE_START_PATTERN = re.compile(r"\s*(?:\[|\{\s*\n)")


def is_json(input_file: InputFile) -> bool:
    if input_file.suffix in JSON_SUFFIXES:
        return True
    return bool(JSON_START_PATTERN.match(input_file.leading_bytes.replace(b"\0", b"")))


def read_json_rows(input_file: InputFile) -> Rows:
    """Yield the objects of `input_file`. JSON Lines in UTF-8 is streamed, and anything else is decoded whole."""
    is_json_lines = bool(UTF8_JSON_LINES_START_PATTERN.match(input_file.leading_bytes))
    if is_json_lines and _starts_with_whole_object(input_file):
        yield from _stream_json_lines(input_file)
        return
    try:
        items = _parse_json_values(input_file)
    except ScirelError:
        if is_json_lines:
            yield from _stream_json_lines(input_file)
        elif SINGLE_VALUE_START_PATTERN.match(input_file.text):
            raise
        else:
            yield from _parse_json_lines(input_file, input_file.iter_raw_lines())
        return
    label_studio.add_arrow_summary(items)
    for item_number, item in enumerate(items, 1):
        location = f"{input_file}, item {item_number}"
        yield location, _require_object(item, location)


def read_predicted_json_rows(input_file: InputFile) -> Rows:
    """Like `read_json_rows`, but a record with both gold and predicted annotations keeps only the predicted ones."""
    for location, row in read_json_rows(input_file):
        yield location, row if isinstance(row, ScirelError) else dygie.select_predictions(row)


def _starts_with_whole_object(input_file: InputFile) -> bool:
    """Return whether the first non-blank line of `input_file` is valid JSON, or too long to be part of an object."""
    with input_file.path.open(encoding="utf-8-sig", errors="replace") as stream:
        line = next(filter(str.strip, iter(lambda: stream.readline(MAX_RECORD_CHARS + 1), "")), "")
    return len(line) > MAX_RECORD_CHARS or _is_valid_json(line)


def _parse_json_values(input_file: InputFile) -> list[Any]:
    """Return the items of one JSON array, or one or more objects that may each span lines, as `jq` prints them."""
    text = input_file.text
    if not text.lstrip().startswith("{") or _is_valid_json(text.lstrip().partition("\n")[0]):
        value = _parse_json(text, str(input_file))
        return value if isinstance(value, list) else [value]
    decoder = json.JSONDecoder()
    values = []
    offset = _skip_whitespace(text, 0)
    while offset < len(text):
        try:
            value, offset = decoder.raw_decode(text, offset)
        except (ValueError, RecursionError) as error:
            raise _build_syntax_error(str(input_file), error) from error
        values.append(value)
        offset = _skip_whitespace(text, offset)
    return values


def _is_valid_json(text: str) -> bool:
    try:
        json.loads(text)
    except ValueError, RecursionError:
        return False
    return True


def _skip_whitespace(text: str, offset: int) -> int:
    match = WHITESPACE_PATTERN.match(text, offset)
    return match.end() if match else offset


def _stream_json_lines(input_file: InputFile) -> Rows:
    with input_file.path.open(encoding="utf-8-sig") as stream:
        try:
            yield from _parse_json_lines(input_file, iter(lambda: stream.readline(MAX_RECORD_CHARS + 1), ""))
        except UnicodeDecodeError as error:
            raise ScirelError(f"{input_file}: is not UTF-8, as JSON must be ({error.reason}).") from error


def _parse_json_lines(input_file: InputFile, raw_lines: Iterable[str]) -> Rows:
    for line_number, line in enumerate_lines(input_file, raw_lines, MAX_RECORD_CHARS):
        location = input_file.format_location(line_number)
        try:
            yield location, _require_object(_parse_json(line, location), location)
        except ScirelError as error:
            yield location, error


def _parse_json(text: str, location: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise _build_syntax_error(location, error) from error


def _build_syntax_error(location: str, cause: Exception) -> ScirelError:
    return ScirelError(f"{location}: is not JSON Lines, with one whole object a line, or JSON ({cause}).")


def _require_object(value: Any, location: str) -> Mapping[str, Any] | ScirelError:
    if isinstance(value, dict):
        return value
    return ScirelError(f"{location}: expected a JSON object, and found {truncate_repr(json.dumps(value))}.")
