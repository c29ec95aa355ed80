"""A controller for Review's list: the displayed plan, its grouping, filter and navigation."""

from bisect import bisect_right
from itertools import chain

from tui.filesystem.entry import Entry
from tui.job import Job
from tui.messages import TidyError, t
from tui.plan.formatting import format_plan_summary, format_trash_summary
from tui.plan.plan import Plan
from tui.ui.rendering.text import Line, justify_line, wrap_text
from tui.ui.screens.list_screen import ListScreen
from tui.ui.screens.review.groups import (
    ChangeGroup,
    MissingRow,
    ReviewRow,
    compute_trash_sizes,
    filter_rows,
    group_changes,
    is_collapsed_by_default,
    is_row_blocked_or_flagged,
)
from tui.ui.screens.review.rows import (
    format_entry_row,
    format_group_row,
    format_missing_row,
    format_row_detail,
)
from tui.ui.widgets.prompt import Question


class ChangeList:
    def __init__(self, screen: ListScreen[ReviewRow]) -> None:
        self._screen = screen
        self._table = screen.table
        self._staging = screen.staging
        self._jobs = screen.jobs
        self.plan = Plan(self._staging.snapshot)  # the displayed plan
        self.groups: list[ChangeGroup] = []
        # Ahead of `plan.skipped` while a toggle is being resolved.
        self.skipped: set[Entry] = set()
        self.is_loaded = False
        self.is_stepping = False
        self._filter_text = ""
        self._collapse_overrides: dict[tuple[str, str], bool] = {}
        self._group_row_indexes: list[int] = []  # the row index of each visible group
        self._warnings: list[str] = []
        self._group_reasons: set[str] = set()  # reasons shown in group headings
        self._trash_sizes: dict[Entry, int] = {}

    async def display_plan(self, plan: Plan, *, regroup: bool = True) -> None:
        def prepare_groups(job: Job) -> tuple[list[ChangeGroup], dict[Entry, int], list[str]]:
            groups = group_changes(plan) if regroup else self.groups
            for group in groups if regroup else ():
                group.visible_rows = filter_rows(group, plan, filter_text)
            # Compute the cached properties here, not while painting.
            _ = plan.warnings, plan.counts
            sizes = compute_trash_sizes(plan, groups, job) if regroup else self._trash_sizes
            return (
                groups,
                sizes,
                [self._staging.get_home_or_project_warning(), format_trash_summary(plan, job)],
            )

        filter_text = self._filter_text
        self.groups, self._trash_sizes, self._warnings = await self._jobs.run_in_thread(
            prepare_groups
        )
        self.plan, self.is_loaded = plan, True
        if regroup:
            self.skipped = set(plan.skipped_entries)
            self._group_reasons = {group.reason for group in self.groups}
            self._rebuild_rows()
            if filter_text != self._filter_text:
                self._jobs.spawn_worker(self._apply_filter, exclusive_group="rows")

    def clear_displayed_plan(self) -> None:
        self.plan, self.groups, self.skipped = Plan(self._staging.snapshot), [], set()

    def _is_collapsed(self, group: ChangeGroup) -> bool:
        by_default = (
            not self._filter_text
            and len(self.groups) > 1
            and is_collapsed_by_default(group, self.plan)
        )
        return not self.is_stepping and self._collapse_overrides.get(group.key, by_default)

    def _rebuild_rows(self, cursor_row: ReviewRow | None = None) -> None:
        rows: list[ReviewRow] = []
        self._group_row_indexes = []
        for group in self.groups:
            if group.visible_rows:
                self._group_row_indexes.append(len(rows))
                rows.append(group)
                rows += [] if self._is_collapsed(group) else group.visible_rows
        self._table.empty_text = t("review.no_match" if self._filter_text else "review.empty")
        self._table.set_rows(rows, rows.index(cursor_row) if cursor_row else None)

    def require_current_group_and_row(self) -> tuple[ChangeGroup, ReviewRow]:
        """Return the row under the cursor and its group, as `(group, row)`."""
        row = self._table.require_current_row()
        group = self._table.rows[
            self._group_row_indexes[bisect_right(self._group_row_indexes, self._table.cursor) - 1]
        ]
        assert isinstance(group, ChangeGroup)
        return group, row

    def format_heading(self, width: int) -> list[Line]:
        if not self.is_loaded:
            return [[(t("review.loading"), "bold")], []]
        plan, skippable_groups = self.plan, [group for group in self.groups if group.is_skippable]
        total = sum(group.total_count for group in skippable_groups)
        enabled_count = total - sum(group.skipped_count for group in skippable_groups)
        count_label = (
            t("review.all", n=enabled_count)
            if enabled_count == total
            else t("review.some", n=enabled_count, total=total)
        )
        title = t(
            f"review.ask_{plan.operation_spec.kind}",
            what=count_label,
            n=plan.operation_spec.target_number,
        )
        trashed_count = plan.counts.trashed
        trash_spans = [
            (t("report.planned_trashed", n=trashed_count), "bad bold" if trashed_count else "dim")
        ]
        filter_spans = [
            (t("review.filtered", text=self._filter_text) if self._filter_text else "", "warn")
        ]
        return [
            justify_line([(title, "bold")], trash_spans, width),
            justify_line([(format_plan_summary(plan), "dim")], filter_spans, width),
            *(line for text in self._warnings if text for line in wrap_text(text, width, "warn")),
        ]

    def format_row(self, row: ReviewRow, width: int) -> Line:
        if isinstance(row, ChangeGroup):
            return format_group_row(row, self._is_collapsed(row), width)
        if isinstance(row, MissingRow):
            return format_missing_row(row, width)
        return format_entry_row(
            self.plan, self.skipped, self._group_reasons, self._trash_sizes, row, width
        )

    def format_detail(self, width: int) -> list[Line]:
        return format_row_detail(self.plan, self._table.current_row, width)

    def format_step_position(self) -> Line:
        if not self.is_stepping:
            return []
        number = self._table.cursor + 1 - bisect_right(self._group_row_indexes, self._table.cursor)
        total = sum(len(group.visible_rows) for group in self.groups if group.kind != "kept")
        return [(t("review.stepping", n=number, total=total), "accent bold")]

    def handle_fold(self) -> None:
        group, _ = self.require_current_group_and_row()
        if self.is_stepping:
            self.move_to_next_change_or_finish()
        else:
            self._collapse_overrides[group.key] = not self._is_collapsed(group)
            self._rebuild_rows(group)

    def handle_fold_all(self) -> None:
        group, _ = self.require_current_group_and_row()
        should_collapse = not all(map(self._is_collapsed, self.groups))
        self._collapse_overrides = {other.key: should_collapse for other in self.groups}
        self._rebuild_rows(group)

    def handle_step(self) -> None:
        group, row = self.require_current_group_and_row()
        self.is_stepping = not self.is_stepping
        self._collapse_overrides[group.key] = False
        self._rebuild_rows(row)
        if self.is_stepping and row is group:
            self.move_to_next_change_or_finish()

    def move_to_next_change_or_finish(self) -> None:
        rows, index = self._table.rows, self._table.cursor + 1
        index += index < len(rows) and isinstance(rows[index], ChangeGroup)
        self._table.move_cursor(index)
        if index >= len(rows) or self.require_current_group_and_row()[0].kind == "kept":
            self.handle_step()
            self._screen.show_notice(t("review.stepped"), "good")

    def handle_next_problem(self) -> None:
        _, current_row = self.require_current_group_and_row()
        problem_groups = [g for g in self.groups if g.problem_count or g.kind == "blocked"]
        problems = [
            (g, row)
            for g in problem_groups
            for row in g.visible_rows
            if is_row_blocked_or_flagged(self.plan, row)
        ]
        if not problems:
            raise TidyError("review.no_problems")
        next_index = next(
            (index + 1 for index, (_, row) in enumerate(problems) if row is current_row), 0
        )
        group, row = next(chain(problems[next_index:], problems))
        self._collapse_overrides[group.key] = False
        self._rebuild_rows(row)

    def handle_filter(self) -> None:
        self._screen.prompt.show_question(
            Question(t("review.filter"), self._set_filter, self._filter_text, self._set_filter)
        )

    def _set_filter(self, text: str) -> None:
        if text.strip() != self._filter_text:
            self._filter_text = text.strip()
            self._jobs.spawn_worker(self._apply_filter, exclusive_group="rows")

    async def _apply_filter(self) -> None:
        groups, plan, filter_text = self.groups, self.plan, self._filter_text
        matches = await self._jobs.run_in_thread(
            lambda _: [filter_rows(g, plan, filter_text) for g in groups]
        )
        for group, visible_rows in zip(groups, matches, strict=True):
            group.visible_rows = visible_rows
        self._collapse_overrides.clear()
        self._table.move_cursor(0)
        self._rebuild_rows()

    def stop_stepping_or_clear_filter(self) -> bool:
        """Leave stepping mode, or else clear the filter. Return False if neither was active."""
        was_restricted = self.is_stepping or bool(self._filter_text)
        if self.is_stepping:
            self.handle_step()
        else:
            self._set_filter("")
        return was_restricted
