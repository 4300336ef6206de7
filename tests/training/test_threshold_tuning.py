from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from support import make_document

from scirel.config.recipes import ExtractorRecipe
from scirel.core.schema import Schema
from scirel.inference.labels import LabelVocabulary
from scirel.inference.thresholds import Thresholds
from scirel.training.thresholds import CANDIDATE_THRESHOLDS, select_threshold, tune_thresholds


def make_counts(f1_values, gold_count):
    """Make counts whose precision and recall are both `f1_values`, as fractions."""
    totals = np.full(len(f1_values), gold_count)
    return np.stack([f1_values * gold_count, totals, totals], axis=1)


@pytest.mark.parametrize(("gold_count", "expected"), [(1, 0.3), (100, 0.4), (300, 0.5), (900, 0.6), (10**6, 0.7)])
def test_select_threshold_weights_the_peak_against_half_the_best_f1(gold_count, expected):
    f1_values = 0.6 - 0.5 * np.abs(CANDIDATE_THRESHOLDS - 0.7)
    assert select_threshold(make_counts(f1_values, gold_count)) == expected


def test_select_threshold_prefers_a_broad_peak_to_a_spike():
    f1_values = 0.6 - 0.5 * np.abs(CANDIDATE_THRESHOLDS - 0.7)
    f1_values[CANDIDATE_THRESHOLDS == 0.2] = 0.65
    assert select_threshold(make_counts(f1_values, 10**6)) == 0.7


def test_select_threshold_prefers_one_half_among_equal_peaks():
    assert select_threshold(make_counts(np.full(len(CANDIDATE_THRESHOLDS), 0.5), 10**6)) == 0.5


@pytest.mark.parametrize(
    ("finds_terms", "expected"), [(True, Thresholds(0.5, 0.45, 0.55)), (False, Thresholds(0, 0.55, 0.55))]
)
def test_tune_thresholds_tunes_separately_for_input_and_predicted_terms(finds_terms, expected):
    """The peaks are at 0.85 and 0.15, and 50 gold relations move the prior of 0.5 one step toward them."""
    gold = make_document("a", *["[a] [b]. USED-FOR 1"] * 50, *["[c] [d]."] * 50)

    def predict(documents, keep_terms):
        true_score, false_score = (0.96, 0.71) if keep_terms else (0.26, 0.01)
        sentences = [f"[a] [b]. USED-FOR {true_score}"] * 50 + [f"[c] [d]. USED-FOR {false_score}"] * 50
        return [make_document("a", *sentences)]

    labels = LabelVocabulary(replace(Schema.from_documents([gold]), term_types=[]))
    pipeline = SimpleNamespace(recipe=ExtractorRecipe(finds_terms=finds_terms), labels=labels, predict=predict)
    result = tune_thresholds(pipeline, [gold])
    assert result.thresholds == expected
    assert {"threshold": 0.2, "precision": 100 if finds_terms else 50, "recall": 100}.items() <= (
        result.to_dict()["dev"][0].items()
    )
