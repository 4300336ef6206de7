"""The graph's data types."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from scirel.graph.evidence import Statement
from scirel.graph.papers import PaperRecord


def get_most_frequent(counts: Counter[str]) -> str:
    """Return the most frequent key of `counts`.

    A tie goes to the shortest key and then to lower case, so the result does not depend on the order of the papers.
    """
    return min(counts, key=lambda name: (-counts[name], len(name), name.swapcase()))


@dataclass(eq=False, slots=True)
class Node:
    """A term, merged across papers. Each counter counts its mentions."""

    spellings: Counter[str] = field(default_factory=Counter)  # with acronyms unexpanded
    long_forms: Counter[str] = field(default_factory=Counter)
    acronyms: Counter[str] = field(default_factory=Counter)
    types: Counter[str] = field(default_factory=Counter)
    name: str = ""

    @property
    def type(self) -> str:
        return get_most_frequent(self.types)


class Evidence(NamedTuple):
    paper: PaperRecord
    statement: Statement


class Edge(NamedTuple):
    head: Node
    label: str
    tail: Node
    is_symmetric: bool
    score: float  # the maximum over `evidence`
    paper_count: int
    evidence: list[Evidence]  # by descending score


class Graph(NamedTuple):
    papers: list[PaperRecord]
    nodes: list[Node]  # by descending degree
    edges: list[Edge]  # by descending paper count, and then score
