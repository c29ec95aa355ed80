"""The activity log: requests, replies, tool calls and their results."""

from tui.messages import t
from tui.ui.rendering.text import wrap_text
from tui.ui.screens.main.activity_items import (
    CallbackItem,
    LogItem,
    LogRow,
    SuggestionHeadingItem,
    SuggestionItem,
)
from tui.ui.widgets.line_view import RenderedLine, RowList

_MAX_ITEM_COUNT = 1000


class ActivityLog(RowList[LogRow]):
    """A log that scrolls to its end, unless the user has moved the cursor off the last row."""

    def __init__(self) -> None:
        super().__init__("activity", lambda row, _: row.line)
        self.items: list[LogItem] = []
        self._width = 0
        self._is_stale = True
        self._start_item: LogItem | None = None

    def add_item(self, item: LogItem) -> None:
        self.items.append(item)
        del self.items[:-_MAX_ITEM_COUNT]
        self._is_stale = True

    def add_note(self, text: str, style: str = "", hint: str = "") -> None:
        self.add_item(CallbackItem(lambda width: [[], *wrap_text(text, width, style)]))
        self.add_item(LogItem(hint, "dim"))
        self.scroll_to_last_row()

    def scroll_to_last_row(self) -> None:
        self._start_item = None
        self.move_cursor(len(self.rows))

    def schedule_scroll_to_item(self, item: LogItem) -> None:
        """Start the next draw at `item` if the content from there on is taller than the pane."""
        self._start_item = item

    def move_item_to_end(self, item: LogItem) -> None:
        self.items = [other for other in self.items if other is not item]
        self.add_item(item)

    def remove_suggestions(self) -> None:
        self.items = [
            item
            for item in self.items
            if not isinstance(item, SuggestionItem | SuggestionHeadingItem)
        ]

    def invalidate_items(self, *items: LogItem) -> None:
        for item in items:
            item.cached_rows = None
        self._is_stale = True

    def scroll_rows(self, row_delta: int) -> None:
        super().scroll_rows(row_delta)
        if not self.is_active:
            self.move_cursor(self.top_index + self.size.height - 1)

    def draw_lines(self, width: int, height: int) -> list[RenderedLine]:
        self.set_title(t("screen.activity"))
        if width != self._width:
            self._width = width
            self.invalidate_items(*self.items)
        is_at_end = self.cursor >= len(self.rows) - 1
        if self._is_stale:
            self._is_stale = False
            rows: list[LogRow] = []
            for item in self.items:
                if item.cached_rows is None:
                    item.cached_rows = [LogRow(item, line) for line in item.format_lines(width - 2)]
                rows += item.cached_rows
            self.set_rows(rows, len(rows) if is_at_end else None)
        start_item, self._start_item = self._start_item, None
        if is_at_end:
            start_indexes = (
                index for index, row in enumerate(self.rows) if row.item is start_item and row.line
            )
            self.top_index = next(start_indexes, len(self.rows)) if start_item else len(self.rows)
            self.move_cursor(self.top_index + height - 1)
        lines = super().draw_lines(width, height)
        hidden_row_count = len(self.rows) - self.top_index - height
        self.set_subtitle(
            t("screen.more_below", n=hidden_row_count) if hidden_row_count > 0 else ""
        )
        return lines
