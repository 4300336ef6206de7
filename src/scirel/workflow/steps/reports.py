"""Planning the tables, the search's table and the HTML report."""

from scirel.config.experiments import TableRow
from scirel.config.recipe_registry import SEARCH_BASE_RECIPE
from scirel.core.errors import ScirelError
from scirel.workflow.jobs.prediction_files import PredictionFiles
from scirel.workflow.plan import SEARCH_TABLE, Plan
from scirel.workflow.steps import training
from scirel.workflow.steps.datasets import estimate_data_memory_mb
from scirel.workflow.steps.evaluation import (
    describe_data_job,
    get_tested_thresholds,
    list_prediction_paths,
    locate_predictions,
)
from scirel.workflow.steps.job_spec import JobSpec

LARGE_CORPUS_EMBEDDING = "acl-large"  # its rows need `extra_text_dirs` from the user


def list_table_rows(plan: Plan, table: str) -> list[TableRow]:
    """Return the rows of `table` that the config can produce, under the registered names of their recipes."""
    has_large_corpus = bool(plan.corpus.embeddings[LARGE_CORPUS_EMBEDDING].extra_text_dirs)
    rows = []
    for row in _list_search_rows(plan) if table == SEARCH_TABLE else plan.experiments[table].rows:
        recipe = plan.registry.resolve_alias(row.recipe)
        dataset = plan.get_dataset(recipe)
        if row.set and row.set not in [*dataset.get_subsets("test"), *dataset.get_subsets("dev")]:
            raise ScirelError(f"tables/{table}.tsv is about the set `{row.set}`, and `dataset` replaces that.")
        updates: dict[str, str | None] = {"recipe": recipe}
        if not plan.pair_dataset.published_scores:  # the paper's scores are not comparable with other data
            updates |= {"paper": None, "paper_deviation": None}
        if has_large_corpus or LARGE_CORPUS_EMBEDDING not in plan.get_embedding_names(recipe):
            rows.append(row.model_copy(update=updates))
    return rows


def _list_search_rows(plan: Plan) -> list[TableRow]:
    base_row = TableRow(row="Base", recipe=SEARCH_BASE_RECIPE)
    samples = plan.registry.search_samples.items()
    return [base_row, *(TableRow(row=name, recipe=name, against=base_row.row, settings=keys) for name, keys in samples)]


def list_comparison_rows(plan: Plan) -> list[TableRow]:
    """Return the rows for `report.compare`: on the test sets that all recipes have, or else cross-validated."""
    report = plan.config.report
    if not report.compare:
        return []
    recipes = list(dict.fromkeys([report.recipe, *report.compare]))
    set_names: list[str | None] = [
        name
        for name in plan.get_test_sets(report.recipe)
        if all(name in plan.get_test_sets(other) for other in recipes)
    ]
    training_sets = {(plan.get_data_name(recipe), plan.get_training_set(recipe)) for recipe in recipes}
    if not set_names and len(training_sets) > 1:
        raise ScirelError("report.compare: recipes with no common test set must have the same `data` and `train`.")
    return [
        TableRow(row=recipe, recipe=recipe, set=set_name, against=None if recipe == report.recipe else report.recipe)
        for set_name in set_names or [None]
        for recipe in recipes
    ]


def _locate_row_predictions(plan: Plan, rows: list[TableRow]) -> list[PredictionFiles]:
    return [locate_predictions(plan, row.recipe, row.set) for row in rows]


def _locate_report_predictions(plan: Plan) -> dict[str, PredictionFiles]:
    recipe = plan.config.report.recipe
    by_test_set = {name: locate_predictions(plan, recipe, name) for name in plan.get_test_sets(recipe)}
    return by_test_set or {"cross-validation": locate_predictions(plan, recipe, None)}


def get_table_predictions(plan: Plan, table: str = SEARCH_TABLE) -> list[str]:
    return list_prediction_paths(_locate_row_predictions(plan, list_table_rows(plan, table)))


def get_table_coverage_checks(plan: Plan, table: str = SEARCH_TABLE) -> list[str]:
    rows = list_table_rows(plan, table)
    return sorted({path for row in rows for path in training.get_coverage_checks(plan, row.recipe)})


def get_report_predictions(plan: Plan) -> list[str]:
    compared = _locate_row_predictions(plan, list_comparison_rows(plan))
    return list_prediction_paths([*_locate_report_predictions(plan).values(), *compared])


def get_report_histories(plan: Plan) -> list[str]:
    """Return the members or folds of the first part of the report's recipe. An extractor's folds keep no history."""
    recipe = plan.config.report.recipe
    first_part = plan.get_parts(recipe)[0].name
    if plan.get_test_sets(recipe):
        return training.get_members(plan, first_part)
    return [] if recipe in plan.extractors else training.get_fold_scores(plan, first_part)


def get_report_vectors(plan: Plan) -> list[str]:
    return training.get_coverage_checks(plan, plan.config.report.recipe)


def get_report_thresholds(plan: Plan) -> list[str]:
    return get_tested_thresholds(plan, plan.config.report.recipe)


def get_report_pdf_outcomes(plan: Plan) -> list[str]:
    embeddings = plan.get_embedding_names(plan.config.report.recipe)
    uses_corpus = not all(map(plan.corpus.find_pretrained_vectors, embeddings))
    return [plan.paths.pdf_outcomes] if uses_corpus else []


def get_report_tables(plan: Plan) -> list[str]:
    return [plan.paths.table.format(table=table) for table in plan.config.report.tables]


def describe_tabulate(plan: Plan, table: str = SEARCH_TABLE) -> JobSpec:
    rows = list_table_rows(plan, table)
    return describe_data_job(
        plan,
        rows=[row.model_dump() for row in rows],
        row_predictions=_locate_row_predictions(plan, rows),
        search_base=plan.config.search.base if table == SEARCH_TABLE else None,
    )


def describe_write_report(plan: Plan) -> JobSpec:
    rows = list_comparison_rows(plan)
    settings = {
        "metadata": plan.get_run_metadata(plan.config.report.recipe),
        "predictions": _locate_report_predictions(plan),
        "table_titles": [plan.table_titles[table] for table in plan.config.report.tables],
        "rows": [row.model_dump() for row in rows],
        "row_predictions": _locate_row_predictions(plan, rows),
    }
    return JobSpec(settings, 1500 + estimate_data_memory_mb(plan))
