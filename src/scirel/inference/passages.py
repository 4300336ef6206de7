"""Splitting a document into passages: its sentences, as words and subwords with offsets into its text."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, chain, islice, pairwise
from typing import NamedTuple

import numpy as np

from scirel.core.document import Document, Span, Term
from scirel.core.sentences import find_sentence_starts
from scirel.core.tokens import TREEBANK_ESCAPES
from scirel.inference.candidates import WordSpan, enumerate_spans
from scirel.inference.tokenization import SubwordTokenizer, find_text_range

# Each punctuation mark is a word, so that pre-tokenized and natural text give the same words.
WORD = re.compile(r"-[LR][RSC]B-|``|''|[^\W_]{1,40}?(?=n['’]t\b)|n['’]t\b|(?:[^\W_][\u0300-\u036f\xad]*)+|\S")
ASCII_EQUIVALENTS = TREEBANK_ESCAPES | dict.fromkeys("“”„", '"') | dict.fromkeys("‘’`", "'") | {"n’t": "n't"}
MAX_PASSAGE_SUBWORDS = 200  # a longer sentence is split into overlapping passages
OVERLAP_FRACTION = 0.4
MAX_WORD_CHARS = 200
MAX_SUBWORDS_PER_WORD = 12
MAX_BUFFERED_WORDS = 2000
CONTEXT_CHARS_PER_SUBWORD = 20
SUBWORD_CACHE_SIZE = 2**17


@dataclass(frozen=True)
class Passage:
    input_ids: np.ndarray  # [subwords], with the special tokens and any neighboring text
    word_offsets: np.ndarray  # [words, 2]: each word's character span in the document
    word_subwords: np.ndarray  # [words, 2]: the positions of each word's first and last subword
    candidate_spans: np.ndarray  # [spans, 2]: the first and last word of each span that may be a term
    terms: list[tuple[WordSpan, Term]]  # the document's terms that lie in the passage

    def get_character_span(self, span: WordSpan) -> Span:
        first, last = span
        return int(self.word_offsets[first, 0]), int(self.word_offsets[last, 1])


class _WordWindow(NamedTuple):
    words: list[re.Match[str]]
    is_start_cut: bool  # if True, the window starts inside its sentence
    is_end_cut: bool


class PassageEncoder:
    def __init__(self, subwords: SubwordTokenizer, max_term_words: int, neighbor_subwords: int = 0) -> None:
        """A passage's input includes `neighbor_subwords` subwords of the text on each side of it."""
        self._tokenizer = subwords.tokenizer
        self._max_term_words = max_term_words
        self._neighbor_subwords = min(neighbor_subwords, subwords.max_length // 4)
        probe = self._tokenizer.encode("a")
        text_range = find_text_range(probe)
        self._start_ids = probe.ids[: text_range.start]
        self._end_ids = probe.ids[text_range.stop :]
        special_token_count = sum(map(len, self._add_special_tokens([], [])))
        subword_budget = subwords.max_length - special_token_count - 2 * self._neighbor_subwords
        self._max_subwords = min(MAX_PASSAGE_SUBWORDS, subword_budget)
        self._get_subword_ids = lru_cache(SUBWORD_CACHE_SIZE)(self._tokenize_word)

    def iter_passages(self, document: Document) -> Iterator[Passage]:
        """Yield the passages of `document` in order. Its discontinuous terms are ignored."""
        terms = sorted((term for term in document.terms if not term.fragments), key=lambda term: term.span)
        term_starts = np.array([term.start for term in terms], dtype=np.int64)
        for start, end in _iter_sentence_spans(document):
            words = (word for word in WORD.finditer(document.text, start, end) if self._get_subword_ids(word[0]))
            for window in self._iter_windows(words):
                window_start = window.words[0].start() if window.is_start_cut else start
                first_term, end_term = term_starts.searchsorted([window_start, window.words[-1].end()])
                yield self._build_passage(document.text, window, terms[first_term:end_term])

    def _tokenize_word(self, word: str) -> list[int]:
        normalized = unicodedata.normalize("NFKC", ASCII_EQUIVALENTS.get(word, word[:MAX_WORD_CHARS]))
        normalized = normalized.encode(errors="ignore").decode()  # removes unpaired surrogates
        return self._tokenizer.encode(f" {normalized}", add_special_tokens=False).ids[:MAX_SUBWORDS_PER_WORD]

    def _iter_windows(self, words: Iterator[re.Match[str]]) -> Iterator[_WordWindow]:
        """Split the `words` of a sentence into overlapping windows that fit the encoder."""
        pending = list(islice(words, MAX_BUFFERED_WORDS))
        is_start_cut = False
        while pending:
            lengths = (len(self._get_subword_ids(word[0])) for word in pending[: self._max_subwords + 1])
            word_count = max(1, int(np.searchsorted(list(accumulate(lengths)), self._max_subwords, side="right")))
            is_end_cut = word_count < len(pending)
            yield _WordWindow(pending[:word_count], is_start_cut, is_end_cut)
            if not is_end_cut:
                return
            is_start_cut = True
            stride = max(1, round(word_count * (1 - OVERLAP_FRACTION)))
            pending = pending[stride:]
            pending += islice(words, MAX_BUFFERED_WORDS - len(pending))

    def _build_passage(self, text: str, window: _WordWindow, terms: list[Term]) -> Passage:
        """`terms` are those that start in `window`."""
        ids_by_word = [self._get_subword_ids(word[0]) for word in window.words]
        prefix, suffix = self._encode_context(text, window.words[0].start(), window.words[-1].end())
        subword_boundaries = np.cumsum([len(prefix), *map(len, ids_by_word)])
        word_offsets = np.array([word.span() for word in window.words])
        words = [ASCII_EQUIVALENTS.get(word[0], word[0]) for word in window.words]
        return Passage(
            input_ids=np.array([*prefix, *chain.from_iterable(ids_by_word), *suffix]),
            word_offsets=word_offsets,
            word_subwords=np.stack([subword_boundaries[:-1], subword_boundaries[1:] - 1], axis=1),
            candidate_spans=enumerate_spans(words, self._max_term_words, window.is_start_cut, window.is_end_cut),
            terms=_align_terms(text, word_offsets, terms),
        )

    def _encode_context(self, text: str, start: int, end: int) -> tuple[list[int], list[int]]:
        """Return the ids that precede and follow the passage from `start` to `end` of `text`."""
        count = self._neighbor_subwords
        context_chars = CONTEXT_CHARS_PER_SUBWORD * count
        left_ids = self._tokenize_text(text[max(0, start - context_chars) : start])
        right_ids = self._tokenize_text(text[end : end + context_chars])
        return self._add_special_tokens(left_ids[-count:], right_ids[:count])

    def _tokenize_text(self, text: str) -> list[int]:
        return [subword_id for word in WORD.findall(text) for subword_id in self._get_subword_ids(word)]

    def _add_special_tokens(self, left_ids: list[int], right_ids: list[int]) -> tuple[list[int], list[int]]:
        """The encoder's end token also separates a passage from its neighbors `left_ids` and `right_ids`."""
        separator = self._end_ids if self._neighbor_subwords else []
        return self._start_ids + left_ids + separator, separator + right_ids + self._end_ids


def _align_terms(text: str, word_offsets: np.ndarray, terms: list[Term]) -> list[tuple[WordSpan, Term]]:
    """Return the word span of each of `terms` that ends within `word_offsets`. A partly covered word counts whole."""
    passage_end = word_offsets[-1, 1]
    terms = [term for term in terms if not text[passage_end : term.end].strip()]
    firsts = word_offsets[:, 1].searchsorted([term.start for term in terms], side="right")
    lasts = word_offsets[:, 0].searchsorted([term.end for term in terms]) - 1
    spans = zip(firsts.tolist(), lasts.tolist(), strict=True)
    return [((first, last), term) for (first, last), term in zip(spans, terms, strict=True) if first <= last]


def _iter_sentence_spans(document: Document) -> Iterator[Span]:
    """A sentence boundary inside a continuous term of `document` is ignored."""
    starts = np.array([] if document.is_sentence else find_sentence_starts(document.text), dtype=np.int64)
    is_valid = np.ones(len(starts), dtype=bool)
    for term in document.terms:
        if not term.fragments:
            first_inside, end_inside = starts.searchsorted([term.start + 1, term.end])
            is_valid[first_inside:end_inside] = False
    return pairwise([0, *starts[is_valid].tolist(), len(document.text)])
