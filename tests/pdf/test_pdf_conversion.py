"""The status of each kind of PDF."""

import pytest
from pdf_support import ENGINES, FIRST, write_text_pdf

from scirel.pdf.conversion import convert_pdf
from scirel.pdf.result import ConversionOptions

GARBLED_TEXT = "\n".join(["\x01\x02\x03$\x04\x05\x06 \x07\x08#\x0e\x0f\x10"] * 30)


@pytest.fixture(params=ENGINES)
def options(request):
    return ConversionOptions(request.param, with_ocr=False)


def write_truncated_pdf(path):
    path.write_bytes(write_text_pdf(path, FIRST).read_bytes()[:200])


@pytest.mark.parametrize(
    ("write_file", "expected_status"),
    [
        pytest.param(lambda path: None, "missing", id="absent"),
        pytest.param(lambda path: path.mkdir(), "missing", id="directory"),
        pytest.param(lambda path: path.write_text("<html>Not found</html>"), "corrupt", id="html"),
        pytest.param(write_truncated_pdf, "corrupt", id="truncated"),
        pytest.param(lambda path: path.touch(), "empty", id="no bytes"),
        pytest.param(lambda path: write_text_pdf(path, ""), "empty", id="blank"),
        pytest.param(lambda path: write_text_pdf(path, FIRST, password="secret"), "encrypted", id="password"),
        pytest.param(lambda path: write_text_pdf(path, GARBLED_TEXT), "garbled", id="unmapped font"),
    ],
)
def test_convert_pdf_reports_failure_without_path(write_file, expected_status, options, tmp_path):
    write_file(tmp_path / "input.pdf")
    result = convert_pdf(tmp_path / "input.pdf", options)
    assert (result.status, result.text) == (expected_status, "")
    assert result.detail
    assert tmp_path.name not in result.detail


@pytest.mark.parametrize("password", [None, ""], ids=["plain", "owner password only"])
def test_convert_pdf_returns_text(password, options, tmp_path):
    result = convert_pdf(write_text_pdf(tmp_path / "input.pdf", FIRST, password), options)
    assert (result.status, result.text, result.pages, result.detail) == ("ok", FIRST, 1, "")
    assert result.raw.split() == FIRST.split()
