"""Synthetic training examples. They are generated after every split, so that no copy crosses one."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from scirel.config.recipes import PairRecipe
from scirel.core.document import Document
from scirel.core.pair import Pair
from scirel.embeddings.lexicon import Lexicon
from scirel.inference.assets import Assets

TERM_SWAP_PROBABILITY = 0.5
CONTENT_WORD = re.compile(r"[^\W\d_]{4,}")


def augment_pairs(pairs: list[Pair], recipe: PairRecipe, assets: Assets, generator: np.random.Generator) -> list[Pair]:
    """Return `pairs`, then the copies that the keys `synonyms`, `upsample` and `entity_swaps` of `recipe` add."""
    pairs_by_label: dict[str | None, list[Pair]] = defaultdict(list)
    for pair in pairs:
        pairs_by_label[pair.label].append(pair)
    max_label_count = max(map(len, pairs_by_label.values()), default=0)
    copies: list[Pair] = []
    if recipe.synonyms:
        copies += (_substitute_synonyms(pair, assets.lexicon, recipe.synonyms, generator) for pair in pairs)
    for label_pairs in pairs_by_label.values():
        if recipe.upsample:
            copies += _sample_evenly(label_pairs, max_label_count - len(label_pairs), generator)
        swap_count = round(recipe.entity_swaps * len(label_pairs))
        if swap_count:
            recipients = _sample_evenly(label_pairs, swap_count, generator)
            donors = _sample_evenly(label_pairs, swap_count, generator)
            copies += map(_replace_terms, recipients, donors, strict=True)
    return pairs + copies


def augment_with_term_swaps(
    documents: Sequence[Document], copies_per_document: float, generator: np.random.Generator
) -> list[Document]:
    """Return `documents`, then copies in which about half of the terms are replaced by others of the same type."""
    texts_by_type: dict[str | None, list[str]] = defaultdict(list)
    for document in documents:
        for term in document.terms:
            if not term.fragments:
                texts_by_type[term.type].append(term.text)
    originals = _sample_evenly(documents, round(copies_per_document * len(documents)), generator)
    return [*documents, *(_swap_terms(document, texts_by_type, generator) for document in originals)]


def shuffle_unrelated_order(pairs: list[Pair], no_relation: str) -> list[Pair]:
    """Reverse the `pairs` labeled `no_relation` as often as the others are, since text order would leak their label.

    A pair that is listed in both orders is unchanged, since its order is part of the input.
    """
    related_pairs = [pair for pair in pairs if pair.label != no_relation]
    reversed_fraction = sum(pair.is_reversed for pair in related_pairs) / max(1, len(related_pairs))
    listed_pairs = {(pair.text, pair.head, pair.tail) for pair in pairs}
    generator = random.Random(0)

    def randomize_order(pair: Pair) -> Pair:
        if pair.label != no_relation or (pair.text, pair.tail, pair.head) in listed_pairs:
            return pair
        should_be_reversed = generator.random() < reversed_fraction
        return pair if pair.is_reversed == should_be_reversed else pair.swap_terms()

    return [randomize_order(pair) for pair in pairs]


def _sample_evenly[Item](items: Sequence[Item], count: int, generator: np.random.Generator) -> Iterator[Item]:
    """Draw `count` of `items`, each as often as any other to within one."""
    indices = np.resize(generator.permutation(len(items)), count)
    return (items[index] for index in indices.tolist())


def _substitute_synonyms(pair: Pair, lexicon: Lexicon, probability: float, generator: np.random.Generator) -> Pair:
    def substitute_word(match: re.Match[str]) -> str:
        synonyms = lexicon.synonyms.get(lexicon.get_lemma(match[0].lower()))
        if synonyms and generator.random() < probability:
            return synonyms[generator.integers(len(synonyms))]
        return match[0]

    return pair.replace_segments(CONTENT_WORD.sub(substitute_word, text) for _, text in pair.split_at_terms())


def _replace_terms(pair: Pair, donor: Pair) -> Pair:
    """Return `pair` with the head and the tail of `donor`."""
    texts_by_span = {pair.head: donor.text[slice(*donor.head)], pair.tail: donor.text[slice(*donor.tail)]}
    return pair.replace_segments(texts_by_span.get(span, text) for span, text in pair.split_at_terms())


def _swap_terms(
    document: Document, texts_by_type: Mapping[str | None, list[str]], generator: np.random.Generator
) -> Document:
    """A term of `document` that has another term's boundary inside it is never replaced."""
    boundaries = sorted({offset for term in document.terms for offset in term.span})
    types_by_span = {term.span: term.type for term in document.terms if not term.fragments}
    text = ""
    new_offsets = {0: 0}
    for start, end in pairwise([0, *boundaries, len(document.text)]):
        if (start, end) in types_by_span and generator.random() < TERM_SWAP_PROBABILITY:
            replacements = texts_by_type[types_by_span[start, end]]
            text += replacements[generator.integers(len(replacements))]
        else:
            text += document.text[start:end]
        new_offsets[end] = len(text)
    terms = tuple(replace(term, start=new_offsets[term.start], end=new_offsets[term.end]) for term in document.terms)
    return replace(document, text=text, terms=terms)
