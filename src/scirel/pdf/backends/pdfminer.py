"""The pdfminer.six backend. Importing this module imports pdfminer, which is slow."""

import math
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from pdfminer.converter import PDFPageAggregator
from pdfminer.layout import LAParams, LTChar, LTContainer, LTCurve, LTImage, LTPage, LTText
from pdfminer.pdfdocument import PDFEncryptionError
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage

from scirel.pdf.backends.page import MAX_UPRIGHT_SLOPE, EncryptedPdfError, Glyph, GlyphPage, Page, build_font
from scirel.pdf.backends.visibility import MAX_HIDDEN_FRACTION, UNPAINTED_RENDER_MODES, Box, find_page_rotation

WHITE_BY_COLOR_SPACE = {"DeviceGray": 1, "DeviceRGB": (1, 1, 1), "DeviceCMYK": (0, 0, 0, 0)}
# Without `all_texts`, the text inside a form XObject loses its spaces. The layout package orders the lines.
LAYOUT_PARAMETERS = LAParams(all_texts=True, boxes_flow=None)


class _Device(PDFPageAggregator):
    """Collects a page's objects with no layout analysis, and records the characters that may be hidden."""

    def begin_page(self, *arguments: Any) -> None:
        super().begin_page(*arguments)
        self.unpainted_characters: list[LTChar] = []
        self.white_characters: list[LTChar] = []

    def render_string(self, textstate: Any, seq: Any, ncs: Any, graphicstate: Any) -> None:
        is_unpainted = textstate.render in UNPAINTED_RENDER_MODES
        is_white = textstate.render == 0 and WHITE_BY_COLOR_SPACE.get(ncs.name, ()) == graphicstate.ncolor
        previous_count = len(self.cur_item)
        super().render_string(textstate, seq, ncs, graphicstate)
        if is_unpainted or is_white:
            characters = self.unpainted_characters if is_unpainted else self.white_characters
            characters += self.cur_item._objs[previous_count:]  # type: ignore[arg-type]


def read_pages(path: Path) -> Iterator[Page]:
    """Yield the pages of the PDF at `path`."""
    resources = PDFResourceManager()
    device = _Device(resources)
    interpreter = PDFPageInterpreter(resources, device)
    try:
        with path.open("rb") as stream:
            for page in PDFPage.get_pages(stream):
                page.mediabox = _get_visible_box(page)
                layout = _render_upright(page, interpreter, device)
                _remove_characters(layout, _find_hidden_characters(layout, device))
                # pdfminer's analysis would put each rotated character on a line of its own.
                rotated = [item for item in _iter_leaves(layout) if isinstance(item, LTChar) and not _is_upright(item)]
                _remove_characters(layout, set(rotated))
                layout.analyze(LAYOUT_PARAMETERS)
                glyphs = chain(_iter_glyphs(layout, layout.y1), _iter_rotated_glyphs(rotated))
                yield GlyphPage(glyphs, layout.width, layout.height)
    except PDFEncryptionError as error:
        raise EncryptedPdfError from error


def _get_visible_box(page: PDFPage) -> Box:
    """Return the intersection of the crop box and the media box of `page`, or the media box if that is empty."""
    media = Box(*page.mediabox)
    crop = Box(*page.cropbox)
    visible = Box(
        max(media.left, crop.left),
        max(media.bottom, crop.bottom),
        min(media.right, crop.right),
        min(media.top, crop.top),
    )
    return visible if visible.left < visible.right and visible.bottom < visible.top else media


def _render_upright(page: PDFPage, interpreter: PDFPageInterpreter, device: _Device) -> LTPage:
    interpreter.process_page(page)
    characters = (item for item in _iter_leaves(device.get_result()) if isinstance(item, LTChar))
    rotation = find_page_rotation(character.matrix[:2] for character in characters)
    if rotation:
        page.rotate = (page.rotate + rotation) % 360
        interpreter.process_page(page)
    return device.get_result()


def _find_hidden_characters(layout: LTPage, device: _Device) -> set[LTChar]:
    """Return the unpainted characters that are on no image, and the white ones that are on no graphic."""
    if not (device.unpainted_characters or device.white_characters):
        return set()
    leaves = list(_iter_leaves(layout))
    image_boxes = [Box(*item.bbox) for item in leaves if isinstance(item, LTImage)]
    graphic_boxes = [Box(*item.bbox) for item in leaves if isinstance(item, LTImage | LTCurve)]
    hidden = {item for item in device.unpainted_characters if not Box(*item.bbox).has_center_in(image_boxes)}
    hidden.update(item for item in device.white_characters if not Box(*item.bbox).has_center_in(graphic_boxes))
    character_count = sum(isinstance(item, LTChar) for item in leaves)
    return hidden if len(hidden) <= MAX_HIDDEN_FRACTION * character_count else set()


def _remove_characters(container: LTContainer[Any], characters: set[LTChar]) -> None:
    if not characters:
        return
    container._objs = [item for item in container if item not in characters]  # pdfminer has no method for removal
    for item in container:
        if isinstance(item, LTContainer):
            _remove_characters(item, characters)


def _iter_leaves(container: LTContainer[Any]) -> Iterator[object]:
    for item in container:
        if isinstance(item, LTContainer):
            yield from _iter_leaves(item)
        else:
            yield item


def _is_upright(character: LTChar) -> bool:
    advance_x, advance_y = character.matrix[:2]
    return abs(advance_y) < MAX_UPRIGHT_SLOPE * advance_x


def _iter_glyphs(layout: LTPage, page_top: float) -> Iterator[Glyph]:
    for item in _iter_leaves(layout):
        if isinstance(item, LTChar):
            baseline = page_top - max(item.matrix[5], item.y0)  # `y0` includes the text rise
            yield Glyph(item.get_text(), item.x0, item.x1, baseline, build_font(str(item.fontname), item.size, True))
        elif isinstance(item, LTText):
            yield Glyph(item.get_text())


def _iter_rotated_glyphs(characters: list[LTChar]) -> Iterator[Glyph]:
    """Yield `characters` in drawing order and with no position, separated by spaces and line feeds."""
    font = build_font("", 0, False)
    previous: LTChar | None = None
    for character in characters:
        if previous:
            advance = previous.adv * math.hypot(*previous.matrix[:2])
            gap = math.dist(previous.matrix[4:], character.matrix[4:]) - advance
            size = max(previous.width, previous.height)
            if gap > LAYOUT_PARAMETERS.word_margin * size:
                yield Glyph("\n" if gap > LAYOUT_PARAMETERS.char_margin * size else " ", font=font)
        yield Glyph(character.get_text(), font=font)
        previous = character
