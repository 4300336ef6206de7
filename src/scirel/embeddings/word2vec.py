"""Training word vectors with gensim."""

from typing import Any

from gensim.models import Word2Vec
from gensim.models.callbacks import CallbackAny2Vec

from scirel.core.errors import ScirelError
from scirel.core.progress import Progress
from scirel.embeddings.vectors import Vectors


class _ProgressCallback(CallbackAny2Vec):  # type: ignore[misc]
    def __init__(self, epoch_count: int) -> None:
        self.progress = Progress(epoch_count)

    def on_epoch_end(self, model: Word2Vec) -> None:
        self.progress.advance()


def train_vectors(tokens_path: str, hyperparameters: dict[str, Any], seed: int, worker_count: int) -> Vectors:
    """Train skip-gram with negative sampling on `tokens_path`. It is deterministic only if `worker_count` is 1."""
    model = Word2Vec(
        sg=1,
        hs=0,
        vector_size=hyperparameters["dimensions"],
        window=hyperparameters["window"],
        negative=hyperparameters["negative"],
        sample=hyperparameters["sample"],
        min_count=hyperparameters["min_count"],
        epochs=hyperparameters["epochs"],
        seed=seed,
        workers=worker_count,
    )
    model.build_vocab(corpus_file=tokens_path)
    if not len(model.wv):
        raise ScirelError(f"{tokens_path}: no word occurs {model.min_count} times (word2vec.min_count). Add more text.")
    model.train(
        corpus_file=tokens_path,
        total_words=model.corpus_total_words,
        epochs=model.epochs,
        callbacks=[_ProgressCallback(model.epochs)],
    )
    return Vectors.from_blocks([(model.wv.index_to_key, model.wv.vectors)])
