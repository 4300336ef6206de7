"""Task 7's XML and relations files."""

import html
import re
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import EDGE_CASE_DIRECTORY, get_term_texts

from scirel.core.errors import ScirelError
from scirel.core.pair import iter_pairs
from scirel.datasets.schema_inference import infer_schema
from scirel.datasets.splits import assign_folds
from scirel.formats.readers import read_labeled_documents, read_pairs
from scirel.formats.task7 import read_task7_texts
from scirel.formats.task7_lines import TASK7_LABELS
from scirel.formats.text import InputFile


def format_entity(number, text):
    return f'<entity id="A.{number}">{text}</entity>'


XML = f"""<?xml version="1.0" encoding="UTF-8" ?>
<doc><abstract/>
<text id="A"> <title>On {format_entity(1, "tagging")} of {format_entity(2, " verbs ")}</title>
<abstract> <SectionTitle></SectionTitle> First. We give ambiguous{format_entity(3, "data")} to
{format_entity(4, f"signal {format_entity(5, 'processing')}")} , R&amp;D too.
{format_entity(6, "Rules")} of Kim et al. Beat {format_entity(7, "it")} .
</abstract></text></doc>"""


def write_task7(directory, relations, xml=XML):
    (directory / "a.xml").write_text(xml, encoding="utf-8")
    (directory / "a.txt").write_text(relations, encoding="utf-8", newline="")
    return directory / "a.xml", directory / "a.txt"


def parse_pairs(directory, relations, xml=XML):
    return list(iter_pairs(read_labeled_documents(*write_task7(directory, relations, xml), TASK7_LABELS)))


def remove_whitespace(text):
    return "".join(text.split())


def test_read_task7_treats_title_as_sentence_and_trims_entities(tmp_path):
    (pair,) = parse_pairs(tmp_path, "TOPIC(A.1,A.2)")
    assert (pair.text, get_term_texts(pair), pair.doc) == ("On tagging of verbs", ("tagging", "verbs"), "A")


def test_read_task7_normalizes_whitespace_around_entities(tmp_path):
    (pair,) = parse_pairs(tmp_path, "USAGE(A.3,A.4)")
    assert pair.text == "We give ambiguousdata to signal processing, R&D too."


def test_read_task7_swaps_terms_of_reversed_relation(tmp_path):
    (pair,) = parse_pairs(tmp_path, "USAGE(A.3,A.4,REVERSE)")
    assert (get_term_texts(pair), pair.id) == (("signal processing", "data"), "(A.3,A.4,REVERSE)")


def test_read_task7_keeps_text_between_terms_across_period(tmp_path):
    (pair,) = parse_pairs(tmp_path, "COMPARE(A.6,A.7)")
    assert pair.text.endswith("Rules of Kim et al. Beat it.")


def test_read_task7_does_not_split_words_at_inline_tags():
    (pair,) = read_pairs(EDGE_CASE_DIRECTORY / "sub.xml", EDGE_CASE_DIRECTORY / "sub.txt", None)
    assert (pair.text, get_term_texts(pair)) == ("We use H2O for cooling.", ("H2O", "cool"))


@given(
    segments=st.lists(st.sampled_from(["parser", "s", " ", "\n ", ",", ".", ")", "é"]), min_size=1, max_size=12),
    data=st.data(),
)
def test_read_task7_texts_gives_same_text_wherever_entity_is(tmp_path_factory, segments, data):
    def parse_document(content):
        path = tmp_path_factory.getbasetemp() / "tags.xml"
        path.write_text(f"<text>{content}</text>", encoding="utf-8")
        return next(read_task7_texts(InputFile(path), Counter()))

    start, end = sorted(data.draw(st.lists(st.integers(0, len(segments)), min_size=2, max_size=2)))
    entity_text = "".join(segments[start:end])
    document = parse_document("".join([*segments[:start], format_entity(1, entity_text), *segments[end:]]))
    assert document.text == parse_document("".join(segments)).text
    assert document.terms[0].text.replace(" ", "") == remove_whitespace(entity_text)


def test_read_task7_keeps_unrelated_terms(tmp_path):
    (document,) = read_labeled_documents(*write_task7(tmp_path, "TOPIC(A.1,A.2)"))
    assert (len(document.terms), len(document.relations), document.complete) == (7, 1, False)


def test_read_task7_separates_blocks_with_blank_line(tmp_path):
    (document,) = read_labeled_documents(*write_task7(tmp_path, "TOPIC(A.1,A.2)"))
    assert document.text.startswith("On tagging of verbs\n\nFirst. We")


def test_read_pairs_follows_order_of_relations_file(tmp_path):
    xml = XML.replace("</doc>", f"<text>{format_entity(8, 'a')} {format_entity(9, 'b')}</text></doc>")
    paths = write_task7(tmp_path, "(A.1,A.2)\ninvalid\n(a.8,a.9)\n(A.3,A.4)", xml)
    assert [pair.id for pair in read_pairs(*paths, tmp_path / "skipped")] == ["(A.1,A.2)", "(A.8,A.9)", "(A.3,A.4)"]


