"""The formats of annotation tools and of other extractors."""

import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import run_scirel

from scirel.core.document import Document, Relation, Term
from scirel.core.errors import ScirelError
from scirel.core.pair import iter_pairs
from scirel.core.schema import Schema
from scirel.formats.annotations.brat import write_brat
from scirel.formats.annotations.label_studio import write_label_studio
from scirel.formats.extractions import write_documents
from scirel.formats.readers import DocumentReader, read_labeled_documents
from scirel.formats.validation import raise_on_invalid_rows

TEXT = "We use a parser ( fast ) for alignment ."
TOKENS = TEXT.replace("(", "-LRB-").replace(")", "-RRB-").split()
SPANS = [(9, 15, "Method"), (29, 38, "Task")]
EXPECTED_TERMS = [("parser", "Method"), ("alignment", "Task")]
EXPECTED_RELATIONS = [("parser", "USED-FOR", "alignment")]
DYGIE_RECORD = {
    "sentences": [TOKENS[:2], TOKENS[2:]],
    "ner": [[], [[3, 3, "Method"], [8, 8, "Task"]]],
    "relations": [[], [[3, 3, 8, 8, "USED-FOR"]]],
}
SPERT_RECORD = {
    "tokens": TOKENS,
    "entities": [{"type": "Method", "start": 3, "end": 4}, {"type": "Task", "start": 8, "end": 9}],
    "relations": [{"type": "USED-FOR", "head": 0, "tail": 1}],
}
BRAT_ANNOTATIONS = """T1\tMethod 15 21\tparser
T2\tTask 26 35\talignment
T3\tTask 0 5;26 35\tTitle alignment
T4\tMethod 0 5;6 8\tTitle We
R1\tUSED-FOR Arg1:T1 Arg2:T2\t
*\tSynonym-of T2 T3
E1\tUse:T1 Theme:T2
R2\tCause Arg1:E1 Arg2:T2
A1\tNegated E1
#1\tAnnotatorNotes T1\ta note
"""
COMPLETE_DOCUMENT = Document(
    "d",
    "A, B, C go on. (D) too.",
    (Term("A", 0, 1), Term("B", 3, 4), Term("C", 6, 7), Term("D", 16, 17)),
    (Relation("B", "A", "Compare"), Relation("C", "A", "R")),
)


def get_terms(document):
    return [(term.text, term.type) for term in document.terms]


def get_relations(document):
    return [(head.text, relation.label, tail.text) for head, relation, tail in document.linked()]


def assert_expected_annotations(document):
    assert get_terms(document) == EXPECTED_TERMS
    assert get_relations(document) == EXPECTED_RELATIONS


def shift_spans(offset):
    return [(start + offset, end + offset, term_type) for start, end, term_type in SPANS]


def make_label_studio_task(text, spans, **annotation_fields):
    results = [
        {"id": term_type, "type": "labels", "value": {"start": start, "end": end, "labels": [term_type]}}
        for start, end, term_type in spans
    ]
    relation = {"type": "relation", "from_id": "Task", "to_id": "Method", "direction": "left", "labels": ["USED-FOR"]}
    return {"data": {"body": text}, "annotations": [{"result": [relation, *results], **annotation_fields}]}


def make_prodigy_task(text, spans, decision="accept"):
    head, child = ({"start": start, "end": end, "label": term_type} for start, end, term_type in spans)
    relations = [{"head_span": head, "child_span": child, "label": "USED-FOR"}]
    return {"text": text, "spans": [head, child], "relations": relations, "answer": decision}


def make_doccano_task(text, spans):
    entities = [
        {"id": index, "start_offset": start, "end_offset": end, "label": term_type}
        for index, (start, end, term_type) in enumerate(spans)
    ]
    return {"text": text, "entities": entities, "relations": [{"from_id": 0, "to_id": 1, "type": "USED-FOR"}]}


def make_native_record(text, spans):
    terms = [{"id": term_type, "start": start, "end": end, "type": term_type} for start, end, term_type in spans]
    return {"text": text, "terms": terms, "relations": [{"head": "Method", "tail": "Task", "label": "USED-FOR"}]}


RECORD_FACTORIES = [make_label_studio_task, make_prodigy_task, make_doccano_task, make_native_record]


@pytest.fixture
def read_records(tmp_path):
    def write_and_read(*records, as_array=False):
        lines = [json.dumps(records, indent=1)] if as_array else map(json.dumps, records)
        (tmp_path / "export").write_text("\n".join(lines))
        return read_labeled_documents(tmp_path / "export")

    return write_and_read


