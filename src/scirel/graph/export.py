"""Writing the graph as tables and as GraphML. Unlike the web page, these have every node and edge."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lxml import etree

from scirel.core.files import atomic_output_path
from scirel.core.links import to_stored_link
from scirel.formats.predictions import write_table
from scirel.graph.elements import Edge, Graph, Node
from scirel.graph.normalization import replace_unprintable
from scirel.graph.papers import PaperRecord

Rows = Iterator[list[Any]]  # the first row is the header

GRAPHML_NAMESPACE = "http://graphml.graphdrawing.org/xmlns"
GRAPHML_ATTRIBUTE_TYPES = {
    "node": {"label": "string", "type": "string"},
    "edge": {
        "label": "string",
        "symmetric": "boolean",
        "score": "double",
        "papers": "int",
        "weight": "double",
        "sentence": "string",
    },
}


def write_tables(graph: Graph, output_directory: Path, link_directory: Path) -> None:
    """Write the four TSV tables of `graph` to `output_directory`, with file paths relative to `link_directory`."""
    rows_by_table = {
        "terms": _iter_term_rows(graph),
        "relations": _iter_relation_rows(graph),
        "evidence": _iter_evidence_rows(graph),
        "papers": _iter_paper_rows(graph, link_directory),
    }
    for table_name, rows in rows_by_table.items():
        write_table(output_directory / f"{table_name}.tsv", rows, table_name)


def _iter_term_rows(graph: Graph) -> Rows:
    papers_by_node = defaultdict[Node, set[PaperRecord]](set)
    degrees = Counter[Node]()
    for edge in graph.edges:
        for node in (edge.head, edge.tail):
            papers_by_node[node].update(evidence.paper for evidence in edge.evidence)
            degrees[node] += 1
    yield ["term", "type", "papers", "edges", "spellings"]
    for node in graph.nodes:
        spellings = "; ".join(spelling for spelling, _ in node.spellings.most_common())
        yield [node.name, node.type, len(papers_by_node[node]), degrees[node], spellings]


def _iter_relation_rows(graph: Graph) -> Rows:
    yield ["head", "label", "tail", "score", "papers", "sentences", "head_type", "tail_type"]
    for edge in graph.edges:
        yield [*_get_triple(edge), edge.score, edge.paper_count, len(edge.evidence), edge.head.type, edge.tail.type]


def _iter_evidence_rows(graph: Graph) -> Rows:
    yield ["head", "label", "tail", "score", "paper", "page", "sentence"]
    for edge in graph.edges:
        for paper, statement in edge.evidence:
            yield [*_get_triple(edge), statement.score, paper.id, statement.page, statement.sentence]


def _iter_paper_rows(graph: Graph, link_directory: Path) -> Rows:
    yield ["paper", "title", "outcome", "pages", "edges", "file", "detail"]
    for paper in graph.papers:
        link = to_stored_link(paper.file, link_directory)
        yield [paper.id, paper.title, paper.outcome, paper.pages, paper.edges, link, paper.detail]


def _get_triple(edge: Edge) -> tuple[str, str, str]:
    return edge.head.name, edge.label, edge.tail.name


def write_graphml(graph: Graph, path: Path) -> None:
    """Stream `graph` to `path` as GraphML. A complete XML tree would take gigabytes of memory."""
    with atomic_output_path(path) as temporary_path, etree.xmlfile(str(temporary_path), encoding="utf-8") as writer:
        writer.write_declaration()
        with writer.element("graphml", xmlns=GRAPHML_NAMESPACE):
            for element in _iter_key_elements():
                writer.write(element, "\n")
            with writer.element("graph", edgedefault="directed"):
                for element in _iter_graph_elements(graph):
                    writer.write(element, "\n")


def _iter_key_elements() -> Iterator[etree._Element]:
    for tag, attribute_types in GRAPHML_ATTRIBUTE_TYPES.items():
        for name, value_type in attribute_types.items():
            yield etree.Element("key", {"id": f"{tag}_{name}", "for": tag, "attr.name": name, "attr.type": value_type})


def _iter_graph_elements(graph: Graph) -> Iterator[etree._Element]:
    node_ids = {node: f"n{index}" for index, node in enumerate(graph.nodes)}
    for node, node_id in node_ids.items():
        yield _build_element("node", {"label": node.name, "type": node.type}, id=node_id)
    for index, edge in enumerate(graph.edges):
        values = {
            "label": edge.label,
            "symmetric": str(edge.is_symmetric).lower(),
            "score": edge.score,
            "papers": edge.paper_count,
            "weight": edge.paper_count,
            "sentence": edge.evidence[0].statement.sentence,
        }
        endpoints = {"source": node_ids[edge.head], "target": node_ids[edge.tail]}
        # Gephi merges parallel edges unless they have different `label` attributes.
        yield _build_element("edge", values, id=f"e{index}", **endpoints, label=replace_unprintable(edge.label))


def _build_element(tag: str, values: dict[str, Any], **xml_attributes: str) -> etree._Element:
    """Build a `tag` element with a `data` child for each of its GraphML attributes, taken from `values`."""
    element = etree.Element(tag, xml_attributes)
    for name in GRAPHML_ATTRIBUTE_TYPES[tag]:
        etree.SubElement(element, "data", key=f"{tag}_{name}").text = replace_unprintable(str(values[name]))
    return element
