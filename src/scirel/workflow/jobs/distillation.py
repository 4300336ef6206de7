"""The job that selects the text for a teacher to label."""

from itertools import chain

from scirel.corpus.tokens import iter_corpus_texts
from scirel.formats.documents import load_document_files, save_documents
from scirel.training.distillation import select_paragraphs, split_into_paragraphs
from scirel.workflow.jobs.context import JobContext


def choose_text(job: JobContext) -> None:
    """The input `annotated` includes the dev and test sets, which are read only to exclude their text."""
    papers = iter_corpus_texts(job.inputs["abstracts"], job.inputs["shards"], [], False, None)
    files = iter_corpus_texts([], [], job.config["input_directories"]["text"][""], False, None)
    texts = chain(papers, ((category, split_into_paragraphs("".join(lines))) for category, lines in files))
    save_documents(job.get_output("text"), select_paragraphs(texts, load_document_files(job.inputs["annotated"])))
