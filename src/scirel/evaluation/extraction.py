"""Counting the terms and relations of predicted documents against those of gold documents."""

from collections.abc import Sequence
from typing import NamedTuple

from scirel.core.document import Document, Term
from scirel.core.schema import Schema
from scirel.evaluation.counts import Annotation, count_annotations
from scirel.evaluation.evaluation import Evaluation, Level

EXTRACTION_LEVELS = (Level.TERM, Level.RELATION, Level.STRICT_RELATION)
UNTYPED_TERM_CLASS = "term"

Annotations = dict[Level, set[Annotation]]


class DocumentAnnotations(NamedTuple):
    gold: Annotations
    predicted: Annotations


def evaluate_extraction(gold: Sequence[Document], predicted: Sequence[Document], schema: Schema) -> Evaluation:
    """Count each of `predicted` against the document of `gold` at the same index, at the `EXTRACTION_LEVELS`."""
    documents = [
        match_annotations(gold_document, predicted_document, schema)
        for gold_document, predicted_document in zip(gold, predicted, strict=True)
    ]
    counts = {}
    for level in EXTRACTION_LEVELS:
        gold_sets = [document.gold[level] for document in documents]
        predicted_sets = [document.predicted[level] for document in documents]
        counts[level] = count_annotations(gold_sets, predicted_sets)
    return Evaluation(counts)


def match_annotations(gold: Document, predicted: Document, schema: Schema) -> DocumentAnnotations:
    """Return the annotations to compare. If `gold` is incomplete, only the terms and pairs that it lists count."""
    if not gold.complete:
        listed_extents = {term.extent for term in gold.terms}
        listed_pairs = {frozenset((head.extent, tail.extent)) for head, _, tail in gold.linked()}
        predicted = predicted.filter_annotations(
            keep_term=lambda term: term.extent in listed_extents,
            keep_pair=lambda head, tail: {head.extent, tail.extent} in listed_pairs,
        )
    return DocumentAnnotations(collect_annotations(gold, schema), collect_annotations(predicted, schema))


def collect_annotations(document: Document, schema: Schema) -> Annotations:
    """Return the annotations of `document` by level. If `schema` has no term types, types are ignored."""

    def annotate_term(term: Term) -> Annotation:
        term_type = schema.normalize_term_type(term.type) if schema.term_types else None
        return Annotation(term_type or UNTYPED_TERM_CLASS, term.extent)

    relations = list(schema.iter_relations(document))
    return {
        Level.TERM: {annotate_term(term) for term in document.terms},
        Level.RELATION: {Annotation(label, (head.extent, tail.extent)) for head, label, tail in relations},
        Level.STRICT_RELATION: {
            Annotation(label, (annotate_term(head), annotate_term(tail))) for head, label, tail in relations
        },
    }
