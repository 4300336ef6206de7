"""Fitting extractors, on the whole training set or with one fold held out, without leaking dev or held-out text."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from scirel.config.recipes import ExtractorRecipe
from scirel.core.document import Document
from scirel.core.schema import Schema
from scirel.datasets.splits import assign_folds
from scirel.inference.thresholds import Thresholds, apply_thresholds
from scirel.training.augmentation import augment_with_term_swaps
from scirel.training.data import TrainingData
from scirel.training.dev_metrics import DevMetric, compute_relation_metric
from scirel.training.families.extractor import ExtractorFamily, ExtractorMember
from scirel.training.folds import Fold
from scirel.training.intermediate import remove_overlapping_documents
from scirel.training.thresholds import tune_thresholds
from scirel.training.trainer import History, Trainer


def prepare_extractor_data(
    data: TrainingData, recipe: ExtractorRecipe, schema: Schema, seed: int, held_out: Sequence[Document] = ()
) -> TrainingData:
    """Return `data` as `fit_extractor` takes it, with no intermediate copy of a dev or a `held_out` document.

    If `data` has no dev set, `recipe.dev_share` of the training set becomes one. It depends only on `seed`, so all
    members and the threshold tuning use the same.
    """
    train = data.train
    dev = data.dev
    if not dev:
        annotated_count = sum(bool(document.relations) for document in train)
        partition_count = max(2, min(round(1 / recipe.dev_share), annotated_count))
        is_dev = assign_folds(train, schema, partition_count, seed) == partition_count - 1
        dev = list(compress(train, is_dev))
        train = list(compress(train, ~is_dev))
    intermediate = remove_overlapping_documents(data.intermediate, [*dev, *held_out])
    return TrainingData([*train, *data.extra], dev, [*intermediate, *data.teacher_labels])


def fit_extractor(
    family: ExtractorFamily, data: TrainingData, seed: list[int], device: str
) -> tuple[ExtractorMember, History]:
    """Fit one member to `data`, the result of `prepare_extractor_data`."""
    recipe = family.recipe
    generator = np.random.default_rng(seed)

    def evaluate_on_dev(member: ExtractorMember) -> DevMetric:
        min_score = Thresholds().relation if recipe.finds_terms else Thresholds().given_terms
        predictions = member.pipeline.predict(data.dev, keep_terms=not recipe.finds_terms)
        predicted = [apply_thresholds(document, 1, min_score) for document in predictions]
        return compute_relation_metric(data.dev, predicted, family.schema)

    selects_epoch = recipe.stopping != "fixed"
    trainer = Trainer(generator, device, evaluate_on_dev if selects_epoch else None, keeps_best_epoch=selects_epoch)
    member = family.fit(augment_with_term_swaps(data.train, recipe.term_swaps, generator), data.intermediate, trainer)
    return member, trainer.history


def extract_held_out_fold(
    family: ExtractorFamily, data: TrainingData, fold: Fold, member_count: int, device: str
) -> Iterator[Document]:
    """Annotate the documents of `fold` with `member_count` members and thresholds from the other folds of `data`."""
    is_held_out = assign_folds(data.train, family.schema, fold.fold_count, fold.seed) == fold.index
    held_out = list(compress(data.train, is_held_out))
    other_folds = replace(data, train=list(compress(data.train, ~is_held_out)))
    fold_data = prepare_extractor_data(other_folds, family.recipe, family.schema, fold.seed, held_out)
    members = []
    for member_index in range(member_count):
        member, _ = fit_extractor(family, fold_data, fold.get_member_seed(member_index), device)
        members.append(member)
    pipeline = family.build_ensemble(members)
    return pipeline.extract(held_out, tune_thresholds(pipeline, fold_data.dev).thresholds)
