from dataclasses import replace

import pytest
from support import get_term_texts, make_document, make_pair

from scirel.core.schema import Schema

HEAD_FIRST = "<e1>a</e1> and <e2>b</e2>"
TAIL_FIRST = "<e2>a</e2> and <e1>b</e1>"
NO_RELATION_LABELS = ["no_relation", "No relation", "NO-RELATION", "NA", "n/a", "none", "Other", "unrelated"]


def test_infer_predicts_direction_for_task8_labels():
    expected = Schema(["Cause(e1,e2)", "Cause(e2,e1)", "Other"], "predict", "Other")
    assert Schema.infer(["Cause(e2,e1)", "Other"]) == expected


def test_infer_merges_labels_that_differ_in_case_or_number_format():
    schema = Schema.infer(["use", "Use", "Use", "1", "1", "+1", "1.0", "-1"])
    assert schema.labels == ["-1", "1", "Use"]
    assert [schema.normalize_label(label) for label in ("USE", "1.00")] == ["Use", "1"]


@pytest.mark.parametrize("label", NO_RELATION_LABELS)
def test_infer_recognizes_conventional_no_relation_labels(label):
    schema = Schema.infer(["R(e1,e2)", f"{label}(e2,e1)"])
    assert schema.no_relation == label
    assert set(schema.labels) == {"R(e1,e2)", "R(e2,e1)", label}
    assert schema.normalize_label("no_relation") == label


@pytest.mark.parametrize(("configured", "expected"), [("", None), ("false", None), ("r", "R")])
def test_infer_lets_the_configured_no_relation_override_the_convention(configured, expected):
    schema = Schema.infer(["R", "none"], no_relation=configured)
    assert schema.no_relation == expected
    assert schema.normalize_label("none") == "none"


def test_infer_keeps_other_as_a_relation_beside_none():
    assert Schema.infer(["Other", "Other", "none", "none", "NA"]) == Schema(["none", "Other"], "given", "none")


def test_to_model_input_hides_a_direction_that_is_to_be_predicted():
    schema = Schema.infer(["R"], "predict")
    inputs = [schema.to_model_input(make_pair(sentence, "R")) for sentence in (HEAD_FIRST, TAIL_FIRST)]
    assert [get_term_texts(pair) for pair in inputs] == [("a", "b"), ("a", "b")]
    assert [pair.label for pair in inputs] == ["R(e1,e2)", "R(e2,e1)"]


def test_to_model_input_moves_a_given_direction_from_the_label_to_the_terms():
    labels = ["R(e2,e1)", "S(e1,e2)"]
    schema = Schema.infer(labels, "given")
    inputs = [schema.to_model_input(make_pair(HEAD_FIRST, label)) for label in labels]
    assert [(pair.label, pair.is_reversed) for pair in inputs] == [("R", True), ("S", False)]
    assert [schema.to_model_input(pair) for pair in inputs] == inputs


def test_get_label_permutations_swaps_directions_for_a_reversed_pair():
    pairs = [make_pair(HEAD_FIRST), make_pair(TAIL_FIRST)]
    assert Schema.infer(["R"], "predict").get_label_permutations(pairs) == [[0, 1], [1, 0]]


@pytest.mark.parametrize("configured", ["", "false"])
def test_from_documents_keeps_unlisted_pairs_unrelated_without_a_no_relation_label(configured):
    document = make_document("d", "[a] and [b]. NONE 1", "[c] and [d].")
    schema = Schema.from_documents([document], no_relation=configured)
    assert schema.labels == ["no_relation", "NONE(e1,e2)", "NONE(e2,e1)"]
    assert schema.no_relation == "no_relation"


@pytest.mark.parametrize(("flagged_count", "expected"), [(1, []), (2, ["USES"])])
def test_from_documents_makes_a_label_symmetric_only_if_most_relations_are(flagged_count, expected):
    document = make_document("d", *["[a] and [b]. USES 1"] * 3)
    relations = [
        replace(relation, symmetric=index < flagged_count) for index, relation in enumerate(document.relations)
    ]
    assert Schema.from_documents([replace(document, relations=tuple(relations))]).symmetric == expected
