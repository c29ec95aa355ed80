"""Directory scanning for `Snapshot`. Links are never followed, and no file is opened."""

import os
import stat
from bisect import bisect
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from operator import attrgetter
from typing import Any

from tui.filesystem import snapshot
from tui.filesystem.entry import DIRECTORY, FILE, LINK, SPECIAL, Entry
from tui.filesystem.mounts import is_mount_point, is_unmounted_mount_point
from tui.filesystem.names import ID_FILE, normalize_filename
from tui.job import Job
from tui.messages import TidyError, t

_KIND_BY_FILE_TYPE = {stat.S_IFREG: FILE, stat.S_IFDIR: DIRECTORY, stat.S_IFLNK: LINK}
_BATCH_SIZE = 2048
_FILE_TYPE_MASK = 0o170000
_MACOS_DATALESS = 0x40000000
_WINDOWS_RECALL = 0x400000 | 0x40000
_WINDOWS_JUNCTION = 0xA0000003
_WINDOWS_HIDDEN = stat.FILE_ATTRIBUTE_HIDDEN | stat.FILE_ATTRIBUTE_SYSTEM
_HAS_FLAGS = any(hasattr(os.stat_result, name) for name in ("st_flags", "st_file_attributes"))


class LocalFileSystem:
    def __init__(self, get_recorded_mount_points: Callable[[], Iterable[str]] = tuple) -> None:
        self._get_recorded_mount_points = get_recorded_mount_points
        self._seen_mount_points: set[str] = set()  # seen by this process

    def scan_directory(self, directory: Entry, path: str, job: Job) -> list[Entry]:
        entries: list[Entry] = []
        with _open_directory(path) as handle, os.scandir(handle) as iterator:
            # Listing is ten times faster than stat, so check the limit before any stat call.
            dir_entries = list(islice(iterator, snapshot.MAX_ENTRIES + 1))
            if (entry_count := len(dir_entries)) > snapshot.MAX_ENTRIES:
                raise TidyError("plan.too_many", limit=snapshot.MAX_ENTRIES)
            while dir_entries:
                # A DirEntry caches its stat result, so release each one after use.
                dir_entry = dir_entries.pop()
                if dir_entry.name == ID_FILE and not directory.name:
                    continue
                try:
                    stat_result = dir_entry.stat(follow_symlinks=False)
                    mode = stat_result.st_mode
                    kind = _KIND_BY_FILE_TYPE.get(mode & _FILE_TYPE_MASK, SPECIAL)
                    entry = Entry(
                        directory,
                        dir_entry.name,
                        kind,
                        stat_result.st_size,
                        stat_result.st_mtime_ns,
                        stat_result.st_ino,
                        mode,
                    )
                    if _HAS_FLAGS:
                        _update_entry_from_file_flags(entry, stat_result)
                    if entry.kind is LINK:
                        entry.link_target = os.readlink(os.path.join(path, dir_entry.name))
                except FileNotFoundError:
                    continue
                entries.append(entry)
                if not len(entries) % _BATCH_SIZE:
                    job.raise_if_cancelled()
                    job.report_progress(t("plan.scanning"), len(entries), entry_count)
        return _sort_by_key(entries)

    def exists(self, path: str) -> bool:
        return os.path.lexists(path)

    def resolve_path(self, path: str) -> str:
        return os.path.realpath(path)

    def is_available_directory(self, path: str) -> bool:
        if is_mount_point(path):
            self._seen_mount_points.add(path)
        return os.path.isdir(path) and not is_unmounted_mount_point(
            path, lambda: {*self._seen_mount_points, *self._get_recorded_mount_points()}
        )


def _sort_by_key(entries: list[Entry]) -> list[Entry]:
    """Return `entries` sorted by key, using a bucket sort with about `_BATCH_SIZE` per bucket.

    A single sort of a large directory would hold the GIL and block the UI thread.
    """
    get_key = attrgetter("key")
    if len(entries) <= _BATCH_SIZE:
        return sorted(entries, key=get_key)
    bounds = sorted(map(get_key, entries[::64]))[:: _BATCH_SIZE // 64]
    buckets: list[list[Entry]] = [[] for _ in range(len(bounds) + 1)]
    for entry in entries:
        buckets[bisect(bounds, entry.key)].append(entry)
    return [entry for bucket in buckets for entry in sorted(bucket, key=get_key)]


def is_link(stat_result: os.stat_result) -> bool:
    return (
        stat.S_ISLNK(stat_result.st_mode)
        or getattr(stat_result, "st_reparse_tag", 0) == _WINDOWS_JUNCTION
    )


def is_placeholder(stat_result: os.stat_result) -> bool:
    """Return True if the content is only in cloud storage, so reading it would start a download."""
    flags, attributes = (
        getattr(stat_result, "st_flags", 0),
        getattr(stat_result, "st_file_attributes", 0),
    )
    return bool(flags & _MACOS_DATALESS or attributes & _WINDOWS_RECALL)


def get_on_disk_path_spelling(path: str) -> str:
    """Return `path` with the letter case and Unicode form that the file system stores."""
    parent, name = os.path.split(path)
    if not name:
        return path
    if not name.isascii() or os.path.lexists(os.path.join(parent, name.swapcase())):
        with suppress(OSError):
            stored_names = os.listdir(parent)
            if name not in stored_names:
                name = next(
                    (
                        stored_name
                        for stored_name in stored_names
                        if normalize_filename(stored_name) == normalize_filename(name)
                    ),
                    name,
                )
    return os.path.join(get_on_disk_path_spelling(parent), name)


@contextmanager
def _open_directory(path: str) -> Iterator[Any]:
    """Yield a descriptor if `os.scandir` accepts one, else `path`.

    A descriptor avoids resolving the whole path again for each file.
    """
    if os.scandir not in os.supports_fd:
        yield path
        return
    descriptor = os.open(path, os.O_RDONLY | os.O_DIRECTORY)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


def _update_entry_from_file_flags(entry: Entry, stat_result: os.stat_result) -> None:
    if is_link(stat_result):
        entry.kind = LINK
    elif is_placeholder(stat_result):
        entry.protection_reason = "cloud"
    elif (
        getattr(stat_result, "st_file_attributes", 0) & _WINDOWS_HIDDEN
        or getattr(stat_result, "st_flags", 0) & stat.UF_HIDDEN
    ):
        entry.protection_reason = "hidden"
