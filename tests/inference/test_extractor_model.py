"""A tiny extractor that is trained on synthetic sentences, through `Model`, `scirel extract` and spaCy."""

import json
import shutil
import subprocess
import sys
import tracemalloc

import pandas as pd
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from model_support import DEVICE, DOCUMENT_SCHEMA, DOCUMENTS, SENTENCE, make_extractor_family, save_member
from support import ROOT, run_scirel

import scirel
from scirel.core.document import Document, Term
from scirel.evaluation.extraction import evaluate_extraction
from scirel.inference.pipelines.extraction import load_extraction_pipeline
from scirel.training.data import TrainingData
from scirel.training.export import TrainedPart, export_model
from scirel.training.extractor import fit_extractor
from scirel.training.thresholds import tune_thresholds

TERMLESS_SENTENCE = ", ; " * 5 + "\n\n"  # it has no candidate span, so the output stays small
SENTENCE_COUNTS = (2100, 8400)  # both are several chunks of passages
PEAK_MEMORY_PROGRAM = f"""
import re, sys, scirel
model = scirel.load(sys.argv[1])
for sentence_count in {SENTENCE_COUNTS}:
    model.extract({TERMLESS_SENTENCE!r} * sentence_count)
    print(re.search(r"VmHWM:\\s*(\\d+) kB", open("/proc/self/status").read())[1])
"""


@pytest.fixture(scope="module")
def model_directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("extractor")
    family = make_extractor_family()
    member_directories = []
    for member_index in range(2):
        member, _ = fit_extractor(family, TrainingData(DOCUMENTS), [0, member_index], DEVICE)
        member_directories.append(save_member(member, directory / str(member_index)))
    pipeline = load_extraction_pipeline(family.recipe, family.schema, family.assets, member_directories, DEVICE)
    metadata = {"thresholds": tune_thresholds(pipeline, DOCUMENTS).thresholds}
    export_model(directory / "model", [TrainedPart("extract", 1, family, member_directories)], metadata)
    return directory / "model"


@pytest.fixture(scope="module")
def model(model_directory):
    return scirel.load(model_directory, DEVICE)


@pytest.fixture(scope="module")
def predicted_documents(model):
    return model.extract([document.text for document in DOCUMENTS])


def list_triples(document):
    return [(head.text, relation.label, tail.text) for head, relation, tail in document.linked()]


@pytest.mark.parametrize("metric_name", ["term_f1", "strict_relation_f1"])
def test_extract_reproduces_the_training_annotations(metric_name, predicted_documents):
    assert evaluate_extraction(DOCUMENTS, predicted_documents, DOCUMENT_SCHEMA).compute_score(metric_name) > 95


def test_extract_gives_probabilities_as_scores(predicted_documents):
    scores = [item.score for document in predicted_documents for item in (*document.terms, *document.relations)]
    assert 0 < min(scores) <= max(scores) <= 1


def test_extract_applies_the_threshold_argument(model):
    assert [len(model.extract(SENTENCE, threshold=threshold).relations) for threshold in (None, 1)] == [1, 0]


def test_extract_keeps_input_terms_unchanged(model):
    terms = (Term("b", 4, 10, "Custom"), Term("a", 23, 28))  # the second ends inside a word
    predicted = model.extract(Document("x", "For search, we use the parser.", terms), keep_terms=True)
    assert predicted.terms == terms
    assert list_triples(predicted) == [("parse", "USED-FOR", "search")]


def test_extract_uses_only_the_listed_terms(model):
    predicted = model.extract(f"{SENTENCE} We use a tagger for search.", terms=["search", "taggers"])
    assert len(predicted.terms) == 2
    assert list_triples(predicted) == [("tagger", "USED-FOR", "search")]


@given(st.text(" \n\r\t🙂é\u0301\0\ud800.", max_size=8), st.sampled_from([" ", "  ", "\n", "\xa0"]))
def test_extract_gives_offsets_into_the_unmodified_text(model, prefix, space):
    text = f"{prefix}\n\n{SENTENCE.replace(' ', space)}"
    predicted = model.extract(text)
    assert predicted.text == text
    assert ("parser", "USED-FOR", f"word{space}alignment") in list_triples(predicted)


