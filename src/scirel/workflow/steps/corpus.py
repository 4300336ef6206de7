"""Planning the jobs from the Anthology and the user's text to word vectors."""

from scirel.core.errors import ScirelError
from scirel.workflow.corpus_plan import DEFAULT_EMBEDDING
from scirel.workflow.plan import Plan
from scirel.workflow.steps.datasets import estimate_data_memory_mb
from scirel.workflow.steps.job_spec import JobSpec


def get_pdf_manifests(plan: Plan) -> list[str]:
    return [plan.paths.pdf_manifest] if plan.corpus.has_anthology_pdfs else []


def get_abstracts(plan: Plan) -> list[str]:
    return [plan.paths.abstracts] if plan.corpus.config.anthology else []


def get_corpus_shards(plan: Plan) -> list[str]:
    return [plan.paths.corpus_shard.format(shard=shard) for shard in range(plan.corpus.shard_count)]


def get_tokens(plan: Plan, embedding: str) -> str:
    return plan.paths.tokens.format(suffix=plan.corpus.get_tokens_suffix(embedding))


def get_tokens_summary(plan: Plan, embedding: str) -> str:
    return plan.paths.tokens_summary.format(suffix=plan.corpus.get_tokens_suffix(embedding))


def get_pretrained_vectors(plan: Plan, embedding: str) -> str:
    return str(plan.corpus.find_pretrained_vectors(embedding))


def get_wordnet(plan: Plan) -> str:
    return plan.corpus.get_linguistic_resource("wordnet")


def describe_extract_abstracts(plan: Plan) -> JobSpec:
    return JobSpec(runtime_minutes=5)


def describe_convert_pdfs(plan: Plan, shard: str) -> JobSpec:
    config = plan.corpus.config
    return JobSpec(
        config.model_dump(include={"engine", "shards", "pdf_seconds", "pdf_memory_mb"}),
        memory_mb=config.pdf_memory_mb + 500,
        runtime_minutes=120 if plan.corpus.is_full_anthology or config.pdf_dirs else 10,
        tracked_files=plan.corpus.user_pdfs_by_shard[int(shard)],
    )


def describe_gather_pdfs(plan: Plan) -> JobSpec:
    return JobSpec(memory_mb=500, runtime_minutes=30 if plan.corpus.is_full_anthology else 10)


def describe_tokenize_corpus(plan: Plan, suffix: str) -> JobSpec:
    corpus = plan.corpus
    embedding = suffix.removeprefix(".") or DEFAULT_EMBEDDING
    if not (corpus.config.anthology or corpus.pdf_directories or corpus.get_text_directories(embedding)):
        raise ScirelError("corpus: with `anthology: false`, give `pdf_dirs`, `text_dirs` or `vectors`.")
    text_filters = corpus.embeddings[embedding].model_dump(include={"raw_text", "first_year"})
    return JobSpec(
        {"lowercase": plan.config.lowercase, **text_filters},
        memory_mb=2000,
        runtime_minutes=90 if corpus.is_full_anthology else 20,
        tracked_files=corpus.list_text_files(embedding),
    )


def describe_word2vec(plan: Plan, embedding: str) -> JobSpec:
    corpus = plan.corpus
    hyperparameters = plan.config.word2vec.model_dump(exclude={"threads"})
    hyperparameters["dimensions"] = corpus.embeddings[embedding].dimensions or hyperparameters["dimensions"]
    may_be_large = corpus.is_full_anthology or corpus.pdf_directories or corpus.get_text_directories(embedding)
    return JobSpec(
        {"word2vec": hyperparameters, "seed": plan.config.seed},
        memory_mb=4000 if corpus.is_full_anthology else 1500,
        runtime_minutes=240 if may_be_large else 40,
    )


def describe_import_vectors(plan: Plan, embedding: str) -> JobSpec:
    settings = {"dimensions": plan.corpus.embeddings[embedding].dimensions, "lowercase": plan.config.lowercase}
    return JobSpec(settings, memory_mb=4000, runtime_minutes=30)


def describe_write_vectors(plan: Plan) -> JobSpec:
    return JobSpec(memory_mb=1500, runtime_minutes=30)


def describe_check_vectors(plan: Plan) -> JobSpec:
    return JobSpec({"lowercase": plan.config.lowercase}, memory_mb=2000 + estimate_data_memory_mb(plan))


def describe_build_lexicon(plan: Plan) -> JobSpec:
    return JobSpec(memory_mb=1500)
