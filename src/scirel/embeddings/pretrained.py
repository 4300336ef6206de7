"""Importing pretrained word vectors, one block of rows at a time."""

from collections.abc import Iterable, Iterator
from itertools import batched, compress
from pathlib import Path

import numpy as np

from scirel.core.errors import ScirelError
from scirel.embeddings.spacy_model import load_spacy_model
from scirel.embeddings.vector_files import Rows, read_vector_file
from scirel.embeddings.vectors import ROWS_PER_BLOCK, Block, Vectors


def import_vectors(
    path: Path, max_dimensions: int | None, lowercase: bool, temporary_directory: Path | None = None
) -> Vectors:
    """Import `path`: a word2vec or GloVe file, or a spaCy model's wheel or directory.

    Vectors with more than `max_dimensions` are reduced by PCA. The rows are stored in `temporary_directory`.
    """
    if path.is_dir() or path.suffix == ".whl":
        rows, distinct_matrix = _read_spacy_vectors(path)
    else:
        rows = read_vector_file(path)
        distinct_matrix = None
    vectors = Vectors.from_blocks(_batch_rows(rows, path), temporary_directory)
    if not vectors.words:
        raise ScirelError(f"{path}: contains no vectors.")

    blocks = _deduplicate_words(vectors, lowercase)
    if max_dimensions and max_dimensions < vectors.dimensions:
        matrices = (matrix for _, matrix in vectors.iter_blocks()) if distinct_matrix is None else [distinct_matrix]
        mean, projection = _fit_pca(matrices, max_dimensions)
        blocks = ((words, (matrix - mean) @ projection) for words, matrix in blocks)
    return Vectors.from_blocks(blocks, temporary_directory)


def _read_spacy_vectors(path: Path) -> tuple[Rows, np.ndarray]:
    """Return the rows of the spaCy model at `path`, and its matrix of distinct vectors, since many words share one."""
    vocabulary = load_spacy_model(path).vocab
    matrix = vocabulary.vectors.data
    rows = ((vocabulary.strings[key], matrix[row_index]) for key, row_index in vocabulary.vectors.key2row.items())
    return rows, matrix


def _batch_rows(rows: Rows, path: Path) -> Iterator[Block]:
    """Group `rows` into blocks. A non-finite value raises an error that names `path`."""
    for batch in batched(rows, ROWS_PER_BLOCK, strict=False):
        matrix = np.array([vector for _, vector in batch])
        if not np.isfinite(matrix).all():
            raise ScirelError(f"{path}: contains NaN or infinite values.")
        yield [word for word, _ in batch], matrix


def _deduplicate_words(vectors: Vectors, lowercase: bool) -> Iterator[Block]:
    """Yield the blocks of `vectors` with one row per word, and with the words in lower case if `lowercase` is set."""
    is_selected = np.zeros(len(vectors.words), dtype=bool)
    is_selected[_select_rows(vectors.words, lowercase)] = True
    start = 0
    for words, matrix in vectors.iter_blocks():
        block_mask = is_selected[start : start + len(words)]
        start += len(words)
        yield [word.lower() if lowercase else word for word in compress(words, block_mask)], matrix[block_mask]


def _select_rows(words: list[str], lowercase: bool) -> list[int]:
    """Return the index of the first occurrence of each of `words`, except words that are empty or have whitespace.

    With `lowercase`, case variants count as one word, and the lower-case variant takes precedence.
    """
    indices_by_key: dict[str, int] = {}
    for index, word in enumerate(words):
        if word.split() != [word]:
            continue
        key = word.lower() if lowercase else word
        previous_index = indices_by_key.get(key)
        if previous_index is None or (word == key and words[previous_index] != key):
            indices_by_key[key] = index
    return list(indices_by_key.values())


def _fit_pca(matrices: Iterable[np.ndarray], component_count: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the mean row of `matrices`, and the projection onto their first `component_count` principal axes.

    The projection is scaled to preserve the mean variance per dimension.
    """
    row_count = 0
    row_sum = np.zeros(1)
    gram_matrix = np.zeros(1)
    for matrix in matrices:
        matrix = matrix.astype(np.float64)
        row_count += len(matrix)
        row_sum = row_sum + matrix.sum(axis=0)
        gram_matrix = gram_matrix + matrix.T @ matrix
    mean = row_sum / row_count
    variances, axes = np.linalg.eigh(gram_matrix / row_count - np.outer(mean, mean))  # by ascending variance
    principal_axes = axes[:, ::-1][:, :component_count]
    scale = np.sqrt(variances.mean() / variances[-component_count:].mean())
    return mean, principal_axes * scale
