"""Convolution and max pooling over concatenated examples, for CPUs.

In the forward pass, only the word embeddings need a product for every window. The position embeddings of a window
repeat between examples, so each distinct pattern is multiplied once. In the backward pass, only the window with the
maximum has a gradient, and none has one where dropout removed the feature.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from numba import njit
from torch import Tensor

FILTERS_PER_BLOCK = 96  # this many filters and their gradients fit in the CPU cache
ROW_COUNT_MULTIPLE = 32  # torch compiles a bfloat16 product for each shape, so the shapes are kept few


class PackedMaxPooling(torch.autograd.Function):
    @staticmethod
    def forward(
        context: Any,
        inputs: Tensor,
        lengths: np.ndarray,
        position_ids: np.ndarray,
        word_dimensions: int,
        uses_bfloat16: bool,
        *weights: Tensor,
    ) -> Tensor:
        """Return [examples, widths * filters]: each filter's maximum product with a window.

        inputs: [tokens, dimensions], the embeddings of the word, the left position and the right position.
        position_ids: [tokens, 2], equal where the position embeddings are.
        uses_bfloat16: whether the products are rounded to bfloat16.
        weights: [filters, width * dimensions] for each width.
        """
        dimensions = inputs.shape[1]
        kernels = [weight.detach().numpy().reshape(len(weight), -1, dimensions) for weight in weights]

        # Examples that are shorter than the widest filter are padded with zeros.
        padded_lengths = lengths.clip(max(kernel.shape[1] for kernel in kernels))
        offsets = padded_lengths.cumsum() - padded_lengths
        token_indices = _concatenate_ranges(offsets, lengths)
        tokens = np.zeros((padded_lengths.sum(), dimensions), dtype=np.float32)
        tokens[token_indices] = inputs.detach().numpy()
        padded_ids = np.zeros((len(tokens), 2), dtype=np.int64)
        padded_ids[token_indices] = position_ids + 1

        def multiply(windows: np.ndarray, kernel: np.ndarray, columns: slice) -> np.ndarray:
            return _multiply_windows(tokens[:, columns], windows, kernel[:, :, columns], uses_bfloat16)

        right_offset = (word_dimensions + dimensions) // 2
        maxima_by_width = []
        argmax_by_width = []
        for kernel in kernels:
            width = kernel.shape[1]
            window_counts = (lengths - width + 1).clip(1)
            window_starts = _concatenate_ranges(offsets, window_counts)
            windows = window_starts[:, None] + np.arange(width)
            left_distinct, left_inverse = _find_distinct_rows(padded_ids[windows, 0])
            right_distinct, right_inverse = _find_distinct_rows(padded_ids[windows, 1])
            maxima, argmax = _compute_max_sums(
                multiply(windows, kernel, slice(word_dimensions)),
                multiply(windows[left_distinct], kernel, slice(word_dimensions, right_offset)),
                multiply(windows[right_distinct], kernel, slice(right_offset, None)),
                left_inverse,
                right_inverse,
                window_starts,
                window_counts,
            )
            maxima_by_width.append(maxima)
            argmax_by_width.append(argmax)
        context.saved = (tokens, token_indices, kernels, argmax_by_width)
        return torch.from_numpy(np.concatenate(maxima_by_width, axis=1))

    @staticmethod
    def backward(context: Any, *output_gradients: Tensor) -> tuple[Tensor | None, ...]:
        tokens, token_indices, kernels, argmax_by_width = context.saved
        gradients_by_width = np.hsplit(output_gradients[0].numpy(), len(kernels))
        token_gradients = np.zeros_like(tokens)
        weight_gradients = []
        for gradients, argmax, kernel in zip(gradients_by_width, argmax_by_width, kernels, strict=True):
            weight = kernel.reshape(len(kernel), -1)
            weight_gradient = _scatter_gradients(gradients.copy(), argmax, tokens, weight, token_gradients)
            weight_gradients.append(torch.from_numpy(weight_gradient))
        return torch.from_numpy(token_gradients[token_indices]), None, None, None, None, *weight_gradients


def _multiply_windows(tokens: np.ndarray, windows: np.ndarray, kernel: np.ndarray, uses_bfloat16: bool) -> np.ndarray:
    """Return [rows, filters], whose first rows are the products of `windows` with `kernel`."""
    filters = kernel.reshape(len(kernel), -1)
    if not uses_bfloat16:
        return tokens[windows].reshape(len(windows), -1) @ filters.T
    row_count = len(windows) + -len(windows) % ROW_COUNT_MULTIPLE
    rows = tokens[np.resize(windows, (row_count, windows.shape[1]))].reshape(row_count, -1)
    return (torch.from_numpy(rows).bfloat16() @ torch.from_numpy(filters).bfloat16().T).float().numpy()


def _concatenate_ranges(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    return np.repeat(starts - (lengths.cumsum() - lengths), lengths) + np.arange(lengths.sum())


def _find_distinct_rows(ids: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the index of one occurrence of each distinct row of `ids`, and which of those each row equals."""
    base = int(ids.max()) + 1
    keys = ids[:, 0]
    for column in ids.T[1:]:
        if int(keys.max()) >= 2**62 // base:  # renumber before the keys overflow
            keys = np.unique(keys, return_inverse=True)[1]
        keys = keys * base + column
    _, first_indices, inverse = np.unique(keys, return_index=True, return_inverse=True)
    return first_indices, inverse


