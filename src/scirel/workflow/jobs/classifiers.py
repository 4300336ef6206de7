"""The jobs that train pair classifiers, and that score a set with their members."""

import numpy as np

from scirel.core.files import atomic_output_path, read_json, write_jsonl
from scirel.formats.documents import load_pairs
from scirel.inference.backends.devices import acquire_device
from scirel.inference.pipelines.classification import load_classification_pipeline, predict_scores
from scirel.training.classifier import fit_classifier, score_fold
from scirel.training.families.registry import build_classifier_family
from scirel.training.folds import select_best_epoch
from scirel.workflow.jobs.context import JobContext
from scirel.workflow.jobs.models import (
    get_fold,
    get_member_seed,
    load_model_inputs,
    load_training_data,
    write_member_record,
)


def train_member(job: JobContext) -> None:
    """Under `stopping: cross_validated`, the input `folds` selects the number of epochs."""
    recipe_settings = dict(job.settings["recipe"])
    if job.inputs["folds"]:
        recipe_settings["epochs"] = select_best_epoch([read_json(path) for path in job.inputs["folds"]])
    family = build_classifier_family(*load_model_inputs(job, recipe_settings))
    with acquire_device(job.requested_device) as device:
        member, history = fit_classifier(family, load_training_data(job, family.schema), get_member_seed(job), device)
        member.save(job.get_output("directory"))
    write_member_record(job, recipe_settings, family.assets, device, history)


def train_fold(job: JobContext) -> None:
    family = build_classifier_family(*load_model_inputs(job))
    data = load_training_data(job, family.schema)
    with acquire_device(job.requested_device) as device:
        record = score_fold(family, data, get_fold(job), int(job.wildcards["member"]), device)
    write_jsonl(job.get_output("scores"), [record])


def score_members(job: JobContext) -> None:
    recipe, schema, assets = load_model_inputs(job)
    with acquire_device(job.requested_device) as device:
        pipeline = load_classification_pipeline(recipe, schema, assets, job.inputs["members"], device)
        scores = predict_scores(pipeline, schema, load_pairs(job.get_input("documents")))
    with atomic_output_path(job.get_output("scores")) as path:
        np.save(path, scores)
