"""The search screen: results follow the query as it is typed, while files are being indexed."""

import asyncio

from tui.conversation import AppMessage
from tui.filesystem.entry import Entry
from tui.job import Job, JobCancelledError
from tui.messages import TidyError, t
from tui.messages.text import escape_control_characters
from tui.search.index import MAX_SNIPPET_COUNT, SearchIndex
from tui.search.results import SearchMatch, SearchResults
from tui.tools.selection import LAST_SELECTION_REFERENCE
from tui.ui.rendering.text import Line, clip_line, measure_width, truncate_and_pad, wrap_spans
from tui.ui.screens.list_screen import ListScreen
from tui.ui.screens.main_protocol import MainScreenProtocol
from tui.ui.widgets.prompt import Question

_POLL_SECONDS = 0.5  # between queries while the index grows
_KIND_WIDTH = 9
_DETAIL_SNIPPET_LINES = 2


class SearchScreen(ListScreen[SearchMatch]):
    KEY_SCOPE = "find"

    def __init__(self, main_screen: MainScreenProtocol, query: str = "") -> None:
        super().__init__(main_screen.workspace)
        self._main_screen = main_screen
        self._query = query
        self._index = SearchIndex(self.staging.snapshot, self.staging.categories.kind_keywords)
        self._results = SearchResults("", [], 0)
        self._checked_entries: dict[Entry, None] = {}  # an ordered set, kept across queries
        self._is_index_complete = False

    @property
    def key_scopes(self) -> list[str]:
        return [self.KEY_SCOPE, "list"]

    def on_mount(self) -> None:
        self.table.empty_text = t("search.type_words")
        self.prompt.show_question(
            Question(t("keys.place_find"), self._set_query, self._query, self._set_query)
        )
        self.jobs.spawn_worker(self._refresh_index_and_results)

    def on_unmount(self) -> None:
        # In a thread, because closing waits for a running statement.
        asyncio.get_running_loop().run_in_executor(None, self._index.close)

    async def _refresh_index_and_results(self) -> None:
        def refresh_index(job: Job) -> None:
            self._index.refresh_records(lambda: self.staging.reader, job)

        task = asyncio.ensure_future(self.jobs.run_in_thread(refresh_index, t("search.indexing")))
        try:
            while not (await asyncio.wait([task], timeout=_POLL_SECONDS))[0]:
                if not self._is_query_running:
                    self._start_query()
            task.result()
            self._is_index_complete = True
        except JobCancelledError:
            pass  # the status line says how many files are left
        finally:
            task.cancel()
        self._start_query()

    @property
    def _is_query_running(self) -> bool:
        return any(
            w.group == "query" and w.node is self and not w.is_finished for w in self.workers
        )

    def _set_query(self, text: str) -> None:
        if text.strip() != self._query:
            self._query = text.strip()
            self._start_query()

    def _start_query(self) -> None:
        self.jobs.spawn_worker(self._load_results, exclusive_group="query")

    async def _load_results(self) -> None:
        query = self._query
        results = await self.jobs.run_in_thread(lambda job: self._index.find_matches(query, job))
        rows, current_row = results.matches[:MAX_SNIPPET_COUNT], self.table.current_row
        # A result that arrives for the same query must not move the cursor to another file.
        current_entry = current_row.entry if current_row and query == self._results.query else None
        cursor = next((i for i, row in enumerate(rows) if row.entry is current_entry), 0)
        self._results = results
        self.table.empty_text = t("review.no_match" if query else "search.type_words")
        is_truncated = len(rows) < len(results.matches)
        self.table.set_title(t("search.first_shown", n=len(rows)) if is_truncated else "")
        self.table.set_rows(rows, cursor)

    def format_heading(self, width: int) -> list[Line]:
        results = self._results
        summary = results._replace(unread_count=0).format_summary() if results.query else ""
        style = "warn" if results.is_partial else "dim"
        return wrap_spans([(t("keys.place_find"), "bold"), (f"  {summary}", style)], width)

    def format_row(self, row: SearchMatch, width: int) -> Line:
        is_checked = row.entry in self._checked_entries
        line = [
            ("[x] ", "accent") if is_checked else ("[ ] ", "dim"),
            (truncate_and_pad(row.entry.path, max(12, width * 3 // 10)) + " ", ""),
            (truncate_and_pad(row.format_kind(), _KIND_WIDTH) + " ", "good"),
        ]
        snippet_width = max(width - measure_width(line), 0)
        return line + clip_line(_format_snippet(row, snippet_width // 6), snippet_width)

    def format_detail(self, width: int) -> list[Line]:
        """Return a constant number of lines, so that the list keeps its height."""
        lines: list[Line] = []
        if row := self.table.current_row:
            lines = [[(truncate_and_pad(row.entry.path, width), "bold")]]
            lines += wrap_spans(_format_snippet(row, width), width)
        return (lines + [[]] * (1 + _DETAIL_SNIPPET_LINES))[: 1 + _DETAIL_SNIPPET_LINES]

    def format_idle_status_line(self, width: int) -> Line:
        line: Line = []
        if checked_count := len(self._checked_entries):
            line.append((t("screen.marked", n=checked_count) + "  ", "accent"))
        if unread_count := self._results.unread_count:
            key = "search.unread" if self._is_index_complete else "search.not_indexed"
            line.append((t(key, n=unread_count), "warn"))
        return line

    def handle_pick_result(self) -> None:
        entry = self.table.require_current_row().entry
        if entry in self._checked_entries:
            del self._checked_entries[entry]
        else:
            self._checked_entries[entry] = None
        self.table.handle_down()

    async def handle_select_results(self) -> None:
        if not self._checked_entries and self._results.query != self._query:
            await self._load_results()  # enter was typed before the results arrived
        entries = list(self._checked_entries) or [match.entry for match in self._results.matches]
        if not entries:
            raise TidyError("screen.nothing_selected")
        agent = self.workspace.agent
        agent.state.last_selection = entries
        # Without the query, so that a model learns nothing about the contents.
        notice = f'The user selected files: files=["{LAST_SELECTION_REFERENCE}"].'
        agent.conversation.append(AppMessage(notice))
        self._main_screen.add_note(
            t("search.selected", n=len(entries)), "good", t("search.selected_hint")
        )
        self.close()

    def handle_close_search(self) -> None:
        self.handle_back()


def _format_snippet(match: SearchMatch, max_leading_chars: int) -> Line:
    """Return the snippet with its matches highlighted, and little text before the first."""
    parts = match.split_snippet()
    if len(parts) > 1 and len(parts[0]) > max_leading_chars:
        parts[0] = "…" + parts[0][len(parts[0]) - max_leading_chars :]
    return [
        (escape_control_characters(part), "accent bold" if index % 2 else "dim")
        for index, part in enumerate(parts)
    ]
