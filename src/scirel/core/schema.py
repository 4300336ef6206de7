"""The label set of a task. It alone normalizes a label, for training, prediction and scoring."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, Self

from scirel.core.document import Document, Term
from scirel.core.errors import ScirelError, find_closest_match
from scirel.core.files import StrPath, read_json, write_json
from scirel.core.labels import (
    BACKWARD,
    FORWARD,
    OTHER_NAME,
    get_spelling_key,
    is_no_relation,
    is_symmetric,
    reverse_label,
    select_symmetric_labels,
    split_label,
    strip_separators,
)
from scirel.core.pair import UNLISTED_PAIR_LABEL, Pair

# Whether a pair's direction is an input of the model, an output of it, or ignored.
Direction = Literal["given", "predict", "none"]
DISABLED_VALUES = ("", "false")  # of `no_relation`, which say that no label means no relation


@dataclass(frozen=True)
class Schema:
    """The field names are the keys of `task.json`, and of `task` in a saved model's manifest."""

    labels: list[str]  # in the order of a classifier's outputs
    direction: Direction = "given"
    no_relation: str | None = None
    symmetric: list[str] = field(default_factory=list)
    term_types: list[str] = field(default_factory=list)

    @classmethod
    def from_documents(
        cls,
        documents: Sequence[Document],
        direction: Direction | None = None,
        no_relation: str | None = None,
        symmetric: Iterable[str] | None = None,
    ) -> Self:
        """Infer the schema from the annotations of `documents`.

        Complete documents add a label for their unlisted pairs, and make `direction` default to `predict`.
        """
        relations = [relation for document in documents for relation in document.relations if relation.label]
        labels = [relation.label or "" for relation in relations]
        if any(document.complete for document in documents):
            if no_relation is not None and get_spelling_key(no_relation) in DISABLED_VALUES:
                no_relation = UNLISTED_PAIR_LABEL  # no written label means no relation, but the unlisted pairs do
            labels.append(no_relation or UNLISTED_PAIR_LABEL)
            direction = direction or "predict"
            if symmetric is None:
                flagged_labels = select_symmetric_labels(
                    (relation.label or "", relation.symmetric) for relation in relations
                )
                symmetric = [label for label in set(labels) if label in flagged_labels or is_symmetric(label)]
        type_counts = Counter(term.type for document in documents for term in document.terms if term.type)
        schema = cls.infer(labels, direction, no_relation, symmetric or ())
        return replace(schema, term_types=sorted(_select_spellings(type_counts).values()))

    @classmethod
    def infer(
        cls,
        labels: Iterable[str],
        direction: Direction | None = None,
        no_relation: str | None = None,
        symmetric: Iterable[str] = (),
    ) -> Self:
        """Infer the schema from raw `labels`. `no_relation` overrides the conventional names; "" means none."""
        relation_counts: Counter[str] = Counter()
        has_direction_suffix = False
        for label, count in Counter(labels).items():
            relation, suffix = split_label(label)
            relation_counts[relation] += count
            has_direction_suffix |= bool(suffix)
        direction = direction or ("predict" if has_direction_suffix else "given")
        spellings = _select_spellings(relation_counts)
        no_relation_names = _find_no_relation_names(spellings, no_relation)
        symmetric_keys = {get_spelling_key(split_label(label)[0]) for label in symmetric}
        symmetric_names = [name for key, name in sorted(spellings.items()) if key in symmetric_keys]

        output_labels = no_relation_names[:1]
        for name in spellings.values():
            if name in no_relation_names:
                continue
            is_directed = direction == "predict" and name not in symmetric_names
            output_labels += [name + FORWARD, name + BACKWARD] if is_directed else [name]
        output_labels.sort(key=lambda label: (get_spelling_key(label), label))
        return cls(output_labels, direction, next(iter(no_relation_names), None), symmetric_names)

    @cached_property
    def relations(self) -> list[str]:
        """The relation names, without direction suffixes and without `no_relation`."""
        return [name for name in self._relations_by_key.values() if name != self.no_relation]

    @cached_property
    def label_indices(self) -> dict[str | None, int]:
        return {label: index for index, label in enumerate(self.labels)}

    @cached_property
    def _types_by_key(self) -> dict[str, str]:
        return {get_spelling_key(name): name for name in self.term_types}

    @cached_property
    def _relations_by_key(self) -> dict[str, str]:
        return {get_spelling_key(relation): relation for relation, _ in map(split_label, self.labels)}

    def normalize_term_type(self, raw_type: str | None) -> str | None:
        """Return `raw_type` in this schema's spelling, or unchanged if the schema lacks it."""
        return raw_type and self._types_by_key.get(get_spelling_key(raw_type), raw_type)

    def parse_relation(self, raw_label: str) -> tuple[str, bool]:
        """Return the relation of `raw_label` in this schema's spelling, and whether it runs from tail to head."""
        relation, direction = split_label(raw_label)
        spelling = self._relations_by_key.get(get_spelling_key(relation))
        if spelling is None and is_no_relation(relation):
            spelling = self.no_relation
        return spelling or relation, direction == BACKWARD

    def normalize_label(self, raw_label: str) -> str:
        """Return `raw_label` in this schema's spelling, with a direction suffix only if that is predicted."""
        relation, is_backward = self.parse_relation(raw_label)
        if self.direction != "predict" or relation == self.no_relation or relation in self.symmetric:
            return relation
        return relation + (BACKWARD if is_backward else FORWARD)

    def iter_relations(self, document: Document) -> Iterator[tuple[Term, str, Term]]:
        """Yield `(head, name, tail)` for each relation of `document`. An undirected one is in text order."""
        for head, relation, tail in document.linked():
            name, is_backward = self.parse_relation(relation.label or "")
            if name in self.symmetric or self.direction == "none":
                is_backward = head.span > tail.span
            if name and name != self.no_relation:
                yield (tail, name, head) if is_backward else (head, name, tail)

    def normalize_pair(self, pair: Pair) -> Pair:
        """Normalize the label of `pair`. If direction is not predicted, a `BACKWARD` suffix swaps the terms."""
        if not pair.label:
            return pair
        _, suffix = split_label(pair.label)
        label = self.normalize_label(pair.label)
        if suffix == BACKWARD and self.direction != "predict":
            pair = pair.swap_terms()
        return replace(pair, label=label)

    def to_model_input(self, pair: Pair) -> Pair:
        """Normalize `pair`, and put its terms in text order unless direction is given, so that none leaks."""
        pair = self.normalize_pair(pair)
        if self.direction == "given" or not pair.is_reversed:
            return pair
        return replace(pair.swap_terms(), label=pair.label and reverse_label(pair.label))

    def get_label_permutations(self, pairs: Sequence[Pair]) -> list[list[int]]:
        """For each of `pairs`, return the indices that map the scores of `to_model_input(pair)` back to `labels`."""
        identity = list(range(len(self.labels)))
        reversal = [self.label_indices[reverse_label(label)] for label in self.labels]
        return [reversal if pair.is_reversed else identity for pair in pairs]

    def to_dict(self) -> dict[str, Any]:
        return {key: value for key, value in asdict(self).items() if value != []}

    def save(self, path: StrPath) -> None:
        write_json(path, self.to_dict())

    @classmethod
    def load(cls, path: StrPath) -> Self:
        return cls(**read_json(path))


def _select_spellings(counts: Counter[str]) -> dict[str, str]:
    """Return the most frequent spelling in `counts` for each spelling key, most frequent first."""
    spellings: dict[str, str] = {}
    for name, _ in counts.most_common():
        spellings.setdefault(get_spelling_key(name), name)
    return spellings


def _find_no_relation_names(spellings: Mapping[str, str], configured_name: str | None) -> list[str]:
    """Return the names in `spellings` that mean "no relation": `configured_name`, or else the conventional ones."""
    if configured_name is None:
        names = [name for name in spellings.values() if is_no_relation(name)]
        # Beside a label such as `none`, `Other` is a relation of some other class.
        return [name for name in names if strip_separators(name) != OTHER_NAME] or names
    key = get_spelling_key(configured_name)
    if key in spellings:
        return [spellings[key]]
    if key in DISABLED_VALUES:
        return []
    suggestion = find_closest_match(configured_name, spellings.values())
    raise ScirelError(f"no example has the label {configured_name!r}. Did you mean {suggestion!r}?")
