"""The jobs that parse a dataset's files and merge its training subsets."""

import logging
from dataclasses import replace
from pkgutil import resolve_name

from scirel.core.pair import iter_pairs
from scirel.datasets.checks import warn_of_cross_sentence_relations
from scirel.datasets.schema_inference import infer_schema
from scirel.datasets.spec import SubsetReader
from scirel.formats.documents import load_document_files, save_documents
from scirel.formats.rows import save_pairs
from scirel.workflow.downloads.fetching import verify_downloads
from scirel.workflow.jobs.context import JobContext


def parse_documents(job: JobContext) -> None:
    settings = job.settings
    files = job.inputs["files"]
    verify_downloads(files, settings["checksums"])
    if any(settings["checksums"]):  # the user cannot act on warnings about a built-in dataset's annotations
        logging.getLogger("scirel.formats").setLevel(logging.ERROR)
    skipped_path = job.find_output("skipped")
    if skipped_path:
        skipped_path.touch()
    read_subset: SubsetReader = resolve_name(settings["reader"])
    documents = read_subset(files, settings["labels"], skipped_path)
    if settings["is_extraction"]:
        if settings["lists_all_relations"]:
            documents = [replace(document, complete=True) for document in documents]
        warn_of_cross_sentence_relations(files[0], documents)
    save_documents(job.get_output("documents"), documents)
    pairs_path = job.find_output("pairs")
    if pairs_path:
        save_pairs(pairs_path, iter_pairs(documents))


def merge_documents(job: JobContext) -> None:
    settings = job.settings
    documents = load_document_files(job.inputs["subsets"])
    schema = infer_schema(documents, settings["direction"], settings["no_relation"], settings["symmetric"])
    schema.save(job.get_output("schema"))
    save_documents(job.get_output("documents"), documents)
    pairs_path = job.find_output("pairs")
    if pairs_path:
        save_pairs(pairs_path, map(schema.normalize_pair, iter_pairs(documents)))
