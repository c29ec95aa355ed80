"""The record of one file or directory, as of the last scan of its parent."""

from enum import Enum
from sys import intern
from typing import NamedTuple

from tui.filesystem.names import normalize_filename


class EntryKind(Enum):
    FILE = "file"
    DIRECTORY = "folder"
    LINK = "link"
    SPECIAL = "special"


FILE, DIRECTORY, LINK, SPECIAL = EntryKind


class FileGroup(NamedTuple):
    """Entries that are moved and renamed together. Every name starts with the same stem."""

    members: tuple[Entry, ...]  # the primary entry is first
    stem_length: int
    has_fixed_names: bool = False  # renaming would break the group


class Entry:
    """A node of the directory tree.

    Plans are keyed by entry identity, never by path, so children follow a moved directory.
    """

    __slots__ = (
        "children",
        "ext",
        "file_group",
        "inode",
        "is_on_disk",
        "key",
        "kind",
        "link_target",
        "mode",
        "mtime_ns",
        "name",
        "no_traversal_reason",
        "parent",
        "protection_reason",
        "size",
    )

    def __init__(
        self,
        parent: Entry | None,
        name: str,
        kind: EntryKind,
        size: int = 0,
        mtime_ns: int = 0,
        inode: int = 0,
        mode: int = 0,
    ) -> None:
        # None for DIR (whose name is "") and for an external root (whose name is its absolute
        # path).
        self.parent = parent
        self.name = name
        self.kind = kind
        self.size = size
        self.mtime_ns = mtime_ns
        self.inode = inode
        self.mode = mode
        key = name.lower() if name.isascii() else normalize_filename(name)
        stem, _, ext = key.rpartition(".")
        # `key` is the normalized name. Equal strings are shared: there may be a million entries.
        self.key = name if key == name else key
        self.ext = intern(ext) if stem else ""
        # False for a staged new directory, and for an entry that a refresh no longer found.
        self.is_on_disk = True
        # A key of the `holds` messages; if set, only an explicit user selection changes the entry.
        self.protection_reason = ""
        # Also a key of the `holds` messages; read it with `Snapshot.get_no_traversal_reason`.
        self.no_traversal_reason = ""
        self.link_target = ""
        self.file_group: FileGroup | None = None
        # None until scanned; read it with `Snapshot.get_children`.
        self.children: list[Entry] | None = None

    @property
    def path(self) -> str:
        """The path before the plan: relative to DIR, or absolute under an external root."""
        parent = self.parent
        if parent is None or not parent.name:
            return self.name
        return "/".join([e.name for e in reversed(self.get_ancestors()) if e.name] + [self.name])

    @property
    def primary_entry(self) -> Entry:
        return self.file_group.members[0] if self.file_group else self

    @property
    def group_members(self) -> tuple[Entry, ...]:
        return self.file_group.members if self.file_group else (self,)

    def get_ancestors(self) -> list[Entry]:
        """Return the ancestors before the plan, starting with the parent."""
        ancestors, directory = [], self.parent
        while directory:
            ancestors.append(directory)
            directory = directory.parent
        return ancestors

    def matches_rescanned_entry(self, rescanned: Entry) -> bool:
        """Return True if `rescanned` has the same kind and, except for a directory, the same size
        and mtime.
        """
        if self.kind is not rescanned.kind:
            return False
        return self.kind is DIRECTORY or (self.size, self.mtime_ns) == (
            rescanned.size,
            rescanned.mtime_ns,
        )

    def update_from(self, rescanned: Entry) -> None:
        """Copy the fields that can differ in an unchanged entry. `Snapshot` rebuilds groups."""
        self.protection_reason, self.mtime_ns = rescanned.protection_reason, rescanned.mtime_ns
        self.inode, self.mode = rescanned.inode, rescanned.mode
        if not rescanned.file_group:
            self.file_group = None
        if "page" in (self.no_traversal_reason, rescanned.no_traversal_reason):
            self.no_traversal_reason = rescanned.no_traversal_reason

    def __repr__(self) -> str:
        return f"<{self.kind.value} {self.path!r}>"


def join_path(directory_path: str, name: str) -> str:
    return f"{directory_path}/{name}" if directory_path else name
