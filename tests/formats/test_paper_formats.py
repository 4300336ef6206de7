"""Bibliographic exports, JATS, PubTator, BioC, Markdown, and the refusals of other structured files."""

import json
import zipfile

import pytest

from scirel.core.errors import ScirelError
from scirel.formats.concept_relations import REPEATED_PAIRS, UNMAPPED_RELATIONS
from scirel.formats.readers import DocumentReader
from scirel.formats.registry import ReadMode, UnsupportedFormatError
from scirel.formats.text import InputFile
from scirel.formats.workbook import write_workbook

TITLE = "Moss filters"
ABSTRACT = "Moss removes 90% of copper."
DOI = "10.1234/a_b"
AUTHORS = ("Author, A.", "Writer, B.")
CSL_ITEM = {
    "id": "key1",
    "type": "article-journal",
    "title": "<i>Moss</i> filters",
    "abstract": ABSTRACT,
    "DOI": DOI,
    "issued": {"date-parts": [[2021, 3]]},
    "author": [{"family": "Author", "given": "A."}, {"literal": "Writer, B."}],
}
BIBTEX = r"""% Encoding: UTF-8
@Article{key1, Title = {{Moss} filters}, author = {Author, A. and Writer, B. and others}, year = 2021,
  doi = {10.1234/a\_b}, abstract = {\emph{Moss} removes 90% of
  copper.}}
"""
# Each export's content and expected id, by file name.
EXPORTS = {
    "a.ris": (
        "Provider: X\n\nTY  - JOUR\nT1  - Moss filters\nAU  - Author, A.\nAU  - Writer, B.\nPY  - 2021/03//\n"
        f"N2  - Moss removes 90%\nof copper.\nKW  - one\ntwo\nDO  - https://doi.org/{DOI}\n",
        DOI,
    ),
    "a.bib": (BIBTEX, "key1"),
    "bibtex.txt": (BIBTEX, "key1"),
    "pubmed.txt": (
        f"\nPMID- 12\nDP  - 2021 Mar\nTI  - Moss filters\nLID - S1 [pii]\nLID - {DOI} [doi]\nAB  - Moss removes 90%\n"
        "      of copper.\nFAU - Author, A.\nAU  - Author A\nFAU - Writer, B.\n",
        "12",
    ),
    "tagged.txt": (
        "FN Web of Science\nVR 1.0\nPT J\nAU Author, A.\n   Writer, B.\nTI Moss\n   filters\nCR One\n   Two\n"
        f"AB {ABSTRACT}\nPY 2021\nDI {DOI}\nER\n\nEF",
        DOI,
    ),
    "savedrecs.txt": (
        f"PT\tAU\tTI\tID\tAB\tPY\tDI\nJ\tAuthor, A.; Writer, B.\t{TITLE}\tMOSS\t{ABSTRACT}\t2021\t{DOI}\t\n",
        DOI,
    ),
    "csl.json": (json.dumps([CSL_ITEM], indent=2), "key1"),
    "zotero.csv": (
        "Key,Item Type,Publication Year,Author,Title,DOI,Abstract Note\n"
        f'K1,journalArticle,2021,"Author, A.; Writer, B.",{TITLE},{DOI},{ABSTRACT}\n',
        "K1",
    ),
    "scopus.csv": (
        f'Authors,Title,Year,DOI,Abstract,Subject,EID\n"Author, A.; Writer, B.",{TITLE},2021,{DOI},{ABSTRACT},X,2-s2\n',
        DOI,
    ),
}
PUBTATOR = (
    "1|t|Zinc\n1|a|Moss binds copper, and moss grows. Iron rusts.\n1\t5\t9\tMoss\tPlant\tM\n"
    "1\t16\t22\tcopper\tMetal\tC\n1\t28\t32\tmoss\tPlant\tM\n1\t40\t44\tIron\tMetal\tI\n1\tBind\tM\tC\n1\tBind\tM\tI\n"
)
BIOC = """<?xml version="1.0"?><!DOCTYPE collection SYSTEM "BioC.dtd"><collection><document><id>1</id>
<passage><infon key="type">title</infon><offset>0</offset><text>Zinc</text></passage>
<passage><offset>5</offset><text>Moss binds copper.</text>
<annotation id="a"><infon key="identifier">M</infon><location offset="5" length="4"/><text>Moss</text></annotation>
<annotation id="b"><infon key="identifier">C</infon><location offset="16" length="6"/><text>copper</text></annotation>
</passage><relation><infon key="type">Bind</infon>{}</relation></document></collection>"""
JATS = """<!DOCTYPE article PUBLIC "-//NLM//DTD JATS//EN" "absent.dtd"><article><front><article-meta>
<article-id pub-id-type="doi">10.1234/a_b</article-id><title-group><article-title>Moss filters</article-title>
</title-group><contrib-group><contrib><name><surname>Author</surname><given-names>A.</given-names></name></contrib>
</contrib-group><pub-date><year>2021</year></pub-date><abstract><p>It <italic>works</italic>.</p></abstract>
</article-meta></front><body><sec><title>Methods</title><p>We use &alpha; [<xref ref-type="bibr">1</xref>,
<xref ref-type="bibr">2</xref>].<table-wrap><p>Cell</p></table-wrap></p></sec></body>
<back><ref-list><ref>Reference</ref></ref-list></back></article>"""


