"""The font size, line spacing and column width of a paper's body text, to which every block is compared."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_low

from scirel.pdf.layout.lines import Line
from scirel.pdf.layout.patterns import compute_cue_fraction

SIZE_TOLERANCE = 0.06
ESTIMATED_SIZE_TOLERANCE = 0.14
MODE_TOLERANCE = 0.03
DEFAULT_SIZE_POINTS = 10
CUE_SAMPLE_SIZE = 10
MIN_REFERENCE_CUE_FRACTION = 0.3
MIN_BODY_LINES = 8
DEFAULT_LEADING_EM = 1.2


@dataclass(frozen=True)
class BodyStyle:
    size: float
    leading: float  # the distance between baselines, as a multiple of `size`
    column_width: float


def estimate_body_style(pages: list[list[Line]]) -> BodyStyle:
    """Return the most common style among the long lines of `pages`, apart from reference lists."""
    pages_without_references = [_remove_reference_lines(lines) for lines in pages]
    if sum(line.is_long for lines in pages_without_references for line in lines) >= MIN_BODY_LINES:
        pages = pages_without_references
    weighted_sizes = ((line.size, line.display_length if line.is_long else 0.1) for lines in pages for line in lines)
    size = _find_weighted_mode(weighted_sizes) or DEFAULT_SIZE_POINTS
    body_pages = [[line for line in lines if is_close(line.size, size) and line.is_long] for lines in pages]
    column_width = _find_weighted_mode((line.width, 1) for lines in body_pages for line in lines)
    distances = (
        (lower.baseline - upper.baseline) / size
        for lines in body_pages
        for upper, lower in pairwise(sorted(lines, key=lambda line: (line.left // 100, line.baseline)))
    )
    leading = _find_weighted_mode((distance, 1) for distance in distances if 0.8 < distance < 3)
    return BodyStyle(size, leading or DEFAULT_LEADING_EM, column_width)


def is_close(value: float, reference: float, tolerance: float = SIZE_TOLERANCE) -> bool:
    """`tolerance` is a fraction of `reference`."""
    return abs(value - reference) <= tolerance * reference


def _remove_reference_lines(lines: list[Line]) -> list[Line]:
    """Remove from a page's `lines` each font size in which many lines look like parts of reference entries."""
    lines_by_size = defaultdict(list)
    for line in lines:
        if line.is_long:
            lines_by_size[round(line.size, 1)].append(line)
    reference_sizes = {
        size
        for size, group in lines_by_size.items()
        if compute_cue_fraction(group[:: len(group) // CUE_SAMPLE_SIZE + 1]) >= MIN_REFERENCE_CUE_FRACTION
    }
    return [line for line in lines if round(line.size, 1) not in reference_sizes] if reference_sizes else lines


def _find_weighted_mode(weighted_values: Iterable[tuple[float, float]]) -> float:
    """Return the value of the `(value, weight)` pairs that has the most weight at and near it, or 0 for no pairs."""
    exact_weights: dict[float, float] = defaultdict(float)
    for value, weight in weighted_values:
        exact_weights[value] += weight
    weights: dict[float, float] = defaultdict(float)
    for value, weight in exact_weights.items():
        weights[float(f"{value:.3g}")] += weight

    def sum_nearby_weights(center: float) -> float:
        max_distance = MODE_TOLERANCE * center
        nearby_weight = sum(weight for value, weight in weights.items() if abs(value - center) <= max_distance)
        return weights[center] + nearby_weight

    return max(weights, key=sum_nearby_weights, default=0)


def snap_estimated_sizes(pages: list[list[Line]]) -> None:
    """Round sizes near the median to it if the lines of `pages` vary in size, as with OCR and bitmap fonts."""
    sizes = [line.size for lines in pages for line in lines if line.is_long]
    common_size_count = sum(count for _, count in Counter(round(size, 1) for size in sizes).most_common(3))
    if common_size_count >= 0.8 * len(sizes):
        return
    median_size = median_low(sizes)
    for lines in pages:
        for line in lines:
            if is_close(line.size, median_size, ESTIMATED_SIZE_TOLERANCE):
                line.size = median_size
