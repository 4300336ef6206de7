"""Joining of lines, which decides whether a hyphen at the end of a line is part of the word."""

import re
from collections import Counter
from itertools import pairwise

from scirel.pdf.text.lexicon import load_word_frequencies

CJK_CHARACTER = re.compile(r"[\u3001-\u9fff\uff00-\uffef]")
LINKING_WORDS = {"a", "and", "by", "for", "of", "the", "to"}  # as in "out-of-the-box" and "end-to-end"
SUFFIXES = {"able", "age", "ate", "ally", "ant", "ing", "ion", "ions", "less", "ness", "ship", "ted", "ties", "tic"}
INFLECTIONS = ("", "e", "s", "es", "ed", "ing")
COMPOUND = re.compile(r"\w+(?:-\w+)*")


class Dehyphenator:
    """Joins lines by how the paper's `lines` spell each word where no line break splits it."""

    def __init__(self, lines: list[str]) -> None:
        tokens = "\n".join(lines).lower().replace("-\n", "\0").split()
        punctuated_tokens = [token for token in tokens if not token.isalpha() and "\0" not in token]
        compounds = COMPOUND.findall(" ".join(punctuated_tokens))
        self._word_counts = Counter([*filter(str.isalpha, tokens), *"-".join(compounds).split("-")])
        self._pair_counts = Counter(
            pair for compound in compounds if "-" in compound for pair in pairwise(compound.split("-"))
        )
        self._words_before_hyphen = {left for left, _ in self._pair_counts}
        self._words_after_hyphen = {right for _, right in self._pair_counts}

    def unwrap_lines(self, lines: list[str]) -> list[str]:
        """Return each of a paragraph's `lines` with the ending that joins it to the next one."""
        return [self._end_line(line, next_line) for line, next_line in pairwise(lines)] + lines[-1:]

    def _end_line(self, line: str, next_line: str) -> str:
        continuation = COMPOUND.match(next_line) if line[-1] == "-" and line[-2:-1].isalnum() else None
        if not continuation:
            # Chinese and Japanese have no spaces between words.
            is_unspaced_script = CJK_CHARACTER.match(line[-1]) and CJK_CHARACTER.match(next_line)
            starts_with_period = next_line[:2] in (".", ". ")  # an unmapped symbol preceded it
            return line if is_unspaced_script or starts_with_period else line + " "
        before = COMPOUND.findall(line.rpartition(" ")[2])[-1]
        after = continuation[0]
        if re.match(r"(?:and|or) \w+-", next_line) and before.lower() + after not in self._word_counts:
            return line + " "  # a suspended hyphen, as in "pre- and post-editing"
        return line if self._is_hyphenated(before, after) else line[:-1]

    def _is_hyphenated(self, before: str, after: str) -> bool:
        """Decide for a line that ends with `before` and a hyphen, when the next line starts with `after`."""
        left = before.rpartition("-")[2]
        right = after.partition("-")[0]
        changes_case = left[-1].isupper() != right[0].isupper() and (len(left) > 1 or right[0].isupper())
        has_digit = left[-1].isdigit() or right[0].isdigit()
        left = left.lower()
        right = right.lower()

        hyphenated_count = self._pair_counts[left, right]
        joined_count = self._word_counts[left + right]
        if hyphenated_count or joined_count:
            return hyphenated_count > joined_count
        has_linking_word = ("-" in before and left in LINKING_WORDS) or ("-" in after and right in LINKING_WORDS)
        if changes_case or has_digit or has_linking_word or len(left) == 1:
            return True

        stem = re.sub(r"(?:e?s|ed|ing|ly|e)$", "", right)
        inflected_forms = [stem + inflection for inflection in INFLECTIONS if len(stem) > 1]
        if any(self._word_counts[left + form] for form in inflected_forms):
            return False
        lexicon = load_word_frequencies()
        if any(left + form in lexicon for form in (right, *inflected_forms)):
            return False
        # Neither the paper nor the lexicon has the joined word, so a hyphen between two words is kept.
        if all(word in self._word_counts or word in lexicon for word in (left, right)):
            return "-" in before + after or (min(len(left), len(right)) > 2 and right not in SUFFIXES)
        is_compound_part = left in self._words_before_hyphen or right in self._words_after_hyphen
        return len(left) > 3 and len(right) > 4 and is_compound_part
