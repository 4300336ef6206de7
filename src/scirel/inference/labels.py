"""The classes of an extractor's outputs. Index 0 means no term, or no relation."""

from typing import NamedTuple

from scirel.core.document import Relation, Term
from scirel.core.schema import Schema


class DirectedLabel(NamedTuple):
    relation: str
    is_backward: bool  # if True, the head is the later term


class LabelVocabulary:
    def __init__(self, schema: Schema) -> None:
        self.schema = schema
        # If `schema` has no term types, index 1 is an untyped term.
        self.types: list[str | None] = [None, *schema.term_types] if schema.term_types else [None, None]
        self.symmetric_relations = schema.relations if schema.direction == "none" else schema.symmetric
        self.labels = [DirectedLabel("", False)]
        for relation in schema.relations:
            self.labels.append(DirectedLabel(relation, False))
            if relation not in self.symmetric_relations:
                self.labels.append(DirectedLabel(relation, True))

    def get_type_index(self, term: Term) -> int | None:
        """Return None if the type of `term` is unknown, as when it has none and other terms do."""
        term_type = self.schema.normalize_term_type(term.type)
        return self.types.index(term_type, 1) if term_type in self.types[1:] else None

    def get_label_index(self, relation: Relation, is_head_later: bool) -> int:
        """Return 0 if the schema lacks the label of `relation`."""
        name, has_backward_suffix = self.schema.parse_relation(relation.label or "")
        label = DirectedLabel(name, name not in self.symmetric_relations and is_head_later != has_backward_suffix)
        return self.labels.index(label) if label in self.labels else 0

    def list_reversed_indices(self) -> list[int]:
        """Return, for each label, the index of the label with the same meaning if the terms are exchanged."""
        indices = {label: index for index, label in enumerate(self.labels)}
        return [
            indices.get(DirectedLabel(label.relation, not label.is_backward), index)
            for index, label in enumerate(self.labels)
        ]