def test_extract_gives_an_empty_document_for_blank_text(model):
    predicted = model.extract(["", SENTENCE, " \n"])
    assert [(document.text, len(document.terms)) for document in predicted] == [("", 0), (SENTENCE, 2), (" \n", 0)]


@pytest.mark.slow
def test_extract_reads_a_line_without_a_full_stop_to_its_end(model):
    predicted = model.extract("we use a parser for search and " * 3300, terms=["parser", "search"], threshold=0)
    assert len(predicted.terms) == 6600
    assert max(head.start for head, _, _ in predicted.linked()) > 100_000


@pytest.mark.slow
def test_extract_python_memory_does_not_grow_with_document_length(model):
    peak_bytes = []
    for sentence_count in SENTENCE_COUNTS:
        text = TERMLESS_SENTENCE * sentence_count
        tracemalloc.start()
        model.extract(text)
        peak_bytes.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peak_bytes[1] < 1.5 * peak_bytes[0]


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc/self/status")
def test_extract_resident_memory_does_not_grow_with_document_length(model_directory):
    """tracemalloc does not see tensors. Retaining the encodings of the additional sentences would take over 500 MB."""
    output = subprocess.check_output([sys.executable, "-c", PEAK_MEMORY_PROGRAM, model_directory], text=True)
    short_peak_kb, long_peak_kb = map(int, output.split())
    assert long_peak_kb - short_peak_kb < 50_000


@pytest.mark.slow
def test_extract_does_not_import_transformers(model_directory):
    program = "import sys, scirel; scirel.load(sys.argv[1]).extract('A parser.'); print('transformers' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program, model_directory], text=True) == "False\n"


@pytest.mark.slow
def test_extract_command_continues_after_an_unreadable_file(model_directory, tmp_path):
    input_directory = tmp_path / "inputs"
    input_directory.mkdir()
    (input_directory / "a.txt").write_text(f"First.\r\n{SENTENCE}", newline="")
    (input_directory / "bad.pdf").write_text("not a PDF")
    shutil.copy(ROOT / "sample/pdfs/recipe-parsing.pdf", input_directory)
    process = run_scirel("extract", model_directory, input_directory, "--out", tmp_path / "out.csv")
    assert process.returncode == 1
    assert "bad.pdf: corrupt" in process.stderr
    table = pd.read_csv(tmp_path / "out.csv")
    assert set(table["document"]) == {"a", "recipe-parsing"}
    rows = table[["head", "label", "tail", "sentence"]].values.tolist()
    assert ["parser", "USED-FOR", "word alignment", SENTENCE] in rows


@pytest.mark.slow
def test_extract_command_reads_standard_input(model_directory):
    terms = json.loads(run_scirel("extract", model_directory, "-", input=SENTENCE).stdout)["terms"]
    assert [(term["start"], term["end"], term["type"]) for term in terms] == [(9, 15, "Method"), (20, 34, "Task")]


@pytest.mark.slow
def test_extract_command_writes_task7_lines(model_directory, tmp_path):
    xml = '<text id="X">For <entity id="X.1">search</entity>, we use the <entity id="X.2">parser</entity>.</text>'
    (tmp_path / "a.xml").write_text(xml)
    run_scirel("extract", model_directory, tmp_path / "a.xml", "--keep-terms", "--out", tmp_path / "a.txt")
    assert (tmp_path / "a.txt").read_text() == "USED-FOR(X.1,X.2,REVERSE)\n"


def test_spacy_component_sets_annotations_that_survive_serialization(model_directory):
    nlp = spacy.blank("en")
    nlp.add_pipe("scirel", config={"model": str(model_directory)})
    _, doc = nlp.pipe(["", SENTENCE])
    doc = spacy.tokens.Doc(nlp.vocab).from_bytes(doc.to_bytes())
    spans = [(span.text, span.label_) for span in doc.spans["scirel"]]
    assert spans == [("parser", "Method"), ("word alignment", "Task")]
    triples = [(relation.head.text, relation.label, relation.tail.text) for relation in doc._.relations]
    assert triples == [("parser", "USED-FOR", "word alignment")]
