"""Detects the files that are new in a watched directory and completely written."""

import os
import time
from collections.abc import Callable, Iterable
from functools import cache

from tui.filesystem.entry import DIRECTORY, Entry
from tui.filesystem.snapshot import Snapshot
from tui.filesystem.writers import find_entries_with_writers
from tui.history import queries
from tui.history.journal import Journal
from tui.plan.schedule import Step

DEBOUNCE_SECONDS = 2.0
_MAX_OPERATION_AGE_SECONDS = 7 * 86_400

type _Location = tuple[str, str]  # parent path and name; stable across edits and remounts
type _DirectoryIdentity = tuple[int, int] | None  # device and inode; None if unavailable


def _get_parent_path_and_name(entry: Entry) -> _Location:
    return entry.parent.path if entry.parent else "", entry.name


class NewFileTracker:
    def __init__(self, snapshot: Snapshot, current_entries: Iterable[Entry]) -> None:
        self._snapshot = snapshot
        self._start_ns = time.time_ns()
        self._existing_entries = {
            _get_parent_path_and_name(entry): entry for entry in current_entries
        }
        # Existing files that were removed from an available directory. One that reappears counts as
        # existing only if it is unchanged.
        self._removed_entries: dict[_Location, Entry] = {}
        # A modified file gets a new `Entry`, so its debounce timer restarts and it is processed
        # again.
        self._pending_since: dict[Entry, float] = {}
        self._processed_entries: dict[_Location, Entry] = {}
        directories = [snapshot.root]
        for directory in directories:
            directories += [child for child in directory.children or () if child.kind is DIRECTORY]
        self._initial_identities = {
            directory.path: self._read_directory_device_and_inode(directory.path)
            for directory in directories
            if directory.children is not None
        }
        # The identity of each directory when existing or processed files were last listed in it.
        self._identities = dict(self._initial_identities)

    def update_entry_classification(self, current_entries: list[Entry]) -> None:
        """Classify each of `current_entries` as existing, processed or pending."""
        read_identity = cache(self._read_directory_device_and_inode)
        entries_by_location = {_get_parent_path_and_name(entry): entry for entry in current_entries}
        for location in (
            self._existing_entries.keys() | self._processed_entries.keys()
        ) - entries_by_location.keys():
            # A file in an unmounted, unreadable or absent directory has not been removed.
            identity = read_identity(location[0])
            if identity and identity == self._identities.get(location[0]):
                self._processed_entries.pop(location, None)
                if removed_entry := self._existing_entries.pop(location, None):
                    self._removed_entries[location] = removed_entry
        now, pending_since = time.monotonic(), {}
        for location, entry in entries_by_location.items():
            if (
                self._existing_entries.get(location) is entry
                or self._processed_entries.get(location) is entry
            ):
                continue
            if entry not in self._pending_since and self._is_preexisting_file(
                location, entry, read_identity
            ):
                self._existing_entries[location] = entry
            elif (
                processed_entry := self._processed_entries.pop(location, None)
            ) and processed_entry.matches_rescanned_entry(entry):
                self._processed_entries[location] = entry
            else:
                if not entry.protection_reason:
                    pending_since[entry] = self._pending_since.get(entry, now)
                continue
            self._identities[location[0]] = read_identity(location[0])
        self._pending_since = pending_since

    def _is_preexisting_file(
        self, location: _Location, entry: Entry, read_identity: Callable[[str], _DirectoryIdentity]
    ) -> bool:
        removed_entry = self._removed_entries.pop(location, None)
        if location in self._existing_entries or (
            removed_entry and removed_entry.matches_rescanned_entry(entry)
        ):
            return True
        # A mount, an unmount or restored access reveals files that were never listed.
        unlisted_entries = [entry]
        for directory in entry.get_ancestors():
            if (path := directory.path) in self._initial_identities:
                is_replaced = read_identity(path) != self._initial_identities[path]
                return is_replaced and all(
                    map(self._has_ctime_before_watch_start, unlisted_entries)
                )
            unlisted_entries.append(directory)
        return False

    def _has_ctime_before_watch_start(self, entry: Entry) -> bool:
        """Return True if the ctime of `entry` is earlier than the start of the watch.

        Creating or renaming a file sets its ctime, regardless of its mtime.
        """
        try:
            return os.lstat(self._snapshot.get_absolute_path(entry)).st_ctime_ns < self._start_ns
        except OSError:
            return False

    def _read_directory_device_and_inode(self, directory_path: str) -> _DirectoryIdentity:
        try:
            with os.scandir(path := os.path.join(self._snapshot.path, directory_path)):
                stat_result = os.stat(path)
        except OSError:
            return None
        return stat_result.st_dev, stat_result.st_ino

    def list_stable_pending_entries(self) -> list[Entry]:
        """Return the pending entries whose whole file group is unchanged for `DEBOUNCE_SECONDS`."""
        cutoff_time, pending_since = time.monotonic() - DEBOUNCE_SECONDS, self._pending_since
        stable_entries = [
            e
            for e in pending_since
            if all(pending_since.get(m, cutoff_time) <= cutoff_time for m in e.group_members)
        ]
        # A stalled download is also unchanged, but its file is open for writing.
        open_entries = set(
            find_entries_with_writers(
                self._snapshot, {m for e in stable_entries for m in e.group_members}
            )
        )
        return [entry for entry in stable_entries if open_entries.isdisjoint(entry.group_members)]

    def mark_processed(self, entries: Iterable[Entry]) -> None:
        entries_by_location = {_get_parent_path_and_name(entry): entry for entry in entries}
        self._processed_entries |= entries_by_location
        for path in {path for path, _ in entries_by_location}:
            self._identities[path] = self._read_directory_device_and_inode(path)
        for entry in entries_by_location.values():
            self._pending_since.pop(entry, None)

    def mark_preexisting(self, entry: Entry) -> None:
        """Treat `entry` as a file that existed when the watch started."""
        self._existing_entries[_get_parent_path_and_name(entry)] = entry
        self._pending_since.pop(entry, None)


