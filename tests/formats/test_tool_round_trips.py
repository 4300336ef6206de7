"""Writing documents for an annotation tool, and reading them back."""

import json
from dataclasses import replace
from xml.etree import ElementTree as ET

import pytest

from scirel.core.document import Document, Relation, Term
from scirel.core.errors import ScirelError
from scirel.formats.annotations.brat import write_brat
from scirel.formats.annotations.label_studio import write_label_studio
from scirel.formats.documents import document_to_dict
from scirel.formats.readers import DocumentReader
from scirel.formats.validation import raise_on_invalid_rows

DOCUMENT = Document(
    "papers/1",
    "Fine sieves sort sand.",
    (Term("x", 0, 11, "$a\x02<%10", 0.9, extra={"note": 1}), Term("T1", 17, 21, None, 0.8)),
    (Relation("x", "T1", "Sorts", 0.7, id="r", extra={"note": 2}),),
    pages=(0, 12),
    title="Sieves",
    year=2020,
    extra={"shelf": [3]},
)
WRITERS = [write_brat, write_label_studio]


def read_document(path):
    (document,) = raise_on_invalid_rows(DocumentReader().read_path(path))
    return document


@pytest.mark.parametrize("write_output", WRITERS)
@pytest.mark.parametrize("complete", [True, False])
@pytest.mark.parametrize(
    "changes", [{}, {"terms": (), "relations": ()}, {"relations": (Relation("x", "T1"),)}], ids=["all", "none", "pair"]
)
def test_writers_round_trip_every_field(write_output, complete, changes, tmp_path):
    document = replace(DOCUMENT, complete=complete, file=str(tmp_path / "pdfs/1.pdf"), **changes)
    write_output(tmp_path / "out", [document])
    assert document_to_dict(read_document(tmp_path / "out")) == document_to_dict(document)


def test_read_brat_drops_scores_of_edited_annotations_only(tmp_path):
    write_brat(tmp_path / "out", [DOCUMENT])
    path = tmp_path / "out/papers_1.ann"
    path.write_text(path.read_text().replace("0 11\tFine sieves", "5 11\tsieves"))
    document = read_document(tmp_path / "out")
    assert [(head.score, relation.score, tail.score) for head, relation, tail in document.linked()] == [
        (None, None, 0.8)
    ]


def test_read_brat_completes_text_that_was_annotated_from_scratch(tmp_path):
    write_brat(tmp_path / "out", [Document("a", DOCUMENT.text, complete=False)])
    (tmp_path / "out/a.ann").write_text("T1\tTool 5 11\tsieves\n")
    assert read_document(tmp_path / "out").complete


def test_read_path_restores_metadata_from_label_studio_export(tmp_path):
    path = tmp_path / "tasks.json"
    write_label_studio(path, [DOCUMENT])
    (task,) = json.loads(path.read_text())
    path.write_text(json.dumps([{"id": 7, "data": task["data"], "annotations": task["predictions"]}]))
    assert read_document(path) == DOCUMENT


@pytest.mark.parametrize("separator", ["\f", "\x85", "\u2028", "\n\f", "\v"], ids=repr)
def test_write_brat_splits_term_at_every_line_break(separator, tmp_path):
    write_brat(tmp_path, [Document("a", f"a{separator}b", (Term("x", 0, len(separator) + 2),))])
    start = len(separator) + 1
    assert (tmp_path / "a.ann").read_text() == f"T1\tTerm 0 1;{start} {start + 1}\ta b\n"


@pytest.mark.parametrize("name", [".", "out"])
def test_write_brat_writes_nothing_after_error(name, tmp_path):
    def iter_documents():
        yield DOCUMENT
        raise ScirelError("unreadable")

    with pytest.raises(ScirelError, match="unreadable"):
        write_brat(tmp_path / name, iter_documents())
    assert not list(tmp_path.iterdir())


def test_write_brat_offers_extra_types_and_labels(tmp_path):
    write_brat(tmp_path, [], ["Metric"], ["Feeds"])
    assert "Metric\n[relations]\nFeeds\t" in (tmp_path / "annotation.conf").read_text()


def test_write_label_studio_replaces_its_config_with_well_formed_one(tmp_path):
    write_label_studio(tmp_path / "a.json", [DOCUMENT])
    write_label_studio(tmp_path / "a.json", [DOCUMENT], ["Metric"], ["Feeds"])
    values = [element.get("value") for element in ET.parse(tmp_path / "a.json.xml").iterfind("*/*")]
    assert values == ["Feeds", "Sorts", "%24a%02<%2510", "Metric", "Term"]


def test_write_label_studio_rejects_foreign_config_before_writing(tmp_path):
    (tmp_path / "a.json.xml").write_text("<View/>")
    with pytest.raises(ScirelError, match="was not written by scirel"):
        write_label_studio(tmp_path / "a.json", [DOCUMENT])
    assert [path.read_text() for path in tmp_path.iterdir()] == ["<View/>"]
