"""Decides whether a PDF page is a scan, and recognises it."""

import ctypes
import math
import re
from typing import Any, NamedTuple

from pypdfium2 import raw

from tui.content.extractors.context import MAX_STAMP_CHARS, ExtractionContext
from tui.content.extractors.images import (
    MAX_DECODED_PIXELS,
    MAX_OCR_PIXELS,
    MAX_OCR_SIDE,
    OCR_SHORT_SIDE,
)
from tui.content.layout import TextBox, format_rows

_MAX_SHAPE_SEGMENTS = 20  # enough for a line or a rounded rectangle; outlined text has more
_MAX_OUTLINE_SEGMENTS = 100  # on one page, in paths that are not simple shapes
_MIN_SCAN_COVERAGE = 0.15  # of the page by images, as a till receipt on an A4 page has
_MIN_OUTLINED_PAGE_SEGMENTS = 2000
_GLYPH_SAMPLE_INTERVAL = 20
_MAX_SAMPLED_TOKENS = 500
_PUNCTUATION = ".,:;!?()[]<>\"'‘’“”„«»*#%$€£¥+-–—/•·_=|"
# A number or a code, an ASCII word with a vowel, or a word with letters of another script.
_PLAUSIBLE_TOKEN_PATTERN = (
    r"[A-Z\d]*\d[A-Z\d]*|[A-Z]{1,4}|(?=.*[aeiouyAEIOUY])(?:[A-Z]?[a-z]+|[A-Z]+)"
    r"|(?=.*[a-zA-Z])[^\W\d_]*[\xc0-\u024f][^\W\d_]*|.*[\u0370-\u1fff\u2e80-\ud7ff].*"
)


class _Graphics(NamedTuple):
    image_coverage: float  # as a fraction of the page's area
    max_image_pixels: int
    outline_segment_count: int  # in paths that may be handwriting or outlined text

    @property
    def may_show_text(self) -> bool:
        return bool(self.max_image_pixels) or self.outline_segment_count > _MAX_OUTLINE_SEGMENTS


def has_unread_content(page: Any, text_page: Any, text: str) -> bool:
    """Return whether `page` may display words that `text`, its text layer, lacks."""
    if _measure_unmapped_fraction(text_page):
        return True
    return _measure_graphics(page, has_text=bool(text.strip())).may_show_text


def recognize_if_scanned(
    page: Any, page_index: int, layer_text: str, extraction: ExtractionContext
) -> tuple[str, list[TextBox]] | None:
    """Return the text and boxes of `page` by OCR, or None if `layer_text` is at least as good."""
    layer_length = _count_visible_chars(layer_text)
    is_garbage = _is_garbage(layer_text) or _measure_unmapped_fraction(page.get_textpage()) > 0.3
    if layer_length > MAX_STAMP_CHARS and not is_garbage:
        return None
    graphics = _measure_graphics(page, has_text=bool(layer_length))
    if not (
        is_garbage
        or graphics.image_coverage >= _MIN_SCAN_COVERAGE
        or graphics.outline_segment_count >= _MIN_OUTLINED_PAGE_SEGMENTS
        or (not layer_length and graphics.may_show_text)
    ):
        return None
    if graphics.max_image_pixels > MAX_DECODED_PIXELS:
        extraction.record_skip_reason("too_many_pixels")
        return None
    if not (extraction.check_ocr_available() and extraction.begin_ocr_page()):
        return None
    from tui.content.extractors.ocr import recognize_text_boxes

    boxes = recognize_text_boxes(_render_page(page), page_index)
    text = format_rows(boxes)
    if is_garbage:
        is_better = bool(boxes) and (not _is_garbage(text) or not _is_garbage(layer_text))
    else:
        is_better = _count_visible_chars(text) > 1.2 * layer_length
    if not is_better:
        return None
    # A legible text layer is exact, so keep each of its lines that OCR read differently.
    compact_text, layer_lines = "".join(text.split()), [] if is_garbage else layer_text.splitlines()
    missing_lines = [line for line in layer_lines if "".join(line.split()) not in compact_text]
    return text + "".join(f"{line}\n" for line in missing_lines), boxes


def _render_page(page: Any) -> Any:
    width, height = page.get_size()
    scale = min(
        OCR_SHORT_SIDE / min(width, height),
        math.sqrt(MAX_OCR_PIXELS / (width * height)),
        MAX_OCR_SIDE / max(width, height),
    )
    return page.render(scale, limit_image_cache=True).to_pil().convert("RGB")


def _count_visible_chars(text: str) -> int:
    return sum(map(len, text.split()))


def _is_garbage(text: str) -> bool:
    """Return whether most of `text` is neither words nor numbers, as a broken font map gives."""
    tokens = re.split(f"[\\s{re.escape(_PUNCTUATION)}]+", text, maxsplit=_MAX_SAMPLED_TOKENS)
    tokens = [token[:100] for token in tokens[:_MAX_SAMPLED_TOKENS]]
    plausible_length = sum(len(t) for t in tokens if re.fullmatch(_PLAUSIBLE_TOKEN_PATTERN, t))
    return 2 * plausible_length < sum(map(len, tokens))


def _measure_unmapped_fraction(text_page: Any) -> float:
    """Return the fraction of sampled glyphs whose font gives no Unicode value."""
    indexes = range(0, text_page.count_chars(), _GLYPH_SAMPLE_INTERVAL)
    unmapped_count = sum(raw.FPDFText_HasUnicodeMapError(text_page, i) == 1 for i in indexes)
    return unmapped_count / max(len(indexes), 1)


def _measure_graphics(page: Any, *, has_text: bool) -> _Graphics:
    count, page_area = raw.FPDFPage_CountObjects(page), max(math.prod(page.get_size()), 1)
    pending_objects = [(raw.FPDFPage_GetObject(page.raw, i), 1 / page_area) for i in range(count)]
    coverage, max_pixels, segment_count = 0.0, 0, 0
    while pending_objects:
        page_object, area_scale = pending_objects.pop()
        object_type = raw.FPDFPageObj_GetType(page_object)
        if object_type == raw.FPDF_PAGEOBJ_FORM:
            area_scale *= _get_area_scale(page_object)
            pending_objects += [
                (raw.FPDFFormObj_GetObject(page_object, index), area_scale)
                for index in range(raw.FPDFFormObj_CountObjects(page_object))
            ]
        elif object_type == raw.FPDF_PAGEOBJ_IMAGE:
            width, height = ctypes.c_uint(), ctypes.c_uint()
            raw.FPDFImageObj_GetImagePixelSize(page_object, width, height)
            coverage += area_scale * _get_area_scale(page_object)
            max_pixels = max(max_pixels, width.value * height.value, 1)
        elif object_type == raw.FPDF_PAGEOBJ_PATH:
            count = raw.FPDFPath_CountSegments(page_object)
            segment_count += count if count > _MAX_SHAPE_SEGMENTS or not has_text else 0
    return _Graphics(coverage, max_pixels, segment_count)


def _get_area_scale(page_object: Any) -> float:
    matrix = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(page_object, matrix)
    return float(abs(matrix.a * matrix.d - matrix.b * matrix.c))
