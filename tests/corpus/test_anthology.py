import hashlib
import io
import json
import tarfile

import pytest

from scirel.core.errors import ScirelError
from scirel.corpus.anthology import AnthologyEntry, iter_english_abstracts, read_anthology
from scirel.workflow.downloads.anthology_pdfs import select_anthology_pdfs

COLLECTION_XML = b"""<collection><volume><meta><year>2001</year></meta>
<paper><title><fixed-case>B</fixed-case>ayes for <i>MT</i></title><abstract>We do it.</abstract>
  <url hash="0a1b2c3d">P01-1</url></paper>
<paper><title>Analyse de la parole</title><url>https://example.org/elsewhere.pdf</url></paper>
<paper><title>Marked</title><language>deu</language></paper>
<paper><title>Withdrawn</title><retracted/></paper>
</volume><volume><meta><year>2023</year></meta><paper><title>Too new</title></paper></volume></collection>"""
ENTRIES = [
    AnthologyEntry(2001, "", "Analyse de la parole", "", "", ""),
    AnthologyEntry(2001, "", "Bayes for MT", "We do it.", "P01-1", "0a1b2c3d"),
    AnthologyEntry(2001, "deu", "Marked", "", "", ""),
]
ENTRIES_SHA256 = hashlib.sha256(json.dumps(ENTRIES).encode()).hexdigest()


@pytest.fixture
def archive_path(tmp_path):
    path = tmp_path / "archive/a.tar.gz"
    path.parent.mkdir()
    with tarfile.open(path, "w:gz") as archive:
        for name in ("repo/data/xml/P01.xml", "../outside.xml"):
            member = tarfile.TarInfo(name)
            member.size = len(COLLECTION_XML)
            archive.addfile(member, io.BytesIO(COLLECTION_XML))
    return path


def test_read_anthology_returns_sorted_entries_except_retracted_and_recent(archive_path):
    assert read_anthology(archive_path, ENTRIES_SHA256) == ENTRIES


def test_read_anthology_extracts_no_files(archive_path, tmp_path, monkeypatch):
    monkeypatch.chdir(archive_path.parent)
    read_anthology(archive_path, ENTRIES_SHA256)
    assert list(tmp_path.rglob("*.xml")) == []


def test_read_anthology_rejects_checksum_mismatch(archive_path):
    with pytest.raises(ScirelError, match="is not the pinned one"):
        read_anthology(archive_path)


def test_read_anthology_rejects_truncated_archive(archive_path):
    archive_path.write_bytes(archive_path.read_bytes()[:-100])
    with pytest.raises(ScirelError, match="is damaged"):
        read_anthology(archive_path, ENTRIES_SHA256)


def test_iter_english_abstracts_skips_other_languages():
    assert list(iter_english_abstracts(ENTRIES)) == [{"year": 2001, "text": "Bayes for MT\nWe do it."}]


@pytest.mark.parametrize(("last_year", "expected_names"), [("2001", ["P01-1"]), ("2000", [])])
def test_select_anthology_pdfs_returns_hosted_papers_up_to_year(last_year, expected_names):
    assert [record["name"] for record in select_anthology_pdfs(ENTRIES, last_year)] == expected_names


@pytest.mark.slow
def test_select_anthology_pdfs_counts_papers_of_pinned_archive(mirror):
    entries = read_anthology(next(mirror.glob("acl-anthology/*.tar.gz")))
    assert len(select_anthology_pdfs(entries, "pinned")) == 300
    assert len(select_anthology_pdfs(entries, "2017")) == 44_581
