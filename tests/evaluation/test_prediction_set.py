from dataclasses import replace

from evaluation_support import make_classification_set
from support import make_pair

from scirel.core.document import Document, Relation, Term
from scirel.core.schema import Schema
from scirel.evaluation.prediction_set import PredictionSet, Task, align_documents


def test_summarize_reports_members_and_folds_of_a_classifier():
    pairs = [make_pair(f"<e1>a</e1> {index} <e2>b</e2>", label) for index, label in enumerate("AABB")]
    members = {"by_member": [[0, 0, 1, 1], [1, 1, 0, 0]], "folds": [0, 1, 0, 1]}
    summary = make_classification_set(pairs, "AABA", Schema(["A", "B"]), **members).summarize()
    assert (summary["examples"], summary["accuracy"]) == (4, 75)
    assert summary["members_official_f1"] == {"count": 2, "mean": 50, "deviation": 70.71}
    assert summary["folds_accuracy"] == {"count": 2, "mean": 75, "deviation": 35.36}


def test_summarize_adds_subtask_2_metrics_with_intervals():
    terms = tuple(Term(f"P.{index}", 2 * index, 2 * index + 1) for index in range(3))
    relations = (Relation("P.0", "P.1", "USAGE", id="(P.0,P.1)"), Relation("P.1", "P.2", "TOPIC", id="(P.1,P.2)"))
    gold = Document("P", "a b c", terms, relations)
    predicted = replace(gold, relations=(Relation("P.0", "P.1", "USAGE"), Relation("P.2", "P.1", "TOPIC")))
    summary = PredictionSet(Task.TASK7_EXTRACTION, Schema.from_documents([gold]), [gold], [predicted]).summarize()
    assert (summary["extraction_f1"], summary["undirected_extraction_f1"], summary["official_f1"]) == (50, 100, 50)
    assert summary["intervals"]["extraction_f1"] == [50, 50]


def test_align_documents_keeps_duplicates_apart():
    gold = [Document("1", "a"), Document("2", "b"), Document("1", "a")]
    predicted = [Document("2", "b", title="B"), Document("1", "a", title="first"), Document("1", "a", title="second")]
    assert [document.title for document in align_documents(gold, predicted)] == ["first", "B", "second"]
