"""Writing all files of a graph's output directory."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TextIO

from scirel.core.files import open_atomic
from scirel.core.outputs import MANIFEST_NAME, OutputDirectory
from scirel.formats.documents import serialize_document
from scirel.graph.elements import Graph
from scirel.graph.export import write_graphml, write_tables
from scirel.graph.merging import build_graph
from scirel.graph.papers import OUTCOME_OK, PaperEntry
from scirel.graph.web.page import write_page

PAGE_NAME = "index.html"
DOCUMENTS_NAME = "documents.jsonl"
GRAPHML_NAME = "graph.graphml"
FIRST_COLUMNS_BY_TABLE = {
    "terms.tsv": "term\ttype\tpapers\t",
    "relations.tsv": "head\tlabel\ttail\t",
    "evidence.tsv": "head\tlabel\ttail\t",
    "papers.tsv": "paper\ttitle\toutcome\t",
}
FILE_NAMES = (PAGE_NAME, DOCUMENTS_NAME, GRAPHML_NAME, *FIRST_COLUMNS_BY_TABLE)
RELEASED_PAGE_TITLE = "<title>What the papers say</title>"


def write_graph(entries: Iterable[PaperEntry], output_directory: Path, with_documents: bool = True) -> Graph:
    """Build the graph of `entries`, and replace its files in `output_directory`, all or none."""
    with OutputDirectory(output_directory).stage_files() as staging_directory:
        if with_documents:
            with open_atomic(staging_directory / DOCUMENTS_NAME) as stream:
                graph = build_graph(_tee_documents(entries, stream, output_directory))
        else:
            graph = build_graph(entries)
        write_tables(graph, staging_directory, output_directory)
        write_graphml(graph, staging_directory / GRAPHML_NAME)
        write_page(graph, staging_directory / PAGE_NAME, output_directory)
    return graph


def _tee_documents(entries: Iterable[PaperEntry], stream: TextIO, link_directory: Path) -> Iterator[PaperEntry]:
    """Yield `entries` unchanged, and write each document to `stream` as a JSON line."""
    for paper, document in entries:
        if document:
            stream.write(serialize_document(document, link_directory) + "\n")
        yield paper, document


def is_released_graph_file(path: Path) -> bool:
    """Return whether `path` is a file of a graph from a release that wrote no manifest."""
    page_path = path.with_name(PAGE_NAME)
    if path.with_name(MANIFEST_NAME).exists() or not page_path.is_file():
        return False
    has_header = _read_prefix(path).startswith(FIRST_COLUMNS_BY_TABLE.get(path.name, ""))
    return has_header and RELEASED_PAGE_TITLE in _read_prefix(page_path)


def _read_prefix(path: Path) -> str:
    with path.open(encoding="utf-8-sig", errors="replace") as stream:
        return stream.read(1000)


def format_graph_summary(graph: Graph) -> str:
    merged_count = sum(paper.outcome == OUTCOME_OK for paper in graph.papers)
    return (
        f"{len(graph.nodes):,} terms and {len(graph.edges):,} relations, "
        f"from {merged_count:,} of {len(graph.papers):,} papers."
    )
