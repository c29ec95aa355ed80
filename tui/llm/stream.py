"""Accumulate streamed chunks into an assistant message, across provider-specific formats."""

import json
from collections.abc import Mapping
from secrets import token_hex
from typing import Any

from tui.conversation import AssistantMessage, TokenUsage, ToolCall
from tui.events import EmitCallback, ReasoningDelta, TextDelta

_THINK_OPEN_TAG, _THINK_CLOSE_TAG = "<think>", "</think>"


class _PartialToolCall:
    def __init__(self, index: object, id: str) -> None:
        self.index = index
        self.id = id
        self.name = ""
        self.arguments = ""
        self.extra: dict[str, Any] = {}

    @property
    def has_complete_arguments(self) -> bool:
        return bool(self.arguments) and not isinstance(parse_arguments(self.arguments), str)

    def build_tool_call(self, used_ids: set[str]) -> ToolCall:
        id = self.id if self.id and self.id not in used_ids else f"call_{token_hex(6)}"
        used_ids.add(id)
        return ToolCall(id, self.name.strip(), parse_arguments(self.arguments), self.extra)


def parse_arguments(text: str) -> Mapping[str, Any] | str:
    try:
        value = json.loads(text.strip() or "{}")
        value = json.loads(value) if isinstance(value, str) else value  # double-encoded JSON
    except ValueError, RecursionError:
        return text
    return value if isinstance(value, dict) else {} if value is None else text


class StreamAccumulator:
    """Accumulates response chunks and emits text and reasoning deltas as they arrive."""

    def __init__(self, emit: EmitCallback) -> None:
        self.finish_reason = ""
        self.usage = TokenUsage()
        self.text = ""
        self.char_count = 0  # text, reasoning and tool calls received so far
        self.calls: list[_PartialToolCall] = []
        self._emit = emit
        self._extra: dict[str, Any] = {}
        self._pending_text = ""  # buffered text that may be part of a <think> or </think> tag
        self._is_in_think_tag = False

    @property
    def is_truncated(self) -> bool:
        return self.finish_reason == "length"

    def add_chunk(self, chunk: Mapping[str, Any]) -> None:
        choice = (chunk.get("choices") or [{}])[0]
        if usage := chunk.get("usage") or choice.get("usage"):
            details = usage.get("prompt_tokens_details") or {}
            cached_tokens = usage.get("prompt_cache_hit_tokens") or details.get("cached_tokens")
            token_counts = (
                usage.get("prompt_tokens"),
                usage.get("completion_tokens"),
                cached_tokens,
            )
            self.usage = TokenUsage(
                *(int(token_count or 0) for token_count in token_counts)
            )  # cumulative; the last value wins
        self.finish_reason = str(choice.get("finish_reason") or self.finish_reason)
        delta = choice.get("delta") or choice.get("message") or {}
        self._add_reasoning(delta)
        content = delta.get("content") or delta.get("refusal") or ""
        if isinstance(content, list):
            content = "".join(part.get("text", "") for part in content)
        self._add_text(content)
        for part in delta.get("tool_calls") or ():
            self._add_tool_call_delta(part)

    def build_message(self) -> AssistantMessage:
        self._flush_pending_text(len(self._pending_text))
        used_ids: set[str] = set()
        calls = tuple(call.build_tool_call(used_ids) for call in self.calls if call.name.strip())
        if calls and self.is_truncated and not self.calls[-1].arguments.strip():
            # A call truncated before its arguments would otherwise run with default arguments.
            calls = (*calls[:-1], calls[-1]._replace(arguments=""))
        return AssistantMessage(
            self.text.rstrip(), calls, usage=self.usage, provider_fields=self._extra
        )

    def _add_reasoning(self, delta: Mapping[str, Any]) -> None:
        field = "reasoning_content" if delta.get("reasoning_content") else "reasoning"
        if reasoning := delta.get(field):
            self._extra[field] = self._extra.get(field, "") + reasoning
            self.char_count += len(reasoning)
            self._emit(ReasoningDelta(reasoning))
        for detail in delta.get("reasoning_details") or ():
            self.char_count += not reasoning  # hidden reasoning also resets the idle timeout
            details = self._extra.setdefault("reasoning_details", [])
            last_detail = details[-1] if details else {}
            is_same_block = all(
                last_detail.get(key) == detail.get(key) for key in ("type", "index")
            )
            if details and is_same_block and "data" not in detail:
                for key, value in detail.items():
                    if key in ("text", "summary"):
                        last_detail[key] = (last_detail.get(key) or "") + (value or "")
                    elif value:
                        last_detail[key] = value
            else:
                details.append(dict(detail))
        if delta.get("extra_content"):
            self._extra["extra_content"] = delta["extra_content"]

    def _add_text(self, fragment: str) -> None:
        """Append `fragment` to the text or the reasoning.

        `<think>` is a tag only at the start of the reply. Elsewhere it is literal text, such as
        part of a filename.
        """
        self.char_count += len(fragment)
        self._pending_text += fragment
        if not self.text and not self._is_in_think_tag:
            self._pending_text = self._pending_text.lstrip()
            if self._pending_text.startswith(_THINK_OPEN_TAG):
                self._is_in_think_tag, self._pending_text = (
                    True,
                    self._pending_text.removeprefix(_THINK_OPEN_TAG),
                )
            elif _THINK_OPEN_TAG.startswith(self._pending_text):
                return
        if not self._is_in_think_tag:
            self._flush_pending_text(len(self._pending_text))
        elif _THINK_CLOSE_TAG in self._pending_text:
            self._flush_pending_text(self._pending_text.index(_THINK_CLOSE_TAG))
            remainder, self._pending_text, self._is_in_think_tag = (
                self._pending_text.removeprefix(_THINK_CLOSE_TAG),
                "",
                False,
            )
            self._add_text(remainder)
        else:
            self._flush_pending_text(max(0, len(self._pending_text) - len(_THINK_CLOSE_TAG) + 1))

    def _flush_pending_text(self, length: int) -> None:
        fragment, self._pending_text = self._pending_text[:length], self._pending_text[length:]
        if fragment and self._is_in_think_tag:
            self._emit(ReasoningDelta(fragment))
        elif fragment:
            self.text += fragment
            self._emit(TextDelta(fragment))

    def _add_tool_call_delta(self, call_delta: Mapping[str, Any]) -> None:
        function = call_delta.get("function") or {}
        name, arguments = function.get("name") or "", function.get("arguments") or ""
        arguments = arguments if isinstance(arguments, str) else json.dumps(arguments)
        index, id = call_delta.get("index"), call_delta.get("id") or ""
        call = self._find_latest_call(index, id)
        # Some servers reuse one index and ID for all calls, so a name may start a new call.
        may_start_call = name and call and (index is None or name != call.name or arguments.strip())
        if not call or (may_start_call and call.has_complete_arguments):
            self.calls.append(call := _PartialToolCall(index, id))
        if name != call.name:  # some servers repeat the name; others send fragments
            call.name += name
        call.arguments += arguments
        self.char_count += len(name) + len(arguments)
        if call_delta.get("extra_content"):
            call.extra["extra_content"] = call_delta["extra_content"]

    def _find_latest_call(self, index: object, id: str) -> _PartialToolCall | None:
        """Return the latest call that matches `index` and `id`, ignoring either if it is unset."""
        for call in reversed(self.calls):
            if (index is None or call.index == index) and (not id or call.id in ("", id)):
                return call
        return None
