"""Selects the operation that an undo, redo or recovery applies to, and builds the plan."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import takewhile
from typing import Literal

from tui.filesystem.entry import Entry
from tui.filesystem.lock import is_locked
from tui.filesystem.snapshot import Snapshot
from tui.history import queries
from tui.history.finish import FinishPlanBuilder
from tui.history.journal import Journal, Operation
from tui.history.outcome import ReversalContext
from tui.history.replay import HistoryReplay, MovedFile
from tui.history.reversal import EntryFilter, ReversalPlanBuilder
from tui.history.timeline import find_undo_replay_start_number
from tui.history.timeline_undo import TimelineUndoBuilder
from tui.history.trash import TrashItem, list_trash_items, replay_trash_history
from tui.job import Job
from tui.messages import BusyError, TidyError
from tui.plan.change import OperationSpec
from tui.plan.plan import Plan


class UndoPlanner:
    """Builds plans from the journal. A method returns None if there is nothing to reverse."""

    def __init__(
        self, snapshot: Snapshot, journal: Journal, refresh_snapshot: Callable[[], object]
    ) -> None:
        self._snapshot, self._journal, self._refresh_snapshot = snapshot, journal, refresh_snapshot
        # The journal state that the last plan assumes. The executor verifies it.
        self.reversal_context = ReversalContext(0, None, {})

    def plan_undo(
        self, number: int | None, entry_filter: EntryFilter | None, job: Job
    ) -> Plan | None:
        operations = queries.list_operations_or_raise_if_busy(self._journal)
        undo_state = queries.compute_undo_state(operations)
        if number is None:
            for candidate_number in (
                _list_targets_of_noop_undos(operations) if entry_filter is None else ()
            ):
                if plan := self._plan_undo_of_reappeared_files(operations, candidate_number, job):
                    return plan
            if not undo_state.undoable:
                return None
            number = undo_state.undoable[-1]
        operation = _require_operation(operations, number)
        is_undo = operation.operation_spec.kind == "undo"
        original = operation
        while original.operation_spec.kind in ("undo", "redo"):
            original = _require_operation(operations, original.operation_spec.target_number)
        if operation.state == "emptied" or (original.state == "emptied" and not is_undo):
            raise TidyError("history.all_emptied", n=number)
        if number in undo_state.undone or (is_undo and number not in undo_state.redoable):
            if operation is original and (
                plan := self._plan_undo_of_reappeared_files(operations, number, job)
            ):
                return plan
            raise TidyError("history.already_undone", n=number)
        operation_spec = OperationSpec("redo" if is_undo else "undo", number, entry_filter is None)
        if operation is original and (
            timeline_start := find_undo_replay_start_number(operations, number)
        ):
            return self._build_plan(
                operation_spec,
                TimelineUndoBuilder,
                lambda builder: builder.build_timeline_undo_plan(entry_filter),
                job,
                timeline_start,
            )
        replay_original = partial(
            HistoryReplay, self._snapshot, self._journal, original.number, job
        )
        return self._build_plan(
            operation_spec,
            ReversalPlanBuilder,
            lambda builder: builder.build_reverse_plan(
                entry_filter, replay_original if is_undo else None
            ),
            job,
        )

    def plan_redo(self, job: Job) -> Plan | None:
        undo_numbers = queries.compute_undo_state(
            queries.list_operations_or_raise_if_busy(self._journal)
        ).redoable
        return self.plan_undo(undo_numbers[-1], None, job) if undo_numbers else None

    def plan_recovery(self, direction: Literal["finish", "rollback"], job: Job) -> Plan | None:
        if is_locked(self._journal.directory):
            raise BusyError("disk.busy")
        interrupted_operation = queries.find_interrupted_operation(self._journal)
        if not interrupted_operation:
            return None
        spec = OperationSpec(direction, interrupted_operation.number)
        if direction == "finish":
            return self._build_plan(
                spec, FinishPlanBuilder, FinishPlanBuilder.build_finish_plan, job
            )
        return self._build_plan(
            spec, ReversalPlanBuilder, ReversalPlanBuilder.build_reverse_plan, job
        )

    def plan_trash_restore(self, entries: Iterable[Entry], job: Job) -> Plan:
        queries.list_operations_or_raise_if_busy(self._journal)
        return self._build_plan(
            OperationSpec("restore"),
            ReversalPlanBuilder,
            lambda builder: builder.build_trash_restore_plan(
                entry for entry in entries if entry.is_on_disk
            ),
            job,
        )

    def list_moved_files(self, number: int, job: Job) -> list[MovedFile]:
        """Return the items that operation `number` moved or trashed, with their current paths."""
        _require_operation(self._journal.list_operations(), number)
        self._refresh_snapshot()
        return HistoryReplay(self._snapshot, self._journal, number, job).list_moved_files()

    def list_trash_items(self, job: Job) -> list[TrashItem]:
        self._refresh_snapshot()
        return list_trash_items(self._snapshot, self._journal, job)

    def _plan_undo_of_reappeared_files(
        self, operations: list[Operation], number: int, job: Job
    ) -> Plan | None:
        """Plan another undo of the undone operation `number`, if missing files have reappeared."""
        previous_context, timeline_start = (
            self.reversal_context,
            find_undo_replay_start_number(operations, number),
        )
        plan = self._build_plan(
            OperationSpec("undo", number),
            TimelineUndoBuilder,
            TimelineUndoBuilder.build_timeline_undo_plan,
            job,
            timeline_start,
        )
        if plan.counts.moved:
            return plan
        self.reversal_context = previous_context
        return None

    def _build_plan[Builder: ReversalPlanBuilder](
        self,
        operation_spec: OperationSpec,
        builder_class: type[Builder],
        build_plan: Callable[[Builder], Plan],
        job: Job,
        timeline_start: int | None = None,
    ) -> Plan:
        snapshot, journal = self._snapshot, self._journal
        snapshot.set_excluded_paths(set())
        self._refresh_snapshot()
        if operation_spec.kind == "restore":
            replay = replay_trash_history(snapshot, journal, job)
        elif timeline_start:
            replay = HistoryReplay(snapshot, journal, timeline_start, job, with_timeline=True)
        else:
            is_finishing = operation_spec.kind == "finish"
            replay = HistoryReplay(
                snapshot,
                journal,
                operation_spec.target_number,
                job,
                keep_planned_steps=is_finishing,
            )
        job.raise_if_cancelled()
        plan = build_plan(builder := builder_class(replay, operation_spec))
        job.raise_if_cancelled()
        self.reversal_context = ReversalContext(
            replay.run_count, replay.recovery_state, builder.restored_attributes
        )
        return plan


def _list_targets_of_noop_undos(operations: list[Operation]) -> list[int]:
    """Return the original operations whose latest undos changed nothing, newest first."""
    empty_undos = takewhile(
        lambda operation: operation.operation_spec.kind == "undo" and not any(operation.counts),
        reversed(operations),
    )
    targets = {
        operation.operation_spec.target_number
        for operation in empty_undos
        if operation.operation_spec.includes_all_files
    }
    originals = {
        operation.number
        for operation in operations
        if operation.operation_spec.kind in ("apply", "restore")
    }
    return sorted(targets & originals, reverse=True)


def _require_operation(operations: list[Operation], number: int) -> Operation:
    operation = next((operation for operation in operations if operation.number == number), None)
    if not operation:
        raise TidyError("history.no_operation", n=number)
    return operation
