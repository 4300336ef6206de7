import gzip
import tracemalloc

import numpy as np
import pytest

from scirel.core.errors import ScirelError
from scirel.embeddings.pretrained import import_vectors
from scirel.embeddings.vectors import Vectors

BINARY_ROW = np.array([1, 2], dtype="<f4").tobytes()
# The first word of each file ends inside a UTF-8 sequence. The text files end with a blank line.
CONTENTS_BY_FILE_NAME = {
    "a.txt": b"caf\xc3 1 2\n. . . 1 2\nthe 1 2\n\n",
    "a.vec": b"2 2\ncaf\xc3 1 2 \nthe 1 2 \n\n",
    "a.bin": b"2 2\ncaf\xc3 " + BINARY_ROW + b"\nthe " + BINARY_ROW + b"\n",
    "a.bin.gz": gzip.compress(b"2 2\ncaf\xc3 " + BINARY_ROW + b"the " + BINARY_ROW, mtime=0),
}


@pytest.fixture
def glove_path(tmp_path):
    path = tmp_path / "glove.txt.gz"
    path.write_bytes(gzip.compress("\ufeffThe 1 1\r\nthe 2 2\r\nBERT 4 4\r\n".encode()))
    return path


def test_import_vectors_prefers_lower_case_variant(glove_path):
    vectors = import_vectors(glove_path, max_dimensions=None, lowercase=True)
    assert vectors.words == ["the", "bert"]
    assert vectors.lookup(vectors.words).tolist() == [[2, 2], [4, 4]]


def test_import_vectors_preserves_scale_when_reducing_dimensions(glove_path):
    vectors = import_vectors(glove_path, max_dimensions=1, lowercase=False)
    [component] = vectors.lookup(vectors.words).T
    assert np.abs(np.diff(component)) == pytest.approx([1, 2], abs=1e-5)


@pytest.mark.parametrize("file_name", CONTENTS_BY_FILE_NAME)
def test_import_vectors_reads_each_format_with_truncated_utf8(file_name, tmp_path):
    path = tmp_path / file_name
    path.write_bytes(CONTENTS_BY_FILE_NAME[file_name])
    vectors = import_vectors(path, max_dimensions=None, lowercase=True)
    assert vectors.words == ["caf\ufffd", "the"]
    assert vectors.lookup(vectors.words).tolist() == [[1, 2], [1, 2]]


@pytest.mark.parametrize(
    ("file_name", "content", "expected_message"),
    [
        ("bad.txt", b"not vectors at all\n", r"bad\.txt: is not a word2vec or GloVe file"),
        ("a.bin", bytes.fromhex("ba164f2f0c000000"), r"is a fastText model\. Use its \.vec"),
        ("a.bin", b"2 2\na " + BINARY_ROW, "after 1 of its 2"),
        ("a.txt", b"a 1 nan\n", "contains NaN or infinite values"),
    ],
    ids=["prose", "fastText", "truncated", "NaN"],
)
def test_import_vectors_rejects_invalid_file(file_name, content, expected_message, tmp_path):
    path = tmp_path / file_name
    path.write_bytes(content)
    with pytest.raises(ScirelError, match=expected_message):
        import_vectors(path, max_dimensions=None, lowercase=True)


@pytest.mark.slow
def test_import_save_and_lookup_use_less_memory_than_matrix(tmp_path):
    row = np.ones(500, dtype="<f4").tobytes()
    row_count = 50_000
    path = tmp_path / "a.bin"
    path.write_bytes(b"%d 500\n" % row_count + b"".join(b"w%d " % index + row for index in range(row_count)))
    tracemalloc.start()  # NumPy reports its allocations to tracemalloc
    try:
        import_vectors(path, max_dimensions=None, lowercase=True).save(tmp_path / "saved")
        matrix = Vectors.load(tmp_path / "saved").lookup(["w7", "unknown"])
        _, peak_bytes = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert matrix.sum(axis=1).tolist() == [500, 0]
    assert peak_bytes < 0.6 * row_count * len(row)
