"""The jobs that train extractors, tune their thresholds, and annotate documents with them."""

from scirel.config.recipes import ExtractorRecipe
from scirel.core.files import read_json, read_jsonl, write_json
from scirel.formats.documents import document_from_dict, load_documents, save_documents
from scirel.inference.backends.devices import acquire_device
from scirel.inference.backends.registry import get_runtime
from scirel.inference.pipelines.extraction import ExtractionPipeline, load_extraction_pipeline
from scirel.inference.thresholds import Thresholds
from scirel.training.distillation import select_shard
from scirel.training.extractor import extract_held_out_fold, fit_extractor, prepare_extractor_data
from scirel.training.families.registry import build_extractor_family
from scirel.training.intermediate import to_conditional_scores
from scirel.training.thresholds import tune_thresholds
from scirel.workflow.jobs.context import JobContext
from scirel.workflow.jobs.models import (
    get_fold,
    get_member_seed,
    load_model_inputs,
    load_training_data,
    write_member_record,
)


def train_extractor(job: JobContext) -> None:
    family = build_extractor_family(*load_model_inputs(job))
    data = load_training_data(job, family.schema)
    data = prepare_extractor_data(data, family.recipe, family.schema, job.settings["seed"])
    with acquire_device(job.requested_device) as device:
        get_runtime().set_thread_count(family.recipe.threads)  # even with fewer cores, since it affects the rounding
        member, history = fit_extractor(family, data, get_member_seed(job), device)
        member.save(job.get_output("directory"))
    write_member_record(job, job.settings["recipe"], family.assets, device, history)


def choose_thresholds(job: JobContext) -> None:
    with acquire_device(job.requested_device) as device:
        pipeline = _load_pipeline(job, device)
        schema = pipeline.labels.schema
        data = prepare_extractor_data(load_training_data(job, schema), pipeline.recipe, schema, job.settings["seed"])
        write_json(job.get_output("thresholds"), tune_thresholds(pipeline, data.dev).to_dict())


def extract_set(job: JobContext) -> None:
    thresholds = Thresholds(**read_json(job.get_input("thresholds"))["thresholds"])
    documents = load_documents(job.get_input("documents"))
    with acquire_device(job.requested_device) as device:
        save_documents(job.get_output("documents"), _load_pipeline(job, device).extract(documents, thresholds))


def extract_fold(job: JobContext) -> None:
    family = build_extractor_family(*load_model_inputs(job))
    data = load_training_data(job, family.schema)
    with acquire_device(job.requested_device) as device:
        predicted = extract_held_out_fold(family, data, get_fold(job), job.settings["members"], device)
        save_documents(job.get_output("documents"), predicted)


def label_text(job: JobContext) -> None:
    paragraphs = select_shard(map(document_from_dict, read_jsonl(job.get_input("text"))), int(job.wildcards["shard"]))
    with acquire_device(job.requested_device) as device:
        predicted = _load_pipeline(job, device).predict(paragraphs, keep_terms=False)
        save_documents(job.get_output("documents"), map(to_conditional_scores, predicted))


def _load_pipeline(job: JobContext, device: str) -> ExtractionPipeline:
    recipe, schema, assets = load_model_inputs(job)
    assert isinstance(recipe, ExtractorRecipe)  # by the rules' wildcard constraints
    return load_extraction_pipeline(recipe, schema, assets, job.inputs["members"], device)
