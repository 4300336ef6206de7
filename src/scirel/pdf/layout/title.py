"""Detection of the title among a page's blocks."""

import re
from collections.abc import Iterator, Sequence

from scirel.pdf.layout.blocks import Block
from scirel.pdf.layout.patterns import ABSTRACT_HEADING, CAPTION_LABEL, has_sentences
from scirel.pdf.layout.style import SIZE_TOLERANCE, BodyStyle, is_close
from scirel.pdf.text.comparison import build_comparison_key
from scirel.pdf.text.names import AFFILIATION_WORD, count_listed_names

NON_TITLE = re.compile(
    r"[a-z]@[a-z]|@\w+\.[a-z]{2}|\d+ ?\(\d+\)|(?i:\bvol(?:ume|\.) ?\d|https?:|\bwww\.|\bissn\b|^arxiv:|^©)"
)
# Names of an article's type or of a section, in any combination.
GENERIC_LABEL = re.compile(
    r"(?:\d|original|research|review|regular|full|length|short|brief|rapid|special|technical|case|clinical|invited"
    r"|article|paper|report|letter|communication|contribution|investigation|editorial|commentary|perspective|note|issue"
    r"|open|access|abstract|summary|introduction|contents|keywords|highlights|graphical|accepted|author|manuscript|s)+"
)
PERIODICAL_NAME = re.compile(
    r"(?i)(?:the )?(?:\w+ ){0,3}(?:journal|proceedings|transactions|annals|bulletin) (?:of|on|for)\b"
    r"|(?:\S+ ){1,5}(?:journal|letters|communications|reports|repository|archive)$"
)
NUMBERED_SECTION = re.compile(r"(?:\d\.[\d.]*|[IVX]+\.) ")
TITLE_WORD = re.compile(r"[\u3040-\ud7ff]{1,2}|[^\W\d_]{2,}")
# Ratios are relative to the size of the body text.
MIN_SIZE_RATIO = 1.07
MIN_MID_PAGE_SIZE_RATIO = 1.4
MAX_TITLE_CHARS = 400
MAX_TITLE_LINES = 8
MAX_AUTHOR_GAP_POINTS = 60
# Factors on a candidate's font size. A journal's name may be larger than the title, but it is short.
WORD_COUNT_FACTORS = {1: 0.6, 2: 0.7, 3: 0.87}
PERIODICAL_FACTOR = 0.5
BYLINE_FACTOR = 0.7
ABOVE_AUTHORS_FACTOR = 1.25
EMBEDDED_TITLE_FACTOR = 1.6
MIN_SCORE_RATIO = 0.6


def find_title(blocks: list[Block], style: BodyStyle, embedded_titles: Sequence[str] = ()) -> Block | None:
    """Return the title among the lines of a page's `blocks`. A match with one of `embedded_titles` is preferred."""
    prose_blocks = [block for block in blocks if _is_body_prose(block, style)]
    embedded_keys = set(map(build_comparison_key, embedded_titles))
    scores = {}
    for candidate in _iter_candidates(blocks, style, embedded_keys):
        # Some PDFs declare the journal's name as their title.
        is_confirmed = build_comparison_key(candidate.text) in embedded_keys and len(candidate.text.split()) > 2
        is_above_authors = _is_above_authors(candidate, blocks)
        if any(prose.top < candidate.top and prose.has_horizontal_overlap(candidate) for prose in prose_blocks):
            # Below prose, it is a section heading unless the paper starts in the middle of the page.
            is_plausible = is_confirmed or (is_above_authors and candidate.size >= MIN_MID_PAGE_SIZE_RATIO * style.size)
        else:
            is_plausible = is_confirmed or is_above_authors or candidate.size > MIN_SIZE_RATIO * style.size
        score = candidate.size * _compute_text_factor(candidate.text)
        score *= ABOVE_AUTHORS_FACTOR if is_above_authors else 1
        score *= EMBEDDED_TITLE_FACTOR if is_confirmed else 1
        if is_plausible and score > MIN_SCORE_RATIO * style.size:
            scores[candidate] = round(score)
    return max(scores, key=lambda block: (scores[block], -block.top), default=None)


def _is_body_prose(block: Block, style: BodyStyle) -> bool:
    return len(block.lines) > 1 and is_close(block.size, style.size) and has_sentences(block.text)


def _iter_candidates(blocks: list[Block], style: BodyStyle, embedded_keys: set[str]) -> Iterator[Block]:
    for block in blocks:
        if _may_start_title(block, style, embedded_keys):
            candidate = _match_embedded_title(block, blocks, embedded_keys) or _adjust_extent(block, blocks)
            if _has_title_text(candidate, style):
                yield candidate


