# Word vectors and the WordNet lexicon.

WORD2VEC = RESOLVER.add_rule("word2vec", corpus.describe_word2vec, "{embedding}", script="train_word2vec")
IMPORT_VECTORS = RESOLVER.add_rule("import_vectors", corpus.describe_import_vectors, "{embedding}")
WRITE_VECTORS = RESOLVER.add_rule("write_vectors", corpus.describe_write_vectors, "{embedding}")
CHECK_VECTORS = RESOLVER.add_rule("check_vectors", corpus.describe_check_vectors, "{embedding}")
BUILD_LEXICON = RESOLVER.add_rule("build_lexicon", corpus.describe_build_lexicon)

PRETRAINED_EMBEDDINGS = list(filter(PLAN.corpus.find_pretrained_vectors, PLAN.corpus.embeddings))


rule word2vec:
    input:
        **WORD2VEC.track_inputs(
            tokens=corpus.get_tokens,
            summary=corpus.get_tokens_summary,
        ),
    output:
        text=PATHS.vectors_text,
        vectors=PATHS.vectors,
        summary=PATHS.vectors_summary,
    log:
        WORD2VEC.log,
    wildcard_constraints:
        embedding=match_any(name for name in PLAN.corpus.embeddings if name not in PRETRAINED_EMBEDDINGS),
    conda:
        "../../envs/text.yaml"
    threads: PLAN.config.word2vec.threads
    resources:
        slots=1,
        mem_mb=WORD2VEC.get_memory_mb,
        runtime=WORD2VEC.get_runtime_minutes,
    params:
        settings=WORD2VEC.get_settings,
    script:
        "../scripts/train_word2vec.py"


rule import_vectors:
    input:
        **IMPORT_VECTORS.track_inputs(
            pretrained=corpus.get_pretrained_vectors,
        ),
    output:
        vectors=PATHS.vectors,
        summary=PATHS.vectors_summary,
    log:
        IMPORT_VECTORS.log,
    wildcard_constraints:
        embedding=match_any(PRETRAINED_EMBEDDINGS),
    conda:
        "../../envs/text.yaml"
    resources:
        slots=1,
        mem_mb=IMPORT_VECTORS.get_memory_mb,
        runtime=IMPORT_VECTORS.get_runtime_minutes,
    params:
        settings=IMPORT_VECTORS.get_settings,
    script:
        "../scripts/import_vectors.py"


rule write_vectors:
    """Pretrained vectors can take 10 GB as text, so no other rule depends on this one."""
    input:
        **WRITE_VECTORS.track_inputs(
            vectors=PATHS.vectors,
        ),
    output:
        text=PATHS.vectors_text,
    log:
        WRITE_VECTORS.log,
    wildcard_constraints:
        embedding=match_any(PRETRAINED_EMBEDDINGS),
    conda:
        "../../envs/text.yaml"
    resources:
        slots=1,
        mem_mb=WRITE_VECTORS.get_memory_mb,
        runtime=WRITE_VECTORS.get_runtime_minutes,
    params:
        settings=WRITE_VECTORS.get_settings,
    script:
        "../scripts/write_vectors.py"


rule check_vectors:
    input:
        **CHECK_VECTORS.track_inputs(
            vectors=PATHS.vectors,
            summary=PATHS.vectors_summary,
            documents=PATHS.merged_pair_documents,
        ),
    output:
        summary=PATHS.vectors_coverage,
    log:
        CHECK_VECTORS.log,
    wildcard_constraints:
        embedding=match_any(PLAN.corpus.embeddings),
    conda:
        "../../envs/text.yaml"
    resources:
        slots=1,
        mem_mb=CHECK_VECTORS.get_memory_mb,
        runtime=CHECK_VECTORS.get_runtime_minutes,
    params:
        settings=CHECK_VECTORS.get_settings,
    script:
        "../scripts/check_vectors.py"


rule build_lexicon:
    input:
        **BUILD_LEXICON.track_inputs(
            wordnet=corpus.get_wordnet,
        ),
    output:
        lexicon=PATHS.lexicon,
    log:
        BUILD_LEXICON.log,
    conda:
        "../../envs/text.yaml"
    resources:
        slots=1,
        mem_mb=BUILD_LEXICON.get_memory_mb,
        runtime=BUILD_LEXICON.get_runtime_minutes,
    params:
        settings=BUILD_LEXICON.get_settings,
    script:
        "../scripts/build_lexicon.py"
