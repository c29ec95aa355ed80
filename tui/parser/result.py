"""The parser's output types: phrases, tool calls and parse errors."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from tui.messages import t
from tui.plan.plan import Plan
from tui.tools.context import ToolContext


class Phrase(NamedTuple):
    kind: str
    values: tuple[str, ...] = ()
    text: str = ""  # the source text, verbatim

    @property
    def value(self) -> str:
        return self.values[0] if self.values else ""


class ParsedCall(NamedTuple):
    tool: str
    arguments: dict[str, Any]


class ParseResult(NamedTuple):
    calls: Sequence[ParsedCall] = ()
    reply_text: str = ""  # appended to the reply, after the tool results
    rollback_plan: Plan | None = None  # an earlier plan to restore before the calls run


class ParseError(Exception):
    """A parse failure whose message is the reply to the user.

    If `queried_phrase` is set, the reply is a clarification question about that phrase, and the
    next message may answer it.
    """

    def __init__(self, key: str, queried_phrase: Phrase | None = None, **values: object) -> None:
        super().__init__(t(f"builtin.{key}", **values))
        self.key = key
        self.queried_phrase = queried_phrase


def build_chat_reply(chat_kinds: Sequence[str], context: ToolContext) -> ParseResult:
    """Return the reply to a message that is only a greeting, thanks, assent or help request."""
    chat_kind = "help" if "help" in chat_kinds else chat_kinds[-1]
    if chat_kind == "yes" and not (context.has_directory and context.staging.plan):
        chat_kind = "nothing_pending"
    return ParseResult(reply_text=t(f"builtin.{chat_kind}"))
