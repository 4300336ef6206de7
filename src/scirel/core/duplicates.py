"""Near-duplicate detection for texts, in time that is linear in their total length."""

import re
import unicodedata
import zlib
from collections import defaultdict
from dataclasses import dataclass
from typing import Self

import numpy as np

WORD = re.compile(r"[^\W_]+")
WORDS_PER_SHINGLE = 4
MIN_SHINGLES = 40  # below this, one changed word is a large part of a text, so only exact copies count
SKETCH_SIZE = 256
INDEXED_HASH_COUNT = 12
MAX_CANDIDATES_PER_HASH = 8  # bounds the work for a shingle of boilerplate, which many texts have
# Near-duplicates have in common these fractions of the shingles of the shorter text and of the longer one.
MIN_SHORTER_OVERLAP = 0.8
MIN_LONGER_OVERLAP = 0.5
HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class TextSketch:
    """A bottom-k sketch of a text's word shingles, which ignores case, punctuation and line breaks."""

    hashes: np.ndarray  # the smallest distinct shingle hashes, sorted
    shingle_count: int

    @classmethod
    def from_text(cls, text: str) -> Self:
        words = WORD.findall(unicodedata.normalize("NFKC", text).casefold())
        word_hashes = np.fromiter(map(zlib.crc32, map(str.encode, words)), np.uint64, len(words))
        hashes = np.zeros(max(0, len(words) - WORDS_PER_SHINGLE + 1), np.uint64)
        for offset in range(WORDS_PER_SHINGLE):
            hashes = (hashes + word_hashes[offset : offset + len(hashes)]) * HASH_MULTIPLIER
        distinct_hashes = np.unique((hashes >> np.uint64(32)).astype(np.uint32))
        return cls(distinct_hashes[:SKETCH_SIZE].copy(), len(distinct_hashes))

    def is_near_duplicate(self, other: Self) -> bool:
        shorter_count, longer_count = sorted((self.shingle_count, other.shingle_count))
        if shorter_count < MIN_SHINGLES:
            return False
        union_sketch = np.union1d(self.hashes, other.hashes)[:SKETCH_SIZE]
        common_hashes = np.intersect1d(self.hashes, other.hashes, assume_unique=True)
        jaccard = np.count_nonzero(common_hashes <= union_sketch[-1]) / len(union_sketch)
        common_count = jaccard / (1 + jaccard) * (shorter_count + longer_count)
        return bool(common_count >= max(MIN_SHORTER_OVERLAP * shorter_count, MIN_LONGER_OVERLAP * longer_count))


class NearDuplicateIndex[Item]:
    """An inverted index on the smallest hashes of each sketch, at least one of which two near-duplicates share."""

    def __init__(self) -> None:
        self._entries: list[tuple[TextSketch, Item]] = []
        self._indices_by_hash: defaultdict[int, list[int]] = defaultdict(list)

    def find_matches(self, sketch: TextSketch) -> list[Item]:
        """Return the added items whose text is a near-duplicate of that of `sketch`, oldest first."""
        hashes = sketch.hashes[:INDEXED_HASH_COUNT].tolist()
        indices = sorted(
            {index for value in hashes for index in self._indices_by_hash.get(value, [])[-MAX_CANDIDATES_PER_HASH:]}
        )
        candidates = (self._entries[index] for index in indices)
        return [item for candidate_sketch, item in candidates if sketch.is_near_duplicate(candidate_sketch)]

    def add(self, sketch: TextSketch, item: Item) -> None:
        if sketch.shingle_count < MIN_SHINGLES:
            return
        for value in sketch.hashes[:INDEXED_HASH_COUNT].tolist():
            self._indices_by_hash[value].append(len(self._entries))
        self._entries.append((sketch, item))
