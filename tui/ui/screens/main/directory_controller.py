"""A controller that keeps the file tree and the directory summary up to date."""

from functools import partial
from threading import Thread

from tui.job import Job, JobCancelledError
from tui.messages import TidyError, t
from tui.ui.screens.base import BaseScreen
from tui.ui.screens.main.activity_items import (
    CallbackItem,
    LogItem,
    SuggestionHeadingItem,
    SuggestionItem,
)
from tui.ui.screens.main.directory_watch import refresh_staging_on_changes
from tui.ui.screens.main.layout import PaneLayout
from tui.ui.screens.main.summary import DirectorySummary, summarize_directory
from tui.ui.screens.main.turn_controller import TurnController


class DirectoryController:
    def __init__(self, screen: BaseScreen, panes: PaneLayout, turns: TurnController) -> None:
        self._screen = screen
        self._staging = screen.staging
        self._jobs = screen.jobs
        self._file_tree = panes.file_tree
        self._activity_log = panes.activity_log
        self._turns = turns
        self.summary: DirectorySummary | None = None
        self._chart_item = CallbackItem(
            lambda width: self.summary.format_category_chart(width) if self.summary else []
        )
        self._watch_job = Job()
        self._is_rescanning = False
        self._has_load_failed = False  # the first listing was cancelled or raised an error

    async def load_and_watch_directory(self) -> None:
        """List the directory, log its summary, and start watching it."""
        try:
            await self._file_tree.load_rows()
        except JobCancelledError, TidyError:
            self._has_load_failed = True
            raise
        self._screen.redraw()
        self.summary = summary = await self._compute_summary()
        self._activity_log.items[:0] = [
            LogItem(summary.warning, "warn bold"),
            self._chart_item,
            SuggestionHeadingItem(),
            *map(SuggestionItem, summary.suggestions),
        ]
        if self._turns.is_busy:
            self._activity_log.remove_suggestions()
        self._activity_log.invalidate_items()
        self._screen.redraw()
        self._start_watching()
        if operation := await self._jobs.run_in_thread(
            lambda _: self._staging.find_interrupted_operation()
        ):
            message = t("history.interrupted", n=operation.number, request=operation.request)
            self._activity_log.add_note(f"{message}\n{t('screen.recover_how')}", "warn bold")

    def retry_failed_load(self) -> None:
        if self._has_load_failed:
            self._has_load_failed = False
            self._jobs.spawn_worker(self.load_and_watch_directory)

    async def _compute_summary(self) -> DirectorySummary:
        return await self._jobs.run_in_thread(lambda _: summarize_directory(self._staging))

    def _start_watching(self) -> None:
        screen = self._screen
        app = screen.app  # the watcher thread has no active app in its context

        def is_idle() -> bool:
            is_top_screen = app.screen_stack[-1:] == [screen]
            return is_top_screen and not self._turns.is_busy and not screen.progress

        on_change = partial(screen.call_later, self.handle_snapshot_change)
        on_error = partial(screen.call_later, screen.show_notice, style="bad")
        arguments = (self._staging, self._watch_job, is_idle, on_change, on_error)
        Thread(target=refresh_staging_on_changes, args=arguments, daemon=True).start()

    def stop_watching(self) -> None:
        self._watch_job.cancel()

    def handle_plan_change(self) -> None:
        # During a rescan, the applied plan is more accurate than the outdated snapshot.
        if self._file_tree.view.plan is not self._staging.plan and not self._is_rescanning:
            self._file_tree.schedule_rebuild()

    def handle_snapshot_change(self) -> None:
        async def update_summary() -> None:
            self.summary = await self._compute_summary()
            self._activity_log.invalidate_items(self._chart_item)

        self._file_tree.schedule_rebuild()
        self._jobs.spawn_worker(update_summary, exclusive_group="summary")

    def start_rescan(self) -> None:
        async def rescan_directory() -> None:
            try:
                await self._jobs.run_in_thread(
                    lambda _: self._staging.refresh_snapshot_and_plan(), t("screen.listing")
                )
            finally:
                self._is_rescanning = False
            self.handle_snapshot_change()

        self._is_rescanning = True
        self._jobs.spawn_worker(rescan_directory)
