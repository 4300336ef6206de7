# The corpus text that a teacher labels for its student.

CHOOSE_TEXT = RESOLVER.add_rule("choose_text", training.describe_choose_text, "{data}")
LABEL_TEXT = RESOLVER.add_rule("label_text", training.describe_model_job, "{recipe}/{shard}")


rule choose_text:
    input:
        **CHOOSE_TEXT.track_inputs(
            abstracts=corpus.get_abstracts,
            shards=corpus.get_corpus_shards,
            outcomes=PATHS.pdf_outcomes,
            annotated=training.get_annotated_documents,
        ),
    output:
        text=PATHS.unlabeled_text,
    log:
        CHOOSE_TEXT.log,
    conda:
        "../../envs/text.yaml"
    resources:
        slots=1,
        mem_mb=CHOOSE_TEXT.get_memory_mb,
        runtime=CHOOSE_TEXT.get_runtime_minutes,
    params:
        settings=CHOOSE_TEXT.get_settings,
    script:
        "../scripts/choose_text.py"


rule label_text:
    input:
        **LABEL_TEXT.track_inputs(
            assets=training.get_assets,
            schema=datasets.get_schema,
            members=training.get_members,
            text=training.get_unlabeled_text,
        ),
    output:
        documents=PATHS.teacher_labels,
    log:
        LABEL_TEXT.log,
    wildcard_constraints:
        recipe=EXTRACTOR_PATTERN,
    conda:
        "../../envs/models.yaml"
    resources:
        gpu=GPUS_PER_JOB,
        slots=1,
        mem_mb=LABEL_TEXT.get_memory_mb,
        runtime=LABEL_TEXT.get_runtime_minutes,
    params:
        settings=LABEL_TEXT.get_settings,
    script:
        "../scripts/label_text.py"
