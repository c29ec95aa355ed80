"""The executor's input and result types, for modules that may not import the executor."""

from typing import TYPE_CHECKING, NamedTuple

from tui.filesystem.entry import Entry
from tui.plan.change import Counts
from tui.plan.plan import Plan
from tui.plan.schedule import TreeAttributes

if TYPE_CHECKING:
    from tui.history.recovery import RecoveryState


class ReversalContext(NamedTuple):
    """The executor's additional input for a plan that was derived from the journal."""

    run_count: int  # the plan is stale if the journal's run count differs
    recovery_state: RecoveryState | None
    restored_attributes: dict[Entry, TreeAttributes]


class ApplyResult(NamedTuple):
    """The result of executing a plan."""

    operation_number: int
    plan: Plan
    counts: Counts
    failures: dict[Entry, str]
    unattempted_entries: set[Entry]  # skipped on cancellation; the operation then needs recovery
    # Planned directories that already existed, or that received no entries.
    unneeded_directories: frozenset[Entry] = frozenset()
