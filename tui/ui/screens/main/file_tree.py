"""The file tree: the directory in its current state, or as it will be after the plan."""

import asyncio
from contextlib import suppress
from datetime import datetime
from functools import partial

from tui.filesystem.entry import DIRECTORY, Entry
from tui.job import Job, JobCancelledError
from tui.messages import TidyError, t
from tui.messages.text import format_size
from tui.plan.change import Action
from tui.plan.plan import Plan
from tui.staging import StagingArea
from tui.ui import keymap
from tui.ui.rendering.text import (
    Line,
    justify_line,
    measure_width,
    truncate_and_pad,
    truncate_distinct_from_siblings,
    truncate_middle,
)
from tui.ui.screens.job_runner import JobRunner
from tui.ui.screens.main.tree_model import SORT_ORDERS, TreeModel, TreeView, build_tree_model
from tui.ui.widgets.line_view import RowList


def get_action_symbol_and_style(plan: Plan, entry: Entry) -> tuple[str, str]:
    """Return the symbol for the planned action on `entry`, and its style."""
    change = plan.changes.get(entry)
    if change is None:
        return (
            ("=", "warn")
            if entry in plan.keep_reasons or entry in plan.block_reasons
            else (" ", "")
        )
    match change.action:
        case Action.MOVE | Action.PARK:
            return ("~" if change.parent is entry.parent else "→", "accent")
        case Action.MKDIR:
            return ("+", "good")
        case Action.TRASH | Action.RMDIR:
            return ("✗", "bad")


def format_modified_date(entry: Entry) -> str:
    with suppress(ValueError, OverflowError, OSError):
        if entry.is_on_disk and entry.mtime_ns:
            return f"{datetime.fromtimestamp(entry.mtime_ns / 1e9):%Y-%m-%d}"
    return ""


