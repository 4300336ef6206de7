import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import accuracy_score, f1_score, precision_recall_fscore_support

from scirel.evaluation import metrics
from scirel.evaluation.bootstrap import resample_counts
from scirel.evaluation.counts import Annotation, CountKind, count_annotations, count_labels

LABELS = list("ABCD")
EXAMPLES = st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1, max_size=40)
ANNOTATION_SETS = st.sets(st.builds(Annotation, st.sampled_from(LABELS), st.integers(0, 3)))


@given(EXAMPLES)
def test_compute_macro_metrics_agrees_with_scikit_learn(examples):
    gold, predicted = np.transpose(examples)
    expected = precision_recall_fscore_support(
        gold, predicted, labels=np.unique(gold), average="macro", zero_division=0
    )
    actual = metrics.compute_macro_metrics(count_labels(LABELS, None, gold, predicted).totals)
    assert list(actual) == pytest.approx([100 * value for value in expected[:3]])


@given(EXAMPLES)
def test_compute_micro_f1_without_no_relation_agrees_with_scikit_learn(examples):
    gold, predicted = np.transpose(examples)
    expected = f1_score(gold, predicted, labels=[0, 1, 2], average="micro", zero_division=0)
    assert metrics.compute_micro_f1(count_labels(LABELS, "D", gold, predicted).totals) == pytest.approx(100 * expected)


@given(EXAMPLES)
def test_compute_accuracy_agrees_with_scikit_learn(examples):
    gold, predicted = np.transpose(examples)
    actual = metrics.compute_accuracy(count_labels(LABELS, None, gold, predicted).totals)
    assert actual == pytest.approx(100 * accuracy_score(gold, predicted))


@given(st.lists(st.tuples(ANNOTATION_SETS, ANNOTATION_SETS), min_size=1, max_size=5))
def test_count_annotations_agrees_with_set_operations(documents):
    counts = count_annotations([gold for gold, _ in documents], [predicted for _, predicted in documents])
    for document_counts, (gold, predicted) in zip(counts.by_document, documents, strict=True):
        expected = [
            [sum(item.class_name == name for item in items) for items in (gold & predicted, predicted, gold)]
            for name in counts.classes
        ]
        assert document_counts.tolist() == expected
        assert document_counts[:, CountKind.GOLD].sum() == len(gold)


def test_resample_counts_includes_the_rare_class_in_every_sample():
    gold = np.array([0] * 29 + [1])
    samples = resample_counts(count_labels(["A", "B"], None, gold, gold, np.arange(30)).by_document[None])
    gold_counts = samples[:, 0, :, CountKind.GOLD]
    assert gold_counts[:, 1].min() == 1
    assert (gold_counts.sum(axis=1) == 30).all()
