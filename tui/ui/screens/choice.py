"""A screen for choosing one item of a list by typing part of it."""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial

from tui.filesystem.names import normalize_for_search
from tui.messages import t
from tui.ui.rendering.text import Line
from tui.ui.screens.list_screen import ListScreen
from tui.ui.widgets.prompt import Question
from tui.workspace import Workspace


class ChoiceScreen(ListScreen[str]):
    """A filtered list of `choices`.

    With `fetch_choices`, they come from a server, and the user may also enter an unlisted value.
    """

    def __init__(
        self,
        workspace: Workspace,
        heading: str,
        on_choose: Callable[[str], Awaitable[None] | None],
        choices: Sequence[str] = (),
        *,
        fetch_choices: Callable[[], Awaitable[Sequence[str]]] | None = None,
        format_choice: Callable[[str, int], Line] = lambda choice, _: [(choice, "")],
        get_search_text: Callable[[str], str] = str,
    ) -> None:
        super().__init__(workspace)
        self._heading = heading
        self._choose = on_choose
        self._choices = choices
        self._fetch_choices = fetch_choices
        self._format_choice = format_choice
        self._get_search_text = get_search_text
        self._filter_text = ""

    def on_mount(self) -> None:
        self.table.empty_text = t("pages.connecting" if self._fetch_choices else "pages.no_choice")
        self.prompt.show_question(
            Question(t("pages.find"), self._set_filter, on_change=self._set_filter)
        )
        self._set_filter("")
        if self._fetch_choices:
            self.jobs.spawn_worker(partial(self._load_choices, self._fetch_choices))

    async def _load_choices(self, fetch: Callable[[], Awaitable[Sequence[str]]]) -> None:
        try:
            self._choices = await fetch()
        finally:
            self.table.empty_text = t("pages.type_name")
        self._set_filter(self._filter_text)

    def _set_filter(self, text: str) -> None:
        self._filter_text, query = text.strip(), normalize_for_search(text)
        words = query.split()
        matches = [
            choice
            for choice in self._choices
            if all(word in normalize_for_search(self._get_search_text(choice)) for word in words)
        ]
        matches.sort(
            key=lambda choice: (
                choice != self._filter_text,
                query not in normalize_for_search(choice),
            )
        )
        if self._fetch_choices and self._filter_text and self._filter_text not in matches:
            matches.append(self._filter_text)
        self.table.set_rows(matches, 0)

    def format_heading(self, width: int) -> list[Line]:
        return [[(self._heading, "bold")]]

    def format_row(self, row: str, width: int) -> Line:
        return self._format_choice(row, width)

    async def handle_accept(self) -> None:
        if choice := self.table.current_row:
            self.close()
            if awaitable := self._choose(choice):
                await awaitable

    def handle_cancel(self) -> None:
        self.close()
