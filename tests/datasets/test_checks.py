from dataclasses import replace

from support import make_document, make_pair

from scirel.core.document import Relation
from scirel.core.schema import Schema
from scirel.datasets.checks import check_test_set, compute_term_coverage, warn_of_cross_sentence_relations

TRAINING_PAIRS = [make_pair("<e1>a</e1> helps <e2>b</e2>", "R")]


def test_check_test_set_warns_of_a_sentence_from_training(caplog):
    check_test_set("mine", [make_pair("<e2>A</e2>  HELPS <e1>B</e1>", "R", id="t1")], TRAINING_PAIRS, Schema(["R"]))
    (message,) = caplog.messages
    assert message.startswith("1 of the 1 examples of test set mine (first: t1)")


def test_check_test_set_warns_of_an_unseen_label(caplog):
    check_test_set("mine", [make_pair("<e1>c</e1> or <e2>d</e2>", "New")], TRAINING_PAIRS, Schema(["R"]))
    assert caplog.messages == ["Test set mine has labels that the training set lacks: New."]


def test_compute_term_coverage_warns_of_low_coverage(caplog):
    assert compute_term_coverage(TRAINING_PAIRS, {"a"}, True) == 0.5
    assert "Only 50%" in caplog.text


def test_warn_of_cross_sentence_relations_counts_them(caplog):
    document = make_document("d", "[Parsing] helps [search]. USED-FOR 1", "The [tagger] is fast.")
    document = replace(document, relations=(*document.relations, Relation("T0", "T2", "USED-FOR")))
    warn_of_cross_sentence_relations("train.jsonl", [document])
    assert "train.jsonl: 1 of 2 relations cross a sentence boundary" in caplog.text
