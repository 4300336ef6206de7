"""The OCR backend, which runs Tesseract on a rendered page."""

import os
import re
import subprocess
from collections.abc import Iterator
from itertools import groupby
from statistics import fmean
from typing import Any, NamedTuple

from scirel.pdf.backends.page import Font, Glyph, GlyphPage, Page, UnreadablePage

LONG_SIDE_PIXELS = 2600  # about 230 dpi
MIN_LINE_CONFIDENCE = 45  # a line below this is usually part of a drawing
CAP_HEIGHT_RATIO = 0.7
TSV_COLUMN_COUNT = 12
MAX_ERROR_CHARS = 200
MIN_WORD_CONFIDENCE = 70
MIN_SCORED_WORD_CHARS = 4
MAX_DRAWING_WORDS = 50  # a page with more unreadable words has text, such as in another script
# The fraction of a page's words that are confident and horizontal.
MIN_UPRIGHT_QUALITY = 0.6  # below this, the page may be rotated
MIN_READABLE_QUALITY = 0.3  # below this, the recognized text is noise
# Tesseract's `tsv` argument would need a file under `TESSDATA_PREFIX/configs`.
RECOGNITION_OPTIONS = ("-c", "tessedit_do_invert=0", "-c", "tessedit_create_tsv=1")
DETECTED_ROTATION = re.compile(r"^Rotate: (\d+)", re.MULTILINE)


class OcrError(Exception):
    """Tesseract exited with an error."""


class _Word(NamedTuple):
    """A row of Tesseract's TSV output, with coordinates in points."""

    line_id: tuple[str, ...]
    left: float
    top: float
    width: float
    height: float
    confidence: float
    text: str


def run_ocr(page: Any) -> Page:
    """Render the pypdfium2 `page` and recognize its text, in the orientation in which it is readable."""
    rotation = 0
    words = _recognize_words(page, rotation)
    if words and _compute_quality(words) < MIN_UPRIGHT_QUALITY:
        for candidate_rotation in _list_candidate_rotations(page):
            candidate_words = _recognize_words(page, candidate_rotation)
            if _compute_quality(candidate_words) > _compute_quality(words):
                rotation = candidate_rotation
                words = candidate_words
            if _compute_quality(words) >= MIN_UPRIGHT_QUALITY:
                break
    glyphs: list[Glyph] = []
    if _compute_quality(words) >= MIN_READABLE_QUALITY:
        for _, line_words in groupby(words, key=lambda word: word.line_id):
            glyphs += _iter_line_glyphs(list(line_words))
    elif len(words) > MAX_DRAWING_WORDS:
        return UnreadablePage()
    width, height = page.get_size()
    return GlyphPage(glyphs, height, width) if rotation % 180 else GlyphPage(glyphs, width, height)


def _list_candidate_rotations(page: Any) -> list[int]:
    """Return the clockwise rotations to try on `page`: the detected one first, and none if it is upright."""
    rotations = [180, 90, 270]
    try:
        match = DETECTED_ROTATION.search(_run_tesseract(page, 0, ("--psm", "0")))
    except OcrError:  # `osd.traineddata` is missing, or the page has too little text
        return rotations
    detected_rotation = int(match[1]) if match else None
    if detected_rotation == 0:
        return []
    return sorted(rotations, key=lambda rotation: rotation != detected_rotation)


def _compute_quality(words: list[_Word]) -> float:
    scored_words = [word for word in words if len(word.text) >= MIN_SCORED_WORD_CHARS]
    good_count = sum(word.confidence >= MIN_WORD_CONFIDENCE and word.width > word.height for word in scored_words)
    return good_count / max(1, len(scored_words))


def _recognize_words(page: Any, rotation: int) -> list[_Word]:
    return list(_parse_words(_run_tesseract(page, rotation, RECOGNITION_OPTIONS), _get_scale(page)))


def _get_scale(page: Any) -> float:
    return LONG_SIDE_PIXELS / max(page.get_size())


def _run_tesseract(page: Any, rotation: int, options: tuple[str, ...]) -> str:
    """Return Tesseract's output for `page`, rendered with a clockwise `rotation` in degrees."""
    scale = _get_scale(page)
    image = page.render(scale=scale, rotation=rotation, grayscale=True).to_numpy()
    process = subprocess.run(
        ["tesseract", "stdin", "stdout", "--dpi", str(round(72 * scale)), *options],
        input=b"P5 %d %d 255\n" % (image.shape[1], image.shape[0]) + image.tobytes(),
        capture_output=True,
        env=os.environ | {"OMP_THREAD_LIMIT": "1"},  # more threads make it slower
        check=False,
    )
    if process.returncode:
        raise OcrError(" ".join(process.stderr.decode(errors="replace").split())[-MAX_ERROR_CHARS:])
    return process.stdout.decode(errors="replace")


def _parse_words(tsv: str, scale: float) -> Iterator[_Word]:
    """`scale` is the number of pixels per point."""
    for row in tsv.split("\n")[1:]:
        cells = row.split("\t")
        if len(cells) == TSV_COLUMN_COUNT and cells[11].strip():
            left, top, width, height = (int(cell) / scale for cell in cells[6:10])
            yield _Word(tuple(cells[2:5]), left, top, width, height, float(cells[10]), cells[11].strip())


def _iter_line_glyphs(words: list[_Word]) -> Iterator[Glyph]:
    if fmean(word.confidence for word in words) < MIN_LINE_CONFIDENCE:
        return
    # At least a third of the words have no descender, and at least a third reach the cap height.
    baseline = sorted(word.top + word.height for word in words)[len(words) // 3]
    cap_line = sorted(word.top for word in words)[len(words) // 3]
    font = Font("", max(1, baseline - cap_line) / CAP_HEIGHT_RATIO)
    for word in words:
        yield Glyph(word.text, word.left, word.left + word.width, baseline, font)
        yield Glyph(" ")
    yield Glyph("\n")
