import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scirel.core.duplicates import NearDuplicateIndex, TextSketch

WORD_COUNTS = st.sampled_from([120, 600, 5000])


def make_words(seed, count):
    generator = random.Random(seed)
    return [f"w{int(generator.paretovariate(0.3)) % 5000}" for _ in range(count)]


def find_matches(indexed_texts, text):
    index = NearDuplicateIndex()
    for number, indexed_text in enumerate(indexed_texts):
        index.add(TextSketch.from_text(indexed_text), number)
    return index.find_matches(TextSketch.from_text(text))


@given(st.integers(0, 999), WORD_COUNTS, st.floats(0, 1))
def test_find_matches_finds_a_copy_with_one_more_sentence(seed, word_count, position):
    words = make_words(seed, word_count)
    index = int(position * word_count)
    copy = [*words[:index], *make_words(-1 - seed, 20), *words[index:]]
    assert find_matches([" ".join(make_words(seed + 1000, word_count)), " ".join(words)], "\n".join(copy).upper()) == [
        1
    ]


@given(st.integers(0, 999), WORD_COUNTS)
def test_find_matches_ignores_a_text_that_is_half_new(seed, word_count):
    words = make_words(seed, word_count)
    other_words = words[: word_count // 2] + make_words(seed + 1000, word_count // 2)
    assert find_matches([" ".join(words)], " ".join(other_words)) == []


def test_find_matches_ignores_a_long_text_that_quotes_a_short_one():
    words = make_words(0, 2000)
    assert find_matches([" ".join(words[:200])], " ".join(words)) == []


@pytest.mark.parametrize("text", ["", "We use a parser for word alignment."])
def test_find_matches_ignores_short_texts(text):
    assert find_matches([text], text) == []


def test_find_matches_compares_a_bounded_number_of_texts_with_common_boilerplate(monkeypatch):
    boilerplate = make_words(0, 100)
    texts = [" ".join(boilerplate + make_words(seed, 100)) for seed in range(1, 600)]
    compared_sketches = []
    monkeypatch.setattr(TextSketch, "is_near_duplicate", lambda self, other: compared_sketches.append(other))
    find_matches(texts[1:], texts[0])
    assert 0 < len(compared_sketches) < 100
