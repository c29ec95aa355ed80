"""Read-only queries on the operation history."""

from collections.abc import Sequence
from typing import NamedTuple

from tui.filesystem.lock import is_locked
from tui.filesystem.names import is_in_trash, normalize_for_search
from tui.history.journal import Journal, Operation
from tui.job import Job
from tui.messages import BusyError, t
from tui.plan.schedule import PARKED_PREFIX


class UndoState(NamedTuple):
    undoable: list[int]  # operations in effect; the last is the next to undo
    redoable: list[int]  # undos not yet redone; the last is the next to redo
    undone: set[int]
    partly_undone: set[int]  # undoing one of these again reverts the remainder


class FileLocation(NamedTuple):
    number: int  # the last operation that moved the file
    original_path: str
    current_path: str

    @property
    def text(self) -> str:
        moved_key = "back_in" if self.current_path == self.original_path else "moved_in"
        key = "trashed_in" if is_in_trash(self.current_path) else moved_key
        return t(f"agent.{key}", was=self.original_path, now=self.current_path, number=self.number)


def find_unfinished_operation(operations: Sequence[Operation]) -> Operation | None:
    """Return the running or interrupted operation, if any. It blocks all new operations."""
    return next((operation for operation in operations if operation.state == "open"), None)


def find_interrupted_operation(journal: Journal) -> Operation | None:
    open_operation = find_unfinished_operation(journal.list_operations())
    if not open_operation or is_locked(journal.directory):
        return None
    # The operation may have been running, and have ended after the journal was read.
    return (
        open_operation
        if open_operation == find_unfinished_operation(journal.list_operations())
        else None
    )


def list_operations_or_raise_if_busy(journal: Journal) -> list[Operation]:
    """Return all operations. Raise BusyError if one is running or was interrupted."""
    operations = journal.list_operations()
    if open_operation := find_unfinished_operation(operations):
        message_key = "disk.busy" if is_locked(journal.directory) else "disk.interrupted"
        raise BusyError(message_key, n=open_operation.number)
    return operations


def compute_undo_state(operations: Sequence[Operation]) -> UndoState:
    """Compute which of `operations` can be undone or redone.

    An undo or redo is attributed to the original operation at the start of its chain.
    """
    undoable: dict[int, None] = {}
    redoable: dict[int, None] = {}
    undone: set[int] = set()
    active_undos: dict[int, set[int]] = {}  # by original operation: its undos not yet redone
    active_redos: dict[int, list[int]] = {}
    originals: dict[int, int] = {}
    is_chain_complete: dict[int, bool] = {}
    for number, _, _, (kind, target, is_complete), state, counts in operations:
        original = originals[number] = originals.get(target, number)
        is_chain_complete[number] = not target or (
            is_complete and is_chain_complete.get(target, True)
        )
        if state not in ("done", "emptied"):
            continue
        if kind == "undo":
            if any(counts):
                redoable[number] = None
                active_undos.setdefault(original, set()).add(number)
            if is_chain_complete[number]:
                undone.update([original, *active_redos.pop(original, ())])
                undoable.pop(original, None)
        elif any(counts):
            undone.discard(original)
            undoable.pop(original, None)
            undoable[original] = None
            if kind == "redo":
                active_redos.setdefault(original, []).append(number)
        if kind == "redo" and is_complete:
            redoable.pop(target, None)
            active_undos.get(original, set()).discard(target)
    emptied = {operation.number for operation in operations if operation.state == "emptied"}
    return UndoState(
        [number for number in undoable if number not in emptied],
        [number for number in redoable if number not in emptied],
        undone,
        {number for number, undo_numbers in active_undos.items() if undo_numbers} - undone,
    )


def compute_display_states(operations: Sequence[Operation]) -> dict[int, str]:
    """Map each operation's number to its stored state, or to "undone" or "partly"."""
    _, _, undone, partly_undone = compute_undo_state(operations)
    state_overrides = dict.fromkeys(undone, "undone") | dict.fromkeys(partly_undone, "partly")
    return {
        operation.number: state_overrides.get(operation.number, operation.state)
        if operation.state == "done"
        else operation.state
        for operation in operations
    }


def find_file_locations(journal: Journal, query: str, job: Job | None = None) -> list[FileLocation]:
    """Return the items whose old or new names contain `query`, most recently moved first."""
    from tui.history.path_tracker import PathTracker
    from tui.history.recovery import infer_recovery_state

    normalized_query, tracker, job = normalize_for_search(query), PathTracker(), job or Job()
    last_operation_numbers = {}
    runs_by_number = journal.read_runs(1)
    for number, runs in runs_by_number.items():
        job.raise_if_cancelled()
        job.report_progress(t("history.reading"), number, len(runs_by_number))
        for run in runs:
            if run.incomplete_indices is None:
                run = run._replace(
                    incomplete_indices=infer_recovery_state(
                        journal.directory, run
                    ).incomplete_indices
                )
            for step in run.get_completed_steps():
                [tracked] = tracker.replay_steps([step])
                names = (step.source.rpartition("/")[2], step.target.rpartition("/")[2])
                if all(names) and (
                    tracked in last_operation_numbers or _matches_query(names, normalized_query)
                ):
                    last_operation_numbers[tracked] = number
    locations = [
        FileLocation(number, tracked.initial_path, tracked.path)
        for tracked, number in last_operation_numbers.items()
    ]
    return sorted(locations, key=lambda location: -location.number)


def _matches_query(names: tuple[str, str], normalized_query: str) -> bool:
    return any(
        normalized_query in normalize_for_search(name) and not name.startswith(PARKED_PREFIX)
        for name in names
    )
