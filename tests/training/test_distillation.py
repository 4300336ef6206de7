import json
import tarfile
import textwrap

import pytest
from lxml import etree

from scirel.core.document import Document
from scirel.core.errors import ScirelError
from scirel.formats.readers import read_labeled_documents
from scirel.training.distillation import select_paragraphs, select_shard, split_into_paragraphs


def make_paragraph(topic):
    """Make five sentences that have no word 8-gram in common with those of another `topic`."""
    return " ".join(f"On day {day} of {topic} we (the {topic} team) wrote down {topic} facts." for day in "abcde")


@pytest.fixture(autouse=True)
def small_shards(monkeypatch):
    monkeypatch.setattr("scirel.training.distillation.SENTENCES_PER_SHARD", 10)


@pytest.fixture
def paragraphs():
    texts = [("abstracts", ["A title", *map(make_paragraph, "abcdef")]), ("PDFs", map(make_paragraph, "xy"))]
    return list(select_paragraphs(texts, [Document("", make_paragraph("c"))]))


def test_select_paragraphs_drops_short_and_held_out_text(paragraphs):
    assert sorted(document.text for document in paragraphs) == list(map(make_paragraph, "abdefxy"))


def test_select_paragraphs_alternates_the_categories(paragraphs):
    assert set(map(make_paragraph, "xy")) <= {document.text for document in paragraphs[:4]}


def test_select_shard_partitions_the_paragraphs(paragraphs):
    shards = [select_shard(paragraphs, shard_index) for shard_index in range(5)]
    assert shards == [paragraphs[:2], paragraphs[2:4], paragraphs[4:6], paragraphs[6:], []]


@pytest.mark.parametrize("paragraph_count", [1, 2, 3])
def test_select_shard_warns_of_too_little_text_once(paragraph_count, caplog):
    for shard_index in range(4):
        select_shard([Document("", make_paragraph("a"))] * paragraph_count, shard_index)
    assert caplog.messages == [f"`corpus` has only {5 * paragraph_count} sentences for the teacher to label."]


def test_select_shard_rejects_an_empty_corpus():
    with pytest.raises(ScirelError, match="no text for the teacher"):
        select_shard([], 0)


@pytest.mark.parametrize("line_width", [60, 80, 120, 100_000])
@pytest.mark.parametrize("line_ending", ["\n", "\r\n"])
def test_split_into_paragraphs_keeps_every_sentence_under_any_wrapping(line_width, line_ending):
    text = " ".join(make_paragraph(f"topic{number}") for number in range(40))
    wrapped_text = line_ending.join(textwrap.wrap(text, line_width))
    documents = select_paragraphs([("text files", split_into_paragraphs(wrapped_text))], [])
    sentences = [sentence for document in documents for sentence in document.text.split("\n\n")]
    assert sorted(sentences) == sorted(text.replace(". ", ".\n").splitlines())


@pytest.mark.slow
def test_select_paragraphs_excludes_the_dev_and_test_abstracts_of_scierc(mirror):
    paths = [mirror / f"scierc/{split}.json" for split in ("dev", "test")]
    held_out = [document for path in paths for document in read_labeled_documents(path)]
    held_out_ids = {json.loads(line)["doc_key"] for path in paths for line in path.read_text().splitlines()}
    task7_directory = mirror / "semeval2018-task7"
    task7_documents = read_labeled_documents(task7_directory / "1.1.text.xml", task7_directory / "1.1.relations.txt")
    ids_by_text = {document.text.strip(): document.id for document in task7_documents}
    with tarfile.open(next((mirror / "acl-anthology").glob("*.tar.gz"))) as archive:
        for member in (member for member in archive if member.name.endswith(".xml")):
            for paper in etree.parse(archive.extractfile(member)).iter("paper"):
                abstract = paper.find("abstract")
                if paper.findtext("url") in held_out_ids and abstract is not None:
                    ids_by_text["".join(abstract.itertext()).strip()] = paper.findtext("url")
    selected_ids = {
        ids_by_text[document.text] for document in select_paragraphs([("abstracts", ids_by_text)], held_out)
    }
    assert len(held_out_ids & set(ids_by_text.values())) > 50
    assert len(selected_ids) > 200
    assert selected_ids.isdisjoint(held_out_ids)
