"""The trash screen: listing, restoring, and the UI's only permanent deletion."""

from tui.filesystem.entry import DIRECTORY
from tui.filesystem.names import normalize_for_search
from tui.history.trash import TrashItem
from tui.job import Job
from tui.messages import TidyError, t
from tui.messages.text import format_size
from tui.ui.rendering.text import Line, justify_line, truncate_middle
from tui.ui.screens.history_rows import format_timestamp
from tui.ui.screens.list_screen import ListScreen
from tui.ui.screens.main_protocol import MainScreenProtocol
from tui.ui.screens.multi_select import MultiSelect
from tui.ui.widgets.prompt import Question

_CONFIRMATION_WORDS = ("empty", "清空")


class TrashScreen(ListScreen[TrashItem]):
    KEY_SCOPE = "trash"

    def __init__(self, main_screen: MainScreenProtocol) -> None:
        super().__init__(main_screen.workspace)
        self._main_screen = main_screen
        self._totals_text = ""
        self._multi_select = MultiSelect[TrashItem](
            self,
            fetch_rows=self._fetch_rows,
            get_entry=lambda row: row.entry,
            get_search_text=lambda row: row.restore_path,
            empty_text=t("pages.no_trash"),
        )

    @property
    def action_handlers(self) -> list[object]:
        return [*super().action_handlers, self._multi_select]

    @property
    def _is_confirming_purge(self) -> bool:
        question = self.prompt.question
        return question is not None and question.on_submit == self._purge_if_confirmed

    def on_mount(self) -> None:
        self.jobs.spawn_worker(self._multi_select.load_rows)

    def on_unmount(self) -> None:
        self._multi_select.clear_rows_and_checked_entries()

    def _fetch_rows(self, job: Job) -> list[TrashItem]:
        items = self.staging.list_trash(job)
        file_count, size = sum(item.file_count for item in items), sum(item.size for item in items)
        self._totals_text = t("screen.n_files", n=file_count, size=format_size(size))
        return items

    def format_heading(self, width: int) -> list[Line]:
        return [[(t("keys.place_trash"), "bold"), (f"  {self._totals_text}", "dim")]]

    def format_row(self, row: TrashItem, width: int) -> Line:
        name = truncate_middle(
            row.restore_path + "/" * (row.entry.kind is DIRECTORY), max(10, width - 31)
        )
        right = [(f"{format_size(row.size)}  {format_timestamp(row.time)}", "dim")]
        return justify_line([*self._multi_select.format_checkbox(row), (name, "")], right, width)

    def format_idle_status_line(self, width: int) -> Line:
        if self._is_confirming_purge:
            return [(t("pages.for_good", what=self._totals_text), "bad bold")]
        return self._multi_select.format_checked_count()

    def paste_text(self, text: str) -> None:
        """Ignore a paste into the confirmation prompt, whose answer must be typed."""
        if not self._is_confirming_purge:
            super().paste_text(text)

    async def handle_restore(self) -> None:
        entries = self._multi_select.require_checked_or_current_entries()
        await self._main_screen.open_review(
            lambda job: self.staging.stage_trash_restore(entries, job)
        )

    def handle_back(self) -> None:
        if not self._multi_select.try_clear_filter():
            super().handle_back()

    def handle_empty(self) -> None:
        self._main_screen.require_idle_agent()
        if not self._multi_select.all_rows:
            raise TidyError("pages.no_trash")
        self.prompt.show_question(Question(t("pages.type_empty"), self._purge_if_confirmed))

    def _purge_if_confirmed(self, answer: str) -> None:
        def purge(job: Job) -> None:
            # Another process may have trashed more items since the list was loaded.
            if {item.entry for item in self.staging.list_trash(job)} - listed_entries:
                raise TidyError("pages.trash_changed")
            self.workspace.empty_trash(job)

        async def purge_and_reload() -> None:
            message = t("pages.emptied", what=self._totals_text)
            try:
                await self.jobs.run_in_thread(purge, t("pages.emptying"))
            finally:
                self._multi_select.checked_entries.clear()
                await self._multi_select.load_rows()
            self._main_screen.add_note(message, "good")
            self.show_notice(message, "good")

        listed_entries = {item.entry for item in self._multi_select.all_rows}
        if normalize_for_search(answer.strip()) in _CONFIRMATION_WORDS:
            self.jobs.spawn_worker(purge_and_reload)
        else:
            self.show_notice(t("pages.not_emptied"), "warn")
