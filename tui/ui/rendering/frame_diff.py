"""Reduce terminal output by sending only the cells that changed.

Textual sends whole lines and repeats both colours for every text run. Scrolling by one page then
costs 2.5 KB, while the budget for a cursor move over a slow connection is 1 KB.

A line that contains an ambiguous-width character is sent whole, in reading order. The cursor is
repositioned after each such word, so a terminal's width for it cannot shift other cells.
"""

import re
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple
from unicodedata import normalize

from rich.cells import cell_len, split_graphemes
from textual.driver import Driver

from tui.ui.rendering.cell_width import has_unambiguous_width, sanitize_for_terminal

_CURSOR_MOVE_PATTERN = r"\x1b\[(\d+);(\d+)H"
_FRAME_PATTERN = re.compile(rf"(?={_CURSOR_MOVE_PATTERN})(?:[^\x00-\x1f]++|\n|\x1b\[[\d;]*[mH])*+")
_FRAME_TOKEN_PATTERN = re.compile(rf"{_CURSOR_MOVE_PATTERN}|\x1b\[([\d;]*)m|([^\x1b\n]+)")
_SGR_CODE_PATTERN = re.compile(r"[34]8;(?:2;\d+;\d+|5);\d+|\d+")
# Synchronized output: the terminal displays the enclosed frame atomically.
_SYNC_SEQUENCES = ("\x1b[?2026h", "\x1b[?2026l")
_CURSOR_HOME = "\x1b[1;1H"
_MAX_REWRITE_CELLS = 4  # rewriting up to this many cells is cheaper than a cursor move


class CellStyle(NamedTuple):
    background: str = "49"
    effects: tuple[str, ...] = ()
    foreground: str = "39"


class Cell(NamedTuple):
    text: str  # empty in the second cell of a wide character
    style: CellStyle
    has_unambiguous_width: bool = True  # all terminals assign the same width

    def is_equivalent_in_style(self, style: CellStyle) -> bool:
        """Return True if this cell would look the same in `style`.

        The foreground colour of a space is invisible unless it has an effect such as reverse or
        strikethrough.
        """
        cell_style = self.style
        if self.text != " " or cell_style.background != style.background:
            return cell_style == style
        return cell_style == style or {*cell_style.effects, *style.effects} <= {"1", "2"}


type Position = tuple[int, int]  # (row, column)


class TerminalBuffer:
    """Tracks the cells that the terminal is known to display."""

    def __init__(self) -> None:
        self.is_diff_enabled = False  # if True, unchanged cells are not sent again
        self.column_count = 80
        self._cells: dict[Position, Cell] = {}

    def update_and_diff_frame(self, data: str) -> str:
        """Return a shorter equivalent of `data` if it is a frame, otherwise `data` unchanged.

        A frame is styled text that starts and ends with a cursor move.
        """
        tokens = _FRAME_TOKEN_PATTERN.findall(data) if _FRAME_PATTERN.fullmatch(data) else []
        if not tokens or not tokens[-1][0]:
            if data not in _SYNC_SEQUENCES:
                self._cells.clear()
            return data
        # A frame that starts at the top-left cell may follow a resize, which invalidates the
        # buffer.
        force_redraw = not self.is_diff_enabled or data.startswith(_CURSOR_HOME)
        changed_cells: dict[Position, Cell] = {}
        y, x, style = 0, 0, CellStyle()
        run: list[Cell] = []
        for line, column, codes, text in tokens:
            if line:
                self._store_cells_and_record_changes(y, x, run, changed_cells, force_redraw)
                y, x, run = int(line), int(column), []
            elif text:
                _append_cells(run, text, style)
            else:
                style = _parse_sgr_codes(codes)
        ambiguous_rows = {
            line for (line, _), cell in self._cells.items() if not cell.has_unambiguous_width
        }
        full_redraw_rows = sorted(ambiguous_rows.intersection(line for line, _ in changed_cells))
        diff_cells = {
            position: cell
            for position, cell in changed_cells.items()
            if position[0] not in ambiguous_rows
        }
        encoded_cells = self._encode_changed_cells(diff_cells)
        encoded_rows = "".join(map(self._encode_full_row, full_redraw_rows))
        return f"{encoded_cells}{encoded_rows}\x1b[{y};{x}H"

    def _store_cells_and_record_changes(
        self,
        y: int,
        x: int,
        run: list[Cell],
        changed_cells: dict[Position, Cell],
        force_redraw: bool,
    ) -> None:
        if not run:
            return
        cells, end = self._cells, x + len(run)
        # Overwriting half of a wide character erases the other half.
        for boundary_column, erased_column in ((x, x - 1), (end, end)):
            if (old_cell := cells.get((y, boundary_column))) and not old_cell.text:
                del cells[y, boundary_column]
                cells.pop((y, erased_column), None)
        for cell_x, cell in enumerate(run, x):
            old_cell, cells[y, cell_x] = cells.get((y, cell_x)), cell
            if force_redraw or not (
                old_cell
                and old_cell.text == cell.text
                and old_cell.is_equivalent_in_style(cell.style)
            ):
                changed_cells[y, cell_x] = cell

    def _encode_full_row(self, y: int) -> str:
        """Encode all of row `y`, repositioning the cursor after each ambiguous-width word.

        A word rendered narrower than expected is padded with spaces; a wider one is partly
        overwritten.
        """
        row_cells = (self._cells.get((y, x)) for x in range(1, self.column_count + 1))
        output, previous_style, x, cursor_x = [], CellStyle(), 1, 0
        for group_key, group in groupby(
            row_cells, lambda cell: cell and Cell("", cell.style, cell.has_unambiguous_width)
        ):
            texts = [cell.text if cell else "" for cell in group]
            if group_key:
                style, is_unambiguous, cursor_move = (
                    group_key.style,
                    group_key.has_unambiguous_width,
                    f"\x1b[{y};{x}H",
                )
                padding = "" if is_unambiguous else " " * len(texts) + cursor_move
                output += [
                    _encode_style_change(previous_style, style),
                    cursor_move * (cursor_x != x),
                    padding,
                    *texts,
                ]
                previous_style, cursor_x = style, x + len(texts) if is_unambiguous else 0
            x += len(texts)
        return "".join(output) + "\x1b[0m"

    def _encode_changed_cells(self, changed_cells: dict[Position, Cell]) -> str:
        """Encode `changed_cells` grouped by style, because a style change costs more bytes than a
        cursor move.
        """
        positions_by_style: dict[CellStyle, list[Position]] = {}
        for position, cell in changed_cells.items():
            positions_by_style.setdefault(cell.style, []).append(position)
        output, previous_style, (y, x) = [], CellStyle(), (0, 0)
        for style in sorted(positions_by_style):
            output.append(_encode_style_change(previous_style, style))
            previous_style = style
            for position in positions_by_style[style]:
                if not (text := changed_cells[position].text):
                    continue
                if position != (y, x):
                    output.append(self._encode_cursor_move((y, x), position, style))
                output.append(text)
                y, x = position[0], position[1] + len(_split_into_cells(text, style))
        return "".join(output) + "\x1b[0m" * bool(output)

    def _encode_cursor_move(self, start: Position, end: Position, style: CellStyle) -> str:
        (y, x), (line, column) = start, end
        if y != line or x > column:
            return f"\x1b[{line};{column}H"
        if column - x <= _MAX_REWRITE_CELLS:
            gap_cells = [self._cells.get((y, cell_x)) for cell_x in range(x, column)]
            rewritable_texts = [
                c.text
                for c in gap_cells
                if c and " " <= c.text <= "~" and c.is_equivalent_in_style(style)
            ]
            if len(rewritable_texts) == len(gap_cells):
                return "".join(rewritable_texts)
        return f"\x1b[{column - x}C"


