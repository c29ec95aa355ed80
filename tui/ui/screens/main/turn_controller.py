"""A controller that runs the user's requests in order and writes each turn to the activity log."""

import asyncio
from collections import deque
from collections.abc import Callable

from tui import events
from tui.config.settings import is_llm_enabled
from tui.conversation import ToolResult
from tui.diagnostics import log_exception
from tui.job import Progress
from tui.messages import get_language, t
from tui.plan.formatting import format_plan_summary
from tui.ui.screens.base import BaseScreen
from tui.ui.screens.main.activity_items import (
    LogItem,
    MarkdownReplyItem,
    ReasoningItem,
    ReplyItem,
    RequestItem,
    ToolCallItem,
)
from tui.ui.screens.main.activity_log import ActivityLog
from tui.ui.widgets.progress import ProgressIndicator

_STATUS_STYLES = {
    "failed": "bad",
    "out of steps": "warn",
    "not understood": "warn",
    "stopped": "warn",
}
_REDRAW_INTERVAL_SECONDS = 0.06  # the minimum time between redraws of a streamed reply


class TurnController:
    def __init__(
        self, screen: BaseScreen, activity_log: ActivityLog, on_plan_change: Callable[[], None]
    ) -> None:
        self._screen = screen
        self._activity_log = activity_log
        self._on_plan_change = on_plan_change
        self._queued_requests: deque[str] = deque()  # requests submitted during a turn
        self.progress: ProgressIndicator | None = None
        self.has_new_plan = False  # the last turn changed the plan, so "yes" opens Review
        self._turn_task: asyncio.Task[events.TurnEnded] | None = None
        self._answer_future: asyncio.Future[bool] | None = None
        self._question = ""
        self._streaming_item: LogItem | None = None
        self._tool_call_items: list[ToolCallItem] = []
        self._is_redraw_scheduled = False
        # The closing lines of the last turn that changed the plan.
        self._previous_closing_lines: set[str] = set()

    @property
    def is_busy(self) -> bool:
        return self.progress is not None

    @property
    def is_asking(self) -> bool:
        return self._answer_future is not None and not self._answer_future.done()

    def is_asking_question(self, question: str) -> bool:
        return self.is_asking and question == self._question

    @property
    def _uses_model(self) -> bool:
        return is_llm_enabled(self._screen.workspace.config)

    @property
    def _tool_results(self) -> list[ToolResult]:
        return [item.result for item in self._tool_call_items if item.result]

    def enqueue_request(self, text: str) -> None:
        self._queued_requests.append(text)
        if not self.is_busy:
            self.progress = ProgressIndicator(t("screen.working"))
            self._screen.jobs.spawn_worker(self._run_queued_requests)

    def cancel_turn_and_queued_requests(self) -> bool:
        """Cancel the turn and any open question. Return True if a turn was running.

        Queued requests are dropped too, because they assumed that the turn would finish.
        """
        self._queued_requests.clear()
        if self._turn_task and not self._turn_task.cancelling():
            self._turn_task.cancel()
        if self._answer_future:
            self._answer_future.cancel()
        return self._turn_task is not None

    def ask_question(self, question: str) -> asyncio.Future[bool]:
        """Show `question`. The answer must be typed in the chat, so no single key can give it."""
        self._streaming_item, self._question = None, question
        self._activity_log.add_item(LogItem(question, "warn"))
        self._activity_log.scroll_to_last_row()
        self._answer_future = asyncio.get_running_loop().create_future()
        self._screen.redraw()
        return self._answer_future

    async def _ask_and_wait_for_answer(self, question: str) -> bool:
        return await self.ask_question(question)

    def submit_answer(self, text: str, is_confirmed: bool) -> None:
        self._activity_log.add_item(RequestItem(text))
        for item in [item for item in self._tool_call_items if not item.result]:
            self._activity_log.move_item_to_end(item)  # its result follows the answer
        if self._answer_future:
            self._answer_future.set_result(is_confirmed)

    async def _run_queued_requests(self) -> None:
        try:
            while self._queued_requests:
                await self._run_and_log_turn(self._queued_requests.popleft())
        finally:
            self.progress = self._turn_task = None
            self._on_plan_change()

    async def _run_and_log_turn(self, text: str) -> None:
        initial_language, self.has_new_plan, self._streaming_item = get_language(), False, None
        self._tool_call_items.clear()
        self._activity_log.remove_suggestions()
        self._activity_log.add_item(request := RequestItem(text))
        self._activity_log.scroll_to_last_row()
        if not self._screen.staging.plan:
            self._previous_closing_lines = set()
        self.progress = ProgressIndicator(t("screen.working"))
        self._screen.status_bar.start_progress_animation()
        self._screen.redraw()
        self._turn_task = asyncio.create_task(self._run_turn(text))
        try:
            ended = await self._turn_task
            self.has_new_plan = ended.has_plan_changed
            # A model's reply was read while it streamed, and must not hide the closing line.
            if ended.status == "done" and not self.has_new_plan and not self._uses_model:
                self._activity_log.schedule_scroll_to_item(request)
        except asyncio.CancelledError:
            if (task := asyncio.current_task()) and task.cancelling():
                raise
            self._activity_log.add_item(LogItem(t("screen.stopped"), "warn"))
        except Exception as error:  # a bug in one turn must not lose the pending plan
            log_exception(__name__, error)
            self._activity_log.add_item(LogItem(t("screen.fault", what=repr(error)), "bad"))
        if get_language() != initial_language:
            self._activity_log.invalidate_items(*self._activity_log.items)

    async def _run_turn(self, text: str) -> events.TurnEnded:
        def wait_for_refresh() -> None:
            with self._screen.staging.edit_lock:
                pass

        await asyncio.to_thread(wait_for_refresh)
        return await self._screen.workspace.run_turn(
            text, self._handle_event, self._ask_and_wait_for_answer
        )

    def _handle_event(self, event: events.Event) -> None:
        if isinstance(event, events.TextDelta):
            self._append_streamed_text(
                MarkdownReplyItem if self._uses_model else ReplyItem, event.text
            )
        elif isinstance(event, events.ReasoningDelta):
            self._append_streamed_text(ReasoningItem, event.text)
        elif isinstance(event, events.ToolStarted):
            self._streaming_item = None
            self._tool_call_items.append(ToolCallItem(event.call))
            self._activity_log.add_item(self._tool_call_items[-1])
        elif isinstance(event, events.ToolFinished):
            for item in [item for item in self._tool_call_items if item.call is event.call]:
                item.result, item.seconds = event.result, event.duration_seconds
                self._activity_log.invalidate_items(item)
        elif isinstance(event, events.PlanChanged):
            self._on_plan_change()
        elif isinstance(event, events.TurnEnded):
            self._show_turn_status_and_usage(event)
        if self.progress:
            label = event.text if isinstance(event, events.TransientStatus) else t("screen.working")
            self.progress.set_progress(
                event if isinstance(event, Progress) else Progress(label, 0, 0)
            )
        if not self._is_redraw_scheduled:
            self._is_redraw_scheduled = True
            asyncio.get_running_loop().call_later(_REDRAW_INTERVAL_SECONDS, self._redraw_screen)

    def _redraw_screen(self) -> None:
        self._is_redraw_scheduled = False
        self._screen.redraw()

    def _append_streamed_text(self, item_type: type[LogItem], text: str) -> None:
        if self._streaming_item is None or type(self._streaming_item) is not item_type:
            self._streaming_item = (
                item_type(self._tool_results) if issubclass(item_type, ReplyItem) else item_type()
            )
            self._activity_log.add_item(self._streaming_item)
        self._streaming_item.text += text
        self._activity_log.invalidate_items(self._streaming_item)

    def _show_turn_status_and_usage(self, ended: events.TurnEnded) -> None:
        lines = ended.status_text.split("\n")
        if ended.has_plan_changed and ended.status == "done":
            # While a plan is refined, omit the lines that the previous turn already showed.
            ready_line = t("report.ready", what=format_plan_summary(self._screen.staging.plan))
            previous_lines = self._previous_closing_lines
            self._previous_closing_lines = set(lines) - {ready_line, ""}
            lines = [line for line in lines if line not in previous_lines]
        self._activity_log.add_item(
            ReplyItem(
                self._tool_results, "\n".join(lines), _STATUS_STYLES.get(ended.status, "accent")
            )
        )
        usage = ended.usage
        usage_labels = [
            t("screen.tokens", sent=usage.prompt_tokens, got=usage.completion_tokens)
            if usage.prompt_tokens
            else "",
            t("screen.cached", n=usage.cached_tokens) if usage.cached_tokens else "",
            f"{ended.duration_seconds:.1f} s" if self._uses_model else "",
        ]
        self._activity_log.add_item(LogItem(" · ".join(filter(None, usage_labels)), "dim"))
