"""A controller for the chat input: requests, answers, slash commands, cancelling and quitting."""

import asyncio
from collections.abc import Callable

from tui.agent import confirmation
from tui.messages import TidyError, t
from tui.messages.text import pick_nearest_candidate
from tui.ui import keymap
from tui.ui.screens.base import BaseScreen
from tui.ui.screens.main.activity_items import RequestItem
from tui.ui.screens.main.directory_controller import DirectoryController
from tui.ui.screens.main.layout import PaneLayout
from tui.ui.screens.main.turn_controller import TurnController

_DOUBLE_INTERRUPT_SECONDS = 2


class ChatController:
    def __init__(
        self,
        screen: BaseScreen,
        panes: PaneLayout,
        turns: TurnController,
        directory: DirectoryController,
    ) -> None:
        self._screen = screen
        self._panes = panes
        self._input = panes.chat_input
        self._turns = turns
        self._directory = directory
        self._interrupted_at = 0.0

    @property
    def _suggestions(self) -> list[str]:
        return self._directory.summary.suggestions if self._directory.summary else []

    @property
    def _is_confirming_quit(self) -> bool:
        return self._turns.is_asking_question(t("screen.quit_with_draft"))

    def update_placeholder(self) -> None:
        placeholder = t("screen.answer_here" if self._turns.is_asking else "screen.type_here")
        if self._input.placeholder != placeholder:
            self._input.placeholder = placeholder

    def handle_earlier(self) -> None:
        self._input.load_history_or_suggestion(-1, self._suggestions)

    def handle_later(self) -> None:
        self._input.load_history_or_suggestion(1, self._suggestions)

    async def handle_send(self) -> None:
        text = self._input.pop_text_and_add_to_history()
        self._panes.activity_log.scroll_to_last_row()
        name, _, argument = text.partition(" ")
        if name.startswith("/") and "/" not in name[1:]:
            await self._run_slash_command(name.lower(), argument.strip())
        elif self._turns.is_asking and text:
            if not confirmation.is_yes(text) and not confirmation.is_no(text):
                self._input.set_text(text)
                raise TidyError("screen.asking")
            self._turns.submit_answer(text, confirmation.is_yes(text))
            self._screen.status_bar.start_progress_animation()
        elif confirmation.is_quit(text):
            self.handle_quit()
        elif confirmation.is_yes(text) and self._turns.has_new_plan and self._screen.staging.plan:
            self._panes.activity_log.add_item(RequestItem(text))
            await self._screen.dispatch_action("review")
        elif text:
            if self._turns.is_busy:
                self._screen.show_notice(t("screen.queued", text=text), "dim")
            self._turns.enqueue_request(text)
            self._directory.retry_failed_load()

    async def _run_slash_command(self, name: str, argument: str) -> None:
        if name not in keymap.COMMANDS:
            raise TidyError(
                "screen.no_command",
                name=name,
                nearest=pick_nearest_candidate(name, keymap.COMMANDS),
            )
        binding = keymap.COMMANDS[name]
        if " " in binding.command:
            await self._screen.dispatch_action(binding.action, argument)
        elif argument:
            raise keymap.build_usage_error(name)
        else:
            await self._screen.dispatch_action(binding.action)

    async def handle_palette(self) -> None:
        from tui.ui.screens.help import build_command_palette

        async def run_command(name: str) -> None:
            if name in ("/open", "/recover"):  # these require an argument
                self._panes.set_chat_text_and_focus(f"{name} ")
            else:
                await self._screen.dispatch_action(keymap.COMMANDS[name].action)
            self._screen.redraw()

        palette = build_command_palette(self._screen.workspace, run_command)
        await self._screen.app.push_screen(palette)

    def _cancel_turn_and_visible_jobs(self) -> bool:
        """Cancel the turn, the open question and visible jobs. Return False if there was none."""
        was_asking = self._turns.is_asking
        return any(
            [
                self._turns.cancel_turn_and_queued_requests(),
                was_asking,
                self._screen.jobs.cancel_jobs_showing_progress(),
            ]
        )

    def handle_stop(self) -> None:
        if self._cancel_turn_and_visible_jobs():
            return
        file_tree, has_command = self._panes.file_tree, self._input.value.startswith("/")
        if file_tree.view.filter_text or has_command:
            self._input.set_text("" if has_command else self._input.value)
            file_tree.set_filter("")
        elif self._panes.active_pane != "chat":
            self._panes.activate_pane("chat")
        elif file_tree.marked_entries:
            file_tree.handle_unmark()
        else:
            self._screen.show_notice(t("screen.nothing_to_stop"), "dim")

    def handle_interrupt(self) -> None:
        key_time = self._screen.current_key.time
        if self._is_confirming_quit or key_time - self._interrupted_at < _DOUBLE_INTERRUPT_SECONDS:
            self.handle_quit()
        elif not self._cancel_turn_and_visible_jobs():
            self._input.set_text("")
            self._interrupted_at = key_time
            self._screen.show_notice(t("screen.interrupt_again"), "dim")

    def handle_quit(self) -> None:
        if self._is_confirming_quit:
            self._screen.app.exit()
        else:
            self.confirm_discarding_plan("screen.quit_with_draft", self._screen.app.exit)

    def confirm_discarding_plan(self, question_key: str, proceed: Callable[[], object]) -> None:
        """Call `proceed` at once if no plan is pending, or else when the user answers yes."""

        def handle_answer(answer: asyncio.Future[bool]) -> None:
            if not answer.cancelled() and answer.result():
                proceed()

        self._turns.cancel_turn_and_queued_requests()
        if self._screen.staging.plan.changes:
            self._panes.activate_pane("chat")
            self._turns.ask_question(t(question_key)).add_done_callback(handle_answer)
        else:
            proceed()
