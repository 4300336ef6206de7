"""Drop caps: enlarged initials beside the first lines of a paragraph."""

from scirel.pdf.layout.span_boundaries import MIN_DROP_CAP_RATIO
from scirel.pdf.layout.text_spans import TextSpan
from scirel.pdf.text.lexicon import load_word_frequencies

OPENING_QUOTES = '“‘"«'
ONE_LETTER_WORDS = "AI"
MAX_DROP_CAP_GAP_EM = 2.5  # in the size of the lines beside it
MIN_FIRST_LINE_CHARS = 8
MIN_SEPARATE_FREQUENCY_RATIO = 50


def merge_drop_caps(spans: list[TextSpan]) -> list[TextSpan]:
    """Prepend each drop cap among `spans` to its first line, and extend the indented lines to the column's edge."""
    merged_ids = set()
    for initial in spans:
        letter = initial.text.lstrip(OPENING_QUOTES)
        if len(letter) != 1 or not letter.isupper():
            continue
        neighbors = sorted((span for span in spans if _is_beside(initial, span)), key=lambda span: span.baseline)
        if not neighbors or sum(len(span.text) for span in neighbors) < MIN_FIRST_LINE_CHARS * len(neighbors):
            continue
        first_line = neighbors[0]
        separator = " " if _is_separate_word(letter, first_line.text) else ""
        first_line.text = initial.text + separator + first_line.text
        for span in neighbors:
            span.left = initial.left
        merged_ids.add(id(initial))
    return [span for span in spans if id(span) not in merged_ids]


def _is_beside(initial: TextSpan, span: TextSpan) -> bool:
    return (
        initial.size >= MIN_DROP_CAP_RATIO * span.size
        and -span.size < span.left - initial.right < MAX_DROP_CAP_GAP_EM * span.size
        and -0.75 * initial.size < span.baseline - initial.baseline < 1.4 * span.size
    )


def _is_separate_word(letter: str, line_text: str) -> bool:
    """Tell "A" + "new" from "A" + "ll" by the frequency of the joined word and of the first word of `line_text`."""
    if letter not in ONE_LETTER_WORDS:
        return False
    first_word = line_text.partition(" ")[0].partition("-")[0].rstrip(",.;:").lower()
    frequencies = load_word_frequencies()
    return frequencies.get(first_word, 0) > MIN_SEPARATE_FREQUENCY_RATIO * frequencies.get(
        letter.lower() + first_word, 0
    )
