"""A document as rows of cells, from its layout or else from its plain text."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import groupby
from typing import NamedTuple
from unicodedata import normalize

from tui.content.layout import TextBox, decode_layout, group_into_rows
from tui.content.metadata import ExtractedContent

# These limits bound the time that any text can take. Of a longer document, both ends are kept.
MAX_ROW_COUNT = 400
MAX_ROW_CHARS = 300
MAX_CELLS_PER_ROW = 24
MAX_NEIGHBOR_DISTANCE = 3  # in rows
_MAX_TEXT_CHARS = 30_000
_CHARACTER_WIDTH = 10  # of plain text, in layout units
_LINE_HEIGHT = 16
_PLAIN_CELL = re.compile(r"[^\s|]+(?: [^\s|]+)*")
_TABLE_HEADING = re.compile(r"[^\d\s][^\d\t]{1,24}(?:\d\d? ?%\)?)?")
_TABLE_VALUE = re.compile(
    r"[^\s:]{0,8}\d(?: (?=\d{3}))?[^\s:]{0,16}(?: [€A-Z]{1,3})?"
    r"|(?:\d\d? \w{3,9}|\w{3,9} \d\d?,) \d{4}"
)
_SPACE_BETWEEN_CJK = re.compile(r"(?<![\u4e00-\u9fff]{2})(?<=[\u4e00-\u9fff]) (?=[\u4e00-\u9fff])")
_CHARACTER_REPLACEMENTS = str.maketrans("’‘´−–—‐\u200b", "'''---- ")


class Cell(NamedTuple):
    text: str
    row_index: int
    start: int  # the index of `text` in the text of its row
    box: TextBox

    @property
    def end(self) -> int:
        return self.start + len(self.text)


class Row(NamedTuple):
    text: str  # the cells, separated by two spaces
    cells: list[Cell]

    def get_cell_at(self, index: int) -> Cell:
        return next((cell for cell in self.cells if index < cell.end), self.cells[-1])


class Page:
    """The rows of all pages of a document, in reading order."""

    def __init__(self, content: ExtractedContent, max_row_count: int = MAX_ROW_COUNT) -> None:
        box_rows = [_join_words(row) for row in group_into_rows(decode_layout(content.layout))]
        self.has_layout = bool(box_rows)
        box_rows = box_rows or list(_split_plain_text(content.text[:_MAX_TEXT_CHARS]))
        self.is_complete = len(box_rows) <= max_row_count and not content.is_truncated
        del box_rows[max_row_count // 2 : -max_row_count // 2]
        self.rows: list[Row] = []
        for boxes in box_rows:
            if (row := _build_row(boxes, len(self.rows))).cells:
                self.rows.append(row)

    @cached_property
    def text(self) -> str:
        return "\n".join(row.text for row in self.rows)

    def iter_cells(self) -> Iterator[Cell]:
        return (cell for row in self.rows for cell in row.cells)

    def get_next_cell(self, cell: Cell) -> Cell | None:
        """Return the cell to the right of `cell`."""
        return next((c for c in self.rows[cell.row_index].cells if c.start > cell.start), None)

    def find_cell_above(self, cell: Cell) -> Cell | None:
        return self._find_vertical_neighbor(cell, step=-1, max_gap_lines=2)

    def iter_cells_below(self, cell: Cell, max_count: int) -> Iterator[Cell]:
        """Yield the cells of the block that continues under `cell`."""
        for _ in range(max_count):
            if not (below := self._find_vertical_neighbor(cell, step=1, max_gap_lines=2.5)):
                return
            yield (cell := below)

    def _find_vertical_neighbor(self, cell: Cell, step: int, max_gap_lines: float) -> Cell | None:
        own_cells, box = self.rows[cell.row_index].cells, cell.box
        for distance in range(1, MAX_NEIGHBOR_DISTANCE + 1):
            index = cell.row_index + distance * step
            if not 0 <= index < len(self.rows):
                break
            cells = self.rows[index].cells
            if not self.has_layout and distance == 1 and len(cells) == len(own_cells):
                neighbor = cells[own_cells.index(cell)]  # plain-text tables are rarely aligned
            else:
                neighbor = max(cells, key=lambda other: _measure_overlap(box, other.box))
                if _measure_overlap(box, neighbor.box) <= 0:
                    continue
            other = neighbor.box
            gap = max(box.top, other.top) - min(box.bottom, other.bottom)
            is_near = gap <= max_gap_lines * max(box.height, other.height)
            return neighbor if is_near and other.page_index == box.page_index else None
        return None


def _measure_overlap(first: TextBox, second: TextBox) -> int:
    return min(first.right, second.right) - max(first.left, second.left)


def _join_words(row: list[TextBox]) -> list[TextBox]:
    """Merge the boxes that are no further apart than the words of one phrase."""
    joined = row[:1]
    for box in row[1:MAX_ROW_CHARS]:
        last = joined[-1]
        height = max(last.height, box.height)
        if -0.5 * height < box.left - last.right < 0.6 * height:
            top, bottom = min(last.top, box.top), max(last.bottom, box.bottom)
            text = f"{last.text} {box.text}"
            joined[-1] = TextBox(text, box.page_index, last.left, top, box.right, bottom)
        else:
            joined.append(box)
    return joined


def _split_plain_text(text: str) -> Iterator[list[TextBox]]:
    for line_index, line in enumerate(_rebuild_tables(text.splitlines())):
        top = line_index * _LINE_HEIGHT
        line = line[:MAX_ROW_CHARS].replace("**", "").replace("\xa0", " ").replace("\u202f", " ")
        if boxes := [
            TextBox(cell[0], 0, left, top, right, top + _LINE_HEIGHT)
            for cell in _PLAIN_CELL.finditer(line)
            for left, right in [(cell.start() * _CHARACTER_WIDTH, cell.end() * _CHARACTER_WIDTH)]
        ]:
            yield boxes


def _rebuild_tables(lines: list[str]) -> list[str]:
    """Join the cells of a table that has one cell a line: some headings, then as many values."""
    result: list[str] = []
    for is_value, group in groupby(lines, key=lambda line: bool(_TABLE_VALUE.fullmatch(line))):
        run = list(group)
        headings = result[-len(run) :]
        has_headings = len(headings) == len(run) and all(map(_TABLE_HEADING.fullmatch, headings))
        if is_value and has_headings and 2 <= len(run) <= 6:
            result[-len(run) :] = ["  ".join(headings), "  ".join(run)]
        else:
            result += run
    return result


def _normalize_cell_text(text: str) -> str:
    if text.isascii():
        return " ".join(text.split())
    text = normalize("NFKC", text.translate(_CHARACTER_REPLACEMENTS))
    return _SPACE_BETWEEN_CJK.sub("", " ".join(text.split()))


def _build_row(boxes: list[TextBox], row_index: int) -> Row:
    cells = []
    start = 0
    for box in boxes[:MAX_CELLS_PER_ROW]:
        if text := _normalize_cell_text(box.text[:MAX_ROW_CHARS])[: max(MAX_ROW_CHARS - start, 0)]:
            cells.append(Cell(text, row_index, start, box))
            start += len(text) + 2
    return Row("  ".join(cell.text for cell in cells), cells)
