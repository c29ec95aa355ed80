"""A screen of read-only text."""

from collections.abc import Callable

from tui.job import Job
from tui.ui.rendering.text import Line, wrap_text
from tui.ui.screens.list_screen import ListScreen
from tui.ui.screens.text_document import TextDocument
from tui.workspace import Workspace


class TextScreen(ListScreen[Line]):
    def __init__(self, workspace: Workspace, heading: str, read_text: Callable[[Job], str]) -> None:
        super().__init__(workspace)
        self._heading = heading
        self.document = TextDocument(self, read_text)

    def on_mount(self) -> None:
        self.document.start_loading_text()

    def on_resize(self) -> None:
        self.document.fill_list_with_wrapped_text()

    def format_heading(self, width: int) -> list[Line]:
        return wrap_text(self._heading, width, "bold")

    def format_row(self, row: Line, width: int) -> Line:
        return row
