"""The main screen's interface for the other screens, none of which imports it."""

from collections.abc import Callable
from typing import Protocol

from tui.job import Job
from tui.plan.plan import Plan
from tui.workspace import Workspace

type PlanStager = Callable[[Job], Plan | None]


class MainScreenProtocol(Protocol):
    workspace: Workspace

    @property
    def is_agent_busy(self) -> bool: ...

    def require_idle_agent(self) -> None:
        """Raise `TidyError` if a turn is running."""

    def add_note(self, text: str, style: str = "", hint: str = "") -> None:
        """Append `text` and `hint` to the activity log."""

    async def open_review(
        self, stage_plan: PlanStager | None = None, empty_message_key: str = "review.empty"
    ) -> None:
        """Open Review on the pending plan, or on the plan that `stage_plan` stages.

        In the second case the pending plan is restored afterwards, and `empty_message_key` is
        shown if `stage_plan` returns None.
        """

    def handle_plan_applied(self) -> None:
        """Return to the main screen and refresh the directory listing."""
