"""A cached view of the directory tree. Each subdirectory is scanned on first access."""

import os
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from operator import attrgetter
from threading import RLock
from typing import Protocol

from tui.filesystem.entry import DIRECTORY, LINK, Entry
from tui.filesystem.file_groups import assign_file_groups
from tui.filesystem.names import normalize_filename
from tui.filesystem.protection import (
    BUNDLE_EXTENSIONS,
    assign_protection_reasons,
    detect_no_traversal_reason,
    is_directory_metadata,
)
from tui.job import Job
from tui.messages import TidyError, t

MAX_DEPTH = 100
MAX_ENTRIES = 1_000_000


class FileSystem(Protocol):
    """The read operations that `Snapshot` needs. Paths are absolute."""

    def scan_directory(self, directory: Entry, path: str, job: Job) -> list[Entry]:
        """Return the children sorted by key. Raise OSError if `directory` cannot be read."""

    def exists(self, path: str) -> bool: ...

    def resolve_path(self, path: str) -> str: ...

    def is_available_directory(self, path: str) -> bool: ...


class Snapshot:
    """The scanned tree. Any thread may read it: a list of children is replaced, never mutated."""

    def __init__(
        self, path: str, file_system: FileSystem, is_ignored: Callable[[str], bool] | None = None
    ) -> None:
        self.path = path
        self.file_system = file_system
        self.root = Entry(None, "", DIRECTORY)
        self._links_by_directory: dict[Entry, list[Entry]] = {}  # by parent directory
        self.is_ignored = is_ignored
        self._external_roots: dict[str, Entry] = {}
        self._name_indexes: dict[Entry, dict[str, Entry]] = {}
        self._excluded_paths: set[str] = set()
        self._lock = RLock()

    @property
    def links(self) -> list[Entry]:
        """The symbolic links in the directories scanned so far."""
        return [link for links in list(self._links_by_directory.values()) for link in links]

    def get_absolute_path(self, entry: Entry) -> str:
        return os.path.join(self.path, entry.path) if entry is not self.root else self.path

    def get_external_root(self, path: str) -> Entry | None:
        """Return the root entry for the real `path` outside DIR, or None if it is unavailable."""
        if not self.file_system.is_available_directory(path):
            return None
        name = path.replace(os.sep, "/").rstrip("/") or "/"
        return self._external_roots.setdefault(name, Entry(None, name, DIRECTORY))

    def get_children(self, directory: Entry, job: Job | None = None) -> list[Entry]:
        """Return the children, scanning on first access. Cancelling `job` caches nothing."""
        if directory.children is None and directory.kind is DIRECTORY:
            while not self._lock.acquire(timeout=0.05):
                if job:
                    job.raise_if_cancelled()
            try:
                if directory.children is None:
                    listing = self._scan_and_set_no_traversal_reason(directory, job)
                    self._assign_protection_and_file_groups(directory, listing)
                    self._store_children(directory, listing)
            finally:
                self._lock.release()
        return directory.children or []

    def get_child(self, directory: Entry, name: str) -> Entry | None:
        """Return the child whose name is exactly `name`, or None."""
        if (index := self._name_indexes.get(directory)) is None:
            with self._lock:
                index = self._name_indexes[directory] = {
                    c.name: c for c in self.get_children(directory)
                }
        return index.get(name)

    def find_child_by_equivalent_name(self, directory: Entry, name: str) -> Entry | None:
        """Return the child that the file system resolves `name` to, or None.

        Some file systems list a name in a different letter case or Unicode form than it was created
        with.
        """
        if exact_match := self.get_child(directory, name):
            return exact_match
        children, key = self.get_children(directory), normalize_filename(name)
        index = bisect_left(children, key, key=attrgetter("key"))
        has_key_match = index < len(children) and children[index].key == key
        is_match = has_key_match and self.file_system.exists(
            os.path.join(self.get_absolute_path(directory), name)
        )
        return children[index] if is_match else None

    def get_no_traversal_reason(self, directory: Entry) -> str:
        """Return the reason that `directory` is not traversed, or "" for an ordinary directory."""
        if (
            directory.ext in BUNDLE_EXTENSIONS
            and directory.parent
            and directory.kind is DIRECTORY
            and directory.is_on_disk
        ):
            return "bundle"
        self.get_children(directory)
        return directory.no_traversal_reason

    def is_traversable(self, entry: Entry) -> bool:
        """Return True if requests may select entries in `entry` and move entries into it."""
        if entry.parent is None:
            return True
        return (
            entry.kind is DIRECTORY
            and not entry.protection_reason
            and not self.get_no_traversal_reason(entry)
        )

    def walk(self, directory: Entry, job: Job, *, traverse_all: bool = False) -> Iterator[Entry]:
        """Yield the descendants of `directory`. Enter non-traversable directories only if
        `traverse_all` is set.
        """
        pending, entry_count, label = [(directory, 1)], 0, t("plan.scanning")
        while pending:
            job.raise_if_cancelled()
            parent, depth = pending.pop()
            children = self.get_children(parent, job)
            entry_count += len(children)
            if entry_count > MAX_ENTRIES:
                raise TidyError("plan.too_many", limit=MAX_ENTRIES)
            if depth > MAX_DEPTH:
                raise TidyError("plan.too_deep", limit=MAX_DEPTH, path=parent.path[:60])
            job.report_progress(label, entry_count)
            yield from children
            pending += [
                (child, depth + 1)
                for child in reversed(children)
                if child.kind is DIRECTORY and (traverse_all or self.is_traversable(child))
            ]

    def iter_descendants(self, directory: Entry, job: Job) -> Iterator[Entry]:
        """Yield every descendant of `directory`, ignoring limits and traversal rules."""
        pending = [directory]
        while pending:
            job.raise_if_cancelled()
            children = self.get_children(pending.pop(), job)
            yield from children
            pending += [child for child in children if child.kind is DIRECTORY]

    def iter_protected_entries(
        self, directory: Entry, *, recursive: bool = True
    ) -> Iterator[Entry]:
        """Yield the protected descendants, except metadata files. Skip projects and bundles."""
        pending = [directory]
        while pending:
            parent = pending.pop()
            for child in () if self.get_no_traversal_reason(parent) else self.get_children(parent):
                if child.protection_reason and not is_directory_metadata(child):
                    yield child
                elif recursive and child.kind is DIRECTORY:
                    pending.append(child)

    def refresh(self, directories: Sequence[Entry] | None = None) -> bool:
        """Rescan `directories`, or all scanned directories if None. Return True if any changed.

        An unchanged entry keeps its object identity, so a plan that references it stays valid.
        """
        has_changed = False
        pending = (
            [self.root, *self._external_roots.values()]
            if directories is None
            else list(directories)
        )
        while pending:
            with self._lock:
                parent = pending.pop()
                if parent.children is None or not parent.is_on_disk:
                    continue
                has_changed |= self._rescan(parent)
            if directories is None:
                pending += [child for child in parent.children if child.children is not None]
        return has_changed

    def set_excluded_paths(self, paths: set[str]) -> None:
        """Omit `paths` from the snapshot until the next call."""
        if paths != self._excluded_paths:
            self._excluded_paths = paths
            self.refresh()

    def scan_directory(self, directory: Entry, job: Job | None = None) -> list[Entry]:
        """Scan `directory` without using or updating the cache. Raise OSError on failure."""
        listing = self.file_system.scan_directory(
            directory, self.get_absolute_path(directory), job or Job()
        )
        if self._excluded_paths:
            return [entry for entry in listing if entry.path not in self._excluded_paths]
        return listing

    def _rescan(self, directory: Entry) -> bool:
        previous_by_name = {child.name: child for child in directory.children or ()}
        listing = self._scan_and_set_no_traversal_reason(directory)
        # Annotate before existing entries are updated, so no reader sees one unprotected.
        self._assign_protection_and_file_groups(directory, listing)
        # Rescanned group member -> the entry that is stored for it.
        stored_members: dict[Entry, Entry] = {}
        has_new_entries = False
        # Replace one at a time: freeing a large listing at once would block the UI thread.
        for index, rescanned in enumerate(listing):
            if (
                previous := previous_by_name.get(rescanned.name)
            ) and previous.matches_rescanned_entry(rescanned):
                listing[index] = previous_by_name.pop(rescanned.name)
                previous.update_from(rescanned)
            else:
                has_new_entries = True
            if rescanned.file_group:
                stored_members[rescanned] = listing[index]
        for rescanned, entry in stored_members.items():
            if file_group := rescanned.file_group:
                members = tuple(stored_members[member] for member in file_group.members)
                # Break the reference cycle in case `rescanned` is discarded.
                rescanned.file_group = None
                entry.file_group = file_group._replace(members=members)
        for removed in previous_by_name.values():
            self._mark_subtree_removed(removed)
        self._store_children(directory, listing)
        return has_new_entries or bool(previous_by_name)

    def _scan_and_set_no_traversal_reason(
        self, directory: Entry, job: Job | None = None
    ) -> list[Entry]:
        try:
            listing = self.scan_directory(directory, job)
        except OSError:
            directory.no_traversal_reason = "unreadable"
            return []
        if directory.no_traversal_reason != "page":
            directory.no_traversal_reason = detect_no_traversal_reason(directory, listing)
        return listing

    def _assign_protection_and_file_groups(self, directory: Entry, listing: list[Entry]) -> None:
        assign_protection_reasons(listing)
        if self.is_ignored and not os.path.isabs(directory.path):
            prefix = f"{directory.path}/" if directory.name else ""
            for entry in listing:
                if self.is_ignored(prefix + entry.name + ("/" if entry.kind is DIRECTORY else "")):
                    entry.protection_reason = "ignored"
        assign_file_groups(listing)

    def _store_children(self, directory: Entry, listing: list[Entry]) -> None:
        if links := [entry for entry in listing if entry.kind is LINK]:
            self._links_by_directory[directory] = links
        directory.children = listing
        self._name_indexes.pop(directory, None)

    def _mark_subtree_removed(self, entry: Entry) -> None:
        """Mark `entry` and its descendants as not on disk.

        Clear each list of children, or one reference to a directory would retain its whole subtree.
        """
        pending = [entry]
        while pending:
            entry = pending.pop()
            # A file group is a reference cycle.
            entry.is_on_disk, entry.file_group = False, None
            if entry.children:
                pending += entry.children
                entry.children = []
                self._name_indexes.pop(entry, None)
