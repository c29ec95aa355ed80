"""Line API widgets that format only the visible lines and repaint only those that changed."""

from collections.abc import Callable, Sequence
from itertools import zip_longest
from typing import NamedTuple

from rich.segment import Segment
from textual import events
from textual.content import Content
from textual.geometry import Region, Size
from textual.strip import Strip
from textual.widget import Widget

from tui.messages import TidyError
from tui.ui.rendering.cell_width import sanitize_for_terminal
from tui.ui.rendering.text import Line, clip_line, measure_width, wrap_text
from tui.ui.rendering.themes import resolve_style


class RenderedLine(NamedTuple):
    line: Line
    is_selected: bool = False
    has_scrollbar_thumb: bool = False


_BLANK_LINE = RenderedLine([])
_PAGE_OVERLAP_ROWS = 2  # rows that stay visible when the cursor scrolls by a page


class LineView(Widget):
    ALLOW_SELECT = False

    def __init__(self, id: str) -> None:
        super().__init__(id=id)
        self.rendered_lines: list[RenderedLine] = []
        self._rendered_size = Size()
        self._title_text = self._subtitle_text = ""

    def draw_lines(self, width: int, height: int) -> list[RenderedLine]:
        raise NotImplementedError

    def set_title(self, text: str) -> None:
        if text != self._title_text:
            self._title_text = text
            self.border_title = Content(sanitize_for_terminal(text))

    def set_subtitle(self, text: str) -> None:
        if text != self._subtitle_text:
            self._subtitle_text = text
            self.border_subtitle = Content(text)

    def redraw(self) -> None:
        width, height = self._rendered_size = self.size
        previous_lines, self.rendered_lines = (
            self.rendered_lines,
            self.draw_lines(width, height) if width else [],
        )
        for y, (old, new) in enumerate(
            zip_longest(previous_lines, self.rendered_lines, fillvalue=_BLANK_LINE)
        ):
            if old != new:
                needs_full_width = (
                    old.is_selected
                    or new.is_selected
                    or old.has_scrollbar_thumb != new.has_scrollbar_thumb
                )
                dirty_width = (
                    width
                    if needs_full_width
                    else max(measure_width(old.line), measure_width(new.line))
                )
                self.refresh(Region(0, y, min(dirty_width, width), 1))

    def render_lines(self, crop: Region) -> list[Strip]:
        # Done here because the Resize event arrives only after a frame has been painted.
        if self.size != self._rendered_size:
            self._rendered_size = self.size
            self.rendered_lines = self.draw_lines(*self.size) if self.size.width > 0 else []
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        line, is_selected, has_scrollbar_thumb = (
            self.rendered_lines[y] if y < len(self.rendered_lines) else _BLANK_LINE
        )
        theme, width = self.app.theme, self.size.width - has_scrollbar_thumb
        line = clip_line(line, width)
        line.append((" " * (width - measure_width(line)), ""))
        segments: list[Segment] = []
        for text, style_name in line:
            style = resolve_style(theme, style_name, is_selected)
            # Spaces reuse the preceding style, which saves an escape sequence each time.
            if (
                segments
                and not text.strip()
                and not (previous_style := segments[-1].style or style).strike
            ):
                style = previous_style
            segments.append(Segment(text, style))
        if has_scrollbar_thumb:
            segments.append(Segment("┃", resolve_style(theme, "edge", False)))
        return Strip(Segment.simplify(segments), self.size.width)


class TextView(LineView):
    """A view of the lines that `format_lines` returns for the current width."""

    def __init__(
        self, id: str, format_lines: Callable[[int], Sequence[Line]], *, auto_height: bool = False
    ) -> None:
        super().__init__(id)
        self._format_lines = format_lines
        self._auto_height = auto_height

    def draw_lines(self, width: int, height: int) -> list[RenderedLine]:
        lines = self._format_lines(width)
        if self._auto_height and max(1, len(lines)) != height:
            self.styles.height = max(1, len(lines))
        return [RenderedLine(line) for line in lines]


class RowList[Row](LineView):
    """A scrollable list with a cursor."""

    def __init__(self, id: str, format_row: Callable[[Row, int], Line]) -> None:
        super().__init__(id)
        self.rows: Sequence[Row] = []
        self.cursor = self.top_index = 0
        self.is_active = True
        self.empty_text = ""  # shown when there are no rows
        self._format_row = format_row

    @property
    def current_row(self) -> Row | None:
        return self.rows[self.cursor] if self.rows else None

    def set_rows(self, rows: Sequence[Row], cursor: int | None = None) -> None:
        self.rows = rows
        self.move_cursor(self.cursor if cursor is None else cursor)

    def require_current_row(self) -> Row:
        """Return the row under the cursor. Raise `TidyError` if the list is empty."""
        if (row := self.current_row) is None:
            raise TidyError("screen.nothing_selected")
        return row

    def move_cursor(self, cursor: int) -> None:
        self.cursor = max(0, min(cursor, len(self.rows) - 1))

    def draw_lines(self, width: int, height: int) -> list[RenderedLine]:
        row_count = len(self.rows)
        if not row_count:
            return [
                RenderedLine([(" ", ""), *line])
                for line in wrap_text(self.empty_text, width - 2, "dim")
            ]
        # Scrolling by a page instead of a line keeps most cursor moves cheap on a slow connection.
        overlap = min(_PAGE_OVERLAP_ROWS, height // 2)
        if self.cursor == self.top_index + height:
            self.top_index = self.cursor - overlap
        elif self.cursor == self.top_index - 1:
            self.top_index = self.cursor + overlap - height + 1
        elif not self.top_index <= self.cursor < self.top_index + height:
            self.top_index = self.cursor - height // 2
        self.top_index = top_index = max(0, min(self.top_index, row_count - height))
        thumb_height = max(1, height * height // row_count)
        thumb_start = (
            top_index * (height - thumb_height) // (row_count - height)
            if row_count > height
            else height
        )
        lines = []
        for y, row in enumerate(self.rows[top_index : top_index + height]):
            is_selected = self.is_active and top_index + y == self.cursor
            gutter = ("▌", "accent") if is_selected else (" ", "")
            line = [gutter, *self._format_row(row, width - 2)]
            lines.append(
                RenderedLine(line, is_selected, thumb_start <= y < thumb_start + thumb_height)
            )
        return lines

    def move_cursor_to_pointer(self, event: events.MouseEvent) -> bool:
        """Move the cursor to the row under the pointer. Return False if there is no row there."""
        offset = event.get_content_offset(self)
        if offset is None or self.top_index + offset.y >= len(self.rows):
            return False
        self.move_cursor(self.top_index + offset.y)
        return True

    def scroll_rows(self, row_delta: int) -> None:
        height = self.size.height
        self.top_index = max(0, min(self.top_index + row_delta, len(self.rows) - height))
        self.move_cursor(max(self.top_index, min(self.cursor, self.top_index + height - 1)))

    def handle_up(self) -> None:
        self.move_cursor(self.cursor - 1)

    def handle_down(self) -> None:
        self.move_cursor(self.cursor + 1)

    def handle_page_up(self) -> None:
        self.move_cursor(self.cursor - self.size.height)

    def handle_page_down(self) -> None:
        self.move_cursor(self.cursor + self.size.height)

    def handle_first(self) -> None:
        self.move_cursor(0)

    def handle_last(self) -> None:
        self.move_cursor(len(self.rows))
