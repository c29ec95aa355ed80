"""The positions of the text on an OFD page. Lengths in OFD are millimetres."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, repeat
from math import hypot
from typing import NamedTuple
from xml.etree.ElementTree import Element

from tui.content.layout import PAGE_WIDTH, TextBox, group_into_rows


class _Glyph(NamedTuple):
    character: str
    x: float
    y: float  # of the baseline


def get_object_text(text_object: Element) -> str:
    return "".join(map(_decode_text_code, text_object.iter("TextCode")))


def build_text_boxes(text_object: Element, page_index: int, page_width: float) -> list[TextBox]:
    """Return a box for each run of `text_object`. A line break or a wide gap ends a run."""
    left, top = map(float, text_object.get("Boundary", "0 0").split()[:2])
    a, b, c, d, e, f = map(float, (text_object.get("CTM") or "1 0 0 1 0 0").split())
    size = float(text_object.get("Size") or 3.5)
    glyphs = [
        _Glyph(character, left + a * x + c * y + e, top + b * x + d * y + f)
        for character, x, y in _iter_glyphs(text_object, size)
    ]
    size *= hypot(c, d)
    # A vertical label is one run at its first glyph, so that it does not join several rows.
    is_vertical = all(abs(glyph.x - glyphs[0].x) < size / 10 for glyph in glyphs)
    runs: list[list[_Glyph]] = []
    for glyph in glyphs:
        if runs and (is_vertical or _is_adjacent(runs[-1][-1], glyph, size)):
            runs[-1].append(glyph)
        else:
            runs.append([glyph])
    boxes = []
    for run in runs:
        if text := " ".join("".join(glyph.character for glyph in run).split()):
            right = run[-1].x + _estimate_advance(run[-1].character, size)
            edges = (run[0].x, run[0].y - 0.85 * size, right, run[0].y + 0.15 * size)
            scaled_edges = (round(edge * PAGE_WIDTH / page_width) for edge in edges)
            boxes.append(TextBox(text, page_index, *scaled_edges))
    return boxes


def merge_into_rows(boxes: Iterable[TextBox]) -> Iterator[list[TextBox]]:
    """Yield the rows of `boxes`, joining those that touch: some writers emit one a character."""
    for row in group_into_rows(boxes):
        merged_boxes = row[:1]
        for box in row[1:]:
            previous = merged_boxes[-1]
            is_same_line = abs(box.bottom - previous.bottom) <= box.height / 3
            if is_same_line and abs(box.left - previous.right) <= box.height / 5:
                merged_boxes[-1] = previous._replace(text=previous.text + box.text, right=box.right)
            else:
                merged_boxes.append(box)
        yield merged_boxes


def _iter_glyphs(text_object: Element, size: float) -> Iterator[_Glyph]:
    origin_x = origin_y = 0.0
    for text_code in text_object.iter("TextCode"):
        x = origin_x = float(text_code.get("X") or origin_x)
        y = origin_y = float(text_code.get("Y") or origin_y)
        text = _decode_text_code(text_code)
        x_deltas = list(islice(_iter_deltas(text_code.get("DeltaX", "")), len(text)))
        y_deltas = chain(_iter_deltas(text_code.get("DeltaY", "")), repeat(0.0))
        for index, (character, y_delta) in enumerate(zip(text, y_deltas, strict=False)):
            yield _Glyph(character, x, y)
            y += y_delta
            if index < len(x_deltas):
                x += x_deltas[index]
            elif not y_delta:
                x += _estimate_advance(character, size)


def _iter_deltas(array: str) -> Iterator[float]:
    """Yield the numbers of `array`, in which `g 3 1.5` stands for 1.5 three times."""
    for match in re.finditer(r"(?:g\s+(\d{1,9})\s+)?([-+.\deE]+)", array):
        yield from repeat(float(match[2]), int(match[1] or 1))


def _decode_text_code(text_code: Element) -> str:
    return (text_code.text or "").replace("\\0020", " ")  # the standard's escape for a space


def _estimate_advance(character: str, size: float) -> float:
    return size if character >= "\u2e80" else size / 2


def _is_adjacent(previous: _Glyph, glyph: _Glyph, size: float) -> bool:
    return abs(glyph.y - previous.y) < size / 2 and -size / 2 < glyph.x - previous.x < 2.5 * size
