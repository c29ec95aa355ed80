"""The base of every screen that covers the main screen with one list and an optional prompt."""

from textual.app import ComposeResult

from tui.messages import t
from tui.ui.rendering.text import Line
from tui.ui.screens.base import BaseScreen
from tui.ui.widgets.line_view import RowList, TextView
from tui.ui.widgets.prompt import Prompt
from tui.ui.widgets.text_input import TextInput
from tui.workspace import Workspace

_QUIT_CONFIRMATION_SECONDS = 5


class ListScreen[Row](BaseScreen):
    KEY_SCOPE = ""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.table: RowList[Row] = RowList("table", self.format_row)
        self.prompt = Prompt()
        self._quit_requested_at = 0.0

    def compose(self) -> ComposeResult:
        yield TextView("heading", self.format_heading, auto_height=True)
        yield self.table
        yield TextView("detail", self.format_detail, auto_height=True)
        yield self.status_bar
        yield self.prompt
        yield self.key_hints

    def format_heading(self, width: int) -> list[Line]:
        raise NotImplementedError

    def format_row(self, row: Row, width: int) -> Line:
        raise NotImplementedError

    def format_detail(self, width: int) -> list[Line]:
        return []

    @property
    def key_scopes(self) -> list[str]:
        return ["prompt", "list"] if self.prompt.question else [self.KEY_SCOPE, "list", "page"]

    @property
    def action_handlers(self) -> list[object]:
        return [self, self.prompt, self.table]

    @property
    def active_input(self) -> TextInput | None:
        return self.prompt.text_input if self.prompt.question else None

    @property
    def active_list(self) -> RowList[Row]:
        return self.table

    def show_notice(self, text: str, style: str = "") -> None:
        """Show a loading error in place of the rows, and other notices in the status bar."""
        if style == "bad" and not self.table.rows and not self.table.empty_text:
            self.table.empty_text = text
        else:
            super().show_notice(text, style)

    def handle_text_edit(self, is_insertion: bool) -> None:
        self.prompt.invoke_change_callback()

    def close(self) -> None:
        """Pop this screen and any screen opened over it, such as the help screen."""
        while self in self.app.screen_stack:
            self.app.pop_screen()

    def on_unmount(self) -> None:
        """Release the rows, because Textual's reference cycles keep a closed screen alive."""
        self.table.set_rows([])

    def handle_back(self) -> None:
        if not self.jobs.cancel_jobs_showing_progress():
            self.close()

    def handle_quit(self) -> None:
        is_confirmed = self.current_key.time - self._quit_requested_at < _QUIT_CONFIRMATION_SECONDS
        if is_confirmed or not self.staging.plan.changes:
            self.app.exit()
        self._quit_requested_at = self.current_key.time
        self.show_notice(t("screen.quit_again"), "warn")
