"""Relations between concept ids, which PubTator and BioC state for a whole document and not for a sentence."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from itertools import product
from typing import NamedTuple

from scirel.core.document import Span
from scirel.formats.annotations.builder import DocumentBuilder, SkippedCounts

SENTENCE_BOUNDARY_PATTERN = re.compile(r"[.!?] +(?=[A-Z])|\n\n")
CONCEPT_SEPARATOR_PATTERN = re.compile(r"[,;|]")
# Keys of `SkippedCounts`.
UNMAPPED_RELATIONS = "document-level relations whose concepts share no sentence"
REPEATED_PAIRS = "further mention pairs of document-level relations"


class Mention(NamedTuple):
    term_id: str
    span: Span
    concept_ids: str  # one id, or several with separators


class ConceptRelation(NamedTuple):
    label: str
    head_concept: str
    tail_concept: str


def add_concept_relations(
    builder: DocumentBuilder,
    mentions: Iterable[Mention],
    relations: Iterable[ConceptRelation],
    skipped_counts: SkippedCounts,
) -> None:
    """Add each of `relations` once, between its nearest two mentions that share a sentence.

    If other pairs also share a sentence, whether they state the relation is unknown, so the document is not complete.
    """
    boundaries = [match.end() for match in SENTENCE_BOUNDARY_PATTERN.finditer(builder.text)]
    mentions_by_concept: dict[str, dict[int, list[Mention]]] = defaultdict(lambda: defaultdict(list))
    for mention in mentions:
        # A variant's id, such as p|DEL|439, contains separators itself.
        for concept_id in {
            mention.concept_ids,
            *mention.concept_ids.split(","),
            *CONCEPT_SEPARATOR_PATTERN.split(mention.concept_ids),
        }:
            mentions_by_concept[concept_id.strip()][bisect_right(boundaries, mention.span[0])].append(mention)
    for relation in dict.fromkeys(relations):
        tails_by_sentence = mentions_by_concept[relation.tail_concept]
        pairs = [
            (head, tail)
            for sentence_index, heads in mentions_by_concept[relation.head_concept].items()
            for head, tail in product(heads, tails_by_sentence.get(sentence_index, ()))
            if _measure_gap((head, tail)) >= 0
        ]
        if not pairs:
            skipped_counts[UNMAPPED_RELATIONS] += 1
            continue
        head, tail = min(pairs, key=_measure_gap)
        builder.add_relation(head.term_id, tail.term_id, relation.label)
        if len(pairs) > 1:
            skipped_counts[REPEATED_PAIRS] += len(pairs) - 1
            builder.complete = False


def _measure_gap(pair: tuple[Mention, Mention]) -> int:
    """Return the number of characters between the mentions of `pair`, which is negative if they overlap."""
    return max(mention.span[0] for mention in pair) - min(mention.span[1] for mention in pair)
