"""The positioned text of a PDF page's text layer."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from pypdfium2 import raw

from tui.content.layout import PAGE_WIDTH, TextBox, group_into_rows

_MAX_CHARS = 30_000  # of one page
_DIRECTION_SAMPLE_COUNT = 50
# Gaps, as fractions of the line's height.
_MIN_SPACE_GAP = 0.15
_MIN_COLUMN_GAP = 0.8


def extract_text_boxes(page: Any, page_index: int) -> list[TextBox]:
    """Return the runs of text of `page`, joined along each line and split at column gaps."""
    boxes: list[TextBox] = []
    for row in group_into_rows(_iter_words(page, page_index)):
        boxes.append(row[0])
        for word in row[1:]:
            run = boxes[-1]
            gap = (word.left - run.right) / max(min(run.height, word.height), 1)
            if -_MIN_COLUMN_GAP < gap < _MIN_COLUMN_GAP:
                has_space = gap > _MIN_SPACE_GAP and not run.text.endswith(" ")
                boxes[-1] = _join_boxes(run, word, " " * has_space)
            else:
                boxes.append(word)
    return [box._replace(text=box.text.strip()) for box in boxes]


def _iter_words(page: Any, page_index: int) -> Iterator[TextBox]:
    """Yield runs of adjacent characters. One that a space follows ends with that space."""
    word = None
    for box in _iter_characters(page, page_index):
        if box.text == " ":
            if word:
                yield word._replace(text=word.text + " ")
            word = None
        elif word and _is_adjacent(word, box):
            word = _join_boxes(word, box, "")
        else:
            if word:
                yield word
            word = box
    if word:
        yield word


def _is_adjacent(word: TextBox, character: TextBox) -> bool:
    """The characters of a ligature share one box, so `character` may overlap `word`."""
    tolerance = min(word.height, character.height) / 2
    is_on_line = abs(character.bottom - word.bottom) <= tolerance
    return is_on_line and -2 * tolerance <= character.left - word.right <= tolerance


def _join_boxes(first: TextBox, second: TextBox, separator: str) -> TextBox:
    return TextBox(
        first.text + separator + second.text,
        first.page_index,
        min(first.left, second.left),
        min(first.top, second.top),
        max(first.right, second.right),
        max(first.bottom, second.bottom),
    )


def _iter_characters(page: Any, page_index: int) -> Iterator[TextBox]:
    """Yield the characters inside the crop box, on a page turned so that most are upright."""
    text_page = page.get_textpage()
    char_count = min(text_page.count_chars(), _MAX_CHARS)
    rotation = _find_text_direction(text_page, char_count).conjugate()

    def rotate_rectangle(left: float, bottom: float, right: float, top: float) -> list[float]:
        """Return the left, top, right and bottom edges, with the y axis pointing down."""
        start, end = complex(left, bottom) * rotation, complex(right, top) * rotation
        (x0, x1), (y0, y1) = sorted((start.real, end.real)), sorted((-start.imag, -end.imag))
        return [x0, y0, x1, y1]

    page_left, page_top, page_right, page_bottom = rotate_rectangle(*page.get_bbox())
    scale, rectangle = PAGE_WIDTH / max(page_right - page_left, 1), raw.FS_RECTF()
    for index in range(char_count):
        code_point = raw.FPDFText_GetUnicode(text_page.raw, index)
        character = "-" if code_point == 2 else chr(min(code_point, 0x10FFFF))  # 2 ends a line
        if character.isspace():
            # PDFium generates spaces and line breaks in content order, which may not be visual.
            if raw.FPDFText_IsGenerated(text_page.raw, index) != 1 or character == " ":
                yield TextBox(" ", page_index, 0, 0, 0, 0)
        elif character.isprintable() and raw.FPDFText_GetLooseCharBox(
            text_page.raw, index, rectangle
        ):
            left, top, right, bottom = rotate_rectangle(
                rectangle.left, rectangle.bottom, rectangle.right, rectangle.top
            )
            if right > page_left and left < page_right and bottom > page_top and top < page_bottom:
                edges = (left - page_left, top - page_top, right - page_left, bottom - page_top)
                yield TextBox(character, page_index, *(round(edge * scale) for edge in edges))


def _find_text_direction(text_page: Any, char_count: int) -> complex:
    """Return the commonest direction of the baseline in page space: 1, 1j, -1 or -1j."""
    counts, matrix = Counter[complex](), raw.FS_MATRIX()
    for index in range(0, char_count, char_count // _DIRECTION_SAMPLE_COUNT + 1):
        is_generated = raw.FPDFText_IsGenerated(text_page, index) == 1
        if not is_generated and raw.FPDFText_GetMatrix(text_page, index, matrix):
            baseline = complex(matrix.a, matrix.b) * raw.FPDFText_GetFontSize(text_page, index)
            counts[min((1, 1j, -1, -1j), key=lambda axis: abs(baseline - axis))] += 1
    return max(counts, key=counts.__getitem__, default=1 + 0j)
