import json

import pytest
from evaluation_support import make_classification_set
from hypothesis import given
from hypothesis import strategies as st
from support import EDGE_CASE_DIRECTORY, ROOT, make_pair, run_scirel

from scirel.core.errors import ScirelError
from scirel.core.files import read_jsonl
from scirel.core.schema import Schema
from scirel.evaluation.score_files import score_files
from scirel.formats.predictions import write_predictions
from scirel.formats.readers import read_pairs
from scirel.formats.rows import save_pairs
from scirel.formats.task7_lines import format_prediction_line

SUBTASK1_CASES = list(read_jsonl(ROOT / "tests/data/scorer-cases.jsonl"))
SUBTASK2_CASES = list(read_jsonl(ROOT / "tests/data/scorer-cases-2.jsonl"))
NO_RELATION_PATHS = [EDGE_CASE_DIRECTORY / f"no-relation.{name}.txt" for name in ("predictions", "key")]
RAW_LABELS = st.sampled_from(["R(e1,e2)", "r(e2,e1)", "S", "S (E2, E1)", "none", "None(e2,e1)"])


@pytest.fixture
def write_files(tmp_path):
    def write_predictions_and_key(predictions, key):
        for name, lines in (("predictions.txt", predictions), ("key.txt", key)):
            (tmp_path / name).write_text("\n".join(lines) + "\n", encoding="utf-8")
        return tmp_path / "predictions.txt", tmp_path / "key.txt"

    return write_predictions_and_key


def has_same_pairs(case):
    def collect_pairs(lines):
        return {line[line.index("(") :] for line in lines}

    return collect_pairs(case["predictions"]) == collect_pairs(case["key"])


def has_labels(case):
    return not all(line.startswith("ANY(") for line in case["predictions"])


def get_case_name(case):
    return case["case"]


@pytest.mark.parametrize("case", SUBTASK1_CASES, ids=get_case_name)
def test_score_files_agrees_with_the_official_scorer_on_subtask_1(case, write_files):
    scores = score_files(*write_files(case["predictions"], case["key"]))
    for name in ("macro_precision", "macro_recall", "official_f1", "micro_f1"):
        assert scores[name] == pytest.approx(case[name], abs=0.011), name


@pytest.mark.parametrize("case", SUBTASK2_CASES, ids=get_case_name)
def test_score_files_agrees_with_the_official_scorer_on_subtask_2_labels(case, write_files):
    scores = score_files(*write_files(case["predictions"], case["key"]))
    assert scores["official_f1"] == pytest.approx(case["official_f1"], abs=0.011)


@pytest.mark.parametrize("case", SUBTASK2_CASES, ids=get_case_name)
def test_score_files_agrees_with_the_official_scorer_on_subtask_2_pairs(case, write_files):
    """Labeled lines for exactly the key's pairs are subtask 1, which has no `extraction_f1`."""
    scores = score_files(*write_files(case["predictions"], case["key"]))
    expected = None if has_same_pairs(case) and has_labels(case) else case["extraction_f1"]
    assert scores.get("extraction_f1") == pytest.approx(expected, abs=0.011)


def test_score_files_ignores_case_spacing_and_a_bom(write_files):
    case = SUBTASK1_CASES[4]
    expected = score_files(*write_files(case["predictions"], case["key"]))
    irregular_lines = ["\ufeff", *(f"  {line.lower().replace(',', ' , ')}\t\r\n" for line in case["predictions"])]
    assert score_files(*write_files(irregular_lines, case["key"])) == expected


