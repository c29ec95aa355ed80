"""Executes a plan under the directory lock, and records it in the journal."""

import os
from operator import add

from tui.diagnostics import log_event
from tui.executor import temporary_files
from tui.executor.preconditions import check_and_find_cross_device_mounts, find_stale_entries
from tui.executor.repair import (
    build_temporary_name_revert_steps,
    build_unused_directory_rmdir_steps,
    compute_net_counts,
    remove_empty_trash_directories,
)
from tui.executor.run_attributes import (
    attach_file_attributes_to_steps,
    drop_preserved_attributes,
    restore_plan_attributes,
)
from tui.executor.step_runner import StepRunner, describe_error
from tui.filesystem.entry import Entry
from tui.filesystem.lock import lock_directory
from tui.history import queries
from tui.history.journal import Journal, Run
from tui.history.outcome import ApplyResult, ReversalContext
from tui.history.recovery import RecoveryState
from tui.job import Job
from tui.messages import BusyError, TidyError
from tui.plan.change import Action, Counts
from tui.plan.plan import Plan
from tui.plan.schedule import (
    Schedule,
    Step,
    TreeAttributes,
    count_steps_by_action,
    generate_run_token,
)


def execute_plan(
    plan: Plan,
    request: str,
    journal: Journal,
    job: Job,
    reversal_context: ReversalContext | None = None,
) -> ApplyResult:
    """Execute `plan`. Pass `reversal_context` for a plan that was derived from the journal."""
    expected_run_count, recovery_state, restored_attributes = reversal_context or (None, None, {})
    directory, operation_spec = plan.snapshot.path, plan.operation_spec
    is_recovery = operation_spec.kind in ("finish", "rollback")
    with lock_directory(directory), journal.pin_key():
        open_operation = queries.find_unfinished_operation(journal.list_operations())
        if is_recovery and (
            not open_operation or open_operation.number != operation_spec.target_number
        ):
            raise TidyError("disk.already_recovered")
        if open_operation and not is_recovery:
            raise BusyError("disk.interrupted", n=open_operation.number)
        if expected_run_count is not None and expected_run_count != len(
            journal.read_operation_numbers_by_run_token()
        ):
            raise TidyError("disk.history_moved_on")
        mount_points = check_and_find_cross_device_mounts(plan)
        _ = plan.broken_links  # cached for the report while the paths are still valid
        schedule = Schedule(plan)
        attach_file_attributes_to_steps(
            plan, schedule, restored_attributes, may_cross_devices=bool(mount_points)
        )
        run = Run(schedule.run_token, schedule.steps)
        if is_recovery and recovery_state:
            _clean_up_interrupted_run(directory, recovery_state)
        runner = _create_step_runner(plan, schedule, run, job)
        if is_recovery:
            operation_number = operation_spec.target_number
            journal.end_open_run_and_add_run(
                operation_number, run, recovery_state.incomplete_indices if recovery_state else ()
            )
        else:
            operation_number = journal.begin_operation(
                operation_spec, request, plan.counts, run, mount_points
            )
        try:
            return _execute_and_record(
                operation_number,
                plan,
                schedule,
                runner,
                journal,
                recovery_state,
                restored_attributes,
            )
        except (OSError, TidyError) as error:
            raise TidyError(
                "disk.unrecorded", n=operation_number, why=describe_error(error).rstrip(".。")
            ) from None


def _clean_up_interrupted_run(directory: str, recovery_state: RecoveryState) -> None:
    try:
        temporary_files.clean_up_temporary_items(directory, recovery_state.temporary_items)
    except OSError as error:
        path = os.fsdecode(error.filename or directory)
        raise TidyError("disk.cannot_settle", path=path, why=describe_error(error)) from None


def _create_step_runner(plan: Plan, schedule: Schedule, run: Run, job: Job) -> StepRunner:
    runner = StepRunner(plan.snapshot.path, run, job)
    runner.group_ranges = schedule.group_step_ranges
    if stale_reasons := find_stale_entries(plan):
        runner.stale_reasons = {
            index: stale_reasons[e]
            for index, e in enumerate(schedule.entries)
            if e in stale_reasons
        }
    return runner


