"""The wrong predictions that the report lists, each in its sentence."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple, cast

from scirel.core.document import Document, Span
from scirel.core.schema import Schema
from scirel.core.sentences import find_enclosing_sentences, find_sentence_boundaries
from scirel.evaluation.classification import LabelComparison
from scirel.evaluation.evaluation import Level
from scirel.evaluation.extraction import match_annotations
from scirel.evaluation.prediction_set import PredictionSet, Task

MAX_CONTEXT_CHARS = 300  # on each side of an extractor's error
ABSENT_LABEL = "none"
ROLES = ("head", "tail")

Extent = tuple[Span, ...]


class Segment(NamedTuple):
    text: str
    roles: str  # the space-separated `ROLES` of the terms that contain it


class PredictionError(NamedTuple):
    level: Level
    gold: str
    predicted: str
    segments: list[Segment]


def iter_errors(predictions: PredictionSet) -> Iterator[PredictionError]:
    if predictions.task == Task.CLASSIFICATION:
        yield from _iter_label_errors(predictions.label_comparison)
        return
    for gold, predicted in zip(predictions.gold, predictions.predicted, strict=True):
        yield from _iter_extraction_errors(gold, predicted, predictions.schema)


def _iter_label_errors(comparison: LabelComparison) -> Iterator[PredictionError]:
    for pair, gold_index, predicted_index in zip(comparison.pairs, comparison.gold, comparison.predicted, strict=True):
        if gold_index != predicted_index:
            segments = _split_at_terms(pair.text, (0, len(pair.text)), [pair.head, pair.tail])
            yield PredictionError(
                Level.LABEL, comparison.labels[gold_index], comparison.labels[predicted_index], segments
            )


def _iter_extraction_errors(gold: Document, predicted: Document, schema: Schema) -> Iterator[PredictionError]:
    """A missed and a spurious annotation with the same spans are one error."""
    annotations = match_annotations(gold, predicted, schema)
    boundaries = find_sentence_boundaries(gold.text)
    for level in (Level.TERM, Level.RELATION):
        missed = {key: label for label, key in sorted(annotations.gold[level] - annotations.predicted[level])}
        spurious = {key: label for label, key in sorted(annotations.predicted[level] - annotations.gold[level])}
        for key in sorted(missed | spurious, key=lambda key: _get_term_spans(level, key)):
            spans = _get_term_spans(level, key)
            start = min(start for start, _ in spans)
            end = max(end for _, end in spans)
            context = find_enclosing_sentences(boundaries, start, end, MAX_CONTEXT_CHARS)
            segments = _split_at_terms(gold.text, context, spans)
            yield PredictionError(level, missed.get(key, ABSENT_LABEL), spurious.get(key, ABSENT_LABEL), segments)


def _get_term_spans(level: Level, key: Hashable) -> list[Span]:
    """Return the enclosing span of each term in `key`, the key of an annotation at `level`."""
    extents = cast(Sequence[Extent], [key] if level == Level.TERM else key)
    return [(extent[0][0], extent[-1][1]) for extent in extents]


def _split_at_terms(text: str, context: Span, term_spans: Sequence[Span]) -> list[Segment]:
    """Split the `context` of `text` at the boundaries of `term_spans`, which are in the order of `ROLES`."""
    offsets = sorted({*context, *(offset for span in term_spans for offset in span)})
    segments = []
    for start, end in pairwise(offsets):
        roles = [role for role, span in zip(ROLES, term_spans, strict=False) if span[0] <= start < span[1]]
        segments.append(Segment(text[start:end], " ".join(roles)))
    return segments
