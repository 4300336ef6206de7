"""Assembly of a page's spans into lines, without line numbers."""

import re
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import pairwise
from operator import attrgetter
from statistics import median_low

from scirel.pdf.layout.drop_caps import merge_drop_caps
from scirel.pdf.layout.span_boundaries import MAX_WORD_GAP_EM
from scirel.pdf.layout.text_spans import MIN_SUPERSCRIPT_RISE_EM, TextSpan
from scirel.pdf.text.superscripts import SUPERSCRIPT_CANDIDATE, TO_SUPERSCRIPT

Line = TextSpan  # a span that covers a whole line

# The number or bullet of a heading or a list item.
ITEM_MARKER = re.compile(r"[(\[]?(?:[\dA-Z][\d.]*|[a-z]|[ivx]+|[IVX]+|\W)[.)\]:]?")
MAX_LINE_GAP_EM = 3
MIN_CELL_GAP_EM = 1.1
MIN_SPACE_EM = 0.12
MAX_BASELINE_SHIFT_EM = 0.55
MAX_CANDIDATE_ROWS = 8
MIN_DISPLAY_SIZE_RATIO = 1.25  # of a title's size to the median size on its page
BUCKET_POINTS = 12  # spans are indexed by their position, in buckets of this size


def build_lines(spans: list[TextSpan]) -> list[Line]:
    """Join the `spans` of one page into lines, sorted from top to bottom."""
    rows = _RowGrouper(merge_drop_caps(_remove_line_numbers(spans))).group_spans()
    return sorted(map(_join_spans, rows), key=lambda line: line.baseline)


def _remove_line_numbers(spans: list[TextSpan]) -> list[TextSpan]:
    """Remove from `spans` each column of numbers that count up in equal steps and that little other text crosses."""
    numbers_by_bucket = defaultdict(list)
    for span in spans:
        if span.text.isdecimal() and len(span.text) < 6:
            numbers_by_bucket[round((span.left + span.right) / 2 / BUCKET_POINTS)].append(span)
    removed_ids: set[int] = set()
    for bucket, numbers in numbers_by_bucket.items():
        column = sorted([*numbers, *numbers_by_bucket.get(bucket + 1, [])], key=lambda span: span.baseline)
        steps = [int(lower.text) - int(upper.text) for upper, lower in pairwise(column)]
        if max(steps.count(1), steps.count(5)) < max(3, 0.7 * len(steps)):
            continue
        middle_number = column[len(column) // 2]
        center = (middle_number.left + middle_number.right) / 2
        if sum(span.left < center < span.right for span in spans) < 1.2 * len(column) + 3:
            removed_ids.update(map(id, column))
    return [span for span in spans if id(span) not in removed_ids]


class _RowGrouper:
    """Groups the `spans` that share a baseline and a column."""

    def __init__(self, spans: list[TextSpan]) -> None:
        self._spans = spans
        self._min_display_size = MIN_DISPLAY_SIZE_RATIO * median_low([span.size for span in spans] or [0])
        self._spans_by_bucket: dict[float, list[TextSpan]] = defaultdict(list)
        for span in spans:
            self._spans_by_bucket[span.baseline // BUCKET_POINTS].append(span)
        self._left_edge_counts = Counter(
            round(span.left) + offset for span in spans if span.is_long for offset in (-1, 0, 1)
        )

    def group_spans(self) -> list[list[TextSpan]]:
        rows = []
        rows_by_bucket: dict[float, list[list[TextSpan]]] = defaultdict(list)
        for span in sorted(self._spans, key=lambda span: span.left):
            bucket = span.baseline // BUCKET_POINTS
            row = self._find_row(span, [rows_by_bucket[bucket + offset] for offset in (0, -1, 1)])
            if row:
                row.append(span)
            else:
                rows.append([span])
                rows_by_bucket[bucket].append(rows[-1])
        return rows

    def _find_row(self, span: TextSpan, nearby_buckets: list[list[list[TextSpan]]]) -> list[TextSpan] | None:
        """Return the row that `span` continues, among the last rows of each of `nearby_buckets`."""
        baseline = span.baseline
        for rows in nearby_buckets:
            for row in rows[-MAX_CANDIDATE_ROWS:]:
                size = max(span.size, row[0].size, row[-1].size)
                max_shift = MAX_BASELINE_SHIFT_EM * size
                is_aligned = (
                    abs(baseline - row[0].baseline) <= max_shift or abs(baseline - row[-1].baseline) <= max_shift
                )
                if is_aligned and self._is_continuation(row, span, size):
                    return row
        return None

    def _is_continuation(self, row: list[TextSpan], span: TextSpan, size: float) -> bool:
        last = max(row, key=attrgetter("right"))
        gap_em = (span.left - last.right) / size
        if gap_em <= MAX_WORD_GAP_EM:
            return True
        if gap_em >= MAX_LINE_GAP_EM:
            return False
        follows_marker = len(row) == 1 and ITEM_MARKER.fullmatch(last.text) and span.text[0].isalpha()
        is_display_text = min(last.size, span.size) > self._min_display_size
        is_loose_line = gap_em < 1.4 and (is_display_text or len(last.text) + len(span.text) > 50)
        starts_column = self._left_edge_counts[round(span.left)] > 3
        return bool((follows_marker or is_loose_line) and not starts_column) or self._is_gap_covered(last, span)

    def _is_gap_covered(self, left: TextSpan, right: TextSpan) -> bool:
        """Return whether text lies just above or below the gap from `left` to `right`, which is false of a gutter."""
        bucket = left.baseline // BUCKET_POINTS
        for offset in range(-2, 3):
            for span in self._spans_by_bucket.get(bucket + offset, ()):
                covers_gap = span.left < left.right + 1 and right.left - 1 < span.right
                if covers_gap and abs(span.baseline - left.baseline) < 1.5 * left.size:
                    return True
        return False


def _join_spans(row: list[TextSpan]) -> Line:
    if len(row) == 1:
        return row[0]
    main_span = max(row, key=lambda span: (min(len(span.text), 12), span.size))
    line = replace(main_span, text="", source_text="", left=row[0].left, right=row[0].left, bold_word_count=0)
    for span in row:
        if line.is_bold or not line.text:
            line.bold_word_count += span.bold_word_count
        gap = span.left - line.right
        if line.text and gap > MIN_SPACE_EM * main_span.size:
            line.text += " "
            line.source_text += "\t" if gap > MAX_WORD_GAP_EM * main_span.size else " "
        is_raised = main_span.baseline - span.baseline > MIN_SUPERSCRIPT_RISE_EM * main_span.size
        is_superscript = is_raised and SUPERSCRIPT_CANDIDATE.fullmatch(span.text)
        text = span.text.translate(TO_SUPERSCRIPT) if is_superscript else span.text
        line.text += text
        line.source_text += span.source_text or text
        line.has_cells |= gap > MIN_CELL_GAP_EM * main_span.size and not ITEM_MARKER.fullmatch(row[0].text)
        line.right = max(line.right, span.right)
    return line
