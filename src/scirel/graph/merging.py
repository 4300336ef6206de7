"""Building the graph: terms are merged across papers, and each edge keeps all its evidence."""

from collections import ChainMap, Counter, defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from scirel.core.names import normalize_term
from scirel.core.schema import Schema
from scirel.graph.acronyms import Definitions, expand_acronyms, find_consensus_definitions, find_definitions
from scirel.graph.duplicates import DuplicateFinder
from scirel.graph.elements import Edge, Evidence, Graph, Node, get_most_frequent
from scirel.graph.evidence import Mention, Statement, iter_statements
from scirel.graph.papers import OUTCOME_EMPTY, OUTCOME_OK, PaperEntry, PaperRecord

# A node's name includes its acronym only if one mention in this many has it, so one paper cannot rename a common term.
MAX_MENTIONS_PER_ACRONYM = 5


class _PaperContent(NamedTuple):
    """The data that the graph needs from one document."""

    paper: PaperRecord
    definitions: dict[str, str]
    statements: list[Statement]


class _EdgeKey(NamedTuple):
    head_key: str
    label: str
    tail_key: str


def build_graph(entries: Iterable[PaperEntry]) -> Graph:
    """Merge the documents of `entries`, and update the `id`, `outcome`, `detail` and `edges` of their records.

    Memory use is proportional to the number of relations, not to the length of the text.
    """
    papers, contents = _read_entries(entries)
    _make_ids_unique(papers)
    edges = _merge_statements(contents)
    for edge in edges:
        for paper in {evidence.paper for evidence in edge.evidence}:
            paper.edges += 1
    degrees = Counter(node for edge in edges for node in (edge.head, edge.tail))
    return Graph(papers, [node for node, _ in degrees.most_common()], edges)


def _read_entries(entries: Iterable[PaperEntry]) -> tuple[list[PaperRecord], list[_PaperContent]]:
    """Return the records of `entries`, and the content of each paper but its copies.

    Documents with the same `source`, such as the rows of a table, are one paper.
    """
    papers = []
    contents = []
    contents_by_source: dict[str, _PaperContent] = {}
    empty_records = []
    duplicate_finder = DuplicateFinder()
    for paper, document in entries:
        if not document:
            papers.append(paper)
            continue
        content = contents_by_source.get(document.source or "")
        if content is None:
            content = _PaperContent(paper, {}, [])
            papers.append(paper)
            contents.append(content)
        content.definitions.update(find_definitions(document.text))
        content.statements.extend(iter_statements(document))
        if document.source:
            contents_by_source[document.source] = content
        elif not document.is_sentence:
            duplicate_finder.add_paper(paper, document)
        if document.is_record and not document.text.strip():
            empty_records.append(paper)
    for paper in empty_records:
        if paper.outcome == OUTCOME_OK:
            paper.outcome = OUTCOME_EMPTY
            paper.detail = "the record has no abstract"
    return papers, [content for content in contents if content.paper.outcome == OUTCOME_OK]


def _make_ids_unique(papers: list[PaperRecord]) -> None:
    """Append an occurrence number to each repeated id among `papers`, as in "a (2)"."""
    id_counts = Counter[str]()
    for paper in papers:
        id_counts[paper.id] += 1
        if id_counts[paper.id] > 1:
            paper.id = f"{paper.id} ({id_counts[paper.id]})"


def _merge_statements(contents: list[_PaperContent]) -> list[Edge]:
    """Group the statements of `contents` into edges. Self-loops are dropped, and a sentence counts once per paper."""
    consensus = find_consensus_definitions(content.definitions for content in contents)
    labels = sorted(statement.label for content in contents for statement in content.statements)
    schema = Schema.infer(labels, "given", no_relation="")
    nodes_by_key = defaultdict[str, Node](Node)
    evidence_by_key: dict[_EdgeKey, list[Evidence]] = defaultdict(list)
    for content in contents:
        definitions = ChainMap(content.definitions, consensus)
        seen_sentences: set[tuple[_EdgeKey, str]] = set()
        for statement in sorted(content.statements, key=lambda statement: -statement.score):
            head_key = _add_mention(nodes_by_key, statement.head, definitions)
            tail_key = _add_mention(nodes_by_key, statement.tail, definitions)
            if statement.is_symmetric:
                head_key, tail_key = sorted((head_key, tail_key))
            edge_key = _EdgeKey(head_key, schema.normalize_label(statement.label), tail_key)
            if head_key != tail_key and (edge_key, statement.sentence) not in seen_sentences:
                seen_sentences.add((edge_key, statement.sentence))
                evidence_by_key[edge_key].append(Evidence(content.paper, statement))
    _assign_names(nodes_by_key.values())

    edges = [
        _build_edge(nodes_by_key[key.head_key], key.label, nodes_by_key[key.tail_key], evidence_by_key[key])
        for key in sorted(evidence_by_key)
    ]
    return sorted(edges, key=lambda edge: (-edge.paper_count, -edge.score))


def _add_mention(nodes_by_key: defaultdict[str, Node], mention: Mention, definitions: Definitions) -> str:
    """Count `mention` in its node of `nodes_by_key`, and return that node's key."""
    long_form, acronym = expand_acronyms(mention.name, definitions)
    key = normalize_term(long_form)
    node = nodes_by_key[key]
    node.spellings[mention.name] += 1
    node.long_forms[long_form] += 1
    node.types[mention.type] += 1
    if acronym:
        node.acronyms[acronym] += 1
    return key


def _assign_names(nodes: Collection[Node]) -> None:
    """Name each of `nodes` by its most frequent spelling.

    The long form is used if the term is often abbreviated, or if another node has the same most frequent spelling.
    """
    node_counts_by_spelling = Counter(get_most_frequent(node.spellings) for node in nodes)
    for node in nodes:
        spelling = get_most_frequent(node.spellings)
        long_form = get_most_frequent(node.long_forms)
        if node.spellings.total() <= MAX_MENTIONS_PER_ACRONYM * node.acronyms.total():
            node.name = f"{long_form} ({get_most_frequent(node.acronyms)})"
        elif node_counts_by_spelling[spelling] > 1:
            node.name = long_form
        else:
            node.name = spelling


def _build_edge(head: Node, label: str, tail: Node, evidence: list[Evidence]) -> Edge:
    ranked_evidence = sorted(evidence, key=lambda item: (-item.statement.score, item.paper.id))
    best_statement = ranked_evidence[0].statement
    paper_count = len({item.paper for item in evidence})
    return Edge(head, label, tail, best_statement.is_symmetric, best_statement.score, paper_count, ranked_evidence)
