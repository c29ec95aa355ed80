"""Computes each item's target location when operations are undone in any order.

Each item has a chain of the moves that are in effect for it. Undoing an operation truncates the
chain at that operation, which supersedes the later moves: undoing one of those does not move the
item. Once every operation is undone, every chain is empty and every item is at its initial
location.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tui.history.journal import Operation
from tui.history.path_tracker import Location, PathTracker, TrackedPath
from tui.plan.schedule import Step

_REVERSAL_KINDS = ("undo", "redo")


class _ItemState(NamedTuple):
    chain: tuple[tuple[int, Location], ...] = ()  # operation number, and the location before it
    target: Location | None = None  # set by an undo, which may have failed to move it there


def map_to_original_operations(operations: Sequence[Operation]) -> dict[int, int]:
    """Map each operation's number to that of the first in its sequence of undos and redos."""
    original_numbers: dict[int, int] = {}
    for operation in operations:
        original_numbers[operation.number] = original_numbers.get(
            operation.operation_spec.target_number, operation.number
        )
    return original_numbers


def find_undo_replay_start_number(operations: Sequence[Operation], number: int) -> int | None:
    """Return the operation from which the history must be replayed to undo `number`.

    Return None if nothing was reversed after `number`, so that its own steps are sufficient.
    """
    original_numbers, start_number, has_reversal = (
        map_to_original_operations(operations),
        number,
        False,
    )
    for operation in reversed(operations):
        if operation.number > start_number and operation.operation_spec.kind in _REVERSAL_KINDS:
            start_number, has_reversal = min(start_number, original_numbers[operation.number]), True
    return start_number if has_reversal else None


class Timeline:
    def __init__(self, tracker: PathTracker, operations: Sequence[Operation]) -> None:
        self._tracker = tracker
        self._operations = {operation.number: operation for operation in operations}
        self._original_numbers = map_to_original_operations(operations)
        self._states: dict[TrackedPath, _ItemState] = {}
        self._affected_paths: dict[int, list[TrackedPath]] = {}  # by original operation number
        self._states_before_undo: dict[int, dict[TrackedPath, _ItemState]] = {}  # by undo number
        self._undone_numbers: set[int] = set()

    def replay_operation(self, number: int, steps: Iterable[Step]) -> list[TrackedPath]:
        """Replay the completed `steps` of operation `number`, and return the affected items."""
        operation, original_number = self._operations[number], self._original_numbers[number]
        kind, target, is_complete = operation.operation_spec
        if kind in _REVERSAL_KINDS:
            self._register_removed_directories(original_number)
        origins: dict[TrackedPath, Location] = {}
        tracked_paths = self._tracker.replay_steps(steps, origins)
        if operation.state == "rolled back":
            return tracked_paths
        if kind == "undo":
            self._record_undo(
                number,
                original_number,
                self._affected_paths[original_number] if is_complete else tracked_paths,
            )
            self._undone_numbers.update([original_number] if is_complete else [])
        elif kind == "redo":
            states_before = self._states_before_undo.get(target, {})
            for tracked in states_before if is_complete else states_before.keys() & tracked_paths:
                self._states[tracked] = states_before[tracked]
            self._undone_numbers.discard(original_number)
        else:
            self._affected_paths[number] = tracked_paths
            for tracked, origin in origins.items():
                chain, location = self._states.get(tracked, _ItemState())
                self._states[tracked] = _ItemState((*chain, (number, location or origin)))
        for tracked, origin in origins.items():
            # A directory that a reversal created only as a parent is removed once it is empty.
            if not origin.exists:
                self._states.setdefault(tracked, _ItemState(target=origin))
        return tracked_paths

    def get_undo_destinations(self, number: int) -> dict[TrackedPath, Location]:
        """Return the location to which undoing operation `number` moves each item."""
        states = (
            (tracked, self._compute_state_before(tracked, number))
            for tracked in self._affected_paths.get(number, ())
        )
        return {tracked: state.target for tracked, state in states if state and state.target}

    def get_unreached_undo_destinations(self) -> dict[TrackedPath, Location]:
        """Return the targets that earlier undos did not reach because the name was in use, the item
        was missing, or the directory to remove was not empty.
        """
        return {
            tracked: target
            for tracked, (_, target) in self._states.items()
            if target and target != tracked.location and (target.exists or not tracked.is_removed)
        }

    def _record_undo(
        self, number: int, original_number: int, tracked_paths: list[TrackedPath]
    ) -> None:
        states_before = self._states_before_undo[number] = {}
        for tracked in tracked_paths:
            if state := self._compute_state_before(tracked, original_number):
                states_before[tracked], self._states[tracked] = self._states[tracked], state

    def _compute_state_before(self, tracked: TrackedPath, number: int) -> _ItemState | None:
        chain = self._states.get(tracked, _ItemState()).chain
        index = next((index for index, move in enumerate(chain) if move[0] == number), None)
        if index is None:
            return None
        # A redo can restore a chain whose earlier operations were undone in the meantime.
        while index and chain[index - 1][0] in self._undone_numbers:
            index -= 1
        return _ItemState(chain[:index], chain[index][1])

    def _register_removed_directories(self, original_number: int) -> None:
        """Register each removed directory of `original_number` at its earlier location, so that the
        tracker treats a directory recreated there as the same one.
        """
        for tracked in self._affected_paths.setdefault(original_number, []):
            if (
                tracked.is_removed
                and (state := self._compute_state_before(tracked, original_number))
                and state.target
            ):
                self._tracker.register_directory_for_recreation(tracked, state.target)