def _may_start_title(block: Block, style: BodyStyle, embedded_keys: set[str]) -> bool:
    """A manuscript's title may have the size of its body, if it is emphasized or starts one of `embedded_keys`."""
    if block.size < (1 - SIZE_TOLERANCE) * style.size:
        return False
    first_line = block.lines[0]
    if block.size > MIN_SIZE_RATIO * style.size or first_line.is_bold or first_line.text.isupper():
        return True
    return any(key.startswith(build_comparison_key(first_line.text)) for key in embedded_keys)


def _has_title_text(candidate: Block, style: BodyStyle) -> bool:
    text = candidate.text
    if len(text) >= MAX_TITLE_CHARS or len(candidate.lines) > MAX_TITLE_LINES or not TITLE_WORD.search(text):
        return False
    is_label = GENERIC_LABEL.fullmatch(build_comparison_key(text)) or CAPTION_LABEL.match(text)
    is_abstract = ABSTRACT_HEADING.match(text) and has_sentences(text)
    is_section = NUMBERED_SECTION.match(text) and candidate.size < MIN_MID_PAGE_SIZE_RATIO * style.size
    return not (is_label or is_abstract or is_section or NON_TITLE.search(text))


def _match_embedded_title(block: Block, blocks: list[Block], embedded_keys: set[str]) -> Block | None:
    """Return the lines of `block` and of the block below it that spell one of `embedded_keys`, if it is complete."""
    next_block = _find_next_block(block, blocks)
    lines = block.lines + (next_block.lines if next_block else [])
    key = ""
    for line_count, line in enumerate(lines[:MAX_TITLE_LINES], 1):
        key += build_comparison_key(line.text)
        if key in embedded_keys and line_count >= len(_adjust_extent(block, blocks).lines):  # it may be truncated
            return Block(lines[:line_count], block.page_index)
    return None


def _adjust_extent(block: Block, blocks: list[Block]) -> Block:
    """Return `block` with the widely spaced lines that continue it, and without a label above or authors below."""
    lines = list(block.lines)
    next_block = _find_next_block(block, blocks)
    while next_block and len(lines) < MAX_TITLE_LINES and _is_continuation(Block(lines, block.page_index), next_block):
        lines += next_block.lines
        next_block = _find_next_block(next_block, blocks)
    if len(lines) > 1 and GENERIC_LABEL.fullmatch(build_comparison_key(lines[0].text)):
        del lines[0]
    for index, line in enumerate(lines[1:], 1):
        has_other_style = line.is_bold != lines[0].is_bold or line.size < 0.93 * lines[0].size
        if has_other_style and not line.text.isupper() and count_listed_names(line.text):
            del lines[index:]
            break
    return Block(lines, block.page_index)


def _is_continuation(title: Block, block: Block) -> bool:
    first_line = title.lines[0]
    line = block.lines[0]
    gap_em = (block.top - title.bottom) / title.size
    if title.text[-1] in ":–—-" and gap_em < 1.5:  # a subtitle
        return block.size > 0.6 * title.size and not count_listed_names(block.text)
    has_same_style = is_close(line.size, first_line.size, 0.02) and line.font.name == first_line.font.name
    is_byline = count_listed_names(line.text) and (gap_em > 0.9 or title.size < 13)
    is_label = GENERIC_LABEL.fullmatch(build_comparison_key(line.text))
    return has_same_style and gap_em < 1.7 and not is_byline and not is_label and not has_sentences(block.text)


def _find_next_block(block: Block, blocks: list[Block]) -> Block | None:
    blocks_below = (other for other in blocks if other.top > block.bottom and other.has_horizontal_overlap(block))
    return min(blocks_below, key=lambda other: other.top, default=None)


def _is_above_authors(candidate: Block, blocks: list[Block]) -> bool:
    lines_below = [
        line
        for block in blocks
        for line in block.lines
        if 0.5 * line.size < line.baseline - candidate.bottom < MAX_AUTHOR_GAP_POINTS
        and line.left < candidate.right
        and candidate.left < line.right
    ]
    next_line = min(lines_below, key=lambda line: line.baseline, default=None)
    if not next_line or next_line.size > 1.02 * candidate.size:
        return False
    return count_listed_names(next_line.source_text) > 0


def _compute_text_factor(text: str) -> float:
    word_count = len(TITLE_WORD.findall(text))
    factor = WORD_COUNT_FACTORS.get(word_count, 1)
    if PERIODICAL_NAME.match(text):
        factor *= PERIODICAL_FACTOR
    is_author_list = "," in text and count_listed_names(text) > 1
    is_affiliation = word_count < 9 and re.search(r"(?i)universit|institut|department|school of", text)
    if is_author_list or (is_affiliation and AFFILIATION_WORD.search(text)):
        factor *= BYLINE_FACTOR
    return factor
