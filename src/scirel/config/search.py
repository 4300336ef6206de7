"""Sampling recipes for the random search."""

import math
import random
from collections.abc import Mapping
from typing import Any

from scirel.config.recipes import FIELDS
from scirel.core.errors import ScirelError

DEFAULT_SPACE = {  # centered on the values of the paper's Table 2
    "position_dimensions": {"uniform": [10, 60]},
    "filters": {"uniform": [100, 1000]},
    "widths": [[3], [2, 3], [2, 3, 4], [3, 4, 5]],
    "correct_margin": {"uniform": [1.0, 3.0]},
    "wrong_margin": {"uniform": [0.0, 1.5]},
    "penalty_scale": {"uniform": [1.0, 4.0]},
    "learning_rate": {"log_uniform": [0.0002, 0.005]},
    "l2": {"log_uniform": [0.0001, 1.0]},
    "dropout": {"uniform": [0.1, 0.7]},
}


def draw_samples(space: Mapping[str, Any], sample_count: int, seed: int) -> dict[str, dict[str, Any]]:
    """Draw `sample_count` sets of overrides from `space`, by recipe name.

    A sample depends only on `seed` and its index, so a longer search reuses the earlier samples.
    """
    samples = {}
    for index in range(sample_count):
        samples[f"search-{index}"] = {
            key: _draw_value(key, distribution, random.Random(f"{seed} {index} {key}"))
            for key, distribution in space.items()
        }
    return samples


def _draw_value(key: str, distribution: Any, generator: random.Random) -> Any:
    try:
        match distribution:
            case [_, *_]:
                return generator.choice(distribution)
            case {"uniform": [low, high]}:
                value = generator.uniform(float(low), float(high))
            case {"log_uniform": [low, high]}:
                value = math.exp(generator.uniform(math.log(float(low)), math.log(float(high))))
            case _:
                raise ValueError(distribution)
    except (TypeError, ValueError) as error:
        raise ScirelError(
            f"search.space.{key}: must be a list of choices, {{uniform: [low, high]}} "
            "or {log_uniform: [low, high]} with both above 0."
        ) from error
    is_integer = key in FIELDS and isinstance(FIELDS[key].default, int)
    return round(value) if is_integer else float(f"{value:.3g}")
