"""The jobs that download datasets, PDFs and encoders, or copy them from the mirror."""

from functools import partial

from scirel.core.files import write_jsonl
from scirel.corpus.anthology import read_anthology
from scirel.workflow.downloads.anthology_pdfs import fetch_missing_pdfs, fetch_pdfs, select_anthology_pdfs
from scirel.workflow.downloads.fetching import fetch_file, verify_checksum
from scirel.workflow.downloads.hub import fetch_encoder
from scirel.workflow.downloads.sources import ANTHOLOGY_PDF_URL, ANTHOLOGY_PDFS, SOURCES
from scirel.workflow.jobs.context import JobContext


def download(job: JobContext) -> None:
    name = job.wildcards["source"]
    url, checksum = SOURCES[name]
    validate = partial(verify_checksum, checksum=checksum) if checksum else read_anthology
    fetch_file(url, job.get_output("file"), validate, job.get_mirror_path(name))


def download_pdfs(job: JobContext) -> None:
    records = select_anthology_pdfs(read_anthology(job.get_input("archive")), job.settings["selection"])
    manifest_path = job.get_output("manifest")
    mirror_directory = job.get_mirror_path(ANTHOLOGY_PDFS)
    write_jsonl(manifest_path, fetch_pdfs(records, ANTHOLOGY_PDF_URL, manifest_path.with_name("pdf"), mirror_directory))


def download_encoder(job: JobContext) -> None:
    name = job.wildcards["name"]
    revision = job.wildcards["revision"]
    fetch_encoder(name, revision, job.get_output("directory"), job.get_mirror_path("encoders", name, revision))


def fetch_missing(job: JobContext) -> None:
    for manifest_path in job.inputs["manifest"]:
        fetch_missing_pdfs(manifest_path, ANTHOLOGY_PDF_URL, job.get_mirror_path(ANTHOLOGY_PDFS))
