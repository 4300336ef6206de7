"""Stratified folds and dev splits that keep the examples of one paper or one sentence together."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import compress

import numpy as np

from scirel.core.document import Document
from scirel.core.errors import ScirelError
from scirel.core.pair import Pair, iter_pairs
from scirel.core.schema import Schema

IndexGroups = list[list[int]]


def normalize_sentence(text: str) -> str:
    """Return a key that is equal for copies of `text` that differ in spacing or case."""
    return "".join(unicodedata.normalize("NFC", text).casefold().split())


def group_pairs_by_paper(pairs: Sequence[Pair]) -> IndexGroups:
    """Group the indices of `pairs` by paper. Papers with a common sentence are one group, as is a lone sentence."""
    return _find_connected_components(_build_group_keys(pair.doc, [pair.text]) for pair in pairs)


def assign_folds(documents: Sequence[Document], schema: Schema, fold_count: int, seed: int) -> np.ndarray:
    """Return the fold of each of `documents`, stratified by label, with each paper in one fold."""
    groups = _find_connected_components(
        _build_group_keys(document.paper, [document.text, *(pair.text for pair in iter_pairs([document]))])
        for document in documents
    )
    labels = [
        [schema.normalize_label(relation.label or "") for relation in document.relations] for document in documents
    ]
    labeled_group_count = sum(any(labels[index] for index in group) for group in groups)
    if labeled_group_count < fold_count:
        raise ScirelError(
            f"{fold_count} folds need {fold_count} documents, and the training set has {labeled_group_count}."
        )
    return _assign_stratified_groups(groups, labels, fold_count, np.random.default_rng(seed))


def split_dev_pairs(
    pairs: Sequence[Pair], dev_fraction: float, stratified: bool, generator: np.random.Generator
) -> tuple[list[Pair], list[Pair]]:
    """Split `pairs` by sentence into training pairs and about `dev_fraction` of dev pairs."""
    labels = [[(pair.label or "") if stratified else ""] for pair in pairs]
    groups = _find_connected_components(_build_group_keys(None, [pair.text]) for pair in pairs)
    partition_count = round(1 / dev_fraction)
    # Partitions fill from the first, so the last never receives a label's only example.
    is_dev = _assign_stratified_groups(groups, labels, partition_count, generator) == partition_count - 1
    return list(compress(pairs, ~is_dev)), list(compress(pairs, is_dev))


def _build_group_keys(paper: str | None, texts: Iterable[str]) -> list[Hashable]:
    keys: list[Hashable] = [normalize_sentence(text) for text in texts]
    if paper:
        keys.append(("paper", paper))
    return keys


def _find_connected_components(keys_by_item: Iterable[Sequence[Hashable]]) -> IndexGroups:
    """Group the items that have a key in common, directly or transitively, by union-find."""
    parents: dict[Hashable, Hashable] = {}

    def find_root(key: Hashable) -> Hashable:
        parents.setdefault(key, key)
        while parents[key] != key:
            parents[key] = parents[parents[key]]  # path halving
            key = parents[key]
        return key

    first_keys = []
    for first_key, *other_keys in keys_by_item:
        first_keys.append(first_key)
        for key in other_keys:
            parents[find_root(key)] = find_root(first_key)
    groups = defaultdict(list)
    for index, key in enumerate(first_keys):
        groups[find_root(key)].append(index)
    return list(groups.values())


def _assign_stratified_groups(
    groups: IndexGroups, labels: Sequence[Sequence[str]], partition_count: int, generator: np.random.Generator
) -> np.ndarray:
    """Return each item's partition, given its `labels`.

    Groups with rare labels are assigned first, each to the partition with the fewest examples of its rarest label.
    """
    label_totals = Counter(label for item_labels in labels for label in item_labels)
    partitions = np.empty(len(labels), dtype=np.int64)
    labeled_groups = []
    unlabeled_count = 0
    for group in groups:
        group_labels = [label for index in group for label in labels[index]]
        if group_labels:
            rarest_label = min(group_labels, key=label_totals.__getitem__)
            labeled_groups.append((rarest_label, group, group_labels))
        else:
            partitions[group] = unlabeled_count % partition_count
            unlabeled_count += 1

    shuffled_groups = [labeled_groups[index] for index in generator.permutation(len(labeled_groups))]
    counts_by_partition: list[Counter[str]] = [Counter() for _ in range(partition_count)]
    for rarest_label, group, group_labels in sorted(shuffled_groups, key=lambda entry: label_totals[entry[0]]):
        loads = [(counts[rarest_label], counts.total()) for counts in counts_by_partition]
        partition = loads.index(min(loads))
        counts_by_partition[partition].update(group_labels)
        partitions[group] = partition
    return partitions
