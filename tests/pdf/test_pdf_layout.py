"""Whole sentences from pages that are laid out like papers."""

import random
import textwrap

import pytest
from pdf_support import (
    CHARS_PER_LINE,
    ENGINES,
    FIRST,
    FIRST_BASELINE,
    LEFT_COLUMN,
    REFERENCE_LINES,
    RIGHT_COLUMN,
    SECOND,
    PdfBuilder,
)

from scirel.pdf.backends.page import Font
from scirel.pdf.backends.registry import BACKENDS
from scirel.pdf.layout.blocks import Block, BlockLabel
from scirel.pdf.layout.reading_order import sort_in_reading_order
from scirel.pdf.layout.text_spans import TextSpan
from scirel.pdf.parser import parse_pages

TEXT_ON_FIRST_PAGE = (
    f"{FIRST} In a second trial we found that the same tagger also marks the borders of phrases, with all the informa"
)
INTERRUPTED_TEXT = f"{TEXT_ON_FIRST_PAGE}tion that it needs for them."


@pytest.fixture(params=ENGINES)
def builder(request, tmp_path):
    return PdfBuilder(tmp_path, request.param)


@pytest.fixture
def interrupted_paper(builder):
    """A paragraph that a footnote, a figure, a page break and a table interrupt."""
    builder.add_paragraph(f"{FIRST} In a second trial we found that the same tagger also marks the")
    builder.add_lines(["* The list of names was made by the", "library of the town."], size=7, gap=30)
    builder.draw_text(300, 760, "1")
    builder.start_column(RIGHT_COLUMN)
    builder.draw_text(400, 120, "Errors (%)", 7)
    builder.draw_text(400, 150, "Words seen", 7)
    builder.add_paragraph("Figure 2. Errors of the tagger, by the words that it has seen.", size=8, gap=60)
    builder.add_lines(["borders of phrases, with all the informa-"], gap=25)
    builder.add_page()
    builder.add_lines(["System    Tags    Names", "Ours      97.1     80.2", "Theirs    96.0     85.5"])
    builder.add_lines(["Table 1: Scores."], gap=4)
    builder.add_paragraph("tion that it needs for them.", gap=25)
    builder.draw_text(300, 760, "2")
    return builder


def test_convert_pdf_joins_sentence_across_footnotes_floats_and_pages(interrupted_paper):
    assert interrupted_paper.convert_pdf().text == INTERRUPTED_TEXT


def test_convert_pdf_returns_page_start_inside_word(interrupted_paper):
    assert interrupted_paper.convert_pdf().page_starts == [0, len(TEXT_ON_FIRST_PAGE)]


def test_convert_pdf_with_captions_adds_asides_on_their_pages(interrupted_paper):
    assert interrupted_paper.extract_paragraphs(with_captions=True) == [
        "* The list of names was made by the library of the town.",
        "Figure 2. Errors of the tagger, by the words that it has seen.",
        INTERRUPTED_TEXT,
        "Table 1: Scores.",
    ]


def test_parse_pages_keeps_labels_of_omitted_blocks(interrupted_paper):
    interrupted_paper.pdf.output(interrupted_paper.path)
    layout = parse_pages(BACKENDS[interrupted_paper.engine].read_pages(interrupted_paper.path)).layout
    blocks = [(label, block.text) for label, block in layout.blocks if block.page_index == 1]
    assert (BlockLabel.CAPTION, "Table 1: Scores.") in blocks
    table_text = " ".join(text for label, text in blocks if label is BlockLabel.TABLE)
    assert {"System", "Ours", "97.1"} <= set(table_text.split())


def test_convert_pdf_makes_each_heading_a_paragraph(builder):
    builder.add_paragraph(FIRST)
    builder.add_lines(["Names are hard for a tagger to get"], 11, "B", gap=10)
    builder.add_paragraph(SECOND, gap=6)
    builder.add_lines(["2.1 Places"], gap=10)
    builder.add_paragraph(FIRST, gap=6)
    assert builder.extract_paragraphs() == [FIRST, "Names are hard for a tagger to get", SECOND, "2.1 Places", FIRST]


@pytest.mark.parametrize(("heading", "expected"), [("Data.", "Data.\n\n"), ("Data", "Data: "), ("Data:", "Data: ")])
def test_convert_pdf_separates_run_in_heading(builder, heading, expected):
    builder.add_paragraph(FIRST)
    builder.draw_text(LEFT_COLUMN, builder.baseline + 10, heading, style="B")
    builder.draw_text(LEFT_COLUMN + 36, builder.baseline + 10, "We tag all the news of one year, a")
    builder.add_paragraph("million words in all, with the same set of tags.", gap=22)
    assert builder.convert_pdf().text.startswith(f"{FIRST}\n\n{expected}We tag all the news of one year, a million")


def test_convert_pdf_keeps_title_and_drops_authors(builder):
    title = "A Tagger for Every Name"
    builder.draw_text(150, 50, title, 16, "B")
    builder.draw_text(200, 75, "The Tagging Group", 12)
    builder.draw_text(180, 90, "group@example.org")
    builder.add_lines(["Abstract"], style="B")
    builder.add_paragraph(FIRST, gap=6)
    result = builder.convert_pdf()
    assert (result.title, result.text) == (title, f"{title}\n\nAbstract\n\n{FIRST}")


