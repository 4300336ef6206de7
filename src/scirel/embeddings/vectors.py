"""File-backed word vectors, whose rows are read on demand."""

import json
import os
import struct
import weakref
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from tempfile import TemporaryFile
from typing import BinaryIO, Self

import numpy as np
from safetensors import SafetensorError, safe_open

from scirel.core.errors import ScirelError
from scirel.core.files import StrPath, atomic_output_path, write_lines

Block = tuple[list[str], np.ndarray]  # words, and their vectors with the shape [words, dimensions]

VECTOR_DTYPE = np.dtype("<f4")
ROWS_PER_BLOCK = 4096
ROW_CACHE_SIZE = 2**16
SAFETENSORS_HEADER_LENGTH = struct.Struct("<Q")  # the first field of a safetensors file
SAFETENSORS_ALIGNMENT_BYTES = 8


class Vectors:
    def __init__(self, words: list[str], dimensions: int, file: BinaryIO | None = None, matrix_offset: int = 0) -> None:
        """`file` has a float32 row for each of `words`, from the byte `matrix_offset`. It is closed with the object."""
        self.words = words
        self.dimensions = dimensions
        self._file = file
        self._matrix_offset = matrix_offset
        self._bytes_per_row = VECTOR_DTYPE.itemsize * dimensions
        self._read_cached_row = lru_cache(ROW_CACHE_SIZE)(self._read_row)
        if file:
            weakref.finalize(self, file.close)

    @classmethod
    def from_blocks(cls, blocks: Iterable[Block], temporary_directory: StrPath | None = None) -> Self:
        """Store `blocks` in an anonymous file in `temporary_directory`, which defaults to the system's."""
        words: list[str] = []
        dimensions = 0
        file = TemporaryFile(dir=temporary_directory)  # noqa: SIM115
        for block_words, matrix in blocks:
            words += block_words
            dimensions = matrix.shape[1]
            file.write(matrix.astype(VECTOR_DTYPE).tobytes())
        file.flush()
        return cls(words, dimensions, file)

    @cached_property
    def rows(self) -> dict[str, int]:
        """The row index of each word."""
        return {word: row_index for row_index, word in enumerate(self.words)}

    def get_summary(self) -> dict[str, int]:
        return {"words": len(self.words), "dimensions": self.dimensions}

    def lookup(self, words: Sequence[str]) -> np.ndarray:
        """Return the vectors of `words` with the shape [words, dimensions]. An unknown word gets zeros."""
        matrix = np.zeros((len(words), self.dimensions), dtype=np.float32)
        for index, word in enumerate(words):
            row_index = self.rows.get(word)
            if row_index is not None:
                matrix[index] = self._read_cached_row(row_index)
        return matrix

    def iter_blocks(self) -> Iterator[Block]:
        for start in range(0, len(self.words), ROWS_PER_BLOCK):
            words = self.words[start : start + ROWS_PER_BLOCK]
            yield words, self._read_rows(start, len(words))

    def _read_row(self, row_index: int) -> np.ndarray:
        return self._read_rows(row_index, 1)[0]

    def _read_rows(self, start: int, row_count: int) -> np.ndarray:
        assert self._file
        offset = self._matrix_offset + start * self._bytes_per_row
        data = os.pread(self._file.fileno(), row_count * self._bytes_per_row, offset)
        return np.frombuffer(data, VECTOR_DTYPE).reshape(row_count, self.dimensions)

    def save(self, path: StrPath) -> None:
        """Stream the vectors to `path` in the safetensors format. Its library would need the whole matrix in memory."""
        encoded_words = json.dumps(self.words).encode()
        matrix_end = self._bytes_per_row * len(self.words)
        words_end = matrix_end + len(encoded_words)
        header = {
            "matrix": {"dtype": "F32", "shape": [len(self.words), self.dimensions], "data_offsets": [0, matrix_end]},
            "words": {"dtype": "U8", "shape": [len(encoded_words)], "data_offsets": [matrix_end, words_end]},
        }
        encoded_header = json.dumps(header).encode()
        encoded_header += b" " * (-len(encoded_header) % SAFETENSORS_ALIGNMENT_BYTES)
        with atomic_output_path(path) as temporary_path, temporary_path.open("wb") as stream:
            stream.write(SAFETENSORS_HEADER_LENGTH.pack(len(encoded_header)) + encoded_header)
            stream.writelines(matrix.tobytes() for _, matrix in self.iter_blocks())
            stream.write(encoded_words)

    @classmethod
    def load(cls, path: StrPath) -> Self:
        """Validate and open `path`, a file that `save` wrote. Only the words are read into memory."""
        try:
            with safe_open(path, "numpy") as tensors:
                words = json.loads(tensors.get_tensor("words").tobytes())
                matrix = tensors.get_slice("matrix")
                row_count, dimensions = matrix.get_shape()
                if row_count != len(words) or matrix.get_dtype() != "F32":
                    raise ValueError("its words and rows do not match")
        except (SafetensorError, ValueError) as error:
            raise ScirelError(f"{path}: is damaged ({error}).") from error
        file = Path(path).open("rb")  # noqa: SIM115
        (header_length,) = SAFETENSORS_HEADER_LENGTH.unpack(file.read(SAFETENSORS_HEADER_LENGTH.size))
        header = json.loads(file.read(header_length))
        matrix_start, _ = header["matrix"]["data_offsets"]
        return cls(words, dimensions, file, SAFETENSORS_HEADER_LENGTH.size + header_length + matrix_start)

    def write_text(self, path: StrPath) -> None:
        """Write the vectors to `path` in word2vec's text format, for inspection and for other tools."""
        write_lines(path, self._iter_text_lines())

    def _iter_text_lines(self) -> Iterator[str]:
        yield f"{len(self.words)} {self.dimensions}"
        line_format = "%s" + " %.9g" * self.dimensions  # a float32 round-trips through nine digits
        for words, matrix in self.iter_blocks():
            for word, values in zip(words, matrix.tolist(), strict=True):
                yield line_format % (word, *values)
