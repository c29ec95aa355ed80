"""The progress line: amount done, rate or time left, and the key that cancels the work."""

from time import monotonic

from tui.job import Progress
from tui.messages import t
from tui.messages.text import format_size
from tui.ui.rendering.text import Line, justify_line, render_bar

_DISPLAY_DELAY_SECONDS = 0.25  # a shorter job would only make the indicator flicker


class ProgressIndicator:
    def __init__(self, label: str) -> None:
        self._start_time = monotonic()
        self._progress = Progress(label, 0, 0)
        self._rate_baseline = (self._start_time, 0)

    def set_progress(self, progress: Progress) -> None:
        """Record `progress`. Thread-safe."""
        if progress.label != self._progress.label or progress.completed < self._progress.completed:
            self._rate_baseline = (monotonic(), progress.completed)
        self._progress = progress

    @property
    def is_visible(self) -> bool:
        return monotonic() - self._start_time > _DISPLAY_DELAY_SECONDS

    def format_line(self, width: int) -> Line:
        label, done, total, in_bytes, _ = self._progress
        format_amount = format_size if in_bytes else "{:,.0f}".format
        now, (baseline_time, baseline_done) = monotonic(), self._rate_baseline
        line = [("◐◓◑◒"[int(now * 5) % 4], "accent"), (f" {label}  ", "")]
        if total:
            line += [(render_bar(done / total, width // 5), "accent"), (" ", "")]
        if done:
            line.append((format_amount(done) + (f" / {format_amount(total)}" if total else ""), ""))
        if estimate := self._progress.format_estimate():
            line.append((estimate, "dim"))
        elif done > baseline_done and now > baseline_time:
            line.append(
                (f" · {format_amount((done - baseline_done) / (now - baseline_time))}/s", "dim")
            )
        elif not done:
            line.append((f"{now - self._start_time:.0f} s", "dim"))
        return justify_line(line, [("esc ", "accent"), (t("keys.hint_stop"), "dim")], width)