class RecentMoveIndex:
    """An index of the recent moves in the journal, made by this process or any other."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._next_operation_number = 1
        self._steps_by_signature: dict[tuple[int, int], list[Step]] = {}

    def load_new_operations(self) -> None:
        """Index the operations recorded since the last call.

        Raise BusyError while an operation is open: it may be an undo that is restoring files.
        """
        cutoff_time, operations = (
            time.time() - _MAX_OPERATION_AGE_SECONDS,
            queries.list_operations_or_raise_if_busy(self._journal),
        )
        for number in [
            operation.number
            for operation in operations
            if operation.number >= self._next_operation_number and operation.time > cutoff_time
        ]:
            for run in self._journal.read_runs(number, number).get(number, []):
                for step in run.get_completed_steps():
                    if step.source and step.target:
                        self._steps_by_signature.setdefault((step.size, step.mtime_ns), []).append(
                            step
                        )
            self._next_operation_number = number + 1

    def was_placed_by_operation(self, entry: Entry) -> bool:
        """Return True if an operation, such as an undo, moved `entry` to its current path."""
        return any(step.target == entry.path for step in self._find_steps_by_size_and_mtime(entry))

    def was_moved_back_manually(self, entry: Entry) -> bool:
        """Return True if the user moved `entry` back after an operation had moved it.

        The source path is compared too, because a cross-device move changes the inode. If the
        step's target still exists, `entry` is a second copy.
        """
        return any(
            (step.inode == entry.inode or step.source == entry.path)
            and not os.path.lexists(os.path.join(self._journal.directory, step.target))
            for step in self._find_steps_by_size_and_mtime(entry)
        )

    def _find_steps_by_size_and_mtime(self, entry: Entry) -> list[Step]:
        return self._steps_by_signature.get((entry.size, entry.mtime_ns), [])