@pytest.mark.parametrize("as_array", [False, True])
@pytest.mark.parametrize(
    "record", [*(make_record(TEXT, SPANS) for make_record in RECORD_FACTORIES), DYGIE_RECORD, SPERT_RECORD]
)
def test_read_labeled_documents_detects_record_format_by_content(record, as_array, read_records):
    (document,) = read_records(record, as_array=as_array)
    assert (document.text, document.complete) == (TEXT, True)
    assert_expected_annotations(document)


@pytest.mark.parametrize("make_record", RECORD_FACTORIES)
@pytest.mark.parametrize("emoji_width", [1, 2], ids=["characters", "UTF-16"])
def test_read_labeled_documents_detects_offset_unit(make_record, emoji_width, read_records):
    (document,) = read_records(make_record(f"🙂🙂{TEXT}", shift_spans(2 * emoji_width)))
    assert_expected_annotations(document)


def test_read_labeled_documents_ignores_and_counts_unfinished_tasks(read_records, caplog):
    *unfinished_documents, _ = read_records(
        make_label_studio_task(TEXT, SPANS, was_cancelled=True),
        make_prodigy_task(TEXT, SPANS, "reject"),
        {"text": TEXT, "entities": [], "relations": []},
        make_native_record(TEXT, SPANS),
    )
    assert [(document.terms, document.complete) for document in unfinished_documents] == [((), False)] * 3
    assert caplog.text.count("3 unfinished or rejected tasks") == 1


@pytest.mark.parametrize(
    ("record", "message"),
    [
        (make_native_record(TEXT, [SPANS[0], (29, 99, "Task")]), r"the term at \[29, 99\] is empty or lies outside"),
        (make_native_record(TEXT, SPANS[:1]), "a relation names the term Task, which is not there"),
        ({"text": TEXT, "terms": [{"start": 3, "end": 6, "text": "parser"}]}, "the term 'parser' is not at .3, 6."),
        ({"text": TEXT, "terms": [{"start": 3}]}, "looks like a document, but is not one: it lacks 'end'"),
        (SPERT_RECORD | {"tokens": TOKENS[:5]}, "a term at token 8 is empty or lies outside"),
    ],
)
def test_read_labeled_documents_reports_line_of_invalid_record(record, message, read_records):
    with pytest.raises(ScirelError, match=f"export, line 2: {message}"):
        read_records(make_native_record(TEXT, SPANS), record)


@pytest.fixture(params=["Title\n", "Title\r\n", "\ufeffTitle\n"], ids=repr)
def brat_directory(request, tmp_path):
    """One annotated and one unannotated text. The offsets are the same with any line ending, or a BOM."""
    (tmp_path / "a.txt").write_text(f"{request.param}We use a parser for alignment.", newline="")
    (tmp_path / "a.ann").write_text(BRAT_ANNOTATIONS, newline="\r\n")
    (tmp_path / "unfinished.txt").write_text("More.")
    return tmp_path


def test_read_brat_reads_terms_and_relations(brat_directory):
    document, _ = read_labeled_documents(brat_directory)
    assert get_terms(document)[:2] == EXPECTED_TERMS
    assert get_relations(document)[:1] == EXPECTED_RELATIONS


def test_read_brat_keeps_only_fragments_with_gaps(brat_directory):
    document, _ = read_labeled_documents(brat_directory)
    assert [len(term.fragments) for term in document.terms] == [0, 0, 2, 0]


def test_read_brat_makes_equivalence_symmetric(brat_directory):
    document, _ = read_labeled_documents(brat_directory)
    assert [relation.symmetric for relation in document.relations] == [False, True]


def test_read_brat_treats_text_without_annotations_as_incomplete(brat_directory):
    assert [document.complete for document in read_labeled_documents(brat_directory)] == [True, False]


def test_read_brat_counts_skipped_annotations(brat_directory, caplog):
    read_labeled_documents(brat_directory)
    assert "1 attributes, 1 discontinuous terms, 2 events, 1 notes, 1 unfinished" in caplog.text


def test_read_brat_accepts_offsets_that_count_carriage_return(tmp_path):
    (tmp_path / "a.txt").write_text("Title\r\nA parser.", newline="")
    (tmp_path / "a.ann").write_text("T1\tMethod 9 15\tparser\n")
    assert read_labeled_documents(tmp_path / "a.ann")[0].terms[0].span == (9, 15)


