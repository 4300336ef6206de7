"""The base class of every config section. An unknown key or an invalid value is an error that names the key."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any, Self

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from scirel.core.errors import ScirelError, find_closest_match


class Settings(BaseModel):
    # Snakemake passes nested `--config` values as strings, so pydantic's strict mode cannot be used.
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _check_keys(cls, values: Any) -> Any:
        """Reject unknown keys in `values`, and booleans that pydantic would coerce to numbers."""
        if not isinstance(values, dict):
            return values
        fields = cls.model_fields
        for key, value in values.items():
            if key not in fields:
                raise ValueError(format_unknown_key(key, fields))
            accepts_boolean = isinstance(fields[key].default, bool) or key == "no_relation"
            if isinstance(value, bool) and not accepts_boolean:
                raise ValueError(f"`{key}` cannot be {str(value).lower()}.")
        return values

    @classmethod
    def parse(cls, values: Any, *key_path: str) -> Self:
        """Validate `values`. `key_path` is their position in the config, for error messages."""
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            messages = [_format_validation_error(details, key_path) for details in error.errors()]
            raise ScirelError("\n".join(messages)) from None


def format_unknown_key(key: object, valid_keys: Collection[str]) -> str:
    return f"unknown key `{key}`. Did you mean `{find_closest_match(str(key), valid_keys)}`?"


def check_choice(key_path: str, name: str, choices: Collection[str]) -> None:
    """Raise an error for the config key `key_path` unless `name` is among `choices`."""
    if name not in choices:
        suggestion = f" Did you mean `{find_closest_match(name, choices)}`?" if choices else ""
        raise ScirelError(f"{key_path}: there is no `{name}`.{suggestion}")


def read_yaml(path: Path) -> Any:
    return yaml.load(path.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))


def _format_validation_error(details: Mapping[str, Any], key_path: tuple[str, ...]) -> str:
    # pydantic adds the branch of a union, such as `literal['auto']`, to the location.
    keys = [str(key) for key in (*key_path, *details["loc"]) if "[" not in str(key)]
    dotted_path = ".".join(keys) or "config"
    if details["type"] == "value_error":
        return f"{dotted_path}: {details['ctx']['error']}"
    if details["type"] == "missing":
        return f"{dotted_path}: is required."
    return f"{dotted_path}: {details['msg']}, not {details['input']!r}."
