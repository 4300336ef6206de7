"""Planning the jobs that train members and folds, and those that export a model."""

import math
from dataclasses import replace
from typing import Any

from scirel.config.recipes import NeuralRecipe, PretrainedRecipe
from scirel.core.errors import ScirelError
from scirel.datasets.spec import EXTRA_SPLIT, SPLITS, DatasetSpec
from scirel.training.distillation import SENTENCES_PER_SHARD
from scirel.workflow.plan import Plan
from scirel.workflow.steps.corpus import describe_tokenize_corpus
from scirel.workflow.steps.datasets import estimate_data_memory_mb, get_split_documents
from scirel.workflow.steps.job_spec import JobSpec, get_dotted_name

STUDENT_MINUTES_PER_SHARD = 10


def get_assets(plan: Plan, recipe: str) -> list[str]:
    """Return the asset paths of each part of `recipe` in turn, in the order of `Recipe.get_asset_names`."""
    return [path for part in plan.get_parts(recipe) for path in plan.get_asset_paths(part.recipe).values()]


def get_members(plan: Plan, recipe: str) -> list[str]:
    """Return the member directories of each part of `recipe` in turn."""
    paths = []
    for part in plan.get_parts(recipe):
        _check_supports_export(plan, part.name)
        paths += [plan.paths.member.format(recipe=part.name, member=index) for index in range(part.recipe.members)]
    return paths


def get_fold_scores(plan: Plan, recipe: str) -> list[str]:
    """Return the outputs of `train_fold` for each part of `recipe` in turn."""
    return [
        plan.paths.fold_scores.format(recipe=part.name, fold=fold, member=member)
        for part in plan.get_parts(recipe)
        for fold in range(part.recipe.folds)
        for member in range(part.recipe.fold_members)
    ]


def get_epoch_selection_folds(plan: Plan, recipe: str) -> list[str]:
    is_needed = plan.get_recipe(recipe).get_settings().get("stopping") == "cross_validated"
    return get_fold_scores(plan, recipe) if is_needed else []


def get_thresholds(plan: Plan, recipe: str) -> list[str]:
    return [plan.paths.thresholds.format(recipe=recipe)] if recipe in plan.extractors else []


def get_coverage_checks(plan: Plan, recipe: str) -> list[str]:
    """Scores and models depend on these, so the warning comes with each result but a new check retrains nothing."""
    return [plan.paths.vectors_coverage.format(embedding=name) for name in plan.get_embedding_names(recipe)]


def get_dev_documents(plan: Plan, recipe: str) -> list[str]:
    """Return the dev subsets if `recipe` uses them: for its thresholds, or for early stopping."""
    settings = plan.get_recipe(recipe)
    is_needed = recipe in plan.extractors or (isinstance(settings, NeuralRecipe) and settings.has_dev_split)
    return get_split_documents(plan, plan.get_data_name(recipe), "dev") if is_needed else []


def get_extra_documents(plan: Plan, recipe: str) -> list[str]:
    if plan.extractors[recipe].extra_pairs == "none":
        return []
    return get_split_documents(plan, plan.get_data_name(recipe), EXTRA_SPLIT)


def get_intermediate_documents(plan: Plan, recipe: str) -> list[str]:
    """Return every split of the dataset that the key `earlier` of `recipe` names."""
    dataset = _find_intermediate_dataset(plan, recipe)
    if not dataset:
        return []
    data = plan.get_recipe(recipe).get_settings()["earlier"]
    return [path for split in dataset.splits for path in get_split_documents(plan, data, split)]


def get_teacher_labels(plan: Plan, recipe: str) -> list[str]:
    student = plan.extractors[recipe]
    shard_count = math.ceil(student.teacher_sentences / SENTENCES_PER_SHARD) if student.teacher else 0
    return [plan.paths.teacher_labels.format(recipe=student.teacher, shard=shard) for shard in range(shard_count)]


def get_annotated_documents(plan: Plan, data: str) -> list[str]:
    return [path for split in SPLITS for path in get_split_documents(plan, data, split)]


