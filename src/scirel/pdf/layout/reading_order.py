"""The reading order of a page's blocks, by recursive XY cut."""

from collections.abc import Callable

from scirel.pdf.layout.blocks import Block

MIN_COLUMN_BLOCK_CHARS = 31
MAX_OBSTACLE_CANDIDATES = 30


def sort_in_reading_order(blocks: list[Block]) -> list[Block]:
    """Order `blocks` column by column. A block that spans the columns follows everything above it."""
    for split_blocks in (_split_into_columns, _split_into_bands):
        groups = split_blocks(blocks)
        if len(groups) > 1:
            return [block for group in groups for block in sort_in_reading_order(group)]
    if len(blocks) < 3:
        return sorted(blocks, key=lambda block: block.top)
    # No cut exists, so order the blocks without the one that most likely obstructs it.
    obstacle = _find_obstacle(blocks)
    ordered = sort_in_reading_order([block for block in blocks if block is not obstacle])
    indices_below = (
        index
        for index, block in enumerate(ordered)
        if block.top > obstacle.top and block.has_horizontal_overlap(obstacle)
    )
    ordered.insert(next(indices_below, len(ordered)), obstacle)
    return ordered


def _find_obstacle(blocks: list[Block]) -> Block:
    """Return the widest of `blocks` without which they split into columns, or else the widest of all."""
    by_width = sorted(blocks, key=lambda block: block.right - block.left, reverse=True)
    for candidate in by_width[:MAX_OBSTACLE_CANDIDATES]:
        if len(_split_into_columns([block for block in blocks if block is not candidate])) > 1:
            return candidate
    return by_width[0]


def _split_into_columns(blocks: list[Block]) -> list[list[Block]]:
    return _split_at_gaps(blocks, lambda block: (block.left, block.right - 0.05 * (block.right - block.left)))


def _split_into_bands(blocks: list[Block]) -> list[list[Block]]:
    """Split `blocks` at vertical gaps, except where columns of text continue across a gap."""
    bands: list[list[Block]] = []
    for band in _split_at_gaps(blocks, lambda block: (block.top, block.bottom)):
        columns = _split_into_columns(bands[-1] + band) if bands else []
        text_column_count = sum(
            any(len(block.text) >= MIN_COLUMN_BLOCK_CHARS for block in column) for column in columns
        )
        if text_column_count > 1:
            bands[-1] += band
        else:
            bands.append(band)
    return bands


def _split_at_gaps(blocks: list[Block], get_interval: Callable[[Block], tuple[float, float]]) -> list[list[Block]]:
    """Group the `blocks` whose intervals overlap, transitively."""
    groups: list[list[Block]] = []
    group_end = 0.0
    for block in sorted(blocks, key=get_interval):
        start, end = get_interval(block)
        if not groups or start > group_end:
            groups.append([])
            group_end = end
        groups[-1].append(block)
        group_end = max(group_end, end)
    return groups
