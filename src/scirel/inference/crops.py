"""The input of an extractor's pair layers: the subwords around each pair, with the role of each in the pair."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from scirel.config.recipes import ExtractorRecipe
from scirel.inference.batching import batch_by_length, compute_mean_weights
from scirel.inference.passage_batch import PairIndices

PAIR_PRUNING_THRESHOLD = 0.97  # a pair is not rescored if its coarse probability of no relation is at least this
CPU_SUBWORDS_PER_BATCH = 768
CUDA_SUBWORDS_PER_BATCH = 16384


class Role(IntEnum):
    """A subword's position relative to a pair. The values index a saved embedding table."""

    BEFORE = 0
    LEFT_TERM = 1
    BETWEEN = 2
    RIGHT_TERM = 3
    AFTER = 4
    BOTH_TERMS = 5


class CropBatch(NamedTuple):
    pair_indices: np.ndarray  # [crops]
    rows: np.ndarray  # [crops, subwords]: rows of the passage batch
    role_ids: np.ndarray  # [crops, subwords]: a `Role`, plus `len(Role)` in any term under `shows_other_terms`
    attention_mask: np.ndarray  # [crops, subwords]
    # [crops, 5, subwords]: the mean and the last subword of the left term, the same of the right term, and the gap.
    pooling_weights: np.ndarray


def build_crop_batches(pairs: PairIndices, recipe: ExtractorRecipe, device_type: str) -> list[CropBatch]:
    """Crop each of `pairs` to `recipe.context` subwords on each side, and batch the crops for `device_type`."""
    _, left_last, _, right_last = pairs.rows.T
    firsts = np.maximum(pairs.rows[:, 0] - recipe.context, pairs.passage_bounds[:, 0])
    lasts = np.minimum(np.maximum(left_last, right_last) + recipe.context, pairs.passage_bounds[:, 1])
    lengths = lasts - firsts + 1
    subwords_per_batch = CUDA_SUBWORDS_PER_BATCH if device_type == "cuda" else CPU_SUBWORDS_PER_BATCH
    batches = []
    for indices in batch_by_length(lengths.tolist(), subwords_per_batch):
        rows = firsts[indices, None] + np.arange(lengths[indices].max())
        attention_mask = rows <= lasts[indices, None]
        rows = np.minimum(rows, lasts[indices, None])
        role_ids, pooling_mask = _assign_roles(rows, pairs.rows[indices])
        if recipe.shows_other_terms:
            role_ids += len(Role) * pairs.term_mask[rows]
        pooling_weights = compute_mean_weights(pooling_mask & attention_mask[:, None])
        batches.append(CropBatch(np.array(indices), rows, role_ids, attention_mask, pooling_weights))
    return batches


def _assign_roles(rows: np.ndarray, pair_rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the `Role` of each of `rows`, and the mask of `CropBatch.pooling_weights`."""
    left_first, left_last, right_first, right_last = pair_rows.T[..., None]
    is_left = (left_first <= rows) & (rows <= left_last)
    is_right = (right_first <= rows) & (rows <= right_last)
    conditions_by_role = {  # the first that holds applies
        Role.BOTH_TERMS: is_left & is_right,
        Role.LEFT_TERM: is_left,
        Role.RIGHT_TERM: is_right,
        Role.BEFORE: rows < left_first,
        Role.BETWEEN: rows < right_first,
    }
    role_ids = np.select(list(conditions_by_role.values()), list(conditions_by_role), Role.AFTER)
    is_gap = (np.minimum(left_last, right_first) <= rows) & (rows <= np.maximum(left_last, right_first))
    return role_ids, np.stack([is_left, rows == left_last, is_right, rows == right_last, is_gap], axis=1)
