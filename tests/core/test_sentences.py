from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scirel.core.sentences import find_sentence_boundaries

WORDS = st.sampled_from(["X", "al", "etc", "The", "parser", "e.g"])
PUNCTUATION = st.sampled_from(["", ".", ",", ")", "?"])


def split_sentences(text):
    return [text[start:end].strip() for start, end in pairwise(find_sentence_boundaries(text))]


@pytest.mark.parametrize(
    "expected",
    [
        ["As in Kim et al. (2004), e.g. Fig. 2 by J. Doe.", "It has 3.5 words (or so).", "mRNA is next!"],
        ["We vary k.", "The U.S. Army asks “why?”", "Nouns, verbs, etc. are tagged, etc.", "Against it."],
        ["It kills P. syringae pv. tabaci and B. oleracea var. italica.", "Add 5 mg.", "Stir for 2 min. at most."],
    ],
)
def test_find_sentence_boundaries_skips_abbreviations(expected):
    assert split_sentences(" ".join(expected)) == expected


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_find_sentence_boundaries_splits_at_blank_lines_only(newline):
    assert split_sentences(f"A title{newline}{newline}One{newline}line") == ["A title", f"One{newline}line"]


@given(st.lists(st.tuples(WORDS, PUNCTUATION)))
def test_find_sentence_boundaries_ignores_spaces_before_punctuation(tokens):
    def split_with_separator(separator):
        text = " ".join(separator.join(token).strip() for token in tokens)
        return [sentence.replace(" ", "") for sentence in split_sentences(text)]

    assert split_with_separator("") == split_with_separator(" ")
