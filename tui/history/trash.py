"""Lists the contents of the trash, which has one directory per run, named by the run's token."""

import re
from typing import NamedTuple

from tui.filesystem.entry import DIRECTORY, FILE, Entry
from tui.filesystem.names import TRASH_DIRECTORY
from tui.filesystem.snapshot import Snapshot
from tui.history.journal import Journal
from tui.history.path_tracker import TrackedPath
from tui.history.replay import HistoryReplay
from tui.job import Job
from tui.plan.schedule import RUN_TOKEN_PATTERN


class TrashItem(NamedTuple):
    entry: Entry
    restore_path: str  # only the name if the journal does not record the item
    time: float
    size: int  # in bytes, including descendants
    file_count: int
    operation_number: int  # the operation that trashed it, or 0 if unknown


def replay_trash_history(snapshot: Snapshot, journal: Journal, job: Job) -> HistoryReplay:
    """Replay the history from the oldest operation that still has items in the trash."""
    numbers_by_token = journal.read_operation_numbers_by_run_token()
    operation_numbers = [
        numbers_by_token[run_directory.name]
        for run_directory in _list_trash_run_directories(snapshot)
        if run_directory.name in numbers_by_token
    ]
    return HistoryReplay(snapshot, journal, min(operation_numbers, default=None), job)


def list_trash_items(snapshot: Snapshot, journal: Journal, job: Job) -> list[TrashItem]:
    """Return the items in the trash, most recently trashed first."""
    replay = replay_trash_history(snapshot, journal, job)
    tracked_by_entry = {
        replay.find_entry(tracked): tracked for tracked in replay.tracker.trash_origins
    }
    operation_times = {operation.number: operation.time for operation in journal.list_operations()}
    items = []
    for run_directory in _list_trash_run_directories(snapshot):
        is_run_directory = run_directory.kind is DIRECTORY and re.fullmatch(
            RUN_TOKEN_PATTERN, run_directory.name
        )
        for entry in snapshot.get_children(run_directory) if is_run_directory else [run_directory]:
            job.raise_if_cancelled()
            tracked = tracked_by_entry.get(entry)
            operation_number = replay.last_operation_numbers[tracked] if tracked else 0
            restore_path = (
                _get_restore_path(*replay.tracker.trash_origins[tracked]) if tracked else entry.name
            )
            files = [
                e
                for e in (entry, *snapshot.iter_descendants(entry, job))
                if e.kind is not DIRECTORY
            ]
            size = sum(file.size for file in files if file.kind is FILE)
            timestamp = operation_times.get(operation_number, run_directory.mtime_ns / 1e9)
            items.append(
                TrashItem(entry, restore_path, timestamp, size, len(files), operation_number)
            )
    return sorted(items, key=lambda item: (-item.time, item.restore_path))


def _list_trash_run_directories(snapshot: Snapshot) -> list[Entry]:
    trash_directory = snapshot.get_child(snapshot.root, TRASH_DIRECTORY)
    return snapshot.get_children(trash_directory) if trash_directory else []


def _get_restore_path(directory: TrackedPath, name: str) -> str:
    tracked = TrackedPath(directory, name)
    return (
        tracked.initial_path
        if directory.is_removed or tracked.path.startswith(TRASH_DIRECTORY)
        else tracked.path
    )
