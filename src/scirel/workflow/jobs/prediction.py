"""The jobs that turn a classifier's member scores into predicted documents, and documents into official lines."""

from collections.abc import Sequence
from itertools import islice

import numpy as np

from scirel.core.document import Document
from scirel.core.files import read_json, write_lines
from scirel.core.pair import assign_pair_labels, iter_pairs
from scirel.core.schema import Schema
from scirel.datasets.checks import check_test_set
from scirel.evaluation.classification import MemberPredictions
from scirel.formats.documents import load_documents, load_pairs, save_documents
from scirel.formats.extractions import write_documents
from scirel.formats.task7_lines import format_prediction_line
from scirel.inference.ensembling import combine_member_scores
from scirel.training.folds import join_folds
from scirel.workflow.jobs.context import JobContext

ENSEMBLE_SIZES = (1, 2, 3, 5, 10, 20, 30, 40, 50, 100)  # the report plots F1 at these


def predict(job: JobContext) -> None:
    schema = Schema.load(job.get_input("schema"))
    documents = load_documents(job.get_input("documents"))
    pairs = list(iter_pairs(documents))
    check_test_set(job.wildcards["set"], pairs, load_pairs(job.get_input("training_documents")), schema)
    labels = _save_predictions(job, schema, documents, [np.load(path) for path in job.inputs["member_scores"]])
    lines = (format_prediction_line(pair.id, label, schema.labels) for pair, label in zip(pairs, labels, strict=True))
    write_lines(job.get_output("lines"), lines)


def predict_folds(job: JobContext) -> None:
    documents = load_documents(job.get_input("documents"))
    pair_count = sum(1 for _ in iter_pairs(documents))
    fold_records = map(read_json, job.inputs["fold_scores"])
    joined_parts = [join_folds(list(islice(fold_records, count)), pair_count) for count in job.settings["file_counts"]]
    _, pair_folds = joined_parts[0]
    scores_by_part = [scores for scores, _ in joined_parts]
    _save_predictions(job, Schema.load(job.get_input("schema")), documents, scores_by_part, pair_folds)


def write_official_lines(job: JobContext) -> None:
    write_documents(job.get_output("lines"), load_documents(job.get_input("documents")), True)


def _save_predictions(
    job: JobContext,
    schema: Schema,
    documents: Sequence[Document],
    scores_by_part: Sequence[np.ndarray],
    pair_folds: Sequence[int] = (),
) -> list[str]:
    """Write the outputs `documents` and `members`, and return the ensemble's label for each pair of `documents`.

    `scores_by_part` has an array of shape [members, pairs, labels] for each recipe of a mix.
    """
    max_size = max(map(len, scores_by_part))
    by_ensemble_size = {}
    for size in [*(size for size in ENSEMBLE_SIZES if size < max_size), max_size]:
        scores = combine_member_scores([part[:size] for part in scores_by_part], job.settings["weights"])
        by_ensemble_size[str(size)] = scores.argmax(axis=1).tolist()
    by_member = np.concatenate(scores_by_part).argmax(axis=2).tolist()
    MemberPredictions(by_member, by_ensemble_size, list(pair_folds)).save(job.get_output("members"))
    labels = [schema.labels[index] for index in by_ensemble_size[str(max_size)]]
    save_documents(job.get_output("documents"), assign_pair_labels(documents, labels))
    return labels
