import pytest

from scirel.core.errors import ScirelError
from scirel.embeddings.pretrained import import_vectors
from scirel.embeddings.vectors import Vectors
from scirel.embeddings.word2vec import train_vectors

HYPERPARAMETERS = {"dimensions": 4, "window": 2, "negative": 2, "sample": 0, "min_count": 1, "epochs": 2}


@pytest.fixture(scope="module")
def tokens_path(tmp_path_factory):
    path = tmp_path_factory.mktemp("word2vec") / "tokens"
    path.write_text("a b ü c\nb a c\n" * 20, encoding="utf-8")
    return str(path)


@pytest.fixture(scope="module")
def vectors(tokens_path):
    return train_vectors(tokens_path, HYPERPARAMETERS, seed=0, worker_count=1)


def assert_identical(actual, expected):
    assert actual.words == expected.words
    assert actual.lookup(actual.words).tobytes() == expected.lookup(expected.words).tobytes()


def test_train_vectors_is_deterministic_with_one_worker(vectors, tokens_path):
    assert_identical(train_vectors(tokens_path, HYPERPARAMETERS, seed=0, worker_count=1), vectors)


def test_train_vectors_rejects_empty_vocabulary(tokens_path):
    with pytest.raises(ScirelError, match="no word occurs 99 times"):
        train_vectors(tokens_path, HYPERPARAMETERS | {"min_count": 99}, seed=0, worker_count=1)


def test_save_round_trips_exactly(vectors, tmp_path):
    vectors.save(tmp_path / "vectors")
    assert_identical(Vectors.load(tmp_path / "vectors"), vectors)


def test_write_text_round_trips_exactly(vectors, tmp_path):
    vectors.write_text(tmp_path / "text")
    assert_identical(import_vectors(tmp_path / "text", max_dimensions=None, lowercase=False), vectors)
