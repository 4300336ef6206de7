"""A text file with one sentence per line, whose terms have entity markers."""

from scirel.formats.rows import Rows
from scirel.formats.text import InputFile


def read_marked_lines(input_file: InputFile) -> Rows:
    for location, line in input_file.iter_lines():
        yield location, {"text": line}
