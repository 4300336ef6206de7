# From a recipe's members to its saved model.

EXPORT_MODEL = RESOLVER.add_rule("export_model", training.describe_export_model, "{recipe}")
INSTALL_MODEL = RESOLVER.add_rule("install_model", training.describe_install_model, "{recipe}")


rule export_model:
    input:
        **EXPORT_MODEL.track_inputs(
            assets=training.get_assets,
            schema=datasets.get_schema,
            members=training.get_members,
            thresholds=training.get_thresholds,
            checks=training.get_coverage_checks,
        ),
    output:
        directory=temp(directory(PATHS.staged_model)),
    log:
        EXPORT_MODEL.log,
    conda:
        "../../envs/models.yaml"
    resources:
        slots=1,
        mem_mb=EXPORT_MODEL.get_memory_mb,
        runtime=EXPORT_MODEL.get_runtime_minutes,
    params:
        settings=EXPORT_MODEL.get_settings,
    script:
        "../scripts/export_model.py"


rule install_model:
    """Snakemake deletes a job's output before it runs, so a separate rule keeps the old model if the export fails."""
    input:
        **INSTALL_MODEL.track_inputs(
            directory=PATHS.staged_model,
        ),
    output:
        directory=directory(PATHS.model),
    log:
        INSTALL_MODEL.log,
    localrule: True
    conda:
        "../../envs/text.yaml"
    params:
        settings=INSTALL_MODEL.get_settings,
    script:
        "../scripts/install_model.py"
