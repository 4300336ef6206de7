"""The files that `write_graph` and `scirel graph` write."""

import csv
from argparse import Namespace

import networkx
import pytest
from support import make_document, run_scirel

from scirel.cli import graph as graph_command
from scirel.core.document import Document, Relation, Term
from scirel.core.errors import ScirelError
from scirel.formats.documents import load_documents, save_documents
from scirel.graph.papers import build_paper_record
from scirel.graph.writer import write_graph

DOCUMENTS = [
    make_document(
        "a",
        "A title.",
        '[@parser] helps "word\t[alignment|Task]". USED-FOR 0.9',
        "[Öl\x02A] & [gas]. COMPARE 0.4",
        pages=(0, 4),
    ),
    make_document("b", "[@parsers] for [alignment|Task]. USED-FOR 0.7", title="=On parsers"),
]


def read_table(path):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.reader(stream, delimiter="\t"))


def read_columns(path, *column_names):
    header, *rows = read_table(path)
    return [tuple(row[header.index(name)] for name in column_names) for row in rows]


@pytest.fixture(scope="module")
def graph_directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("graph")
    write_graph([(build_paper_record(document), document) for document in DOCUMENTS], directory)
    return directory


@pytest.fixture
def documents_path(tmp_path):
    """A document with untyped terms and a label that no built-in schema has."""
    terms = (Term("a", 0, 7), Term("b", 15, 20))
    path = tmp_path / "documents.jsonl"
    save_documents(path, [Document("d", "Aspirin blocks COX-1.", terms, (Relation("a", "b", "inhibits"),))])
    return path


def test_write_graph_writes_each_sentence_to_evidence_table(graph_directory):
    assert read_table(graph_directory / "evidence.tsv") == [
        ["head", "label", "tail", "score", "paper", "page", "sentence"],
        ["'@parser", "USED-FOR", "alignment", "0.9", "a", "2", '\'@parser helps "word alignment".'],
        ["'@parser", "USED-FOR", "alignment", "0.7", "b", "", "'@parsers for alignment."],
        ["gas", "COMPARE", "Öl A", "0.4", "a", "2", "Öl A & gas."],
    ]


def test_write_graph_writes_paper_count_and_maximum_score_to_relations_table(graph_directory):
    assert read_columns(graph_directory / "relations.tsv", "papers", "score") == [("2", "0.9"), ("1", "0.4")]


def test_write_graph_writes_title_and_edge_count_to_papers_table(graph_directory):
    assert read_columns(graph_directory / "papers.tsv", "title", "edges") == [("", "2"), ("'=On parsers", "1")]


def test_write_graph_writes_each_node_to_terms_table(graph_directory):
    assert read_columns(graph_directory / "terms.tsv", "term") == [("'@parser",), ("alignment",), ("gas",), ("Öl A",)]


def test_write_graph_copies_documents(graph_directory):
    assert load_documents(graph_directory / "documents.jsonl") == DOCUMENTS


def test_write_graph_writes_graphml_that_networkx_reads(graph_directory):
    graph = networkx.read_graphml(graph_directory / "graph.graphml")
    edges = [
        (graph.nodes[head]["label"], graph.nodes[tail]["type"], attributes["papers"], attributes["symmetric"])
        for head, tail, attributes in graph.edges(data=True)
    ]
    assert edges == [("@parser", "Task", 2, False), ("gas", "Method", 1, True)]


def test_graph_command_accepts_untyped_terms_and_custom_labels(documents_path, tmp_path):
    assert run_scirel("graph", documents_path, "--out", tmp_path / "graph").returncode == 0
    relations = read_columns(tmp_path / "graph/relations.tsv", "head", "label", "tail", "score")
    assert relations == [("Aspirin", "inhibits", "COX-1", "1.0")]


def test_graph_command_rebuilds_from_its_copy_of_documents(documents_path, tmp_path):
    arguments = Namespace(documents=[str(documents_path)], out=tmp_path)
    graph_command.run_command(arguments)
    (tmp_path / "relations.tsv").unlink()
    graph_command.run_command(arguments)
    relations = read_columns(tmp_path / "relations.tsv", "head", "label", "tail", "score")
    assert relations == [("Aspirin", "inhibits", "COX-1", "1.0")]


def test_graph_command_rejects_output_inside_input_directory(tmp_path):
    with pytest.raises(ScirelError, match="is inside the input"):
        graph_command.run_command(Namespace(documents=[str(tmp_path)], out=tmp_path / "graph"))


def test_graph_command_rejects_unannotated_text(tmp_path):
    process = run_scirel("graph", "-", "--out", tmp_path / "graph", input="We use a parser.")
    assert process.returncode == 1
    assert "Run `scirel extract`" in process.stderr
    assert not list(tmp_path.glob("graph/*"))
