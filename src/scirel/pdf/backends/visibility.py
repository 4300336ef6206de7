"""The rules for unpainted and rotated text, which the backends share."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

UNPAINTED_RENDER_MODES = (3, 7)  # invisible, and clipping only
MAX_HIDDEN_FRACTION = 0.5  # a page with more unpainted text is a scan with an OCR layer
MIN_UPRIGHT_FRACTION = 0.15  # a rotated page has less upright text: at most its header and footer


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    def has_center_in(self, boxes: Iterable[Box]) -> bool:
        center_x = (self.left + self.right) / 2
        center_y = (self.bottom + self.top) / 2
        return any(box.left <= center_x <= box.right and box.bottom <= center_y <= box.top for box in boxes)


def find_page_rotation(advances: Iterable[tuple[float, float]]) -> int:
    """Return the clockwise rotation in degrees that makes a page's text upright.

    `advances` has the writing direction of some characters of the displayed page, with the y axis pointing up.
    """
    rotation_counts: Counter[int] = Counter()
    for advance_x, advance_y in advances:
        if abs(advance_x) >= abs(advance_y):
            rotation_counts[0 if advance_x >= 0 else 180] += 1
        else:
            rotation_counts[90 if advance_y > 0 else 270] += 1
    if rotation_counts[0] >= MIN_UPRIGHT_FRACTION * rotation_counts.total():
        return 0
    return rotation_counts.most_common(1)[0][0]
