"""Which files the commands read, and which they may replace."""

import json
import shutil
from importlib import import_module
from pathlib import Path

import pytest
from support import ROOT

from scirel.cli.parser import build_parser
from scirel.core.errors import ScirelError
from scirel.core.files import read_jsonl
from scirel.core.outputs import MANIFEST_NAME

SAMPLE_PDF = ROOT / "sample/pdfs/recipe-parsing.pdf"
RECORD = {
    "id": "p7",
    "text": "We use a parser for alignment.",
    "terms": [{"id": "T1", "start": 9, "end": 15, "note": 1}, {"id": "T2", "start": 20, "end": 29}],
    "relations": [{"head": "T1", "tail": "T2", "label": "USED-FOR", "checked": True}],
    "doi": "10.1/x",
    "authors": "as one string",
    "journal": {"name": "J"},
}


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run_command(command_line):
    arguments = build_parser().parse_args(command_line.split())
    import_module(f"scirel.cli.{arguments.command}").run_command(arguments)


def create_files(contents_by_name):
    for name, content in contents_by_name.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, Path):
            shutil.copy(content, name)
        else:
            Path(name).write_text(content if isinstance(content, str) else json.dumps(content) + "\n")


def read_all_files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def convert_to_ids(inputs):
    run_command(f"convert {inputs} --out out.jsonl")
    return [record["id"] for record in read_jsonl("out.jsonl")]


@pytest.mark.parametrize(
    ("command_line", "message"),
    [
        ("extract model in --out in/a.txt", "is also an input"),
        ("extract model in --terms t.tsv --out t.tsv", "is also an input"),
        ("extract model in --out model/model.json", "is also an input"),
        ("extract model in --out notes", "is a directory"),
        ("predict model in/a.txt --out in/a.txt", "is also an input"),
        ("predict model empty.csv --out t.tsv", "has no examples"),
        ("convert in --out in/c.pdf", "is also an input"),
        ("convert in --out in/d.jsonl", "is also an input"),
        ("convert empty.csv --out t.tsv", "empty.csv: no document could be read"),
        ("graph in/d.jsonl --out notes", "index.html: was not written by scirel"),
        ("graph in/d.jsonl g/documents.jsonl --out g", "is also an input"),
        ("graph in/d.jsonl --out g", "documents.jsonl: was not written by scirel"),
        ("pdf2text in --out notes", "c.txt: was not written by scirel"),
    ],
)
def test_command_rejects_an_output_that_would_lose_a_file(command_line, message):
    create_files({"in/a.txt": "Text.", "in/c.pdf": SAMPLE_PDF, "in/d.jsonl": RECORD, "g/documents.jsonl": RECORD})
    create_files({"t.tsv": "parser", "empty.csv": "", "model/model.json": "{}"})
    create_files({"notes/index.html": "My page", "notes/c.txt": "My notes"})
    expected = read_all_files()
    with pytest.raises(ScirelError, match=message):
        run_command(command_line)
    assert read_all_files() == expected


def test_convert_replaces_its_own_output_in_the_input_directory():
    create_files({"in/a.txt": "Text."})
    for _ in range(2):
        run_command("convert in --out in/all.jsonl")
    assert [record["id"] for record in read_jsonl("in/all.jsonl")] == ["a"]


def test_convert_reads_each_file_once():
    create_files({"in/a.txt": "Text.", "in/.Trash/b.txt": "Old."})
    Path("in/link.txt").symlink_to("a.txt")
    assert convert_to_ids("in in/a.txt") == ["a"]


def test_convert_gives_documents_distinct_ids():
    create_files({"s1/x.txt": "One.", "s2/x.txt": "Two.", "s1/a.jsonl": RECORD, "s2/b.jsonl": RECORD})
    assert convert_to_ids("s1 s2") == ["p7", "s1/x", "b/p7", "s2/x"]


def test_convert_counts_skipped_files(caplog):
    create_files({"in/a.pdf": SAMPLE_PDF, "in/a.txt": "Its text.", "in/b.png": "", "in/c.png": ""})
    assert convert_to_ids("in") == ["a"]
    assert "Skipped 3 files: 2 .png, 1 .txt beside its PDF." in caplog.messages


