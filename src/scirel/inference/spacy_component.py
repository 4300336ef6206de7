"""The component behind `nlp.add_pipe("scirel", config={"model": directory})`.

spaCy imports this module for every pipeline, so the model's modules are imported only when the component is created.
"""

from collections.abc import Iterable, Iterator
from itertools import tee
from typing import TYPE_CHECKING, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc, Span

if TYPE_CHECKING:
    from scirel.core.document import Document

SPANS_KEY = "scirel"


class SpacyRelation(NamedTuple):
    head: Span
    label: str
    tail: Span
    score: float


class ExtractorComponent:
    """Sets `doc.spans["scirel"]`, with the terms' scores in its `attrs`, and `doc._.relations`."""

    def __init__(self, model_directory: str, threshold: float | None, device: str) -> None:
        from scirel.inference.model import Model

        self._model = Model(model_directory, device)
        self._threshold = threshold
        Doc.set_extension("relations", getter=_get_relations, force=True)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 0) -> Iterator[Doc]:
        """Annotate `docs`. spaCy passes `batch_size`, which is ignored because the model forms its batches."""
        output_docs, input_docs = tee(docs)
        predictions = self._model.pipe((doc.text for doc in input_docs), threshold=self._threshold)
        for doc, predicted in zip(output_docs, predictions, strict=True):
            _set_annotations(doc, predicted)
            yield doc


def _set_annotations(doc: Doc, predicted: Document) -> None:
    """Relations are stored as plain values, so that `doc` can still be serialized."""
    spans = (doc.char_span(term.start, term.end, term.type or "", alignment_mode="expand") for term in predicted.terms)
    doc.spans[SPANS_KEY] = [span for span in spans if span is not None]
    term_indices = {term.id: index for index, term in enumerate(predicted.terms)}
    relations = [
        [term_indices[relation.head], relation.label, term_indices[relation.tail], relation.score]
        for relation in predicted.relations
    ]
    doc.spans[SPANS_KEY].attrs.update(scores=[term.score for term in predicted.terms], relations=relations)


def _get_relations(doc: Doc) -> list[SpacyRelation]:
    spans = doc.spans.get(SPANS_KEY)
    if spans is None:
        return []
    return [
        SpacyRelation(spans[head], label, spans[tail], score) for head, label, tail, score in spans.attrs["relations"]
    ]


@Language.factory("scirel", default_config={"threshold": None, "device": "cpu"}, assigns=["doc.spans"])
def create(nlp: Language, name: str, model: str, threshold: float | None, device: str) -> ExtractorComponent:
    return ExtractorComponent(model, threshold, device)
