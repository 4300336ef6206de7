"""Planning the jobs from members to predicted documents, and from those to scores."""

from collections.abc import Iterable
from typing import Any

from scirel.core.errors import ScirelError
from scirel.workflow.jobs.prediction_files import PredictionFiles
from scirel.workflow.plan import Plan
from scirel.workflow.steps import datasets
from scirel.workflow.steps.job_spec import JobSpec
from scirel.workflow.steps.training import get_thresholds


def get_task(plan: Plan, recipe: str, set_name: str | None) -> str:
    """Return the `Task` value for `recipe` on the subset `set_name`, or under cross-validation if that is None."""
    if recipe not in plan.extractors:
        return "classification"
    dataset = plan.get_dataset(recipe)
    if set_name is None:
        subsets = list(dataset.get_subsets("train").values())
    else:
        subsets = [dataset.get_subsets(datasets.get_evaluation_split(plan, recipe, set_name))[set_name]]
    is_task7 = not plan.extractors[recipe].finds_terms and all(subset.has_task7_ids for subset in subsets)
    return "task7_extraction" if is_task7 else "extraction"


def locate_predictions(plan: Plan, recipe: str, set_name: str | None) -> PredictionFiles:
    """Return the files for `recipe` on the subset `set_name`, or under cross-validation if that is None."""
    paths = plan.paths
    if set_name is not None:
        gold = datasets.get_evaluation_documents(plan, recipe, set_name)
        predicted = [paths.predicted_documents.format(recipe=recipe, set=set_name)]
        members = paths.member_predictions.format(recipe=recipe, set=set_name)
    else:
        gold = datasets.get_training_documents(plan, recipe)
        predicted = _get_cv_documents(plan, recipe)
        members = paths.cv_member_predictions.format(recipe=recipe)
    return PredictionFiles(
        task=get_task(plan, recipe, set_name),
        schema=datasets.get_schema(plan, recipe),
        gold=gold,
        predicted=predicted,
        members=None if recipe in plan.extractors else members,
    )


def _get_cv_documents(plan: Plan, recipe: str) -> list[str]:
    if recipe not in plan.extractors:
        return [plan.paths.cv_documents.format(recipe=recipe)]
    return [plan.paths.fold_documents.format(recipe=recipe, fold=fold) for fold in range(plan.extractors[recipe].folds)]


def list_prediction_paths(prediction_files: Iterable[PredictionFiles]) -> list[str]:
    paths: list[str | None] = []
    for files in prediction_files:
        paths += [files["schema"], files["gold"], *files["predicted"], files["members"]]
    return list(dict.fromkeys(filter(None, paths)))


def get_member_scores(plan: Plan, recipe: str, set: str) -> list[str]:
    return [plan.paths.member_scores.format(recipe=part.name, set=set) for part in plan.get_parts(recipe)]


def get_test_predictions(plan: Plan, recipe: str) -> list[str]:
    return list_prediction_paths(_locate_test_predictions(plan, recipe).values())


def get_cv_predictions(plan: Plan, recipe: str) -> list[str]:
    return list_prediction_paths([locate_predictions(plan, recipe, None)])


def get_official_lines(plan: Plan, recipe: str) -> list[str]:
    """Return the official lines of an extractor for Task 7, so that they are written with its scores."""
    set_names = [name for name in plan.get_test_sets(recipe) if get_task(plan, recipe, name) == "task7_extraction"]
    return [plan.paths.prediction_lines.format(recipe=recipe, set=name) for name in set_names]


def get_scores(plan: Plan, recipe: str) -> str:
    return (plan.paths.scores if plan.get_test_sets(recipe) else plan.paths.cv_scores).format(recipe=recipe)


def get_tested_thresholds(plan: Plan, recipe: str) -> list[str]:
    """Under cross-validation there is no such file, since each fold has its own thresholds."""
    return get_thresholds(plan, recipe) if plan.get_test_sets(recipe) else []


def describe_data_job(plan: Plan, **settings: Any) -> JobSpec:
    """Describe a job that loads the dataset but no model."""
    return JobSpec(settings, 1000 + datasets.estimate_data_memory_mb(plan))


def describe_predict(plan: Plan, recipe: str) -> JobSpec:
    return describe_data_job(plan, weights=[part.weight for part in plan.get_parts(recipe)])


def describe_predict_folds(plan: Plan, recipe: str) -> JobSpec:
    parts = plan.get_parts(recipe)
    if len({part.recipe.folds for part in parts}) > 1:
        raise ScirelError(f"recipes.{recipe}.mix: cross-validation needs the same `folds` in every part.")
    file_counts = [part.recipe.folds * part.recipe.fold_members for part in parts]
    return describe_data_job(plan, weights=[part.weight for part in parts], file_counts=file_counts)


def describe_write_official_lines(plan: Plan) -> JobSpec:
    return JobSpec(memory_mb=500)


def describe_score(plan: Plan, recipe: str) -> JobSpec:
    return describe_data_job(plan, test_sets=_locate_test_predictions(plan, recipe))


def describe_cross_validate(plan: Plan, recipe: str) -> JobSpec:
    return describe_data_job(plan, cross_validation=locate_predictions(plan, recipe, None))


def describe_summarise(plan: Plan, recipe: str) -> JobSpec:
    fold_count = None if plan.get_test_sets(recipe) else plan.get_parts(recipe)[0].recipe.folds
    return JobSpec({"metadata": plan.get_run_metadata(recipe), "folds": fold_count}, memory_mb=500)


def _locate_test_predictions(plan: Plan, recipe: str) -> dict[str, PredictionFiles]:
    set_names = plan.get_dataset(recipe).get_test_sets(plan.get_training_set(recipe))
    if not set_names:
        raise ScirelError(f"`dataset.test` is empty. Ask for {plan.paths.cv_scores.format(recipe=recipe)}.")
    return {name: locate_predictions(plan, recipe, name) for name in set_names}
