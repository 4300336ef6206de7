"""Fitting one pair classifier of any family, on the whole training set or with one fold held out."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from scirel.config.recipes import NeuralRecipe, PairRecipe
from scirel.core.document import Document
from scirel.core.pair import Pair, iter_pairs
from scirel.core.schema import Schema
from scirel.datasets.splits import assign_folds, split_dev_pairs
from scirel.inference.pipelines.classification import predict_scores
from scirel.training.augmentation import augment_pairs, shuffle_unrelated_order
from scirel.training.data import TrainingData
from scirel.training.dev_metrics import DevMetric, compute_pair_metric
from scirel.training.families.base import ClassifierFamily, ClassifierMember
from scirel.training.folds import Fold, FoldRecord
from scirel.training.intermediate import remove_overlapping_documents
from scirel.training.trainer import History, Trainer


def fit_classifier(
    family: ClassifierFamily[PairRecipe],
    data: TrainingData,
    seed: list[int],
    device: str,
    monitor: Callable[[ClassifierMember], DevMetric] | None = None,
) -> tuple[ClassifierMember, History]:
    """Fit one member to `data`. Without a dev split, `monitor` evaluates each epoch, and does not affect training."""
    recipe = family.recipe
    schema = family.schema
    generator = np.random.default_rng(seed)
    pairs = _build_model_inputs(data.train, schema)
    if schema.direction == "given" and schema.no_relation:
        pairs = shuffle_unrelated_order(pairs, schema.no_relation)
    dev_pairs = []
    if isinstance(recipe, NeuralRecipe) and recipe.has_dev_split:
        dev_pairs = [pair for pair in _build_model_inputs(data.dev, schema) if pair.label in schema.label_indices]
        if not dev_pairs:
            pairs, dev_pairs = split_dev_pairs(pairs, recipe.dev_share, recipe.stopping == "stratified_dev", generator)

    def evaluate_on_dev(member: ClassifierMember) -> DevMetric:
        return compute_pair_metric(dev_pairs, member.score_pairs(dev_pairs)[0], schema)

    trainer = Trainer(generator, device, evaluate_on_dev if dev_pairs else monitor, keeps_best_epoch=bool(dev_pairs))
    # Only the relations that the intermediate documents list are examples.
    intermediate_documents = [replace(document, complete=False) for document in data.intermediate]
    intermediate_pairs = _build_model_inputs(intermediate_documents, schema)
    member = family.fit(augment_pairs(pairs, recipe, family.assets, generator), intermediate_pairs, trainer)
    return member, trainer.history


def score_fold(
    family: ClassifierFamily[PairRecipe], data: TrainingData, fold: Fold, member_index: int, device: str
) -> FoldRecord:
    """Score the pairs of `fold` with a member that is fitted to the other folds of `data.train`."""
    recipe = family.recipe
    schema = family.schema
    is_held_out = assign_folds(data.train, schema, fold.fold_count, fold.seed) == fold.index
    held_out_documents = list(compress(data.train, is_held_out))
    held_out_pairs = list(iter_pairs(held_out_documents))
    fold_data = replace(
        data,
        train=list(compress(data.train, ~is_held_out)),
        intermediate=list(remove_overlapping_documents(data.intermediate, held_out_documents)),
    )
    scores_by_epoch = []

    def score_held_out(member: ClassifierMember) -> DevMetric:
        (scores,) = predict_scores(member, schema, held_out_pairs)
        scores_by_epoch.append(scores)
        return compute_pair_metric([schema.normalize_pair(pair) for pair in held_out_pairs], scores, schema)

    selects_epoch = isinstance(recipe, NeuralRecipe) and recipe.stopping == "cross_validated"
    monitor = score_held_out if selects_epoch else None
    member, history = fit_classifier(family, fold_data, fold.get_member_seed(member_index), device, monitor)
    if not scores_by_epoch:
        scores_by_epoch.extend(predict_scores(member, schema, held_out_pairs))
    pair_counts = [len(list(iter_pairs([document]))) for document in data.train]
    return FoldRecord(
        fold=fold.index,
        member=member_index,
        examples=np.flatnonzero(is_held_out.repeat(pair_counts)).tolist(),
        scores=np.array(scores_by_epoch).tolist(),
        history=history,
    )


def _build_model_inputs(documents: Sequence[Document], schema: Schema) -> list[Pair]:
    return [schema.to_model_input(pair) for pair in iter_pairs(documents)]
