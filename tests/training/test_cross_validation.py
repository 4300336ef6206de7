"""The folds of classifiers and extractors, and that no held-out text reaches a member."""

from dataclasses import replace
from itertools import compress

import numpy as np
import pytest
from model_support import (
    DOCUMENT_SCHEMA,
    DOCUMENTS,
    FAST_LEARNING_SETTINGS,
    SAMPLE_ENCODER,
    make_classifier_family,
    make_extractor_family,
)
from support import make_document

from scirel.datasets.splits import assign_folds
from scirel.training import extractor
from scirel.training.classifier import score_fold
from scirel.training.data import TrainingData
from scirel.training.dev_metrics import encode_labels
from scirel.training.folds import Fold, join_folds, select_best_epoch

UNRELATED_DOCUMENT = make_document("other", "[x] for [y]. USED-FOR 1")


def collect_texts(documents):
    return {document.text for document in documents}


def test_score_fold_augments_no_held_out_paper(sample, monkeypatch):
    augmented = []
    monkeypatch.setattr("scirel.training.classifier.augment_pairs", lambda pairs, *_: augmented.extend(pairs) or pairs)
    family = make_classifier_family(sample.schema, upsample=True)
    record = score_fold(family, TrainingData(sample.documents), Fold(1, 3, 0), 0, "cpu")
    assert augmented
    assert {pair.doc for pair in augmented}.isdisjoint(sample.pairs[index].doc for index in record["examples"])


def test_score_fold_trains_on_intermediate_documents_except_held_out_copies(sample):
    settings = {"family": "encoder", "epochs": 1, "stopping": "fixed"}
    family = make_classifier_family(sample.schema, {"encoder": SAMPLE_ENCODER}, **settings)
    documents = sample.documents[:6]
    held_out = list(compress(documents, assign_folds(documents, sample.schema, 2, 0) == 0))

    def compute_scores(intermediate):
        return score_fold(family, TrainingData(documents, intermediate=intermediate), Fold(0, 2, 0), 0, "cpu")["scores"]

    expected = compute_scores([])
    assert compute_scores(held_out) == expected
    assert compute_scores([make_document("other", "[x] for [y]. USAGE 1")]) != expected


def test_join_folds_returns_the_scores_of_the_selected_epoch(sample):
    settings = FAST_LEARNING_SETTINGS | {"stopping": "cross_validated", "learning_rate": 0.1}
    family = make_classifier_family(sample.schema, **settings)
    for seed in range(20):  # until the last epoch is not the best, so that returning its scores would fail
        records = [
            score_fold(family, TrainingData(sample.documents), Fold(index, 2, seed), 0, "cpu") for index in (0, 1)
        ]
        accuracies = np.mean([[epoch["accuracy"] for epoch in record["history"]] for record in records], axis=0)
        if max(accuracies) > accuracies[-1]:
            break
    (scores,), pair_folds = join_folds(records, len(sample.pairs))
    is_correct = scores.argmax(axis=1) == encode_labels(sample.pairs, sample.schema)
    fold_accuracies = 100 * np.bincount(pair_folds, is_correct) / np.bincount(pair_folds)
    assert accuracies[select_best_epoch(records) - 1] == max(accuracies) > accuracies[-1]
    assert fold_accuracies.mean() == pytest.approx(max(accuracies))


def test_prepare_extractor_data_splits_off_the_dev_share():
    data = extractor.prepare_extractor_data(TrainingData(DOCUMENTS), make_extractor_family().recipe, DOCUMENT_SCHEMA, 0)
    assert collect_texts(data.train) == collect_texts(DOCUMENTS) - collect_texts(data.dev)
    assert 0 < len(data.dev) < len(DOCUMENTS) / 6


def test_prepare_extractor_data_appends_extra_documents_and_teacher_labels():
    first, second, third, fourth, fifth = DOCUMENTS[:5]
    data = TrainingData([first], [second], [second, third], extra=[fourth], teacher_labels=[fifth])
    prepared = extractor.prepare_extractor_data(data, make_extractor_family().recipe, DOCUMENT_SCHEMA, 0)
    assert prepared == TrainingData([first, fourth], [second], [third, fifth])


@pytest.mark.parametrize("dev", [[], DOCUMENTS[:4]], ids=["split dev set", "separate dev set"])
def test_extract_held_out_fold_trains_and_tunes_on_no_held_out_text(dev, monkeypatch):
    member_data = []
    tuning_documents = []
    fit_extractor = extractor.fit_extractor
    tune_thresholds = extractor.tune_thresholds

    def record_fit(family, data, *arguments):
        member_data.append(data)
        return fit_extractor(family, replace(data, train=data.train[:2], intermediate=[]), *arguments)

    def record_tuning(pipeline, documents):
        tuning_documents.extend(documents)
        return tune_thresholds(pipeline, documents)

    monkeypatch.setattr(extractor, "fit_extractor", record_fit)
    monkeypatch.setattr(extractor, "tune_thresholds", record_tuning)
    train = DOCUMENTS[4:]
    copies = [replace(document, id="copy") for document in DOCUMENTS]
    data = TrainingData(train, dev, [*copies, UNRELATED_DOCUMENT])
    predicted = extractor.extract_held_out_fold(make_extractor_family(epochs=1), data, Fold(1, 3, 0), 2, "cpu")

    held_out_texts = collect_texts(compress(train, assign_folds(train, DOCUMENT_SCHEMA, 3, 0) == 1))
    assert collect_texts(predicted) == held_out_texts
    assert len(member_data) == 2
    for data in member_data:
        assert held_out_texts.isdisjoint(collect_texts([*data.train, *data.dev, *data.intermediate]))
        assert collect_texts(data.dev).isdisjoint(collect_texts([*data.train, *data.intermediate]))
        assert tuning_documents == list(data.dev) != []
        assert UNRELATED_DOCUMENT in data.intermediate
