"""95% confidence intervals, by resampling documents with replacement."""

import numpy as np

from scirel.evaluation.counts import CountKind
from scirel.evaluation.metrics import round_score

SAMPLE_COUNT = 2000
MAX_REDRAWS = 20  # with many rare classes, almost no sample contains them all


def resample_counts(counts: np.ndarray) -> np.ndarray:
    """Return totals of shape [samples, systems, classes, 3] for `counts` of shape [systems, documents, classes, 3].

    A sample that lacks a gold class is redrawn. The samples depend only on the gold counts, so two systems on one
    set get the same samples, even in separate calls, and their differences are paired.
    """
    system_count, document_count, class_count, kind_count = counts.shape
    counts_by_document = counts.swapaxes(0, 1).reshape(document_count, -1)
    gold_counts = np.ascontiguousarray(counts[0, :, :, CountKind.GOLD])
    is_gold_class = gold_counts.any(axis=0)
    generator = np.random.default_rng(0)
    samples = []
    for _ in range(SAMPLE_COUNT):
        for _ in range(MAX_REDRAWS):
            drawn_indices = generator.integers(document_count, size=document_count)
            multiplicities = np.bincount(drawn_indices, minlength=document_count).astype(float)
            if (multiplicities @ gold_counts)[is_gold_class].all():
                break
        samples.append(multiplicities @ counts_by_document)
    return np.reshape(samples, (SAMPLE_COUNT, system_count, class_count, kind_count))


def compute_confidence_interval(samples: np.ndarray) -> list[float]:
    """Return the 2.5th and 97.5th percentiles of `samples`."""
    return [round_score(bound) for bound in np.percentile(samples, [2.5, 97.5])]
