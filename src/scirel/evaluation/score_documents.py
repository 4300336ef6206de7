"""`scirel score` for documents: pairing predicted documents with those of the key by their text."""

import logging
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from scirel.core.document import Document, Span
from scirel.core.errors import ScirelError
from scirel.core.labels import select_symmetric_labels
from scirel.core.schema import Schema
from scirel.evaluation.extraction import evaluate_extraction
from scirel.evaluation.summary import summarize_evaluation

log = logging.getLogger(__name__)


def score_documents(
    predicted: Sequence[Document], gold: Sequence[Document], predictions_path: object
) -> dict[str, Any]:
    """Score `predicted` against `gold`. Every annotation of a document that only one of them has is an error."""
    matches, unmatched = _match_documents(predicted, gold)
    if predicted and not any(matches):
        raise ScirelError(f"{predictions_path}: has none of the texts of the key.")
    if unmatched or not all(matches):
        log.warning(
            "%s: lacks %d documents of the key, and has %d that are not in it.",
            predictions_path,
            matches.count(None),
            len(unmatched),
        )
    aligned = [
        _translate_offsets(match, document.text) if match else Document("", document.text)
        for match, document in zip(matches, gold, strict=True)
    ]
    empty_gold = [Document("", document.text) for document in unmatched]
    evaluation = evaluate_extraction([*gold, *empty_gold], [*aligned, *unmatched], _infer_schema(gold, predicted))
    return summarize_evaluation(evaluation)


def _infer_schema(gold: Sequence[Document], predicted: Sequence[Document]) -> Schema:
    """Return the schema of `gold`, in which a label that `predicted` mostly flags as symmetric is symmetric too."""
    relations = [relation for document in predicted for relation in document.relations]
    flagged = select_symmetric_labels((relation.label, relation.symmetric) for relation in relations if relation.label)
    symmetric = [*Schema.from_documents(gold, "predict").symmetric, *flagged]
    return Schema.from_documents(gold, "predict", symmetric=symmetric)


def _match_documents(
    predicted: Sequence[Document], gold: Sequence[Document]
) -> tuple[list[Document | None], list[Document]]:
    """Return the match of each of `gold`, and the rest of `predicted`. Among equal texts, equal ids match first."""
    unmatched = dict(enumerate(predicted))
    predicted_texts = [_get_text_key(document.text) for document in predicted]
    gold_texts = [_get_text_key(document.text) for document in gold]
    matches: list[Document | None] = [None] * len(gold)
    for compares_ids in (True, False):
        indices_by_key = defaultdict(list)
        for index, document in reversed(unmatched.items()):
            indices_by_key[predicted_texts[index], document.id if compares_ids else None].append(index)
        for index, document in enumerate(gold):
            indices = indices_by_key[gold_texts[index], document.id if compares_ids else None]
            if indices and matches[index] is None:
                matches[index] = unmatched.pop(indices.pop())
    return matches, list(unmatched.values())


def _get_text_key(text: str) -> str:
    """Return a key that ignores the whitespace and the kind of punctuation in `text`, which tokenizers change."""
    return re.sub(r"\W", ".", "".join(text.split()))


def _translate_offsets(document: Document, target_text: str) -> Document:
    """Move the terms of `document` to `target_text`, which has the same `_get_text_key`."""
    if document.text == target_text:
        return document
    target_offsets = dict(
        zip(_find_non_space_offsets(document.text), _find_non_space_offsets(target_text), strict=True)
    )

    def translate_span(span: Span) -> Span:
        offsets = [target_offsets[offset] for offset in range(*span) if offset in target_offsets]
        return offsets[0], offsets[-1] + 1

    terms = []
    for term in document.terms:
        start, end = translate_span(term.span)
        terms.append(replace(term, start=start, end=end, fragments=tuple(map(translate_span, term.fragments))))
    return replace(document, text=target_text, terms=tuple(terms))


def _find_non_space_offsets(text: str) -> list[int]:
    return [offset for offset, character in enumerate(text) if not character.isspace()]
