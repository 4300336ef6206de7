from dataclasses import replace

from support import make_document

from scirel.core.document import Document
from scirel.datasets.scierc import map_labels_to_task7
from scirel.training.intermediate import map_labels_to_schema, remove_overlapping_documents, to_conditional_scores


def test_remove_overlapping_documents_ignores_spacing_and_case():
    held_out = Document("a", "We parse -LRB- most -RRB- sentences of the well - known treebank , and tag the rest .")
    copy = Document("b", "New. We parse (most) sentences of the well-known Treebank, and stop.")
    other = Document("c", "We parse most sentences of another treebank, and tag the rest.")
    assert list(remove_overlapping_documents([copy, other], [held_out])) == [other]


def test_map_labels_to_schema_drops_the_labels_that_the_schema_lacks(sample):
    document = make_document("a", "[x] for [y]. USED-FOR 1", "[p], [q]. CONJUNCTION 1")
    mapped = map_labels_to_schema(document, map_labels_to_task7, sample.schema)
    assert [(head.text, relation.label, tail.text) for head, relation, tail in mapped.linked()] == [("x", "USAGE", "y")]


def test_to_conditional_scores_divides_by_the_term_scores():
    document = make_document("a", "[x] for [y]. USED-FOR 0.2")
    document = replace(document, terms=tuple(replace(term, score=0.5) for term in document.terms))
    assert [relation.score for relation in to_conditional_scores(document).relations] == [0.8]