@pytest.fixture
def read_text(tmp_path):
    def write_and_read(name, text, encoding="utf-8", reader=None):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return list((reader or DocumentReader(ReadMode.TEXT)).read_path(tmp_path / name))

    return write_and_read


def get_triples(document):
    return [(head.text, relation.label, tail.text) for head, relation, tail in document.linked()]


@pytest.mark.parametrize(("encoding", "line_ending"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
@pytest.mark.parametrize("name", EXPORTS)
def test_read_path_reads_record_with_metadata(name, encoding, line_ending, read_text):
    text, expected_id = EXPORTS[name]
    [record] = read_text(name, text.replace("\n", line_ending), encoding)
    assert (record.id, record.title, record.text, record.year, record.doi) == (expected_id, TITLE, ABSTRACT, 2021, DOI)
    assert (record.authors, record.is_record, record.complete) == (AUTHORS, True, False)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("scopus.csv", f"Title,Abstract\n{TITLE},[No abstract available]\n"),
        ("pubmed.csv", f'PMID,Title,Authors,Journal/Book\n12,{TITLE},"Author A, Writer B.",J\n'),
        ("a.ris", f"TY  - JOUR\nTI  - {TITLE}\nER  -\n"),
    ],
)
def test_read_path_yields_empty_text_without_abstract(name, text, read_text):
    [record] = read_text(name, text)
    assert (record.title, record.text, record.is_record) == (TITLE, "", True)


def test_read_path_reads_workbook_of_papers(tmp_path):
    write_workbook(
        tmp_path / "a.xlsx", [["Article Title", "Abstract", "Publication Year"], [TITLE, ABSTRACT, 2021]], "s"
    )
    [record] = DocumentReader(ReadMode.TEXT).read_path(tmp_path)
    assert (record.title, record.text, record.year) == (TITLE, ABSTRACT, 2021)


@pytest.mark.parametrize("column", ["abstract", "text"])
def test_read_path_ignores_subject_column_without_object(column, read_text):
    [document] = read_text("a.csv", f"id,subject,title,{column}\n1,Physics,{TITLE},{ABSTRACT}\n")
    assert (document.id, document.title, document.text) == ("1", TITLE, ABSTRACT)


@pytest.mark.parametrize("separator", ["\xa0 -\xa0", "  \N{EN DASH} "])
def test_read_ris_accepts_typographic_separator(separator, read_text):
    [record] = read_text("a.ris", f"TY  - JOUR\nAB{separator}{ABSTRACT}\n")
    assert record.text == ABSTRACT


def test_read_bibtex_keeps_entries_with_same_key(read_text):
    first, second = read_text("a.bib", BIBTEX * 2)
    assert (first.id, second.id, second.title) == ("key1", DOI, TITLE)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (r"na{\"i}ve \& $\beta$-{T}est \href{u}{link}", "naïve & β-Test link"),
        (r"\texttt{tool} costs $5 or $6, by ~5%", "tool costs $5 or $6, by ~5%"),
    ],
)
def test_read_bibtex_decodes_latex(source, expected, read_text):
    [record] = read_text("a.bib", f"@misc{{key, abstract = {{{source}}}}}")
    assert record.text == expected


def test_read_bibtex_reports_invalid_entry(read_text):
    error, record = read_text("a.bib", "@article{open, title = {A\n" + BIBTEX)
    assert "line 1: is not a valid BibTeX entry" in str(error)
    assert record.title == TITLE


def test_read_jats_keeps_only_metadata_and_prose(read_text):
    [document] = read_text("a.xml", JATS)
    assert document.text == "Moss filters\n\nIt works.\n\nWe use \N{GREEK SMALL LETTER ALPHA}."
    assert (document.title, document.authors, document.year, document.doi) == (TITLE, AUTHORS[:1], 2021, DOI)


