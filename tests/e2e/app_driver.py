"""A test driver that sends keys to the app and reads its rendered screen."""

import asyncio
from contextlib import asynccontextmanager

from textual import events
from textual._xterm_parser import XTermParser

from tests.support import open_workspace
from tui.ui.app import TidyApp


class AppDriver:
    def __init__(self, app, pilot):
        self.app = app
        self.pilot = pilot

    @property
    def active_screen(self):
        return self.app.screen

    @property
    def screen_name(self):
        return type(self.active_screen).__name__.removesuffix("Screen")

    @property
    def main_screen(self):
        return self.app.open_screens[0]

    @property
    def workspace(self):
        return self.main_screen.workspace

    @property
    def screen_text(self):
        strips = self.active_screen._compositor.render_strips()
        return "\n".join(strip.text.rstrip() for strip in strips)

    @property
    def log_text(self):
        """The text of the whole activity log, without wrapping."""
        items = self.main_screen.panes.activity_log.items
        return "\n".join(
            "".join(text for text, _ in line) for item in items for line in item.format_lines(999)
        )

    async def wait_until_idle(self):
        """Wait until all workers have finished and painted, except a turn that awaits an answer."""
        async with asyncio.timeout(30):
            while self.app.is_running and not self.app._exit:
                was_busy = self._is_busy()
                await self.pilot.pause(0.001)
                if not was_busy and not self._is_busy():
                    break

    def _is_busy(self):
        workers = [worker for worker in self.app.workers if not worker.is_finished]
        is_awaiting_answer = self.main_screen.turns.is_asking and self.main_screen.turns.is_busy
        is_paint_pending = (
            self.screen_name == "Review"
            and self.active_screen.edit_queue.painted_at == float("inf")
        )
        return (
            len(workers) > is_awaiting_answer
            or is_paint_pending
            or not self.main_screen.directory.summary
        )

    async def wait_until(self, condition):
        async with asyncio.timeout(30):
            while not condition():
                await self.pilot.pause(0.01)

    def send_key_burst(self, text):
        """Post all keys in `text` at once, as a single read from the terminal would."""
        for event in list(XTermParser().feed(text)):
            self.app.post_message(event)

    async def send_key(self, key):
        """Post `key` without waiting for the work that it starts."""
        self.app.post_message(events.Key(key, " " if key == "space" else None))
        await self.pilot.pause(0.001)

    async def press_keys(self, *keys):
        for key in keys:
            await self.send_key(key)
            await self.wait_until_idle()

    async def type_text(self, text):
        self.send_key_burst(text)
        await self.wait_until_idle()

    async def submit_text(self, text):
        await self.type_text(text + "\r")

    async def paste_text(self, text):
        await self.type_text(f"\x1b[200~{text}\x1b[201~")

    async def move_cursor_to(self, text):
        """Move the cursor down from the first row until its line contains `text`."""
        await self.press_keys("home")
        for _ in self.active_screen.active_list.rows:
            if text in self._get_cursor_line():
                return
            await self.send_key("down")
        raise AssertionError(f"no row has {text!r}:\n{self.screen_text}")

    def _get_cursor_line(self):
        rendered_lines = self.active_screen.active_list.rendered_lines
        return "".join(text for row in rendered_lines if row.is_selected for text, _ in row.line)

    @property
    def screen_lines(self):
        return self.screen_text.split("\n")

    async def approve_plan(self):
        if self.screen_name != "Review":
            await self.press_keys("ctrl+r")
        await self.press_keys("y")


@asynccontextmanager
async def open_app(directory, config=None, size=(80, 24)):
    app = TidyApp(open_workspace(directory, config))
    async with app.run_test(size=size) as pilot:
        driver = AppDriver(app, pilot)
        await driver.wait_until_idle()
        yield driver
