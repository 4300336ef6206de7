"""The authors, from the byline below the title."""

import re

from scirel.pdf.layout.analysis import Layout
from scirel.pdf.layout.blocks import Block
from scirel.pdf.layout.lines import Line
from scirel.pdf.layout.patterns import ABSTRACT_HEADING, SECTION_NUMBER, has_sentences
from scirel.pdf.layout.style import is_close
from scirel.pdf.metadata.embedded import EmbeddedMetadata
from scirel.pdf.text.comparison import build_comparison_key
from scirel.pdf.text.glyphs import repair_pages
from scirel.pdf.text.names import is_name, is_name_fragment, split_name_list

MAX_LINES_BEFORE_BYLINE = 4  # a subtitle, or the kind of a thesis
MAX_BYLINE_LEADING_EM = 1.7
MIN_BYLINE_SIZE_RATIO = 0.85  # to the size of the body text
# A separator, a mark, or the whole last name of the list.
CLOSED_NAME_END = re.compile(r"(?:[,;·•&*˟\d⁰¹²³⁴-⁹]|\band|(?:\band|&) \S+ .*[^.])$")
LEADING_MARK = re.compile(r"[\d⁰¹²³⁴-⁹˟]+ ?[A-Z]")
OTHER_PEOPLE_HEADING = re.compile(r"(?i)\b(?:committee|supervis|advis[eo]r|edited by|editor|reviewed by|examiner)")


def find_authors(layout: Layout, embedded: EmbeddedMetadata) -> tuple[str, ...]:
    """Return the names in the byline, or those in `embedded` if the byline confirms them and has no more."""
    if not layout.title:
        return ()
    lines = _select_lines_below(layout.title, layout)
    names = _parse_byline(lines)
    byline_key = build_comparison_key(" ".join(line.text for line in lines))
    for author_list in embedded.author_lists:
        embedded_names = split_name_list(author_list)
        is_confirmed = all(is_name(name) and build_comparison_key(name) in byline_key for name in embedded_names)
        if embedded_names and is_confirmed and len(embedded_names) >= len(names):
            return tuple(embedded_names)
    return tuple(dict.fromkeys(name.title() if name.isupper() else name for name in names))


def _select_lines_below(title: Block, layout: Layout) -> list[Line]:
    """Return the lines between `title` and the abstract, row by row."""
    end = layout.pages[title.page_index].height
    lines = []
    for _, block in layout.blocks:
        if block.page_index != title.page_index or block.bottom <= title.bottom:
            continue
        is_prose = len(block.lines) > 2 and has_sentences(block.text)
        is_below_title = block.top > title.bottom and block.has_horizontal_overlap(title)
        is_small = block.size < MIN_BYLINE_SIZE_RATIO * layout.style.size
        if (is_prose or is_small) and not is_below_title:  # another column, or a sidebar
            continue
        if is_prose:
            end = min(end, block.lines[1].baseline)  # its first line may be the byline
        for line in block.lines:
            is_first_section = line.is_bold and line.text[0] == "1" and SECTION_NUMBER.match(line.text)
            names_other_people = is_below_title and OTHER_PEOPLE_HEADING.search(line.text)
            if ABSTRACT_HEADING.match(line.text) or is_first_section or names_other_people:
                end = min(end, line.baseline)
        lines += block.lines
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.baseline):
        if title.bottom < line.baseline < end and sum(map(str.isalpha, line.text)) > 1:
            if not rows or line.baseline - rows[-1][0].baseline > 0.5 * line.size:
                rows.append([])
            rows[-1].append(line)
    return [line for row in rows for line in sorted(row, key=lambda line: line.left)]


def _parse_byline(lines: list[Line]) -> list[str]:
    """Return the names in the first of `lines` that lists any, and in the later lines of the same style."""
    parts_by_line = [_split_line(line) for line in lines]
    start = next((index for index, parts in enumerate(parts_by_line) if _is_name_list(parts)), None)
    if start is None or start > MAX_LINES_BEFORE_BYLINE:
        return []
    names: list[str] = []
    byline_ids: set[int] = set()
    for line, parts in zip(lines[start:], parts_by_line[start:], strict=True):
        if not parts or not _has_same_style(line, lines[start]):
            continue
        if LEADING_MARK.match(line.source_text) and not LEADING_MARK.match(lines[start].source_text):
            continue  # an affiliation
        line_above = _find_line_above(line, lines[start:])
        if line_above and id(line_above) in byline_ids:
            if _is_wrapped_name(line_above, names[-1], parts):
                parts = [f"{names.pop()} {parts[0]}", *parts[1:]]
        elif line_above and _has_same_style(line_above, line) and "@" not in line_above.text:
            continue  # below an affiliation in the same style, a capitalized phrase is an address
        if _is_name_list(parts):
            byline_ids.add(id(line))
            names += parts
    return list(filter(is_name, names))


def _is_wrapped_name(line_above: Line, last_part: str, parts: list[str]) -> bool:
    """Return whether the first of a line's `parts` completes `last_part`, with which `line_above` ends."""
    if CLOSED_NAME_END.search(line_above.source_text.rstrip()):
        return False
    has_fragment = not is_name(last_part) or ("," in line_above.text and not is_name(parts[0]))
    return has_fragment and _is_name_list([f"{last_part} {parts[0]}", *parts[1:]])


def _split_line(line: Line) -> list[str]:
    [cells] = repair_pages([line.source_text.split("\t")])
    return split_name_list(", ".join(cells))


def _is_name_list(parts: list[str]) -> bool:
    """Return whether `parts` are names. The last may be the start of a name, or any other text in a long list."""
    if not parts or not is_name(parts[0]):
        return False
    if len(parts) > 3:
        return sum(map(is_name, parts)) >= 0.7 * len(parts)
    return all(map(is_name, parts[:-1])) and (is_name(parts[-1]) or (len(parts) == 3 and is_name_fragment(parts[-1])))


def _has_same_style(line: Line, reference: Line) -> bool:
    has_same_font = line.font.name == reference.font.name or (
        line.bold_word_count > 0 and reference.bold_word_count > 0
    )
    is_in_same_row = abs(line.baseline - reference.baseline) < 0.2 * reference.size
    return has_same_font and is_close(line.size, reference.size, 0.12 if is_in_same_row else 0.04)


def _find_line_above(line: Line, lines: list[Line]) -> Line | None:
    lines_above = (
        other
        for other in lines
        if 0.5 < (line.baseline - other.baseline) / line.size < MAX_BYLINE_LEADING_EM
        and other.left < line.right
        and line.left < other.right
    )
    return max(lines_above, key=lambda other: other.baseline, default=None)
