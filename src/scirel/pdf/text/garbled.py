"""Detection and removal of the garbled text that fonts without a character map produce, in any script."""

import re
from itertools import zip_longest

# Control codes, private-use characters and replacement characters.
UNMAPPED_RANGES = r"\x00-\x08\x0b-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd\uffff"
UNMAPPED_GLYPH = re.compile(f"[{UNMAPPED_RANGES}]")
CID = re.compile(r"\(cid:(\d{1,9})\)")  # pdfminer's notation for an unmapped glyph
# Sequences of Latin-1 characters that occur in no language.
MOJIBAKE = re.compile(r"[¡-ÿ](?:[¡-ÿ]{5}|[¢-©¬®¯³´¶¸¹¼-¾][À-ÖØ-öø-ÿ]|(?<=[ß-öø-ÿ])[À-ÖØ-Þ][¡-ÿ])")
# Latin letters in a plausible case, or characters of any other script (\w does not match vowel signs).
_WORD = (
    r"(?:[A-ZÀ-ÖØ-Þ]?[a-zß-öø-ɏ\u1e00-\u1eff]{2,}|[A-Z]{3,}"
    r"|[\u0370-\u1fff]{2,}|[\u3040-\ud7ff\U00020000-\U0003ffff]+)"
)
WORD = re.compile(_WORD)
WORD_TOKEN = re.compile(rf"[-(\[“‘«\"]?{_WORD}(?:[-’']{_WORD})*[-)\]”’»\".,;:?!]*|.*[\u3040-\ud7ff]{{2}}.*")
IDENTIFIER_TOKEN = re.compile(r"[(\[]?[A-Za-z][A-Za-z0-9]+(?:-[A-Za-z0-9]+)*[⁰¹²³⁴-⁹˒]*[)\].,;:]*")  # such as MOS1
SENTENCE_START = re.compile(r"[A-Z][a-z]*,?$|[A-Z][a-z]{2}|[A-Z]{3}")
SYMBOL_BEFORE_PERIOD = re.compile(rf"((?:[a-z]+ )*)[{UNMAPPED_RANGES}]{{1,2}}\.")  # a paragraph's short last line
MAX_UNMAPPED_FRACTION = 0.15  # above this, every line of a page is suspect
SAMPLE_TOKEN_COUNT = 200


def remove_garbled_text(page_text: str) -> list[str]:
    """Return the lines of `page_text`. A line that is entirely garbled becomes an empty string."""
    is_mostly_garbled = len(UNMAPPED_GLYPH.findall(page_text)) > MAX_UNMAPPED_FRACTION * len(page_text)
    needs_line_checks = _has_garbled_text(page_text)
    lines = []
    for line in page_text.split("\n"):
        if is_mostly_garbled:
            line = _extract_prose(line, min_word_count=3)
        elif needs_line_checks and _has_garbled_text(line):
            line = _extract_prose(line, min_word_count=1)
        lines.append(" ".join(line.split()))
    return lines


def _has_garbled_text(text: str) -> bool:
    return bool(UNMAPPED_GLYPH.search(text) or MOJIBAKE.search(text))


def _extract_prose(line: str, min_word_count: int) -> str:
    """Return `line` without its garbled tokens, such as a formula in an unmapped font, if enough prose remains."""
    sentence_tail = SYMBOL_BEFORE_PERIOD.fullmatch(line)
    if sentence_tail and min_word_count == 1:
        return sentence_tail[1] + "."
    if not WORD.search(line):
        return ""
    kept_tokens: list[str] = []
    words: list[str] = []
    tokens = line.split(" ")
    for token, next_token in zip_longest(tokens, tokens[1:], fillvalue=""):
        fragments = UNMAPPED_GLYPH.split(token)
        token_words = [part for part in fragments if WORD_TOKEN.fullmatch(part) and not MOJIBAKE.search(part)]
        if not _has_garbled_text(token):
            kept_tokens.append(token)
            words += token_words
        elif 2 * len("".join(token_words)) > len(token):
            kept_tokens += token_words
            words += token_words
        elif len(fragments) < 4:  # an identifier next to an unmapped symbol
            kept_tokens += filter(IDENTIFIER_TOKEN.fullmatch, (part.strip("-") for part in fragments))
        # The period after a removed symbol still ends the sentence.
        ends_sentence = token.endswith(".") and (not next_token or SENTENCE_START.match(next_token))
        if ends_sentence and not (kept_tokens and kept_tokens[-1].endswith(".")):
            kept_tokens.append(".")
        elif fragments[1:] == [","] and kept_tokens and kept_tokens[-1][-1:] not in ",.":
            kept_tokens.append(",")
    letter_count = len("".join(words))
    is_prose = letter_count >= 4 * min_word_count and (len(words) >= 3 or 2 * letter_count > len(line))
    return " ".join(kept_tokens) if is_prose else ""


def is_garbled(raw_text: str, readable_text: str) -> bool:
    """Return whether `readable_text` is a small remainder of a mostly unmapped `raw_text`, or has few words."""
    if 4 * len(readable_text) < len(raw_text):
        glyphs = re.sub(r"\r\n|[ \n\f]", "", CID.sub("\0", raw_text))
        if len(UNMAPPED_GLYPH.findall(glyphs)) > max(len(readable_text), 0.1 * len(glyphs)):
            return True
    tokens = readable_text.split()
    sample = tokens[:: len(tokens) // SAMPLE_TOKEN_COUNT + 1]
    return sum(bool(WORD_TOKEN.fullmatch(token)) for token in sample) < 0.1 * len(sample)
