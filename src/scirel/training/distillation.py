"""Selecting the text that a teacher labels: the corpus's paragraphs, in a fixed order and in shards of equal size."""

import hashlib
import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import batched, chain, pairwise, zip_longest

from scirel.core.document import Document
from scirel.core.errors import ScirelError
from scirel.core.sentences import find_sentence_boundaries, find_sentence_starts
from scirel.training.intermediate import remove_overlapping_documents

log = logging.getLogger(__name__)

SENTENCES_PER_SHARD = 2000
SENTENCES_PER_PARAGRAPH = 8
MAX_SENTENCES = 500_000
PARAGRAPH_CHAR_RANGE = range(200, 5000)  # a shorter paragraph is usually a title or a heading


def split_into_paragraphs(text: str) -> Iterator[str]:
    """Group the sentences of `text`. Its lines are ignored, since one may hold a few words or a whole paper."""
    sentences = (" ".join(text[start:end].split()) for start, end in pairwise(find_sentence_boundaries(text)))
    return map("\n\n".join, batched(sentences, SENTENCES_PER_PARAGRAPH, strict=False))


def select_paragraphs(texts: Iterable[tuple[str, Iterable[str]]], held_out: Sequence[Document]) -> Iterator[Document]:
    """Yield the distinct paragraphs of `texts` that do not overlap `held_out`, up to `MAX_SENTENCES`.

    Each of `texts` is a category and its paragraphs. The paragraphs of a category are ordered by hash, and the
    categories alternate, so that full papers contribute as much as abstracts.
    """
    paragraphs_by_category: defaultdict[str, dict[bytes, str]] = defaultdict(dict)
    for category, paragraphs in texts:
        for paragraph in map(str.strip, paragraphs):
            if len(paragraph) in PARAGRAPH_CHAR_RANGE:
                digest = hashlib.sha256(paragraph.encode(errors="replace")).digest()
                paragraphs_by_category[category][digest] = paragraph
    shuffled = ([by_digest[digest] for digest in sorted(by_digest)] for by_digest in paragraphs_by_category.values())
    interleaved = filter(None, chain.from_iterable(zip_longest(*shuffled)))
    documents = (Document(str(index), paragraph) for index, paragraph in enumerate(interleaved))
    for document, _ in _iter_sentence_ranges(remove_overlapping_documents(documents, held_out), MAX_SENTENCES):
        yield document


def select_shard(paragraphs: Iterable[Document], shard_index: int) -> list[Document]:
    """Return the `paragraphs` that start in the shard `shard_index`.

    A shard does not depend on the number of shards, so students of any size reuse its labels.
    """
    shard = range(shard_index * SENTENCES_PER_SHARD, (shard_index + 1) * SENTENCES_PER_SHARD)
    selected = []
    sentence_count = 0
    for document, sentence_range in _iter_sentence_ranges(paragraphs, shard.stop):
        sentence_count = sentence_range.stop
        if sentence_range.start in shard:
            selected.append(document)
    if not sentence_count:
        raise ScirelError("`corpus` has no text for the teacher to label, apart from copies of the annotated texts.")
    if sentence_count in shard:
        log.warning("`corpus` has only %d sentences for the teacher to label.", sentence_count)
    return selected


def _iter_sentence_ranges(documents: Iterable[Document], max_sentences: int) -> Iterator[tuple[Document, range]]:
    """Yield each of `documents` that starts within `max_sentences`, with the indices of its sentences among all."""
    start = 0
    for document in documents:
        if start >= max_sentences:
            return
        end = start + 1 + len(find_sentence_starts(document.text))
        yield document, range(start, end)
        start = end
