"""Detection of external changes to the directories that a snapshot has scanned.

OS notifications cover the shallowest `MAX_WATCHED_DIRECTORIES`. Every directory is also polled
round-robin, which covers the remainder, network file systems, and an exhausted watch limit.
"""

import os
import time
from collections.abc import Generator, Iterator

from tui.filesystem.entry import DIRECTORY, Entry
from tui.filesystem.snapshot import Snapshot
from tui.job import Job

TICK_SECONDS = 0.4
MAX_WATCHED_DIRECTORIES = 200
MAX_POLLS_PER_TICK = 500
_RECENT_CHANGE_NS = 5 * 10**9


def watch_directories(
    snapshot: Snapshot, job: Job, backoff_factor: int = 4
) -> Iterator[list[Entry]]:
    """Yield the changed directories, often none, on each tick until `job` is cancelled.

    After a yield, wait `backoff_factor` times as long as the caller took. The default limits the
    caller's refreshes to a fifth of one core.
    """
    poller, events = _DirectoryPoller(snapshot), _iter_os_notified_directories([])
    watched_paths: list[str] = []
    changed_paths: set[str] = set()
    resume_time = 0.0
    try:
        while not job.is_cancelled:
            directories = poller.get_scanned_directories()
            if watched_paths != (shallowest_paths := list(directories)[:MAX_WATCHED_DIRECTORIES]):
                events.close()
                watched_paths, events = (
                    shallowest_paths,
                    _iter_os_notified_directories(shallowest_paths),
                )
            changed_paths |= poller.poll_changed_paths(directories) | next(events)
            if (start_time := time.monotonic()) >= resume_time and not job.is_cancelled:
                yield [
                    directory for path, directory in directories.items() if path in changed_paths
                ]
                changed_paths.clear()
                resume_time = time.monotonic() + min(
                    (time.monotonic() - start_time) * backoff_factor, 10
                )
    finally:
        events.close()


def _iter_os_notified_directories(paths: list[str]) -> Generator[set[str]]:
    """Yield, on each tick, the directories for which the OS reported an event."""
    import watchfiles

    try:
        for changes in watchfiles.watch(
            *paths,
            watch_filter=None,
            debounce=int(TICK_SECONDS * 1000),
            rust_timeout=int(TICK_SECONDS * 1000),
            yield_on_timeout=True,
            force_polling=False,
            recursive=False,
        ):
            yield {os.path.dirname(path) for _, path in changes}
    except OSError, RuntimeError, UnicodeError:
        # Watch limit reached, or a name that watchfiles cannot decode: polling continues.
        pass
    while True:
        time.sleep(TICK_SECONDS)
        yield set()


class _DirectoryPoller:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        # Valid while `children` is the same list object, to avoid filtering 100,000 files per tick.
        self._subdirectory_cache: dict[Entry, tuple[list[Entry], list[Entry], str]] = {}
        self._signatures: dict[str, tuple[int, ...] | None] = {}
        self._poll_queue: list[str] = []

    def get_scanned_directories(self) -> dict[str, Entry]:
        """Return the scanned directories by absolute path, in breadth-first order."""
        queue, previous_cache, self._subdirectory_cache = (
            [self._snapshot.root],
            self._subdirectory_cache,
            {},
        )
        for directory in queue:
            children, record = directory.children or [], previous_cache.get(directory)
            if not record or record[0] is not children:
                subdirectories = [child for child in children if child.kind is DIRECTORY]
                record = children, subdirectories, self._snapshot.get_absolute_path(directory)
            self._subdirectory_cache[directory] = record
            queue += [child for child in record[1] if child.children is not None]
        return {path: directory for directory, (_, _, path) in self._subdirectory_cache.items()}

    def poll_changed_paths(self, directories: dict[str, Entry]) -> set[str]:
        if not self._poll_queue:
            self._poll_queue = list(directories)
            self._signatures = {
                path: value for path, value in self._signatures.items() if path in directories
            }
        batch, self._poll_queue = (
            self._poll_queue[:MAX_POLLS_PER_TICK],
            self._poll_queue[MAX_POLLS_PER_TICK:],
        )
        changed_paths = set()
        for path in {*batch, self._snapshot.path} & directories.keys():
            try:
                stat_result = os.stat(path)
            except OSError:
                signature, is_changed = None, self._signatures.get(path, ()) is not None
            else:
                # A remount or a permission change can leave the mtime unchanged.
                signature = (
                    stat_result.st_mtime_ns,
                    stat_result.st_ctime_ns,
                    stat_result.st_dev,
                    stat_result.st_ino,
                )
                if path in self._signatures:
                    is_changed = signature != self._signatures[path]
                else:  # it may have changed since it was scanned
                    is_recent = time.time_ns() - stat_result.st_mtime_ns < _RECENT_CHANGE_NS
                    is_changed = is_recent or directories[path].mtime_ns not in (
                        0,
                        stat_result.st_mtime_ns,
                    )
            if is_changed:
                changed_paths.add(path)
            self._signatures[path] = signature
        return changed_paths
