"""Both engines on real papers of the ACL Anthology."""

import os
import re
import tarfile

import pytest
from lxml import etree

from scirel.pdf.converter import convert_pdfs
from scirel.pdf.ocr import has_tesseract
from scirel.pdf.result import ConversionOptions
from scirel.pdf.text.garbled import UNMAPPED_GLYPH
from scirel.pdf.text.paragraph_lines import format_paragraph_lines

pytestmark = pytest.mark.slow

# The Anthology's abstract differs from the PDF's.
MISMATCHED_ABSTRACT_IDS = {
    "2022.acl-long.2",
    "2022.acl-tutorials.2",
    "2022.acl-tutorials.4",
    "2022.deelio-1.5",
    "2022.dravidianlangtech-1.5",
    "2022.naacl-main.1",
}
GARBLED_IDS = ["N01-1008", "N01-1012", "P04-1046", "W01-0505", "W02-0907", "W02-1108", "W02-1808"]
# pdfminer needs a minute for the first four.
GARBLED_IDS_BY_ENGINE = {"pdfium": GARBLED_IDS, "pdfminer": GARBLED_IDS[4:]}
EDGE_CASE_IDS = ["C00-2123", "E06-1031", "E09-2008", "W01-1404"]


@pytest.fixture(scope="module")
def pdf_paths(mirror):
    return {path.stem: path for path in (mirror / "acl-anthology" / "pdf").glob("*.pdf")}


@pytest.fixture(scope="module")
def abstracts(mirror, pdf_paths):
    abstracts_by_id = {}
    with tarfile.open(next((mirror / "acl-anthology").glob("*.tar.gz"))) as archive:
        for member in archive:
            if not member.name.endswith(".xml"):
                continue
            for paper in etree.parse(archive.extractfile(member)).iter("paper"):
                paper_id = paper.findtext("url")
                abstract = paper.find("abstract")
                if paper_id in pdf_paths and abstract is not None and paper_id not in MISMATCHED_ABSTRACT_IDS:
                    abstracts_by_id[paper_id] = "".join(abstract.itertext())
    return abstracts_by_id


@pytest.fixture(scope="module", params=["pdfminer", "pdfium"])
def engine(request):
    return request.param


@pytest.fixture(scope="module")
def results(engine, pdf_paths, abstracts):
    paper_ids = [*GARBLED_IDS_BY_ENGINE[engine], *EDGE_CASE_IDS, *abstracts]
    paths = [pdf_paths[paper_id] for paper_id in paper_ids]
    options = ConversionOptions(engine, with_ocr=False)
    return dict(zip(paper_ids, convert_pdfs(paths, options, jobs=min(os.cpu_count(), 4)), strict=True))


def extract_trigrams(text):
    words = re.findall(r"\w+", text.lower())
    return list(zip(words, words[1:], words[2:], strict=False))


def test_convert_pdfs_recovers_abstracts(engine, results, abstracts):
    matches = []
    for paper_id, abstract in abstracts.items():
        text_trigrams = set(extract_trigrams(results[paper_id].text))
        matches += [trigram in text_trigrams for trigram in extract_trigrams(abstract)]
    recall = sum(matches) / len(matches)
    print(f"{engine}: {recall:.2%} of {len(matches)} trigrams")
    assert len(abstracts) == 75
    assert recall >= 0.985


def test_convert_pdfs_fails_only_on_garbled_pdfs(engine, results):
    failures = {paper_id: result.status for paper_id, result in results.items() if result.status != "ok"}
    assert failures == dict.fromkeys(GARBLED_IDS_BY_ENGINE[engine], "garbled")


def test_convert_pdfs_leaves_no_unmapped_glyph_ligature_or_separate_accent(results):
    text = "\n".join(result.text for result in results.values())
    assert not UNMAPPED_GLYPH.search(text)
    assert not re.search(r"\(cid:\d|[\ufffe\ufb00-\ufb06¨]", text)
    assert "Schütze" in text


def test_format_paragraph_lines_yields_lines_of_paragraph_length(results):
    lines = [line for result in results.values() for line in format_paragraph_lines(result.text).splitlines()]
    word_counts = [len(line.split()) for line in lines]
    assert max(word_counts) < 2_000
    assert sum(count for count in word_counts if count > 20) > 0.8 * sum(word_counts)


def test_convert_pdfs_keeps_prose_among_garbled_lines(results):
    assert "The input to our algorithm is a corpus consisting of pairs of sentences" in results["W01-1404"].text


def test_convert_pdfs_keeps_prose_around_table_of_operators(results):
    assert len(results["E09-2008"].text) > 0.65 * len(results["E09-2008"].raw)


def test_convert_pdfs_maps_control_codes_to_ligatures(results):
    words = set(re.findall(r"\w+", results["C00-2123"].text))
    assert {"efficient", "defined", "briefly", "effect"} <= words
    assert not {"cient", "ned"} & words


def test_convert_pdfs_starts_reference_list_only_at_real_heading(results):
    result = results["E06-1031"]
    assert len(result.text) > 0.7 * len(result.raw)
    assert "MT Summit IX" in result.raw
    assert "MT Summit IX" not in result.text


def test_convert_pdfs_is_deterministic_across_processes(engine, results, pdf_paths, monkeypatch):
    monkeypatch.setenv("PYTHONHASHSEED", "7")
    paper_ids = ["W01-1404", "E09-2008"]
    new_results = convert_pdfs([pdf_paths[paper_id] for paper_id in paper_ids], ConversionOptions(engine))
    assert list(new_results) == [results[paper_id] for paper_id in paper_ids]


@pytest.mark.skipif(not has_tesseract(), reason="needs Tesseract")
def test_convert_pdfs_reads_garbled_pdf_with_ocr(pdf_paths):
    [result] = convert_pdfs([pdf_paths["N01-1012"]], ConversionOptions(), timeout_seconds=30)
    assert (result.status, result.detail) == ("ok", "read with OCR")
    assert result.title == "An Algorithm for Aspects of Semantic Interpretation Using an Enhanced WordNet"
    assert "The algorithm is based on predicates defined for WordNet verb classes." in result.text
