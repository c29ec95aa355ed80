"""Chat-completions client with retries and provider-specific workarounds."""

import asyncio
import math
from collections.abc import Sequence
from contextlib import aclosing
from typing import Any

from tui.config.settings import Api
from tui.conversation import AssistantMessage
from tui.events import EmitCallback, TextDelta, TransientStatus
from tui.llm.encoding import Json
from tui.llm.errors import LLMError
from tui.llm.providers import find_provider, get_host
from tui.llm.stream import StreamAccumulator
from tui.llm.transport import DONE, send_request
from tui.messages import t

RETRY_DELAYS = (1.0, 3.0, 8.0)  # seconds before each retry, unless the server sends Retry-After
_MAX_RETRY_DELAY_SECONDS = 120
_MAX_REPLY_CHARS = 400_000  # stops a model that is stuck in a repetition loop
_MAX_TOOL_CALL_COUNT = 500
_ERROR_KIND_BY_FINISH_REASON = {
    "content_filter": "filtered",
    "sensitive": "filtered",
    "network_error": "server_error",
    "error": "server_error",
    "insufficient_system_resource": "busy",
    "model_context_window_exceeded": "overflow",
}


class Client:
    """Omits temperature, token limit and tool choice, because some model rejects each of them."""

    def __init__(self, api: Api) -> None:
        self._api = api
        self._request_fields: Json = {"stream": True, "stream_options": {"include_usage": True}}
        provider = find_provider(api.base_url)
        self._requires_reasoning_content = bool(provider and provider.requires_reasoning_content)

    async def request_completion(
        self, messages: Sequence[Json], tools: Sequence[Json], emit: EmitCallback
    ) -> AssistantMessage:
        """Request one completion, or raise LLMError. The caller must handle an empty reply."""
        accumulator = await self._send_with_retries(messages, tools, emit)
        reply = accumulator.build_message()
        if accumulator.is_truncated and reply.text and not reply.tool_calls:
            emit(TextDelta(f" {t('model.cut_off')}"))
        return reply

    async def request_reply_without_partial_line(
        self, messages: Sequence[Json], emit: EmitCallback
    ) -> AssistantMessage:
        """Request a completion and drop its last line if the reply was truncated.

        Callers parse the reply line by line, and a partial line would look like a valid name.
        """
        accumulator = await self._send_with_retries(messages, (), emit)
        reply = accumulator.build_message()
        text = accumulator.text.rpartition("\n")[0] if accumulator.is_truncated else reply.text
        return reply._replace(text=text)

    async def _send_with_retries(
        self, messages: Sequence[Json], tools: Sequence[Json], emit: EmitCallback
    ) -> StreamAccumulator:
        retry_delays = iter(RETRY_DELAYS)
        while True:
            accumulator, request = StreamAccumulator(emit), self._build_request(messages, tools)
            try:
                await self._receive_response(request, accumulator)
                return accumulator
            except LLMError as error:
                self._adjust_request_fields_for_error(error)
                if self._build_request(messages, tools) != request:
                    continue
                delay = next(retry_delays, None)
                if (
                    not error.is_retryable
                    or delay is None
                    or (error.retry_after or 0) > _MAX_RETRY_DELAY_SECONDS
                ):
                    raise
                if accumulator.text:
                    emit(TextDelta(" …\n"))
                await self._sleep_with_countdown(
                    delay if error.retry_after is None else error.retry_after, emit
                )

    def _build_request(self, messages: Sequence[Json], tools: Sequence[Json]) -> Json:
        if self._requires_reasoning_content:
            empty_reasoning = {"reasoning_content": ""}
            messages = [
                empty_reasoning | message if "tool_calls" in message else message
                for message in messages
            ]
        request = {"model": self._api.model, **self._request_fields, **self._api.body}
        if not request["stream"]:
            request.pop("stream_options", None)
        return request | ({"tools": list(tools)} if tools else {}) | {"messages": list(messages)}

    def _adjust_request_fields_for_error(self, error: LLMError) -> None:
        """Adjust later requests if `error` names a request field.

        This cannot be configured per provider: models on one host accept different fields.
        """
        if error.kind not in ("refused", "no_tools"):
            return
        if "stream_options" in error.server_message:
            self._request_fields.pop("stream_options", None)
        elif "reasoning_effort" in error.server_message:
            self._request_fields["reasoning_effort"] = "none"
        elif "reasoning_content" in error.server_message:
            self._requires_reasoning_content = True

    async def _receive_response(self, request: Json, accumulator: StreamAccumulator) -> None:
        """Stream the response to `request` into `accumulator`.

        Only chunks that add content reset the idle timeout; pings and empty chunks do not.
        """
        idle_timeout, get_time = self._api.silence_seconds, asyncio.get_running_loop().time
        chunks = send_request(self._api, "/chat/completions", request)
        chunk = None
        try:
            async with asyncio.timeout(idle_timeout) as deadline, aclosing(chunks):
                while (chunk := await anext(chunks, None)) not in (None, DONE):
                    previous_char_count = accumulator.char_count
                    self._add_chunk(chunk, accumulator)
                    if accumulator.char_count > previous_char_count and not deadline.expired():
                        deadline.reschedule(get_time() + idle_timeout)
        except TimeoutError:
            raise LLMError("silent", self._api) from None
        if error_kind := _ERROR_KIND_BY_FINISH_REASON.get(accumulator.finish_reason):
            raise LLMError(error_kind, self._api, accumulator.finish_reason)
        if chunk != DONE and not accumulator.finish_reason:
            raise LLMError("dropped", self._api)

    def _add_chunk(self, chunk: Any, accumulator: StreamAccumulator) -> None:
        try:
            accumulator.add_chunk(chunk)
        except AttributeError, LookupError, OverflowError, TypeError, ValueError:
            raise LLMError("not_an_api", self._api) from None
        if (
            accumulator.char_count > _MAX_REPLY_CHARS
            or len(accumulator.calls) > _MAX_TOOL_CALL_COUNT
        ):
            raise LLMError("endless", self._api)

    async def _sleep_with_countdown(self, seconds: float, emit: EmitCallback) -> None:
        host = get_host(self._api.base_url)
        for remaining_seconds in range(math.ceil(seconds), 0, -1):
            emit(TransientStatus(t("model.retrying", host=host, n=remaining_seconds)))
            await asyncio.sleep(min(1, seconds - remaining_seconds + 1))
