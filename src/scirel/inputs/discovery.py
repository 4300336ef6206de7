"""Listing the files behind the user's input paths: each file once, under a distinct name."""

import os
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from scirel.core.errors import ScirelError
from scirel.core.files import STANDARD_STREAM, StrPath, find_files, get_file_id
from scirel.formats.annotations.brat import is_sidecar_file
from scirel.formats.annotations.doccano import is_export_directory
from scirel.formats.registry import DIRECTORY_SUFFIXES

PDF_SUFFIX = ".pdf"
PAPER_SUFFIXES = frozenset({PDF_SUFFIX, *DIRECTORY_SUFFIXES})
BRAT_CONFIG_SUFFIX = ".conf"


class InputPath(NamedTuple):
    name: str  # the default document id: the path below `root_directory`, or the file's name, without the suffix
    path: Path
    root_directory: Path | None = None  # the input directory in which the file was found

    @property
    def is_pdf(self) -> bool:
        return self.path.suffix.lower() == PDF_SUFFIX and not self.path.is_dir()


@dataclass
class InputListing:
    files: list[InputPath] = field(default_factory=list)
    protected_paths: list[Path] = field(default_factory=list)  # `files`, their sidecars and their other copies
    skipped_counts: Counter[str] = field(default_factory=Counter)  # by suffix or by reason

    def count_skipped_file(self, path: Path) -> None:
        self.skipped_counts[path.suffix.lower() or "without a suffix"] += 1

    def format_skipped_counts(self) -> str:
        """Return a sentence on the skipped files, or "" if there are none."""
        total = self.skipped_counts.total()
        counts = ", ".join(f"{count:,} {reason}" for reason, count in sorted(self.skipped_counts.items()))
        return f"Skipped {total:,} {'file' if total == 1 else 'files'}: {counts}." if total else ""


def find_inputs(
    input_paths: Iterable[StrPath], suffixes: Collection[str] = PAPER_SUFFIXES, excluded_paths: Iterable[Path] = ()
) -> InputListing:
    """List each file among `input_paths`, and the files with `suffixes` under each directory but `excluded_paths`."""
    listing = InputListing()
    excluded_ids = {get_file_id(path) for path in excluded_paths if path.exists()}
    candidates = []
    for input_path in input_paths:
        path = Path(input_path)
        if path.is_dir() and is_export_directory(path):  # its files are versions of the same documents
            candidates.append(InputPath(path.name, path))
            listing.protected_paths += find_files(path, "")
        elif path.is_dir():
            candidates += _list_directory(path, suffixes, excluded_ids, listing)
        elif path.exists() or str(input_path) == STANDARD_STREAM:
            candidates.append(InputPath(path.stem, path))
        else:
            raise ScirelError(f"{input_path}: does not exist.")
    listing.protected_paths += [candidate.path for candidate in candidates]
    listing.files = _assign_distinct_names(_remove_copies(candidates, listing.skipped_counts))
    return listing


def _list_directory(
    directory: Path, suffixes: Collection[str], excluded_ids: Collection[tuple[int, int]], listing: InputListing
) -> list[InputPath]:
    """Return the inputs under `directory`, PDFs last, and add its other files to `listing`."""
    files = []
    for path in find_files(directory, ""):
        if excluded_ids and path.exists() and get_file_id(path) in excluded_ids:
            continue
        if is_sidecar_file(path) or path.suffix == BRAT_CONFIG_SUFFIX:
            listing.protected_paths.append(path)
        elif path.suffix.lower() in suffixes:
            files.append(InputPath(path.relative_to(directory).with_suffix("").as_posix(), path, directory))
        else:
            listing.count_skipped_file(path)
    return sorted(files, key=lambda file: file.is_pdf)


def _remove_copies(files: list[InputPath], skipped_counts: Counter[str]) -> list[InputPath]:
    """Drop each repeated or linked file of `files`, and an unannotated `.txt` with the name of a PDF beside it."""
    pdf_stems = {os.path.abspath(file.path.with_suffix("")) for file in files if file.is_pdf}  # noqa: PTH100
    visited_ids = set()
    distinct_files = []
    for file in files:
        path = file.path
        if path.is_file():
            if get_file_id(path) in visited_ids:
                skipped_counts["repeated"] += 1
                continue
            visited_ids.add(get_file_id(path))
        is_text = path.suffix.lower() == ".txt" and not path.with_suffix(".ann").exists()
        if is_text and os.path.abspath(path.with_suffix("")) in pdf_stems:  # noqa: PTH100
            skipped_counts[".txt beside its PDF"] += 1
        else:
            distinct_files.append(file)
    return distinct_files


def _assign_distinct_names(files: list[InputPath]) -> list[InputPath]:
    """Extend the names that several of `files` have, with the fewest parent directories or else with the suffix."""
    files_by_name = defaultdict(list)
    for file in files:
        files_by_name[file.name].append(file)
    names: dict[InputPath, str] = {}
    for group in files_by_name.values():
        names |= dict(zip(group, _disambiguate_names(group), strict=True))
    # A file name that is not valid in the locale's encoding has surrogates, which no output can encode.
    return [file._replace(name=names[file].encode(errors="backslashreplace").decode()) for file in files]


def _disambiguate_names(files: list[InputPath]) -> list[str]:
    if len(files) == 1:
        return [files[0].name]
    paths = [Path(os.path.abspath(file.path)) for file in files]  # noqa: PTH100
    has_common_stem = len({path.with_suffix("") for path in paths}) < len(paths)
    parts = [(path if has_common_stem else path.with_suffix("")).parts[1:] for path in paths]
    for depth in range(files[0].name.count("/") + 1, max(map(len, parts))):
        names = ["/".join(path_parts[-depth:]) for path_parts in parts]
        if len(set(names)) == len(names):
            return names
    return ["/".join(path_parts) for path_parts in parts]
