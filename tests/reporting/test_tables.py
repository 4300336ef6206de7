from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import yaml
from evaluation_support import make_classification_set
from support import make_document, make_pair

from scirel.config.experiments import TableRow
from scirel.core.schema import Schema
from scirel.evaluation.prediction_set import PredictionSet, Task
from scirel.reporting.tables import build_table, write_best_sample

ROWS = [TableRow(row="base", recipe="a"), TableRow(row="better", recipe="b", against="base")]
GOLD_LABELS = np.arange(200) % 2


def make_classifier_predictions(error_count, **member_fields):
    pairs = [make_pair(f"<e1>a</e1> {index} <e2>b</e2>", "AB"[label]) for index, label in enumerate(GOLD_LABELS)]
    predicted = np.where(np.arange(200) < error_count, 1 - GOLD_LABELS, GOLD_LABELS)
    return make_classification_set(pairs, ["AB"[label] for label in predicted], Schema(["A", "B"]), **member_fields)


def make_extractor_predictions(error_count):
    gold = [make_document(str(index), "[a] helps [b]. USED-FOR 1") for index in range(200)]
    wrong_documents = [replace(document, relations=()) for document in gold[:error_count]]
    return PredictionSet(Task.EXTRACTION, Schema.from_documents(gold), gold, wrong_documents + gold[error_count:])


@pytest.mark.parametrize(
    ("make_predictions", "metric", "expected_gain"),
    [(make_classifier_predictions, "official_f1", 5), (make_extractor_predictions, "relation_f1", 3.36)],
)
def test_build_table_pairs_the_interval_of_a_gain(make_predictions, metric, expected_gain):
    table = build_table(ROWS, [make_predictions(60), make_predictions(50)])
    base, better = table[table["metric"] == metric].itertuples()
    assert better.low < base.high, "the two intervals overlap"
    assert 0 < better.gain_low < better.gain == expected_gain < better.gain_high


def test_build_table_has_a_line_for_each_metric_of_an_extractor():
    table = build_table(ROWS[:1], [make_extractor_predictions(100)])
    assert dict(zip(table["metric"], table["score"], strict=True)) == {
        "term_f1": 100,
        "relation_f1": 66.67,
        "strict_relation_f1": 66.67,
    }


def test_build_table_averages_members():
    predictions = make_classifier_predictions(0, by_member=[GOLD_LABELS.tolist(), (1 - GOLD_LABELS).tolist()])
    (line,) = build_table([TableRow(row="a", recipe="a", measure="members")], [predictions]).itertuples()
    assert (line.score, line.deviation, line.low, line.high) == (50, 70.71, 50, 50)


def test_build_table_averages_accuracy_over_folds():
    predictions = make_classifier_predictions(50, folds=[0] * 100 + [1] * 100)
    (line,) = build_table([TableRow(row="a", recipe="a", measure="folds")], [predictions]).itertuples()
    assert (line.metric, line.score, line.deviation) == ("accuracy", 75, 35.36)


def test_write_best_sample_ranks_by_the_given_metric(tmp_path):
    rows = [TableRow(row=name, recipe=name, settings={"dropout": index}) for index, name in enumerate("xyz")]
    table = pd.DataFrame({"metric": ["term_f1", "relation_f1"] * 3, "score": [99, 99, 90, 10, 20, 30]})
    write_best_sample(table, rows, "relation_f1", "extract", tmp_path / "best.yaml")
    expected = {"recipes": {"searched": {"base": "extract", "dropout": 2}}}
    assert yaml.safe_load((tmp_path / "best.yaml").read_text()) == expected
