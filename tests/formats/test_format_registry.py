"""Format detection."""

import subprocess
import sys

import pytest

from scirel.core.document import Document
from scirel.core.errors import ScirelError
from scirel.formats import registry
from scirel.formats.readers import DocumentReader
from scirel.formats.registry import DocumentFormat, ReadMode, contains_documents, detect_file_format
from scirel.formats.text import InputFile

MARKED_SENTENCE = "<e1>a</e1> <e2>b</e2>"


@pytest.fixture
def make_input(tmp_path):
    def write_input(name, text):
        (tmp_path / name).write_text(text)
        return InputFile(tmp_path / name)

    return write_input


@pytest.mark.parametrize(
    ("name", "text", "mode", "reader_name"),
    [
        ("a.txt", "Some prose.", ReadMode.TEXT, "read_text_document"),
        ("a.txt", "Some prose.", ReadMode.ANNOTATED, "read_marked_lines"),
        ("a.txt", MARKED_SENTENCE, ReadMode.TEXT, "read_marked_lines"),
        ("a.txt", '{"text": "a"}', ReadMode.TEXT, "read_predicted_json_rows"),
        ("a.txt", f'1\t"{MARKED_SENTENCE}"', ReadMode.ANNOTATED, "read_task8"),
        ("a.txt", f'1\t"{MARKED_SENTENCE}"', ReadMode.LABELS, "read_task8"),
        ("a.txt", '1\t"USAGE"', ReadMode.LABELS, "read_id_labels"),
        ("a.txt", "USAGE(A.1,A.2)", ReadMode.LABELS, "read_task7_labels"),
        ("a.txt", "<doc><text/></doc>", ReadMode.TEXT, "read_task7_texts"),
        ("a.csv", "1,USAGE", ReadMode.LABELS, "read_id_labels"),
        ("a.csv", "id,label\n1,USAGE", ReadMode.LABELS, "read_delimited_rows"),
    ],
)
def test_detect_file_format_selects_reader_by_content_and_mode(name, text, mode, reader_name, make_input):
    assert detect_file_format(make_input(name, text), mode).read.__name__ == reader_name


@pytest.mark.parametrize(
    ("name", "mode", "message"),
    [
        ("a.xls", ReadMode.TEXT, ".xls files are not read"),
        ("a.xls", ReadMode.LABELS, ".xls files are not read"),
        ("a.xml", ReadMode.ANNOTATED, "is not in a supported XML format"),
        ("a.csv", ReadMode.TEXT, "has no header"),
    ],
)
def test_detect_file_format_raises_refusal(name, mode, message, make_input):
    with pytest.raises(ScirelError, match=f"{name}: {message}"):
        detect_file_format(make_input(name, "content"), mode)


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.jsonl", '{"text": "a", "terms": []}', True),
        ("a.ann", "", True),
        ("a.jsonl", '{"text": "a", "terms": [], "head": "a"}', False),
        ("a.jsonl", "", False),
        ("a.txt", f'1\t"{MARKED_SENTENCE}"', False),
    ],
)
def test_contains_documents_distinguishes_documents_from_pairs(name, text, expected, make_input):
    assert contains_documents(make_input(name, text)) is expected


def test_read_path_uses_added_registry_entry(make_input, monkeypatch):
    def read_reversed_text(input_file, skipped_counts):
        yield Document(input_file.document_id, input_file.text[::-1])

    entry = DocumentFormat(lambda input_file: input_file.suffix == ".reversed", read_reversed_text)
    monkeypatch.setattr(registry, "FILE_FORMATS", (entry, *registry.FILE_FORMATS))
    assert list(DocumentReader().read_path(make_input("a.reversed", "txet").path)) == [Document("a", "text")]


def test_registry_import_does_not_import_openpyxl():
    script = "import sys, scirel.formats.registry; assert 'openpyxl' not in sys.modules"
    subprocess.run([sys.executable, "-c", script], check=True)
