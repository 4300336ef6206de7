"""An evaluation: the counts of one system on one set, and the metrics that are defined on them."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cached_property
from typing import NamedTuple

import numpy as np

from scirel.evaluation import metrics
from scirel.evaluation.bootstrap import resample_counts
from scirel.evaluation.counts import Counts


class Level(StrEnum):
    """What is counted, and so what a prediction must match to be correct."""

    LABEL = auto()  # a pair with its label, except one that means no relation
    EXAMPLE = auto()  # a pair with its label, whatever that is
    PAIR = auto()  # a Task 7 pair with its direction, whatever its label
    UNDIRECTED_PAIR = auto()
    TERM = auto()  # a span with its type
    RELATION = auto()  # two spans with their label and direction
    STRICT_RELATION = auto()  # a relation with the types of both terms


# At these levels a bootstrap sample must contain every class. At the others, the classes are pooled first.
STRATIFIED_LEVELS = (Level.LABEL, Level.EXAMPLE)


class Metric(NamedTuple):
    level: Level
    compute: Callable[[np.ndarray], np.ndarray]  # from counts of shape [..., classes, 3]


METRICS = {
    "term_f1": Metric(Level.TERM, metrics.compute_micro_f1),
    "relation_f1": Metric(Level.RELATION, metrics.compute_micro_f1),
    "strict_relation_f1": Metric(Level.STRICT_RELATION, metrics.compute_micro_f1),
    "extraction_f1": Metric(Level.PAIR, metrics.compute_micro_f1),
    "undirected_extraction_f1": Metric(Level.UNDIRECTED_PAIR, metrics.compute_micro_f1),
    "official_f1": Metric(Level.LABEL, metrics.compute_official_f1),
    "mean_class_f1": Metric(Level.LABEL, metrics.compute_mean_class_f1),
    "micro_f1": Metric(Level.LABEL, metrics.compute_gold_class_micro_f1),
    "accuracy": Metric(Level.EXAMPLE, metrics.compute_accuracy),
}


@dataclass(frozen=True)
class Evaluation:
    counts: Mapping[Level, Counts]
    no_relation: str | None = None  # the label that `Level.LABEL` omits

    def iter_f1_names(self) -> Iterator[str]:
        """Yield the names of the F1 metrics whose level this evaluation has counts for."""
        return (name for name, metric in METRICS.items() if name.endswith("_f1") and metric.level in self.counts)

    def compute_score(self, metric_name: str) -> float:
        metric = METRICS[metric_name]
        return float(metric.compute(self.counts[metric.level].totals))

    def compute_bootstrap_scores(self, metric_name: str) -> np.ndarray:
        """Return the value of the metric `metric_name` in each bootstrap sample."""
        metric = METRICS[metric_name]
        if metric.level not in self._bootstrap_cache:
            counts = self.counts[metric.level].by_document
            if metric.level not in STRATIFIED_LEVELS:
                counts = counts.sum(axis=1, keepdims=True)
            self._bootstrap_cache[metric.level] = resample_counts(counts[None])[:, 0]
        return metric.compute(self._bootstrap_cache[metric.level])

    @cached_property
    def _bootstrap_cache(self) -> dict[Level, np.ndarray]:
        return {}
