"""Scanned pages."""

import shutil
import subprocess
from pathlib import Path

import pypdfium2
import pytest
from fpdf import FPDF
from pdf_support import FIRST, SECOND, PdfBuilder

from scirel.pdf.conversion import convert_pdf
from scirel.pdf.ocr import has_tesseract
from scirel.pdf.result import ConversionOptions

needs_tesseract = pytest.mark.skipif(not has_tesseract(), reason="needs Tesseract")


@pytest.fixture(scope="module")
def page_image():
    pdf = FPDF(unit="pt", format="letter")
    pdf.add_page()
    pdf.set_font("Times", size=11)
    pdf.multi_cell(300, 14, f"{FIRST} {SECOND}")
    return pypdfium2.PdfDocument(bytes(pdf.output()))[0].render(scale=3, grayscale=True).to_pil()


@pytest.fixture(scope="module")
def scan(page_image, tmp_path_factory):
    path = tmp_path_factory.mktemp("scan") / "scan.pdf"
    page_image.save(path, resolution=216)
    return path


@needs_tesseract
def test_convert_pdf_reads_scan_with_ocr(scan):
    result = convert_pdf(scan, ConversionOptions())
    assert (result.status, result.detail, result.text) == ("ok", "read with OCR", f"{FIRST} {SECOND}")


@pytest.mark.slow
@needs_tesseract
@pytest.mark.parametrize(
    "angle", [pytest.param(90, marks=pytest.mark.slow), 180, pytest.param(270, marks=pytest.mark.slow)]
)
def test_convert_pdf_reads_rotated_scan(page_image, angle, tmp_path):
    page_image.rotate(angle, expand=True).save(tmp_path / "scan.pdf", resolution=216)
    assert convert_pdf(tmp_path / "scan.pdf", ConversionOptions()).text == f"{FIRST} {SECOND}"


@needs_tesseract
def test_convert_pdf_needs_only_language_data_of_tesseract(scan, tmp_path, monkeypatch):
    listing = subprocess.run(["tesseract", "--list-langs"], capture_output=True, text=True, check=True).stdout
    shutil.copy(Path(listing.split('"')[1]) / "eng.traineddata", tmp_path)
    monkeypatch.setenv("TESSDATA_PREFIX", str(tmp_path))
    assert convert_pdf(scan, ConversionOptions()).text == f"{FIRST} {SECOND}"


def test_convert_pdf_reports_stamped_scan_as_empty(page_image, tmp_path):
    builder = PdfBuilder(tmp_path)
    builder.pdf.image(page_image.reduce(4), 0, 0, 612, 792)
    builder.draw_text(60, 770, "This copy was made for a reader of the town library", 8)
    assert builder.convert_pdf(with_ocr=False).detail == "most pages hold no text; it needs OCR"


def test_convert_pdf_reports_scan_as_empty_without_ocr(scan):
    assert convert_pdf(scan, ConversionOptions(with_ocr=False)).status == "empty"


def test_convert_pdf_says_how_to_install_tesseract(scan, monkeypatch):
    monkeypatch.setenv("PATH", "")
    result = convert_pdf(scan, ConversionOptions())
    assert result.status == "empty"
    assert "apt install tesseract-ocr" in result.detail