def _execute_and_record(
    operation_number: int,
    plan: Plan,
    schedule: Schedule,
    runner: StepRunner,
    journal: Journal,
    recovery_state: RecoveryState | None,
    restored_attributes: dict[Entry, TreeAttributes],
) -> ApplyResult:
    directory, kind = plan.snapshot.path, plan.operation_spec.kind
    run = _run_scheduled_steps(schedule, runner, journal)
    step_errors = sorted((runner.warnings | runner.failures).items())
    failures: dict[Entry, str] = {}
    for index, reason in step_errors:
        failures.setdefault(schedule.entries[index], reason)
    unattempted_entries = set(schedule.entries[runner.next_index :]).difference(failures)
    is_finished = runner.next_index == len(run.steps)
    is_complete = (
        not failures and not plan.skipped_entries and plan.operation_spec.includes_all_files
    )
    completed_steps, incomplete_indices = run.get_completed_steps(), runner.unapplied_step_indices
    counts = count_steps_by_action(completed_steps) if incomplete_indices else plan.counts
    matches_plan = is_complete and is_finished and not plan.missing_paths and not plan.block_reasons
    earlier_counts, earlier_steps = _read_earlier_runs(
        journal, operation_number, kind, recovery_state, matches_plan
    )

    repair_steps = (
        build_temporary_name_revert_steps(directory, earlier_steps + completed_steps)
        if earlier_steps or (incomplete_indices and schedule.park_step_count)
        else []
    )
    rmdir_steps = (
        build_unused_directory_rmdir_steps(plan, schedule, runner)
        if runner.failures and is_finished
        else {}
    )
    unneeded_directories = frozenset(rmdir_steps).union(
        schedule.entries[index] for index in runner.redundant_mkdir_indices
    )
    if repair_steps := repair_steps + list(rmdir_steps.values()):
        repair_run = Run(generate_run_token(), repair_steps)
        journal.end_open_run_and_add_run(operation_number, repair_run, incomplete_indices)
        repair_runner = StepRunner(directory, repair_run, Job())
        repair_runner.run_steps_before(len(repair_steps))
        incomplete_indices = repair_runner.unapplied_step_indices
        is_finished = is_finished and all(
            repair_steps[index].action is Action.RMDIR for index in incomplete_indices
        )
        completed_steps = (
            completed_steps
            + repair_run._replace(incomplete_indices=incomplete_indices).get_completed_steps()
        )
        counts = compute_net_counts(completed_steps)
    restore_plan_attributes(
        plan, restored_attributes, {*failures, *unattempted_entries, *unneeded_directories}
    )
    if runner.has_copied and drop_preserved_attributes(
        directory, run.steps, runner.unapplied_step_indices
    ):
        journal.update_steps(run)
    remove_empty_trash_directories(directory)

    if not is_finished:
        journal.end_operation(
            operation_number, incomplete_indices, "open", None, is_complete=not plan.skipped_entries
        )
    elif kind == "rollback" and is_complete:
        journal.end_operation(
            operation_number, incomplete_indices, "rolled back", Counts(), is_complete
        )
    else:
        total_counts = (
            compute_net_counts(earlier_steps + completed_steps)
            if earlier_steps
            else Counts(*map(add, earlier_counts, counts, strict=True))
        )
        journal.end_operation(
            operation_number, incomplete_indices, "done", total_counts, is_complete
        )
    log_event(
        __name__, "operation %d (%s): %s, %d failed", operation_number, kind, counts, len(failures)
    )
    return ApplyResult(
        operation_number, plan, counts, failures, unattempted_entries, unneeded_directories
    )


def _run_scheduled_steps(schedule: Schedule, runner: StepRunner, journal: Journal) -> Run:
    run = Run(schedule.run_token, schedule.steps)
    if schedule.park_step_count:
        runner.run_steps_before(schedule.park_step_count)
        journal.record_parking_result(
            run, runner.unapplied_step_indices.intersection(range(schedule.park_step_count))
        )
    if runner.next_index == schedule.park_step_count:
        runner.run_steps_before(len(run.steps))
    return run._replace(incomplete_indices=runner.unapplied_step_indices)


def _read_earlier_runs(
    journal: Journal,
    operation_number: int,
    kind: str,
    recovery_state: RecoveryState | None,
    matches_plan: bool,
) -> tuple[Counts, list[Step]]:
    """Return the counts and steps of the earlier runs of operation `operation_number`.

    At most one of the two is non-empty. Reading the steps is slow, so only the counts are returned
    where they are sufficient.
    """
    run_count = list(journal.read_operation_numbers_by_run_token().values()).count(operation_number)
    if run_count == 1 or (matches_plan and kind == "rollback"):
        return Counts(), []
    if matches_plan and recovery_state and run_count == 2:
        return recovery_state.completed_counts, []
    *earlier_runs, _ = journal.read_runs(operation_number, operation_number)[operation_number]
    return Counts(), [step for run in earlier_runs for step in run.get_completed_steps()]
