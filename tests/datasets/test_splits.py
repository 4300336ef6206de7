from collections import Counter

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from support import make_pair, make_row_documents

from scirel.core.schema import Schema
from scirel.datasets.splits import assign_folds, split_dev_pairs

SENTENCE = "<e1>a</e1> {} <e2>b</e2>"
# A row is a paper (0 for none), a sentence and a label.
ROWS = st.lists(st.tuples(st.integers(0, 30), st.integers(0, 60), st.sampled_from("RST")), min_size=1)
SEEDS = st.integers(0, 9)


def make_pairs(rows):
    rows = [*rows, (0, 100, "R"), (0, 101, "R")]  # at least two independent groups
    return [make_pair(SENTENCE.format(word), label, doc=str(paper) if paper else None) for paper, word, label in rows]


@given(ROWS, SEEDS)
def test_assign_folds_keeps_each_sentence_and_paper_in_one_fold(rows, seed):
    pairs = make_pairs(rows)
    folds = assign_folds(make_row_documents(pairs), Schema(list("RST")), 2, seed)
    assert set(folds) == {0, 1}
    for keys in ([pair.text for pair in pairs], [pair.doc for pair in pairs]):
        assert len({(key, fold) for key, fold in zip(keys, folds, strict=True) if key}) == len(set(keys) - {None})


@given(ROWS, SEEDS)
def test_split_dev_pairs_partitions_by_sentence(rows, seed):
    pairs = make_pairs(rows)
    training_pairs, dev_pairs = split_dev_pairs(pairs, 0.1, True, np.random.default_rng(seed))
    assert Counter(training_pairs + dev_pairs) == Counter(pairs)
    assert {pair.text for pair in training_pairs}.isdisjoint(pair.text for pair in dev_pairs)


def split_imbalanced_pairs(seed):
    labels = "R" * 150 + "S" * 40 + "T" * 10 + "U"
    pairs = [make_pair(SENTENCE.format(index), label) for index, label in enumerate(labels)]
    return split_dev_pairs(pairs, 0.1, True, np.random.default_rng(seed))[1]


def test_split_dev_pairs_takes_a_tenth_of_each_label():
    assert Counter(pair.label for pair in split_imbalanced_pairs(0)) == {"R": 15, "S": 4, "T": 1}


def test_split_dev_pairs_depends_on_the_seed():
    assert split_imbalanced_pairs(0) != split_imbalanced_pairs(1)
