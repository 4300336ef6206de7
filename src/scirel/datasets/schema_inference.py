"""Inferring and validating the schema from the labels of the training documents."""

import logging
from collections import Counter
from collections.abc import Sequence

from scirel.core.document import Document
from scirel.core.errors import ScirelError, prefix_error_location
from scirel.core.labels import split_label
from scirel.core.schema import Direction, Schema

log = logging.getLogger(__name__)

MIN_EXAMPLES_PER_LABEL = 10  # with fewer, a 10% dev split cannot contain the label
MAX_LISTED_LABELS = 20


def infer_schema(
    documents: Sequence[Document],
    direction: Direction | None,
    no_relation: str | None,
    symmetric: Sequence[str] | None = None,
) -> Schema:
    """Return the schema of `documents`. The other parameters are the config's `dataset` keys of those names."""
    labels = [relation.label or "" for document in documents for relation in document.relations]
    if not labels:
        raise ScirelError("dataset.train: has terms, but no relation to learn from.")
    with prefix_error_location("dataset.no_relation"):
        schema = Schema.from_documents(documents, direction, no_relation, symmetric)
    if len(schema.labels) < 2:
        raise ScirelError(f"dataset.train: every example has the label {labels[0]!r}. Training needs two labels.")
    if no_relation is None and any(schema.normalize_label(label) == schema.no_relation for label in set(labels)):
        log.warning(
            "The label `%s` is taken to mean no relation. `dataset.no_relation` names another, or with '' none.",
            schema.no_relation,
        )
    for label in symmetric or ():
        relation, _ = schema.parse_relation(label)
        if relation not in schema.relations:
            raise ScirelError(f"dataset.symmetric: no relation has the label {label!r}.")
    _warn_of_rare_labels(labels, schema)
    return schema


def _warn_of_rare_labels(labels: Sequence[str], schema: Schema) -> None:
    counts = Counter(split_label(schema.normalize_label(label))[0] for label in labels)
    rare_labels = [f"{label} ({count})" for label, count in sorted(counts.items()) if count < MIN_EXAMPLES_PER_LABEL]
    if rare_labels:
        log.warning("Too rare to be in every fold and dev split: %s.", ", ".join(rare_labels[:MAX_LISTED_LABELS]))
