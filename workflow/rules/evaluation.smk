# From any recipe's predicted documents to its scores.

SCORE = RESOLVER.add_rule("score", evaluation.describe_score, "{recipe}")
CROSS_VALIDATE = RESOLVER.add_rule("cross_validate", evaluation.describe_cross_validate, "{recipe}", script="score")
SUMMARISE_RECIPE = RESOLVER.add_rule("summarise_recipe", evaluation.describe_summarise, "{recipe}", script="summarise")
SUMMARISE = RESOLVER.add_rule("summarise", partial(evaluation.describe_summarise, recipe="paper"))


rule score:
    input:
        **SCORE.track_inputs(
            predictions=evaluation.get_test_predictions,
            lines=evaluation.get_official_lines,
            checks=training.get_coverage_checks,
        ),
    output:
        scores=PATHS.scores,
    log:
        SCORE.log,
    conda:
        "../../envs/models.yaml"
    resources:
        slots=1,
        mem_mb=SCORE.get_memory_mb,
        runtime=SCORE.get_runtime_minutes,
    params:
        settings=SCORE.get_settings,
    script:
        "../scripts/score.py"


use rule score as cross_validate with:
    input:
        **CROSS_VALIDATE.track_inputs(
            predictions=evaluation.get_cv_predictions,
            checks=training.get_coverage_checks,
        ),
    output:
        scores=PATHS.cv_scores,
    log:
        CROSS_VALIDATE.log,
    resources:
        slots=1,
        mem_mb=CROSS_VALIDATE.get_memory_mb,
        runtime=CROSS_VALIDATE.get_runtime_minutes,
    params:
        settings=CROSS_VALIDATE.get_settings,


rule summarise_recipe:
    input:
        **SUMMARISE_RECIPE.track_inputs(
            scores=evaluation.get_scores,
            schema=datasets.get_schema,
            vectors=training.get_coverage_checks,
            thresholds=evaluation.get_tested_thresholds,
        ),
    output:
        text=PATHS.scores_text,
    log:
        SUMMARISE_RECIPE.log,
    conda:
        "../../envs/models.yaml"
    resources:
        slots=1,
        mem_mb=SUMMARISE_RECIPE.get_memory_mb,
        runtime=SUMMARISE_RECIPE.get_runtime_minutes,
    params:
        settings=SUMMARISE_RECIPE.get_settings,
    script:
        "../scripts/summarise.py"


use rule summarise_recipe as summarise with:
    input:
        **SUMMARISE.track_inputs(
            scores=partial(evaluation.get_scores, recipe="paper"),
            schema=partial(datasets.get_schema, recipe="paper"),
            vectors=partial(training.get_coverage_checks, recipe="paper"),
            thresholds=partial(evaluation.get_tested_thresholds, recipe="paper"),
        ),
    output:
        text=PATHS.main_scores,
    log:
        SUMMARISE.log,
    resources:
        slots=1,
        mem_mb=SUMMARISE.get_memory_mb,
        runtime=SUMMARISE.get_runtime_minutes,
    params:
        settings=SUMMARISE.get_settings,
