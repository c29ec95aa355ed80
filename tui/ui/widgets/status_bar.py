"""The status line of a screen."""

from collections.abc import Callable

from tui.ui.rendering.text import Line, wrap_text
from tui.ui.widgets.line_view import TextView
from tui.ui.widgets.progress import ProgressIndicator

_MAX_NOTICE_LINES = 4
_PROGRESS_INTERVAL_SECONDS = 0.2


class StatusBar(TextView):
    """A view of the notice and the progress indicator, or else the screen's summary."""

    def __init__(
        self,
        get_progress: Callable[[], ProgressIndicator | None],
        format_summary: Callable[[int], Line],
    ) -> None:
        super().__init__("status", self._format_status, auto_height=True)
        self._get_progress = get_progress
        self._format_summary = format_summary
        self._notice_text = self._notice_style = ""
        self._is_timer_pending = False

    def show_notice(self, text: str, style: str) -> None:
        self._notice_text, self._notice_style = text, style
        self.redraw()

    def clear_notice(self) -> None:
        """Remove the notice from the next redraw."""
        self._notice_text = ""

    def start_progress_animation(self) -> None:
        """Redraw periodically while there is a progress indicator. No timer runs otherwise."""
        if self._get_progress() and not self._is_timer_pending:
            self._is_timer_pending = True
            self.set_timer(_PROGRESS_INTERVAL_SECONDS, self._redraw_and_restart_timer)

    def _redraw_and_restart_timer(self) -> None:
        self._is_timer_pending = False
        self.redraw()
        self.start_progress_animation()

    def _format_status(self, width: int) -> list[Line]:
        lines = []
        if self._notice_text:
            lines = wrap_text(self._notice_text, width, self._notice_style)[:_MAX_NOTICE_LINES]
        if (progress := self._get_progress()) and progress.is_visible:
            lines = [*lines, progress.format_line(width)]
        return lines or [self._format_summary(width)]
