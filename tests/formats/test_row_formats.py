"""Reading the formats that have one pair per row: tables, JSON rows, marked lines and Task 8."""

import csv
import json

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import EDGE_CASE_DIRECTORY, get_term_texts, make_pair

from scirel.core.errors import ScirelError
from scirel.core.pair import iter_pairs
from scirel.formats.documents import load_documents, save_documents
from scirel.formats.markers import parse_entity_markers
from scirel.formats.readers import MAX_DATASET_BYTES, read_labeled_documents, read_pairs
from scirel.formats.rows import save_pairs

SENTENCES = [
    "We use a <e1>naïve parser</e1>, for <e2>対訳 🙂</e2>.",
    '<e2>Words</e2> form a "<e1>text</e1>"; always.',
]
EXPECTED_PAIRS = [make_pair(SENTENCES[0], "USAGE", id="1"), make_pair(SENTENCES[1], "PART", id="2")]
MOSTLY_UNMARKED_LINES = "unmarked\n" * 25 + "<e1>a</e1> <e2>b</e2>\n"


def read_labeled_pairs(path):
    return list(iter_pairs(read_labeled_documents(path)))


def read_all_pairs(path, skipped_path=None):
    return list(read_pairs(path, None, skipped_path))


def format_opennre_line(head, tail, text="one two"):
    return json.dumps({"text": text, "h": {"pos": head}, "t": {"pos": tail}, "relation": "R"})


@pytest.fixture
def write_file(tmp_path):
    def write_text(name, text):
        (tmp_path / name).write_text(text, encoding="utf-8", newline="")
        return tmp_path / name

    return write_text


@pytest.mark.parametrize("delimiter", [",", ";", "\t", "|"])
@pytest.mark.parametrize("preamble", ["", "\ufeff", "My sentence list, 2nd try\r\n\r\n", "sep=;\n"])
def test_read_labeled_documents_detects_delimiter_and_header(delimiter, preamble, tmp_path):
    rows = [["Sentence", " LABEL ", ""], [SENTENCES[0], "USAGE "], [], ["", ""], [SENTENCES[1], "PART", ""]]
    with (tmp_path / "a.CSV").open("w", encoding="utf-8", newline="") as stream:
        stream.write(preamble)
        csv.writer(stream, delimiter=delimiter).writerows(rows)
    assert read_labeled_pairs(tmp_path / "a.CSV") == EXPECTED_PAIRS


def test_read_labeled_documents_reads_every_sheet(tmp_path):
    workbook = openpyxl.Workbook()
    for pair, sentence in zip(EXPECTED_PAIRS, SENTENCES, strict=True):
        sheet = workbook.create_sheet()
        for row in (["A title"], [], ["id", "label", "sentence"], [float(pair.id), pair.label, sentence]):
            sheet.append(row)
    workbook.save(tmp_path / "a.xlsx")
    assert read_labeled_pairs(tmp_path / "a.xlsx") == EXPECTED_PAIRS


def test_read_labeled_documents_skips_hidden_sheet():
    assert len(read_labeled_pairs(EDGE_CASE_DIRECTORY / "hidden-sheet.xlsx")) == 1


def test_read_pairs_prefers_whole_word_in_same_case(write_file):
    (pair,) = read_all_pairs(write_file("a.csv", "sentence,head,tail,doc\nCobalt or Co binds CO.,Co,CO,7\n"))
    assert (pair.head, pair.tail, pair.doc) == ((10, 12), (19, 21), "7")


def test_read_pairs_matches_name_despite_case_spacing_and_unicode_form(write_file):
    (pair,) = read_all_pairs(write_file("a.csv", "sentence,head,tail\nA  Cafe\u0301 uses polymers,a café,polymer\n"))
    assert get_term_texts(pair) == ("A  Café", "polymer")


