import re

import pytest
import yaml
from support import ROOT

from scirel.core.errors import ScirelError
from scirel.corpus import gensim_build
from scirel.workflow.plan import Plan
from scirel.workflow.steps import corpus, evaluation, graph, reports, training

TASK7_XML = str(ROOT / "sample/semeval2018-task7/1.1.text.xml")


def build_plan(**config):
    return Plan(config, ROOT)


DEFAULT_PLAN = build_plan()


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"membres": 5}, "unknown key `membres`. Did you mean `members`?"),
        ({"corpus": {"pdf_dir": "x"}}, "corpus: unknown key `pdf_dir`. Did you mean `pdf_dirs`?"),
        ({"members": 0}, "members: Input should be greater than 0, not 0."),
        ({"members": "many"}, "members: Input should be a valid integer"),
        ({"members": True}, "`members` cannot be true."),
        ({"device": "gpu"}, "device: Input should be 'auto', 'cpu' or 'cuda', not 'gpu'."),
        ({"mirror": "nowhere"}, "mirror: nowhere does not exist."),
        ({"recipes": {"mine": {"class_weights": 2}}}, "recipes.mine.class_weights: must be `auto` or a number"),
        ({"recipes": {"mine": {"family": "cnnn"}}}, "Did you mean `cnn`?"),
        ({"report": {"tables": "idea"}}, "report.tables: there is no `idea`. Did you mean `ideas`?"),
        ({"corpus": {"pdf_dirs": str(ROOT / "envs")}}, "holds no .pdf file."),
        ({"dataset": {"train": [TASK7_XML]}}, "must be followed by its relations file."),
        ({"recipes": {"paper": {"dropout": 1}}}, "recipes.paper.dropout: Input should be less than 1"),
        ({"recipes": {"paper": {"learning_rate": "nan"}}}, "recipes.paper.learning_rate: Input should be a finite"),
        ({"recipes": {"mine": {"filter": 9}}}, "recipes.mine: unknown key `filter`. Did you mean `filters`?"),
        ({"recipes": {"mine": {"base": "papr"}}}, "mine.base: there is no recipe `papr`. Did you mean `paper`?"),
        ({"recipes": {"a": {"base": "b"}, "b": {"base": "a"}}}, "is itself based on"),
        ({"recipes": {"mine": {"vectors": "acl100"}}}, "Did you mean `acl-100`?"),
        ({"recipes": {"mine": {"mix": {"paper": 1, "svm": 1}}}}, "every part must have the same `train`"),
        ({"recipes": {"extract": {"data": "scirec"}}}, "extract.data: there is no `scirec`. Did you mean `scierc`?"),
        ({"recipes": {"encoder": {"earlier": "subtask2"}}}, "recipes.encoder.earlier: there is no `subtask2`"),
        ({"search": {"space": {"dropout": {"log_uniform": [0, 1]}}}}, "search.space.dropout: must be"),
        ({"report": {"compare": "extract"}}, "an extractor can be compared only with extractors"),
    ],
)
def test_plan_names_the_invalid_key(config, message):
    with pytest.raises(ScirelError, match=re.escape(message)):
        build_plan(**config)


@pytest.mark.parametrize("table", DEFAULT_PLAN.table_titles)
def test_list_table_rows_refers_to_existing_recipes_and_rows(table):
    rows = reports.list_table_rows(DEFAULT_PLAN, table)
    assert {row.recipe for row in rows} <= set(DEFAULT_PLAN.registry.names)
    assert {(row.set, row.against) for row in rows if row.against} <= {(row.set, row.row) for row in rows}


def test_list_table_rows_omits_published_scores_on_other_data():
    assert any(row.paper for row in reports.list_table_rows(DEFAULT_PLAN, "ablation"))
    assert not any(row.paper for row in reports.list_table_rows(build_plan(sample=True), "ablation"))


@pytest.mark.parametrize("table", ["choices", "search"])
def test_list_table_rows_ignores_user_recipes_that_shadow_its_own(table):
    def list_recipes(plan):
        return [plan.get_recipe(row.recipe) for row in reports.list_table_rows(plan, table)]

    plan = build_plan(recipes={"start": {"filters": 5}, "search-1": {"filters": 5}})
    assert list_recipes(plan) == list_recipes(DEFAULT_PLAN)


def test_list_comparison_rows_rejects_recipes_with_no_common_set():
    with pytest.raises(ScirelError, match="no common test set"):
        reports.list_comparison_rows(build_plan(report={"recipe": "extract", "compare": "subtask2"}))


def test_settings_of_a_job_do_not_depend_on_keys_of_another_family():
    plan = build_plan(lowercase=False, recipes={"paper": {"filters": 7, "correct_margin": 1, "vectors": "none"}})
    expected = training.describe_train_member(DEFAULT_PLAN, "best-roberta")
    assert training.describe_train_member(plan, "best-roberta") == expected
    assert plan.get_run_metadata("best") == DEFAULT_PLAN.get_run_metadata("best")


def test_describe_tokenize_corpus_rejects_an_empty_corpus():
    with pytest.raises(ScirelError, match="corpus: with `anthology: false`, give"):
        corpus.describe_tokenize_corpus(build_plan(corpus={"anthology": False}), "")


def test_get_assets_of_an_encoder_needs_no_corpus():
    (asset,) = training.get_assets(build_plan(corpus={"anthology": False}), "best-minilm")
    assert asset.startswith("resources/encoders/")


@pytest.mark.parametrize(
    ("recipe", "set_name", "expected"),
    [
        ("paper", "1.1", "classification"),
        ("extract", "dev", "extraction"),
        ("subtask2", "2", "task7_extraction"),
        ("subtask2", None, "task7_extraction"),
    ],
)
def test_get_task_follows_the_recipe_and_the_dataset(recipe, set_name, expected):
    assert evaluation.get_task(DEFAULT_PLAN, recipe, set_name) == expected


def test_describe_train_extractor_rejects_intermediate_training_on_its_test_set():
    with pytest.raises(ScirelError, match="would see its test set"):
        training.describe_train_extractor(build_plan(recipes={"extract": {"earlier": "scierc"}}), "extract")


def test_describe_extract_fold_rejects_a_student():
    with pytest.raises(ScirelError, match="its teacher has seen every fold"):
        training.describe_extract_fold(DEFAULT_PLAN, "extract-small")


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({}, "name the directory of your papers"),
        ({"papers": str(ROOT / "envs")}, "envs holds no .pdf or .txt file"),
        ({"sample": True, "graph": {"recipe": "paper"}}, "`paper` finds no terms"),
    ],
)
def test_describe_extract_papers_rejects_an_impossible_graph(config, message):
    with pytest.raises(ScirelError, match=message):
        graph.describe_extract_papers(build_plan(**config), "0")


@pytest.mark.parametrize("name", ["models", "text"])
def test_conda_environment_has_the_locked_versions(name):
    locked = {line.split()[0] for line in (ROOT / "requirements.lock").read_text().splitlines()}
    assert set(yaml.safe_load((ROOT / f"envs/{name}.yaml").read_text())["dependencies"][-1]["pip"]) <= locked


def test_conda_environment_has_the_built_gensim_version():
    assert f"gensim={gensim_build.VERSION}" in (ROOT / "envs/text.yaml").read_text()
