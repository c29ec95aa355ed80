"""The agent loop: query the backend and run its tool calls until it replies without any."""

import time
from collections.abc import Mapping
from functools import partial

from tui.agent.backend import Backend, create_backend
from tui.config.settings import Config, is_llm_enabled
from tui.conversation import (
    AppMessage,
    AssistantMessage,
    ConversationMessage,
    TokenUsage,
    ToolCall,
    ToolMessage,
    ToolResult,
    UserMessage,
)
from tui.diagnostics import log_event, log_exception
from tui.events import (
    EmitCallback,
    Event,
    PlanChanged,
    TextDelta,
    ToolFinished,
    ToolStarted,
    TurnEnded,
    TurnStatus,
)
from tui.filesystem.entry import Entry
from tui.job import Job
from tui.messages import TidyError, t
from tui.plan.change import Counts
from tui.plan.formatting import format_plan_status, format_plan_summary
from tui.plan.plan import Plan
from tui.staging import StagingArea
from tui.tools import registry
from tui.tools.context import ConversationState, ToolContext
from tui.tools.results import WITHHELD_RESULT, format_outcome_for_model
from tui.tools.runner import Runner

MAX_REQUEST_CHARS = 8000


class Agent:
    def __init__(self, staging: StagingArea | None, config: Config) -> None:
        self.conversation: list[ConversationMessage] = []
        self.state = ConversationState()
        self._staging = staging
        self._config = config
        self._backend: Backend | None = None  # created by the first turn that needs it

    def reconfigure(self, config: Config) -> None:
        """Apply `config`. A new endpoint starts a new conversation, so that it receives no earlier
        messages. So does a change of `ignore`, as the messages may contain newly ignored names.
        """
        has_new_ignore = config.ignore != self._config.ignore
        if config.api != self._config.api or has_new_ignore:
            self._backend = None
        if has_new_ignore:
            self.conversation = []
        if config.api.base_url != self._config.api.base_url:
            self.conversation = []
            self.state.has_content_consent = False
        self._config = config

    def record_applied_plan_outcome(
        self, plan: Plan, counts: Counts, failed: Mapping[Entry, str]
    ) -> None:
        from tui.guardrails.tool_guard import redact_outcome

        context = ToolContext(self._staging, self._config, self.state, Job())
        text = redact_outcome(context, plan, format_outcome_for_model(plan, counts, failed))
        self.conversation.append(AppMessage(text))
        # If every entry moved, keep one, so that "those" fails as no longer on disk.
        last_selection = self.state.last_selection
        self.state.last_selection = [
            e for e in last_selection if e not in plan.changes or e in failed
        ] or last_selection[:1]
        if self._backend:
            self._backend.release_file_references()

    async def run_turn(self, request: str, emit: EmitCallback, runner: Runner) -> TurnEnded:
        """Process one user message. If cancelled, restore the plan and return normally."""
        start_time, previous_plan = time.monotonic(), self._plan
        conversation = self.conversation  # `reconfigure` may replace it during the turn
        text_chunks: list[str] = []

        def forward_event(event: Event) -> None:
            if isinstance(event, TextDelta):
                text_chunks.append(event.text)
            emit(event)

        post_event = partial(runner.post_event, emit)
        job, is_model_call = Job(post_event), is_llm_enabled(self._config)
        context = ToolContext(
            self._staging,
            self._config,
            self.state,
            job,
            runner.create_confirm_callback(job),
            is_model_call=is_model_call,
            emit=post_event,
            runner=runner,
        )
        try:
            status, closing_text = await self._run_reply_and_tool_loop(
                request, context, forward_event
            )
        except runner.cancellation_errors:
            status, closing_text = "stopped", t("agent.stopped")
            conversation.append(
                AppMessage("The user stopped that turn. The plan is as it was before.")
            )
        except TidyError as error:
            log_event(__name__, "turn failed with %s", error.key)
            status, closing_text = "failed", str(error)
            conversation.append(AppMessage("That turn failed. Go on with it only if asked again."))
        except Exception as error:
            log_exception(__name__, error)
            status, closing_text = "failed", t("model.turn_broke", why=type(error).__name__)
        staging, plan_status = self._staging, ""
        if staging and previous_plan is not None and staging.plan is not previous_plan:
            if status in ("stopped", "not understood"):
                staging.set_plan_without_stale_changes(previous_plan)
                emit(PlanChanged(staging.plan.revision))
            else:
                plan_status = await runner.run_blocking(partial(_format_plan_status, staging))
        if staging and is_model_call and text_chunks and status != "stopped" and not plan_status:
            # A model may falsely claim to have moved files, so append the actual plan status.
            key = "model.still_pending" if staging.plan else "model.nothing_changed"
            plan_status = t(key, what=format_plan_summary(staging.plan))
        notices = context.user_notices if status != "stopped" else []
        closing_text = "\n".join(filter(None, dict.fromkeys([*notices, closing_text, plan_status])))
        has_plan_changed = self._plan is not previous_plan and status not in (
            "stopped",
            "not understood",
        )
        usage = TokenUsage(*map(sum, zip(*context.usages, strict=True)))
        seconds = time.monotonic() - start_time
        end_event = TurnEnded(
            status, "".join(text_chunks), closing_text, has_plan_changed, usage, seconds
        )
        log_event(__name__, "turn %s in %.3f s", status, seconds)
        emit(end_event)
        return end_event

    @property
    def _plan(self) -> Plan | None:
        return self._staging.plan if self._staging else None

    async def _run_reply_and_tool_loop(
        self, request: str, context: ToolContext, emit: EmitCallback
    ) -> tuple[TurnStatus, str]:
        if len(request) > MAX_REQUEST_CHARS:
            return "not understood", t("agent.too_long", limit=MAX_REQUEST_CHARS)
        backend = self._backend = self._backend or create_backend(self._config)
        conversation = self.conversation
        if not any(isinstance(message, UserMessage) for message in conversation):
            self.state.user_messages.clear()  # consent does not carry over between conversations
        conversation.append(UserMessage(request))
        self.state.user_messages.append(request)
        failures: list[tuple[str, object]] = []
        last_error = ""
        for _ in range(self._config.api.max_steps):
            reply = await backend.generate_reply(conversation, context, emit)
            context.usages.append(reply.usage)
            if not reply.tool_calls:
                conversation.append(reply)
                if not reply.is_understood:
                    return "not understood", ""
                # The parser backend reports a failure itself, but a model may omit it.
                return (
                    "failed" if last_error else "done",
                    last_error if context.is_model_call else "",
                )
            if reply.text:
                emit(TextDelta("\n"))
            tool_messages = await self._run_tool_calls(reply, conversation, context, emit)
            # Ending the turn would reveal to the model that a withheld call failed.
            failed = [
                (c.name, c.arguments)
                for c, r in tool_messages
                if not r.is_success and r.model_text != WITHHELD_RESULT
            ]
            if any(failure in failures for failure in failed):
                return "failed", t("agent.repeating")
            failures += failed
            last_error = next(
                (result.summary for _, result in tool_messages if not result.is_success), ""
            )
        return "out of steps", t("agent.out_of_steps", n=self._config.api.max_steps)

    async def _run_tool_calls(
        self,
        reply: AssistantMessage,
        conversation: list[ConversationMessage],
        context: ToolContext,
        emit: EmitCallback,
    ) -> list[ToolMessage]:
        """Run the reply's tool calls, and append the reply and all results to `conversation`.

        Providers reject a call without a result, so a cancelled call gets one too.
        """
        tool_messages: list[ToolMessage] = []
        try:
            for call in reply.tool_calls:
                tool_messages.append(
                    ToolMessage(call, await self._run_tool_call(call, context, emit))
                )
        finally:
            cancelled_result = ToolResult(
                t("agent.call_stopped"), model_text="Stopped.", is_success=False
            )
            cancelled_messages = [
                ToolMessage(call, cancelled_result)
                for call in reply.tool_calls[len(tool_messages) :]
            ]
            conversation += [reply, *tool_messages, *cancelled_messages]
        return tool_messages

    async def _run_tool_call(
        self, call: ToolCall, context: ToolContext, emit: EmitCallback
    ) -> ToolResult:
        start_time, previous_plan = time.monotonic(), self._plan
        emit(ToolStarted(call))
        results: list[ToolResult] = []
        try:
            await context.runner.run_blocking(
                lambda: results.append(_dispatch_call(call, context)), context.job
            )
        finally:
            for result in results:
                emit(ToolFinished(call, result, time.monotonic() - start_time))
        if (plan := self._plan) is not previous_plan and plan is not None:
            emit(PlanChanged(plan.revision))
        return results[0]


def _dispatch_call(call: ToolCall, context: ToolContext) -> ToolResult:
    if not context.is_model_call:
        return registry.run_tool_call(call, context)
    from tui.guardrails.tool_guard import execute_guarded_tool

    return registry.run_tool_call(call, context, execute_guarded_tool)


def _format_plan_status(staging: StagingArea) -> str:
    warning = staging.get_home_or_project_warning() if staging.plan else ""
    return "\n".join(filter(None, [warning, format_plan_status(staging.plan, Job())]))