class FileTree(RowList[Entry]):
    def __init__(self, staging: StagingArea, jobs: JobRunner) -> None:
        super().__init__("tree", self._format_entry)
        self._staging = staging
        self._jobs = jobs
        # The requested view; `model.view` is the displayed one.
        self.view = TreeView(staging.plan)
        self.model = TreeModel(self.view, [], set(), {})
        self._expansion_overrides: dict[Entry, bool] = {}
        self._pending_totals: set[Entry] = set()
        self._oversized_directories: set[Entry] = set()  # too large to list, so never counted again
        self._build_lock = asyncio.Lock()
        self._latest_request_id = 0
        self.build_count = 0

    @property
    def marked_entries(self) -> list[Entry]:
        return self._staging.marked_entries

    def schedule_rebuild(self, view: TreeView | None = None) -> None:
        """Rebuild the rows in the background, from the current plan and snapshot."""
        self.view = (view or self.view)._replace(plan=self._staging.plan)
        self._latest_request_id += 1
        self._jobs.spawn_worker(partial(self._rebuild_rows, self._latest_request_id))

    async def load_rows(self) -> None:
        self.empty_text = t("screen.listing") + "…"
        await self._rebuild_rows(self._latest_request_id)

    async def _rebuild_rows(self, request_id: int) -> None:
        async with self._build_lock:
            if request_id != self._latest_request_id:
                return
            view, expansion_overrides = self.view, dict(self._expansion_overrides)
            try:
                model = await self._jobs.run_in_thread(
                    lambda job: build_tree_model(view, expansion_overrides, job),
                    t("screen.listing"),
                )
            except (JobCancelledError, TidyError) as error:
                self._expansion_overrides = {
                    directory: is_expanded
                    for directory, is_expanded in self._expansion_overrides.items()
                    if directory.children is not None
                }
                self.empty_text = str(error) or t("screen.listing_stopped")
                raise
        current_entry, cursor = self.current_row, None
        if current_entry and (self.is_active or self.cursor):
            with suppress(ValueError):
                cursor = model.rows.index(current_entry)
        self.model = model
        self.build_count += 1
        self.set_rows(model.rows, cursor)
        self.empty_text = t("screen.no_match" if view.filter_text else "screen.empty_folder")
        self.update_title()

    def update_title(self) -> None:
        view = self.model.view
        state = ("after" if view.shows_planned_state else "before") if view.plan.changes else "now"
        parts = [
            t(f"screen.files_{state}"),
            f'"{view.filter_text}"' if view.filter_text else "",
            t(f"screen.by_{view.sort_order}") if view.sort_order != "name" else "",
            t("screen.marked", n=len(self.marked_entries)) if self.marked_entries else "",
        ]
        self.set_title(" · ".join(filter(None, parts)))

    def _set_expanded(self, directory: Entry, is_expanded: bool) -> None:
        self._expansion_overrides[directory] = is_expanded
        self.schedule_rebuild()

    def set_filter(self, text: str) -> None:
        if text.strip() != self.view.filter_text:
            self.schedule_rebuild(self.view._replace(filter_text=text.strip()))

    def handle_choose(self) -> None:
        entry = self.require_current_row()
        if entry.kind is DIRECTORY:
            self._set_expanded(entry, entry not in self.model.expanded_directories)
        else:
            self.handle_mark()

    def handle_unfold_folder(self) -> None:
        if (entry := self.require_current_row()).kind is DIRECTORY:
            self._set_expanded(entry, True)

    def handle_fold_folder(self) -> None:
        entry, expanded = self.require_current_row(), self.model.expanded_directories
        if entry in expanded:
            self._set_expanded(entry, False)
        elif (parent := self.model.view.get_parent(entry)) in expanded:
            self.move_cursor(self.rows.index(parent))

    def handle_view(self) -> None:
        if not self._staging.plan.changes:
            raise TidyError("screen.no_plan_to_view")
        self.schedule_rebuild(
            self.view._replace(shows_planned_state=not self.view.shows_planned_state)
        )

    def handle_sort(self, sort_order: str = "") -> None:
        if sort_order and sort_order not in SORT_ORDERS:
            raise keymap.build_usage_error("/sort")
        next_order = SORT_ORDERS[(SORT_ORDERS.index(self.view.sort_order) + 1) % len(SORT_ORDERS)]
        self.schedule_rebuild(self.view._replace(sort_order=sort_order or next_order))

    def handle_unmark(self) -> None:
        self._staging.marked_entries = []

    def handle_mark(self) -> None:
        if not (entry := self.require_current_row()).is_on_disk or entry.parent is None:
            raise TidyError("screen.cannot_mark")
        others = [other for other in self.marked_entries if other is not entry]
        self._staging.marked_entries = others if entry in self.marked_entries else [*others, entry]
        self.move_cursor(self.cursor + 1)

    def _format_entry(self, entry: Entry, width: int) -> Line:
        view = self.model.view
        symbol, style = get_action_symbol_and_style(view.plan, entry)
        is_directory = entry.kind is DIRECTORY
        expander = (
            ("▾ " if entry in self.model.expanded_directories else "▸ ") if is_directory else ""
        )
        left = [
            ("•", "warn bold") if entry in self.marked_entries else (symbol, style),
            (" " + "│ " * min(view.get_depth(entry), width // 6), "edge"),
            (expander, "dim"),
        ]
        right = [(self._format_count_size_and_date(entry, width), "dim")]
        name_style = "bold" if is_directory else ""
        if entry in self.marked_entries:
            name_style = "warn bold"
        elif symbol in "+✗":
            name_style += " good" if symbol == "+" else " bad struck"
        elif entry.protection_reason:
            name_style = "dim"
        available_width = width - measure_width(left) - measure_width(right) - 1
        index = self.rows.index(entry, self.top_index)
        adjacent_labels = [
            view.get_name_with_directory_slash(other)
            for other in self.rows[max(0, index - 1) : index + 2]
        ]
        left.append(
            (
                truncate_distinct_from_siblings(
                    view.get_name_with_directory_slash(entry), adjacent_labels, available_width
                ),
                name_style,
            )
        )
        if symbol in "→~" and width > 44:
            other = (
                f"← {entry.path}"
                if view.shows_planned_state
                else f"→ {view.plan.get_planned_path(entry)}"
            )
            is_informative = (
                symbol == "~" or not view.shows_planned_state or entry.path != view.get_name(entry)
            )
            available_width -= measure_width(left[-1:]) + 2
            if is_informative and available_width > 8:
                left.append((f"  {truncate_middle(other, available_width)}", "dim"))
        return justify_line(left, right, width)

    def _format_count_size_and_date(self, entry: Entry, width: int) -> str:
        count, size = "", format_size(entry.size)
        if entry.kind is DIRECTORY:
            size = ""
            if totals := self.model.totals.get(entry):
                count = f"{totals.item_count:,}"
                size = (
                    format_size(totals.size) + "+" * totals.is_size_partial if totals.size else ""
                )
            elif entry not in self._oversized_directories:
                self._schedule_directory_totals(entry)
        if width > 44:
            size_column = truncate_and_pad(size, 7, align_right=True)
            return f"{count} {size_column}  {format_modified_date(entry):>10}"
        return count or (
            format_modified_date(entry) if self.model.view.sort_order == "date" else size
        )

    def _schedule_directory_totals(self, directory: Entry) -> None:
        if not self._pending_totals:
            self._jobs.spawn_worker(self._compute_pending_totals)
        self._pending_totals.add(directory)

    async def _compute_pending_totals(self) -> None:
        model, directories = self.model, list(self._pending_totals)

        def compute_totals(job: Job) -> None:
            for directory in directories:
                job.raise_if_cancelled()
                try:
                    model.totals[directory] = model.view.compute_totals(directory, job)
                except TidyError:
                    self._oversized_directories.add(directory)
                    raise

        try:
            await self._jobs.run_in_thread(compute_totals)
        finally:
            self._pending_totals.clear()
