"""Events that a turn emits to the front end. They are delivered on the event loop's thread."""

from collections.abc import Awaitable, Callable
from typing import Literal, NamedTuple

from tui.conversation import TokenUsage, ToolCall, ToolResult
from tui.job import Progress

type TurnStatus = Literal["done", "not understood", "failed", "out of steps", "stopped"]


class TextDelta(NamedTuple):
    """A fragment of the backend's reply. `text` is raw: escape it before display."""

    text: str


class ReasoningDelta(NamedTuple):
    text: str


class ToolStarted(NamedTuple):
    call: ToolCall


class ToolFinished(NamedTuple):
    call: ToolCall
    result: ToolResult
    duration_seconds: float


class PlanChanged(NamedTuple):
    revision: int


class TransientStatus(NamedTuple):
    """A transient status, such as a retry countdown. The next event replaces it."""

    text: str


class TurnEnded(NamedTuple):
    status: TurnStatus
    reply: str  # all streamed text
    status_text: str  # app-generated: an error or the plan's status
    has_plan_changed: bool
    usage: TokenUsage
    duration_seconds: float


type Event = (
    TextDelta
    | ReasoningDelta
    | ToolStarted
    | ToolFinished
    | PlanChanged
    | Progress
    | TransientStatus
    | TurnEnded
)
type EmitCallback = Callable[[Event], None]
# Asks the user a yes-or-no question, which may have several lines.
type ConfirmCallback = Callable[[str], Awaitable[bool]]
