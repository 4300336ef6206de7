"""Every classifier family and option, on the bundled sample."""

from dataclasses import replace

import numpy as np
import pytest
from model_support import (
    DEVICE,
    FAST_LEARNING_SETTINGS,
    compute_member_accuracy,
    fit_on_pairs,
    make_classifier_family,
)
from support import build_encoder

from scirel.core.schema import Schema
from scirel.core.tokens import tokenize
from scirel.embeddings.lexicon import Lexicon
from scirel.embeddings.vectors import Vectors
from scirel.training.classifier import fit_classifier, score_fold
from scirel.training.data import TrainingData
from scirel.training.dev_metrics import DevMetric, encode_labels
from scirel.training.folds import Fold


@pytest.fixture(scope="module")
def asset_paths(sample, tmp_path_factory):
    directory = tmp_path_factory.mktemp("assets")
    texts = [pair.text for pair in sample.pairs]
    words = sorted({word for text in texts for word in tokenize(text)})
    matrix = np.random.default_rng(0).normal(0, 0.3, (len(words), 20))
    Vectors.from_blocks([(words, matrix)]).save(directory / "vectors")
    lemmas = {word: word[:-1] for word in words if word.endswith("s")}
    synonyms = {word: ["synonym"] for word in words}
    Lexicon(lemmas, {"parser": "program"}, synonyms).save(directory / "lexicon")
    build_encoder(directory / "encoder", texts)
    return {name: directory / name for name in ("vectors", "lexicon", "encoder")}


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"pooling": "attention", "loss": "cross_entropy", "lemmas": True, "stopping": "random_dev"},
        {"entity_pooling": True, "synonyms": 0.5, "upsample": True, "input_dropout": "all", "epochs": 4},
        {"stopping": "fixed", "averaged_epochs": 3, "class_weights": 1, "reverse_order": True, "entity_swaps": 0.5},
        {"family": "lstm", "hidden_units": 16, "loss": "cross_entropy"},
        {"family": "encoder", "loss": "cross_entropy", "optimizer": "adamw", "schedule": "linear", "epochs": 15},
        {"family": "encoder", "loss": "cross_entropy", "readout": "spans", "frozen_layers": 1, "epochs": 15},
        {"family": "forest", "trees": 10},
    ],
    ids=str,
)
def test_fit_classifier_learns_the_sample(settings, sample, asset_paths):
    family = make_classifier_family(sample.schema, asset_paths, **FAST_LEARNING_SETTINGS | settings)
    member, _ = fit_classifier(family, TrainingData(sample.documents), [0, 0], DEVICE)
    assert compute_member_accuracy(member, sample.pairs, sample.schema) > 0.45  # random labels give 0.2
    unbatched_scores = np.concatenate([member.score_pairs([pair]) for pair in sample.pairs[:3]], axis=1)
    tolerance = 0.05 if family.recipe.family == "encoder" else 1e-3  # an encoder may run in bfloat16
    np.testing.assert_allclose(member.score_pairs(sample.pairs)[:, :3], unbatched_scores, atol=tolerance)


@pytest.mark.parametrize(
    ("base_settings", "option"),
    [
        *(
            ({}, {key: value})
            for key, value in {
                "lemmas": True,
                "reverse_order": True,
                "reversal_flag": False,
                "context": 1,
                "synonyms": 0.5,
                "upsample": True,
                "entity_swaps": 0.5,
                "pooling": "attention",
                "entity_pooling": True,
                "input_dropout": "words",
                "flag_in_positions": True,
                "flag_scale": 3,
                "initial_range": 0.5,
                "max_distance": 2,
                "loss": "cross_entropy",
                "correct_margin": 0,
                "wrong_margin": 0,
                "penalty_scale": 1,
                "class_weights": 1,
                "dropout": 0.1,
                "l2": 1,
                "loss_reduction": "mean",
                "optimizer": "adamw",
                "schedule": "linear",
                "batch_size": 5,
                "averaged_epochs": 2,
                "stopping": "stratified_dev",
            }.items()
        ),
        ({"stopping": "stratified_dev"}, {"stopping": "random_dev"}),
        ({"stopping": "stratified_dev"}, {"dev_share": 0.5}),
        ({"family": "lstm", "hidden_units": 4}, {"hidden_units": 5}),
        ({"family": "encoder"}, {"readout": "spans"}),
        ({"family": "encoder"}, {"reversal_flag": False}),
    ],
    ids=str,
)
def test_fit_classifier_depends_on_each_option(base_settings, option, sample, asset_paths):
    pairs = sample.pairs[:20]
    base_settings = {"stopping": "fixed", "learning_rate": 0.01} | base_settings

    def compute_scores(settings):
        return fit_on_pairs(make_classifier_family(sample.schema, asset_paths, **settings), pairs).score_pairs(pairs)

    assert not np.allclose(compute_scores(base_settings | option), compute_scores(base_settings), atol=1e-4)


@pytest.mark.parametrize("family_name", ["svm", "logistic"])
def test_score_fold_learns_with_a_linear_family(family_name, sample, asset_paths, linguistics):
    family = make_classifier_family(sample.schema, asset_paths | {"tagger": linguistics["tagger"]}, family=family_name)
    record = score_fold(family, TrainingData(sample.documents), Fold(0, 3, 0), 0, "cpu")
    targets = encode_labels(sample.pairs, sample.schema)[record["examples"]]
    assert np.mean(np.argmax(record["scores"][0], axis=1) == targets) > 0.4


def test_fit_classifier_depends_on_the_seed_but_not_on_the_monitor(sample):
    def compute_scores(seed, monitor=None):
        family = make_classifier_family(sample.schema, stopping="fixed")
        member, _ = fit_classifier(family, TrainingData(sample.documents), seed, "cpu", monitor)
        return member.score_pairs(sample.pairs).tobytes()

    expected = compute_scores([0, 1])
    assert compute_scores([0, 1], lambda member: DevMetric("sum", member.score_pairs(sample.pairs).sum())) == expected
    assert compute_scores([0, 2]) != expected


def test_fit_classifier_learns_one_relation_against_a_fixed_no_relation_score(sample):
    pairs = [replace(pair, label="R" if pair.label == "USAGE" else "none") for pair in sample.pairs]
    schema = Schema(["R", "none"], no_relation="none")
    member = fit_on_pairs(make_classifier_family(schema, **FAST_LEARNING_SETTINGS, stopping="fixed"), pairs)
    assert compute_member_accuracy(member, pairs, schema) > 0.9  # always predicting "none" gives 0.8
    assert not member.score_pairs(pairs)[..., 1].any()


def test_fit_classifier_normalizes_the_labels(sample):
    schema = Schema.infer([pair.label for pair in sample.pairs], "predict")
    pairs = [replace(pair, label=pair.label.lower()) for pair in sample.pairs]
    assert fit_on_pairs(make_classifier_family(schema), pairs).score_pairs(pairs).shape == (1, len(pairs), 12)


@pytest.mark.parametrize(
    ("class_weights", "no_relation", "expected"),
    [(1, "A", [2 / 3, 2]), ("auto", None, [2 / 3, 2]), ("auto", "A", [1, 1])],
)
def test_compute_example_weights_follows_class_weights(class_weights, no_relation, expected):
    family = make_classifier_family(Schema(list("ABC"), no_relation=no_relation), class_weights=class_weights)
    assert family.compute_example_weights(np.array([0, 0, 0, 2]))[2:] == pytest.approx(expected)
