"""Locating the head and the tail of a row: by entity markers, by offsets or by name."""

import re
import unicodedata
from collections.abc import Mapping
from itertools import accumulate
from typing import Any, NamedTuple

from scirel.core.document import Span
from scirel.core.errors import ScirelError
from scirel.formats.fields import parse_scalar
from scirel.formats.markers import has_markers, parse_entity_markers
from scirel.formats.text import truncate_repr

Fields = Mapping[str, Any]

ROLES = ("head", "tail")
MAX_LISTED_COLUMNS = 12
OFFSETS_PATTERN = re.compile(r"[\[(]?\s*(-?\d+)(?:\s*[-:,]\s*(\d+))?\s*[\])]?")  # such as 4, 4-9 or [4, 9]


class EntitySpec(NamedTuple):
    """The name and the offsets that a row gives for one term."""

    role: str  # one of `ROLES`
    name: str | None
    start: int | None
    end: int | None
    is_opennre: bool = False


def has_term_fields(fields: Fields) -> bool:
    return any(field.startswith(ROLES) for field in fields)


def resolve_spans(fields: Fields, columns: list[str]) -> tuple[str, Span, Span]:
    """Return the text, the head and the tail that `fields` specifies. Error messages list the row's `columns`."""
    text = fields.get("text")
    tokens = fields.get("token")
    if isinstance(text, list):  # some datasets have the tokens under `sentence`
        tokens = text
        text = None
    if isinstance(text, str) and has_markers(text) and not isinstance(fields.get("head"), dict):
        return _resolve_markers(text, fields)
    if isinstance(tokens, list) and (text is None or "head" not in fields):
        return _resolve_in_tokens(tokens, _parse_entity_spec(fields, "head"), _parse_entity_spec(fields, "tail"))
    if not isinstance(text, str) or not text.strip():
        raise ScirelError(f"there is no sentence in `text`, `sentence` or `token`. {_format_columns(columns)}")
    if not has_term_fields(fields):
        raise ScirelError(
            "looked for the terms between <e1> and <e2> markers, or in `head` and `tail`, "
            f"and found {truncate_repr(text)}." + (f" {_format_columns(columns)}" if len(columns) > 1 else "")
        )
    head = _parse_entity_spec(fields, "head")
    tail = _parse_entity_spec(fields, "tail")
    if head.start is None and tail.start is None:
        text = unicodedata.normalize("NFC", text.strip())
    return text, _locate_in_text(text, head), _locate_in_text(text, tail)


def _format_columns(columns: list[str]) -> str:
    return f"The fields are {', '.join(f'`{column}`' for column in columns[:MAX_LISTED_COLUMNS])}."


def _normalize_name(name: str) -> str:
    """Return `name` in NFC, case-folded and without whitespace."""
    return "".join(unicodedata.normalize("NFC", name).casefold().split())


def _resolve_markers(sentence: str, fields: Fields) -> tuple[str, Span, Span]:
    text, head, tail = parse_entity_markers(sentence.strip())
    _check_marked_name(text, head, "head", fields.get("head"))
    _check_marked_name(text, tail, "tail", fields.get("tail"))
    return text, head, tail


def _check_marked_name(text: str, span: Span, role: str, value: Any) -> None:
    """Reject a column `value` that names another part of `text`. One that is not in `text` may be a database id."""
    if not isinstance(value, str):
        return
    marked_text = text[slice(*span)]
    name = _normalize_name(value)
    marked_name = _normalize_name(marked_text)
    if name not in marked_name and marked_name not in name and _find_occurrences(text, value):
        raise ScirelError(f"the markers make {truncate_repr(marked_text)} the {role}, but its column says {value!r}.")


def _parse_entity_spec(fields: Fields, role: str) -> EntitySpec:
    match fields.get(role):
        case {"pos": [int() | float() as start, int() | float() as end], **other_keys} if start % 1 == end % 1 == 0:
            name = other_keys.get("name")
            return EntitySpec(role, name if isinstance(name, str) else None, int(start), int(end), is_opennre=True)
        case dict() | list():
            raise ScirelError(f'`{role[0]}` must look like {{"pos": [start, end]}}, with whole numbers.')
    offsets = _parse_offsets(fields, role, "start")
    if offsets:  # an end without a start is ignored
        offsets += _parse_offsets(fields, role, "end")
    start_offset = offsets[0] if offsets else None
    end_offset = offsets[1] if len(offsets) > 1 else None
    return EntitySpec(role, parse_scalar(fields.get(role), role), start_offset, end_offset)