def test_read_jats_does_not_expand_external_entity(read_text, tmp_path):
    (tmp_path / "other.txt").write_text("included")
    doctype = f'<!DOCTYPE article [<!ENTITY other SYSTEM "{tmp_path}/other.txt">]>'
    [document] = read_text("a.nxml", f"{doctype}<article><body><p>Text&other;.</p></body></article>")
    assert document.text == "Text."


def test_read_pubtator_maps_concept_relation_to_nearest_pair(read_text):
    reader = DocumentReader()
    [document] = read_text("a.txt", PUBTATOR, reader=reader)
    assert (get_triples(document), document.complete) == ([("moss", "Bind", "copper")], False)
    assert +reader.skipped_counts == {REPEATED_PAIRS: 1, UNMAPPED_RELATIONS: 1}


@pytest.mark.parametrize(
    "arguments", ['<node refid="a"/><node refid="b"/>', '<infon key="entity1">M</infon><infon key="entity2">C</infon>']
)
def test_read_bioc_links_mentions_or_concepts(arguments, read_text):
    [document] = read_text("a.xml", BIOC.format(arguments))
    assert (document.title, get_triples(document)) == ("Zinc", [("Moss", "Bind", "copper")])


def test_read_markdown_removes_markup(read_text):
    source = (
        "---\ndate: 2021-03-01\n---\n# Moss *filters*\n\nA [link](a.html)\nand `code`.\n\n```\nblock\n```\n- Item\n"
    )
    [document] = read_text("a.md", source)
    assert (document.title, document.year, document.text) == (TITLE, 2021, "Moss filters\n\nA link and code.\n\nItem")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "Marking entities\n\nThe input is [E1] A [/E1] met [E2] B [/E2].\nWe use BERT.\n"),
        ("a.txt", "<unk> replaces rare words.\n"),
        ("2301.01234v2", "Some prose.\n"),
    ],
)
def test_read_path_keeps_prose_unchanged(name, text, read_text):
    assert [document.text for document in read_text(name, text)] == [text]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.txt", "<!DOCTYPE html><html><p>A</p></html>", "is HTML"),
        ("a.xml", "<TEI><text>A</text></TEI>", "starts with <TEI>"),
        ("a.xml", "<xml><records></records></xml>", "EndNote's XML"),
        ("a.txt", "%0 Journal Article\n%A Author, A.\n", "EndNote's tagged"),
        ("a.tsv", "#FORMAT=WebAnno TSV 3.3\n", "WebAnno TSV"),
        ("a.txt", "Moss B-Plant\n" + "word O\n" * 4, "CoNLL"),
        ("a.tex", "% A\n\\documentclass{article}", "LaTeX"),
        ("a.txt", "{\\rtf1 A}", "RTF"),
        ("a.yaml", "a: 1", "is a .yaml file in no supported format"),
        ("a.png", "\0\0\0\0", "binary file"),
    ],
)
def test_read_path_refuses_other_structured_file(name, text, message, read_text):
    with pytest.raises(UnsupportedFormatError, match=message):
        read_text(name, text)


@pytest.mark.parametrize(("name", "message"), [("a.docx", ".docx files are not read"), ("a.zip", "is a zip archive")])
def test_read_path_refuses_archive(name, message, tmp_path):
    with zipfile.ZipFile(tmp_path / name, "w") as archive:
        archive.writestr("word/document.xml", "<a/>")
    with pytest.raises(ScirelError, match=message):
        list(DocumentReader(ReadMode.TEXT).read_path(tmp_path / name))


@pytest.mark.parametrize("text", ["sentence,head,tail\na b,a,b\n", "id,title,year,doi\n1,A,2021,\n", ""])
def test_read_file_refuses_other_table_in_directory(text, tmp_path):
    (tmp_path / "a.csv").write_text(text)
    with pytest.raises(UnsupportedFormatError, match="without an abstract column"):
        list(DocumentReader(ReadMode.TEXT).read_file(InputFile(tmp_path / "a.csv", root_directory=tmp_path)))


def test_read_path_skips_papers_in_dataset_directory(tmp_path):
    files = {"a.PubTator": PUBTATOR, "README.md": "# A", "b.xml": JATS, "c.csv": EXPORTS["zotero.csv"][0]}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert [document.id for document in DocumentReader().read_path(tmp_path)] == ["1"]
