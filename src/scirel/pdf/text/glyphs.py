"""Repair of the characters that the backends return: ligatures, accents and compatibility variants."""

import re
import unicodedata
from collections import Counter, defaultdict

from scirel.pdf.text.garbled import CID, UNMAPPED_RANGES, remove_garbled_text
from scirel.pdf.text.lexicon import load_word_frequencies

COMMON_WORD = re.compile(r"\b(?:the|and|of)\b")
# Ligatures and other compatibility variants. NFKC on the whole text would also turn 10² into 102.
VARIANTS = re.compile(
    r"[\u2000-\u200a\xa0\u202f\u3000\u0132\u0133\u2f00-\u2fdf\ufb00-\ufdff\ufe70-\ufefc"
    r"\uff10-\uff19\uff21-\uff3a\uff41-\uff5a\U0001d400-\U0001d7ff]"
)
# The bullets of the Symbol and Wingdings fonts, which map to private-use characters.
SYMBOL_FONT_BULLET = re.compile(r"^[\uf06c\uf06e\uf071\uf076\uf0a7\uf0b7\uf0d8\uf0fc](?= )", re.MULTILINE)
ZERO_WIDTH_CHARACTERS = "\xad\u200b\u2060\ufeff"
LIGATURES = ("fi", "fl", "ff", "ffi", "ffl", "ti", "tt", "ft", "tf")
# An unmapped glyph in a word. pdfminer reads the ffi of some TeX fonts as Æ.
LIGATURE_CANDIDATE = re.compile(rf"([Æ{UNMAPPED_RANGES}])(?:(?=[a-z]{{2}})|(?<=[a-z]{{2}}.))")
MAX_NON_WORD_FRACTION = 0.6  # of the words around a glyph that counts as a ligature
COMBINING_ACCENTS = {
    "`": "\u0300", "´": "\u0301", "ˆ": "\u0302", "˜": "\u0303", "¯": "\u0304", "˘": "\u0306", "˙": "\u0307",
    "¨": "\u0308", "˚": "\u030a", "˝": "\u030b", "ˇ": "\u030c", "¸": "\u0327", "˛": "\u0328",
}  # fmt: skip
ACCENT_AND_LETTER = re.compile(f"([{''.join(COMBINING_ACCENTS)}])([A-Za-zı]?)")


def join_surrogates(text: str) -> str:
    """Join the surrogate pairs in `text`, and replace the lone surrogates, which UTF-8 cannot encode."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def repair_pages(pages: list[list[str]]) -> list[list[str]]:
    """Return each line of `pages` with plain hyphens and spaces, repaired letters, and no garbled text."""
    page_texts = _repair_ligatures([_normalize_characters("\n".join(lines)) for lines in pages])
    return [
        remove_garbled_text(unicodedata.normalize("NFC", _repair_accents(page_text))) if lines else []
        for lines, page_text in zip(pages, page_texts, strict=True)
    ]


def _normalize_characters(page_text: str) -> str:
    page_text = join_surrogates(page_text).replace("\xad\n", "-\n")
    page_text = page_text.replace("\u2010", "-").replace("\u2011", "-").replace("\t", " ")
    for character in ZERO_WIDTH_CHARACTERS:
        page_text = page_text.replace(character, "")
    page_text = SYMBOL_FONT_BULLET.sub("•", page_text)
    page_text = CID.sub(_encode_cid, _decode_ascii_cids(page_text))
    return VARIANTS.sub(lambda match: unicodedata.normalize("NFKC", match[0]), page_text)


def _decode_ascii_cids(page_text: str) -> str:
    """Decode the CIDs in `page_text` as ASCII, which some unmapped fonts follow, if that reveals common words."""
    if "(cid:" not in page_text:
        return page_text
    decoded_text = CID.sub(lambda cid: chr(int(cid[1])) if 32 <= int(cid[1]) < 127 else cid[0], page_text)
    new_word_count = len(COMMON_WORD.findall(decoded_text)) - len(COMMON_WORD.findall(page_text))
    return decoded_text if new_word_count >= 3 else page_text


def _encode_cid(cid: re.Match[str]) -> str:
    """Map `cid` to one private-use character. The code 0x7F is kept for `_repair_accents`."""
    code = int(cid[1])
    return "\x7f" if code == 0x7F else chr(0xE000 + code % 0x1900)


def _repair_ligatures(page_texts: list[str]) -> list[str]:
    """Replace an unmapped glyph in `page_texts` by a ligature if that turns many of its words into English."""
    votes_by_glyph: dict[str, Counter[str]] = defaultdict(Counter)
    for page_text in page_texts:
        for match in LIGATURE_CANDIDATE.finditer(page_text):
            votes_by_glyph[match[0]][_find_ligature(match)] += 1
    if not votes_by_glyph:
        return page_texts
    default_ligatures = {
        glyph: next(ligature for ligature, _ in votes.most_common(2) if ligature)
        for glyph, votes in votes_by_glyph.items()
        if votes[""] < MAX_NON_WORD_FRACTION * votes.total()
    }

    def replace_glyph(match: re.Match[str]) -> str:
        default_ligature = default_ligatures.get(match[0])
        if default_ligature:
            return _find_ligature(match, default_ligature) or default_ligature
        is_inside_word = match.string[match.start() - 2 : match.start()].isalpha()
        return (is_inside_word and _find_ligature(match)) or match[0]

    return [LIGATURE_CANDIDATE.sub(replace_glyph, page_text) for page_text in page_texts]


def _find_ligature(match: re.Match[str], preferred_ligature: str = "") -> str:
    """Return the ligature that completes an English word at `match`, or an empty string.

    Some fonts use one code for all ligatures, so `preferred_ligature` is only tried first.
    """
    prefix = re.split("[^a-z]", match.string[max(0, match.start() - 20) : match.start()].lower())[-1]
    suffix = re.split("[^a-z]", match.string[match.end() : match.end() + 20])[0]
    frequencies = {ligature: load_word_frequencies().get(prefix + ligature + suffix, 0) for ligature in LIGATURES}
    if frequencies.get(preferred_ligature):
        return preferred_ligature
    best_ligature = max(frequencies, key=frequencies.__getitem__)
    return best_ligature if frequencies[best_ligature] else ""


def _repair_accents(page_text: str) -> str:
    """Compose the accents in `page_text`. TeX draws an accent as a glyph before its letter, or a cedilla after it."""
    page_text = re.sub(r"\x7f(?<=[A-Za-z].)(?=[aou][a-z])", "¨", page_text)  # the diaeresis in TeX's fonts
    page_text = re.sub(r" ¨(?<=[A-Za-z] ¨)(?=[aou])", "¨", page_text)
    page_text = re.sub(r"¸(?<=[cC]¸)", "\u0327", page_text)
    # Authors also type accents for an apostrophe, a prime and a degree sign.
    page_text = re.sub(r"´(?<=\w´)(?=(?:s|t|ll|re|ve)\b)", "’", page_text)
    page_text = re.sub(r"´(?<=\d´)", "′", page_text)
    page_text = re.sub(r"˚(?:(?<=\d˚)|(?=[CF]\b))", "°", page_text)
    return ACCENT_AND_LETTER.sub(_compose_accent, page_text)


def _compose_accent(match: re.Match[str]) -> str:
    accent, letter = match.groups()
    if accent == "`" and not match.string[match.start() - 1 : match.start()].isalpha():
        return match[0]  # an opening quotation mark
    composed = unicodedata.normalize("NFC", letter.replace("ı", "i") + COMBINING_ACCENTS[accent])
    return composed if letter and len(composed) == 1 else letter
