"""A controller for a filterable list of files with checkboxes, to undo or to restore."""

from collections.abc import Callable

from tui.filesystem.entry import Entry
from tui.filesystem.names import normalize_for_search
from tui.job import Job
from tui.messages import TidyError, t
from tui.ui.rendering.text import Line
from tui.ui.screens.list_screen import ListScreen
from tui.ui.widgets.prompt import Question


class MultiSelect[Row]:
    """The rows, filter and checked entries of `screen`.

    `get_entry` returns None for a row whose file no longer exists.
    """

    def __init__(
        self,
        screen: ListScreen[Row],
        *,
        fetch_rows: Callable[[Job], list[Row]],
        get_entry: Callable[[Row], Entry | None],
        get_search_text: Callable[[Row], str],
        empty_text: str,
    ) -> None:
        self._screen = screen
        self._table = screen.table
        self._fetch_rows = fetch_rows
        self._get_entry = get_entry
        self._get_search_text = get_search_text
        self._empty_text = empty_text
        self.all_rows: list[Row] = []
        self.checked_entries: dict[Entry, None] = {}  # an ordered set
        self._filter_text = ""

    async def load_rows(self) -> None:
        self.all_rows = await self._screen.jobs.run_in_thread(self._fetch_rows, t("screen.listing"))
        self._apply_filter()

    def clear_rows_and_checked_entries(self) -> None:
        self.all_rows, self.checked_entries = [], {}

    def require_checked_or_current_entries(self) -> list[Entry]:
        """Return the checked entries, or the entry under the cursor if none is checked."""
        return list(self.checked_entries) or [self._require_current_entry()]

    def _require_current_entry(self) -> Entry:
        if (entry := self._get_entry(self._table.require_current_row())) is None:
            raise TidyError("review.not_there")
        return entry

    def format_checkbox(self, row: Row) -> Line:
        is_checked = self._get_entry(row) in self.checked_entries
        return [("[x] ", "accent") if is_checked else ("[ ] ", "dim")]

    def format_checked_count(self) -> Line:
        count = len(self.checked_entries)
        return [(t("screen.marked", n=count), "accent")] if count else []

    def try_clear_filter(self) -> bool:
        """Clear the filter unless a visible job is running. Return True if it was cleared."""
        if not self._filter_text or self._screen.progress:
            return False
        self._set_filter("")
        return True

    def _set_filter(self, text: str) -> None:
        if text.strip() != self._filter_text:
            self._filter_text = text.strip()
            self._apply_filter()

    def _apply_filter(self) -> None:
        async def fill_table() -> None:
            query = normalize_for_search(self._filter_text)
            rows = await self._screen.jobs.run_in_thread(
                lambda _: [
                    r
                    for r in self.all_rows
                    if query in normalize_for_search(self._get_search_text(r))
                ]
            )
            self._table.empty_text = t("review.no_match") if self.all_rows else self._empty_text
            self._table.set_title(f'"{self._filter_text}"' if self._filter_text else "")
            self._table.set_rows(rows, 0)

        self._screen.jobs.spawn_worker(fill_table, exclusive_group="rows")

    def handle_pick(self) -> None:
        entry = self._require_current_entry()
        if entry in self.checked_entries:
            del self.checked_entries[entry]
        else:
            self.checked_entries[entry] = None
        self._table.handle_down()

    def handle_pick_all(self) -> None:
        visible_entries = dict.fromkeys(filter(None, map(self._get_entry, self._table.rows)))
        are_all_checked = visible_entries.keys() <= self.checked_entries.keys()
        self.checked_entries = {} if are_all_checked else self.checked_entries | visible_entries

    def handle_narrow(self) -> None:
        self._screen.prompt.show_question(
            Question(t("review.filter"), self._set_filter, self._filter_text, self._set_filter)
        )
