"""The main screen's panes: which one is active, and the keys that involve several of them."""

from typing import Any, Literal

from textual.containers import Vertical

from tui.messages import TidyError, t
from tui.ui.screens.base import BaseScreen
from tui.ui.screens.main.activity_items import ReasoningItem, SuggestionItem, ToolCallItem
from tui.ui.screens.main.activity_log import ActivityLog
from tui.ui.screens.main.chat_input import ChatInput
from tui.ui.screens.main.file_tree import FileTree
from tui.ui.screens.main.preview import Preview
from tui.ui.widgets.line_view import RowList

type Pane = Literal["chat", "tree", "log"]  # also the names of their keymap scopes
_TAB_ORDER: tuple[Pane, ...] = ("chat", "tree", "log")
_FILTER_PREFIX = "/filter "


class PaneLayout:
    def __init__(self, screen: BaseScreen) -> None:
        self._screen = screen
        self.file_tree = FileTree(screen.staging, screen.jobs)
        self.activity_log = ActivityLog()
        self.chat_input = ChatInput(screen.staging.snapshot.root)
        preview = Preview(screen.staging, screen.jobs, self.file_tree)
        self.side_column = Vertical(self.activity_log, preview, id="side")
        self.active_pane: Pane = "chat"
        self.activity_log.set_title(t("screen.activity"))
        self.file_tree.is_active = self.activity_log.is_active = False

    @property
    def active_list(self) -> RowList[Any]:
        return self.file_tree if self.active_pane == "tree" else self.activity_log

    def update_responsive_css_classes(self) -> None:
        screen = self._screen
        screen.set_class(screen.app.size.width < 70, "-narrow")
        screen.set_class(screen.app.size.width >= 120, "-wide")
        screen.set_class(screen.has_class("-narrow") and self.active_pane == "tree", "-tree")

    def activate_pane(self, pane: Pane) -> None:
        self.active_pane = pane
        for row_list, name in ((self.file_tree, "tree"), (self.activity_log, "log")):
            row_list.is_active = pane == name
            row_list.set_class(row_list.is_active, "-active")
        self.update_responsive_css_classes()
        self._screen.set_focus(self.chat_input if pane == "chat" else None)

    def set_chat_text_and_focus(self, text: str) -> None:
        self.chat_input.set_text(text)
        self.activate_pane("chat")

    def handle_text_edit(self, is_insertion: bool) -> None:
        if is_insertion and self.active_pane != "chat":
            self.activate_pane("chat")
        if self.chat_input.value.startswith(_FILTER_PREFIX):
            self.file_tree.set_filter(self.chat_input.value.removeprefix(_FILTER_PREFIX))

    def _cycle_pane(self, step: int) -> None:
        index = _TAB_ORDER.index(self.active_pane) + step
        self.activate_pane(_TAB_ORDER[index % len(_TAB_ORDER)])

    def handle_next_pane(self) -> None:
        if not (self.active_pane == "chat" and self.chat_input.insert_next_completion()):
            self._cycle_pane(1)

    def handle_previous_pane(self) -> None:
        self._cycle_pane(-1)

    def handle_page_up(self) -> None:
        if self.active_pane == "chat":
            self.activity_log.scroll_rows(2 - self.activity_log.size.height)
        else:
            self.active_list.handle_page_up()

    def handle_page_down(self) -> None:
        if self.active_pane == "chat":
            self.activity_log.scroll_rows(self.activity_log.size.height - 2)
        else:
            self.active_list.handle_page_down()

    def handle_filter_tree(self, text: str | None = None) -> None:
        if text is not None:
            self.file_tree.set_filter(text)
            self.activate_pane("tree")
        elif self.chat_input.value and not self.chat_input.value.startswith(_FILTER_PREFIX):
            raise TidyError("screen.chat_in_use")
        else:
            self.set_chat_text_and_focus(_FILTER_PREFIX + self.file_tree.view.filter_text)

    def handle_expand(self) -> None:
        log = self.activity_log
        item = log.current_row.item if log.current_row else None
        if isinstance(item, SuggestionItem):
            self.set_chat_text_and_focus(item.text)
        elif isinstance(item, ToolCallItem | ReasoningItem):
            item.is_expanded = not item.is_expanded
            log.move_cursor(next(index for index, row in enumerate(log.rows) if row.item is item))
            log.invalidate_items(item)
        else:
            raise TidyError("screen.nothing_to_expand")
