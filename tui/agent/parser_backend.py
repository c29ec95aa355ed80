"""The backend without a model: it parses the request into tool calls and formats the results."""

from collections.abc import Sequence

from tui.conversation import (
    AssistantMessage,
    ConversationMessage,
    ToolCall,
    ToolMessage,
    UserMessage,
)
from tui.events import EmitCallback, PlanChanged, TextDelta
from tui.messages import t
from tui.parser.parser import Parser
from tui.parser.result import ParsedCall, ParseError, ParseResult
from tui.tools.context import ToolContext


class ParserBackend:
    def __init__(self) -> None:
        self._parser = Parser()
        self._parse_result = ParseResult()
        self._pending_calls: list[ParsedCall] = []
        self._has_filed_by_example = False  # if so, `file_by_example` is not suggested

    def release_file_references(self) -> None:
        self._parser.clear_file_context()
        self._parse_result = ParseResult()

    async def generate_reply(
        self, conversation: Sequence[ConversationMessage], context: ToolContext, emit: EmitCallback
    ) -> AssistantMessage:
        if isinstance(user_message := conversation[-1], UserMessage):
            try:
                self._parse_result = await context.runner.run_blocking(
                    lambda: self._parse_request_and_apply_rollback(user_message.text, context),
                    context.job,
                )
            except ParseError as error:
                return _emit_reply(str(error), emit, is_understood=False)
            if self._parse_result.rollback_plan is not None:
                emit(PlanChanged(context.staging.plan.revision))
            self._pending_calls = list(self._parse_result.calls)
        tool_messages = _list_current_turn_tool_messages(conversation)
        if error_texts := [
            tool_message.result.text
            for tool_message in tool_messages
            if not tool_message.result.is_success
        ]:
            # A request must not be staged in part, so `understood=False` rolls it back.
            is_partly_staged = context.has_directory and len(self._parse_result.calls) > 1
            return _emit_reply(
                "\n".join(error_texts),
                emit,
                is_understood=not (
                    is_partly_staged or self._parse_result.rollback_plan is not None
                ),
            )
        if self._pending_calls:
            return AssistantMessage(tool_calls=self._dequeue_calls(len(conversation)))
        lines = [tool_message.result.text for tool_message in tool_messages] + [
            self._parse_result.reply_text
        ]
        self._has_filed_by_example |= any(
            call.tool == "file_by_example" for call in self._parse_result.calls
        )
        if (
            self._parse_result.calls == [ParsedCall("sort_files", {"by": "type"})]
            and not self._has_filed_by_example
        ):
            lines.append(
                await context.runner.run_blocking(
                    lambda: _build_sort_by_example_hint(context), context.job
                )
            )
        return _emit_reply(
            "\n".join(dict.fromkeys(filter(None, lines))) or t("builtin.nothing_asked"), emit
        )

    def _parse_request_and_apply_rollback(self, text: str, context: ToolContext) -> ParseResult:
        parse_result = self._parser.parse_message(text, context)
        if parse_result.rollback_plan is not None:
            context.staging.set_plan_without_stale_changes(parse_result.rollback_plan)
        return parse_result

    def _dequeue_calls(self, first_id: int) -> tuple[ToolCall, ...]:
        """Dequeue the next calls. `save_rule` runs last, as it needs the other calls' changes."""
        calls = [
            call for call in self._pending_calls if call.tool != "save_rule"
        ] or self._pending_calls
        self._pending_calls = self._pending_calls[len(calls) :]
        return tuple(
            ToolCall(f"call_{first_id + offset}", *call) for offset, call in enumerate(calls)
        )


def _list_current_turn_tool_messages(
    conversation: Sequence[ConversationMessage],
) -> list[ToolMessage]:
    start = max(
        index for index, message in enumerate(conversation) if isinstance(message, UserMessage)
    )
    return [message for message in conversation[start:] if isinstance(message, ToolMessage)]


def _build_sort_by_example_hint(context: ToolContext) -> str:
    from tui.analysis.classification.training_set import has_multiple_custom_directories

    staging = context.staging
    return (
        t("meaning.offer")
        if staging.plan and has_multiple_custom_directories(staging.snapshot, staging.categories)
        else ""
    )


def _emit_reply(text: str, emit: EmitCallback, *, is_understood: bool = True) -> AssistantMessage:
    emit(TextDelta(text))
    return AssistantMessage(text, is_understood=is_understood)
