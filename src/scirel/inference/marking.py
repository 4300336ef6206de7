"""Encoding pairs for the encoder family: the subwords of the sentence, with a marker on each side of both terms."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from scirel.config.recipes import EncoderRecipe
from scirel.core.document import Span
from scirel.core.errors import ScirelError
from scirel.core.pair import Pair
from scirel.core.tokens import normalize_spacing
from scirel.inference.batching import EncodedExamples, Indices, compute_mean_weights, pad_ids
from scirel.inference.tokenization import SubwordTokenizer, find_text_range

# Punctuation that the encoder was pretrained on (Zhou and Chen 2022).
HEAD_MARKER = "@"
TAIL_MARKER = "#"


class Marker(NamedTuple):
    offset: int  # in the pair's text
    is_opening: bool
    symbol: str


class MarkedPair(NamedTuple):
    input_ids: tuple[int, ...]
    head: tuple[int, int]  # the positions of its opening and its closing marker
    tail: tuple[int, int]

    def list_pooled_spans(self, readout: str) -> list[tuple[int, int]]:
        """Return the first and last position of each span whose mean state the output layer reads under `readout`."""
        opening_markers = [(self.head[0], self.head[0]), (self.tail[0], self.tail[0])]
        if readout == "markers":
            return opening_markers
        _, gap_first, gap_last, _ = sorted(self.head + self.tail)
        return [*opening_markers, self.head, self.tail, (gap_first, gap_last)]


class MarkedBatch(NamedTuple):
    input_ids: np.ndarray  # [examples, subwords]
    attention_mask: np.ndarray  # [examples, subwords]
    pooling_weights: np.ndarray  # [examples, pooled spans, subwords]


@dataclass(frozen=True)
class MarkerPreprocessor:
    recipe: EncoderRecipe
    subwords: SubwordTokenizer

    def encode_pairs(self, pairs: Sequence[Pair]) -> EncodedExamples[MarkedBatch]:
        examples = [self.mark_pair(pair) for pair in pairs]

        def build_batch(indices: Indices) -> MarkedBatch:
            batch = [examples[index] for index in indices]
            input_ids, attention_mask = pad_ids([example.input_ids for example in batch], self.subwords.padding_id)
            spans = np.array([example.list_pooled_spans(self.recipe.readout) for example in batch])
            positions = np.arange(input_ids.shape[1])
            is_pooled = (spans[..., :1] <= positions) & (positions <= spans[..., 1:])
            return MarkedBatch(input_ids, attention_mask, compute_mean_weights(is_pooled))

        return EncodedExamples([len(example.input_ids) for example in examples], build_batch)

    def mark_pair(self, pair: Pair) -> MarkedPair:
        """Mark the terms of `pair`, and crop it to `recipe.context` subwords on each side of them."""
        head, tail = (pair.head, pair.tail) if self.recipe.reversal_flag else sorted((pair.head, pair.tail))
        text, marker_offsets = _insert_markers(pair.text, head, tail)
        encoding = self.subwords.tokenizer.encode(text)
        marker_positions = [index for index in map(encoding.char_to_token, marker_offsets) if index is not None]
        if len(marker_positions) < len(marker_offsets):
            raise ScirelError(
                f"{self.subwords.directory}: its tokenizer drops the markers {HEAD_MARKER} and {TAIL_MARKER}."
            )

        ids = encoding.ids
        text_range = find_text_range(encoding)
        prefix = ids[: text_range.start]
        suffix = ids[text_range.stop :]
        positions = self._crop(text_range, marker_positions, self.subwords.max_length - len(prefix) - len(suffix))
        head_start, head_end, tail_start, tail_end = (positions.searchsorted(marker_positions) + len(prefix)).tolist()
        input_ids = (*prefix, *(ids[position] for position in positions), *suffix)
        return MarkedPair(input_ids, (head_start, head_end), (tail_start, tail_end))

    def _crop(self, text_range: range, marker_positions: list[int], max_length: int) -> np.ndarray:
        """Return the at most `max_length` positions of `text_range` to keep, in order."""
        first = min(marker_positions)
        last = max(marker_positions)
        context_budget = max_length - (last - first + 1)
        context = min(self.recipe.context, context_budget // 2) if context_budget >= 0 else self.recipe.context
        positions = np.arange(max(text_range.start, first - context), min(text_range.stop, last + context + 1))
        if len(positions) <= max_length:
            return positions
        # The terms are too far apart, so the subwords that are farthest from a marker are dropped.
        marker_distances = np.abs(positions[:, None] - marker_positions).min(axis=1)
        return np.sort(positions[marker_distances.argsort(kind="stable")[:max_length]])


def _insert_markers(text: str, head: Span, tail: Span) -> tuple[str, list[int]]:
    """Return `text` with markers, and the offsets of the opening and closing marker of `head`, then of `tail`."""
    markers = [
        Marker(head[0], True, HEAD_MARKER),
        Marker(head[1], False, HEAD_MARKER),
        Marker(tail[0], True, TAIL_MARKER),
        Marker(tail[1], False, TAIL_MARKER),
    ]
    marked_text = ""
    marked_offsets = {}
    copied_length = 0
    # At equal offsets, one term closes before the other opens.
    for marker in sorted(markers, key=lambda marker: (marker.offset, marker.is_opening)):
        marked_text = f"{marked_text} {normalize_spacing(text[copied_length : marker.offset])}".strip()
        marked_text = f"{marked_text} {marker.symbol}".lstrip()
        marked_offsets[marker] = len(marked_text) - 1
        copied_length = marker.offset
    marked_text = f"{marked_text} {normalize_spacing(text[copied_length:])}".strip()
    return marked_text, [marked_offsets[marker] for marker in markers]