def _append_cells(run: list[Cell], text: str, style: CellStyle) -> None:
    """Append the cells of `text` to `run`. A style change may separate a base character from its
    combining mark, so these are rejoined.
    """
    text = sanitize_for_terminal(text)
    if run and text and not cell_len(text[0]):
        grapheme = run.pop()
        grapheme = grapheme if grapheme.text else run.pop()
        _, end, _ = split_graphemes(text)[0][0]
        run += _split_into_cells(grapheme.text + text[:end], grapheme.style)
    run += _split_into_cells(text, style)


@lru_cache(maxsize=1024)
def _split_into_cells(text: str, style: CellStyle) -> list[Cell]:
    cells = []
    for start, end, width in split_graphemes(text)[0]:
        grapheme = normalize("NFC", text[start:end])
        is_unambiguous = has_unambiguous_width(grapheme)
        cells += [Cell(grapheme, style, is_unambiguous), Cell("", style, is_unambiguous)][:width]
    return cells


@lru_cache(maxsize=256)
def _parse_sgr_codes(codes: str) -> CellStyle:
    """Parse the SGR parameters in `codes`. Textual resets the style after each run, so no earlier
    state applies.
    """
    style = CellStyle()
    for code in _SGR_CODE_PATTERN.findall(codes):
        if len(code) > 1 and code.startswith(("4", "10")):
            style = style._replace(background=code)
        elif len(code) > 1 and code.startswith(("3", "9")):
            style = style._replace(foreground=code)
        elif code != "0":
            style = style._replace(effects=(*style.effects, code))
    return style


def _encode_style_change(old: CellStyle, new: CellStyle) -> str:
    needs_reset = not set(old.effects) <= set(new.effects)
    active_codes = (
        (*old.effects, old.foreground, old.background) if not needs_reset else ("39", "49")
    )
    codes = ["0"] * needs_reset + [
        c for c in (*new.effects, new.foreground, new.background) if c not in active_codes
    ]
    return f"\x1b[{';'.join(codes)}m" if codes else ""


def create_diffing_driver(
    driver_class: type[Driver], terminal_buffer: TerminalBuffer
) -> type[Driver]:
    class DiffingDriver(driver_class):  # type: ignore[valid-type, misc]
        def write(self, data: str) -> None:
            super().write(terminal_buffer.update_and_diff_frame(data))

    return DiffingDriver
