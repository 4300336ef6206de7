"""The jobs that train, import and check word vectors, and the one that builds the lexicon."""

from scirel.core.files import read_json, write_json
from scirel.core.hardware import count_usable_cores
from scirel.corpus import gensim_build
from scirel.datasets.checks import compute_term_coverage
from scirel.embeddings import pretrained
from scirel.embeddings.vectors import Vectors
from scirel.formats.documents import load_pairs
from scirel.workflow.jobs.context import JobContext


def train_word2vec(job: JobContext) -> None:
    gensim_build.require_gensim()
    from scirel.embeddings.word2vec import train_vectors  # imports gensim

    hyperparameters = job.settings["word2vec"]
    worker_count = min(job.threads, count_usable_cores())
    vectors = train_vectors(str(job.get_input("tokens")), hyperparameters, job.settings["seed"], worker_count)
    vectors.save(job.get_output("vectors"))
    vectors.write_text(job.get_output("text"))
    provenance = {"corpus": read_json(job.get_input("summary")), "word2vec": hyperparameters}
    write_json(job.get_output("summary"), vectors.get_summary() | provenance)


def import_vectors(job: JobContext) -> None:
    source_path = job.get_input("pretrained")
    output_path = job.get_output("vectors")
    settings = job.settings
    vectors = pretrained.import_vectors(source_path, settings["dimensions"], settings["lowercase"], output_path.parent)
    vectors.save(output_path)
    write_json(job.get_output("summary"), vectors.get_summary() | {"file": source_path.name})


def write_vectors(job: JobContext) -> None:
    Vectors.load(job.get_input("vectors")).write_text(job.get_output("text"))


def check_vectors(job: JobContext) -> None:
    vocabulary = Vectors.load(job.get_input("vectors")).rows
    coverage = compute_term_coverage(load_pairs(job.get_input("documents")), vocabulary, job.settings["lowercase"])
    write_json(job.get_output("summary"), read_json(job.get_input("summary")) | {"term_coverage": coverage})


def build_lexicon(job: JobContext) -> None:
    from scirel.embeddings import wordnet  # imports NLTK

    wordnet.build_lexicon(job.get_input("wordnet")).save(job.get_output("lexicon"))