def test_convert_pdf_drops_displayed_formula(builder):
    builder.add_paragraph(f"{FIRST} We score it as follows:")
    builder.draw_text(130, builder.baseline + 2, "s(w, t) = x + y")
    builder.draw_text(282, builder.baseline + 2, "(1)")
    builder.add_paragraph(SECOND, gap=16)
    assert builder.extract_paragraphs() == [f"{FIRST} We score it as follows:", SECOND]


@pytest.mark.parametrize("number_left", [30, 310])
def test_convert_pdf_drops_line_numbers(builder, number_left):
    for number, line in enumerate(textwrap.wrap(f"{FIRST} {SECOND}", CHARS_PER_LINE), 98):
        builder.draw_text(number_left, builder.baseline, str(number))
        builder.add_lines([line])
    assert builder.extract_paragraphs() == [f"{FIRST} {SECOND}"]


def test_convert_pdf_drops_reference_marks_and_keeps_exponents(builder):
    lines = [
        ["We tag the news of one year.", "3,4", " It names"],
        ["the gene MOS1", "12", " in 10", "5", " of its lines, and so"],
        ["does every other paper that we know."],
    ]
    for segments in lines:
        left = LEFT_COLUMN
        for segment in segments:
            size = 6 if segment[0].isdigit() else 10
            builder.draw_text(left, builder.baseline - (10 - size), segment, size)
            left += 0.6 * size * len(segment)
        builder.baseline += 12
    assert builder.extract_paragraphs() == [
        "We tag the news of one year. It names the gene MOS1 in 10⁵ of its lines, "
        "and so does every other paper that we know."
    ]


def test_convert_pdf_drops_running_headers_and_stamps(builder):
    words = random.Random(0).choices(FIRST.lower().replace(",", "").rstrip(".").split(), k=240)
    builder.draw_text(LEFT_COLUMN, 740, "Proceedings of the Tag Workshop, pages 1-8,")
    for page_index in range(4):
        if page_index:
            builder.add_page()
        builder.draw_text(LEFT_COLUMN, 20, "Archive of drafts", 7)
        builder.draw_text(LEFT_COLUMN, 29, "record: tags/0042", 7)
        builder.draw_text(LEFT_COLUMN, 108, f"The Journal of Tags {page_index + 12}")
        builder.add_paragraph(" ".join(words[60 * page_index : 60 * (page_index + 1)]))
    assert builder.convert_pdf().text.split() == words


@pytest.mark.parametrize("heading_lines", [["References"], ["7. REFERENCES"], ["Bibliography"], []])
def test_convert_pdf_drops_back_matter_and_keeps_appendix(builder, heading_lines):
    appendix = "We began in 2019, as others did (Stone, 2011). A flood came in 2020, so we began again in 2021."
    builder.add_paragraph(FIRST)
    builder.add_lines(["Acknowledgments"], style="B", gap=10)
    builder.add_paragraph("We thank the library of the town.", gap=6)
    builder.add_lines(heading_lines, gap=10)
    builder.add_lines(REFERENCE_LINES * 3, gap=6)
    builder.add_page()
    builder.add_lines(["Appendix A"], style="B")
    builder.add_paragraph(appendix, gap=6)
    assert builder.extract_paragraphs() == [FIRST, "Appendix A", appendix]


@pytest.mark.parametrize("is_shuffled", [False, True], ids=["by row", "shuffled"])
def test_convert_pdf_ignores_drawing_order(builder, is_shuffled):
    text = " ".join([FIRST, SECOND] * 3)
    drawing_calls = [
        (RIGHT_COLUMN if index >= 8 else LEFT_COLUMN, FIRST_BASELINE + 12 * (index % 8), line)
        for index, line in enumerate(textwrap.wrap(text, CHARS_PER_LINE))
    ]
    drawing_calls.sort(key=lambda arguments: arguments[1])
    if is_shuffled:
        random.Random(0).shuffle(drawing_calls)
    for arguments in drawing_calls:
        builder.draw_text(*arguments)
    assert builder.convert_pdf().text.split() == text.split()


def test_sort_in_reading_order_sets_aside_narrow_block_in_gutter():
    def make_block(left, right, baseline):
        return Block([TextSpan(FIRST, left, right, baseline, 10, Font("", 10))], 0)

    left_column = make_block(60, 301, 100)
    right_column = make_block(320, 560, 99)
    ordered = sort_in_reading_order([right_column, make_block(250, 370, 102), left_column])
    assert ordered.index(left_column) < ordered.index(right_column)


def test_convert_pdf_orders_words_of_loose_line(builder):
    builder.add_lines(["We tagged the news of one year, and then"])
    for left, word in ((246, "faster"), (LEFT_COLUMN, "the"), (192, "worked"), (96, "resulting"), (162, "set")):
        builder.draw_text(left, builder.baseline, word)
    builder.add_lines(["than any other set of rules that we had."], gap=12)
    assert "and then the resulting set worked faster than any" in builder.convert_pdf().text
