"""The jobs from the Anthology and the user's files to the corpus's text and tokens."""

from scirel.core.files import read_jsonl, write_json, write_jsonl
from scirel.corpus.anthology import iter_english_abstracts, read_anthology
from scirel.corpus.tokens import check_conversion_rate, iter_corpus_texts, write_tokens
from scirel.pdf.shards import convert_shard, gather_shards, get_shard_index, iter_user_pdfs
from scirel.workflow.downloads.anthology_pdfs import get_downloaded_pdf
from scirel.workflow.jobs.context import JobContext


def extract_abstracts(job: JobContext) -> None:
    write_jsonl(job.get_output("abstracts"), iter_english_abstracts(read_anthology(job.get_input("archive"))))


def convert_pdfs(job: JobContext) -> None:
    settings = job.settings

    def is_in_shard(name: str) -> bool:
        return get_shard_index(name, settings["shards"]) == int(job.wildcards["shard"])

    pdfs = [pdf for pdf in iter_user_pdfs(job.config["input_directories"]["pdf"]) if is_in_shard(pdf.name)]
    for manifest_path in job.inputs["manifest"]:
        records = [record for record in read_jsonl(manifest_path) if is_in_shard(record["name"])]
        pdfs += [get_downloaded_pdf(record, manifest_path.with_name("pdf")) for record in records]
    results = convert_shard(pdfs, settings["engine"], settings["pdf_seconds"], settings["pdf_memory_mb"])
    write_jsonl(job.get_output("shard"), results)


def gather_pdfs(job: JobContext) -> None:
    gather_shards(job.inputs["shards"], job.get_output("text"), job.get_output("outcomes"))


def tokenize_corpus(job: JobContext) -> None:
    settings = job.settings
    check_conversion_rate(job.get_input("outcomes"))
    text_directories = job.config["input_directories"]["text"][job.wildcards["suffix"]]
    texts = iter_corpus_texts(
        job.inputs["abstracts"], job.inputs["shards"], text_directories, settings["raw_text"], settings["first_year"]
    )
    summary = write_tokens(texts, job.get_output("tokens"), settings["lowercase"])
    write_json(job.get_output("summary"), summary)
