"""The ordering of Review's background work, which decides when `y` may approve a plan."""

import asyncio
from collections.abc import Awaitable, Callable

from textual import events

from tui.ui.screens.base import BaseScreen


class EditQueue:
    def __init__(self, screen: BaseScreen) -> None:
        self._screen = screen
        self.lock = asyncio.Lock()  # runs edits, and then the apply, in the order requested
        self.pending_count = 0  # edits whose result is not yet displayed
        self.painted_at = float("inf")  # when the last result was painted; infinite until then
        self.is_closed = False  # Review is applying or closing, and accepts no more edits

    def enqueue(self, edit: Callable[[], Awaitable[None]]) -> None:
        """Run `edit` after earlier edits. Until its result is painted, `y` approves nothing."""

        async def run_edit() -> None:
            try:
                async with self.lock:
                    await edit()
            finally:
                self.pending_count -= 1
                self._screen.redraw()
                self._screen.call_after_refresh(self._record_paint_time)

        self.pending_count += 1
        self.painted_at = float("inf")
        self._screen.jobs.spawn_worker(run_edit)

    def _record_paint_time(self) -> None:
        if not self.pending_count:
            self.painted_at = events.Event().time  # the clock that key events use
