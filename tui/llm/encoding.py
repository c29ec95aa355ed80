"""Encode conversation messages in the chat-completions format."""

import json
from collections.abc import Iterable
from typing import Any

from tui.conversation import (
    AppMessage,
    AssistantMessage,
    ConversationMessage,
    ToolCall,
    ToolMessage,
)

type Json = dict[str, Any]


def truncate_text(text: str, max_chars: int) -> str:
    if len(text) <= max_chars:
        return text
    prefix = text[:max_chars].rpartition("\n")[0] or text[:max_chars]
    return f"{prefix}\n[{len(text) - len(prefix)} more characters left out]"


def encode_message(message: ConversationMessage) -> Json:
    if isinstance(message, ToolMessage):
        content = message.result.model_text or message.result.summary
        return {"role": "tool", "tool_call_id": message.call.id, "content": content}
    if isinstance(message, AssistantMessage):
        if not message.tool_calls:
            return {"role": "assistant", "content": message.text or "…", **message.provider_fields}
        calls = list(map(_encode_tool_call, message.tool_calls))
        return {
            "role": "assistant",
            "content": message.text,
            **message.provider_fields,
            "tool_calls": calls,
        }
    prefix = "[app] " if isinstance(message, AppMessage) else ""
    return {"role": "user", "content": prefix + message.text}


def _encode_tool_call(call: ToolCall) -> Json:
    # Ollama rejects a history that contains tool arguments that are not valid JSON.
    arguments = {} if isinstance(call.arguments, str) else dict(call.arguments)
    function = {"name": call.name, "arguments": json.dumps(arguments, ensure_ascii=False)}
    return {"id": call.id, "type": "function", "function": function, **call.provider_fields}


def build_alternating_role_messages(system_prompt: str, messages: Iterable[Json]) -> list[Json]:
    """Return `system_prompt` and `messages` with alternating roles.

    Some chat templates allow only one system message, and no user message directly after a user or
    tool message.
    """
    merged: list[Json] = [{"role": "system", "content": system_prompt}]
    for message in messages:
        previous_message = merged[-1]
        if message["role"] == "user" == previous_message["role"]:
            merged[-1] = previous_message | {
                "content": f"{previous_message['content']}\n{message['content']}"
            }
            continue
        if message["role"] == "user" and previous_message["role"] == "tool":
            merged.append({"role": "assistant", "content": "…"})
        merged.append(message)
    return merged
