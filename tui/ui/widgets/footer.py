"""The last line of a screen: key hints, or the choices for tab completion."""

from collections.abc import Callable, Sequence
from itertools import accumulate

from tui.messages import t
from tui.ui import keymap
from tui.ui.rendering.text import Line, measure_width
from tui.ui.widgets.line_view import LineView, RenderedLine


class KeyHints(LineView):
    def __init__(
        self,
        get_bindings: Callable[[], list[keymap.KeyBinding]],
        get_completions: Callable[[], Sequence[str]],
    ) -> None:
        super().__init__("hints")
        self._get_bindings = get_bindings
        self._get_completions = get_completions
        self._visible_bindings: list[keymap.KeyBinding] = []

    def draw_lines(self, width: int, height: int) -> list[RenderedLine]:
        if choices := self._get_completions():
            self._visible_bindings = []
            return [RenderedLine([("tab  ", "accent"), ("  ".join(choices), "dim")])]
        self._visible_bindings = bindings = self._get_bindings()
        # The last two hints are for help and exit, so earlier hints are dropped first.
        widths = [measure_width(_format_hint(binding)) for binding in bindings]
        while len(bindings) > 2 and sum(widths) - 2 > width:
            del bindings[-3], widths[-3]
        *line, (last_text, style) = [span for binding in bindings for span in _format_hint(binding)]
        return [RenderedLine([*line, (last_text.rstrip(), style)])]

    def get_binding_at(self, screen_x: int) -> keymap.KeyBinding | None:
        x = screen_x - self.content_region.x
        ends = accumulate(
            measure_width(_format_hint(binding)) for binding in self._visible_bindings
        )
        return next(
            (binding for binding, end in zip(self._visible_bindings, ends, strict=True) if x < end),
            None,
        )


def _format_hint(binding: keymap.KeyBinding) -> Line:
    label = t(f"keys.hint_{binding.action}")
    return [
        (keymap.format_key_names(binding)[0].replace("ctrl+", "^"), "accent"),
        (f" {label}  ", "dim"),
    ]