def _parse_offsets(fields: Fields, role: str, boundary: str) -> list[int]:
    """Return the zero, one or two integers in the field for the `boundary` ("start" or "end") of `role`."""
    field = f"{role}_{boundary}"
    cell = parse_scalar(fields.get(field), field)
    if not cell:
        return []
    match = OFFSETS_PATTERN.fullmatch(cell.removesuffix(".0"))
    if not match:
        raise ScirelError(f"the {role}’s {boundary} must be a whole number, not {truncate_repr(cell)}.")
    return [int(digits) for digits in match.groups() if digits]


def _resolve_in_tokens(tokens: list[Any], head: EntitySpec, tail: EntitySpec) -> tuple[str, Span, Span]:
    if not all(isinstance(token, str) for token in tokens):
        raise ScirelError("`token` must be a list of strings.")
    text = " ".join(tokens)
    token_starts = [0, *accumulate(len(token) + 1 for token in tokens)]

    def locate_entity(entity: EntitySpec) -> Span:
        if entity.start is None or entity.end is None:
            return _locate_in_text(text, entity._replace(start=None))
        start = entity.start
        end = entity.end
        name = _normalize_name(entity.name or "")
        matches_exclusive_end = name and name == _normalize_name("".join(tokens[start:end]))
        if not matches_exclusive_end:
            if not entity.is_opennre:
                end += 1  # TACRED's ends are inclusive
            elif name and name == _normalize_name("".join(tokens[start : end + 1])):
                raise _build_offset_error(entity, (start, end + 1), "tokens")
        if not 0 <= start < end <= len(tokens):
            raise ScirelError(
                f"the {entity.role} [{start}, {entity.end}] is empty or outside its {len(tokens)} tokens."
            )
        return token_starts[start], token_starts[end] - 1

    return text, locate_entity(head), locate_entity(tail)


def _locate_in_text(text: str, entity: EntitySpec) -> Span:
    if entity.start is not None and entity.end is not None and (entity.is_opennre or not entity.name):
        _check_offsets_against_name(text, entity, entity.start, entity.end)
        return entity.start, entity.end
    if not entity.name:
        raise ScirelError(f"the {entity.role} is empty.")
    if entity.start is not None:
        name_pattern = re.compile(_build_name_pattern(entity.name), re.IGNORECASE)
        for start in (entity.start, entity.start - 1):  # some tools count from 1
            match = name_pattern.match(text, start) if start >= 0 else None
            if match:
                return match.span()
    spans = _find_occurrences(text, entity.name)
    if len(spans) == 1:
        return spans[0]
    if not spans:
        raise ScirelError(f"the {entity.role} {entity.name!r} is not in the sentence.")
    if entity.start is None:
        hint = f"Mark the terms with <e1> and <e2>, or give `{entity.role}_start`."
    else:
        hint = f"None starts at character {entity.start}."
    raise ScirelError(f"the {entity.role} {entity.name!r} occurs {len(spans)} times in the sentence. {hint}")


def _check_offsets_against_name(text: str, entity: EntitySpec, start: int, end: int) -> None:
    """Reject offsets that overlap the name of `entity` but differ: they count bytes or UTF-16, or include `end`."""
    name = entity.name
    if not name or len(name) - (end - start) not in (0, 1) or text[start:end].strip() == name.strip():
        return
    name_start = text.find(name, max(0, start - len(name) + 1), end + len(name) - 1)
    if name_start >= 0:
        raise _build_offset_error(entity, (name_start, name_start + len(name)), "characters")


def _build_offset_error(entity: EntitySpec, correct_span: Span, unit: str) -> ScirelError:
    return ScirelError(
        f"`{entity.role[0]}` is {entity.name!r}, at {list(correct_span)}, not [{entity.start}, {entity.end}]. "
        f"Offsets count {unit}, and the end is exclusive."
    )


def _build_name_pattern(name: str) -> str:
    """Return a regex for `name` in NFC or NFD, because a text with offsets cannot be normalized."""
    variants = (unicodedata.normalize(form, name) for form in ("NFC", "NFD"))
    return "|".join(dict.fromkeys(r"\s+".join(map(re.escape, variant.split())) for variant in variants))


def _find_occurrences(text: str, name: str) -> list[Span]:
    """Find `name` in `text`, preferring whole words in the same case: "Co" is not the one in "CO" or "Cobalt"."""
    substring_pattern = f"({_build_name_pattern(name)})"
    word_pattern = rf"(?<!\w){substring_pattern}(?!\w)"
    for pattern in (word_pattern, f"(?i:{word_pattern})", substring_pattern):
        spans = [match.span(1) for match in re.finditer(f"(?={pattern})", text)]
        if spans:
            return spans
    return []
