"""Positioned text, from a text layer or from OCR, and its arrangement into rows."""

import json
from collections.abc import Iterable
from typing import NamedTuple

PAGE_WIDTH = 1000  # the unit of both axes is a thousandth of the page's width


class TextBox(NamedTuple):
    """A run of text on one line. The origin is the top left corner of the upright page."""

    text: str
    page_index: int
    left: int
    top: int
    right: int
    bottom: int

    @property
    def height(self) -> int:
        return self.bottom - self.top


def encode_layout(boxes: Iterable[TextBox]) -> str:
    """Return `boxes` as one string, so that only the readers of a layout pay for parsing it."""
    rows = list(boxes)
    return json.dumps(rows, ensure_ascii=False, separators=(",", ":")) if rows else ""


def decode_layout(encoded_layout: str) -> list[TextBox]:
    return [TextBox(*row) for row in json.loads(encoded_layout or "[]")]


def group_into_rows(boxes: Iterable[TextBox]) -> list[list[TextBox]]:
    """Return the rows of each page from top to bottom, each from left to right."""
    rows: list[list[TextBox]] = []
    for box in sorted(boxes, key=lambda box: (box.page_index, box.top + box.bottom)):
        if rows and _is_same_row(rows[-1][0], box):
            rows[-1].append(box)
        else:
            rows.append([box])
    return [sorted(row, key=lambda box: box.left) for row in rows]


def format_rows(boxes: Iterable[TextBox]) -> str:
    """Return one line of text for each row, with two spaces between its boxes."""
    return "".join("  ".join(box.text for box in row) + "\n" for row in group_into_rows(boxes))


def _is_same_row(first: TextBox, second: TextBox) -> bool:
    overlap = min(first.bottom, second.bottom) - max(first.top, second.top)
    return first.page_index == second.page_index and 2 * overlap > min(first.height, second.height)
