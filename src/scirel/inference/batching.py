"""Grouping sequences into batches, and padding them."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

Indices = list[int] | np.ndarray


class EncodedExamples[Batch](NamedTuple):
    """Examples that are encoded once, and from which any number of batches can be built."""

    lengths: Sequence[int]  # in tokens
    build_batch: Callable[[Indices], Batch]


def batch_by_length(lengths: Sequence[int], tokens_per_batch: int) -> list[list[int]]:
    """Group the indices of `lengths`, longest first, into batches of at most `tokens_per_batch` padded tokens.

    A longer sequence is a batch by itself.
    """
    order = sorted(range(len(lengths)), key=lambda index: -lengths[index])
    batches = []
    start = 0
    while start < len(order):
        batch_size = max(1, tokens_per_batch // lengths[order[start]])
        batches.append(order[start : start + batch_size])
        start += batch_size
    return batches


def build_token_selector(lengths: np.ndarray) -> Callable[[Indices], np.ndarray]:
    """For concatenated sequences of `lengths`, return a function from sequence indices to their token indices."""
    offsets = lengths.cumsum() - lengths

    def select_tokens(indices: Indices) -> np.ndarray:
        batch_lengths = lengths[indices]
        batch_offsets = batch_lengths.cumsum() - batch_lengths
        return np.arange(batch_lengths.sum()) + np.repeat(offsets[indices] - batch_offsets, batch_lengths)

    return select_tokens


def pad_ids(sequences: Sequence[Sequence[int] | np.ndarray], padding_id: int) -> tuple[np.ndarray, np.ndarray]:
    """Return `sequences` padded with `padding_id`, and a mask that is False at padding."""
    lengths = np.array([len(sequence) for sequence in sequences])
    attention_mask = np.arange(lengths.max()) < lengths[:, None]
    input_ids = np.full(attention_mask.shape, padding_id)
    input_ids[attention_mask] = np.concatenate(sequences)
    return input_ids, attention_mask


def compute_mean_weights(mask: np.ndarray) -> np.ndarray:
    """Return weights that average over the positions on the last axis where `mask` is True."""
    return (mask / mask.sum(axis=-1, keepdims=True)).astype(np.float32)
