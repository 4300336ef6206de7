"""Opening a user's file, decoding it, and iterating over its lines."""

import logging
import re
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from tempfile import NamedTemporaryFile

from bs4 import UnicodeDammit

from scirel.core.errors import ScirelError
from scirel.core.files import STANDARD_STREAM, StrPath, check_size

MAX_FILE_BYTES = 2**30
MAX_LINE_CHARS = 2**20
MAX_EXCERPT_CHARS = 60
PREFIX_LENGTH = 2**12  # the number of leading bytes or characters that detection inspects
MAX_NUL_COUNT = 2  # in the prefix of a text file
BYTE_ORDER_MARK = "\ufeff"
LINE_PATTERN = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")

logging.getLogger("bs4.dammit").disabled = True  # its only warning names no file, and fires for every empty one


class InputFile:
    """A file at `path` that can be read more than once.

    `name` is shown in messages and gives the suffix. `root_directory` is the input directory that contains it, if any.
    """

    def __init__(self, path: Path, name: StrPath | None = None, root_directory: Path | None = None) -> None:
        self.path = path
        self.name = str(name or path)
        self.suffix = Path(self.name).suffix.lower()
        self.root_directory = root_directory

    def __str__(self) -> str:
        return self.name

    @property
    def document_id(self) -> str:
        """The default id of the file's document: its path below `root_directory`, or its name, without the suffix."""
        if self.root_directory is None:
            return Path(self.name).stem
        return self.path.relative_to(self.root_directory).with_suffix("").as_posix()

    @cached_property
    def leading_bytes(self) -> bytes:
        with self.path.open("rb") as stream:
            return stream.read(PREFIX_LENGTH)

    @cached_property
    def leading_text(self) -> str:
        """`leading_bytes` decoded for detection, with LF line endings. Unlike `text`, it never raises an error."""
        is_utf16 = self.leading_bytes.startswith((b"\xff\xfe", b"\xfe\xff"))
        text = self.leading_bytes.decode("utf-16" if is_utf16 else "utf-8-sig", errors="replace")
        return text.replace("\r\n", "\n").replace("\r", "\n")

    @cached_property
    def text(self) -> str:
        """The content, decoded by its byte order mark, or else as UTF-8, or else as Windows-1252."""
        check_size(self, self.path.stat().st_size, MAX_FILE_BYTES)
        decoded = UnicodeDammit(self.path.read_bytes(), user_encodings=["utf-8", "windows-1252"])
        text = decoded.unicode_markup or ""
        if text and decoded.contains_replacement_characters:
            raise ScirelError(f"{self}: is not text in UTF-8, UTF-16 or Windows-1252.")
        if text.count("\0", 0, PREFIX_LENGTH) > MAX_NUL_COUNT:
            raise ScirelError(f"{self}: holds NUL bytes, so it is not text. It starts with {self.leading_bytes[:8]!r}.")
        return text

    @cached_property
    def first_line(self) -> str:
        """The first non-blank line, stripped, or "" if there is none."""
        return next((line for _, line in self.iter_lines()), "")

    def format_location(self, line_number: int) -> str:
        return f"{self.name}, line {line_number}"

    def iter_raw_lines(self) -> Iterator[str]:
        """Yield every line, with its line ending."""
        return (match[0] for match in LINE_PATTERN.finditer(self.text))

    def iter_lines(self) -> Iterator[tuple[str, str]]:
        """Yield the location and the stripped text of each non-blank line."""
        numbered_lines = enumerate_lines(self, self.iter_raw_lines())
        return ((self.format_location(line_number), line) for line_number, line in numbered_lines)


@contextmanager
def open_input(path: StrPath) -> Iterator[InputFile]:
    """Open `path`, where `-` is standard input. A pipe is first copied to a temporary file."""
    is_stdin = str(path) == STANDARD_STREAM
    if not is_stdin and Path(path).is_file():
        yield InputFile(Path(path))
        return
    with (
        open(sys.stdin.fileno() if is_stdin else path, "rb", closefd=not is_stdin) as pipe,
        NamedTemporaryFile() as temporary_file,
    ):
        shutil.copyfileobj(pipe, temporary_file)
        temporary_file.flush()
        yield InputFile(Path(temporary_file.name), "standard input" if is_stdin else path)


def enumerate_lines(
    input_file: InputFile, raw_lines: Iterable[str], max_chars: int = MAX_LINE_CHARS
) -> Iterator[tuple[int, str]]:
    """Yield the 1-based number and the stripped text of each non-blank line of `raw_lines`, up to `max_chars` long."""
    for line_number, raw_line in enumerate(raw_lines, 1):
        if len(raw_line) > max_chars:
            location = input_file.format_location(line_number)
            raise ScirelError(f"{location}: is longer than the limit, {max_chars:,} characters.")
        line = raw_line.lstrip(BYTE_ORDER_MARK).strip()  # concatenated files keep one BOM each
        if line:
            yield line_number, line


def truncate_repr(text: str) -> str:
    """Return the `repr` of the first `MAX_EXCERPT_CHARS` characters of `text`, for a message."""
    return repr(text if len(text) <= MAX_EXCERPT_CHARS else f"{text[:MAX_EXCERPT_CHARS]}…")
