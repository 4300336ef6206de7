"""An extractor's preprocessing: passages, candidate spans and crops."""

import numpy as np
import pytest
from model_support import SAMPLE_ENCODER, SENTENCE

from scirel.config.recipes import ExtractorRecipe
from scirel.core.document import Document
from scirel.inference.backends.pytorch.checkpoint import Checkpoint
from scirel.inference.candidates import enumerate_spans
from scirel.inference.crops import build_crop_batches
from scirel.inference.passage_batch import PairIndices
from scirel.inference.passages import PassageEncoder


@pytest.fixture(scope="module")
def subwords():
    return Checkpoint(SAMPLE_ENCODER).subwords


def list_passages(subwords, text, neighbor_subwords=0):
    return list(PassageEncoder(subwords, 4, neighbor_subwords).iter_passages(Document("", text)))


def test_iter_passages_adds_neighboring_subwords_but_no_words(subwords):
    text = f"It is new. {SENTENCE} It is not."
    _, isolated, _ = list_passages(subwords, text)
    _, extended, _ = list_passages(subwords, text, neighbor_subwords=2)
    assert extended.input_ids[4:-4].tolist() == isolated.input_ids[1:-1].tolist()
    assert (extended.word_subwords == isolated.word_subwords + 3).all()
    assert (extended.word_offsets == isolated.word_offsets).all()


def test_iter_passages_gives_pretokenized_and_natural_text_equal_ids(subwords):
    pretokenized = "We do n't use the `` multi-word '' parser -LRB- Kim et al. , 2004 -RRB- . It 's new ."
    natural = "We don’t use the “multi-word” parser (Kim et al., 2004). It’s new."
    expected = [passage.input_ids.tolist() for passage in list_passages(subwords, natural)]
    assert len(expected) == 2
    assert [passage.input_ids.tolist() for passage in list_passages(subwords, pretokenized)] == expected


def test_iter_passages_covers_a_sentence_of_any_length(subwords):
    text = "we use a parser for search and " * 3300
    is_covered = np.zeros(len(text), dtype=bool)
    for passage in list_passages(subwords, text):
        is_covered[passage.word_offsets[0, 0] : passage.word_offsets[-1, 1]] = True
    assert is_covered[:-1].all()


@pytest.mark.parametrize(
    ("words", "is_start_cut", "is_end_cut", "expected"),
    [
        ("a(b)", False, False, ["a", "(b)", "b"]),
        ("a,b", False, False, ["a", "a,b", "b"]),
        ("abc", True, False, ["b", "bc", "c"]),
        ("abc", False, True, ["a", "ab", "b"]),
    ],
)
def test_enumerate_spans_excludes_invalid_boundaries(words, is_start_cut, is_end_cut, expected):
    spans = enumerate_spans(list(words), 3, is_start_cut, is_end_cut)
    assert [words[first : last + 1] for first, last in spans] == expected


@pytest.mark.parametrize(
    ("shows_other_terms", "expected"), [(False, [0, 1, 1, 2, 2, 3, 4]), (True, [0, 7, 7, 8, 2, 9, 4])]
)
def test_build_crop_batches_assigns_each_subword_its_role(shows_other_terms, expected):
    pairs = PairIndices(np.array([[2, 3, 6, 6]]), np.array([[0, 9]]), np.isin(np.arange(10), [2, 3, 4, 6]))
    (crops,) = build_crop_batches(pairs, ExtractorRecipe(context=1, shows_other_terms=shows_other_terms), "cpu")
    assert crops.rows.tolist() == [[1, 2, 3, 4, 5, 6, 7]]
    assert crops.role_ids.tolist() == [expected]
