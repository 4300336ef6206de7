# From annotated files to documents and their schema.

PARSE_DOCUMENTS = RESOLVER.add_rule("parse_documents", datasets.describe_parse_documents, "{data}/{set}.{split}")
PARSE_EXAMPLES = RESOLVER.add_rule(
    "parse_examples", datasets.describe_parse_documents, "{set}.{split}", script="parse_documents"
)
MERGE_DOCUMENTS = RESOLVER.add_rule("merge_documents", datasets.describe_merge_documents, "{data}")
MERGE_TRAINING_SETS = RESOLVER.add_rule(
    "merge_training_sets", datasets.describe_merge_documents, script="merge_documents"
)


rule parse_documents:
    input:
        **PARSE_DOCUMENTS.track_inputs(
            files=datasets.get_subset_files,
        ),
    output:
        documents=PATHS.documents,
        skipped=[PATHS.skipped_documents] if PLAN.pair_dataset.skip_bad else [],
    log:
        PARSE_DOCUMENTS.log,
    wildcard_constraints:
        set=r"(?!merged\.train)[^/]+",
        split="train|dev|test|extra",
    conda:
        "../../envs/text.yaml"
    resources:
        slots=1,
        mem_mb=PARSE_DOCUMENTS.get_memory_mb,
        runtime=PARSE_DOCUMENTS.get_runtime_minutes,
    params:
        settings=PARSE_DOCUMENTS.get_settings,
    script:
        "../scripts/parse_documents.py"


# The pair classifiers' dataset is also written as one pair a line.
use rule parse_documents as parse_examples with:
    input:
        **PARSE_EXAMPLES.track_inputs(
            files=datasets.get_subset_files,
        ),
    output:
        documents=PATHS.pair_documents,
        pairs=PATHS.pairs,
        skipped=[PATHS.skipped_pairs] if PLAN.pair_dataset.skip_bad else [],
    log:
        PARSE_EXAMPLES.log,
    wildcard_constraints:
        set=match_any(name for subsets in PLAN.pair_dataset.splits.values() for name in subsets),
        split="train|dev|test",
    resources:
        slots=1,
        mem_mb=PARSE_EXAMPLES.get_memory_mb,
        runtime=PARSE_EXAMPLES.get_runtime_minutes,
    params:
        settings=PARSE_EXAMPLES.get_settings,


rule merge_documents:
    input:
        **MERGE_DOCUMENTS.track_inputs(
            subsets=datasets.get_training_subsets,
        ),
    output:
        documents=PATHS.merged_documents,
        schema=PATHS.document_schema,
    log:
        MERGE_DOCUMENTS.log,
    conda:
        "../../envs/text.yaml"
    resources:
        slots=1,
        mem_mb=MERGE_DOCUMENTS.get_memory_mb,
        runtime=MERGE_DOCUMENTS.get_runtime_minutes,
    params:
        settings=MERGE_DOCUMENTS.get_settings,
    script:
        "../scripts/merge_documents.py"


use rule merge_documents as merge_training_sets with:
    input:
        **MERGE_TRAINING_SETS.track_inputs(
            subsets=datasets.get_training_subsets,
        ),
    output:
        documents=PATHS.merged_pair_documents,
        pairs=PATHS.merged_pairs,
        schema=PATHS.pair_schema,
    log:
        MERGE_TRAINING_SETS.log,
    resources:
        slots=1,
        mem_mb=MERGE_TRAINING_SETS.get_memory_mb,
        runtime=MERGE_TRAINING_SETS.get_runtime_minutes,
    params:
        settings=MERGE_TRAINING_SETS.get_settings,