def test_read_brat_rejects_offsets_that_select_other_text(tmp_path):
    (tmp_path / "a.txt").write_text("Title\r\nA parser.", newline="")
    (tmp_path / "a.ann").write_text("T1\tMethod 9 15\tparser\nT2\tTask 0 4\tparser\n")
    with pytest.raises(ScirelError, match=r"a\.ann, line 2: the term 'parser' is not at \[0, 4\], where 'Titl' is"):
        read_labeled_documents(tmp_path)


def test_write_brat_rejects_nonempty_directory(tmp_path):
    write_brat(tmp_path, [COMPLETE_DOCUMENT])
    with pytest.raises(ScirelError, match="is not an empty directory"):
        write_brat(tmp_path, [COMPLETE_DOCUMENT])


@st.composite
def draw_document(draw):
    words = draw(st.lists(st.sampled_from(["a", "é🙂", "b.", "<c>"]), min_size=2, max_size=8))
    text = ""
    word_starts = []
    for word in words:
        word_starts.append(len(text))
        text += word + draw(st.sampled_from([" ", "\n", "\r\n", "\t"]))
    word_ranges = st.lists(st.integers(0, len(words) - 1), min_size=2, max_size=2).map(sorted)
    names = st.sampled_from(["Has Value", "Has_Value", "é"])
    terms = [
        Term(f"x{index}", word_starts[first], word_starts[last] + len(words[last]), draw(names))
        for index, (first, last) in enumerate(draw(st.lists(word_ranges, min_size=1, max_size=4)))
    ]
    term_ids = st.sampled_from([term.id for term in terms])
    relations = draw(st.lists(st.builds(Relation, term_ids, term_ids, names), max_size=3))
    return Document(draw(st.sampled_from(["a/b", "../c", "C"])), text, tuple(terms), tuple(relations))


def get_content(document):
    return document.text, [term.span for term in document.terms], get_terms(document), get_relations(document)


@pytest.mark.parametrize("write_output", [write_brat, write_label_studio, write_documents])
@given(documents=st.lists(draw_document(), min_size=1, max_size=3))
def test_writers_round_trip_terms_and_relations(write_output, tmp_path_factory, documents):
    path = tmp_path_factory.mktemp("round_trip") / "out"
    write_output(path, documents)
    loaded_documents = raise_on_invalid_rows(DocumentReader().read_path(path))
    assert sorted(map(get_content, loaded_documents)) == sorted(map(get_content, documents))


def test_convert_writes_valid_documents_and_reports_invalid_one(tmp_path):
    (tmp_path / "a.jsonl").write_text(f"{json.dumps(DYGIE_RECORD)}\n{{broken\n")
    process = run_scirel("convert", tmp_path / "a.jsonl", "--to", "brat", "--out", tmp_path / "brat")
    assert process.returncode == 1
    assert "a.jsonl, line 2" in process.stderr
    assert_expected_annotations(read_labeled_documents(tmp_path / "brat")[0])


def test_write_documents_writes_table_that_reads_as_pairs(read_records, tmp_path):
    write_documents(tmp_path / "a.csv", read_records(make_native_record(f"First. {TEXT}", shift_spans(7))))
    (document,) = read_labeled_documents(tmp_path / "a.csv")
    assert (document.text, get_relations(document)) == (TEXT, EXPECTED_RELATIONS)


def test_iter_pairs_adds_unlisted_pairs_of_complete_document():
    expected = [("d:B:A", "Compare"), ("d:C:A", "R"), ("d:B:C", "no_relation")]
    assert [(pair.id, pair.label) for pair in iter_pairs([COMPLETE_DOCUMENT])] == expected


def test_iter_pairs_omits_unlisted_pairs_of_incomplete_document():
    assert len(list(iter_pairs([replace(COMPLETE_DOCUMENT, complete=False)]))) == 2


def test_schema_from_documents_adds_no_relation_and_directions_for_complete_document():
    assert Schema.from_documents([COMPLETE_DOCUMENT]).labels == ["Compare", "no_relation", "R(e1,e2)", "R(e2,e1)"]


@pytest.mark.slow
@pytest.mark.parametrize(("split", "expected_counts"), [("train", (350, 5598, 3219)), ("dev", (50, 811, 455))])
def test_read_labeled_documents_matches_published_scierc_counts(split, expected_counts, mirror):
    documents = read_labeled_documents(mirror / f"scierc/{split}.json")
    term_count = sum(len(document.terms) for document in documents)
    relation_count = sum(len(document.relations) for document in documents)
    assert (len(documents), term_count, relation_count) == expected_counts