def test_read_labeled_documents_reads_opennre_tokens(write_file):
    row = {"token": ["a", "big", "cat", "sits"], "h": {"pos": [3.0, 4.0]}, "t": {"pos": [1, 3]}, "relation": 0}
    (pair,) = read_labeled_pairs(write_file("train.txt", f"\r\n{json.dumps(row)}\r\n"))
    assert (get_term_texts(pair), pair.label, pair.is_reversed) == (("sits", "big cat"), "0", True)


def test_read_pairs_reads_task8_with_optional_labels(write_file):
    text = '7\t"A <e1>b</e1> "c" <e2>d</e2>."\r\nX(e2,e1)\r\nComment: <e1>\r\n\r\n8\t"<e1>e</e1> <e2>f</e2>"\r\n'
    pairs = read_all_pairs(write_file("TRAIN.TXT", text))
    assert [(pair.id, pair.label, pair.text) for pair in pairs] == [("7", "X(e2,e1)", 'A b "c" d.'), ("8", None, "e f")]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.jsonl", "\n" + format_opennre_line([3, 4], [0, 3]), "line 2: the head .* is empty"),
        ("a.jsonl", format_opennre_line([0, 3], [4, 8]), "line 1: the tail .* lies outside"),
        ("a.jsonl", format_opennre_line([0, 3], [0, 3]), "line 1: .* the same span"),
        ("a.jsonl", format_opennre_line([0, 3], "4-7"), "line 1: `t` must look like"),
        ("a.jsonl", format_opennre_line([0, 3], [20_000, 20_001], "x" * 20_001), "line 1: .* the limit is 20,000"),
        ("a.jsonl", format_opennre_line([0, 1], [2, 3], "a b \ud800"), "line 1: .* surrogate"),
        (
            "a.jsonl",
            format_opennre_line([0, 2], [4, 7]).replace("2]", '2], "name": "one"'),
            "line 1: `h` is 'one', at .0, 3.",
        ),
        ("a.jsonl", "{'text': 1}", "line 1: is not JSON Lines"),
        ("a.txt", "x" * 2**21, "line 1: is longer than the limit"),
        ("a.json", "[[1]]", "item 1: expected a JSON object"),
        ("a.json", '[{"text": 1},\n{', "is not JSON"),
        ("a.csv", "sentence\n" + '"' + "x\n" * 2**20, "line 2: field larger than field limit .1048576"),
        ("a.jsonl", "\n", "holds no examples"),
        ("a.csv", "sentence,label\n\n<e1>a</e1> <e2>b,R", "line 3: </e2> is missing"),
        ("a.csv", "sentence,label\n<e1>a</e1> <e2>b</e2>,", "line 2: has no label"),
        ("a.csv", "sentence,label\n<e1>a</e1> <e2>b</e2>, c,R", "line 2: has 3 cells under 2 columns"),
        ("a.csv", 'sentence,label\n"<e1>a</e1> <e2>b</e2>,R\nc,R\n', "line 2: unexpected end"),
        ("a.csv", "sentence,head,tail,label\na b a,a,b,R", "line 2: the head 'a' occurs 2 times.*<e1>"),
        ("a.csv", "sentence,head,tail,label\na b,a,c,R", "line 2: the tail 'c' is not in"),
        ("a.csv", "words,label\na,R", "has no header"),
        ("a.xlsx", "not a workbook", "is not a readable xlsx"),
    ],
    ids=lambda value: value[:30],
)
def test_read_labeled_documents_reports_location_and_cause(name, text, message, write_file):
    with pytest.raises(ScirelError, match=f"{name}[,:] {message}"):
        read_labeled_documents(write_file(name, text))


