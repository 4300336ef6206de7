"""The training loop: epoch selection, weight averaging and the schedule."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from model_support import FAST_LEARNING_SETTINGS, compute_member_accuracy, fit_on_pairs, make_classifier_family
from support import make_document, make_row_documents
from torch.optim.optimizer import register_optimizer_step_pre_hook

from scirel.core.errors import ScirelError
from scirel.core.schema import Schema
from scirel.datasets.splits import split_dev_pairs
from scirel.training.classifier import fit_classifier
from scirel.training.data import TrainingData
from scirel.training.dev_metrics import compute_pair_metric, compute_relation_metric

BINARY_SCHEMA = Schema(["R", "none"], no_relation="none")


@pytest.fixture
def imbalanced_pairs(sample):
    """One pair in ten is related."""
    return [replace(pair, label="none" if index % 10 else "R") for index, pair in enumerate(sample.pairs)]


def test_trainer_keeps_the_best_dev_epoch(sample):
    family = make_classifier_family(sample.schema, **FAST_LEARNING_SETTINGS | {"learning_rate": 0.1})
    member, history = fit_classifier(family, TrainingData(sample.documents), [0, 0], "cpu")
    _, dev_pairs = split_dev_pairs(sample.pairs, 0.1, True, np.random.default_rng([0, 0]))
    accuracies = [epoch["accuracy"] for epoch in history]
    assert len(set(accuracies)) > 1
    assert 100 * compute_member_accuracy(member, dev_pairs, sample.schema) == pytest.approx(max(accuracies))


def test_trainer_does_not_keep_an_epoch_that_predicts_no_relation(imbalanced_pairs):
    """By accuracy, the first epochs would be the best."""
    family = make_classifier_family(BINARY_SCHEMA, **FAST_LEARNING_SETTINGS | {"epochs": 12})
    member, history = fit_classifier(family, TrainingData(make_row_documents(imbalanced_pairs)), [0, 0], "cpu")
    assert history[0]["micro_f1"] == 0
    assert (member.score_pairs(imbalanced_pairs).argmax(axis=2) == 0).any()


def test_trainer_averages_the_weights_of_the_last_epochs(sample):
    def train_output_weights(**settings):
        family = make_classifier_family(sample.schema, stopping="fixed", **settings)
        return fit_on_pairs(family, sample.pairs).network.output.weight.detach()

    weights_by_epoch = torch.stack([train_output_weights(epochs=epoch_count) for epoch_count in (2, 3, 4)])
    expected = weights_by_epoch.mean(dim=0)
    assert not weights_by_epoch[-1].allclose(expected, atol=1e-4)
    torch.testing.assert_close(train_output_weights(epochs=4, averaged_epochs=3), expected)


def test_trainer_linear_schedule_warms_up_and_decays_to_zero(sample):
    settings = {"schedule": "linear", "learning_rate": 0.09, "epochs": 1, "batch_size": 1, "stopping": "fixed"}
    rates = []
    with register_optimizer_step_pre_hook(lambda optimizer, *_: rates.append(optimizer.param_groups[0]["lr"])):
        fit_on_pairs(make_classifier_family(sample.schema, **settings), sample.pairs[:19])
    assert rates == pytest.approx([0.045, *np.linspace(0.09, 0.005, 18)])


def test_trainer_rejects_a_non_finite_loss(sample):
    with pytest.raises(ScirelError, match="no longer a number in epoch 1"):
        fit_on_pairs(make_classifier_family(sample.schema, learning_rate=1e37), sample.pairs)


@pytest.mark.parametrize(("no_relation", "expected"), [("none", ("micro_f1", 50)), (None, ("accuracy", 90))])
def test_compute_pair_metric_uses_f1_if_a_label_means_no_relation(no_relation, expected, imbalanced_pairs):
    scores = np.eye(2)[[0, 0, *[1] * 18]]
    assert (
        compute_pair_metric(imbalanced_pairs[:20], scores, replace(BINARY_SCHEMA, no_relation=no_relation)) == expected
    )


def test_compute_relation_metric_matches_label_and_spans():
    gold = make_document("a", "[a] [b]. USED-FOR 1", "[c] [d]. USED-FOR 1", "[e] [f]. USED-FOR 1")
    predicted = make_document("a", "[a] [b]. USED-FOR 1", "[c] [d]. PART-OF 1", "e f.")
    assert compute_relation_metric([gold], [predicted], Schema.from_documents([gold])) == ("relation_f1", 40)
