"""Streaming readers for word2vec's text and binary formats and for GloVe's, compressed or not."""

import re
import zlib
from collections.abc import Iterator
from io import BufferedReader
from itertools import chain
from pathlib import Path

import numpy as np
from smart_open import open as open_maybe_compressed

from scirel.core.errors import ScirelError
from scirel.embeddings.vectors import VECTOR_DTYPE

Rows = Iterator[tuple[str, np.ndarray]]  # each word with its vector

FASTTEXT_MAGIC = bytes.fromhex("ba164f2f")
WORD2VEC_HEADER = re.compile(rb"(?P<row_count>\d+)\s+(?P<dimensions>\d+)")
UTF8_BOM = b"\xef\xbb\xbf"
MAX_FIRST_LINE_BYTES = 2**20
MAX_LOOKAHEAD_BYTES = 256
MAX_ERROR_DETAIL_CHARS = 100


def read_vector_file(path: Path) -> Rows:
    """Yield the rows of `path`. It is read as binary if it has a header and is named `*.bin` or `*.bin.gz`."""
    try:
        with BufferedReader(open_maybe_compressed(str(path), "rb")) as stream:
            yield from _read_stream(stream, path)
    except (ValueError, EOFError, zlib.error) as error:
        detail = str(error)[:MAX_ERROR_DETAIL_CHARS]
        raise ScirelError(f"{path}: is not a word2vec or GloVe file ({detail}).") from error


def _read_stream(stream: BufferedReader, path: Path) -> Rows:
    if stream.peek(len(FASTTEXT_MAGIC)).startswith(FASTTEXT_MAGIC):
        raise ScirelError(f"{path}: is a fastText model. Use its .vec file, which has the word vectors.")
    first_line = stream.readline(MAX_FIRST_LINE_BYTES).removeprefix(UTF8_BOM)
    header = WORD2VEC_HEADER.fullmatch(first_line.strip())
    if not header:  # GloVe's format
        return _read_text_rows(chain([first_line], stream), expected_count=0, dimensions=len(first_line.split()) - 1)
    expected_count = int(header["row_count"])
    dimensions = int(header["dimensions"])
    if path.name.lower().removesuffix(".gz").endswith(".bin"):
        return _read_binary_rows(stream, expected_count, dimensions)
    return _read_text_rows(stream, expected_count, dimensions)


def _read_text_rows(lines: Iterator[bytes], expected_count: int, dimensions: int) -> Rows:
    """Parse the non-blank `lines`, of which there must be at least `expected_count`."""
    row_count = 0
    for line in filter(bytes.strip, lines):
        row_count += 1
        word, *values = line.rstrip().rsplit(maxsplit=max(dimensions, 1))  # some GloVe words contain a space
        if len(values) != dimensions or not values:
            raise ValueError(f"vector {row_count:,} has {len(values)} values, not {dimensions}")
        yield _decode_word(word), np.array(values, dtype=np.float32)
    if row_count < expected_count:
        raise _build_truncation_error(row_count, expected_count)


def _read_binary_rows(stream: BufferedReader, expected_count: int, dimensions: int) -> Rows:
    bytes_per_row = VECTOR_DTYPE.itemsize * dimensions
    for row_index in range(expected_count):
        word = _read_through_space(stream).strip()
        data = stream.read(bytes_per_row)
        if len(data) < bytes_per_row:
            raise _build_truncation_error(row_index, expected_count)
        yield _decode_word(word), np.frombuffer(data, VECTOR_DTYPE)


def _read_through_space(stream: BufferedReader) -> bytes:
    """Read `stream` up to and including the next space, or to its end."""
    data = b""
    while True:
        lookahead = stream.peek(1)[:MAX_LOOKAHEAD_BYTES]
        if not lookahead or b" " in lookahead:
            return data + stream.read(lookahead.find(b" ") + 1)
        data += stream.read(len(lookahead))


def _decode_word(data: bytes) -> str:
    return data.decode(errors="replace")  # word2vec truncates a long word, sometimes inside a UTF-8 sequence


def _build_truncation_error(row_count: int, expected_count: int) -> ValueError:
    return ValueError(f"it ends after {row_count:,} of its {expected_count:,} vectors")
