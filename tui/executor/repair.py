"""Repair steps and net counts for a partly failed operation."""

import os
import stat
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress

from tui.executor import temporary_files
from tui.executor.step_runner import StepRunner
from tui.filesystem import names
from tui.filesystem.entry import Entry, join_path
from tui.filesystem.inspection import try_lstat
from tui.history.path_tracker import PathTracker
from tui.plan.change import Action, Counts
from tui.plan.plan import Plan
from tui.plan.schedule import Schedule, Step


def compute_net_counts(steps: Iterable[Step]) -> Counts:
    """Return the net counts of `steps`. An item that ends at its initial path is not counted."""
    tracker, counter = PathTracker(), Counter[str]()
    for tracked in tracker.replay_steps(steps):
        if tracked.is_created or tracked.is_removed:
            counter["made" if tracked.is_created else "removed"] += (
                tracked.is_created != tracked.is_removed
            )
        elif tracked.parent is not tracked.initial_parent or tracked.name != tracked.initial_name:
            is_trashed = tracked in tracker.trash_origins and tracked.path.startswith(
                f"{names.TRASH_DIRECTORY}/"
            )
            counter["trashed" if is_trashed else "moved"] += 1
    return Counts(**counter)


def build_temporary_name_revert_steps(directory: str, completed_steps: list[Step]) -> list[Step]:
    """Return steps that rename each parked item to its old name, numbered if that is in use."""
    tracker, repair_steps, assigned_paths = PathTracker(), [], set[str]()
    tracker.replay_steps(completed_steps)
    for tracked, name in tracker.names_before_parking.items():
        path = os.fsencode(os.path.join(directory, tracked.path))
        parent_path, stat_result = tracked.path.rpartition("/")[0], try_lstat(path)
        if not stat_result:
            continue
        name = next(
            candidate
            for candidate in temporary_files.iter_free_names(
                path, name, is_directory=stat.S_ISDIR(stat_result.st_mode)
            )
            if names.normalize_filename(join_path(parent_path, candidate)) not in assigned_paths
        )
        assigned_paths.add(names.normalize_filename(join_path(parent_path, name)))
        source_signature = (
            stat_result.st_mode,
            stat_result.st_ino,
            stat_result.st_size,
            stat_result.st_mtime_ns,
        )
        repair_steps.append(
            Step(Action.MOVE, tracked.path, join_path(parent_path, name), *source_signature)
        )
    return sorted(repair_steps, key=lambda step: -step.source.count("/"))


def build_unused_directory_rmdir_steps(
    plan: Plan, schedule: Schedule, runner: StepRunner
) -> dict[Entry, Step]:
    """Return steps that remove the directories created only for entries whose moves all failed."""
    absent_entries = {schedule.entries[index] for index in runner.failures}
    incomplete_indices, repair_steps = runner.unapplied_step_indices, {}
    for index, step in reversed(list(enumerate(schedule.steps))):
        if step.action is Action.MKDIR and index not in incomplete_indices:
            directory = schedule.entries[index]
            if directory in plan.incoming_entries and absent_entries.issuperset(
                plan.incoming_entries[directory]
            ):
                absent_entries.add(directory)
                repair_steps[directory] = Step(Action.RMDIR, step.target, "", stat.S_IFDIR)
    return repair_steps


def remove_empty_trash_directories(directory: str) -> None:
    """Remove the empty run directories in the trash, and then the trash itself if it is empty."""
    trash_path = os.path.join(directory, names.TRASH_DIRECTORY)
    if os.path.islink(trash_path):
        return
    with suppress(OSError):
        for run_directory in os.listdir(trash_path):
            with suppress(OSError):
                os.rmdir(os.path.join(trash_path, run_directory))
        os.rmdir(trash_path)