def _compile_kernel(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """Return a decorator that applies numba's `njit` with `options`, and with its disk cache where possible."""

    def decorate(function: Callable[..., Any]) -> Any:
        try:
            return njit(cache=True, nogil=True, **options)(function)
        except RuntimeError:  # numba finds no writable cache directory
            return njit(nogil=True, **options)(function)

    return decorate


@_compile_kernel()
def _compute_max_sums(
    word_products: np.ndarray,
    left_products: np.ndarray,
    right_products: np.ndarray,
    left_inverse: np.ndarray,
    right_inverse: np.ndarray,
    window_starts: np.ndarray,
    window_counts: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Return two arrays of shape [examples, filters]: the maximum sum over the windows, and that window's start."""
    filter_count = word_products.shape[1]
    maxima = np.empty((len(window_counts), filter_count), dtype=np.float32)
    argmax = np.empty((len(window_counts), filter_count), dtype=np.int32)
    window = 0
    for example, window_count in enumerate(window_counts):
        example_maxima = maxima[example]
        example_argmax = argmax[example]
        for step in range(window_count):
            word = word_products[window]
            left = left_products[left_inverse[window]]
            right = right_products[right_inverse[window]]
            start = np.int32(window_starts[window])
            for unit in range(filter_count):  # branch-free, so that it vectorizes
                total = word[unit] + left[unit] + right[unit]
                previous_maximum = example_maxima[unit]
                previous_argmax = example_argmax[unit]
                is_greater = (step == 0) | (total > previous_maximum)
                example_maxima[unit] = total if is_greater else previous_maximum
                example_argmax[unit] = start if is_greater else previous_argmax
            window += 1
    return maxima, argmax


@_compile_kernel(fastmath={"contract"})
def _scatter_gradients(
    gradients: np.ndarray, argmax: np.ndarray, tokens: np.ndarray, weight: np.ndarray, token_gradients: np.ndarray
) -> np.ndarray:
    """Add the gradient of the windows at `argmax` to `token_gradients`, and return the gradient of `weight`."""
    filter_count, filter_size = weight.shape
    dimensions = tokens.shape[1]
    flat_tokens = tokens.reshape(-1)
    flat_token_gradients = token_gradients.reshape(-1)
    weight_gradient = np.zeros_like(weight)
    for block_start in range(0, filter_count, FILTERS_PER_BLOCK):
        for example in range(len(gradients)):
            for unit in range(block_start, min(block_start + FILTERS_PER_BLOCK, filter_count)):
                gradient = gradients[example, unit]
                if gradient == 0:
                    continue
                start = np.uint64(argmax[example, unit] * dimensions)  # unsigned indices vectorize
                for index in range(np.uint64(filter_size)):
                    weight_gradient[unit, index] += gradient * flat_tokens[start + index]
                    flat_token_gradients[start + index] += gradient * weight[unit, index]
    return weight_gradient
