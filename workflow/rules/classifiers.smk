# Pair classifiers: from documents to members, and from those to predicted documents.

TRAIN_MEMBER = RESOLVER.add_rule("train_member", training.describe_train_member, "{recipe}/{member}")
SCORE_MEMBERS = RESOLVER.add_rule("score_members", training.describe_model_job, "{recipe}/{set}")
PREDICT = RESOLVER.add_rule("predict", evaluation.describe_predict, "{recipe}/{set}")
TRAIN_FOLD = RESOLVER.add_rule("train_fold", training.describe_train_fold, "{recipe}/{fold}.{member}")
PREDICT_FOLDS = RESOLVER.add_rule("predict_folds", evaluation.describe_predict_folds, "{recipe}")

NEURAL_CLASSIFIERS = [name for name, recipe in PLAN.registry.recipes.items() if isinstance(recipe, NeuralPairRecipe)]


rule train_member:
    input:
        **TRAIN_MEMBER.track_inputs(
            assets=training.get_assets,
            schema=datasets.get_schema,
            documents=datasets.get_training_documents,
            dev=training.get_dev_documents,
            intermediate=training.get_intermediate_documents,
            folds=training.get_epoch_selection_folds,
        ),
    output:
        directory=directory(PATHS.member),
    log:
        TRAIN_MEMBER.log,
    wildcard_constraints:
        recipe=CLASSIFIER_PATTERN,
    conda:
        "../../envs/models.yaml"
    resources:
        gpu=GPUS_PER_JOB,
        slots=1,
        mem_mb=TRAIN_MEMBER.get_memory_mb,
        runtime=TRAIN_MEMBER.get_runtime_minutes,
    params:
        settings=TRAIN_MEMBER.get_settings,
    script:
        "../scripts/train_member.py"


rule score_members:
    input:
        **SCORE_MEMBERS.track_inputs(
            assets=training.get_assets,
            schema=datasets.get_schema,
            members=training.get_members,
            documents=datasets.get_evaluation_documents,
        ),
    output:
        scores=PATHS.member_scores,
    log:
        SCORE_MEMBERS.log,
    wildcard_constraints:
        recipe=CLASSIFIER_PATTERN,
        set=match_any(PLAN.pair_dataset.get_subsets("test")),
    conda:
        "../../envs/models.yaml"
    resources:
        gpu=GPUS_PER_JOB,
        slots=1,
        mem_mb=SCORE_MEMBERS.get_memory_mb,
        runtime=SCORE_MEMBERS.get_runtime_minutes,
    params:
        settings=SCORE_MEMBERS.get_settings,
    script:
        "../scripts/score_members.py"


rule predict:
    input:
        **PREDICT.track_inputs(
            schema=datasets.get_schema,
            documents=datasets.get_evaluation_documents,
            training_documents=datasets.get_training_documents,
            member_scores=evaluation.get_member_scores,
        ),
    output:
        documents=PATHS.predicted_documents,
        members=PATHS.member_predictions,
        lines=PATHS.prediction_lines,
    log:
        PREDICT.log,
    wildcard_constraints:
        recipe=CLASSIFIER_PATTERN,
        set=match_any(PLAN.pair_dataset.get_subsets("test")),
    conda:
        "../../envs/models.yaml"
    resources:
        slots=1,
        mem_mb=PREDICT.get_memory_mb,
        runtime=PREDICT.get_runtime_minutes,
    params:
        settings=PREDICT.get_settings,
    script:
        "../scripts/predict.py"


rule train_fold:
    input:
        **TRAIN_FOLD.track_inputs(
            assets=training.get_assets,
            schema=datasets.get_schema,
            documents=datasets.get_training_documents,
            dev=training.get_dev_documents,
            intermediate=training.get_intermediate_documents,
        ),
    output:
        scores=PATHS.fold_scores,
    log:
        TRAIN_FOLD.log,
    wildcard_constraints:
        recipe=match_any(NEURAL_CLASSIFIERS),
    conda:
        "../../envs/models.yaml"
    resources:
        gpu=GPUS_PER_JOB,
        slots=1,
        mem_mb=TRAIN_FOLD.get_memory_mb,
        runtime=TRAIN_FOLD.get_runtime_minutes,
    params:
        settings=TRAIN_FOLD.get_settings,
    script:
        "../scripts/train_fold.py"


# A separate rule, so that a profile's GPU settings for `train_fold` do not apply to it.
use rule train_fold as fit_baseline_fold with:
    wildcard_constraints:
        recipe=match_any(name for name in PLAN.classifiers if name not in NEURAL_CLASSIFIERS),
    resources:
        gpu=0,
        slots=1,
        mem_mb=TRAIN_FOLD.get_memory_mb,
        runtime=TRAIN_FOLD.get_runtime_minutes,


rule predict_folds:
    input:
        **PREDICT_FOLDS.track_inputs(
            schema=datasets.get_schema,
            documents=datasets.get_training_documents,
            fold_scores=training.get_fold_scores,
        ),
    output:
        documents=PATHS.cv_documents,
        members=PATHS.cv_member_predictions,
    log:
        PREDICT_FOLDS.log,
    wildcard_constraints:
        recipe=CLASSIFIER_PATTERN,
    conda:
        "../../envs/models.yaml"
    resources:
        slots=1,
        mem_mb=PREDICT_FOLDS.get_memory_mb,
        runtime=PREDICT_FOLDS.get_runtime_minutes,
    params:
        settings=PREDICT_FOLDS.get_settings,
    script:
        "../scripts/predict_folds.py"
