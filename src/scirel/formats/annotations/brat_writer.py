"""Writing documents in brat's standoff format, with the configuration files that brat needs."""

import os
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from scirel.core.document import Document, Term
from scirel.core.errors import ScirelError
from scirel.core.files import open_atomic, write_json, write_lines
from scirel.core.labels import is_symmetric, select_symmetric_labels
from scirel.core.outputs import OutputDirectory, check_writable_directory
from scirel.formats.annotations.brat_files import (
    ANNOTATION_CONFIG_NAME,
    EXPORT_SIGNATURE,
    EXPORT_STATE_SUFFIX,
    VISUAL_CONFIG_NAME,
)
from scirel.formats.annotations.builder import DEFAULT_RELATION_LABEL, DEFAULT_TERM_TYPE
from scirel.formats.annotations.export_state import build_export_state

# A line without its outer whitespace. brat ends a line wherever `str.splitlines` does.
SINGLE_LINE_PATTERN = re.compile(r"\S(?:[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029]*\S)?")
MAX_STEM_CHARS = 100


def write_brat(
    directory: Path, documents: Iterable[Document], extra_types: Iterable[str] = (), extra_labels: Iterable[str] = ()
) -> None:
    """Write all of `documents` or none to `directory`, which must be new or empty so that no corrections are lost.

    The configuration also offers `extra_types` and `extra_labels`.
    """
    if directory.exists() and (not directory.is_dir() or any(directory.iterdir())):
        raise ScirelError(f"{directory}: is not an empty directory. Give --out a new one.")
    check_writable_directory(directory)
    # An existing directory is filled and not replaced: it may be a mount point or a shell's working directory.
    staging = OutputDirectory(directory).stage_files() if directory.exists() else _stage_new_directory(directory)
    with staging as staging_directory:
        writer = _BratWriter(staging_directory, directory)
        for document in documents:
            writer.write_document(document)
        writer.write_config(extra_types, extra_labels)


@contextmanager
def _stage_new_directory(directory: Path) -> Iterator[Path]:
    """Yield a hidden sibling of `directory`, which is renamed to it if the block succeeds, and deleted otherwise."""
    target = directory.resolve()
    staging_directory = target.with_name(f".{os.getpid()}.partial.{target.name}")
    staging_directory.mkdir(parents=True)
    try:
        yield staging_directory
        staging_directory.rename(target)
    finally:
        shutil.rmtree(staging_directory, ignore_errors=True)


class _BratWriter:
    """Writes documents to `directory`, with links from `link_directory`, and collects their types and labels."""

    def __init__(self, directory: Path, link_directory: Path) -> None:
        self._directory = directory
        self._link_directory = link_directory
        self._used_names: set[str] = set()
        self._brat_names: dict[str, str] = {}  # by original type or label
        self._types: set[str] = set()
        self._labels: set[str] = set()
        self._symmetry_flags: list[tuple[str, bool]] = []
        self._used_stems: set[str] = set()

    def write_document(self, document: Document) -> None:
        brat_ids = {term.id: f"T{number}" for number, term in enumerate(document.terms, 1)}
        lines = []
        for term in document.terms:
            term_type = self._get_brat_name(term.type or DEFAULT_TERM_TYPE)
            self._types.add(term_type)
            lines.append(_format_term_line(brat_ids[term.id], term_type, term, document.text))
        for number, relation in enumerate(document.relations, 1):
            label = self._get_brat_name(relation.label or DEFAULT_RELATION_LABEL)
            self._labels.add(label)
            self._symmetry_flags.append((label, relation.symmetric))
            lines.append(f"R{number}\t{label} Arg1:{brat_ids[relation.head]} Arg2:{brat_ids[relation.tail]}")
        safe_id = re.sub(r"[^\w.-]+", "_", document.id).lstrip(".")[:MAX_STEM_CHARS]
        stem = _reserve_unique_name(safe_id or "text", self._used_stems)
        with open_atomic(self._directory / f"{stem}.txt") as stream:
            stream.write(document.text)
        write_lines(self._directory / f"{stem}.ann", lines)
        write_json(self._directory / f"{stem}{EXPORT_STATE_SUFFIX}", build_export_state(document, self._link_directory))

    def write_config(self, extra_types: Iterable[str], extra_labels: Iterable[str]) -> None:
        self._types.update(map(self._get_brat_name, extra_types))
        symmetric_labels = select_symmetric_labels(self._symmetry_flags)
        for extra_label in extra_labels:
            label = self._get_brat_name(extra_label)
            if label not in self._labels and is_symmetric(extra_label):
                symmetric_labels.add(label)
            self._labels.add(label)
        arguments = "Arg1:<ENTITY>, Arg2:<ENTITY>"
        lines = ["[entities]", *sorted(self._types), "[relations]"]
        for label in sorted(self._labels):
            flags = ", <REL-TYPE>:symmetric" if label in symmetric_labels else ""
            lines.append(f"{label}\t{arguments}{flags}")
        lines += [f"<OVERLAP>\t{arguments}, <OVL-TYPE>:<ANY>", "[events]", "[attributes]"]
        write_lines(self._directory / ANNOTATION_CONFIG_NAME, lines)
        display_names = [f"{brat_name} | {name}" for name, brat_name in self._brat_names.items() if brat_name != name]
        write_lines(self._directory / VISUAL_CONFIG_NAME, [EXPORT_SIGNATURE, "[labels]", *display_names, "[drawing]"])

    def _get_brat_name(self, name: str) -> str:
        """Return the unique name, in the characters that brat allows, of the type or label `name`."""
        if name not in self._brat_names:
            self._brat_names[name] = _reserve_unique_name(re.sub(r"[^A-Za-z0-9_-]", "_", name), self._used_names)
        return self._brat_names[name]


def _reserve_unique_name(name: str, used_names: set[str]) -> str:
    """Extend `name` until it is not in `used_names`, and add it in lower case: some file systems ignore case."""
    while name.lower() in used_names:
        name += f"-{len(used_names)}"
    used_names.add(name.lower())
    return name


def _format_term_line(brat_id: str, term_type: str, term: Term, text: str) -> str:
    """Format `term` with one fragment for each line of `text` that it covers, as brat requires."""
    fragments = [match for start, end in term.extent for match in SINGLE_LINE_PATTERN.finditer(text, start, end)]
    offsets = ";".join(f"{fragment.start()} {fragment.end()}" for fragment in fragments)
    return f"{brat_id}\t{term_type} {offsets}\t{' '.join(fragment[0] for fragment in fragments)}"
