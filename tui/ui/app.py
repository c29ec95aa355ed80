"""The Textual app, which routes input to the active screen and opens the help screen."""

import os
import sys
from collections.abc import Sequence
from threading import Thread
from traceback import format_exc

from rich.console import RenderableType
from rich.text import Text
from textual import events
from textual.app import App
from textual.driver import Driver
from textual.filter import LineFilter

from tui.diagnostics import log_exception
from tui.messages.text import escape_controls_except_newlines
from tui.ui.gc_tuning import collect_old_garbage
from tui.ui.rendering import themes
from tui.ui.rendering.frame_diff import TerminalBuffer, create_diffing_driver
from tui.ui.screens.base import BaseScreen
from tui.ui.screens.main.screen import MainScreen
from tui.workspace import Workspace

_IDLE_SECONDS = 20  # after this long without input, a collection pause is unlikely to be noticed


class TidyApp(App[None], inherit_bindings=False):
    TITLE = "tidy-tui"
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False  # replaced by a bilingual palette built from the keymap

    def __init__(self, workspace: Workspace) -> None:
        self._terminal_buffer = TerminalBuffer()
        self._ascii_filters = [themes.AsciiFallbackFilter()] if themes.is_non_utf8_locale() else []
        # Without `ansi_color`, Textual renders the terminal's default colours as black on black.
        super().__init__(ansi_color=True if "NO_COLOR" in os.environ else None)
        self.has_crashed = False
        self._workspace = workspace
        self._screens_at_exit: list[BaseScreen] = []  # their threads outlive the screen stack
        self.animation_level = "none"
        for name in themes.THEME_NAMES:
            self.register_theme(themes.build_textual_theme(name))
        self.theme = themes.load_preferred_theme(self.console.color_system)

    def on_mount(self) -> None:
        self.push_screen(MainScreen(self._workspace))
        self._idle_timer = self.set_interval(_IDLE_SECONDS, self._collect_garbage_if_idle)

    def on_resize(self, event: events.Resize) -> None:
        self._terminal_buffer.column_count = event.size.width

    def _collect_garbage_if_idle(self) -> None:
        if not any(screen.progress for screen in self.open_screens):
            collect_old_garbage()

    @property
    def open_screens(self) -> list[BaseScreen]:
        return [screen for screen in self.screen_stack if isinstance(screen, BaseScreen)]

    def request_exit(self) -> None:
        """Cancel all jobs and exit. Safe to call from any thread or from a signal handler."""
        self._screens_at_exit = self._screens_at_exit or self.open_screens
        for screen in self._screens_at_exit:
            screen.cancel_all_jobs()
        Thread(target=self.call_later, args=[self.exit], daemon=True).start()

    def is_applying_plan_at_exit(self) -> bool:
        """Return True if a plan is still being applied after `request_exit`."""
        return any(screen.is_applying for screen in self._screens_at_exit)

    def get_driver_class(self) -> type[Driver]:
        return create_diffing_driver(super().get_driver_class(), self._terminal_buffer)

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [*super().get_line_filters(), *self._ascii_filters]

    async def on_event(self, event: events.Event) -> None:
        """Handle each key completely before the next, so that none reaches the wrong screen."""
        if not isinstance(event, events.Key | events.Paste):
            await super().on_event(event)
        elif self.screen_stack and isinstance(screen := self.screen, BaseScreen):
            self.app_focus = True
            self._idle_timer.reset()
            if isinstance(event, events.Key):
                # Other keys repaint whole lines, which overwrites output from other programs.
                self._terminal_buffer.is_diff_enabled = screen.is_cursor_key(event)
                await screen.process_key(event)
            else:
                screen.paste_text(event.text)

    async def handle_help(self) -> None:
        from tui.ui.screens.help import HelpScreen

        if not isinstance(screen := self.open_screens[-1], HelpScreen):
            await self.push_screen(HelpScreen(screen.workspace, screen.key_scopes))

    async def handle_page_help(self) -> None:
        await self.handle_help()

    def panic(self, *renderables: RenderableType) -> None:
        """Record the crash, because Textual sets no return code when its input thread dies."""
        self.has_crashed = True
        super().panic(*renderables)

    def _fatal_error(self) -> None:
        """Print a traceback without local variables, one of which could be the API key.

        Textual's own report includes them, and has no public setting to omit them.
        """
        if error := sys.exception():
            log_exception(__name__, error)
        self.panic(Text(escape_controls_except_newlines(format_exc())))
