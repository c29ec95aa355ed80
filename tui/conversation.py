"""Conversation message types, shared by both backends."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

_EMPTY_MAPPING: Mapping[str, Any] = MappingProxyType({})


class ToolCall(NamedTuple):
    id: str
    name: str
    arguments: Mapping[str, Any] | str  # raw text if the model did not send a JSON object
    # Provider fields that must be sent back with the call.
    provider_fields: Mapping[str, Any] = _EMPTY_MAPPING


class ToolResult(NamedTuple):
    summary: str  # one short line for the log
    # The result in the user's language; the parser backend replies with it.
    text: str = ""
    # The only text sent to the model, bounded in length; `summary` is sent if it is empty.
    model_text: str = ""
    is_success: bool = True


class TokenUsage(NamedTuple):
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cached_tokens: int = 0


class UserMessage(NamedTuple):
    """A message typed by the user."""

    text: str


class AssistantMessage(NamedTuple):
    """A backend's response. One with no `calls` ends the turn."""

    text: str = ""
    tool_calls: tuple[ToolCall, ...] = ()
    is_understood: bool = True  # if False, the turn's staged changes are reverted
    usage: TokenUsage = TokenUsage()
    # Provider fields that must be sent back, such as reasoning.
    provider_fields: Mapping[str, Any] = _EMPTY_MAPPING


class ToolMessage(NamedTuple):
    call: ToolCall
    result: ToolResult


class AppMessage(NamedTuple):
    """An app-generated record of an actual event, such as an applied plan."""

    text: str


type ConversationMessage = UserMessage | AssistantMessage | ToolMessage | AppMessage
