"""Mapping the columns of a table, or the keys of a JSON object, to field names, and parsing their values."""

import json
import math
import re
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from scirel.core.errors import ScirelError

# Each field's groups of column names. If several columns match, the earliest group takes precedence, and the columns
# of the first group must have equal values.
FIELD_ALIASES = {
    "text": ["text sentence", "sent sentencetext", "abstract"],
    "token": ["token tokens"],
    "relation": ["relation label", "relationtype relationlabel rel class"],
    "prediction": ["prediction"],
    "id": ["id"],
    "doc": ["doc document", "docid documentid dockey paper paperid pmid"],
}
ROLE_ALIASES = {
    "head": ["h", "head", "e1 ent1 entity1 term1 arg1 mention1 subj subject headentity headterm"],
    "tail": ["t", "tail", "e2 ent2 entity2 term2 arg2 mention2 obj object tailentity tailterm"],
}
# The column suffixes that may follow a role's alias, by the suffix of the field that they give.
ROLE_COLUMN_SUFFIXES = {
    "": ("", "text", "name", "mention", "word"),
    "_start": ("start", "begin", "offset", "ini", "startchar"),
    "_end": ("end", "endchar"),
}
# Beside `b1` and `b2`, the columns `e1` and `e2` are end offsets, as in CrowdTruth's tables.
CROWDTRUTH_FIELDS = {"b1": "head_start", "e1": "head_end", "b2": "tail_start", "e2": "tail_end"}
JSON_COLUMNS = ("h", "t", "token", "tokens")  # a table stores their lists and objects as JSON
# A table's column `t` is a time or a statistic. These are OpenNRE's head and tail only if their value is nested.
OPENNRE_COLUMNS = ("h", "t", "H", "T")
SPREADSHEET_ERROR_PATTERN = re.compile(r"#(?:N/A|NAME\?|NULL!|NUM!|REF!|VALUE!|DIV/0!|SPILL!|CALC!)")


class _FieldMatch(NamedTuple):
    field: str
    rank: int  # the lowest takes precedence


def _build_alias_index() -> dict[str, _FieldMatch]:
    matches: dict[str, _FieldMatch] = {}
    for field, groups in FIELD_ALIASES.items():
        for rank, group in enumerate(groups):
            matches |= dict.fromkeys(group.split(), _FieldMatch(field, rank))
    for role, groups in ROLE_ALIASES.items():
        for group_index, group in enumerate(groups):
            for alias in group.split():
                matches |= _expand_role_alias(role, alias, group_index)
    return matches


def _expand_role_alias(role: str, alias: str, group_index: int) -> dict[str, _FieldMatch]:
    """Return the columns that start with `alias`. In a group, `head` takes precedence over `head_text`."""
    matches = {}
    for field_suffix, column_suffixes in ROLE_COLUMN_SUFFIXES.items():
        for column_suffix in column_suffixes:
            is_suffixed_name = field_suffix == "" and column_suffix != ""
            matches[alias + column_suffix] = _FieldMatch(role + field_suffix, 2 * group_index + is_suffixed_name)
    return matches


_MATCHES_BY_ALIAS = _build_alias_index()


def _normalize_column(column: object) -> str:
    return re.sub(r"[\s_.-]", "", str(column).lower())


def get_field_name(column: object) -> str | None:
    """Return the field that `column` gives, or None if its name is unknown."""
    match = _MATCHES_BY_ALIAS.get(_normalize_column(column))
    return match.field if match else None


@lru_cache(maxsize=256)
def _group_columns_by_field(columns: tuple[object, ...]) -> dict[str, list[Any]]:
    """Return, for each field, those of `columns` that match it with the lowest rank."""
    matches_by_alias = _MATCHES_BY_ALIAS
    if {"b1", "b2"} <= set(map(_normalize_column, columns)):
        crowdtruth_matches = {alias: _FieldMatch(field, 0) for alias, field in CROWDTRUTH_FIELDS.items()}
        matches_by_alias = matches_by_alias | crowdtruth_matches
    candidates: dict[str, dict[int, list[Any]]] = {}
    for column in columns:
        match = matches_by_alias.get(_normalize_column(column))
        if match:
            candidates.setdefault(match.field, {}).setdefault(match.rank, []).append(column)
    return {field: columns_by_rank[min(columns_by_rank)] for field, columns_by_rank in candidates.items()}


def map_fields(row: Mapping[str, Any]) -> dict[str, Any]:
    """Return the values of `row` by field name, without its unknown columns."""
    row = {**row, **{column: _decode_json_cell(row[column]) for column in JSON_COLUMNS if column in row}}
    columns = tuple(column for column, value in row.items() if column not in OPENNRE_COLUMNS or _is_nested(value))
    fields = {}
    for field, (column, *other_columns) in _group_columns_by_field(columns).items():
        fields[field] = row[column]
        must_agree = other_columns and _is_primary_alias(column, field)
        if must_agree and any(row[other_column] != row[column] for other_column in other_columns):
            raise ScirelError(f"two fields both give the `{field}`, and they differ. Rename one.")
    return fields


def _is_primary_alias(column: object, field: str) -> bool:
    return field in FIELD_ALIASES and _normalize_column(column) in FIELD_ALIASES[field][0].split()


def _decode_json_cell(cell: Any) -> Any:
    if isinstance(cell, str) and cell.startswith(("{", "[")):
        with suppress(ValueError, RecursionError):
            return json.loads(cell)
    return cell


def _is_nested(value: Any) -> bool:
    return isinstance(value, list | dict)


def parse_scalar(value: Any, field: str) -> str | None:
    """Return `value` as a string with single spaces, or None if it is empty. An error message names `field`."""
    if _is_nested(value):
        raise ScirelError(f"`{field}` must be one string or number.")
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return None
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return " ".join(str(value).split()) or None


def parse_label(value: Any) -> str | None:
    """Return `value` as a label, and reject a spreadsheet's error code such as #N/A."""
    label = parse_scalar(value, "label")
    if label and SPREADSHEET_ERROR_PATTERN.fullmatch(label):
        raise ScirelError(f"the label is {label}, a spreadsheet's error.")
    return label
