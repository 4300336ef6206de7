"""doccano's JSON Lines. Its default export is a zip archive in which each project member's file has every text."""

import shutil
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath
from tempfile import NamedTemporaryFile
from typing import Any

from scirel.core.errors import ScirelError
from scirel.core.files import SYSTEM_DIRECTORY_NAMES, check_size
from scirel.formats.annotations.builder import SECOND_ANNOTATIONS, UNFINISHED_TASKS, DocumentBuilder, SkippedCounts
from scirel.formats.json_rows import read_json_rows
from scirel.formats.rows import Rows
from scirel.formats.text import MAX_FILE_BYTES, InputFile

ENTITY_KEYS = ("entities", "label", "labels")  # in order of precedence
MEMBER_SUFFIX = ".jsonl"
SECOND_ANNOTATION_COUNT_KEY = "_second_annotation_count"  # added to a task by `read_export_rows`


def is_doccano_task(record: Mapping[str, Any]) -> bool:
    return "text" in record and any(isinstance(record.get(key), list) for key in ENTITY_KEYS)


def parse_doccano_task(task: Mapping[str, Any], skipped_counts: SkippedCounts) -> DocumentBuilder:
    """Parse `task`. doccano exports an unannotated text as one without entities, so that counts as unfinished."""
    entities = _get_entities(task)
    skipped_counts[SECOND_ANNOTATIONS] += task.get(SECOND_ANNOTATION_COUNT_KEY, 0)
    builder = DocumentBuilder(task.get("id"), task["text"], complete=bool(entities), drops_blank_terms=True)
    if not entities:
        skipped_counts[UNFINISHED_TASKS] += 1
    for entity in entities:
        if isinstance(entity, list):  # [start, end, type]
            builder.add_term(None, (entity[0], entity[1]), entity[2])
        else:
            builder.add_term(entity.get("id"), (entity["start_offset"], entity["end_offset"]), entity["label"])
    for relation in task.get("relations", []):
        builder.add_relation(relation["from_id"], relation["to_id"], relation["type"])
    return builder


def _get_entities(task: Mapping[str, Any]) -> list[Any]:
    return next(task[key] for key in ENTITY_KEYS if isinstance(task.get(key), list))


def is_export_archive(input_file: InputFile) -> bool:
    """Return whether `input_file` is a zip archive of only JSON Lines files."""
    if not input_file.leading_bytes.startswith(b"PK"):
        return False
    try:
        with zipfile.ZipFile(input_file.path) as archive:
            members = _list_archive_members(archive)
    except zipfile.BadZipFile:
        return False
    return bool(members) and all(member.filename.lower().endswith(MEMBER_SUFFIX) for member in members)


def is_export_directory(path: Path) -> bool:
    """Return whether `path` is an unpacked export: only files of doccano tasks, of which two have the same task."""
    try:
        member_paths = _list_directory_members(path)
        if len(member_paths) < 2 or any(member.suffix.lower() != MEMBER_SUFFIX for member in member_paths):
            return False
        visited_keys: set[tuple[str, str]] = set()
        has_shared_task = False
        for member_path in member_paths:
            keys = set()
            for _, row in read_json_rows(InputFile(member_path)):
                if isinstance(row, ScirelError):
                    continue
                key = _get_task_key(row)
                if key is None:
                    return False
                keys.add(key)
            has_shared_task |= not visited_keys.isdisjoint(keys)
            visited_keys |= keys
    except ScirelError, OSError:
        return False
    return has_shared_task


def read_export_rows(input_file: InputFile) -> Rows:
    """Yield each task of `input_file`, an archive or a directory, once: from the member with the most annotations."""
    versions_by_key: dict[tuple[str, str], list[tuple[str, Mapping[str, Any]]]] = {}
    for member_file in _iter_member_files(input_file):
        for location, row in read_json_rows(member_file):
            key = None if isinstance(row, ScirelError) else _get_task_key(row)
            if isinstance(row, ScirelError) or key is None:
                yield location, row
            else:
                versions_by_key.setdefault(key, []).append((location, row))
    for versions in versions_by_key.values():
        location, task = max(versions, key=lambda version: _count_annotations(version[1]))
        annotated_count = sum(bool(_get_entities(version)) for _, version in versions)
        yield location, {**task, SECOND_ANNOTATION_COUNT_KEY: max(annotated_count - 1, 0)}


def _count_annotations(task: Mapping[str, Any]) -> int:
    relations = task.get("relations")
    return len(_get_entities(task)) + (len(relations) if isinstance(relations, list) else 0)


def _get_task_key(row: Mapping[str, Any]) -> tuple[str, str] | None:
    """Return the key that `row` has in every member's file, or None if it is not an exported task."""
    return (str(row["id"]), str(row["text"])) if is_doccano_task(row) and "id" in row else None


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or name in SYSTEM_DIRECTORY_NAMES


def _list_directory_members(directory: Path) -> list[Path]:
    """List `directory` without hidden files, and without the archive that it was unpacked from."""
    return sorted(path for path in directory.iterdir() if not _is_hidden(path.name) and path.suffix.lower() != ".zip")


def _list_archive_members(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    members = sorted((member for member in archive.infolist() if not member.is_dir()), key=lambda item: item.filename)
    return [member for member in members if not any(map(_is_hidden, PurePosixPath(member.filename).parts))]


def _iter_member_files(input_file: InputFile) -> Iterator[InputFile]:
    """Yield each member's file. One from an archive exists only until the next is requested."""
    if input_file.path.is_dir():
        yield from map(InputFile, _list_directory_members(input_file.path))
        return
    with zipfile.ZipFile(input_file.path) as archive:
        members = _list_archive_members(archive)
        check_size(input_file, sum(member.file_size for member in members), MAX_FILE_BYTES)
        for member in members:
            name = f"{input_file}/{member.filename}"
            with NamedTemporaryFile() as temporary_file:
                try:
                    with archive.open(member) as stream:
                        shutil.copyfileobj(stream, temporary_file)
                except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
                    raise ScirelError(f"{name}: cannot be unpacked ({error}).") from error
                temporary_file.flush()
                yield InputFile(Path(temporary_file.name), name)
