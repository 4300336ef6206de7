import random
from typing import NamedTuple

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import make_document, make_pair, make_row_documents

from scirel.graph.merging import build_graph
from scirel.graph.papers import build_paper_record

NAMES = st.sampled_from(["SVM", "SVMs", "support vector machine (SVM)", "Parser", "parsers", "tag-set", "tagset", "it"])
SENTENCES = st.builds("We saw [{}] near [{}]. {} 0.5".format, NAMES, NAMES, st.sampled_from(["COMPARE", "USED-FOR"]))


class EdgeSummary(NamedTuple):
    head: str
    label: str
    tail: str
    paper_count: int


@st.composite
def generate_documents(draw):
    papers = draw(st.lists(st.lists(SENTENCES, max_size=4), max_size=5))
    return [make_document(str(index), f"Paper {index}.", *sentences) for index, sentences in enumerate(papers)]


def merge_documents(*documents):
    return build_graph((build_paper_record(document), document) for document in documents)


def build_edges(*documents):
    edges = merge_documents(*documents).edges
    return [EdgeSummary(edge.head.name, edge.label, edge.tail.name, edge.paper_count) for edge in edges]


def test_build_graph_expands_acronym_by_definition_in_same_paper():
    edges = build_edges(
        make_document("a", "We use conditional random fields (CRFs).", "A [CRF] does [tagging]. USED-FOR 0.9"),
        make_document("b", "[Conditional random field] for [Tagging]. USED-FOR 0.8"),
        make_document("c", "[chronic renal failure (CRF)] and [tagging]. USED-FOR 0.8"),
        make_document("d", "Nobody says what this [CRF] for [tagging] is. USED-FOR 0.7"),
    )
    assert sorted(edges) == [
        ("CRF", "USED-FOR", "tagging", 1),
        ("Conditional random field (CRF)", "USED-FOR", "tagging", 2),
        ("chronic renal failure (CRF)", "USED-FOR", "tagging", 1),
    ]


def test_build_graph_expands_undefined_acronym_by_consensus():
    edges = build_edges(
        make_document("a", "[neural machine translation (NMT)] for [subtitles]. USED-FOR 0.9"),
        make_document("b", "[NMT] is good for [subtitles]. USED-FOR 0.9"),
    )
    assert edges == [("neural machine translation (NMT)", "USED-FOR", "subtitles", 2)]


@pytest.mark.parametrize(
    ("marked_text", "expected_name"),
    [
        ("[deep neural networks (NN)]", "deep neural networks (NN)"),
        ("deep [neural networks (NN)]", "neural networks (NN)"),
        ("neural [networks (NN)]", "neural networks (NN)"),
    ],
)
def test_build_graph_separates_long_form_with_modifier(marked_text, expected_name):
    edges = build_edges(
        make_document("a", f"We like {marked_text} for [tagging]. USED-FOR 0.9"),
        make_document("b", "[neural networks (NN)] for [tagging]. USED-FOR 0.8"),
    )
    assert {edge.head for edge in edges} == {expected_name, "neural networks (NN)"}


def test_build_graph_omits_rare_acronym_from_node_name():
    edges = build_edges(
        make_document("a", "[English (EN)] helps [parsing]. USED-FOR 0.9"),
        *(make_document(name, f"[English] helps [parsing] in {name}. USED-FOR 0.9") for name in "bcdefg"),
    )
    assert edges == [("English", "USED-FOR", "parsing", 7)]


@pytest.mark.parametrize(
    "clause",
    [
        "[It] helps",
        "[Our method] helps",
        "[the proposed approach] helps",
        "[These two baseline systems] help",
        "[tagger|Generic] helps",
        "[Stone et al.] help",
        "[Stone] et al. (2004) help",
        "[Quill] and Rook (2004) help",
        "As in ([Stone], 2011) we help",
        "[Quill and Rook (2004)] help",
        "Unlike Stone (2004), we think that [Stone] helps",
        "[Quill] (see Quill and Rook, 2004b) helps",
        "[Table 2] helps",
        "[p(x)] helps",
        "[x] helps",
    ],
)
def test_build_graph_drops_pronouns_generic_terms_authors_and_formulas(clause):
    assert build_edges(make_document("a", f"{clause} [parsing]. USED-FOR 0.9")) == []


def test_build_graph_keeps_term_adjacent_to_citation():
    document = make_document(
        "a", "We tag English and Stone et al. tag Czech.", "[English] helps [parsing]. USED-FOR 0.9"
    )
    assert build_edges(document) == [("English", "USED-FOR", "parsing", 1)]