def get_unlabeled_text(plan: Plan, recipe: str) -> str:
    return plan.paths.unlabeled_text.format(data=plan.get_data_name(recipe))


def describe_model_job(plan: Plan, recipe: str, **settings: Any) -> JobSpec:
    """Describe a job that runs the family of `recipe`, with `settings` besides the recipe's."""
    member_recipe = plan.get_recipe(recipe)
    is_large = isinstance(member_recipe, PretrainedRecipe)
    data_memory_mb = estimate_data_memory_mb(plan)
    return JobSpec(
        {"recipe": member_recipe.get_member_settings(), **settings},
        memory_mb=(12000 if is_large else 3000) + data_memory_mb,
        runtime_minutes=(240 if is_large else 10) * (1 + data_memory_mb // 200),
        families=[member_recipe.family],
    )


def _describe_training_job(plan: Plan, recipe: str, **settings: Any) -> JobSpec:
    dataset = _find_intermediate_dataset(plan, recipe)
    label_mapping = get_dotted_name(dataset.label_mapping) if dataset else None
    spec = describe_model_job(plan, recipe, seed=plan.config.seed, label_mapping=label_mapping, **settings)
    return replace(spec, entry_points=[label_mapping] if label_mapping else [])


def describe_train_member(plan: Plan, recipe: str) -> JobSpec:
    _check_supports_export(plan, recipe)
    return _describe_training_job(plan, recipe)


def describe_train_fold(plan: Plan, recipe: str) -> JobSpec:
    return _describe_training_job(plan, recipe, folds=plan.get_recipe(recipe).folds)


def describe_train_extractor(plan: Plan, recipe: str) -> JobSpec:
    spec = _describe_training_job(plan, recipe)
    distillation_minutes = STUDENT_MINUTES_PER_SHARD * len(get_teacher_labels(plan, recipe))
    return replace(spec, runtime_minutes=spec.runtime_minutes + distillation_minutes)


def describe_extract_fold(plan: Plan, recipe: str) -> JobSpec:
    extractor = plan.extractors[recipe]
    if extractor.teacher:
        raise ScirelError(f"`{recipe}` cannot be cross-validated: its teacher has seen every fold. Set `dataset.test`.")
    spec = _describe_training_job(plan, recipe, folds=extractor.folds, members=extractor.fold_members)
    return replace(spec, runtime_minutes=spec.runtime_minutes * extractor.fold_members)


def describe_choose_thresholds(plan: Plan, recipe: str) -> JobSpec:
    return describe_model_job(plan, recipe, seed=plan.config.seed)


def describe_choose_text(plan: Plan) -> JobSpec:
    spec = describe_tokenize_corpus(plan, "")
    return replace(spec, settings={}, memory_mb=3 * spec.memory_mb)


def describe_export_model(plan: Plan, recipe: str) -> JobSpec:
    parts = plan.get_parts(recipe)
    part_settings = [
        {"name": name, "weight": weight, "recipe": part.get_member_settings(), "member_count": part.members}
        for name, weight, part in parts
    ]
    is_large = any(isinstance(part.recipe, PretrainedRecipe) for part in parts)
    families = [part.recipe.family for part in parts]
    return JobSpec({"parts": part_settings}, memory_mb=6000 if is_large else 1000, families=families)


def describe_install_model(plan: Plan) -> JobSpec:
    return JobSpec()


def _check_supports_export(plan: Plan, name: str) -> None:
    recipe = plan.get_recipe(name)
    if not recipe.supports_export:
        cv_path = plan.paths.cv_scores.format(recipe=name)
        raise ScirelError(f"The {recipe.family} family runs under cross-validation only. Ask for {cv_path}.")


def _find_intermediate_dataset(plan: Plan, recipe: str) -> DatasetSpec | None:
    """Return None with the user's `dataset`, since a label mapping gives Task 7's labels."""
    data = plan.get_recipe(recipe).get_settings().get("earlier", "none")
    if data == plan.get_data_name(recipe):
        raise ScirelError(f"recipes.{recipe}.earlier: it trains on `{data}` anyway, and would see its test set.")
    return plan.datasets.get(data)
