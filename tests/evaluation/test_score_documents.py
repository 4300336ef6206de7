from dataclasses import replace

from support import run_scirel

from scirel.core.document import Document, Relation, Term
from scirel.evaluation.score_documents import score_documents
from scirel.formats.documents import save_documents

TERM_A = Term("a", 0, 1, "Task")
TERM_B = Term("b", 4, 5, "Task")
TERM_C = Term("c", 8, 9, "Task")
GOLD = Document(
    "key", "a , b , c", (TERM_A, TERM_B, TERM_C), (Relation("a", "b", "COMPARE"), Relation("b", "c", "USED-FOR"))
)
RESPACED = replace(
    GOLD, id="other", text="a, b, c", terms=(TERM_A, replace(TERM_B, start=3, end=4), replace(TERM_C, start=6, end=7))
)


def compute_f1_scores(*predicted, gold=GOLD):
    scores = score_documents(predicted, [gold], "predicted.jsonl")
    return scores["term_f1"], scores["relation_f1"], scores["strict_relation_f1"]


def test_score_documents_counts_a_symmetric_relation_once_in_either_direction():
    relations = (Relation("b", "a", "compare"), Relation("a", "b", "COMPARE"), Relation("c", "b", "USED-FOR"))
    assert compute_f1_scores(replace(GOLD, relations=relations)) == (100, 50, 50)


def test_score_documents_needs_term_types_only_for_strict_relations():
    assert compute_f1_scores(replace(GOLD, terms=(TERM_A, TERM_B, replace(TERM_C, type="Method")))) == (66.67, 100, 50)


def test_score_documents_counts_an_unknown_label_against_precision():
    assert compute_f1_scores(replace(GOLD, relations=(*GOLD.relations, Relation("a", "c", "NEW")))) == (100, 80, 80)


def test_score_documents_does_not_match_a_discontinuous_term_with_its_enclosing_span():
    discontinuous = Term("d", 0, 9, "Task", fragments=((0, 1), (8, 9)))
    predicted = replace(GOLD, terms=(*GOLD.terms, replace(discontinuous, fragments=())))
    assert compute_f1_scores(predicted, gold=replace(GOLD, terms=(*GOLD.terms, discontinuous)))[0] == 75


def test_score_documents_judges_only_what_an_incomplete_key_lists():
    gold = replace(GOLD, terms=(TERM_B, TERM_C), relations=GOLD.relations[1:], complete=False)
    assert compute_f1_scores(GOLD, gold=gold) == (100, 100, 100)


def test_score_documents_matches_documents_by_text_whatever_the_spacing():
    assert compute_f1_scores(RESPACED) == (100, 100, 100)


def test_score_documents_counts_an_extra_document_against_precision():
    assert compute_f1_scores(replace(GOLD, text="x , y , z"), RESPACED) == (66.67, 66.67, 66.67)


def test_score_command_prints_relation_f1_for_documents(tmp_path):
    save_documents(tmp_path / "key.jsonl", [GOLD])
    save_documents(tmp_path / "predicted.jsonl", [replace(GOLD, relations=GOLD.relations[:1])])
    output = run_scirel("score", tmp_path / "predicted.jsonl", tmp_path / "key.jsonl").stdout
    assert "Relation F1           66.7" in output
