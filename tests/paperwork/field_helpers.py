"""Builds contents for the tests of field extraction. All test documents are model-written."""

from tui.content.layout import TextBox, encode_layout
from tui.content.metadata import ExtractedContent
from tui.paperwork.fields import extract_fields


def extract_from_text(text, kind="invoice", **embedded_fields):
    content = ExtractedContent(text=text, embedded_fields=tuple(embedded_fields.items()))
    return extract_fields(content, kind)


def build_box(text, left, top, height=14):
    return TextBox(text, 0, left, top, left + len(text) * height // 2, top + height)


def extract_from_layout(*placements, kind="invoice"):
    """Extract from boxes given as (text, left, top) or (text, left, top, height)."""
    boxes = [build_box(*placement) for placement in placements]
    text = "\n".join(box.text for box in boxes)
    return extract_fields(ExtractedContent(text=text, layout=encode_layout(boxes)), kind)
