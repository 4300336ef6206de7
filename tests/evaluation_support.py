"""Factories for the tests of `evaluation` and `reporting`."""

from support import make_row_documents

from scirel.core.pair import assign_pair_labels
from scirel.evaluation.classification import MemberPredictions
from scirel.evaluation.prediction_set import PredictionSet, Task


def make_classification_set(pairs, predicted_labels, schema, **member_fields):
    gold = make_row_documents(pairs)
    predicted = list(assign_pair_labels(gold, predicted_labels))
    return PredictionSet(Task.CLASSIFICATION, schema, gold, predicted, MemberPredictions(**member_fields))
