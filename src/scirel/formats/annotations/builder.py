"""Building a document from a tool's annotations, whose offsets and ids must be validated."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any, NamedTuple

from scirel.core.document import Document, ExtraKeys, Relation, Span, Term
from scirel.core.errors import ScirelError, prefix_error_location
from scirel.core.labels import split_label
from scirel.formats.annotations.offsets import OffsetDecoder, RawMention, detect_offset_encoding, is_text_at_spans
from scirel.formats.fields import parse_scalar
from scirel.formats.text import truncate_repr

SkippedCounts = Counter[str]  # the annotations that a model cannot learn from, by a plural description

# Keys of `SkippedCounts`.
UNFINISHED_TASKS = "unfinished or rejected tasks"
SECOND_ANNOTATIONS = "second annotations of a task"
# For tools that require a type on every term, or a label on every relation.
DEFAULT_TERM_TYPE = "Term"
DEFAULT_RELATION_LABEL = "Related"


class _PendingTerm(NamedTuple):
    term: Term  # without its offsets
    mention: RawMention
    location: str


@dataclass
class DocumentBuilder:
    """Collects the terms and relations of `text` as a tool wrote them. `build_document` validates them."""

    id: Any
    text: str
    complete: bool = True
    document_fields: dict[str, Any] = field(default_factory=dict)  # further keyword arguments of `Document`
    drops_blank_terms: bool = False  # if True, a term of only whitespace is counted and dropped, with its relations
    postprocess: Callable[[Document], Document] | None = None  # applied to the validated document
    _pending_terms: dict[str, _PendingTerm] = field(default_factory=dict)
    _term_ids_by_span: dict[Span, str] = field(default_factory=dict)  # the first continuous term at each span
    _relations: list[Relation] = field(default_factory=list)

    def add_term(
        self,
        term_id: Any,
        span: Span | list[Span],
        term_type: Any,
        expected_text: str | None = None,
        score: float | None = None,
        location: str = "",
        extra: ExtraKeys = None,
    ) -> str:
        """Add a term and return its id, which is generated if `term_id` is None. A list as `span` gives fragments."""
        spans = sorted(span) if isinstance(span, list) else [span]
        if any(offset != int(offset) for fragment in spans for offset in fragment):
            raise ScirelError(f"the offsets {list(spans[0])} are not whole numbers.")
        key = f"T{len(self._pending_terms) + 1}" if term_id is None else str(term_id)
        if key in self._pending_terms:
            raise ScirelError(f"the term id {key} is used twice.")
        term = Term(key, 0, 0, parse_scalar(term_type, "type"), None if score is None else float(score), extra=extra)
        mention = RawMention([(int(start), int(end)) for start, end in spans], expected_text)
        self._pending_terms[key] = _PendingTerm(term, mention, location)
        if len(spans) == 1:
            self._term_ids_by_span.setdefault(mention.spans[0], key)
        return key

    def get_or_add_term(self, span: Span, term_type: Any = None) -> str:
        """Return the id of the term at `span`, after adding one with `term_type` if there is none."""
        if span in self._term_ids_by_span:
            return self._term_ids_by_span[span]
        return self.add_term(None, span, term_type)

    def add_relation(self, head_id: Any, tail_id: Any, raw_label: Any, **relation_fields: Any) -> None:
        """Add a relation. `relation_fields` are further keyword arguments of `Relation`."""
        label = parse_scalar(raw_label, "label")
        split_label(label or "")  # raises for an invalid direction suffix
        self._relations.append(Relation(str(head_id), str(tail_id), label, **relation_fields))

    def build_document(self, default_id: str, location: str, skipped_counts: SkippedCounts) -> Document:
        """Return the validated document. Errors name `location`, unless the annotation has a location itself."""
        if not isinstance(self.text, str):
            raise ScirelError(f"{location}: its text is not a string.")
        pending_terms = self._pending_terms.values()
        decode_offset = detect_offset_encoding(self.text, [pending_term.mention for pending_term in pending_terms])
        terms = []
        blank_ids = set()
        for pending_term in pending_terms:
            if self.drops_blank_terms and self._is_blank(pending_term.mention, decode_offset):
                blank_ids.add(pending_term.term.id)
                continue
            with prefix_error_location(pending_term.location or location):
                terms.append(self._build_term(pending_term, decode_offset))
        for relation in self._relations:
            missing_ids = [term_id for term_id in (relation.head, relation.tail) if term_id not in self._pending_terms]
            if missing_ids:
                cause = f"a relation names the term {min(missing_ids)}, which is not there."
                raise ScirelError(f"{relation.location or location}: {cause}")
        skipped_counts["discontinuous terms"] += sum(bool(term.fragments) for term in terms)
        relations = [relation for relation in self._relations if blank_ids.isdisjoint((relation.head, relation.tail))]
        skipped_counts["blank terms"] += len(blank_ids)
        skipped_counts["relations of blank terms"] += len(self._relations) - len(relations)
        document = Document(
            parse_scalar(self.id, "id") or default_id,
            self.text,
            tuple(terms),
            tuple(relations),
            complete=self.complete,
            location=location,
            **self.document_fields,
        )
        return self.postprocess(document) if self.postprocess else document

    def _is_blank(self, mention: RawMention, decode_offset: OffsetDecoder) -> bool:
        """Return whether `mention` lies in the text, and neither selects nor expects anything but whitespace."""
        return not (mention.expected_text or "").strip() and all(
            0 <= start <= end <= len(self.text) and not self.text[start:end].strip()
            for start, end in mention.decode_spans(decode_offset)
        )

    def _build_term(self, pending_term: _PendingTerm, decode_offset: OffsetDecoder) -> Term:
        text = self.text
        mention = pending_term.mention
        raw_offsets = list(mention.spans[0])
        spans = mention.decode_spans(decode_offset)
        if not all(0 <= start < end <= len(text) and text[start:end].strip() for start, end in spans):
            raise ScirelError(
                f"the term at {raw_offsets} is empty or lies outside its text of {len(text):,} characters."
            )
        if not is_text_at_spans(text, spans, mention.expected_text):
            expected_text = truncate_repr(mention.expected_text or "")
            actual_text = truncate_repr(" ".join(text[start:end] for start, end in spans))
            raise ScirelError(f"the term {expected_text} is not at {raw_offsets}, where {actual_text} is.")
        # A double click also selects a space, so the term is trimmed.
        outer_end = max(end for _, end in spans)
        outer_text = text[spans[0][0] : outer_end]
        start = outer_end - len(outer_text.lstrip())
        fragments = tuple(spans) if _has_gaps(text, spans) else ()
        return replace(pending_term.term, start=start, end=start + len(outer_text.strip()), fragments=fragments)


def _has_gaps(text: str, spans: Sequence[Span]) -> bool:
    """Return whether `text` has anything but whitespace between consecutive `spans`."""
    return any(text[gap_start:gap_end].strip() for (_, gap_start), (gap_end, _) in pairwise(spans))
