"""Detecting the unit in which an annotation tool counted its offsets."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import accumulate, product
from typing import NamedTuple

from scirel.core.document import Span

# Maps a tool's offset to an index into the text, or to -1 if it is not at a character boundary.
OffsetDecoder = Callable[[int], int]

IDENTITY_DECODER: OffsetDecoder = int
MAX_BMP_CHARACTER = "\uffff"  # any higher character is two code units in UTF-16
WHITESPACE_PATTERN = re.compile(r"\s|\\n")  # also an escaped newline


class RawMention(NamedTuple):
    """The fragments of a term in a tool's offsets, and the text that the tool stored for them."""

    spans: Sequence[Span]
    expected_text: str | None

    def decode_spans(self, decode_offset: OffsetDecoder) -> list[Span]:
        return [(decode_offset(start), decode_offset(end)) for start, end in self.spans]


def detect_offset_encoding(text: str, mentions: Sequence[RawMention]) -> OffsetDecoder:
    """Return the decoder under which the most `mentions` match their expected text, and then word boundaries."""

    def score_decoder(decode_offset: OffsetDecoder) -> tuple[int, int]:
        text_match_count = 0
        aligned_span_count = 0
        for mention in mentions:
            spans = mention.decode_spans(decode_offset)
            text_match_count += is_text_at_spans(text, spans, mention.expected_text)
            aligned_span_count += sum(_is_word_aligned(text, start, end) for start, end in spans)
        return text_match_count, aligned_span_count

    if all(mention.expected_text and is_text_at_spans(text, *mention) for mention in mentions):
        return IDENTITY_DECODER
    has_expected_text = any(mention.expected_text for mention in mentions)
    return max([IDENTITY_DECODER, *_iter_alternative_decoders(text, has_expected_text)], key=score_decoder)


def _iter_alternative_decoders(text: str, has_expected_text: bool) -> Iterator[OffsetDecoder]:
    """Yield the other plausible decoders for `text`. Some can only be verified if `has_expected_text`.

    A browser counts an emoji as two. A line ending may have counted as one or as two, and a BOM as one.
    """
    newline_options: list[dict[str, int]] = [{}]
    if "\r\n" in text:
        newline_options.append({"\r": 0})
    elif has_expected_text and "\n" in text:
        newline_options.append({"\n": 2})
    astral_options = (1, 2) if text and max(text) > MAX_BMP_CHARACTER else (1,)
    bom_options = (0, 1) if has_expected_text else (0,)
    _identity, *alternatives = product(newline_options, astral_options, bom_options)
    for newline_widths, astral_width, bom_width in alternatives:
        yield _build_decoder(text, newline_widths, astral_width, bom_width)


def _build_decoder(text: str, newline_widths: Mapping[str, int], astral_width: int, bom_width: int) -> OffsetDecoder:
    widths = (newline_widths.get(char, astral_width if char > MAX_BMP_CHARACTER else 1) for char in text)
    offsets = list(enumerate(accumulate(widths, initial=bom_width)))
    indices_by_offset = {offset: index for index, offset in reversed(offsets)}  # keeps the lowest index
    return lambda offset: indices_by_offset.get(offset, -1)


def is_text_at_spans(text: str, spans: Sequence[Span], expected_text: str | None) -> bool:
    """Return whether `spans` select `expected_text`, if any. Tools differ in whitespace and in fragment order."""
    actual = WHITESPACE_PATTERN.sub("", "".join(text[start:end] for start, end in spans))
    expected = WHITESPACE_PATTERN.sub("", expected_text or "")
    return not expected or actual == expected or (len(spans) > 1 and sorted(actual) == sorted(expected))


def _is_word_aligned(text: str, start: int, end: int) -> bool:
    splits_word = any(0 < offset < len(text) and text[offset - 1 : offset + 1].isalnum() for offset in (start, end))
    return 0 <= start < end <= len(text) and text[start:end] == text[start:end].strip() and not splits_word
