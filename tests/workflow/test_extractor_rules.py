"""An extractor and the graph, through the workflow."""

import json
import re
import shutil
from dataclasses import replace

import pandas as pd
import pypdfium2
import pytest
import yaml
from support import Project, run_scirel

from scirel.core.files import read_json
from scirel.evaluation.score_files import score_files
from scirel.formats.annotations.brat import write_brat

PAPERS_DIRECTORY = "my {papers}"
GRAPH_TARGET = "results/sample/graph/index.html"
MODEL_TARGET = "results/sample/recipes/extract/model"
SCORES_TARGET = "results/sample/recipes/extract/scores.txt"
CONFIG = {"members": 1, "papers": PAPERS_DIRECTORY, "graph": {"shards": 1}}


@pytest.fixture(scope="module")
def extractor_run(tmp_path_factory):
    """A project in which `extract` has been scored and has built a graph, and the output of that run."""
    project = Project.create(tmp_path_factory.mktemp("extractor") / "project")
    papers = shutil.copytree(project.directory / "sample/pdfs", project.directory / PAPERS_DIRECTORY)
    (papers / "broken.pdf").write_text("<html>Not found</html>")
    (papers / "Zoë.txt").write_text("A note\rWe use a parser for word alignment.", encoding="utf-16")
    return project, project.run(SCORES_TARGET, GRAPH_TARGET, config=CONFIG)


@pytest.fixture(scope="module")
def trained_project(extractor_run):
    return extractor_run[0]


@pytest.fixture
def extractor_project(trained_project, tmp_path):
    """A copy of `trained_project` that the test may modify."""
    return trained_project.clone(tmp_path / "clone")


def read_tsv(path, **options):
    return pd.read_csv(path, sep="\t", **options)


def test_sample_extractor_learns_without_downloads(trained_project):
    assert not (trained_project.directory / "resources").exists()
    assert read_json(trained_project.results / "recipes/extract/scores.json")["test"]["term_f1"] > 30


def test_summarise_recipe_marks_the_selected_threshold(trained_project):
    threshold = read_json(trained_project.results / "recipes/extract/thresholds.json")["thresholds"]["relation"]
    assert f"{threshold} (chosen)" in (trained_project.directory / SCORES_TARGET).read_text()


def test_score_rule_agrees_with_score_files_for_an_extractor(trained_project):
    recipe_directory = trained_project.results / "recipes/extract"
    key_path = trained_project.results / "datasets/scierc/test.test.jsonl"
    expected = score_files(recipe_directory / "predictions/test.jsonl", key_path)
    assert expected.items() <= read_json(recipe_directory / "scores.json")["test"].items()


def test_build_graph_warns_of_unreadable_papers(extractor_run):
    _, output = extractor_run
    assert "1 of 6 papers could not be read" in output


def test_build_graph_lists_each_paper_with_its_outcome_and_title(trained_project):
    papers = read_tsv(trained_project.results / "graph/papers.tsv", index_col="paper")
    assert papers["outcome"]["broken"] == "corrupt"
    assert papers["outcome"].drop("broken").eq("ok").all()
    assert papers["title"]["Zoë"] == "A note"
    assert papers["title"].notna().sum() == 5


def test_build_graph_cites_the_page_of_each_sentence(trained_project):
    evidence = read_tsv(trained_project.results / "graph/evidence.tsv").dropna()
    assert len(evidence) > 3
    for row in evidence.itertuples():
        pdf = pypdfium2.PdfDocument(trained_project.directory / PAPERS_DIRECTORY / f"{row.paper}.pdf")
        page_letters = re.sub(r"\W", "", pdf[int(row.page) - 1].get_textpage().get_text_range())
        sentence_letters = re.sub(r"\W", "", row.sentence)
        assert sentence_letters[:15] in page_letters or sentence_letters[-15:] in page_letters, row


@pytest.mark.slow
def test_extract_command_agrees_with_extract_set(trained_project):
    key_path = trained_project.results / "datasets/scierc/test.test.jsonl"
    output = run_scirel("extract", trained_project.directory / MODEL_TARGET, key_path).stdout
    assert output == (trained_project.results / "recipes/extract/predictions/test.jsonl").read_text()


@pytest.mark.slow
def test_graph_command_agrees_with_build_graph(trained_project, tmp_path):
    documents_path = tmp_path / "documents.jsonl"
    papers = trained_project.directory / PAPERS_DIRECTORY
    run_scirel("extract", trained_project.directory / MODEL_TARGET, papers, "--out", documents_path)
    run_scirel("graph", documents_path, "--out", tmp_path / "graph")
    columns = ["head", "label", "tail"]
    expected = read_tsv(trained_project.results / "graph/relations.tsv")
    # In bfloat16, a score near the threshold depends on the batch.
    confident_edges = set(expected[expected["score"] > expected["score"].median()][columns].itertuples(index=False))
    assert confident_edges
    assert confident_edges <= set(read_tsv(tmp_path / "graph/relations.tsv")[columns].itertuples(index=False))


@pytest.mark.slow
def test_train_extractor_does_not_depend_on_the_core_count(trained_project, extractor_project):
    member = "results/sample/recipes/extract/members/0"
    shutil.rmtree(extractor_project.directory / member)
    extractor_project.run(member, "--cores", "1", config=CONFIG)
    expected = (trained_project.directory / member / "weights.safetensors").read_bytes()
    assert (extractor_project.directory / member / "weights.safetensors").read_bytes() == expected


