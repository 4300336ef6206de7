"""Tuning an extractor's thresholds on dev documents."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from scirel.core.document import Document
from scirel.evaluation.counts import CountKind
from scirel.evaluation.evaluation import Level
from scirel.evaluation.extraction import evaluate_extraction
from scirel.evaluation.metrics import compute_class_metrics, round_score
from scirel.inference.decoding import MIN_TERM_SCORE
from scirel.inference.pipelines.extraction import ExtractionPipeline
from scirel.inference.thresholds import Thresholds, apply_thresholds

CANDIDATE_THRESHOLDS = np.arange(1, 20) / 20
REPORTED_THRESHOLDS = (0.2, 0.5, 0.8)
SMOOTHING_KERNEL = (1, 2, 3, 2, 1)
PRIOR_EXAMPLE_COUNT = 300  # with this many gold examples, the peak and the prior have equal weight


@dataclass(frozen=True)
class TuningResult:
    thresholds: Thresholds
    dev_document_count: int
    relation_counts: np.ndarray  # [candidate thresholds, 3]

    def to_dict(self) -> dict[str, Any]:
        """Return the content of `thresholds.json`, with the relation metrics at `REPORTED_THRESHOLDS` too."""
        rows = []
        for threshold in sorted({*REPORTED_THRESHOLDS, self.thresholds.relation}):
            metrics = compute_class_metrics(self.relation_counts[_find_nearest_candidate(threshold)])
            scores = {name: round_score(value) for name, value in metrics._asdict().items()}
            rows.append({"threshold": threshold, **scores})
        return {"thresholds": asdict(self.thresholds), "dev_documents": self.dev_document_count, "dev": rows}


def tune_thresholds(pipeline: ExtractionPipeline, dev: Sequence[Document]) -> TuningResult:
    """Select the thresholds of `pipeline` by F1 on `dev`: first for relations, then for terms."""
    one_relation_per_term = pipeline.recipe.one_relation_a_term

    def count_by_threshold(
        predicted: Sequence[Document], level: Level, get_min_scores: Callable[[float], tuple[float, float]]
    ) -> np.ndarray:
        """`get_min_scores` maps a candidate threshold to the minimum scores of a term and of a relation."""
        counts = []
        for threshold in CANDIDATE_THRESHOLDS:
            min_term_score, min_relation_score = get_min_scores(threshold)
            filtered = [
                apply_thresholds(document, min_term_score, min_relation_score, one_relation_per_term)
                for document in predicted
            ]
            counts.append(evaluate_extraction(dev, filtered, pipeline.labels.schema).counts[level].totals.sum(axis=0))
        return np.array(counts)

    predicted = list(pipeline.predict(dev, keep_terms=True))
    relation_counts = count_by_threshold(predicted, Level.RELATION, lambda threshold: (0, threshold))
    given_terms_threshold = select_threshold(relation_counts)
    if not pipeline.recipe.finds_terms:
        return TuningResult(Thresholds(0, given_terms_threshold, given_terms_threshold), len(dev), relation_counts)

    predicted = list(pipeline.predict(dev, keep_terms=False))
    relation_counts = count_by_threshold(predicted, Level.RELATION, lambda threshold: (1, threshold))
    relation_threshold = select_threshold(relation_counts)
    term_counts = count_by_threshold(predicted, Level.TERM, lambda threshold: (threshold, relation_threshold))
    term_threshold = max(MIN_TERM_SCORE, select_threshold(term_counts))
    thresholds = Thresholds(term_threshold, relation_threshold, given_terms_threshold)
    return TuningResult(thresholds, len(dev), relation_counts)


def select_threshold(counts: np.ndarray) -> float:
    """Return one of `CANDIDATE_THRESHOLDS`, given `counts` of shape [candidates, 3].

    The F1 curve of a small dev set is noisy, so its smoothed peak is shrunk toward a prior: half the maximum F1, which
    is the optimal threshold for calibrated scores. Of equal peaks, the one nearest to 0.5 is used.
    """
    f1 = compute_class_metrics(counts).f1
    padded_f1 = np.pad(f1, len(SMOOTHING_KERNEL) // 2, mode="edge")
    smoothed_f1 = np.convolve(padded_f1, SMOOTHING_KERNEL, mode="valid")
    peak = CANDIDATE_THRESHOLDS[np.lexsort((np.abs(CANDIDATE_THRESHOLDS - 0.5), -smoothed_f1))[0]]
    gold_count = counts[0, CountKind.GOLD]
    weighted_prior = PRIOR_EXAMPLE_COUNT * f1.max() / 200  # F1 is in percent
    estimate = (gold_count * peak + weighted_prior) / (gold_count + PRIOR_EXAMPLE_COUNT)
    return float(CANDIDATE_THRESHOLDS[_find_nearest_candidate(estimate)])


def _find_nearest_candidate(threshold: float) -> int:
    return int(np.abs(CANDIDATE_THRESHOLDS - threshold).argmin())
