"""A padded batch of passages, and the indices of spans and pairs in it.

A row is a subword position in the flattened batch: the passage's index times the padded length, plus the position.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from scirel.inference.batching import pad_ids
from scirel.inference.candidates import SpanPair, WordSpan
from scirel.inference.passages import Passage


class PairIndices(NamedTuple):
    rows: np.ndarray  # [pairs, 4]: the first and last row of the earlier term, then those of the later term
    passage_bounds: np.ndarray  # [pairs, 2]: the first and last row of the pair's passage
    term_mask: np.ndarray  # [rows]: whether the row is in any term

    def select_pairs(self, indices: np.ndarray | list[int]) -> PairIndices:
        return PairIndices(self.rows[indices], self.passage_bounds[indices], self.term_mask)


class PassageBatch:
    def __init__(self, passages: Sequence[Passage], padding_id: int) -> None:
        self.passages = passages
        self.input_ids, self.attention_mask = pad_ids([passage.input_ids for passage in passages], padding_id)
        self._first_rows = self.input_ids.shape[1] * np.arange(len(passages))

    def locate_candidates(self) -> np.ndarray:
        """Return [spans, 2]: the first and last row of the candidate spans of each passage in turn."""
        return self._locate_spans(passage.candidate_spans for passage in self.passages)

    def split_by_passage(self, candidate_values: np.ndarray) -> list[np.ndarray]:
        """Split `candidate_values`, which has an entry for each span of `locate_candidates`."""
        candidate_counts = [len(passage.candidate_spans) for passage in self.passages]
        return np.split(candidate_values, np.cumsum(candidate_counts)[:-1])

    def locate_pairs(self, pairs: Sequence[Sequence[SpanPair]], terms: Sequence[Sequence[WordSpan]]) -> PairIndices:
        """`pairs` and `terms` have an entry for each passage. `terms` are the spans that `term_mask` marks."""
        term_mask = np.zeros(self.input_ids.size, dtype=bool)
        for first, last in self._locate_spans(terms):
            term_mask[first : last + 1] = True
        rows = self._locate_spans([span for pair in passage_pairs for span in pair] for passage_pairs in pairs)
        last_rows = self._first_rows + self.attention_mask.sum(axis=1) - 1
        passage_bounds = np.stack([self._first_rows, last_rows], axis=1).repeat(list(map(len, pairs)), axis=0)
        return PairIndices(rows.reshape(-1, 4), passage_bounds, term_mask)

    def _locate_spans(self, spans_by_passage: Iterable[Sequence[WordSpan] | np.ndarray]) -> np.ndarray:
        rows = []
        for first_row, passage, spans in zip(self._first_rows, self.passages, spans_by_passage, strict=True):
            word_indices = np.array(spans, dtype=np.int64).reshape(-1, 2)
            # The first subword of each first word, and the last subword of each last word.
            rows.append(first_row + passage.word_subwords[word_indices, [0, 1]])
        return np.concatenate(rows)
