from dataclasses import replace

import numpy as np
import pytest
from model_support import DOCUMENTS
from support import get_term_texts, make_pair

from scirel.config.recipes import CnnRecipe
from scirel.embeddings.lexicon import Lexicon
from scirel.inference.assets import Assets
from scirel.training.augmentation import augment_pairs, augment_with_term_swaps, shuffle_unrelated_order

PAIR = make_pair("It uses <e1>a</e1> on <e2>b</e2>", "R")
OTHER_PAIR = make_pair("<e2>dd</e2> in <e1>cc</e1>", "S")
FORWARD_TEMPLATE = "<e1>a</e1> {} <e2>b</e2>"
BACKWARD_TEMPLATE = "<e2>a</e2> {} <e1>b</e1>"


def generate_copies(pairs, asset_paths=None, **settings):
    augmented = augment_pairs(pairs, CnnRecipe(**settings), Assets(asset_paths or {}), np.random.default_rng(0))
    assert augmented[: len(pairs)] == pairs
    return augmented[len(pairs) :]


def test_augment_pairs_upsamples_to_the_most_frequent_label():
    assert generate_copies([PAIR, *[OTHER_PAIR] * 3], upsample=True) == [PAIR, PAIR]


def test_augment_pairs_substitutes_synonyms_of_the_lemma(tmp_path):
    Lexicon({"uses": "use"}, {}, {"use": ["employ"]}).save(tmp_path / "lexicon")
    copies = generate_copies([PAIR], {"lexicon": tmp_path / "lexicon"}, synonyms=0.999)
    assert copies == [make_pair("It employ <e1>a</e1> on <e2>b</e2>", "R")]


def test_augment_pairs_swaps_in_both_terms_of_a_pair_with_the_same_label():
    copies = generate_copies([PAIR, replace(OTHER_PAIR, label="R")], entity_swaps=10)
    assert {get_term_texts(pair) for pair in copies} == {("a", "b"), ("cc", "dd")}
    assert {pair.text for pair in copies} <= {"It uses a on b", "It uses cc on dd", "dd in cc", "b in a"}


def test_augment_with_term_swaps_replaces_terms_by_others_of_their_type():
    def collect_typed_terms(documents):
        return {(term.text, term.type) for document in documents for term in document.terms}

    copies = augment_with_term_swaps(DOCUMENTS, 1, np.random.default_rng(0))[len(DOCUMENTS) :]
    assert collect_typed_terms(copies) == collect_typed_terms(DOCUMENTS)
    assert any(copy.text != copy.id for copy in copies)  # the id is the original text


def test_shuffle_unrelated_order_reverses_as_often_as_related_pairs_are():
    related = [
        make_pair((BACKWARD_TEMPLATE if index % 4 else FORWARD_TEMPLATE).format(index), "R") for index in range(400)
    ]
    unrelated = [make_pair(FORWARD_TEMPLATE.format(f"no {index}"), "none") for index in range(400)]
    shuffled = shuffle_unrelated_order(related + unrelated, "none")
    assert shuffled[:400] == related
    assert np.mean([pair.is_reversed for pair in shuffled[400:]]) == pytest.approx(0.75, abs=0.06)


def test_shuffle_unrelated_order_keeps_a_pair_that_is_listed_in_both_orders():
    pairs = [make_pair(FORWARD_TEMPLATE.format("both"), "R"), make_pair(BACKWARD_TEMPLATE.format("both"), "none")]
    assert shuffle_unrelated_order(pairs, "none") == pairs
