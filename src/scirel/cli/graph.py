"""The `scirel graph` command."""

import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from pathlib import Path

from scirel.cli.inputs import InputDocuments
from scirel.core.errors import ScirelError
from scirel.core.outputs import OutputDirectory, check_not_input
from scirel.graph.papers import PaperEntry, build_paper_record
from scirel.graph.writer import DOCUMENTS_NAME, FILE_NAMES, format_graph_summary, is_released_graph_file, write_graph
from scirel.inputs.reading import InputReader


def run_command(arguments: Namespace) -> None:
    _check_outside_inputs(arguments.out, arguments.documents)
    inputs = InputDocuments(arguments.documents, InputReader())
    # A graph that is rebuilt from its own documents alone leaves them as they are.
    documents_path = arguments.out / DOCUMENTS_NAME
    input_paths = [file.path for file in inputs.listing.files]
    is_rebuild = documents_path.is_file() and all(
        path.is_file() and path.samefile(documents_path) for path in input_paths
    )
    names = [name for name in FILE_NAMES if not (is_rebuild and name == DOCUMENTS_NAME)]
    check_not_input([arguments.out / name for name in names], inputs.protected_paths)
    OutputDirectory(arguments.out).check_replaceable(names, is_released_graph_file)

    graph = write_graph(_iter_entries(inputs, arguments.documents[0]), arguments.out, with_documents=not is_rebuild)
    print(f"{format_graph_summary(graph)}\nOpen {arguments.out / 'index.html'}", file=sys.stderr)
    inputs.raise_on_errors()


def _check_outside_inputs(output_directory: Path, input_paths: Iterable[str]) -> None:
    """Raise an error if `output_directory` is inside a directory among `input_paths`."""
    for path in map(Path, input_paths):
        if path.is_dir() and output_directory.resolve().is_relative_to(path.resolve()):
            raise ScirelError(f"{output_directory}: is inside the input, {path}. Set --out to another directory.")


def _iter_entries(inputs: InputDocuments, input_path: str) -> Iterator[PaperEntry]:
    """Yield each of `inputs` with its record, then raise an error naming `input_path` if none was annotated."""
    has_annotations = False
    for document in inputs:
        has_annotations |= document.complete or bool(document.relations)
        yield build_paper_record(document, inputs.details_by_id.get(document.id, "")), document
    if not has_annotations:
        raise ScirelError(f"{input_path}: contains no relations. Run `scirel extract` on it first.")
