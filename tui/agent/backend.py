"""The backend protocol of the agent loop, and the factory that selects a backend."""

from collections.abc import Sequence
from typing import Protocol

from tui.config.settings import Config, is_llm_enabled
from tui.conversation import AssistantMessage, ConversationMessage
from tui.events import EmitCallback
from tui.tools.context import ToolContext


class Backend(Protocol):
    async def generate_reply(
        self, conversation: Sequence[ConversationMessage], context: ToolContext, emit: EmitCallback
    ) -> AssistantMessage:
        """Return the next message, emitting its text as `TextDelta`, or raise `TidyError`."""

    def release_file_references(self) -> None:
        """Release references to old plans and listings, which may be large, after an apply."""


def create_backend(config: Config) -> Backend:
    if is_llm_enabled(config):
        from tui.agent.llm_backend import LLMBackend

        return LLMBackend(config.api)
    from tui.agent.parser_backend import ParserBackend

    return ParserBackend()
