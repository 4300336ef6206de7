"""What the backends count as a page's text: only what is painted and visible, in any orientation."""

import textwrap

import pytest
from pdf_support import ENGINES, FIRST, SECOND, format_text_object, write_content_pdf

from scirel.pdf.conversion import convert_pdf
from scirel.pdf.result import ConversionOptions

TEXT = f"{FIRST} {SECOND}"
NOTE = "Please check this wording before it goes to print."
BELOW_TEXT = b"1 0 0 1 60 540"
IMAGE_BELOW_TEXT = b"q 300 0 0 30 50 530 cm BI /W 1 /H 1 /BPC 8 /CS /G ID a EI Q\n"


@pytest.fixture(params=ENGINES)
def engine(request):
    return request.param


@pytest.fixture
def convert_contents(tmp_path):
    def convert(contents, engine="pdfium", **keywords):
        path = write_content_pdf(tmp_path / "paper.pdf", contents, **keywords)
        return convert_pdf(path, ConversionOptions(engine, with_ocr=False))

    return convert


@pytest.mark.parametrize("state", [b"3 Tr", b"7 Tr", b"1 g", b"1 1 1 rg"])
def test_convert_pdf_drops_invisible_text(convert_contents, engine, state):
    assert (
        convert_contents([format_text_object(TEXT) + format_text_object(NOTE, BELOW_TEXT, state)], engine).text == TEXT
    )


@pytest.mark.parametrize(
    ("backdrop", "state"), [(b"50 530 300 30 re f\n", b"1 g"), (IMAGE_BELOW_TEXT, b"3 Tr")], ids=["white", "OCR"]
)
def test_convert_pdf_keeps_text_on_backdrop(convert_contents, engine, backdrop, state):
    content = format_text_object(TEXT) + backdrop + format_text_object(NOTE, BELOW_TEXT, state)
    assert NOTE in convert_contents([content], engine).text


def test_convert_pdf_keeps_page_wide_ocr_layer(convert_contents, engine):
    content = format_text_object(TEXT, state=b"3 Tr") + format_text_object("17", b"1 0 0 1 300 30")
    assert convert_contents([content], engine).text == TEXT


def test_convert_pdf_drops_text_that_form_clips(convert_contents):
    form = format_text_object(NOTE, BELOW_TEXT) + format_text_object("Accuracy", b"1 0 0 1 60 50")
    result = convert_contents([format_text_object(TEXT) + b"/X Do"], form=form)
    assert result.raw.split() == [*TEXT.split(), "Accuracy"]


def test_convert_pdf_drops_text_outside_crop_box(convert_contents, engine):
    content = format_text_object(FIRST) + format_text_object(SECOND, b"1 0 0 1 340 600")
    assert convert_contents([content], engine, page_keys=b"/CropBox[306 0 612 792]").text == SECOND


@pytest.mark.parametrize(
    ("matrix", "page_keys"),
    [
        (b"1 0 0 1 60 600", b"/Rotate 90"),
        (b"1 0 0 1 60 600", b"/Rotate 180"),
        (b"0 1 -1 0 200 100", b""),
        (b"0 -1 1 0 400 600", b""),
        (b"0 1 -1 0 200 100", b"/Rotate 270"),
    ],
)
def test_convert_pdf_reads_rotated_page(convert_contents, engine, matrix, page_keys):
    assert convert_contents([format_text_object(TEXT, matrix)], engine, page_keys=page_keys).text == TEXT


def test_convert_pdf_reads_pages_despite_overstated_count(convert_contents, engine):
    result = convert_contents([format_text_object(FIRST), format_text_object(SECOND)], engine, page_count=3)
    assert (result.pages, len(result.page_starts), result.text.split()) == (2, 2, TEXT.split())


def test_convert_pdf_names_page_that_cannot_be_loaded(convert_contents):
    assert convert_contents([format_text_object(FIRST)], page_count=3).detail == "pages 2-3 could not be read"


def test_convert_pdf_restores_spaces_in_tight_lines(convert_contents):
    text = "In women with migraine the biological mechanisms of most attacks were more varied than among men."
    lines = (b"[(%s)] TJ T*" % line.replace(" ", ")-115(").encode() for line in textwrap.wrap(text, 50))
    assert convert_contents([b"BT /F 10 Tf 12 TL 60 600 Td %s ET" % b" ".join(lines)]).text == text
