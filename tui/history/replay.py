"""Tracks an operation's files through all later operations to their current paths."""

import os
import stat
from functools import cached_property
from typing import NamedTuple

from tui.filesystem.entry import Entry
from tui.filesystem.mounts import is_empty_and_not_mounted
from tui.filesystem.snapshot import Snapshot
from tui.history.journal import Journal, Run
from tui.history.path_tracker import PathTracker, TrackedPath
from tui.history.recovery import RecoveryState, infer_recovery_state
from tui.history.timeline import Timeline
from tui.job import Job
from tui.messages import t
from tui.plan.schedule import Step


class MovedFile(NamedTuple):
    entry: Entry | None  # None if the file no longer exists
    original_path: str  # before the operation
    current_path: str  # the last path that the journal records


class HistoryReplay:
    def __init__(
        self,
        snapshot: Snapshot,
        journal: Journal,
        operation_number: int | None,
        job: Job,
        *,
        keep_planned_steps: bool = False,
        with_timeline: bool = False,
    ) -> None:
        """Replay operation `operation_number` and all later ones, or nothing if it is None."""
        self.snapshot = snapshot
        self._journal = journal
        self.tracker = tracker = PathTracker()
        operations = journal.list_operations()
        self.operation_times = {operation.number: operation.time for operation in operations}
        self.timeline = timeline = Timeline(tracker, operations) if with_timeline else None
        replay_steps = (
            timeline.replay_operation if timeline else lambda _, steps: tracker.replay_steps(steps)
        )
        self.recovery_state: RecoveryState | None = None  # set if a run was interrupted
        self._entry_cache: dict[TrackedPath, Entry | None] = {tracker.root: snapshot.root}
        self.run_count = len(journal.read_operation_numbers_by_run_token())
        runs_by_number = {} if operation_number is None else journal.read_runs(operation_number)
        first_number, last_number = min(runs_by_number, default=0), max(runs_by_number, default=0)
        first_runs = runs_by_number.pop(first_number, [])
        # The steps can use much memory, so they are kept only on request.
        self.planned_steps = first_runs[0].steps if keep_planned_steps else []
        self.affected_paths = replay_steps(first_number, self._collect_completed_steps(first_runs))
        self.removed_paths = {tracked for tracked in self.affected_paths if tracked.is_removed}
        self.last_operation_numbers = dict.fromkeys(self.affected_paths, first_number)
        for later_number in list(runs_by_number):
            job.raise_if_cancelled()
            job.report_progress(
                t("history.reading"), later_number - first_number, last_number - first_number
            )
            tracked_paths = replay_steps(
                later_number, self._collect_completed_steps(runs_by_number.pop(later_number))
            )
            self.last_operation_numbers.update(dict.fromkeys(tracked_paths, later_number))
        # The executor removes the temporary items before it runs the first step.
        if self.recovery_state:
            snapshot.set_excluded_paths(
                {temporary_item.path for temporary_item in self.recovery_state.temporary_items}
            )

    def list_moved_files(self) -> list[MovedFile]:
        """Return the items that the operation moved or trashed."""
        return [
            MovedFile(self.find_entry(tracked), tracked.initial_path, tracked.path)
            for tracked in self.affected_paths
            if not tracked.is_created and tracked not in self.removed_paths
        ]

    def register_paths_and_find_entries(
        self, tracked_paths: list[TrackedPath]
    ) -> list[Entry | None]:
        """Return the entries of `tracked_paths`, whether or not their planned steps completed."""
        for tracked in tracked_paths:
            self.last_operation_numbers.setdefault(tracked, 0)
        return list(map(self.find_entry, tracked_paths))

    def find_entry(self, tracked: TrackedPath) -> Entry | None:
        """Return the snapshot entry at the current path of `tracked`, or None if there is none."""
        entry_cache, parent = self._entry_cache, tracked.parent
        if tracked in entry_cache:
            return entry_cache[tracked]
        if tracked.is_removed or not parent:
            entry = None
        elif tracked not in self.last_operation_numbers and self.is_unmoved_external_directory(
            tracked
        ):
            entry = self.snapshot.get_external_root(tracked.path)
        else:
            parent_entry = entry_cache.get(parent) or self.find_entry(parent)
            entry = parent_entry and self.snapshot.find_child_by_equivalent_name(
                parent_entry, tracked.name
            )
        # An entry of a different file type is a replacement, not the tracked item after an edit.
        if entry and tracked.mode and stat.S_IFMT(entry.mode ^ tracked.mode):
            entry = None
        entry_cache[tracked] = entry
        return entry

    def is_unmoved_external_directory(self, tracked: TrackedPath) -> bool:
        """Return True if `tracked` is outside DIR and no step created or moved it or any of its
        ancestors, as for an external root.
        """
        while tracked.parent and tracked not in self.last_operation_numbers:
            tracked = tracked.parent
        return tracked is self.tracker.external_root

    def find_unavailable_root(self, tracked: TrackedPath) -> str:
        """Return the absent mount point or external directory that contains `tracked`, or ""."""
        if mount_point := self.find_unmounted_mount_point(tracked):
            return mount_point
        while tracked.parent and not self.is_unmoved_external_directory(tracked):
            tracked = tracked.parent
        return tracked.path if tracked.parent and not self.find_entry(tracked) else ""

    def find_unmounted_mount_point(self, tracked: TrackedPath) -> str:
        """Return the mount point at or above `tracked` whose disk is unmounted, or ""."""
        path = f"{tracked.path}/" if self._absent_mount_points else ""
        return next((m for m in self._absent_mount_points if path.startswith(f"{m}/")), "")

    @cached_property
    def recorded_entries(self) -> set[Entry | None]:
        """The items that a replayed step acted on, and the directories in any step's paths."""
        tracked_paths = [self.tracker.root, self.tracker.external_root]
        for tracked in tracked_paths:
            tracked_paths += (tracked.children or {}).values()
        return set(map(self.find_entry, tracked_paths))

    @cached_property
    def _absent_mount_points(self) -> list[str]:
        mount_points = self._journal.list_directory_mount_points()
        return [
            m for m in mount_points if is_empty_and_not_mounted(os.path.join(self.snapshot.path, m))
        ]

    def _collect_completed_steps(self, runs: list[Run]) -> list[Step]:
        steps = []
        for run in runs:
            if run.incomplete_indices is None:
                self.recovery_state = infer_recovery_state(self.snapshot.path, run)
                run = run._replace(incomplete_indices=self.recovery_state.incomplete_indices)
            steps += run.get_completed_steps()
        return steps
