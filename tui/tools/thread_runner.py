"""Runs a turn's blocking work in a thread, so that it does not block the event loop."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future, wait

from tui.events import ConfirmCallback, EmitCallback, Event
from tui.job import Job
from tui.tools.runner import Runner


class ThreadRunner(Runner):
    cancellation_errors = (asyncio.CancelledError,)

    def __init__(self, confirm: ConfirmCallback | None) -> None:
        self._loop = asyncio.get_running_loop()
        self._confirm = confirm

    async def run_blocking[Result](
        self, work: Callable[[], Result], job: Job | None = None
    ) -> Result:
        """Run `work` in a thread. Each cancellation stops `job` and waits for the thread, which
        cannot be interrupted and must not edit the plan after the turn. Without `job`, cancellation
        is ignored.
        """
        future = asyncio.ensure_future(asyncio.to_thread(work))
        is_cancelled = False
        while not future.done():
            try:
                await asyncio.wait([future])
            except asyncio.CancelledError:
                if job:
                    job.cancel()
                    is_cancelled = True
        if is_cancelled:
            future.exception()  # retrieve and discard any exception
            raise asyncio.CancelledError
        return future.result()

    def post_event(self, emit: EmitCallback, event: Event) -> None:
        self._loop.call_soon_threadsafe(emit, event)

    def create_confirm_callback(self, job: Job) -> Callable[[str], bool] | None:
        if not (confirm := self._confirm):
            return None

        async def confirm_async(question: str) -> bool:
            return await confirm(question)

        def confirm_blocking(question: str) -> bool:
            answer: Future[bool] = asyncio.run_coroutine_threadsafe(
                confirm_async(question), self._loop
            )
            try:
                while not wait([answer], timeout=0.05).done:
                    job.raise_if_cancelled()
                return answer.result()
            finally:
                answer.cancel()

        return confirm_blocking
