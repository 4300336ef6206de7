"""The tiny models that were saved in each format, which every later release must load, and `scirel predict`."""

import json
import subprocess
import sys
from dataclasses import replace

import pandas as pd
import pytest
import torch
from model_support import (
    CNN_FORMAT_1,
    ENCODER_FORMAT_1,
    ENCODER_FORMAT_2,
    EXTRACTOR_FORMAT_2,
    load_expected_rows,
)
from support import run_scirel

import scirel
from scirel.formats.documents import load_documents

SENTENCES = [row["text"] for row in load_expected_rows(CNN_FORMAT_1)]
ROW = {"sentence": "We use a parser for alignment.", "head": "parser", "tail": "alignment"}


@pytest.fixture(scope="module")
def cnn():
    return scirel.load(CNN_FORMAT_1)


@pytest.fixture
def invalid_input_path(tmp_path):
    (tmp_path / "a.txt").write_text(f"{SENTENCES[0]}\n" * 600 + "unmarked\n")
    return tmp_path / "a.txt"


@pytest.mark.parametrize("directory", [CNN_FORMAT_1, ENCODER_FORMAT_1, ENCODER_FORMAT_2], ids=lambda path: path.name)
def test_predict_reproduces_the_saved_scores(directory):
    predictions = scirel.load(directory).predict(iter(SENTENCES))
    for prediction, row in zip(predictions, load_expected_rows(directory), strict=True):
        assert prediction.label == row["prediction"]
        assert prediction.scores == pytest.approx(row["scores"], abs=1e-5)


def test_extract_reproduces_the_saved_annotations():
    expected_documents = load_documents(EXTRACTOR_FORMAT_2.with_suffix(".jsonl"))
    predicted_documents = scirel.load(EXTRACTOR_FORMAT_2).extract([document.text for document in expected_documents])
    for predicted, expected in zip(predicted_documents, expected_documents, strict=True):
        annotation_pairs = zip(predicted.terms + predicted.relations, expected.terms + expected.relations, strict=True)
        for annotation, expected_annotation in annotation_pairs:
            assert annotation.score == pytest.approx(expected_annotation.score, abs=2e-4)
            assert replace(annotation, score=expected_annotation.score) == expected_annotation


def test_predict_accepts_a_row(cnn):
    assert cnn.predict(ROW) == cnn.predict(SENTENCES[0])


def test_predict_accepts_a_data_frame_with_missing_values(cnn):
    assert cnn.predict(pd.DataFrame([ROW | {"doc": None, "label": float("nan")}])) == [cnn.predict(ROW)]


def test_predict_accepts_an_empty_list(cnn):
    assert cnn.predict([]) == []


def test_predict_names_the_invalid_input(cnn):
    with pytest.raises(scirel.ScirelError, match=r"input 2: .*the terms"):
        cnn.predict([SENTENCES[0], "unmarked"])


def test_predict_rejects_an_extractor():
    with pytest.raises(scirel.ScirelError, match=r"is an extractor. Use `extract`"):
        scirel.load(EXTRACTOR_FORMAT_2).predict(SENTENCES[0])


def test_extract_rejects_a_classifier(cnn):
    with pytest.raises(scirel.ScirelError, match="Use `predict`"):
        cnn.extract("A parser.")


@pytest.mark.parametrize("directory", [CNN_FORMAT_1, ENCODER_FORMAT_1], ids=["cnn", "encoder"])
def test_predict_does_not_depend_on_the_thread_count(directory):
    model = scirel.load(directory)
    predictions = {}
    for thread_count in (3, 1):  # the suite's own count comes last
        torch.set_num_threads(thread_count)
        predictions[thread_count] = model.predict(SENTENCES * 100)
        assert torch.get_num_threads() == thread_count
    assert predictions[3] == predictions[1]


def test_importing_the_pipelines_loads_no_runtime():
    modules = "inference.model inference.pipelines.extraction inference.backends.devices training.distillation"
    imports = ", ".join(f"scirel.{name}" for name in [*modules.split(), "training.folds", "cli.extract"])
    program = f"import sys, {imports}; print(sys.modules.keys() & {{'torch', 'transformers'}})"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"


@pytest.mark.slow
def test_predict_command_streams_from_standard_input_to_standard_output():
    table = pd.DataFrame({"text": SENTENCES * 200, "index": range(600)}).to_csv(index=False)
    rows = [json.loads(line) for line in run_scirel("predict", CNN_FORMAT_1, "-", input=table).stdout.splitlines()]
    expected_labels = [row["prediction"] for row in load_expected_rows(CNN_FORMAT_1)] * 200
    assert [(int(row["index"]), row["prediction"]) for row in rows] == list(enumerate(expected_labels))


def test_predict_command_reports_an_invalid_row_before_any_output(invalid_input_path):
    process = run_scirel("predict", CNN_FORMAT_1, invalid_input_path)
    assert (process.returncode, process.stdout) == (1, "")
    assert "line 601" in process.stderr


@pytest.mark.slow
def test_predict_command_lists_the_rows_that_it_skips(invalid_input_path, tmp_path):
    process = run_scirel("predict", CNN_FORMAT_1, invalid_input_path.name, "--skip-bad", "--out", "b.csv", cwd=tmp_path)
    assert process.returncode == 0
    assert len(pd.read_csv(tmp_path / "b.csv")) == 600
    assert "line 601" in (tmp_path / "b.csv.skipped.txt").read_text()


def test_predict_command_never_overwrites_its_input(tmp_path):
    path = tmp_path / "a.txt"
    path.write_text(SENTENCES[0])
    assert "is also an input" in run_scirel("predict", CNN_FORMAT_1, path, "--out", path).stderr
    assert path.read_text() == SENTENCES[0]