def test_read_task7_ignores_case_and_whitespace_in_relations(tmp_path):
    expected = parse_pairs(tmp_path, "USAGE(A.3,A.4,REVERSE)")
    assert parse_pairs(tmp_path, "\ufeff\r\n usage ( a.3 , A.4 , Reverse ) \r\n\r\n") == expected


@pytest.mark.parametrize(
    ("relations", "xml", "message"),
    [
        ("\nUSAGE(A.1,A.9)", XML, r"a\.txt, line 2: the entity A\.9 is not in .*a\.xml"),
        ("USE(A.1,A.2)", XML, r"a\.txt, line 1: unknown label USE"),
        ("USAGE(A.1,A.1)", XML, r"a\.txt, line 1: .*the same span"),
        ("USAGE(A.1,A.2)", XML.replace("&amp;", "& "), r"a\.xml, line 5: is not well-formed"),
        ("USAGE(A.1,A.2)", XML.replace("A.7", "A.6"), r"a\.xml, line 6: the entity id A\.6 is used twice"),
    ],
    ids=["entity", "label", "span", "malformed", "id"],
)
def test_read_task7_reports_line_of_invalid_input(relations, xml, message, tmp_path):
    with pytest.raises(ScirelError, match=message):
        parse_pairs(tmp_path, relations, xml)


@pytest.mark.parametrize("definition_template", ['SYSTEM "{uri}"', '"inside"'], ids=["external", "internal"])
def test_read_task7_does_not_expand_xml_entities(definition_template, tmp_path):
    (tmp_path / "other.txt").write_text("outside")
    definition = definition_template.format(uri=(tmp_path / "other.txt").as_uri())
    xml = XML.replace("<doc>", f"<!DOCTYPE doc [<!ENTITY x {definition}>]><doc>").replace("First", "&x;")
    with pytest.raises(ScirelError, match="&x; is never expanded"):
        parse_pairs(tmp_path, "USAGE(A.1,A.2)", xml)


def extract_entity_texts(xml):
    """Return the text of each entity in `xml` by id, without using an XML parser."""
    texts_by_id = {}
    open_tags = []
    for tag in re.finditer(r'<entity id="([^"]+)">|</entity>', xml):
        if tag[1]:
            open_tags.append(tag)
        else:
            start_tag = open_tags.pop()
            texts_by_id[start_tag[1]] = html.unescape(re.sub("<[^>]*>", "", xml[start_tag.end() : tag.start()]))
    return texts_by_id


@pytest.mark.slow
@pytest.mark.parametrize(
    ("xml_name", "relations_name", "label_counts", "reversed_count"),
    [
        ("1.1.text.xml", "1.1.relations.txt", [95, 326, 234, 72, 18, 483], 393),
        ("1.2.text.xml", "1.2.relations.txt", [41, 175, 196, 123, 243, 470], 329),
        ("1.1.test.text.xml", "keys.test.1.1.txt", [21, 66, 70, 20, 3, 175], 106),
        ("1.2.test.text.xml", "keys.test.1.2.txt", [3, 75, 56, 29, 69, 123], 96),
    ],
)
def test_read_task7_recovers_every_pair_of_real_data(xml_name, relations_name, label_counts, reversed_count, mirror):
    directory = mirror / "semeval2018-task7"
    pairs = list(iter_pairs(read_labeled_documents(directory / xml_name, directory / relations_name, TASK7_LABELS)))
    assert Counter(pair.label for pair in pairs) == dict(zip(TASK7_LABELS, label_counts, strict=True))
    assert sum(pair.is_reversed for pair in pairs) == reversed_count
    texts_by_id = extract_entity_texts((directory / xml_name).read_text(encoding="utf-8"))
    for pair in pairs:
        first_id, second_id, *reverse_flag = pair.id.strip("()").split(",")
        term_ids = [second_id, first_id] if reverse_flag else [first_id, second_id]
        expected = [remove_whitespace(texts_by_id[term_id]) for term_id in term_ids]
        assert [text.replace(" ", "") for text in get_term_texts(pair)] == expected
        assert pair.is_reversed == bool(reverse_flag)


@pytest.mark.slow
def test_assign_folds_keeps_paper_of_both_real_subsets_in_one_fold(mirror):
    directory = mirror / "semeval2018-task7"
    documents = []
    for subset in ("1.1", "1.2"):
        documents += read_labeled_documents(directory / f"{subset}.text.xml", directory / f"{subset}.relations.txt")
    assert len(list(iter_pairs(documents))) == 2476
    folds = assign_folds(documents, infer_schema(documents, None, None), 5, 0)
    assert len(set(zip((document.id for document in documents), folds, strict=True))) == len(documents) - 6
