"""Selects the part of a conversation that fits the model's context.

The window advances rarely and in large steps, so that most requests share a cacheable prefix.
"""

from collections.abc import Callable, Sequence

from tui.conversation import AppMessage, AssistantMessage, ConversationMessage, UserMessage
from tui.llm.encoding import Json, build_alternating_role_messages, encode_message, truncate_text
from tui.llm.token_count import estimate_tokens

_MAX_TRUNCATED_CHARS = 160  # of an old tool result
_MAX_QUOTED_REQUESTS = 5  # quoted after their turns are dropped


class ContextWindow:
    def __init__(self) -> None:
        self.status_updates: dict[
            int, str
        ] = {}  # message index -> app text sent before that message
        self._start_index = 0  # never at a tool result, which must follow its call
        self._truncation_index = 0  # earlier results are truncated, and reasoning is omitted
        self._summary: list[ConversationMessage] = []  # replaces the messages before the start
        self._omitted_indexes: set[int] = set()

    def omit_current_turn(self, conversation: Sequence[ConversationMessage]) -> None:
        """Omit the current turn from later requests, because the server would reject them too."""
        turn_start_index = max(
            i for i, message in enumerate(conversation) if isinstance(message, UserMessage)
        )
        self._omitted_indexes.update(range(turn_start_index, len(conversation)))
        if self._start_index > turn_start_index:
            self._summary = []  # it quotes the request

    def build_messages(
        self,
        system_text: str,
        conversation: Sequence[ConversationMessage],
        token_budget: int,
        describe_plan: Callable[[], str],
    ) -> list[Json]:
        """Return the encoded messages. If even the shortest form exceeds `token_budget`, return it
        anyway, because the token count is only an estimate.
        """
        parts = self._encode_window(conversation)
        if _estimate_total_tokens(parts) > token_budget:
            self._truncate_and_drop_old_messages(conversation, token_budget, describe_plan())
            parts = self._encode_window(conversation)
        max_chars = max(len(part["content"]) for part in parts)
        while _estimate_total_tokens(parts) > token_budget and max_chars > _MAX_TRUNCATED_CHARS:
            max_chars = max(max_chars * 2 // 3, _MAX_TRUNCATED_CHARS)
            parts = [
                _truncate_tool_result(part, max_chars) for part in self._encode_window(conversation)
            ]
        return build_alternating_role_messages(system_text, parts)

    def _encode_window(self, conversation: Sequence[ConversationMessage]) -> list[Json]:
        kept = range(self._start_index, len(conversation))
        return [
            *map(encode_message, self._summary),
            *(p for i in kept for p in self._encode_message(conversation, i)),
        ]

    def _encode_message(
        self, conversation: Sequence[ConversationMessage], index: int
    ) -> list[Json]:
        if index in self._omitted_indexes:
            return []
        message = conversation[index]
        if index < self._truncation_index and isinstance(message, AssistantMessage):
            message = message._replace(
                text=truncate_text(message.text, 3 * _MAX_TRUNCATED_CHARS), provider_fields={}
            )
        part = encode_message(message)
        status_update = (
            [encode_message(AppMessage(self.status_updates[index]))]
            if self.status_updates.get(index)
            else []
        )
        return [
            *status_update,
            _truncate_tool_result(part, _MAX_TRUNCATED_CHARS)
            if index < self._truncation_index
            else part,
        ]

    def _truncate_and_drop_old_messages(
        self, conversation: Sequence[ConversationMessage], token_budget: int, plan_status: str
    ) -> None:
        """Truncate old results, then drop old turns, and last drop this turn's earlier steps."""
        indexes = range(self._start_index, len(conversation))
        turn_indexes = [
            i
            for i in indexes
            if isinstance(conversation[i], UserMessage) and i not in self._omitted_indexes
        ]
        current_turn_index = turn_indexes[-1] if turn_indexes else self._start_index
        step_indexes = [
            i
            for i in indexes
            if i > current_turn_index and isinstance(conversation[i], AssistantMessage)
        ]

        def estimate_tokens_from(start: int) -> int:
            return sum(token_counts[start - indexes.start :]) + _estimate_total_tokens(
                list(map(encode_message, self._summary))
            )

        for truncation_index, starts, target_tokens in (
            (current_turn_index, turn_indexes, token_budget // 2),
            (
                step_indexes[-1] if step_indexes else current_turn_index,
                step_indexes,
                token_budget * 3 // 4,
            ),
        ):
            self._truncation_index = max(self._truncation_index, truncation_index)
            token_counts = [
                _estimate_total_tokens(self._encode_message(conversation, i)) for i in indexes
            ]
            for start in starts:
                if (
                    estimate_tokens_from(self._start_index) > target_tokens
                    and start > self._start_index
                ):
                    self._start_index = start
                    kept = [
                        m
                        for i, m in enumerate(conversation[:start])
                        if i not in self._omitted_indexes
                    ]
                    self._summary = _summarize_dropped_messages(
                        kept, conversation[start], plan_status, token_budget
                    )
            if estimate_tokens_from(self._start_index) <= token_budget:
                return


def _summarize_dropped_messages(
    dropped: Sequence[ConversationMessage],
    first_kept: ConversationMessage,
    plan_status: str,
    token_budget: int,
) -> list[ConversationMessage]:
    user_messages = [message for message in dropped if isinstance(message, UserMessage)]
    current_request = [] if isinstance(first_kept, UserMessage) else [user_messages.pop()]
    max_chars = min(_MAX_TRUNCATED_CHARS, token_budget // (4 * _MAX_QUOTED_REQUESTS))
    quoted = "; ".join(
        f'"{message.text[:max_chars]}"' for message in user_messages[-_MAX_QUOTED_REQUESTS:]
    )
    earlier_requests = (
        f" Earlier requests, all dealt with: {quoted}." if quoted and max_chars > 8 else ""
    )
    return [
        AppMessage(f"Older messages were dropped.{earlier_requests} {plan_status}"),
        *current_request,
    ]


def _truncate_tool_result(part: Json, limit: int) -> Json:
    return (
        part | {"content": truncate_text(part["content"], limit)}
        if part["role"] == "tool"
        else part
    )


def _estimate_total_tokens(parts: Sequence[Json]) -> int:
    return sum(map(estimate_tokens, parts))
