"""Tables, the report, the user's data and mixed families, through the workflow."""

import os
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import yaml
from support import Project, build_encoder

import scirel
from scirel.core.files import read_json
from scirel.embeddings.lexicon import Lexicon
from scirel.evaluation.score_files import score_files
from scirel.formats.rows import pair_to_opennre_row, save_pairs

pytestmark = pytest.mark.slow

MAIN_TARGET = "results/sample/ensemble_f1.txt"
REPORT_TARGET = "results/sample/report.html"
GLOVE_TEXT = "use 0.1 0.2 0.3\nof 0.3 0.1 0\n"


@pytest.fixture(scope="module")
def report_project(completed_project, linguistics, tmp_path_factory):
    """A project with the report of the tables `models` and `search`, and the scores of `submitted-entities`."""
    project = completed_project.clone(tmp_path_factory.mktemp("report") / "project")
    config = {
        "members": 1,
        "linguistics": linguistics,
        "recipes": {
            "paper": {"epochs": 3, "trees": 5, "hidden_units": 8},
            "cnn-1.1": {"base": "cnn-1.1", "folds": 2},
            "submitted-entities": {"base": "submitted-entities", "vectors": "general"},
        },
        "search": {"samples": 2, "folds": 2, "space": {"filters": [5, 9], "dropout": {"uniform": [0.1, 0.2]}}},
        "report": {"tables": ["models", "search"]},
    }
    project.run(REPORT_TARGET, "results/sample/recipes/submitted-entities/scores.json", config=config)
    return project


def format_marked_sentence(pair):
    templates = {pair.head: "<e1>{}</e1>", pair.tail: "<e2>{}</e2>"}
    return "".join(templates.get(span, "{}").format(text) for span, text in pair.split_at_terms())


def test_report_plans_no_table_by_default(project):
    assert "tabulate" not in project.count_planned_jobs(REPORT_TARGET)


def test_every_built_in_table_can_be_planned(project, linguistics):
    names = [path.stem for path in (project.directory / "experiments").glob("*.yaml")]
    targets = [f"results/sample/tables/{name}.tsv" for name in names]
    assert project.count_planned_jobs(*targets, config={"members": 1, "linguistics": linguistics})["tabulate"] == len(
        names
    )


def test_tabulate_computes_gains_over_the_baseline_row(report_project):
    table = pd.read_csv(report_project.results / "tables/models.tsv", sep="\t")
    assert list(table["recipe"]) == ["svm", "logistic", "forest", "lstm", "cnn-1.1"]
    assert list(table["gain"][:4]) == pytest.approx(list(table["score"][:4] - table["score"][4]), abs=0.02)


def test_tabulate_search_writes_the_best_sample(report_project):
    table = pd.read_csv(report_project.results / "tables/search.tsv", sep="\t")
    best_sample = yaml.safe_load((report_project.results / "tables/search_best.yaml").read_text())["recipes"][
        "searched"
    ]
    assert best_sample["dropout"] == table["dropout"][table["score"][1:].idxmax()]


def test_write_report_plots_each_table_and_the_learning_curves(report_project):
    assert (report_project.directory / REPORT_TARGET).read_text().count("<svg") == 3


def test_build_lexicon_has_lemmas_hypernyms_and_synonyms(report_project):
    lexicon = Lexicon.load(report_project.results / "linguistics/lexicon.json")
    expected = {"is": "be", "uses": "use", "corpora": "corpus", "trained": "train", "as": "as", "bleu": "bleu"}
    expected["has"] = "have"
    assert {word: lexicon.get_lemma(word) for word in expected} == expected
    assert lexicon.get_hypernym("parsers") == "program"
    assert "utilize" in lexicon.synonyms["use"]


def test_train_member_uses_the_cross_validated_epoch_count(report_project):
    record = read_json(report_project.results / "recipes/submitted-entities/members/0/member.json")
    assert len(record["history"]) == record["recipe"]["epochs"] <= 3


@pytest.fixture(scope="module")
def csv_project(sample, tmp_path_factory):
    """A project with the models of `fast` and `best`, trained on a CSV file, and its config."""
    project = Project.create(tmp_path_factory.mktemp("csv") / "project")
    sentences = [format_marked_sentence(pair) for pair in sample.pairs]
    table = pd.DataFrame({"sentence": sentences, "label": [pair.label for pair in sample.pairs]})
    table.to_csv(project.directory / "train.csv", index=False)
    (project.directory / "glove.txt").write_text(GLOVE_TEXT)
    build_encoder(project.directory / "bert", sentences, layers=19)
    config = {
        "sample": False,
        "members": 1,
        "dataset": {"train": ["train.csv"]},
        "corpus": {"vectors": "glove.txt"},
        # An untrained encoder learns in so few steps only when it is shallow, so only one part learns.
        "recipes": {
            "best-minilm": {"encoder": "bert", "dropped_layers": 17, "learning_rate": 0.01, "epochs": 15},
            "best-roberta": {"encoder": "bert", "epochs": 1},
        },
    }
    project.run("results/sample/recipes/fast/model", "results/sample/recipes/best/model", config=config)
    return project, config


