"""The title, the authors, the year and the DOI."""

from pathlib import Path

import pytest
from pdf_support import FIRST, LEFT_COLUMN, SECOND, TITLE, PdfBuilder

from scirel.pdf.documents import build_pdf_document
from scirel.pdf.text.names import split_name_list

DOI = "10.5555/jtag.2019.0042"
OTHER_DOI = "10.5555/other.2001.7"


@pytest.fixture
def builder(tmp_path):
    return PdfBuilder(tmp_path)


@pytest.fixture
def paper(builder):
    builder.add_front_matter()
    return builder


def add_footer(builder, *lines):
    for index, line in enumerate(lines):
        builder.draw_text(LEFT_COLUMN, 740 + 9 * index, line, 7)


def set_xmp(builder, properties):
    builder.pdf.set_xmp_metadata(
        '<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
        f"<rdf:Description>{properties}</rdf:Description></rdf:RDF></x:xmpmeta>"
    )


@pytest.mark.parametrize("masthead", ["taggers", "Tagging Letters", "Journal of Tags and Names", "Research Article"])
def test_title_is_not_larger_masthead(builder, masthead):
    builder.draw_text(LEFT_COLUMN, 70, masthead, 24, "B")
    builder.add_front_matter()
    result = builder.convert_pdf()
    assert (result.title, result.text.partition("\n")[0]) == (TITLE, TITLE)


def test_title_includes_line_of_small_capitals(builder):
    builder.add_lines(["TAGGERS LEARN NAMES"], 17)
    builder.add_lines(["FROM SMALL LISTS"], 13.5)
    builder.add_paragraph(FIRST, gap=40)
    assert builder.convert_pdf().title == TITLE.upper()


def test_title_takes_case_from_embedded_title(builder):
    builder.pdf.set_title(TITLE)
    builder.add_lines([TITLE.upper()], 16)
    builder.add_paragraph(FIRST, gap=40)
    assert builder.convert_pdf().title == TITLE


def test_title_in_body_font_needs_embedded_title(builder):
    builder.pdf.set_title(TITLE)
    builder.add_lines([TITLE])
    builder.add_paragraph(FIRST, gap=40)
    assert builder.convert_pdf().title == TITLE


@pytest.mark.parametrize("embedded_title", ["Microsoft Word - draft7.doc", "Taggers learn names", "Abstract"])
def test_title_ignores_unconfirmed_embedded_title(paper, embedded_title):
    paper.pdf.set_title(embedded_title)
    assert paper.convert_pdf().title == TITLE


@pytest.mark.parametrize("heading", ["ABSTRACT", "1. Introduction", "2. Lists of names and places"])
def test_title_is_not_section_heading(builder, heading):
    builder.add_lines([heading], 13, "B")
    builder.add_paragraph(FIRST, gap=6)
    assert builder.convert_pdf().title == ""


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ada Quill¹˒², Ben van Rook³ & Cy B. Stone˟", ["Ada Quill", "Ben van Rook", "Cy B. Stone"]),
        ("Ada Quill, MD, PhD; Ben Rook, MSc", ["Ada Quill", "Ben Rook"]),
        ("Ada Quill, Senior Member, IEEE, and Ben Rook", ["Ada Quill", "Ben Rook"]),
        ("Ada Quill a,b, Zoë O’Rook c", ["Ada Quill", "Zoë O’Rook"]),
        ("A. Quill · B. Rook", ["A. Quill", "B. Rook"]),
    ],
)
def test_split_name_list_drops_marks_and_degrees(text, expected):
    assert split_name_list(text) == expected


def test_authors_come_from_columns_without_affiliations(builder):
    builder.add_lines([TITLE], 16, "B")
    for left, baseline, name in ((60, 150, "Ada Quill"), (300, 150, "Ben Rook"), (60, 200, "Cy Stone")):
        builder.draw_text(left, baseline, name, 11)
        builder.draw_text(left, baseline + 13, "Hillside University", 11)
        builder.draw_text(left, baseline + 26, "New Harbor", 11)
    builder.add_lines(["Abstract"], style="B", gap=130)
    builder.add_paragraph(FIRST, gap=6)
    assert builder.convert_pdf().authors == ("Ada Quill", "Ben Rook", "Cy Stone")


def test_authors_ignore_sidebar(builder):
    builder.start_column(200)
    builder.add_front_matter()
    builder.draw_text(LEFT_COLUMN, 132, "Dee Marsh", 7)
    assert builder.convert_pdf().authors == ("Ada Quill", "Ben Rook")


def test_authors_include_name_split_across_lines(builder):
    builder.add_lines([TITLE], 16, "B")
    builder.add_lines(["ADA QUILL, BEN ROOK, CY", "STONE AND DEE MARSH"], 11, gap=8)
    builder.add_paragraph(f"{FIRST} {SECOND}", gap=30)
    assert builder.convert_pdf().authors == ("Ada Quill", "Ben Rook", "Cy Stone", "Dee Marsh")


