"""Precision, recall and F1 in percent, from counts. Leading axes, such as bootstrap samples, are preserved."""

from typing import NamedTuple, SupportsFloat

import numpy as np

from scirel.evaluation.counts import CountKind


class PRFScore(NamedTuple):
    precision: np.ndarray
    recall: np.ndarray
    f1: np.ndarray


def compute_class_metrics(counts: np.ndarray) -> PRFScore:
    """Return arrays of shape [..., classes] for `counts` of shape [..., classes, 3]."""
    correct = counts[..., CountKind.CORRECT]
    predicted = counts[..., CountKind.PREDICTED]
    gold = counts[..., CountKind.GOLD]
    return PRFScore(
        precision=_divide_or_zero(100 * correct, predicted),
        recall=_divide_or_zero(100 * correct, gold),
        f1=_divide_or_zero(200 * correct, predicted + gold),
    )


def compute_micro_metrics(counts: np.ndarray) -> PRFScore:
    """Pool all classes of `counts`, of shape [..., classes, 3]."""
    return compute_class_metrics(counts.sum(axis=-2))


def compute_macro_metrics(counts: np.ndarray) -> PRFScore:
    """Average over the classes of `counts` that have a gold example. Task 7's scorer ignores any other class."""
    has_gold = counts[..., CountKind.GOLD] > 0
    class_count = has_gold.sum(axis=-1)
    averages = (
        _divide_or_zero((values * has_gold).sum(axis=-1), class_count) for values in compute_class_metrics(counts)
    )
    return PRFScore(*averages)


def compute_official_f1(counts: np.ndarray) -> np.ndarray:
    """Return the score of Task 7's scorer v1.2: the harmonic mean of macro precision and macro recall."""
    precision, recall, _ = compute_macro_metrics(counts)
    return _divide_or_zero(2 * precision * recall, precision + recall)


def compute_mean_class_f1(counts: np.ndarray) -> np.ndarray:
    return compute_macro_metrics(counts).f1


def compute_micro_f1(counts: np.ndarray) -> np.ndarray:
    return compute_micro_metrics(counts).f1


def compute_gold_class_micro_f1(counts: np.ndarray) -> np.ndarray:
    """Return the micro F1 over the classes of `counts` that have a gold example, as Task 7's scorer does."""
    has_gold = counts[..., CountKind.GOLD] > 0
    return compute_micro_f1(counts * has_gold[..., None])


def compute_accuracy(counts: np.ndarray) -> np.ndarray:
    """`counts` must have a class for every label, including the one that means no relation."""
    return compute_micro_metrics(counts).recall


def round_score(value: SupportsFloat) -> float:
    return round(float(value), 2) + 0.0  # adding 0.0 turns -0.0 into 0.0


def _divide_or_zero(numerator: np.ndarray, denominator: np.ndarray) -> np.ndarray:
    """Each caller's `numerator` is 0 wherever its `denominator` is."""
    return numerator / np.where(denominator > 0, denominator, 1)
