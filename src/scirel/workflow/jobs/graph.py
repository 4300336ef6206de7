"""The jobs from the user's papers to the graph.

A shard is a JSON Lines file with one line for each paper: its `PaperRecord` and, if it was read, its document.
"""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from itertools import groupby, starmap
from pathlib import Path
from typing import Any

from scirel.core.document import Document
from scirel.core.files import read_jsonl, write_jsonl
from scirel.core.links import resolve_stored_link, to_stored_link
from scirel.core.progress import Progress
from scirel.formats.documents import document_from_dict, document_to_dict
from scirel.graph.papers import PaperEntry, PaperRecord, build_paper_record
from scirel.graph.writer import format_graph_summary, write_graph
from scirel.inference.backends.devices import acquire_device
from scirel.inputs.discovery import InputPath
from scirel.inputs.reading import InputReader
from scirel.workflow.jobs.context import JobContext
from scirel.workflow.papers import find_papers, shard_papers

log = logging.getLogger(__name__)


def read_papers(job: JobContext) -> None:
    settings = job.settings
    listing = find_papers(job.config["input_directories"]["papers"])
    files = shard_papers(listing, settings["shards"])[int(job.wildcards["shard"])]
    reader = InputReader(
        with_captions=settings["captions"], timeout_seconds=settings["pdf_seconds"], memory_mb=settings["pdf_memory_mb"]
    )
    _write_shard(job.get_output("papers"), _read_files(files, reader))


def extract_papers(job: JobContext) -> None:
    _write_shard(job.get_output("papers"), _annotate_shard(job))


def build_graph(job: JobContext) -> None:
    output_directory = job.get_output("page").parent
    graph = write_graph(_read_shards(job.inputs["shards"]), output_directory)
    log.info(format_graph_summary(graph))
    if job.settings["skipped_files"]:
        log.warning("papers: %s", job.settings["skipped_files"])
    unread_papers = [paper for paper in graph.papers if paper.is_unread]
    if unread_papers:
        example = unread_papers[0]
        log.warning(
            f"{len(unread_papers):,} of {len(graph.papers):,} papers could not be read, "
            f"such as {example.file}: {example.detail}. {output_directory}/papers.tsv lists them."
        )


def _read_files(files: Sequence[InputPath], reader: InputReader) -> Iterator[PaperEntry]:
    progress = Progress(len(files))
    for file, results in groupby(reader.read_files(files), key=lambda result: result.file):
        for _, document, outcome, detail, page_count in results:
            if document:
                yield build_paper_record(document, detail), document
            else:
                cause = detail.replace(str(file.path), file.path.name)  # an output has no absolute path
                yield PaperRecord(file.name, "", str(file.path), outcome, cause, page_count or None), None
        log.info("read %s", file.path)
        progress.advance()


def _annotate_shard(job: JobContext) -> Iterator[PaperEntry]:
    shard_paths = job.inputs["papers"]
    annotated_documents = _annotate_documents(job, (document for _, document in _read_shards(shard_paths) if document))
    progress = Progress(sum(1 for path in shard_paths for _ in read_jsonl(path)))
    for paper, document in _read_shards(shard_paths):
        yield paper, next(annotated_documents) if document else None
        progress.advance()


def _annotate_documents(job: JobContext, documents: Iterable[Document]) -> Iterator[Document]:
    """The model loads at the first `next`, so an empty shard loads none."""
    from scirel import load

    with acquire_device(job.requested_device) as device:
        yield from load(job.get_input("model"), device).pipe(documents)


def _write_shard(path: Path, entries: Iterable[PaperEntry]) -> None:
    def serialize_entry(paper: PaperRecord, document: Document | None) -> dict[str, Any]:
        paper_fields = asdict(paper) | {"file": to_stored_link(paper.file, path.parent)}
        return {"paper": paper_fields, "document": document_to_dict(document, path.parent) if document else None}

    write_jsonl(path, starmap(serialize_entry, entries))


def _read_shards(paths: Iterable[Path]) -> Iterator[PaperEntry]:
    for path in paths:
        for record in read_jsonl(path):
            paper = PaperRecord(**record["paper"])
            paper.file = resolve_stored_link(paper.file, path.parent)
            yield paper, document_from_dict(record["document"], path.parent) if record["document"] else None
