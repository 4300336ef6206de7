"""The words for which a member has a trained embedding, and their conversion to ids."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from scirel.core.files import read_json, write_jsonl
from scirel.embeddings.vectors import Vectors

VOCABULARY_FILE = "words.json"


class Vocabulary:
    def __init__(self, words: Iterable[str]) -> None:
        self.words = list(words)
        self.ids = {word: index for index, word in enumerate(self.words)}

    def save(self, member_directory: Path) -> None:
        write_jsonl(member_directory / VOCABULARY_FILE, [self.words])

    @classmethod
    def load(cls, member_directory: Path) -> Self:
        return cls(read_json(member_directory / VOCABULARY_FILE))


class WordIds(NamedTuple):
    ids: np.ndarray  # [members, words]: the id in the member's vocabulary, or -1 minus a row of `unseen_vectors`
    unseen_vectors: np.ndarray  # [unseen words, dimensions]


def encode_words(words: Iterable[str], vocabularies: Sequence[Vocabulary], vectors: Vectors) -> WordIds:
    """Return the ids of `words` in each of `vocabularies`. An unseen word takes its row of `vectors`, or zeros."""
    distinct_indices: dict[str, int] = {}
    word_indices = [distinct_indices.setdefault(word, len(distinct_indices)) for word in words]
    distinct_ids = np.array(
        [[vocabulary.ids.get(word, -1) for word in distinct_indices] for vocabulary in vocabularies], dtype=np.int32
    )
    is_unseen = (distinct_ids < 0).any(axis=0)
    unseen_words = [word for word, index in distinct_indices.items() if is_unseen[index]]
    distinct_ids = np.where(distinct_ids < 0, -is_unseen.cumsum(dtype=np.int32), distinct_ids)
    return WordIds(distinct_ids[:, word_indices], vectors.lookup(unseen_words))
