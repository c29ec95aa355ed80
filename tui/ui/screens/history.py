"""The history screens: past operations, a search by file name, and the files of one operation."""

from functools import partial

from tui.filesystem.entry import Entry
from tui.history import queries
from tui.history.journal import Operation
from tui.history.queries import FileLocation
from tui.history.replay import MovedFile
from tui.job import Job
from tui.messages import t
from tui.plan.formatting import format_counts
from tui.ui.rendering.text import Line, justify_line, measure_width, truncate_middle, wrap_text
from tui.ui.screens.history_rows import (
    PathPair,
    find_trashed_path_pairs,
    format_path_change,
    format_timestamp,
)
from tui.ui.screens.list_screen import ListScreen
from tui.ui.screens.main_protocol import MainScreenProtocol
from tui.ui.screens.multi_select import MultiSelect
from tui.ui.screens.review.rows import format_path_hiding_trash_layout
from tui.ui.widgets.prompt import Question


def _filter_by_path(path: str, entries: list[Entry]) -> list[Entry]:
    return [entry for entry in entries if entry.path == path]


class HistoryScreen(ListScreen[Operation | FileLocation]):
    KEY_SCOPE = "history"

    def __init__(self, main_screen: MainScreenProtocol, search_text: str) -> None:
        super().__init__(main_screen.workspace)
        self._main_screen = main_screen
        self._search_text = search_text
        self._operation_states: dict[int, str] = {}
        self._trashed_pairs: set[PathPair] = set()

    def on_mount(self) -> None:
        self._start_loading_matching_rows(self._search_text)

    def _start_loading_matching_rows(self, text: str) -> None:
        def fetch_rows(job: Job) -> list[Operation] | list[FileLocation]:
            operations = self.staging.journal.list_operations()
            self._operation_states = queries.compute_display_states(operations)
            if not search_text:
                return operations[::-1]
            if matches := queries.find_file_locations(self.staging.journal, search_text, job):
                self._trashed_pairs = find_trashed_path_pairs(self.staging.journal, 1, job)
            return matches

        async def load_rows() -> None:
            self.table.set_rows(await self.jobs.run_in_thread(fetch_rows, t("screen.listing")), 0)
            self.table.empty_text = t("pages.never_moved" if search_text else "pages.no_history")
            self.table.set_title(f'"{search_text}"' if search_text else "")

        self._search_text = search_text = text.strip()
        self.jobs.spawn_worker(load_rows, exclusive_group="rows")

    def format_heading(self, width: int) -> list[Line]:
        return [[(t("keys.place_history"), "bold")]]

    def format_row(self, row: Operation | FileLocation, width: int) -> Line:
        number_span = (f"{row.number:>3}  ", "accent")
        if isinstance(row, FileLocation):
            return [number_span, *format_path_change(row, self._trashed_pairs, width - 5)]
        state = self._operation_states.get(row.number, "done")
        left = [
            number_span,
            (format_timestamp(row.time) + "  ", "dim"),
            (row.request[:width], "" if state in ("done", "open") else "dim"),
        ]
        state_label = "" if state == "done" else t(f"history.state_{state}") + "  "
        count_label = t("screen.n_items", n=row.counts.moved + row.counts.trashed)
        return justify_line(left, [(state_label, "warn"), (count_label, "dim")], width)

    def format_detail(self, width: int) -> list[Line]:
        row, lines = self.table.current_row, list[Line]()
        if isinstance(row, Operation):
            counts = format_counts(row.counts, is_applied=row.state != "open")
            lines = [[(counts, "dim")], *wrap_text(row.request[: width * 2], width)]
        elif row:
            lines = [
                [
                    (
                        truncate_middle(format_path_hiding_trash_layout(row.original_path), width),
                        "dim",
                    )
                ],
                [(truncate_middle(format_path_hiding_trash_layout(row.current_path), width), "")],
            ]
        return [*lines, [], [], []][:3]

    async def handle_show_files(self) -> None:
        number = self.table.require_current_row().number
        await self.app.push_screen(OperationScreen(self._main_screen, number))

    async def handle_reverse(self) -> None:
        """Review the undo of the current operation or, for a search result, of that file only."""
        row = self.table.require_current_row()
        filter_entries = (
            None if isinstance(row, Operation) else partial(_filter_by_path, row.current_path)
        )
        await self._main_screen.open_review(
            partial(self.staging.stage_undo, row.number, filter_entries), "history.nothing_to_undo"
        )

    def handle_search(self) -> None:
        self.prompt.show_question(
            Question(t("pages.find"), self._start_loading_matching_rows, self._search_text)
        )

    def handle_back(self) -> None:
        if self._search_text and not self.progress:
            self._start_loading_matching_rows("")
        else:
            super().handle_back()


class OperationScreen(ListScreen[MovedFile]):
    KEY_SCOPE = "operation"

    def __init__(self, main_screen: MainScreenProtocol, operation_number: int) -> None:
        super().__init__(main_screen.workspace)
        self._main_screen = main_screen
        self._operation_number = operation_number
        self._trashed_pairs: set[PathPair] = set()
        self._multi_select = MultiSelect[MovedFile](
            self,
            fetch_rows=self._fetch_rows,
            get_entry=lambda row: row.entry,
            get_search_text=lambda row: f"{row.original_path}\n{row.current_path}",
            empty_text=t("pages.no_files"),
        )

    @property
    def action_handlers(self) -> list[object]:
        return [*super().action_handlers, self._multi_select]

    def on_mount(self) -> None:
        self.jobs.spawn_worker(self._multi_select.load_rows)

    def on_unmount(self) -> None:
        self._multi_select.clear_rows_and_checked_entries()

    def _fetch_rows(self, job: Job) -> list[MovedFile]:
        number = self._operation_number
        self._trashed_pairs = find_trashed_path_pairs(self.staging.journal, number, job)
        return self.staging.list_files_moved_by_operation(number, job)

    def format_heading(self, width: int) -> list[Line]:
        title = t("pages.operation", n=self._operation_number)
        count_label = t("screen.n_items", n=len(self._multi_select.all_rows))
        return [[(title, "bold"), (f"  {count_label}", "dim")]]

    def format_row(self, row: MovedFile, width: int) -> Line:
        right = [("" if row.entry else t("history.gone"), "warn")]
        paths = format_path_change(row, self._trashed_pairs, width - 5 - measure_width(right))
        return justify_line([*self._multi_select.format_checkbox(row), *paths], right, width)

    def format_idle_status_line(self, width: int) -> Line:
        return self._multi_select.format_checked_count()

    async def handle_reverse_some(self) -> None:
        entries = self._multi_select.require_checked_or_current_entries()
        await self._main_screen.open_review(
            lambda job: self.staging.stage_undo(self._operation_number, lambda _: entries, job)
        )

    def handle_back(self) -> None:
        if not self._multi_select.try_clear_filter():
            super().handle_back()
