# From the Anthology and the user's files to the corpus's tokens.

EXTRACT_ABSTRACTS = RESOLVER.add_rule("extract_abstracts", corpus.describe_extract_abstracts)
CONVERT_PDFS = RESOLVER.add_rule("convert_pdfs", corpus.describe_convert_pdfs, "{shard}")
GATHER_PDFS = RESOLVER.add_rule("gather_pdfs", corpus.describe_gather_pdfs)
TOKENIZE_CORPUS = RESOLVER.add_rule("tokenize_corpus", corpus.describe_tokenize_corpus, "tokens{suffix}")


rule extract_abstracts:
    input:
        **EXTRACT_ABSTRACTS.track_inputs(
            archive=PATHS.anthology,
        ),
    output:
        abstracts=PATHS.abstracts,
    log:
        EXTRACT_ABSTRACTS.log,
    conda:
        "../../envs/text.yaml"
    resources:
        slots=1,
        mem_mb=EXTRACT_ABSTRACTS.get_memory_mb,
        runtime=EXTRACT_ABSTRACTS.get_runtime_minutes,
    params:
        settings=EXTRACT_ABSTRACTS.get_settings,
    script:
        "../scripts/extract_abstracts.py"


rule convert_pdfs:
    input:
        **CONVERT_PDFS.track_inputs(
            manifest=corpus.get_pdf_manifests,
        ),
    output:
        shard=PATHS.corpus_shard,
    log:
        CONVERT_PDFS.log,
    conda:
        "../../envs/text.yaml"
    resources:
        slots=1,
        mem_mb=CONVERT_PDFS.get_memory_mb,
        runtime=CONVERT_PDFS.get_runtime_minutes,
    params:
        settings=CONVERT_PDFS.get_settings,
    script:
        "../scripts/convert_pdfs.py"


rule gather_pdfs:
    input:
        **GATHER_PDFS.track_inputs(
            shards=corpus.get_corpus_shards,
        ),
    output:
        text=directory(PATHS.corpus_text),
        outcomes=PATHS.pdf_outcomes,
    log:
        GATHER_PDFS.log,
    conda:
        "../../envs/text.yaml"
    resources:
        slots=1,
        mem_mb=GATHER_PDFS.get_memory_mb,
        runtime=GATHER_PDFS.get_runtime_minutes,
    params:
        settings=GATHER_PDFS.get_settings,
    script:
        "../scripts/gather_pdfs.py"


rule tokenize_corpus:
    input:
        **TOKENIZE_CORPUS.track_inputs(
            abstracts=corpus.get_abstracts,
            shards=corpus.get_corpus_shards,
            outcomes=PATHS.pdf_outcomes,
        ),
    output:
        tokens=PATHS.tokens,
        summary=PATHS.tokens_summary,
    log:
        TOKENIZE_CORPUS.log,
    wildcard_constraints:
        suffix=match_any(sorted(set(map(PLAN.corpus.get_tokens_suffix, PLAN.corpus.embeddings)))) + "|",
    conda:
        "../../envs/text.yaml"
    resources:
        slots=1,
        mem_mb=TOKENIZE_CORPUS.get_memory_mb,
        runtime=TOKENIZE_CORPUS.get_runtime_minutes,
    params:
        settings=TOKENIZE_CORPUS.get_settings,
    script:
        "../scripts/tokenize_corpus.py"