def test_convert_merges_a_record_into_its_pdf_and_reports_an_empty_one(caplog):
    create_files({"a.pdf": SAMPLE_PDF})
    run_command("convert a.pdf --out out.jsonl")
    (pdf,) = read_jsonl("out.jsonl")
    record = {"text": "", "terms": [], "is_record": True, "year": 2001}
    create_files({"r1.jsonl": record | {"title": pdf["title"]}, "r2.jsonl": record | {"title": "Another"}})
    assert convert_to_ids("a.pdf r1.jsonl r2.jsonl") == ["a"]
    assert next(read_jsonl("out.jsonl"))["year"] == 2001
    assert "Left out 1 records that have no abstract and no PDF, such as: Another" in caplog.messages


@pytest.mark.parametrize(
    ("command_line", "output"),
    [("convert d.jsonl --out o.jsonl", "o.jsonl"), ("graph d.jsonl --out g", "g/documents.jsonl")],
)
def test_command_passes_unknown_keys_through(command_line, output):
    create_files({"d.jsonl": RECORD})
    run_command(command_line)
    (record,) = read_jsonl(output)
    for term in record["terms"]:
        del term["text"]
    assert record == RECORD


def test_graph_leaves_its_own_documents_unchanged_when_they_are_the_input():
    invalid_record = RECORD | {"terms": [{"start": 0, "end": 2, "text": "Not there"}]}
    expected = f"{json.dumps(RECORD)}\n{json.dumps(invalid_record)}\n"
    create_files({"g/documents.jsonl": expected})
    with pytest.raises(ScirelError, match="1 of 2 documents could not be read"):
        run_command("graph g/documents.jsonl --out g")
    assert Path("g/documents.jsonl").read_text() == expected
    assert "USED-FOR" in Path("g/relations.tsv").read_text()


def test_graph_rebuilds_a_directory_without_a_manifest():
    create_files({"d.jsonl": RECORD, "e.jsonl": RECORD | {"id": "p8"}})
    run_command("graph d.jsonl --out g")
    Path("g", MANIFEST_NAME).unlink()
    run_command("graph e.jsonl --out g")
    assert "p8" in Path("g/papers.tsv").read_text()


def test_graph_links_to_papers_from_any_working_directory(tmp_path, monkeypatch):
    create_files({"private/a.txt": RECORD["text"], "elsewhere/note": ""})
    Path("papers").symlink_to("private")
    run_command(f"convert {tmp_path}/papers --out out/text.jsonl")
    create_files({"out/documents.jsonl": next(read_jsonl("out/text.jsonl")) | RECORD})
    monkeypatch.chdir("elsewhere")
    run_command("graph ../out/documents.jsonl --out site/graph")
    for name in ("documents.jsonl", "papers.tsv", "index.html"):
        text = Path("site/graph", name).read_text()
        assert "../../../papers/a.txt" in text
        assert tmp_path.name not in text


def test_pdf2text_keeps_a_backup_of_a_similar_text_without_a_manifest():
    create_files({"a.pdf": SAMPLE_PDF})
    run_command("pdf2text a.pdf --out text --jobs 1")
    expected = Path("text/a.txt").read_text()
    Path("text", MANIFEST_NAME).unlink()
    Path("text/a.txt").write_text(f"{expected}One more line.\n")
    run_command("pdf2text a.pdf --out text --jobs 1")
    assert Path("text/a.txt").read_text() == expected
    assert Path("text/.scirel-backup/a.txt").read_text().endswith("One more line.\n")


def test_convert_reads_a_doccano_export_directory_as_one_input():
    task = {"id": 1, "text": "A parser.", "relations": []}
    entity = {"id": 1, "label": "Method", "start_offset": 2, "end_offset": 8}
    create_files({"export/a.jsonl": task | {"entities": []}, "export/b.jsonl": task | {"entities": [entity]}})
    run_command("convert export --out out.jsonl")
    assert [len(record["terms"]) for record in read_jsonl("out.jsonl")] == [1]
