"""The background work of one screen."""

import asyncio
from collections.abc import Awaitable, Callable

from textual.dom import DOMNode
from textual.worker import WorkType

from tui.job import Job, JobCancelledError
from tui.messages import TidyError, t
from tui.ui.widgets.progress import ProgressIndicator


class JobRunner:
    """A runner of coroutines as workers of `owner`, and of blocking functions in threads."""

    def __init__(
        self,
        owner: DOMNode,
        *,
        show_notice: Callable[[str, str], None],
        on_thread_start: Callable[[], None],
        on_worker_finish: Callable[[], None],
    ) -> None:
        self._owner = owner
        self._show_notice = show_notice
        self._on_thread_start = on_thread_start
        self._on_worker_finish = on_worker_finish
        self._indicators: dict[Job, ProgressIndicator | None] = {}  # None for a hidden job

    @property
    def progress(self) -> ProgressIndicator | None:
        """The indicator of the oldest visible job."""
        return next(filter(None, self._indicators.values()), None)

    def spawn_worker(
        self, work: Callable[[], Awaitable[object]], *, exclusive_group: str = ""
    ) -> None:
        """Run `work` without blocking key handling.

        Earlier work in the same `exclusive_group` is cancelled, so that a slow result never
        overwrites a newer one.
        """
        # A finished worker lives until a full collection, so it must reference neither `work` nor
        # a traceback: either can keep a large plan alive.
        pending = [work]

        async def run_and_report_errors() -> None:
            try:
                # Textual starts tasks eagerly, but callers finish their own updates first.
                await asyncio.sleep(0)
                await pending.pop()()
            except asyncio.CancelledError:
                return
            except JobCancelledError:
                self._show_notice(t("screen.stopped"), "")
            except (TidyError, OSError) as error:
                self._show_notice(str(error), "bad")
            self._on_worker_finish()

        if self._owner.is_running:
            worker: WorkType[None] = run_and_report_errors
            self._owner.run_worker(worker, group=exclusive_group, exclusive=bool(exclusive_group))

    async def run_in_thread[Result](self, work: Callable[[Job], Result], label: str = "") -> Result:
        """Return the result of `work`. With a `label`, it shows progress and escape cancels it."""
        indicator = ProgressIndicator(label) if label else None
        job = Job(indicator.set_progress if indicator else None)
        self._indicators[job] = indicator
        self._on_thread_start()
        try:
            return await asyncio.to_thread(work, job)
        finally:
            job.cancel()
            del self._indicators[job]

    def cancel_jobs_showing_progress(self) -> bool:
        """Cancel the jobs that show progress. Return False if there was none."""
        jobs = [
            job for job, indicator in self._indicators.items() if indicator and not job.is_cancelled
        ]
        for job in jobs:
            job.cancel()
        return bool(jobs)

    def cancel_all(self) -> None:
        """Cancel visible and hidden jobs. Thread-safe."""
        for job in list(self._indicators):
            job.cancel()
