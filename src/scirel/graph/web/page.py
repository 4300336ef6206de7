"""Writing the graph's web page: one HTML file with its data, stylesheet and scripts inline."""

import base64
import hashlib
import json
import os
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from scirel.core.files import write_lines
from scirel.core.links import is_url, to_stored_link
from scirel.graph.elements import Edge, Graph, Node
from scirel.graph.papers import PaperRecord

# The source digest includes an asset only if its file name is a string literal in this module.
TEMPLATE_NAME = "page.html"
STYLESHEET_NAME = "page.css"
# The scripts are concatenated in this order, and have one global scope.
SCRIPT_NAMES = ("data.js", "state.js", "queries.js", "dom.js", "diagram.js", "views.js", "controls.js")

MAX_SENTENCES = 150_000  # so that the page loads in seconds
MAX_SENTENCES_PER_EDGE = 100  # applies only to a graph that exceeds MAX_SENTENCES
MAX_SPELLINGS_PER_TERM = 8
DEFAULT_HIDDEN_LABELS = ("CONJUNCTION",)
DEFAULT_MIN_SCORE = 0.75
SCORE_SLIDER_STEPS = 20  # matches the slider's `step` in the template
MIN_VISIBLE_EDGES = 20
MAX_EDGES_PER_VISIBLE_EDGE = 5


class _SentenceRow(NamedTuple):
    paper_index: int
    page: int | None
    text: str


class _EvidenceRow(NamedTuple):
    sentence_index: int
    score: float
    head_start: int
    head_end: int
    tail_start: int
    tail_end: int


class _EdgeRow(NamedTuple):
    head_index: int
    label: str
    tail_index: int
    is_symmetric: int  # 0 or 1, which is shorter in JSON than a boolean
    paper_count: int
    evidence: list[_EvidenceRow]


def write_page(graph: Graph, path: Path, link_directory: Path) -> None:
    """Write the page of `graph` to `path`. Its links to papers are relative to `link_directory`."""
    script = "\n".join(map(_read_asset, SCRIPT_NAMES))
    # The default ASCII output keeps the string at one byte per character.
    data = json.dumps(_build_page_data(graph, link_directory), separators=(",", ":"))
    data = data.replace("<", "\\u003c")  # so that no text from a paper can close the script element
    html = _read_asset(TEMPLATE_NAME).format(
        style=_read_asset(STYLESHEET_NAME),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        data=data,
    )
    write_lines(path, [html])


def _read_asset(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def _build_page_data(graph: Graph, page_directory: Path) -> dict[str, Any]:
    """Pack `graph` into JSON-serializable rows, which data.js unpacks into objects."""
    edges = _truncate_edges(graph.edges)
    connected_nodes = {node for edge in edges for node in (edge.head, edge.tail)}
    nodes = [node for node in graph.nodes if node in connected_nodes]
    edge_rows, sentence_rows = _build_edge_rows(edges, nodes, graph.papers)
    label_counts = Counter(edge.label for edge in edges)
    hidden_labels = [label for label in DEFAULT_HIDDEN_LABELS if label in label_counts and len(label_counts) > 1]
    return {
        "terms": [_build_term_row(node) for node in nodes],
        "edges": edge_rows,
        "sentences": sentence_rows,
        "papers": [[paper.id, paper.title, _build_paper_url(paper, page_directory)] for paper in graph.papers],
        "unreadPaperCount": sum(paper.is_unread for paper in graph.papers),
        "labels": [label for label, _ in label_counts.most_common()],
        "defaultHiddenLabels": hidden_labels,
        "defaultMinScore": _compute_default_min_score(edges),
        "omittedEdgeCount": len(graph.edges) - len(edges),
        "omittedSentenceCount": _count_sentences(graph.edges) - _count_sentences(edges),
    }


def _build_term_row(node: Node) -> list[str]:
    spellings = [spelling for spelling, _ in node.spellings.most_common(MAX_SPELLINGS_PER_TERM)]
    return [node.name, node.type, *(spelling for spelling in spellings if spelling != node.name)]


def _build_edge_rows(
    edges: list[Edge], nodes: list[Node], papers: list[PaperRecord]
) -> tuple[list[_EdgeRow], list[_SentenceRow]]:
    """Return the rows of `edges` and of their distinct sentences, with indices into `nodes` and `papers`."""
    node_indices = {node: index for index, node in enumerate(nodes)}
    paper_indices = {paper: index for index, paper in enumerate(papers)}
    sentence_indices: dict[_SentenceRow, int] = {}
    edge_rows = []
    for edge in edges:
        evidence_rows = []
        for paper, statement in edge.evidence:
            sentence = _SentenceRow(paper_indices[paper], statement.page, statement.sentence)
            index = sentence_indices.setdefault(sentence, len(sentence_indices))
            evidence_rows.append(_EvidenceRow(index, statement.score, *statement.head.span, *statement.tail.span))
        head_index = node_indices[edge.head]
        tail_index = node_indices[edge.tail]
        edge_rows.append(
            _EdgeRow(head_index, edge.label, tail_index, int(edge.is_symmetric), edge.paper_count, evidence_rows)
        )
    return edge_rows, list(sentence_indices)


def _compute_default_min_score(edges: list[Edge]) -> float:
    """Return `DEFAULT_MIN_SCORE`, lowered to a slider step if that is needed to show enough of `edges`.

    A fifth of the edges stay visible for a model with low scores, and `MIN_VISIBLE_EDGES` in a small graph.
    """
    visible_count = max(len(edges) // MAX_EDGES_PER_VISIBLE_EDGE, MIN_VISIBLE_EDGES)
    visible_scores = sorted((edge.score for edge in edges), reverse=True)[:visible_count]
    slider_step = int(SCORE_SLIDER_STEPS * min(visible_scores, default=0))
    return min(DEFAULT_MIN_SCORE, slider_step / SCORE_SLIDER_STEPS)


def _truncate_edges(edges: list[Edge]) -> list[Edge]:
    """Return `edges` if they fit in `MAX_SENTENCES`, or else the longest prefix that fits with truncated evidence."""
    if _count_sentences(edges) <= MAX_SENTENCES:
        return edges
    kept_edges = []
    sentence_count = 0
    for edge in edges:
        evidence = edge.evidence[:MAX_SENTENCES_PER_EDGE]
        sentence_count += len(evidence)
        if sentence_count > MAX_SENTENCES:
            break
        kept_edges.append(edge._replace(evidence=evidence))
    return kept_edges


def _count_sentences(edges: list[Edge]) -> int:
    return sum(len(edge.evidence) for edge in edges)


def _build_paper_url(paper: PaperRecord, page_directory: Path) -> str:
    """Return the URL of `paper` relative to `page_directory`, so that both can be moved together, or "" if no file."""
    if not paper.file or is_url(paper.file):
        return paper.file
    return "./" + quote(os.fsencode(to_stored_link(paper.file, page_directory)))