@pytest.mark.parametrize("embedded_author", ["Ada Quill", "Tom Typesetter; Eve Editor; Pat Printer"])
def test_authors_ignore_partial_or_unconfirmed_embedded_list(paper, embedded_author):
    paper.pdf.set_author(embedded_author)
    assert paper.convert_pdf().authors == ("Ada Quill", "Ben Rook")


def test_authors_take_spelling_from_confirmed_xmp(builder):
    builder.add_front_matter("ADA MCQUILL and BEN ROOK")
    set_xmp(
        builder, "<dc:creator><rdf:Seq><rdf:li>Ada McQuill</rdf:li><rdf:li>Ben Rook</rdf:li></rdf:Seq></dc:creator>"
    )
    assert builder.convert_pdf().authors == ("Ada McQuill", "Ben Rook")


@pytest.mark.parametrize(
    ("footer_lines", "expected"),
    [
        (["Journal of Tags 12 (2019) 1987-1999"], 2019),
        (["J Tags. 2019;12(3):45-67", "© 2018 The Authors"], 2019),
        (["Received 2 May 2017; accepted 9 June 2018; published 4 January 2019"], 2019),
        (["Proceedings of the Tag Workshop, pages 1-8, Hillside, July 2004."], 2004),
        (["© 2011 Tag Press", "Downloaded from the town library on 5 May 2021"], 2011),
        (["Downloaded from the town library on 5 May 2021"], None),
        ([f"doi:{DOI}"], None),
        ([], None),
    ],
)
def test_year_comes_from_imprint(paper, footer_lines, expected):
    add_footer(paper, *footer_lines)
    assert paper.convert_pdf().year == expected


@pytest.mark.parametrize("engine", ["pdfium", "pdfminer"])
def test_year_comes_from_arxiv_stamp(engine, tmp_path):
    paper = PdfBuilder(tmp_path, engine)
    paper.add_front_matter()
    add_footer(paper, "Under review at the Tag Conference 2017")
    with paper.pdf.rotation(90, 30, 560):
        paper.draw_text(30, 560, "arXiv:1608.00001v2 [cs.CL] 7 Nov 2016", 16)
    assert paper.convert_pdf().year == 2016


def test_year_ignores_citation_in_prose(paper):
    paper.add_paragraph(f"As the workshop of March 2004 showed, lists help. {SECOND}", gap=12)
    assert paper.convert_pdf().year is None


@pytest.mark.parametrize(
    ("footer_lines", "expected"),
    [
        ([f"https://doi.org/{DOI}"], DOI),
        ([f"J Tags 12, 45 (doi:{DOI})."], DOI),
        (["To cite this paper: Quill and Rook, J Tags, DOI: 10.5555/", "jtag.2019.0042"], DOI),
        (["DOI 10.5555/S0000-0001(19)30042-7"], "10.5555/S0000-0001(19)30042-7"),
        (["https://doi.org/10.5555/jtag a 00042"], "10.5555/jtag_a_00042"),
        (["https://doi.org/10.1145/nnnnnnn.nnnnnnn"], ""),
        ([f"Our data are available at https://doi.org/{OTHER_DOI}"], ""),
        ([f"doi:{DOI}", f"doi:{OTHER_DOI}"], ""),
    ],
)
def test_doi_comes_from_imprint(paper, footer_lines, expected):
    add_footer(paper, *footer_lines)
    assert paper.convert_pdf().doi == expected


def test_doi_ignores_reference_list(paper):
    paper.add_lines(["References"], style="B", gap=12)
    paper.add_lines(["Cy Stone. 2001. Lists. Journal of Tags.", f"doi:{OTHER_DOI}"], gap=6)
    assert paper.convert_pdf().doi == ""


def test_doi_from_xmp_decides_between_printed_dois(paper):
    set_xmp(paper, f"<prism:doi>{DOI}</prism:doi>")
    add_footer(paper, f"doi:{OTHER_DOI}", f"doi:{DOI}")
    assert paper.convert_pdf().doi == DOI


@pytest.mark.parametrize(("embedded_title", "expected"), [(TITLE, DOI), ("A template for authors", "")])
def test_unprinted_doi_from_xmp_needs_confirmed_title(paper, embedded_title, expected):
    set_xmp(
        paper, f"<dc:title><rdf:Alt><rdf:li>{embedded_title}</rdf:li></rdf:Alt></dc:title><prism:doi>{DOI}</prism:doi>"
    )
    assert paper.convert_pdf().doi == expected


def test_build_pdf_document_copies_metadata(paper):
    add_footer(paper, f"J Tags 12 (2019) 45, doi:{DOI}")
    document = build_pdf_document("paper", Path("paper.pdf"), paper.convert_pdf())
    assert (document.title, document.authors) == (TITLE, ("Ada Quill", "Ben Rook"))
    assert (document.year, document.doi) == (2019, DOI)
