"""Detection of the text objects that a PDFium page contains but does not show."""

import ctypes
from collections.abc import Iterable
from functools import partial
from typing import Any

from scirel.pdf.backends.visibility import MAX_HIDDEN_FRACTION, UNPAINTED_RENDER_MODES, Box

# An object's handle, and the `PdfMatrix` from its form's coordinates to the page's, or None outside a form.
# A plain tuple, because a page can have tens of thousands.
type _PageObject = tuple[Any, Any]


def deactivate_hidden_text(page: Any) -> None:
    """Exclude the hidden text of the pypdfium2 `page` from text extraction, unless it is an OCR layer."""
    from pypdfium2 import raw

    scanner = _ObjectScanner()
    handles = map(partial(raw.FPDFPage_GetObject, page.raw), range(raw.FPDFPage_CountObjects(page.raw)))
    scanner.scan_objects(handles, matrix=None, clip_boxes=[])
    for handle, _ in scanner.clipped_text + scanner.find_invisible_text():
        raw.FPDFPageObj_SetIsActive(handle, False)


class _ObjectScanner:
    """Sorts the objects of a page, including those in form XObjects, by how they are painted."""

    def __init__(self) -> None:
        import pypdfium2

        self._api = pypdfium2.raw
        self._matrix_class = pypdfium2.PdfMatrix
        self._red, self._green, self._blue, self._alpha = (ctypes.c_uint() for _ in range(4))
        self._graphics: list[_PageObject] = []
        self._painted_text: list[_PageObject] = []
        self._unpainted_text: list[_PageObject] = []
        self._white_text: list[_PageObject] = []
        self.clipped_text: list[_PageObject] = []  # such as the rest of the page from which a figure was cropped

    def scan_objects(self, handles: Iterable[Any], matrix: Any, clip_boxes: list[Box]) -> None:
        """Sort the objects `handles`, which their forms transform by `matrix` and clip to `clip_boxes`."""
        api = self._api
        for handle in handles:
            page_object = (handle, matrix)
            render_mode = api.FPDFTextObj_GetTextRenderMode(handle)
            if render_mode == api.FPDF_TEXTRENDERMODE_UNKNOWN:  # not a text object
                child_count = api.FPDFFormObj_CountObjects(handle)
                if child_count < 0:  # not a form
                    self._graphics.append(page_object)
                else:
                    self._scan_form(page_object, child_count, clip_boxes)
            elif matrix is not None and self._is_clipped(page_object, clip_boxes):
                self.clipped_text.append(page_object)
            elif render_mode in UNPAINTED_RENDER_MODES:
                self._unpainted_text.append(page_object)
            elif render_mode == api.FPDF_TEXTRENDERMODE_FILL and self._has_white_fill(handle):
                self._white_text.append(page_object)
            else:
                self._painted_text.append(page_object)

    def find_invisible_text(self) -> list[_PageObject]:
        """Return the unpainted text that is on no image and the white text that is on no graphic, if it is little."""
        invisible_text = []
        if self._unpainted_text:
            image_type = self._api.FPDF_PAGEOBJ_IMAGE
            images = [
                (handle, matrix)
                for handle, matrix in self._graphics
                if self._api.FPDFPageObj_GetType(handle) == image_type
            ]
            invisible_text += self._select_uncovered(self._unpainted_text, images)
        if self._white_text:
            invisible_text += self._select_uncovered(self._white_text, self._graphics)
        if not invisible_text:
            return []
        all_text = self._painted_text + self._unpainted_text + self._white_text
        is_ocr_layer = self._sum_lengths(invisible_text) > MAX_HIDDEN_FRACTION * self._sum_lengths(all_text)
        return [] if is_ocr_layer else invisible_text

    def _scan_form(self, form: _PageObject, child_count: int, clip_boxes: list[Box]) -> None:
        handle, parent_matrix = form
        raw_matrix = self._api.FS_MATRIX()
        self._api.FPDFPageObj_GetMatrix(handle, raw_matrix)
        matrix = self._matrix_class.from_raw(raw_matrix)
        if parent_matrix is not None:
            matrix = matrix.multiply(parent_matrix)
        children = map(partial(self._api.FPDFFormObj_GetObject, handle), range(child_count))
        self.scan_objects(children, matrix, clip_boxes + self._get_clip_boxes(form))

    def _is_clipped(self, text: _PageObject, clip_boxes: list[Box]) -> bool:
        clip_boxes = clip_boxes + self._get_clip_boxes(text)
        if not clip_boxes:
            return False
        text_box = self._get_box(text)
        return not all(text_box.has_center_in([clip_box]) for clip_box in clip_boxes)

    def _get_clip_boxes(self, page_object: _PageObject) -> list[Box]:
        """Return the bounding box of each clipping path of `page_object`. PDFium omits a path that clips nothing."""
        api = self._api
        handle, matrix = page_object
        clip = api.FPDFPageObj_GetClipPath(handle)
        boxes = []
        for path_index in range(api.FPDFClipPath_CountPaths(clip)):
            points = []
            for segment_index in range(api.FPDFClipPath_CountPathSegments(clip, path_index)):
                point = ctypes.c_float(), ctypes.c_float()
                api.FPDFPathSegment_GetPoint(api.FPDFClipPath_GetPathSegment(clip, path_index, segment_index), *point)
                points.append((point[0].value, point[1].value))
            if points:
                x_values, y_values = zip(*points, strict=True)
                box = Box(min(x_values), min(y_values), max(x_values), max(y_values))
                boxes.append(_transform_box(box, matrix))
        return boxes

    def _select_uncovered(self, texts: list[_PageObject], backdrops: list[_PageObject]) -> list[_PageObject]:
        backdrop_boxes = list(map(self._get_box, backdrops))
        return [text for text in texts if not self._get_box(text).has_center_in(backdrop_boxes)]

    def _sum_lengths(self, texts: list[_PageObject]) -> float:
        """Measure `texts` in points, since a page may have one text object per line or one per character."""
        return sum(max(box.right - box.left, box.top - box.bottom) for box in map(self._get_box, texts))

    def _has_white_fill(self, handle: Any) -> bool:
        """A fully transparent fill also counts as white."""
        if not self._api.FPDFPageObj_GetFillColor(handle, self._red, self._green, self._blue, self._alpha):
            return False
        return self._alpha.value == 0 or self._red.value == self._green.value == self._blue.value == 255

    def _get_box(self, page_object: _PageObject) -> Box:
        handle, matrix = page_object
        edges = [ctypes.c_float() for _ in range(4)]
        self._api.FPDFPageObj_GetBounds(handle, *edges)
        return _transform_box(Box(*(edge.value for edge in edges)), matrix)


def _transform_box(box: Box, matrix: Any) -> Box:
    return box if matrix is None else Box(*matrix.on_rect(*box))
