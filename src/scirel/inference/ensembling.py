"""Combining the scores of members into the scores of their ensemble."""

from collections.abc import Sequence

import numpy as np


def combine_member_scores(scores_by_part: Sequence[np.ndarray], weights: Sequence[float]) -> np.ndarray:
    """Return [examples, labels] for `scores_by_part`, which has [members, examples, labels] for each recipe.

    With one recipe, this is the mean of its members' scores. The scores of several recipes have no common scale, so
    the softmax of each recipe's mean is averaged with `weights`.
    """
    means = np.array([scores.mean(axis=0, dtype=np.float64) for scores in scores_by_part])
    if len(scores_by_part) == 1:
        return means[0]
    exponentials = np.exp(means - means.max(axis=2, keepdims=True))
    return np.average(exponentials / exponentials.sum(axis=2, keepdims=True), axis=0, weights=weights)