@pytest.mark.slow
def test_stylesheet_edit_reruns_only_build_graph(extractor_project):
    (stylesheet,) = extractor_project.directory.glob("src/scirel/graph/**/*.css")
    extractor_project.append_line(stylesheet, "p { color: red }")
    assert extractor_project.count_planned_jobs(GRAPH_TARGET, config=CONFIG) == {"build_graph": 1}


@pytest.mark.slow
def test_new_paper_reruns_only_its_shard(extractor_project):
    config = CONFIG | {"graph": {"shards": 3}}
    extractor_project.run(GRAPH_TARGET, config=config)
    (extractor_project.directory / PAPERS_DIRECTORY / "new.txt").write_text("We use a tagger for search.")
    expected = {"read_papers": 1, "extract_papers": 1, "build_graph": 1}
    assert extractor_project.count_planned_jobs(GRAPH_TARGET, config=config) == expected


@pytest.mark.slow
def test_decoder_edit_reruns_the_predictions_of_an_extractor(extractor_project):
    extractor_project.edit_functions("src/scirel/inference/decoding.py")
    assert extractor_project.count_planned_jobs(SCORES_TARGET, config=CONFIG)["extract_set"] == 1


@pytest.mark.slow
def test_report_of_an_extractor_has_its_search_and_paired_gains(extractor_project):
    config = CONFIG | {
        "recipes": {"short": {"base": "extract", "epochs": 1}},
        "search": {"base": "short", "samples": 1, "folds": 2, "space": {"dropout": [0.3]}},
        "report": {"recipe": "extract", "compare": "short", "tables": "search"},
    }
    extractor_project.run("results/sample/report.html", config=config)
    best_sample = yaml.safe_load((extractor_project.results / "tables/search_best.yaml").read_text())
    assert best_sample == {"recipes": {"searched": {"base": "short", "dropout": 0.3}}}
    page = (extractor_project.results / "report.html").read_text()
    assert "Random search" in page
    assert "Relations by label" in page
    assert re.search(r"<td>short</td><td>relation f1</td>.*?<td>[+-][\d.]+ \(\S+ to \S+\)</td>", page)


@pytest.mark.slow
def test_subtask2_writes_official_lines_that_give_its_scores(extractor_project):
    config = CONFIG | {"recipes": {"subtask2": {"epochs": 2}}}
    extractor_project.run("results/sample/recipes/subtask2/scores.txt", config=config)
    recipe_directory = extractor_project.results / "recipes/subtask2"
    assert "Term F1" not in (recipe_directory / "scores.txt").read_text()
    key_path = extractor_project.directory / "sample/semeval2018-task7/keys.test.1.1.txt"
    expected = score_files(recipe_directory / "predictions/test.txt", key_path)
    assert expected.items() <= read_json(recipe_directory / "scores.json")["test"].items()


@pytest.mark.slow
def test_tabulate_agrees_with_cross_validate_for_subtask2(extractor_project):
    experiment = {
        "title": "Small",
        "recipes": {"after": {"base": "subtask2", "earlier": "scierc"}},
        "rows": [{"row": "A", "recipe": "subtask2"}, {"row": "B", "recipe": "after", "against": "A"}],
    }
    (extractor_project.directory / "experiments/small.yaml").write_text(json.dumps(experiment))
    config = CONFIG | {"recipes": {"subtask2": {"epochs": 1, "folds": 2}}}
    extractor_project.run("results/sample/tables/small.tsv", "results/sample/recipes/subtask2/cv.json", config=config)
    table = read_tsv(extractor_project.results / "tables/small.tsv")
    scores = read_json(extractor_project.results / "recipes/subtask2/cv.json")
    assert table["metric"].tolist() == ["extraction_f1", "official_f1"] * 2
    assert table["gain"].notna().tolist() == [False, False, True, True]
    assert table["score"][:2].tolist() == [scores["extraction_f1"], scores["official_f1"]]


@pytest.mark.slow
def test_larger_student_reuses_the_labeled_shards(extractor_project):
    target = "results/sample/recipes/student/scores.txt"
    student = {"base": "extract", "epochs": 1, "teacher": "extract", "teacher_sentences": 4000}
    config = CONFIG | {"recipes": {"student": student}}
    extractor_project.run(target, config=config)
    assert len((extractor_project.results / "recipes/extract/labelled/0.jsonl").read_text().splitlines()) > 10
    student["teacher_sentences"] = 6000
    assert extractor_project.count_planned_jobs(target, config=config)["label_text"] == 1


@pytest.mark.slow
def test_brat_directory_trains_an_extractor_and_a_classifier(sample, tmp_path):
    project = Project.create(tmp_path / "brat")
    documents = [replace(document, complete=True) for document in sample.documents]
    write_brat(project.directory / "train", documents[:24])
    write_brat(project.directory / "dev", documents[24:])
    project.append_line(next(project.directory.glob("train/*.ann")), "A1\tNegated T1")
    recipes = {"paper": {"vectors": "none", "epochs": 2}, "extract": {"epochs": 2, "folds": 2}}
    config = {"sample": False, "members": 1, "dataset": {"train": "train", "dev": "dev"}, "recipes": recipes}
    output = project.run(*(f"results/sample/recipes/{name}/scores.txt" for name in recipes), config=config)
    assert "cannot learn from 1 attribute" in output
    assert "extract, cross-validated: term F1" in output
    assert "without `no_relation`" in output
    assert "2-fold cross-validation: 24 documents" in (project.directory / SCORES_TARGET).read_text()
