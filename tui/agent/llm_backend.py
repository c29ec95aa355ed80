"""The backend that queries a model, and fits each request to the model's actual context size."""

import re
from collections.abc import Sequence

from tui.agent.context_window import ContextWindow
from tui.agent.plan_status import PlanStatusReporter, describe_current_plan
from tui.agent.prompt import build_system_prompt
from tui.agent.tool_schemas import build_tool_schemas, unwrap_proxy_call
from tui.config.settings import Api
from tui.conversation import (
    AppMessage,
    AssistantMessage,
    ConversationMessage,
    ToolMessage,
    UserMessage,
)
from tui.events import EmitCallback, PlanChanged, TextDelta
from tui.guardrails.prohibitions import unstage_prohibited_changes
from tui.llm.client import Client
from tui.llm.encoding import Json
from tui.llm.errors import LLMError
from tui.llm.providers import find_provider
from tui.llm.token_count import estimate_tokens
from tui.tools.context import ToolContext

_EMPTY_REPLY_PROMPT = AppMessage("Your reply was empty. Call one of the tools, or answer in words.")
_MAX_FIT_ATTEMPTS = 6


class LLMBackend:
    def __init__(self, api: Api) -> None:
        self._api = api
        self._client = Client(api)
        self._window = ContextWindow()
        self._status_reporter = PlanStatusReporter()
        self._context_tokens = api.context_tokens  # lowered if the server proves to have less
        self._token_ratio: float | None = None  # server token count / estimated token count
        provider = find_provider(api.base_url)
        self._may_truncate_silently = not (provider and provider.api_key_env)

    def release_file_references(self) -> None:
        """Do nothing: this backend holds no file references."""

    async def generate_reply(
        self, conversation: Sequence[ConversationMessage], context: ToolContext, emit: EmitCallback
    ) -> AssistantMessage:
        if isinstance(conversation[-1], UserMessage):
            # The message may restrict the existing plan, and the model may make no call.
            notice = await context.runner.run_blocking(
                lambda: unstage_prohibited_changes(context), context.job
            )
            if notice:
                emit(PlanChanged(context.staging.plan.revision))
            self._window.status_updates[len(conversation) - 1] = (
                self._status_reporter.build_status_update(context, bool(notice))
            )
        if context.has_directory:
            self._status_reporter.mark_plan_seen(context.staging.plan)
        reply = await self._request_reply_within_token_limit(conversation, context, emit)
        # An empty reply after tool calls is valid, because the app appends the plan status.
        if not (reply.text or reply.tool_calls or isinstance(conversation[-1], ToolMessage)):
            context.usages.append(reply.usage)
            reply = await self._request_reply_within_token_limit(
                [*conversation, _EMPTY_REPLY_PROMPT], context, emit
            )
            if not (reply.text or reply.tool_calls):
                raise LLMError("empty", self._api)
        return reply._replace(tool_calls=tuple(map(unwrap_proxy_call, reply.tool_calls)))

    async def _request_reply_within_token_limit(
        self, conversation: Sequence[ConversationMessage], context: ToolContext, emit: EmitCallback
    ) -> AssistantMessage:
        tools = build_tool_schemas(context.has_directory, self._api.tools)
        messages = self._build_messages(conversation, context)
        for _ in range(_MAX_FIT_ATTEMPTS):
            estimated_tokens = estimate_tokens([tools, messages])
            expected_tokens = int(estimated_tokens * (self._token_ratio or 1))
            reply = None
            try:
                reply = await self._client.request_completion(messages, tools, emit)
            except LLMError as error:
                if error.kind in ("filtered", "refused"):
                    self._window.omit_current_turn(conversation)
                    self._status_reporter.mark_plan_unseen()
                if error.kind != "overflow":
                    raise
                self._context_tokens = min(
                    _parse_context_limit(error.server_message),
                    expected_tokens * 4 // 5,
                    self._context_tokens,
                )
            else:
                reported_tokens = reply.usage.prompt_tokens
                if not self._is_prompt_truncated(reported_tokens, expected_tokens):
                    self._token_ratio = (
                        reported_tokens / estimated_tokens
                        if estimated_tokens / 2 < reported_tokens < estimated_tokens * 2
                        else self._token_ratio
                    )
                    return reply
                self._context_tokens = min(reported_tokens, self._context_tokens)
            sent_messages, messages = messages, self._build_messages(conversation, context)
            if messages == sent_messages:
                if reply and not _is_typical_context_window_size(reply.usage.prompt_tokens):
                    return reply
                break
            if reply:
                context.usages.append(reply.usage)
                emit(TextDelta(" …\n" if reply.text else ""))
        # Reset the limit: the user may raise the server's, or one long message caused this.
        self._context_tokens = self._api.context_tokens
        raise LLMError("overflow", self._api)

    def _build_messages(
        self, conversation: Sequence[ConversationMessage], context: ToolContext
    ) -> list[Json]:
        system_text = build_system_prompt(context)
        reply_tokens = min(self._context_tokens // 6, 4000)
        token_budget = int((self._context_tokens - reply_tokens) / (self._token_ratio or 1))
        token_budget -= estimate_tokens(
            [system_text, build_tool_schemas(context.has_directory, self._api.tools)]
        )
        return self._window.build_messages(
            system_text, conversation, token_budget, lambda: describe_current_plan(context)
        )

    def _is_prompt_truncated(self, reported_tokens: int, expected_tokens: int) -> bool:
        """Return True if the reported token count shows that the server truncated the prompt.

        On overflow, Ollama returns 200 and cuts the prompt to exactly its context size, or drops
        the oldest messages.
        """
        if not self._may_truncate_silently:
            return False
        if _is_typical_context_window_size(reported_tokens):
            # A first request is about 1,024 tokens long, so that count may be accurate.
            return reported_tokens < expected_tokens * (1 if reported_tokens > 2000 else 0.6)
        return self._token_ratio is not None and 2000 < reported_tokens < expected_tokens * 0.85


def _is_typical_context_window_size(tokens: int) -> bool:
    return tokens >= 512 and 1 in (tokens.bit_count(), (tokens + 1).bit_count())


def _parse_context_limit(error_text: str) -> int:
    match = re.search(r"(?i)(?:context (?:length|size|window)|limit)\D{0,20}(\d{4,15})", error_text)
    return int(match[1]) if match else 10**9
