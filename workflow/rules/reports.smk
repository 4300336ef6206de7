# From the predicted documents of several recipes to tables and the report.

TABULATE = RESOLVER.add_rule("tabulate", reports.describe_tabulate, "{table}")
TABULATE_SEARCH = RESOLVER.add_rule("tabulate_search", reports.describe_tabulate, script="tabulate")
WRITE_REPORT = RESOLVER.add_rule("write_report", reports.describe_write_report)


rule tabulate:
    input:
        **TABULATE.track_inputs(
            predictions=reports.get_table_predictions,
            checks=reports.get_table_coverage_checks,
        ),
    output:
        table=PATHS.table,
    log:
        TABULATE.log,
    wildcard_constraints:
        table=match_any(PLAN.experiments),
    conda:
        "../../envs/models.yaml"
    resources:
        slots=1,
        mem_mb=TABULATE.get_memory_mb,
        runtime=TABULATE.get_runtime_minutes,
    params:
        settings=TABULATE.get_settings,
    script:
        "../scripts/tabulate.py"


use rule tabulate as tabulate_search with:
    input:
        **TABULATE_SEARCH.track_inputs(
            predictions=reports.get_table_predictions,
            checks=reports.get_table_coverage_checks,
        ),
    output:
        table=PATHS.search_table,
        best_sample=PATHS.best_sample,
    log:
        TABULATE_SEARCH.log,
    resources:
        slots=1,
        mem_mb=TABULATE_SEARCH.get_memory_mb,
        runtime=TABULATE_SEARCH.get_runtime_minutes,
    params:
        settings=TABULATE_SEARCH.get_settings,


rule write_report:
    input:
        **WRITE_REPORT.track_inputs(
            predictions=reports.get_report_predictions,
            histories=reports.get_report_histories,
            vectors=reports.get_report_vectors,
            thresholds=reports.get_report_thresholds,
            pdf_outcomes=reports.get_report_pdf_outcomes,
            tables=reports.get_report_tables,
        ),
    output:
        page=PATHS.report,
    log:
        WRITE_REPORT.log,
    conda:
        "../../envs/models.yaml"
    resources:
        slots=1,
        mem_mb=WRITE_REPORT.get_memory_mb,
        runtime=WRITE_REPORT.get_runtime_minutes,
    params:
        settings=WRITE_REPORT.get_settings,
    script:
        "../scripts/write_report.py"
