"""The Review screen: the only screen that can approve a plan."""

import asyncio
from functools import partial

from tui.filesystem.entry import Entry
from tui.job import Job, JobCancelledError
from tui.messages import TidyError, t
from tui.plan.plan import Plan
from tui.ui.rendering.text import Line
from tui.ui.screens.base import BaseScreen
from tui.ui.screens.list_screen import ListScreen
from tui.ui.screens.main_protocol import MainScreenProtocol, PlanStager
from tui.ui.screens.review.change_list import ChangeList
from tui.ui.screens.review.edit_queue import EditQueue
from tui.ui.screens.review.editing import PlanEditor
from tui.ui.screens.review.groups import ReviewRow
from tui.workspace import format_apply_result


class ReviewScreen(ListScreen[ReviewRow]):
    KEY_SCOPE = "review"

    def __init__(
        self, main_screen: MainScreenProtocol, stage_plan: PlanStager | None, empty_message_key: str
    ) -> None:
        super().__init__(main_screen.workspace)
        self._main_screen = main_screen
        self.change_list = ChangeList(self)
        self.edit_queue = EditQueue(self)
        self._editor = PlanEditor(self, main_screen, self.change_list, self.edit_queue)
        self._stage_plan = stage_plan
        self._empty_message_key = empty_message_key  # shown if `stage_plan` returns None
        self._saved_plan: Plan | None = None  # the pending plan, during another review
        self._saved_predictions: dict[Entry, Entry | None] = {}

    @property
    def action_handlers(self) -> list[object]:
        return [*super().action_handlers, self.change_list, self._editor]

    def format_heading(self, width: int) -> list[Line]:
        return self.change_list.format_heading(width)

    def format_row(self, row: ReviewRow, width: int) -> Line:
        return self.change_list.format_row(row, width)

    def format_detail(self, width: int) -> list[Line]:
        return self.change_list.format_detail(width)

    def format_idle_status_line(self, width: int) -> Line:
        return self.change_list.format_step_position()

    def on_unmount(self) -> None:
        self.change_list.clear_displayed_plan()
        self._editor.clear_undo_stack()

    def on_mount(self) -> None:
        self.edit_queue.enqueue(self._load_plan)
        if self._main_screen.is_agent_busy:
            self.jobs.spawn_worker(self._reload_after_turn)

    async def _load_plan(self) -> None:
        def fetch_plan(job: Job) -> Plan | None:
            if self._main_screen.is_agent_busy:  # a tool may hold the lock for a long time
                return self.staging.plan
            with self.staging.edit_lock:
                if not self._stage_plan:
                    return self.staging.plan
                self._saved_plan, self._saved_predictions = (
                    self.staging.plan,
                    self.staging.predicted_directories,
                )
                plan = self._stage_plan(job)
            job.raise_if_cancelled()
            return plan

        try:
            plan = await self.jobs.run_in_thread(fetch_plan, t("review.loading"))
            if plan is None:
                raise TidyError(self._empty_message_key)
            await self.change_list.display_plan(plan)
        except (TidyError, OSError, JobCancelledError) as error:
            await self._restore_saved_plan()
            self.close()
            parent_screen = self.app.screen
            assert isinstance(parent_screen, BaseScreen)
            parent_screen.show_notice(str(error) or t("screen.stopped"), "warn")

    async def _reload_after_turn(self) -> None:
        while self._main_screen.is_agent_busy:
            await asyncio.sleep(0.1)
        async with self.edit_queue.lock:
            was_stale = self._editor.reload_if_stale()
        if was_stale:
            self.show_notice(t("review.updated"), "warn")

    def handle_apply(self) -> None:
        self._editor.require_editable()
        if self.change_list.is_stepping:
            raise TidyError("review.still_stepping")
        # A key typed ahead, or pasted without bracketed paste, predates the display of the plan.
        if self.current_key.time < self.edit_queue.painted_at:
            raise TidyError("review.not_seen")
        self._require_not_typing()
        self.edit_queue.is_closed = True
        self.jobs.spawn_worker(partial(self._apply_plan, self.change_list.plan))

    def _require_not_typing(self) -> None:
        """Raise `TidyError` if the current key looks like part of a typed word.

        A user who believes that the chat has the focus may be typing "actually". The word may have
        begun on the screen below, where its `u` or `r` opened Review.
        """
        screens = [screen for screen in self.app.screen_stack if isinstance(screen, BaseScreen)]
        if self.current_key.is_printable and any(
            self.current_key.time - screen.last_typed_at < 1 for screen in screens
        ):
            raise TidyError("review.typing")

    async def _apply_plan(self, displayed_plan: Plan) -> None:
        def apply(job: Job) -> tuple[str, bool, bool]:
            self.is_applying = True
            try:
                outcome = self.workspace.apply_plan(plan.revision, job)
                return (
                    format_apply_result(outcome),
                    bool(outcome.failures),
                    bool(outcome.unattempted_entries),
                )
            finally:
                self.is_applying = False

        try:
            async with self.edit_queue.lock:
                # Differs from `displayed_plan` only by toggles, which were displayed too.
                plan, skipped = self.change_list.plan, self.change_list.skipped
                if plan.skipped_entries != skipped or not _has_no_unseen_rename_or_trash(
                    plan, displayed_plan
                ):
                    raise TidyError("app.plan_changed")
                if not plan:
                    raise TidyError("review.nothing_on")
                report_text, has_failures, was_cancelled = await self.jobs.run_in_thread(
                    apply, t("review.applying")
                )
        except TidyError:
            self._editor.reload_if_stale()
            raise
        finally:
            self.edit_queue.is_closed = False
        self.edit_queue.is_closed = True
        kind, target, _ = plan.operation_spec
        heading = "" if kind == "apply" else t(f"review.did_{kind}", n=target) + "\n"
        hint_key = "review.redo_hint" if kind == "undo" else "review.undo_hint"
        self._main_screen.add_note(
            heading + report_text,
            "warn" if has_failures or was_cancelled or plan.missing_paths else "good",
            "" if has_failures or was_cancelled or kind == "rollback" else t(hint_key),
        )
        await self._restore_saved_plan()
        self._main_screen.handle_plan_applied()

    async def _restore_saved_plan(self) -> None:
        def restore(plan: Plan, job: Job) -> None:
            with self.staging.edit_lock:
                if plan.requested_changes:
                    self.staging.refresh_snapshot_and_plan()
                    self.staging.set_plan_without_stale_changes(plan)
                    self.staging.predicted_directories = predictions
                else:
                    self.staging.discard_plan()

        saved_plan, predictions = self._saved_plan, self._saved_predictions
        self._saved_plan, self._saved_predictions = None, {}
        if saved_plan is not None and saved_plan is not self.staging.plan:
            try:
                await self.jobs.run_in_thread(partial(restore, saved_plan))
            except (TidyError, OSError) as error:  # Review must close regardless
                self._main_screen.add_note(str(error), "bad")

    def handle_discard(self) -> None:
        self._editor.require_editable()
        self._require_not_typing()
        if not self._stage_plan:
            self._saved_plan = Plan(self.staging.snapshot)
            self._main_screen.add_note(t("review.discarded"), "dim")
        self._restore_saved_plan_and_close()

    def handle_back(self) -> None:
        if self.edit_queue.is_closed or not self.change_list.is_loaded:
            self.jobs.cancel_jobs_showing_progress()
        elif (
            not (self.edit_queue.pending_count and self.jobs.cancel_jobs_showing_progress())
            and not self.change_list.stop_stepping_or_clear_filter()
        ):
            self._restore_saved_plan_and_close()

    def _restore_saved_plan_and_close(self) -> None:
        async def restore_and_close() -> None:
            async with self.edit_queue.lock:
                await self._restore_saved_plan()
            self.close()

        self.edit_queue.is_closed = True
        if (
            self._saved_plan is None
            and not self.edit_queue.pending_count
            and self.change_list.skipped == self.change_list.plan.skipped_entries
        ):
            self.close()
        else:
            self.jobs.spawn_worker(restore_and_close)


def _has_no_unseen_rename_or_trash(plan: Plan, displayed_plan: Plan) -> bool:
    """Return True if `plan` renames and trashes nothing beyond what `displayed_plan` showed."""
    return plan is displayed_plan or (
        all(
            displayed_plan.get_planned_name(entry) == plan.get_planned_name(entry)
            for entry in plan.numbered_entries
        )
        and plan.counts.trashed <= displayed_plan.counts.trashed
    )
