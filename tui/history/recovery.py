"""Infers from the file system which steps of an interrupted run completed.

No path is used twice after the PARK steps (see `plan.schedule`), so a step's state follows from
whether its source and its target exist. The items are compared only if both exist.
"""

import os
import stat
from typing import Literal, NamedTuple

from tui.filesystem.entry import join_path
from tui.filesystem.inspection import (
    MTIME_TOLERANCE_NS,
    is_directory,
    is_empty,
    is_identical_tree,
    try_lstat,
)
from tui.filesystem.names import normalize_filename
from tui.history.journal import Run
from tui.messages import TidyError
from tui.plan.change import Action, Counts
from tui.plan.schedule import Step, count_steps_by_action

# Prefix of a copy in the target's directory. It may be incomplete; the source is intact.
COPY_PREFIX = ".tidy-copy-"
# Prefix of a source that was renamed for deletion. The target is complete.
MOVED_PREFIX = ".tidy-moved-"


class RecoveryState(NamedTuple):
    incomplete_indices: set[int]
    temporary_items: list[TemporaryItem]
    completed_counts: Counts


def infer_recovery_state(directory: str, run: Run) -> RecoveryState:
    try:
        return _RunInspector(directory, run).infer_state()
    except OSError as error:
        path = os.fsdecode(error.filename or directory)
        raise TidyError("disk.cannot_settle", path=path, why=error.strerror or "") from None


def is_source_unchanged(stat_result: os.stat_result, step: Step, tolerance_ns: int = 0) -> bool:
    """Return True if `stat_result` has the file type and, except for a directory, the size and
    mtime (within `tolerance_ns`) that `step` recorded.

    Inodes are not compared: exFAT and some FUSE mounts renumber them.
    """
    if stat.S_IFMT(stat_result.st_mode ^ step.mode):
        return False
    return stat.S_ISDIR(step.mode) or (
        stat_result.st_size == step.size
        and abs(stat_result.st_mtime_ns - step.mtime_ns) <= tolerance_ns
    )


