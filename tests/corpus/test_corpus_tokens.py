import pytest
from hypothesis import given
from hypothesis import strategies as st

from scirel.core.errors import ScirelError
from scirel.core.files import write_jsonl
from scirel.core.tokens import load_english_pipeline, normalize_spacing, tokenize
from scirel.corpus.tokens import check_conversion_rate, iter_corpus_texts, write_tokens

FRAGMENTS = st.sampled_from(["cannot", "gonna", "Id", "e.g.", "(", ")", "x-ray", "é", "5km", ",", " ", "\n", "tag"])


@pytest.fixture
def corpus_directory(tmp_path):
    write_jsonl(tmp_path / "abstracts", [{"year": 1999, "text": "Old"}, {"year": 2020, "text": "Co title\nBody."}])
    write_jsonl(tmp_path / "shard", [{"year": None, "text": "clean", "raw": "r-\naw"}])
    (tmp_path / "long.TXT").write_text("\ufeff" + "w " * 10_001 + "Cafe\u0301\r\n", encoding="utf-8")
    return tmp_path


def tokenize_corpus(directory, use_raw_text=False, first_year=None, lowercase=True):
    """Tokenize the corpus in `directory`, and return the summary and the output's lines."""
    texts = iter_corpus_texts([directory / "abstracts"], [directory / "shard"], [directory], use_raw_text, first_year)
    summary = write_tokens(texts, directory / "tokens", lowercase)
    return summary, (directory / "tokens").read_text(encoding="utf-8").splitlines()


@given(st.lists(FRAGMENTS).map("".join))
def test_tokenize_matches_spacy(text):
    tokenizer = load_english_pipeline().tokenizer
    expected = [token.text for chunk in normalize_spacing(text).split() for token in tokenizer(chunk)]
    assert tokenize(text, lowercase=False) == expected


def test_write_tokens_writes_one_paragraph_per_line(corpus_directory):
    _, lines = tokenize_corpus(corpus_directory)
    assert lines[:4] == ["old", "co title", "body .", "clean"]


def test_write_tokens_splits_long_paragraph(corpus_directory):
    _, lines = tokenize_corpus(corpus_directory)
    assert lines[4:] == [*[" ".join("w" * 1000)] * 10, "w café"]


def test_write_tokens_preserves_case_without_lowercase(corpus_directory):
    _, lines = tokenize_corpus(corpus_directory, lowercase=False)
    assert lines[:3] == ["Old", "Co title", "Body ."]


@pytest.mark.parametrize("options", [{}, {"use_raw_text": True, "first_year": 2018, "lowercase": False}])
def test_write_tokens_returns_token_count(corpus_directory, options):
    summary, lines = tokenize_corpus(corpus_directory, **options)
    assert summary["tokens"] == sum(len(line.split()) for line in lines)


def test_iter_corpus_texts_skips_only_years_before_first_year(corpus_directory):
    _, lines = tokenize_corpus(corpus_directory, first_year=2018)
    assert lines[:3] == ["co title", "body .", "clean"]


def test_iter_corpus_texts_yields_raw_pdf_text_as_one_paragraph(corpus_directory):
    _, lines = tokenize_corpus(corpus_directory, use_raw_text=True)
    assert lines[3] == "r - aw"


def test_check_conversion_rate_rejects_majority_of_failures(tmp_path):
    (tmp_path / "pdfs.tsv").write_text("pdf\tstatus\na\tok\nb\tcorrupt\nc\tcorrupt\n")
    with pytest.raises(ScirelError, match=r"Most PDFs gave no text \(2 corrupt, 1 ok\)"):
        check_conversion_rate(tmp_path / "pdfs.tsv")
