"""A controller that shows wrapped text as the rows of a list screen."""

from collections.abc import Callable

from tui.job import Job
from tui.messages import t
from tui.ui.rendering.text import Line, wrap_text
from tui.ui.screens.list_screen import ListScreen


class TextDocument:
    def __init__(self, screen: ListScreen[Line], read_text: Callable[[Job], str]) -> None:
        self._screen = screen
        self._read_text = read_text
        self.text = ""

    def start_loading_text(self) -> None:
        async def load() -> None:
            self.text = await self._screen.jobs.run_in_thread(self._read_text, t("screen.working"))
            self.fill_list_with_wrapped_text()

        self._screen.jobs.spawn_worker(load, exclusive_group="text")

    def fill_list_with_wrapped_text(self) -> None:
        """Fill the list with the text, wrapped to the terminal's current width."""
        screen = self._screen

        async def fill_table() -> None:
            text, width = self.text, screen.app.size.width - 4
            screen.table.set_rows(await screen.jobs.run_in_thread(lambda _: wrap_text(text, width)))

        if self.text:
            screen.jobs.spawn_worker(fill_table, exclusive_group="lines")