MOSS = ("moss", "copper", "USAGE")
FILTER = ("moss filter", "dissolved copper", "USAGE")
SHOOTS = ("shoots", "moss", "PART_WHOLE")
PARSER = ("parser", "alignment", "USAGE")


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("header-last.csv", [PARSER, ("news articles", "corpus", "PART_WHOLE"), ("transformers", "images", "USAGE")]),
        ("header-middle.csv", [PARSER, ("tagger", "text", "USAGE"), ("tagger", "baseline", "COMPARE")]),
        ("label-tab-sentence.txt", [MOSS, SHOOTS]),
        ("no-header.tsv", [MOSS, SHOOTS]),
        ("leading-quote.tsv", [("filter", "ponds", "USAGE")]),
        ("offset-columns.csv", [MOSS]),
        ("term-columns.csv", [MOSS]),
        ("square-marks.csv", [MOSS]),
        ("tacred-array.json", [FILTER]),
        ("tacred-lines.jsonl", [FILTER]),
    ],
)
def test_read_labeled_documents_reads_terms_and_labels_of_edge_cases(name, expected):
    assert [(*get_term_texts(pair), pair.label) for pair in read_labeled_pairs(EDGE_CASE_DIRECTORY / name)] == expected


@pytest.mark.parametrize(
    ("name", "attribute", "expected"),
    [
        ("label-tab-sentence.txt", "text", "The moss removes copper."),
        ("offset-columns.csv", "head", (26, 30)),
        ("doc-id.csv", "doc", "p7"),
    ],
)
def test_read_labeled_documents_maps_column_to_pair_attribute(name, attribute, expected):
    assert getattr(read_labeled_pairs(EDGE_CASE_DIRECTORY / name)[0], attribute) == expected


def test_read_labeled_documents_keeps_leading_quote_in_unquoted_tsv():
    assert read_labeled_pairs(EDGE_CASE_DIRECTORY / "leading-quote.tsv")[0].text.startswith('"Green Sponge" is')


def test_read_pairs_treats_nan_as_missing():
    pairs = read_all_pairs(EDGE_CASE_DIRECTORY / "nan.jsonl")
    assert [(pair.label, pair.doc) for pair in pairs] == [("1", None), ("1", None), (None, None)]


@pytest.mark.parametrize("name", ["excel-1252.csv", "excel-unicode.txt", "excel-tab.txt"])
def test_read_labeled_documents_decodes_excel_exports(name):
    (pair,) = read_labeled_pairs(EDGE_CASE_DIRECTORY / name)
    assert (pair.text, pair.label) == ("The moss takes up 5 µg of copper at 20 °C – the pond’s mean.", "USAGE")


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("inclusive-token-ends.jsonl", r"`h` is 'moss filter', at \[1, 3\], not \[1, 2\]. Offsets count tokens"),
        ("comma-shift.csv", "line 2: has 4 cells under 3 columns"),
        ("marks-and-names.csv", "the markers make 'corpus' the head, but its column says 'news articles'"),
        ("nan.jsonl", "line 3: has no label"),
        ("na.xlsx", "the label is #N/A"),
        ("t8-odd.txt", "(?s)line 3: expected a comment or the next sentence.*line 5: .* from a term to itself"),
        ("bracket-marks.jsonl", r"looked for the terms between <e1> .* found 'The \[\[ moss"),
        ("placeholders.tsv", "looked for the terms .* found 'A change in @GENE.*`index`, `sentence`, `label`"),
        ("fewrel.json", "there is no sentence in .* The fields are `USAGE`"),
        ("export.parquet", "parquet files are not read"),
        ("lfs-pointer.txt", "found 'version https://git-lfs"),
        ("empty-terms.txt", "(?s)2 of 5 rows are bad.*line 4: the head .* is empty.*line 10: the head"),
    ],
)
def test_read_labeled_documents_explains_unreadable_edge_cases(name, message):
    with pytest.raises(ScirelError, match=message):
        read_labeled_documents(EDGE_CASE_DIRECTORY / name)