@pytest.mark.parametrize(
    ("term_text", "expected_name"),
    [("Moses (Stone et al., 2007)", "Moses"), ("the F1", "F1"), ("IT", "IT"), ("A* search", "A* search")],
)
def test_build_graph_names_node_by_cleaned_term_text(term_text, expected_name):
    [edge] = build_edges(make_document("a", f"[{term_text}] helps [parsing]. USED-FOR 0.9"))
    assert edge.head == expected_name


@pytest.mark.parametrize(
    ("label", "expected"),
    [
        ("COMPARE", [("ELMo", "COMPARE", "GloVe", 2)]),
        ("BINDS", [("ELMo", "BINDS", "GloVe", 1), ("GloVe", "BINDS", "ELMo", 1)]),
    ],
)
def test_build_graph_merges_directions_only_for_symmetric_label(label, expected):
    edges = build_edges(
        make_document("a", f"[ELMo] and [GloVe]. {label} 0.9"), make_document("b", f"[GloVe], [ELMo]. {label} 0.5")
    )
    assert edges == expected


def test_build_graph_counts_duplicate_paper_once():
    document = make_document("a", "[ELMo] for [parsing]. USED-FOR 0.9")
    graph = merge_documents(document, document)
    assert [(paper.id, paper.outcome) for paper in graph.papers] == [("a", "ok"), ("a (2)", "duplicate")]
    assert graph.edges[0].paper_count == 1


@given(generate_documents())
def test_build_graph_ignores_paper_order(documents):
    shuffled_documents = random.Random(0).sample(documents, len(documents))
    assert build_edges(*shuffled_documents) == build_edges(*documents)


@given(generate_documents())
def test_build_graph_gives_nodes_unique_names(documents):
    nodes = merge_documents(*documents).nodes
    assert len({node.name for node in nodes}) == len(nodes)


@given(generate_documents())
def test_build_graph_gives_mention_spans_relative_to_sentence(documents):
    for edge in merge_documents(*documents).edges:
        for _, statement in edge.evidence:
            for mention in (statement.head, statement.tail):
                assert statement.sentence[slice(*mention.span)] == mention.name


LONG_TEXT = " ".join(f"Sample {number} weighs {number * 7} grams." for number in range(30))
TITLE = "Moss filters remove dissolved copper"


def test_build_graph_keeps_the_pdf_among_near_duplicates():
    text_copy = make_document("text", "[ELMo] for [parsing]. USED-FOR 0.9", LONG_TEXT, "Downloaded on Monday.")
    pdf_copy = make_document("pdf", "[ELMo] for [parsing]. USED-FOR 0.9", LONG_TEXT, pages=(0,))
    graph = merge_documents(text_copy, pdf_copy)
    assert [paper.outcome for paper in graph.papers] == ["duplicate", "ok"]
    assert [evidence.paper.id for evidence in graph.edges[0].evidence] == ["pdf"]


@pytest.mark.parametrize("citation", [{"doi": "10.1/X"}, {"title": TITLE.upper() + "."}])
@pytest.mark.parametrize("step", [1, -1])
def test_build_graph_counts_a_record_and_its_pdf_once(citation, step):
    record = make_document("record", "[Moss] for [copper]. USED-FOR 0.9", is_record=True, **citation)
    pdf = make_document("pdf", "[Moss] filters [copper]. USED-FOR 0.9", pages=(0,), doi="10.1/x", title=TITLE)
    graph = merge_documents(*[record, pdf][::step])
    assert {paper.id: paper.outcome for paper in graph.papers} == {"record": "duplicate", "pdf": "ok"}


def test_build_graph_reports_a_record_without_an_abstract():
    (paper,) = merge_documents(make_document("record", is_record=True, title=TITLE)).papers
    assert (paper.outcome, paper.detail) == ("empty", "the record has no abstract")


def test_build_graph_merges_rows_by_paper_and_normalizes_their_labels():
    rows = [
        ("<e1>Parser</e1> aids <e2>alignment</e2>.", "USED-FOR"),
        ("<e1>Parser</e1> helps <e2>alignment</e2>.", "USED-FOR"),
        ("<e1>Alignment</e1> needs a <e2>parser</e2>.", "used-for(e2,e1)"),
    ]
    graph = merge_documents(*make_row_documents(make_pair(sentence, label, doc="p7") for sentence, label in rows))
    assert [paper.id for paper in graph.papers] == ["p7"]
    (edge,) = graph.edges
    assert (edge.head.name, edge.label, edge.paper_count, len(edge.evidence)) == ("Parser", "USED-FOR", 1, 3)
