"""Detects files that a process has open for writing."""

import os
import signal
import stat
import sys
import time
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cached_property

from tui.filesystem.entry import DIRECTORY, FILE, Entry
from tui.filesystem.mounts import read_mount_table
from tui.filesystem.snapshot import Snapshot

# A lease costs three system calls per file, so a larger batch uses only the descriptor tables.
_MAX_LEASED_FILE_COUNT = 2000
# These refuse a lease whenever the server has granted no delegation, even with no writer.
_NETWORK_FILE_SYSTEMS = ("nfs", "nfs4", "cifs", "smb3")
_LSOF_COMMAND = ("/usr/sbin/lsof", "-nPlw", "-F", "an")
_LSOF_TIMEOUT_SECONDS = 20


class WriterProbe:
    """Detects writers, except on Windows, where the OS refuses to move or delete an open file."""

    def __init__(self) -> None:
        self._open_paths: frozenset[str] = frozenset()
        self._expiry_time = float("-inf")

    def is_open_for_writing(self, path: str) -> bool:
        """Return True if the regular file at the absolute `path` has a writer."""
        has_writer = self._try_lease(path)
        return path in self.get_paths_open_for_writing() if has_writer is None else has_writer

    def get_paths_open_for_writing(self) -> frozenset[str]:
        """Return the paths that are open for writing in processes that this user may inspect.

        The result is cached for ten times the duration of the scan.
        """
        if sys.platform != "win32" and (start_time := time.monotonic()) >= self._expiry_time:
            paths = _iter_proc_paths() if sys.platform == "linux" else _iter_lsof_paths()
            self._open_paths = frozenset(paths)
            self._expiry_time = start_time + 10 * (time.monotonic() - start_time)
        return self._open_paths

    @cached_property
    def _network_prefixes(self) -> tuple[str, ...]:
        table = read_mount_table().items()
        return tuple(
            os.path.join(path, "")
            for path, file_system_type in table
            if file_system_type in _NETWORK_FILE_SYSTEMS
        )

    def _try_lease(self, path: str) -> bool | None:
        """Return True if a read lease on `path` is refused: a process of any user has it open for
        writing. Return None if no lease can be requested, as for another user's file.
        """
        if sys.platform != "linux" or path.startswith(self._network_prefixes):
            return None
        import fcntl

        try:
            descriptor = os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
        except OSError:
            return None
        try:
            # A broken lease sends a signal, and SIGURG is ignored by default.
            fcntl.fcntl(descriptor, fcntl.F_SETSIG, signal.SIGURG)
            fcntl.fcntl(descriptor, fcntl.F_SETLEASE, fcntl.F_RDLCK)
        except OSError as error:
            return True if isinstance(error, BlockingIOError) else None
        finally:
            os.close(descriptor)
        return False


def find_entries_with_writers(snapshot: Snapshot, entries: Collection[Entry]) -> list[Entry]:
    """Return the files in `entries` that have a writer, and the directories that contain one."""
    probe, matches = WriterProbe(), []
    if len(entries) <= _MAX_LEASED_FILE_COUNT:
        files = [
            entry for entry in entries if entry.kind is FILE and entry.protection_reason != "cloud"
        ]
        matches = [e for e in files if probe.is_open_for_writing(snapshot.get_absolute_path(e))]
        entries = [entry for entry in entries if entry.kind is DIRECTORY and entry.is_on_disk]
    if entries:
        paths = {
            ancestor
            for path in probe.get_paths_open_for_writing()
            for ancestor in _iter_path_and_ancestors(path)
        }
        names = set(map(os.path.basename, paths))
        matches += [
            e for e in entries if e.name in names and snapshot.get_absolute_path(e) in paths
        ]
    return matches


def _iter_path_and_ancestors(path: str) -> Iterator[str]:
    while path:
        yield path
        path = path.rpartition("/")[0]


def _iter_proc_paths() -> Iterator[str]:
    """Yield the paths open for writing. A /proc/PID/fd link's mode shows the access mode."""
    process_ids: list[str] = []
    with suppress(OSError):
        process_ids = [name for name in os.listdir("/proc") if name.isdecimal()]
    for process_id in process_ids:
        with suppress(OSError), os.scandir(f"/proc/{process_id}/fd") as links:
            for link in links:
                with suppress(OSError):
                    path = os.readlink(link)
                    if path[0] == "/" and link.stat(follow_symlinks=False).st_mode & stat.S_IWUSR:
                        yield path


def _iter_lsof_paths() -> Iterator[str]:
    """Yield the paths open for writing. lsof's `a` field is the access mode, `n` the name."""
    import subprocess

    try:
        result = subprocess.run(_LSOF_COMMAND, capture_output=True, timeout=_LSOF_TIMEOUT_SECONDS)
    except OSError, subprocess.TimeoutExpired:
        return
    is_writable = False
    for line in result.stdout.splitlines():
        if is_writable and line.startswith(b"n/"):
            # lsof writes the bytes that the locale cannot print as backslash escapes.
            yield os.fsdecode(
                line[1:].decode("unicode_escape", "replace").encode("latin-1", "replace")
            )
        is_writable = line in (b"aw", b"au")