class _RunInspector:
    def __init__(self, directory: str, run: Run) -> None:
        self._directory = directory
        self._run = run
        self._listings: dict[str, set[str] | None] = {}
        self._uncreated_paths: set[str] = set()  # directory and PARK targets of incomplete steps
        self._unvacated_paths: set[str] = set()  # normalized sources of incomplete PARK steps
        self._unreachable_cache: dict[str, bool] = {}
        self._temporary_items: list[TemporaryItem] = []

    def infer_state(self) -> RecoveryState:
        run, incomplete_indices = self._run, set()
        park_step_count = sum(step.action is Action.PARK for step in run.steps)
        is_parking_unfinished = bool(park_step_count) and run.unparked_indices is None
        for index, step in enumerate(run.steps):
            if index < park_step_count and run.unparked_indices is not None:
                is_completed = index not in run.unparked_indices
            else:
                is_completed = not (
                    is_parking_unfinished and index >= park_step_count
                ) and self._is_step_completed(index, step)
            if not is_completed:
                incomplete_indices.add(index)
                if index < park_step_count:
                    self._unvacated_paths.add(normalize_filename(step.source))
                if index < park_step_count or not stat.S_ISREG(step.mode):
                    self._uncreated_paths.add(step.target)
        self._record_leftover_temporary_items()
        self._record_leftover_name_reservation(incomplete_indices)
        return RecoveryState(
            incomplete_indices,
            self._temporary_items,
            count_steps_by_action(
                run._replace(incomplete_indices=incomplete_indices).get_completed_steps()
            ),
        )

    def _is_step_completed(self, index: int, step: Step) -> bool:
        action, source, target = step[:3]
        if (
            action is not Action.MKDIR
            and self._uncreated_paths
            and self._is_under_uncreated_path(source)
        ):
            return False
        if action is Action.RMDIR:
            return not self._exists(source)
        if not self._exists(target):
            # The target's disk may be unmounted, so a missing source counts as moved.
            is_outbound_move = (
                action is Action.MOVE and os.path.isabs(target) and not os.path.isabs(source)
            )
            return is_outbound_move and not self._exists(source)
        if self._unvacated_paths and normalize_filename(target) in self._unvacated_paths:
            return False
        if self._uncreated_paths and self._is_under_uncreated_path(target):
            return False
        if action is Action.MKDIR:
            return is_directory(os.lstat(self._get_absolute_path(target)))
        if self._exists(source):
            return self._infer_moved_and_record_duplicate(index, step)
        # The source's parent was moved later, so only the target's metadata can decide.
        if self._list_directory(_get_parent_path(source)) is None:
            return _score_source_match(os.lstat(self._get_absolute_path(target)), step) > 0
        return True

    def _infer_moved_and_record_duplicate(self, index: int, step: Step) -> bool:
        """Return True if the item is at the target, given that source and target both exist.

        Either the move was interrupted, or another item now has one of the two paths.
        """
        source, target = self._get_absolute_path(step.source), self._get_absolute_path(step.target)
        source_stat, target_stat = os.lstat(source), os.lstat(target)
        if source_stat.st_ino and os.path.samestat(source_stat, target_stat):
            is_duplicate = source_stat.st_nlink > 1 and stat.S_ISREG(source_stat.st_mode)
        else:
            is_duplicate = (
                abs(source_stat.st_mtime_ns - target_stat.st_mtime_ns) <= MTIME_TOLERANCE_NS
                or stat.S_ISLNK(source_stat.st_mode)
            ) and is_identical_tree(target, source)
        if is_duplicate:
            temporary_name = f"{COPY_PREFIX}{self._run.token}-{index}"
            self._temporary_items.append(
                TemporaryItem("duplicate", step.target, step.source, temporary_name)
            )
        return not is_duplicate and _score_source_match(target_stat, step) > _score_source_match(
            source_stat, step
        )

    def _record_leftover_name_reservation(self, incomplete_indices: set[int]) -> None:
        """Record the empty item that a rename may have created to reserve its target.

        Only the step in progress can have left one. It comes after the last completed step and any
        steps that failed, and its reservation is the newest item.
        """
        steps = self._run.steps
        index = next((i + 1 for i in reversed(range(len(steps))) if i not in incomplete_indices), 0)
        candidates = [
            step.target
            for step in steps[index:]
            if step.action in (Action.MOVE, Action.TRASH)
            and self._is_target_possible_reservation(step)
        ]
        if candidates:
            newest = max(candidates, key=lambda p: os.lstat(self._get_absolute_path(p)).st_mtime_ns)
            self._temporary_items.append(TemporaryItem("reservation", newest))

    def _is_target_possible_reservation(self, step: Step) -> bool:
        if not (self._exists(step.target) and self._exists(step.source)):
            return False
        if normalize_filename(step.target) in self._unvacated_paths:
            return False
        target = self._get_absolute_path(step.target)
        return is_empty(target) and is_directory(os.lstat(target)) == stat.S_ISDIR(step.mode)

    def _record_leftover_temporary_items(self) -> None:
        """Record the run's temporary copies and renamed sources.

        Either can be in a step's source or target directory, because the move of a file group can
        be reverted.
        """
        steps = self._run.steps
        copy_prefix, moved_prefix = (
            f"{COPY_PREFIX}{self._run.token}-",
            f"{MOVED_PREFIX}{self._run.token}-",
        )
        for directory in {_get_parent_path(step.target) for step in steps if step.target}:
            self._list_directory(directory)
        for directory, listing in self._listings.items():
            for name in [
                name for name in listing or () if name.startswith((copy_prefix, moved_prefix))
            ]:
                path, index_text = join_path(directory, name), name.rpartition("-")[2]
                if not index_text.isdecimal() or int(index_text) >= len(steps):
                    continue
                _, source, target, *_ = steps[int(index_text)]
                if name.startswith(copy_prefix):
                    self._temporary_items.insert(0, TemporaryItem("copy", path))
                    continue
                if directory != _get_parent_path(source):
                    source, target = target, source
                self._temporary_items.append(
                    TemporaryItem("renamed_source", path, target, source.rpartition("/")[2])
                )

    def _is_under_uncreated_path(self, path: str) -> bool:
        """Return True if `path` or one of its ancestors is the target of an incomplete step."""
        if path in self._uncreated_paths:
            return True
        directory = path.rpartition("/")[0]
        if directory not in self._unreachable_cache:
            self._unreachable_cache[directory] = bool(directory) and self._is_under_uncreated_path(
                directory
            )
        return self._unreachable_cache[directory]

    def _exists(self, path: str) -> bool:
        parent_path, separator, name = path.rpartition("/")
        listing = self._list_directory(parent_path or separator)
        if listing is None or name in listing:
            return listing is not None
        # Some file systems list a name in a different case or Unicode normalization form.
        may_differ = not name.isascii() or name.lower() in listing
        return may_differ and try_lstat(self._get_absolute_path(path)) is not None

    def _list_directory(self, directory: str) -> set[str] | None:
        if directory not in self._listings:
            try:
                self._listings[directory] = set(
                    os.listdir(os.path.join(self._directory, directory, ""))
                )
            except FileNotFoundError, NotADirectoryError:
                self._listings[directory] = None
        return self._listings[directory]

    def _get_absolute_path(self, path: str) -> bytes:
        return os.fsencode(os.path.join(self._directory, path))


def _get_parent_path(path: str) -> str:
    parent_path, separator, _ = path.rpartition("/")
    return parent_path or separator


def _score_source_match(stat_result: os.stat_result, step: Step) -> int:
    """Return a score from 0 to 3 for how closely `stat_result` matches the source of `step`."""
    if stat.S_IFMT(stat_result.st_mode ^ step.mode):
        return 0
    return 2 * (stat_result.st_ino == step.inode) + is_source_unchanged(
        stat_result, step, MTIME_TOLERANCE_NS
    )


class TemporaryItem(NamedTuple):
    """An item that an interrupted run left behind. Paths have the same form as step paths."""

    # A "duplicate" is a complete copy, and a "reservation" is empty. Both are at the target path.
    kind: Literal["copy", "renamed_source", "duplicate", "reservation"]
    path: str
    counterpart_path: str = ""  # the item with the same content
    name: str = ""  # original name of a "renamed_source"; temporary name for a "duplicate"
