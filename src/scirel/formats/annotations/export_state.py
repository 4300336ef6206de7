"""The fields of a document that an annotation tool drops. They are stored with an export, and restored on reading."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from scirel.core.document import Document, Relation, Term
from scirel.formats.annotations.builder import DEFAULT_RELATION_LABEL, DEFAULT_TERM_TYPE
from scirel.formats.documents import document_from_dict, document_to_dict

ExportState = Mapping[str, Any]  # `document`, a native record without its text, and `text_length`


def build_export_state(document: Document, directory: Path) -> ExportState:
    """Return the state of `document` for a file in `directory`."""
    record = document_to_dict(document, directory)
    del record["text"]
    return {"document": record, "text_length": len(document.text)}


def was_complete(state: ExportState) -> bool:
    return bool(state["document"].get("complete", True))


def has_terms(state: ExportState) -> bool:
    return bool(state["document"]["terms"])


def restore_export_state(document: Document, state: ExportState) -> Document:
    """Add the id and metadata in `state` to `document`, and the id, score and unknown keys of each unedited annotation.

    A partly annotated document stays incomplete. One that was exported with no terms was annotated from scratch.
    """
    record = state["document"]
    original = document_from_dict({**record, "text": document.text})
    terms_by_tool_id = _restore_terms(document, original)
    original_relations: dict[tuple[Any, ...], list[Relation]] = {}
    for head, relation, tail in reversed(original.linked()):
        original_relations.setdefault(_get_relation_key(head, relation, tail), []).append(relation)
    relations = []
    for head, relation, tail in document.linked():
        candidates = original_relations.get(_get_relation_key(head, relation, tail))
        restored = candidates.pop() if candidates else replace(relation, score=None)
        relations.append(
            replace(
                restored,
                head=terms_by_tool_id[head.id].id,
                tail=terms_by_tool_id[tail.id].id,
                symmetric=relation.symmetric,
                location=relation.location,
            )
        )
    return replace(
        original,
        terms=tuple(terms_by_tool_id.values()),
        relations=tuple(relations),
        pages=original.pages if len(document.text) == state["text_length"] else (),
        complete=document.complete and (original.complete or not original.terms),
        file=record.get("file", ""),  # as stored, because the reader resolves it
        location=document.location,
    )


def _restore_terms(document: Document, original: Document) -> dict[str, Term]:
    """Return each term of `document` by its id: the equal term of `original`, or else itself with an unused id."""
    original_terms: dict[tuple[Any, ...], list[Term]] = {}
    for term in reversed(original.terms):
        original_terms.setdefault(_get_term_key(term, document.text), []).append(term)
    matches = {}
    for term in document.terms:
        candidates = original_terms.get(_get_term_key(term, document.text))
        if candidates:
            matches[term.id] = candidates.pop()
    used_ids = {term.id for term in matches.values()}
    terms = {}
    for term in document.terms:
        if term.id in matches:
            terms[term.id] = matches[term.id]
            continue
        term_id = term.id
        while term_id in used_ids:
            term_id += "_"
        used_ids.add(term_id)
        terms[term.id] = replace(term, id=term_id, score=None)
    return terms


def _get_term_key(term: Term, text: str) -> tuple[Any, ...]:
    """Return a key that ignores where whitespace separates the fragments of `term`, which tools change."""
    characters = "".join("".join(text[start:end].split()) for start, end in term.extent)
    return term.span, characters, term.type or DEFAULT_TERM_TYPE


def _get_relation_key(head: Term, relation: Relation, tail: Term) -> tuple[Any, ...]:
    return head.span, tail.span, relation.label or DEFAULT_RELATION_LABEL