@pytest.mark.parametrize("recipe", ["fast", "best"])
def test_recipe_learns_from_a_csv_file_without_downloads(recipe, csv_project, sample):
    project, _ = csv_project
    assert not (project.directory / "resources").exists()
    model = scirel.load(project.results / f"recipes/{recipe}/model")
    predictions = model.predict(map(format_marked_sentence, sample.pairs))
    matches = [prediction.label == pair.label for prediction, pair in zip(predictions, sample.pairs, strict=True)]
    assert np.mean(matches) > 0.45


def test_local_encoder_with_an_unchanged_mtime_reruns_training(csv_project, tmp_path):
    original, config = csv_project
    project = original.clone(tmp_path / "clone")
    target = "results/sample/recipes/best/model"
    assert project.count_planned_jobs(target, config=config) == {}
    weights_path = project.directory / "bert/model.safetensors"
    status = weights_path.stat()
    weights_path.write_bytes(weights_path.read_bytes()[:-4] + b"edit")
    os.utime(weights_path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert project.count_planned_jobs(target, config=config)["train_member"] == 3


@pytest.fixture(scope="module")
def mix_project(sample, tmp_path_factory):
    """A project with the user's data and the mix `both` of two families, and its test pairs."""
    project = Project.create(tmp_path_factory.mktemp("mix") / "project")
    pairs = [replace(pair, label="none") if pair.label == "TOPIC" else pair for pair in sample.pairs]
    save_pairs(project.directory / "train.jsonl", pairs[:150])
    save_pairs(project.directory / "held out.jsonl", pairs[150:])
    (project.directory / "glove.txt").write_text(GLOVE_TEXT)
    build_encoder(project.directory / "bert", [pair.text for pair in pairs])
    config = {
        "sample": False,
        "members": 1,
        "dataset": {"train": "train.jsonl", "test": "held out.jsonl", "direction": "predict", "no_relation": "none"},
        "corpus": {"vectors": "glove.txt"},
        "recipes": {"encoder": {"encoder": "bert", "epochs": 2}, "both": {"mix": {"paper": 1, "encoder": 2}}},
    }
    output = project.run("results/sample/recipes/both/scores.json", "results/sample/recipes/both/model", config=config)
    assert "of the terms' words have a vector" in output
    (project.directory / "bert").rename(project.directory / "moved")
    return project, pairs[150:]


def test_exported_mix_agrees_with_the_pipeline_without_its_encoder(mix_project):
    project, test_pairs = mix_project
    lines = (project.results / "recipes/both/predictions/held_out.txt").read_text().splitlines()
    predictions = scirel.load(project.results / "recipes/both/model").predict(map(pair_to_opennre_row, test_pairs))
    assert [prediction.label for prediction in predictions] == [line.split("\t")[1] for line in lines]
    assert sum(predictions[0].scores.values()) == pytest.approx(1, abs=1e-4)


def test_score_rule_omits_the_no_relation_label_as_score_files_does(mix_project):
    project, _ = mix_project
    scores = read_json(project.results / "recipes/both/scores.json")["held_out"]
    predictions_path = project.results / "recipes/both/predictions/held_out.txt"
    expected = score_files(predictions_path, project.directory / "held out.jsonl", "none")
    assert "none" not in scores["classes"]
    assert scores["official_f1"] == expected["official_f1"]


def test_run_handles_braces_invalid_rows_and_a_cross_validated_comparison(sample, tmp_path):
    project = Project.create(tmp_path / "braces")
    file_name = "{a} <b> {0}.jsonl"
    labels = {"USAGE": "{use}", "TOPIC": "NA"}
    save_pairs(
        project.directory / file_name, [replace(pair, label=labels.get(pair.label, "<TBD>")) for pair in sample.pairs]
    )
    project.append_line(file_name, '{"text": "unmarked"}')
    config = {
        "sample": False,
        "members": 1,
        "dataset": {"train": file_name, "direction": "predict"},
        "recipes": {"paper": {"vectors": "none", "stopping": "fixed", "train": "_a_b_0_"}, "short": {"epochs": 1}},
        "report": {"compare": "short"},
    }
    assert f"{file_name}, line 182: " in project.run(MAIN_TARGET, config=config, fails=True)

    config["dataset"]["skip_bad"] = True
    output = project.run(MAIN_TARGET, REPORT_TARGET, config=config)
    assert "The label `NA` is taken to mean no relation" in output
    assert re.search(r"Skipped 1 \w+ rows? of 181", output)
    assert "line 182" in (project.results / "datasets/_a_b_0_.train.skipped.txt").read_text()
    summary = (project.directory / MAIN_TARGET).read_text()
    assert "2-fold cross-validation: 180 examples" in summary
    assert "{use}" in summary
    page = (project.directory / REPORT_TARGET).read_text()
    assert "Recipes compared" in page
    assert "<td>short</td>" in page
    assert "&lt;TBD&gt;" in page
