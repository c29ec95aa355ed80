"""The synchronous runner for a turn's blocking work."""

from collections.abc import Callable, Coroutine
from typing import Any

from tui.events import EmitCallback, Event
from tui.job import Job


class Runner:
    """Runs work on the calling thread, for a command with no UI or model. This avoids importing
    asyncio, which takes a third of the time of a small request.
    """

    cancellation_errors: tuple[
        type[BaseException], ...
    ] = ()  # the exceptions that cancellation raises

    async def run_blocking[Result](
        self, work: Callable[[], Result], job: Job | None = None
    ) -> Result:
        return work()

    def post_event(self, emit: EmitCallback, event: Event) -> None:
        """Emit `event` from within a running task."""
        emit(event)

    def create_confirm_callback(self, job: Job) -> Callable[[str], bool] | None:
        """Return a blocking function that asks the user a yes/no question, or None if there is no
        interactive user.
        """
        return None


def run_without_event_loop[Result](coroutine: Coroutine[Any, Any, Result]) -> Result:
    """Return the result of a coroutine that never suspends, without an event loop."""
    try:
        coroutine.send(None)
    except StopIteration as stop:
        result: Result = stop.value
        return result
    raise RuntimeError("The coroutine suspended, so it needs an event loop.")
