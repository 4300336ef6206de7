"""Sentence segmentation of English scientific text, natural or pre-tokenized."""

import re
from bisect import bisect_left, bisect_right

from scirel.core.document import Span

# A blank line, a line that starts with a capital, or a terminator with its closing brackets and quotation marks.
CANDIDATE_BOUNDARY = re.compile(
    r"\n[^\S\n]*\n\s*|(?P<newline>\n)[^\S\n]*(?=[A-Z•])"
    r"|(?P<terminator>[.!?])"
    r"(?:(?:\s?[)\]”’»]|[\"']{1,2}|\s''){0,3}\s+(?=[^\s.,;:!?)\]])|(?<=[a-z]{2}\.)(?=[A-Z][a-z]+ ))"
)
LONE_CARRIAGE_RETURN = re.compile(r"\r(?!\n)")
LAST_WORD = re.compile(r"[^\s(\[“‘\"'/]*(?=\s*$)")
NON_FINAL_ABBREVIATION = re.compile(
    r"(?i:e\.?g|i\.?e|cf|vs|viz|figs?|eqs?|eqn|sec|sect|tab|refs?|approx|resp|pp|vol|ca|w\.r\.t|a\.k\.a|incl|esp)"
    r"|Dr|Prof|Mr|Mrs|Ms|St|No"
)
# These may also end a sentence: initials, "U.S.", "et al." and "..."
AMBIGUOUS_ABBREVIATION = re.compile(r"(?:[^\W\d_]\.)*[^\W\d_]|Ph\.D|al|Inc|Ltd|Co|Corp|Jr|spp?|no|.*\.")
# These end a sentence only before a capital: "etc.", ranks such as "subsp.", and any with no vowel, such as "pv."
LOWERCASE_ABBREVIATION = re.compile(r"etc|subsp|var|gen|nov|aff|conc|temp|max|min|avg|[b-df-hj-np-tv-xz]{2,4}")
SENTENCE_INITIAL_WORD = re.compile(
    r"(?:The|This|These|That|Those|We|Our|It|Its|They|Their|There|In|On|For|To|An?|As|At|By|With|When|While|If|Since"
    r"|However|Moreover|Furthermore|Finally|Then|Thus|Here|Such|Each|Both|Using|Although|Experiments|Results)\b(?!\.)"
)
WRAPPED_LINE_LENGTHS = range(45, 140)  # a heading is shorter, and an unwrapped paragraph is longer
INCOMPLETE_LINE_END = re.compile(r"(?:[,(-]|\b(?:the|an?|of|and|or|in|to|for|with|on|by|as|is|are|from|that))$")


def find_sentence_starts(text: str) -> list[int]:
    """Return the offset in `text` of each sentence but the first."""
    candidates = CANDIDATE_BOUNDARY.finditer(LONE_CARRIAGE_RETURN.sub("\n", text))
    return [match.end() for match in candidates if match.end() < len(text) and _is_sentence_end(match)]


def find_sentence_boundaries(text: str) -> list[int]:
    """Return 0, the start of each later sentence, and the length of `text`."""
    return [0, *find_sentence_starts(text), len(text)]


def find_enclosing_sentences(boundaries: list[int], start: int, end: int, max_context_chars: int) -> Span:
    """Extend the span from `start` to `end` to the nearest `boundaries`, by at most `max_context_chars` a side."""
    sentence_start = boundaries[bisect_right(boundaries, start) - 1]
    sentence_end = boundaries[bisect_left(boundaries, end)]
    return max(sentence_start, start - max_context_chars), min(sentence_end, end + max_context_chars)


def _is_sentence_end(match: re.Match[str]) -> bool:
    text = match.string
    if match["newline"]:
        line = text[max(0, match.start() - 200) : match.start()].rpartition("\n")[2].strip()
        return len(line) not in WRAPPED_LINE_LENGTHS and not INCOMPLETE_LINE_END.search(line)
    if match["terminator"] != "." or match[0].count("\n") > 1:
        return True
    word_match = LAST_WORD.search(text[max(0, match.start() - 20) : match.start()])
    last_word = word_match[0] if word_match else ""
    if NON_FINAL_ABBREVIATION.fullmatch(last_word):
        return False
    if AMBIGUOUS_ABBREVIATION.fullmatch(last_word):
        return bool(SENTENCE_INITIAL_WORD.match(text, match.end()))
    if LOWERCASE_ABBREVIATION.fullmatch(last_word):
        return text[match.end()].isupper()
    return True
