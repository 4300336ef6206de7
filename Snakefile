# The MIT-MEDG system of SemEval-2018 Task 7. docs/artefacts.md lists the targets.

from pathlib import Path

from snakemake.utils import min_version

min_version("9.27")

# Every key has a default, so a directory with no config.yaml works too.
if Path("config.yaml").exists():

    configfile: "config.yaml"


include: "workflow/rules/common.smk"
include: "workflow/rules/download.smk"
include: "workflow/rules/corpus.smk"
include: "workflow/rules/embeddings.smk"
include: "workflow/rules/datasets.smk"
include: "workflow/rules/classifiers.smk"
include: "workflow/rules/extractors.smk"
include: "workflow/rules/distillation.smk"
include: "workflow/rules/export.smk"
include: "workflow/rules/evaluation.smk"
include: "workflow/rules/reports.smk"
include: "workflow/rules/graph.smk"
include: "workflow/rules/guards.smk"
include: "workflow/rules/run.smk"


rule all:
    default_target: True
    input:
        PATHS.main_scores,
        [PATHS.scores_text.format(recipe="extract"), PATHS.graph_page] if PLAN.config.sample else [],
