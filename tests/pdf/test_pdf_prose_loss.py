"""Layouts that can hide prose, and the report of pages that lose it."""

import pytest
from pdf_support import (
    ENGINES,
    FIRST,
    FIRST_BASELINE,
    LEFT_COLUMN,
    REFERENCE_LINES,
    SECOND,
    TITLE,
    PdfBuilder,
    format_text_object,
    write_content_pdf,
)

from scirel.cli.inputs import InputDocuments
from scirel.inputs.reading import InputReader


@pytest.fixture(params=ENGINES)
def builder(request, tmp_path):
    return PdfBuilder(tmp_path, request.param)


@pytest.mark.parametrize("is_drawn_first", [True, False])
@pytest.mark.parametrize(
    ("initial", "rest", "expected"), [("T", "he", "The"), ("A", "new", "A new"), ("A", "ny", "Any")]
)
def test_convert_pdf_joins_drop_cap(builder, initial, rest, expected, is_drawn_first):
    indented_lines = [
        f"{rest} tagger reads each sentence from",
        "left to right, and gives every word",
        "the tag that fits it best, and then",
    ]
    drawing_calls = [(90, FIRST_BASELINE + 12 * index, line) for index, line in enumerate(indented_lines)]
    drawing_calls.insert(0 if is_drawn_first else 2, (LEFT_COLUMN, FIRST_BASELINE + 24, initial, 44))
    for arguments in drawing_calls:
        builder.draw_text(*arguments)
    builder.add_paragraph("it stops at the end of the last line of the text that it has.", gap=36)
    assert builder.convert_pdf().text == (
        f"{expected} {FIRST.removeprefix('The ').removesuffix('.')}, and then "
        "it stops at the end of the last line of the text that it has."
    )


def test_convert_pdf_keeps_body_that_is_shorter_than_references(builder):
    builder.add_paragraph(f"{FIRST} {SECOND}")
    builder.add_page()
    builder.add_paragraph(f"{SECOND} {FIRST}")
    builder.add_lines(["References"], style="B", gap=20)
    builder.add_lines(REFERENCE_LINES * 10, size=8, gap=6)
    assert builder.convert_pdf().text.split() == f"{FIRST} {SECOND} {SECOND} {FIRST}".split()


@pytest.mark.parametrize("with_captions", [False, True])
def test_convert_pdf_detects_acknowledgments_after_ornament(builder, with_captions):
    builder.add_paragraph(FIRST)
    builder.pdf.set_font("ZapfDingbats", size=10)
    builder.pdf.text(LEFT_COLUMN, builder.baseline + 12, "n")  # a black square
    builder.draw_text(LEFT_COLUMN + 12, builder.baseline + 12, "ACKNOWLEDGMENTS", style="B")
    builder.add_paragraph("We thank the library of the town for its list of names.", gap=30)
    assert ("We thank" in builder.convert_pdf(with_captions=with_captions).text) == with_captions


def test_convert_pdf_ends_acknowledgments_at_chapter_heading(builder):
    builder.add_front_matter()
    builder.add_page()
    builder.add_lines(["Acknowledgments"], 22, "B")
    builder.add_paragraph("I thank my teachers, and the library of the town for its list.", gap=10)
    builder.add_page()
    builder.add_lines(["Chapter 1"], 22, "B", gap=20)
    builder.add_lines(["Introduction"], 22, "B", gap=24)
    builder.add_paragraph(SECOND, gap=30)
    assert builder.extract_paragraphs() == [TITLE, "Abstract", f"{FIRST} {SECOND}", "Chapter 1", "Introduction", SECOND]


@pytest.mark.parametrize("repeats_title", [True, False])
def test_convert_pdf_drops_cover_sheet(builder, repeats_title):
    builder.add_lines(["Hillside Open Collection"], 22, "B")
    builder.add_lines([TITLE] if repeats_title else [], 12, "B", gap=20)
    builder.add_paragraph(
        "You may download this copy for private study, but the copyright stays with its holders.", gap=9
    )
    builder.add_page()
    builder.add_front_matter()
    result = builder.convert_pdf()
    assert (result.text, result.page_starts) == (f"{TITLE}\n\nAbstract\n\n{FIRST} {SECOND}", [0, 0])


def test_convert_pdf_keeps_first_page_whose_title_recurs_as_heading(builder):
    builder.add_front_matter()
    builder.add_page()
    builder.add_lines([TITLE], 14, "B", gap=40)
    builder.add_paragraph(SECOND, gap=6)
    assert builder.extract_paragraphs()[:3] == [TITLE, "Abstract", f"{FIRST} {SECOND}"]


@pytest.mark.parametrize("engine", ENGINES)
def test_convert_pdf_makes_each_slide_item_a_paragraph(engine, tmp_path):
    builder = PdfBuilder(tmp_path, engine, page_size=(720, 405))
    builder.add_lines([TITLE], 26, "B")
    wrapped_item = ["a list of the places and the people of one town helps it", "to avoid errors"]
    slides = {
        "Approach": [["the tagger reads from left to right"], wrapped_item, ["no rules are needed"]],
        "Findings": [["names are hard"], ["short lists are enough"]],
        "Outlook": [["more towns will follow"], ["more languages too"]],
    }
    expected = [TITLE]
    for heading, items in slides.items():
        builder.add_page()
        builder.draw_text(LEFT_COLUMN, 80, heading, 26, "B")
        for lines in items:
            builder.add_lines(lines, 18, gap=6)
        expected += [heading, *map(" ".join, items)]
    assert builder.extract_paragraphs(with_ocr=False) == expected


def test_convert_pdf_names_pages_with_dropped_prose(builder):
    builder.add_paragraph(" ".join([FIRST, SECOND] * 4))
    for text in (f"{FIRST} {SECOND}", f"{SECOND} {FIRST}"):
        builder.add_page()
        builder.add_paragraph(text, gap=20)
        with builder.pdf.rotation(90, 400, 500):
            builder.left = 400
            builder.baseline = 500
            builder.add_paragraph(" ".join([text] * 3))
    result = builder.convert_pdf()
    assert (result.status, result.detail) == ("ok", "much of the running text on pages 2-3 was dropped")


def test_convert_pdf_names_page_whose_prose_is_taken_for_references(builder):
    builder.add_paragraph(" ".join([FIRST, SECOND] * 4))
    builder.add_page()
    builder.add_lines(["References"], style="B", gap=20)
    for _ in range(4):
        builder.add_paragraph(f"{FIRST} Its errors are mostly on names.", gap=12)
    assert builder.convert_pdf().detail == "much of the running text on page 2 was dropped"


def test_input_documents_logs_detail_of_converted_pdf(tmp_path, caplog):
    path = write_content_pdf(tmp_path / "paper.pdf", [format_text_object(FIRST)], page_count=2)
    [document] = InputDocuments([str(path)], InputReader())
    assert (document.text, caplog.messages) == (FIRST, [f"{path}: page 2 could not be read"])


def test_convert_pdf_reports_no_loss_for_references_and_tables(builder):
    builder.add_paragraph(f"{FIRST} {SECOND}")
    builder.add_page()
    builder.add_lines(["Table 1: Scores."], gap=20)
    builder.add_lines(["our best tagger      97.1     80.2"] * 30, gap=6)
    builder.add_page()
    builder.add_lines(["References"], style="B", gap=20)
    builder.add_lines(REFERENCE_LINES * 8, gap=6)
    assert builder.convert_pdf().detail == ""
