"""The minimum scores of the terms and relations that an extractor outputs."""

from dataclasses import dataclass, replace

from scirel.core.document import Document, Relation


@dataclass(frozen=True)
class Thresholds:
    """The field names are the keys of `thresholds` in `thresholds.json` and in a saved model's manifest."""

    term: float = 0.5
    relation: float = 0.3
    given_terms: float = 0.5  # for a relation between terms that were input, and not predicted


def apply_thresholds(
    document: Document, min_term_score: float, min_relation_score: float, one_relation_per_term: bool = False
) -> Document:
    """Filter `document` by score. A term below `min_term_score` stays if a remaining relation refers to it.

    With `one_relation_per_term`, a relation is dropped if either term has one with a higher score.
    """
    kept_relations: set[Relation] = set()
    related_term_ids: set[str] = set()
    for relation in sorted(document.relations, key=lambda relation: -(relation.score or 0)):
        term_ids = {relation.head, relation.tail}
        is_superseded = one_relation_per_term and not related_term_ids.isdisjoint(term_ids)
        if (relation.score or 0) >= min_relation_score and not is_superseded:
            kept_relations.add(relation)
            related_term_ids |= term_ids
    terms = [
        term
        for term in document.terms
        if term.score is None or term.score >= min_term_score or term.id in related_term_ids
    ]
    relations = [relation for relation in document.relations if relation in kept_relations]
    return replace(document, terms=tuple(terms), relations=tuple(relations))
