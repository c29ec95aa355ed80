"""Distinguishes the item that an operation recorded from another item with the same name."""

import os
import time
from contextlib import suppress

from tui.filesystem.entry import DIRECTORY, FILE, Entry
from tui.filesystem.identity import get_birth_time_ns
from tui.filesystem.inspection import is_same_time_within_fat_rounding
from tui.history.path_tracker import TrackedPath
from tui.history.replay import HistoryReplay
from tui.job import Job


def is_same_unmodified_item(
    replay: HistoryReplay, tracked: TrackedPath, entry: Entry, *, is_interrupted: bool = False
) -> bool:
    """Return True if `entry` is the item `tracked`, with nothing written or added to it since.

    `is_interrupted` means that the operation itself may have copied or emptied the directory.
    """
    if not tracked.signature:
        return False
    inode, size, mtime_ns = tracked.signature
    has_same_mtime = is_same_time_within_fat_rounding(entry.mtime_ns, mtime_ns)
    if entry.kind is not DIRECTORY:
        return entry.size == size and (has_same_mtime or entry.kind is not FILE)
    operation_times = replay.operation_times
    recorded_ns = 1e9 * operation_times.get(
        replay.last_operation_numbers.get(tracked, 0), max(operation_times.values())
    )
    has_same_inode = False
    with suppress(OSError):  # the inode of a deleted directory is reused
        path = replay.snapshot.get_absolute_path(entry)
        has_same_inode = entry.inode == inode and get_birth_time_ns(path) <= recorded_ns
    if not (has_same_inode or has_same_mtime or is_interrupted):
        return False
    now_ns, descendants = time.time_ns(), list(replay.snapshot.iter_descendants(entry, Job()))
    if any(recorded_ns < e.mtime_ns <= now_ns for e in descendants if e.kind is FILE):
        return False
    # A copy to another device gives every item a new ctime.
    return not has_same_inode or not any(
        _was_moved_in_externally(replay, e, recorded_ns) for e in descendants
    )


def _was_moved_in_externally(replay: HistoryReplay, entry: Entry, since_ns: float) -> bool:
    """Return True if another program moved `entry` into its directory after `since_ns`. A move
    keeps the item's mtime, but updates its ctime and the mtime of the directory.
    """
    if not entry.parent or entry.parent.mtime_ns <= since_ns or entry in replay.recorded_entries:
        return False
    try:
        return os.lstat(replay.snapshot.get_absolute_path(entry)).st_ctime_ns > since_ns
    except OSError:
        return True