@given(
    words=st.lists(
        st.sampled_from(["text", "sentence", "label", "id", '"a', "b,", "c;", "d|", "'=e"]), min_size=1, max_size=4
    ),
    delimiter=st.sampled_from(",;\t|"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
)
def test_read_labeled_documents_never_takes_data_row_as_header(tmp_path_factory, words, delimiter, encoding):
    rows = [[f"µ {word} x , text ; text | {' '.join(words)} tail", "µ", "tail", word.strip("'")] for word in words]
    path = tmp_path_factory.getbasetemp() / "rows.csv"
    with path.open("w", encoding=encoding, newline="") as stream:
        csv.writer(stream, delimiter=delimiter).writerows([["sentence", "head", "tail", "label"], *rows])
    assert [[pair.text, *get_term_texts(pair), pair.label] for pair in read_labeled_pairs(path)] == rows


@pytest.mark.parametrize(
    "table",
    [
        "text,head,tail,head_start,tail_start\na b a,a,b,4,2",
        "text,e1,e2,e1_offset,e2_offset\na b a,a,b,4-5,2-3",
        "text,head_start,head_end,tail_start,tail_end\na b a,4,5,2.0,3",
        "sentence,term1,b1,e1,term2,b2,e2\na b a,a,5,5,b,3,3",
    ],
)
def test_read_pairs_disambiguates_repeated_name_by_offsets(table, write_file):
    (pair,) = read_all_pairs(write_file("a.csv", table))
    assert (pair.head, pair.tail) == ((4, 5), (2, 3))


def test_read_pairs_counts_invalid_rows_and_lists_first_20(write_file):
    with pytest.raises(ScirelError, match=r"25 of 26 rows are bad. --skip-bad") as error_info:
        read_all_pairs(write_file("a.txt", MOSTLY_UNMARKED_LINES))
    assert str(error_info.value).count("a.txt, line") == 20


def test_read_pairs_writes_invalid_rows_to_skipped_path(write_file, tmp_path):
    pairs = read_all_pairs(write_file("a.txt", MOSTLY_UNMARKED_LINES), tmp_path / "skipped")
    assert [pair.id for pair in pairs] == ["26"]
    assert (tmp_path / "skipped").read_text().count("a.txt, line") == 25


def test_read_pairs_crops_long_text_around_pair(write_file):
    sentence = "w " * 100_000 + "<e1>a</e1> <e2>b</e2>" + " w" * 100_000
    (pair,) = read_all_pairs(write_file("a.csv", f"sentence\n{sentence}"))
    assert (get_term_texts(pair), len(pair.text)) == (("a", "b"), 40_003)


def test_read_labeled_documents_rejects_oversized_file(tmp_path):
    with (tmp_path / "a.csv").open("wb") as stream:
        stream.truncate(MAX_DATASET_BYTES + 1)
    with pytest.raises(ScirelError, match="holds more than the limit, 200 MB"):
        read_labeled_documents(tmp_path / "a.csv")


@st.composite
def draw_marked_sentence(draw):
    """Return a sentence with markers around two arbitrary spans, and its text, head and tail."""
    text = "x".join(draw(st.text('ab é🙂>"\\\u2028', min_size=4, max_size=30))).rstrip()
    spans = st.builds(
        lambda start, length: (start, min(start + length, len(text))), st.integers(0, len(text) - 2), st.integers(2, 9)
    )
    head, tail = draw(st.lists(spans, min_size=2, max_size=2, unique=True))
    sentence = text
    markers = zip((*head, *tail), ("<e1>", "</e1>", "<E2>", "</E2>"), strict=True)
    for offset, marker in sorted(markers, reverse=True):
        sentence = sentence[:offset] + marker + sentence[offset:]
    return sentence, (text, head, tail)


@given(draw_marked_sentence())
def test_parse_entity_markers_recovers_any_two_spans(example):
    sentence, expected = example
    assert parse_entity_markers(sentence) == expected


@given(example=draw_marked_sentence())
def test_save_pairs_round_trips_any_two_spans(tmp_path_factory, example):
    path = tmp_path_factory.getbasetemp() / "pairs.jsonl"
    pair = make_pair(example[0], "R", id="1")
    save_pairs(path, [pair])
    assert read_labeled_pairs(path) == [pair]


@given(example=draw_marked_sentence())
def test_save_documents_round_trips_row_documents(tmp_path_factory, example):
    path = tmp_path_factory.getbasetemp() / "documents.jsonl"
    save_pairs(path, [make_pair(example[0], "R", id="1")])
    documents = read_labeled_documents(path)
    save_documents(path, documents)
    assert load_documents(path) == documents