def test_score_files_needs_the_direction_and_omits_other_for_task_8(write_files):
    key = ["1\tCause(e1,e2)", "2\tCause(e2,e1)", "3\tOther", "4\tOther"]
    predictions = ["1\tCause(e1,e2)", "2\tCause(e1,e2)", "3\tCause(e1,e2)", "4\tOther"]
    scores = score_files(*write_files(predictions, key))
    assert scores["classes"].keys() == {"Cause"}
    assert (scores["macro_precision"], scores["macro_recall"], scores["mean_class_f1"]) == (33.33, 50, 40)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("USAEG(A.3,A.4)", "line 2: unknown label USAEG. Did you mean USAGE?"),
        ("TOPIC(a.1,a.2)", "line 2: the pair .* is repeated from line 1"),
        ("USAGE A.3 A.4", "line 2: expected a line such as"),
        ("(A.3,A.4)", "line 2: has no prediction"),
    ],
)
def test_score_files_names_an_invalid_line(line, message, write_files):
    with pytest.raises(ScirelError, match=f"predictions.txt, {message}"):
        score_files(*write_files(["USAGE(A.1,A.2)", line], ["USAGE(A.1,A.2)"]))


@pytest.mark.parametrize(
    ("predictions", "key", "expected"),
    [
        ("pred-sorted.csv", "key.csv", 100),
        ("pred-header.txt", "key-header.txt", 0),
        ("pred.tsv", "key.tsv", 100),
        ("pred.tsv", "key.csv", 100),
        ("no-relation.predictions.txt", "no-relation.key.txt", 0),
    ],
)
def test_score_files_aligns_rows_of_tables(predictions, key, expected):
    scores = score_files(EDGE_CASE_DIRECTORY / predictions, EDGE_CASE_DIRECTORY / key)
    assert scores["official_f1"] == scores["micro_f1"] == expected


def test_score_files_counts_no_relation_as_a_class_if_told_to():
    assert score_files(*NO_RELATION_PATHS, no_relation="")["micro_f1"] == 66.67


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx", ".jsonl", ".txt"])
@pytest.mark.parametrize("has_ids", [False, True])
def test_score_files_reads_every_output_format_of_predict(suffix, has_ids, tmp_path):
    labels = ["+1", "-1", "-ve", "=x"]
    key_path = tmp_path / "key.jsonl"
    predictions_path = tmp_path / f"predictions{suffix}"
    pairs = [make_pair(f"-<e1>a</e1> {label} <e2>b</e2>", label, id=f"{label}." if has_ids else "") for label in labels]
    save_pairs(key_path, pairs)
    write_predictions(predictions_path, [(pair, (pair.label, {})) for pair in read_pairs(key_path, None, None)][::-1])
    scores = score_files(predictions_path, key_path)
    assert (scores["official_f1"], list(scores["classes"])) == (100, labels)


@given(st.lists(st.tuples(RAW_LABELS, st.integers(0, 9)), min_size=2), st.sampled_from(["given", "predict", "none"]))
def test_score_files_agrees_with_the_pipeline(tmp_path_factory, rows, direction):
    pairs = [make_pair(f"<e1>a</e1> {index} <e2>b</e2>", label, id=str(index)) for index, (label, _) in enumerate(rows)]
    schema = Schema.infer([pair.label for pair in pairs], direction)
    labels = [schema.labels[index % len(schema.labels)] for _, index in rows]
    key_path = tmp_path_factory.getbasetemp() / "key.jsonl"
    predictions_path = tmp_path_factory.getbasetemp() / "predictions.txt"
    save_pairs(key_path, pairs)
    lines = [format_prediction_line(pair.id, label, schema.labels) for pair, label in zip(pairs, labels, strict=True)]
    predictions_path.write_text("\n".join(lines))
    expected = make_classification_set(pairs, labels, schema).evaluation.compute_score("official_f1")
    assert score_files(predictions_path, key_path)["official_f1"] == round(expected, 2)


def test_score_command_prints_json(write_files):
    case = SUBTASK1_CASES[3]
    output = run_scirel("score", *write_files(case["predictions"], case["key"]), "--json").stdout
    assert json.loads(output)["official_f1"] == case["official_f1"]


def test_score_command_names_a_missing_file():
    process = run_scirel("score", "absent.txt", NO_RELATION_PATHS[1])
    assert (process.returncode, process.stderr) == (1, "scirel: absent.txt: No such file or directory\n")


def test_score_command_names_the_no_relation_label():
    assert "`no_relation` means no relation" in run_scirel("score", *NO_RELATION_PATHS).stdout
