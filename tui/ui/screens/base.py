"""The base screen: dispatch of keys and mouse events to actions."""

from inspect import isawaitable
from typing import Any

from textual import events
from textual.screen import Screen

from tui.messages import TidyError, t
from tui.staging import StagingArea
from tui.ui import keymap
from tui.ui.rendering.text import Line
from tui.ui.screens.job_runner import JobRunner
from tui.ui.widgets.footer import KeyHints
from tui.ui.widgets.line_view import LineView, RowList
from tui.ui.widgets.progress import ProgressIndicator
from tui.ui.widgets.status_bar import StatusBar
from tui.ui.widgets.text_input import TextInput
from tui.workspace import Workspace

_MAX_PASTE_CHARACTERS = 8000
_WHEEL_SCROLL_ROWS = 3
_HOME_END_KEYS = ("home", "end")  # they move in the input if it has text, otherwise in the list


class BaseScreen(Screen[None]):
    """A screen with a status bar, key hints and a job runner.

    An action runs the `handle_<action>` method of one of `action_handlers`, which can reject it
    by raising `TidyError`. A screen and its parts call each other directly. A posted message would
    be queued, so a later key such as `y` could be handled before an earlier key took effect.
    """

    AUTO_FOCUS = ""
    is_applying = False  # True while files are being moved

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.status_bar = StatusBar(lambda: self.progress, self.format_idle_status_line)
        self.key_hints = KeyHints(
            self.get_hinted_bindings,
            lambda: self.active_input.completion.choices if self.active_input else (),
        )
        self.jobs = JobRunner(
            self,
            show_notice=self.show_notice,
            on_thread_start=self.status_bar.start_progress_animation,
            on_worker_finish=self.redraw,
        )
        self.current_key = events.Key("", None)  # the event that is being handled
        self.last_typed_at = float("-inf")  # the time of the last key that looked like typing

    @property
    def staging(self) -> StagingArea:
        return self.workspace.staging

    @property
    def key_scopes(self) -> list[str]:
        """The active keymap scopes, in order of precedence."""
        raise NotImplementedError

    @property
    def action_handlers(self) -> list[object]:
        """The objects searched for a `handle_<action>` method, in order, before the app."""
        raise NotImplementedError

    @property
    def active_input(self) -> TextInput | None:
        """The input that receives printable keys, if any."""
        raise NotImplementedError

    @property
    def active_list(self) -> RowList[Any]:
        """The list widget that receives cursor keys."""
        raise NotImplementedError

    @property
    def progress(self) -> ProgressIndicator | None:
        return self.jobs.progress

    async def process_key(self, event: events.Key) -> None:
        self.current_key = event
        self.status_bar.clear_notice()
        if binding := self._find_binding(event):
            await self.dispatch_action(binding.action)
        elif self.active_input and await self.active_input.handle_edit_key(event):
            self.handle_text_edit(event.is_printable)
        else:
            self._report_unbound_key(event)
        self.redraw()

    def _find_binding(self, event: events.Key) -> keymap.KeyBinding | None:
        text_input, character = self.active_input, event.character if event.is_printable else None
        key_name = character if character and character != " " else event.key
        is_text_edit = text_input and (
            character
            or (self.focused is text_input and text_input.value and key_name in _HOME_END_KEYS)
        )
        return None if is_text_edit else keymap.find_binding([*self.key_scopes, "any"], key_name)

    def is_cursor_key(self, event: events.Key) -> bool:
        return self._find_binding(event) in keymap.get_bindings(["list"])

    def _report_unbound_key(self, event: events.Key) -> None:
        if event.is_printable:
            self.last_typed_at = event.time
        all_scopes = [binding.scope for binding in keymap.KEY_BINDINGS]
        binding = keymap.find_binding(all_scopes, event.key)
        if binding and not event.is_printable and event.key not in ("left", "right", "enter"):
            scope_label = t(f"keys.place_{binding.scope}")
            self.show_notice(t("screen.works_elsewhere", key=event.key, place=scope_label), "dim")
        elif not self.active_input:
            self.show_notice(t("screen.no_such_key"), "dim")

    def paste_text(self, text: str) -> None:
        """Insert `text` as a single line, so that its line breaks submit nothing."""
        if len(text) > _MAX_PASTE_CHARACTERS:
            self.show_notice(t("screen.long_paste", limit=_MAX_PASTE_CHARACTERS), "bad")
        elif self.active_input:
            self.active_input.insert_text(" ".join(text.expandtabs(1).splitlines()))
            self.handle_text_edit(True)
            self.redraw()

    def handle_text_edit(self, is_insertion: bool) -> None:
        """React to an editing key or a paste in the active input."""

    def find_action_handler(self, action: str) -> object:
        """Return the first handler that has a `handle_<action>` method, or else the app."""
        method_name = f"handle_{action}"
        return next((h for h in self.action_handlers if hasattr(h, method_name)), self.app)

    async def dispatch_action(self, action: str, *arguments: str) -> None:
        try:
            result = getattr(self.find_action_handler(action), f"handle_{action}")(*arguments)
            if isawaitable(result):
                await result
        except (TidyError, OSError) as error:
            self.show_notice(str(error), "warn")

    def show_notice(self, text: str, style: str = "") -> None:
        """Show `text` in the status bar until the next key press."""
        self.status_bar.show_notice(text, style)

    def format_idle_status_line(self, width: int) -> Line:
        """Return the status bar's line for when there is no notice and no progress."""
        return []

    def get_hinted_bindings(self) -> list[keymap.KeyBinding]:
        return [binding for binding in keymap.get_bindings(self.key_scopes) if binding.is_hinted]

    def redraw(self) -> None:
        if self.is_attached and self.is_active:
            for view in self.walk_children(LineView):
                view.redraw()

    def on_screen_resume(self) -> None:
        self.redraw()

    def cancel_all_jobs(self) -> None:
        """Cancel all background work of this screen. Thread-safe."""
        self.jobs.cancel_all()

    def on_unmount(self) -> None:
        self.cancel_all_jobs()

    async def on_click(self, event: events.Click) -> None:
        if event.widget is self.key_hints:
            self.current_key = events.Key("", None)
            self.status_bar.clear_notice()
            binding = self.key_hints.get_binding_at(event.screen_x)
            if binding and binding.action == "apply":
                self.show_notice(t("review.only_by_key"), "warn")
            elif binding:
                await self.dispatch_action(binding.action)
        elif isinstance(event.widget, RowList):
            self.handle_list_click(event.widget)
            is_on_row = event.widget.move_cursor_to_pointer(event)
            if (
                is_on_row
                and event.chain == 2
                and not (self.active_input and self.active_input.value)
            ):
                await self.process_key(events.Key("enter", None))
        self.redraw()

    def handle_list_click(self, row_list: RowList[Any]) -> None:
        """React to a click on `row_list`, before its cursor moves."""

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self._scroll_list(event, _WHEEL_SCROLL_ROWS)

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self._scroll_list(event, -_WHEEL_SCROLL_ROWS)

    def _scroll_list(self, event: events.MouseEvent, row_delta: int) -> None:
        if isinstance(event.widget, RowList):
            event.widget.scroll_rows(row_delta)
            self.redraw()
