"""Progress reporting and cancellation for work that runs outside the UI thread."""

from collections.abc import Callable
from math import ceil
from time import monotonic
from typing import NamedTuple

from tui.messages import t


class JobCancelledError(Exception):
    """The user cancelled the job."""


class Progress(NamedTuple):
    label: str
    completed: int
    total: int  # 0 when unknown
    is_byte_count: bool = False
    remaining_seconds: float = 0  # an estimate; 0 when unknown

    def format_estimate(self) -> str:
        """Return a suffix such as " · about 3 min left", or "" if there is no estimate."""
        if (seconds := self.remaining_seconds) >= 90:
            return " · " + t("insight.minutes_left", n=round(seconds / 60))
        return " · " + t("insight.seconds_left", n=5 * ceil(seconds / 5)) if seconds else ""


class Job:
    def __init__(self, on_progress: Callable[[Progress], None] | None = None) -> None:
        self.is_cancelled = False
        self._on_progress = on_progress
        self._last_report_time = monotonic()

    def cancel(self) -> None:
        """Request cancellation. Safe to call from any thread or a signal handler."""
        self.is_cancelled = True

    def raise_if_cancelled(self) -> None:
        if self.is_cancelled:
            raise JobCancelledError

    def report_progress(
        self,
        label: str,
        completed: int,
        total: int = 0,
        *,
        is_byte_count: bool = False,
        remaining_seconds: float = 0,
    ) -> None:
        """Call the progress callback on the caller's thread, at most ten times per second."""
        if self._on_progress and (now := monotonic()) - self._last_report_time >= 0.1:
            self._last_report_time = now
            self._on_progress(Progress(label, completed, total, is_byte_count, remaining_seconds))
