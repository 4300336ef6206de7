# Extractors: from documents to members, and from those to predicted documents.

TRAIN_EXTRACTOR = RESOLVER.add_rule("train_extractor", training.describe_train_extractor, "{recipe}/{member}")
CHOOSE_THRESHOLDS = RESOLVER.add_rule("choose_thresholds", training.describe_choose_thresholds, "{recipe}")
EXTRACT_SET = RESOLVER.add_rule("extract_set", training.describe_model_job, "{recipe}/{set}")
WRITE_OFFICIAL_LINES = RESOLVER.add_rule(
    "write_official_lines", evaluation.describe_write_official_lines, "{recipe}/{set}"
)
EXTRACT_FOLD = RESOLVER.add_rule("extract_fold", training.describe_extract_fold, "{recipe}/{fold}")


rule train_extractor:
    input:
        **TRAIN_EXTRACTOR.track_inputs(
            assets=training.get_assets,
            schema=datasets.get_schema,
            documents=datasets.get_training_documents,
            dev=training.get_dev_documents,
            extra=training.get_extra_documents,
            intermediate=training.get_intermediate_documents,
            teacher_labels=training.get_teacher_labels,
        ),
    output:
        directory=directory(PATHS.member),
    log:
        TRAIN_EXTRACTOR.log,
    wildcard_constraints:
        recipe=EXTRACTOR_PATTERN,
    conda:
        "../../envs/models.yaml"
    threads: lambda wildcards: PLAN.extractors[wildcards.recipe].threads
    resources:
        gpu=GPUS_PER_JOB,
        slots=1,
        mem_mb=TRAIN_EXTRACTOR.get_memory_mb,
        runtime=TRAIN_EXTRACTOR.get_runtime_minutes,
    params:
        settings=TRAIN_EXTRACTOR.get_settings,
    script:
        "../scripts/train_extractor.py"


rule choose_thresholds:
    input:
        **CHOOSE_THRESHOLDS.track_inputs(
            assets=training.get_assets,
            schema=datasets.get_schema,
            members=training.get_members,
            documents=datasets.get_training_documents,
            dev=training.get_dev_documents,
        ),
    output:
        thresholds=PATHS.thresholds,
    log:
        CHOOSE_THRESHOLDS.log,
    wildcard_constraints:
        recipe=EXTRACTOR_PATTERN,
    conda:
        "../../envs/models.yaml"
    resources:
        gpu=GPUS_PER_JOB,
        slots=1,
        mem_mb=CHOOSE_THRESHOLDS.get_memory_mb,
        runtime=CHOOSE_THRESHOLDS.get_runtime_minutes,
    params:
        settings=CHOOSE_THRESHOLDS.get_settings,
    script:
        "../scripts/choose_thresholds.py"


rule extract_set:
    input:
        **EXTRACT_SET.track_inputs(
            assets=training.get_assets,
            schema=datasets.get_schema,
            members=training.get_members,
            thresholds=PATHS.thresholds,
            documents=datasets.get_evaluation_documents,
        ),
    output:
        documents=PATHS.predicted_documents,
    log:
        EXTRACT_SET.log,
    wildcard_constraints:
        recipe=EXTRACTOR_PATTERN,
    conda:
        "../../envs/models.yaml"
    resources:
        gpu=GPUS_PER_JOB,
        slots=1,
        mem_mb=EXTRACT_SET.get_memory_mb,
        runtime=EXTRACT_SET.get_runtime_minutes,
    params:
        settings=EXTRACT_SET.get_settings,
    script:
        "../scripts/extract_set.py"


rule write_official_lines:
    input:
        **WRITE_OFFICIAL_LINES.track_inputs(
            documents=PATHS.predicted_documents,
        ),
    output:
        lines=PATHS.prediction_lines,
    log:
        WRITE_OFFICIAL_LINES.log,
    wildcard_constraints:
        recipe=EXTRACTOR_PATTERN,
    conda:
        "../../envs/text.yaml"
    resources:
        slots=1,
        mem_mb=WRITE_OFFICIAL_LINES.get_memory_mb,
        runtime=WRITE_OFFICIAL_LINES.get_runtime_minutes,
    params:
        settings=WRITE_OFFICIAL_LINES.get_settings,
    script:
        "../scripts/write_official_lines.py"


rule extract_fold:
    input:
        **EXTRACT_FOLD.track_inputs(
            assets=training.get_assets,
            schema=datasets.get_schema,
            documents=datasets.get_training_documents,
            dev=training.get_dev_documents,
            extra=training.get_extra_documents,
            intermediate=training.get_intermediate_documents,
        ),
    output:
        documents=PATHS.fold_documents,
    log:
        EXTRACT_FOLD.log,
    wildcard_constraints:
        recipe=EXTRACTOR_PATTERN,
    conda:
        "../../envs/models.yaml"
    resources:
        gpu=GPUS_PER_JOB,
        slots=1,
        mem_mb=EXTRACT_FOLD.get_memory_mb,
        runtime=EXTRACT_FOLD.get_runtime_minutes,
    params:
        settings=EXTRACT_FOLD.get_settings,
    script:
        "../scripts/extract_fold.py"
