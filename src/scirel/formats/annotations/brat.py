"""brat's standoff format: a `.txt` file, and its annotations in an `.ann` file beside it."""

import os
import re
from dataclasses import replace
from functools import cache
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from scirel.core.document import Document
from scirel.core.errors import ScirelError, prefix_error_location
from scirel.core.files import read_json
from scirel.formats.annotations.brat_files import (
    ANNOTATION_CONFIG_NAME,
    EXPORT_SIGNATURE,
    EXPORT_STATE_SUFFIX,
    VISUAL_CONFIG_NAME,
)
from scirel.formats.annotations.brat_writer import write_brat as write_brat
from scirel.formats.annotations.builder import (
    UNFINISHED_TASKS,
    DocumentBuilder,
    SkippedCounts,
)
from scirel.formats.annotations.export_state import has_terms, restore_export_state, was_complete
from scirel.formats.rows import DocumentResults
from scirel.formats.text import InputFile, truncate_repr

TERM_PATTERN = re.compile(r"(?P<id>T\S*)\s+(?P<type>\S+) (?P<offsets>\d+ \d+(?:;\d+ \d+)*)(?:\s(?P<text>.*))?")
RELATION_PATTERN = re.compile(r"R\S*\s+(\S+)\s+(\S+?):(\S+)\s+(\S+?):(\S+)(?:\s.*)?")
SKIPPED_CATEGORIES = {"E": "events", "A": "attributes", "M": "attributes", "N": "links to a database", "#": "notes"}


class _Config(NamedTuple):
    original_names: dict[str, str]  # of the types and labels that `write_brat` renamed
    symmetric_labels: set[str]

    def get_original_name(self, brat_name: str) -> str:
        return self.original_names.get(brat_name, brat_name)


def is_brat(input_file: InputFile) -> bool:
    return input_file.suffix == ".ann" or (input_file.suffix == ".txt" and input_file.path.with_suffix(".ann").exists())


def is_text_in_directory(input_file: InputFile) -> bool:
    """In a directory of annotated documents, a text without an `.ann` file is an unfinished brat task."""
    return input_file.suffix == ".txt" and input_file.root_directory is not None


def is_sidecar_file(path: Path) -> bool:
    """Return whether `path` is an `.ann` file that is read together with the `.txt` file beside it."""
    return path.suffix == ".ann" and path.with_suffix(".txt").exists()


def read_brat(input_file: InputFile, skipped_counts: SkippedCounts) -> DocumentResults:
    """Yield the document of `input_file`, either of its two files. An unannotated text has an empty `.ann` file."""
    text_path = input_file.path.with_suffix(".txt") if input_file.suffix == ".ann" else input_file.path
    annotation_path = text_path.with_suffix(".ann")
    lines = list(InputFile(annotation_path).iter_lines()) if annotation_path.exists() else []
    builder = DocumentBuilder(input_file.document_id, InputFile(text_path).text, bool(lines), drops_blank_terms=True)
    config = _load_config(text_path.parent)
    for location, line in lines:
        with prefix_error_location(location):
            skipped_category = _add_annotation(builder, line, location, config)
        if skipped_category:
            skipped_counts[skipped_category] += 1
    document = builder.build_document(input_file.document_id, str(text_path), skipped_counts)
    state_path = text_path.with_suffix(EXPORT_STATE_SUFFIX)
    if state_path.is_file():
        document = _restore_state_file(document, state_path)
    if not lines and not document.complete:
        skipped_counts[UNFINISHED_TASKS] += 1
    yield document


def _add_annotation(builder: DocumentBuilder, line: str, location: str, config: _Config) -> str | None:
    """Add the annotation in `line` to `builder`, or return its category if it is not supported."""
    term_match = TERM_PATTERN.fullmatch(line)
    if term_match:
        spans = [(int(start), int(end)) for start, end in map(str.split, term_match["offsets"].split(";"))]
        term_type = config.get_original_name(term_match["type"])
        builder.add_term(term_match["id"], spans, term_type, term_match["text"], location=location)
        return None
    relation_match = RELATION_PATTERN.fullmatch(line)
    if relation_match:
        brat_label, first_role, first_id, second_role, second_id = relation_match.groups()
        if not (first_id.startswith("T") and second_id.startswith("T")):
            return SKIPPED_CATEGORIES["E"]
        is_reversed = first_role == "Arg2" and second_role == "Arg1"
        builder.add_relation(
            second_id if is_reversed else first_id,
            first_id if is_reversed else second_id,
            config.get_original_name(brat_label),
            symmetric=brat_label in config.symmetric_labels,
            location=location,
        )
        return None
    if line.startswith("*") and len(line.split()) > 3:  # an equivalence set
        _, brat_label, *member_ids = line.split()
        term_ids = [member_id for member_id in member_ids if member_id.startswith("T")]
        for head_id, tail_id in combinations(term_ids, 2):
            label = config.get_original_name(brat_label)
            builder.add_relation(head_id, tail_id, label, symmetric=True, location=location)
        return None
    if re.match(r"[EAMN#]\S*\t", line):
        return SKIPPED_CATEGORIES[line[0]]
    if line.startswith("#"):
        return None
    raise ScirelError(f"expected a line such as T1<tab>Method 9 15<tab>parser, not {truncate_repr(line)}.")


def _restore_state_file(document: Document, state_path: Path) -> Document:
    """Restore the state in `state_path`. A complete document that was exported with no terms is not unfinished."""
    state = read_json(state_path)
    try:
        is_complete = document.complete or (was_complete(state) and not has_terms(state))
        return restore_export_state(replace(document, complete=is_complete), state)
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise ScirelError(f"{state_path}: is damaged. Delete it to read the annotations without metadata.") from error


def _load_config(directory: Path) -> _Config:
    visual_config = _read_config_file(directory, VISUAL_CONFIG_NAME)
    original_names = {}
    if EXPORT_SIGNATURE in visual_config:
        original_names = dict(re.findall(r"^(\S+) \| (.*?)\r?$", visual_config, re.MULTILINE))
    return _Config(original_names, _parse_symmetric_labels(_read_config_file(directory, ANNOTATION_CONFIG_NAME)))


@cache
def _parse_symmetric_labels(annotation_config: str) -> set[str]:
    """Return the symmetric labels in `[relations]`. Indentation is brat's hierarchy, and `<NAME>=...` is a macro."""
    labels = set()
    macros: dict[str, str] = {}
    section = ""
    for raw_line in annotation_config.splitlines():
        line = raw_line.strip()
        macro_match = re.fullmatch(r"(<[\w-]+>)\s*=\s*(.*)", line)
        if line.startswith("[") and line.endswith("]"):
            section = line[1:-1].strip()
        elif macro_match:
            macros[macro_match[1]] = macro_match[2]
        elif section == "relations" and not line.startswith("#"):
            for name, value in macros.items():
                line = line.replace(name, value)
            if re.search(r"<REL-TYPE>:(?:\w+-)*symmetric\b", line):
                labels.add(line.split()[0].removeprefix("!"))
    return labels


def _read_config_file(directory: Path, name: str) -> str:
    """Return the text of the file `name` in `directory` or, as in brat, in its nearest parent that has one."""
    directory = Path(os.path.normpath(directory.absolute()))
    for parent in (directory, *directory.parents):
        path = parent / name
        if path.is_file():
            return _read_cached_text(path, path.stat().st_mtime_ns)
    return ""


@cache
def _read_cached_text(path: Path, modification_time_ns: int) -> str:
    """Return the text of `path`. `modification_time_ns` only invalidates the cache."""
    return InputFile(path).text
