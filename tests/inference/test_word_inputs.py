"""The token windows and word ids of the word-level models."""

import numpy as np
import pytest
import torch
from support import make_pair

from scirel.config.recipes import CnnRecipe
from scirel.embeddings.vectors import Vectors
from scirel.inference.assets import Assets
from scirel.inference.cnn_inputs import CnnPreprocessor
from scirel.inference.vocabulary import Vocabulary, encode_words
from scirel.inference.windows import TokenWindow, build_token_window
from scirel.modeling.embedding import WordEmbedding


def make_window(sentence, **settings):
    return build_token_window(make_pair(sentence), CnnRecipe(**settings), Assets({}))


def test_compute_distances_matches_the_papers_example():
    window = make_window("the <e1>probabilistic model</e1> used in the <e2>alignment</e2>")
    assert window.compute_distances().T.tolist() == [[-1, 0, 0, 1, 2, 3, 4], [-6, -5, -4, -3, -2, -1, 0]]


@pytest.mark.parametrize(
    ("sentence", "settings", "expected"),
    [
        ("a b <e2>C</e2> d <e1>e</e1> f g", {"context": 1}, TokenWindow(list("bcdef"), (1, 2), (3, 4), True)),
        ("a <e2>c</e2> d <e1>e f</e1>", {"reverse_order": True}, TokenWindow(list("fedca"), (0, 2), (3, 4), True)),
        ("<e1>a <e2>b</e2> c</e1>", {"context": 0}, TokenWindow(list("abc"), (0, 3), (1, 2), False)),
        ("<e1>a</e1>b <e2>c</e2>-d", {}, TokenWindow(list("abc-d"), (0, 1), (2, 3), False)),
    ],
)
def test_build_token_window_crops_and_orders_the_tokens(sentence, settings, expected):
    assert make_window(sentence, **settings) == expected


def test_build_token_window_ignores_spacing():
    expected = make_window("In (<e1>MT</e1>), model X. and a <e2>parser</e2>'s output.")
    assert make_window("In  ( <e1>MT</e1> ) , model X . and a <e2>parser</e2> 's output .") == expected


def test_encode_words_gives_each_member_the_pretrained_vectors_of_its_unseen_words():
    vectors = Vectors.from_blocks([(["a", "b", "c"], np.array([[1], [2], [3]]))])
    vocabularies = [Vocabulary(["a", "b"]), Vocabulary(["c", "a"])]
    word_ids, unseen_vectors = encode_words(["b", "a", "unknown", "c", "b"], vocabularies, vectors)
    embedding = WordEmbedding(2, 1)
    embedding.initialize_vectors(torch.tensor([[10.0], [20.0]]))
    embedded = [embedding(ids, torch.from_numpy(unseen_vectors))[:, 0].tolist() for ids in torch.from_numpy(word_ids)]
    assert embedded == [[20, 10, 0, 3, 20], [2, 20, 0, 10, 2]]


def test_encode_pairs_builds_batches_without_the_vocabulary():
    vocabulary = Vocabulary("abcd")
    pairs = [make_pair("<e1>a</e1> b <e2>c</e2>"), make_pair("<e2>d</e2> <e1>a</e1>")]
    examples = CnnPreprocessor(CnnRecipe(), Assets({}), [vocabulary]).encode_pairs(pairs)
    vocabulary.ids.clear()
    batch = examples.build_batch([1, 0])
    assert batch.word_ids.tolist() == [[3, 0, 0, 1, 2]]
    assert batch.lengths.tolist() == [2, 3]
    assert batch.reversal_flags.tolist() == [[1], [0]]
