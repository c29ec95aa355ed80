"""Replays steps on an in-memory tree, to compute each item's initial and current path."""

import os
from collections.abc import Iterable
from typing import NamedTuple

from tui.plan.change import Action
from tui.plan.schedule import Step, TreeAttributes


class TrackedPath:
    """A file or directory that the replayed steps refer to."""

    __slots__ = (
        "children",
        "initial_children",
        "initial_name",
        "initial_parent",
        "is_created",
        "is_removed",
        "mode",
        "name",
        "parent",
        "signature",
    )

    def __init__(self, parent: TrackedPath | None, name: str) -> None:
        self.parent = self.initial_parent = parent  # the `initial_*` attributes never change
        self.name = self.initial_name = name
        self.is_created = False  # True if it did not exist before the first step
        self.is_removed = False
        self.mode = 0
        self.signature: tuple[int, int, int] | None = None  # initial inode, size and mtime_ns
        self.children: dict[str, TrackedPath] | None = None
        self.initial_children: dict[str, TrackedPath] | None = None

    @property
    def path(self) -> str:
        parent = self.parent
        return f"{parent.path}/{self.name}" if parent and parent.parent else self.name

    @property
    def initial_path(self) -> str:
        initial_parent = self.initial_parent
        return (
            f"{initial_parent.initial_path}/{self.initial_name}"
            if initial_parent and initial_parent.initial_parent
            else self.initial_name
        )

    @property
    def location(self) -> Location:
        assert self.parent
        return Location(self.parent, self.name, not self.is_removed)

    def get_or_create_child(self, name: str) -> TrackedPath:
        """Return the child currently named `name`, creating a node if the name is unknown.

        The first node for a name is also recorded as the initial child of that name.
        """
        if self.children is None or self.initial_children is None:
            self.children, self.initial_children = {}, {}
        if (child := self.children.get(name)) is None:
            child = self.children[name] = TrackedPath(self, name)
            self.initial_children.setdefault(name, child)
        return child

    def get_initial_child(self, name: str) -> TrackedPath:
        """Return the child that was named `name` before the first step."""
        return (self.initial_children or {}).get(name) or TrackedPath(self, name)


class Location(NamedTuple):
    directory: TrackedPath
    name: str
    exists: bool = True  # False for a directory before it is created or after it is removed


class PathTracker:
    def __init__(self) -> None:
        self.root = TrackedPath(None, "")
        # Parent of the drives; a POSIX drive is named "".
        self.external_root = TrackedPath(None, "")
        # Last parent directory and name before trashing.
        self.trash_origins: dict[TrackedPath, tuple[TrackedPath, str]] = {}
        # Maps a trashed duplicate to its kept copy.
        self.kept_copies: dict[TrackedPath, TrackedPath] = {}
        self.names_before_parking: dict[TrackedPath, str] = {}  # only for currently parked items
        # Keyed by the item and its source directory.
        self.saved_attributes: dict[tuple[TrackedPath, TrackedPath], TreeAttributes] = {}
        self.restored_attributes: dict[TrackedPath, TreeAttributes] = {}
        self._directory_cache: dict[str, TrackedPath] = {}
        # Keyed by last parent and name.
        self._removed_directories: dict[tuple[TrackedPath, str], TrackedPath] = {}

    def __del__(self) -> None:
        """Break the reference cycles between nodes: garbage-collecting them blocks the UI."""
        pending = [self.root, self.external_root, *self._removed_directories.values()]
        while pending:
            tracked = pending.pop()
            for children in filter(None, (tracked.children, tracked.initial_children)):
                pending += [child for child in children.values() if child.children is not None]
            tracked.children = tracked.initial_children = None

    def replay_steps(
        self, steps: Iterable[Step], origins: dict[TrackedPath, Location] | None = None
    ) -> list[TrackedPath]:
        """Replay `steps`, and return the affected items without duplicates.

        If `origins` is given, add to it each item's location before its first step.
        """
        affected_paths: dict[TrackedPath, None] = {}
        names_before_parking, resolve_parent = (
            self.names_before_parking,
            self._resolve_parent_and_name,
        )
        for (
            action,
            source,
            target,
            mode,
            inode,
            size,
            mtime_ns,
            kept_copy_path,
            saved_attributes,
            restored_attributes,
        ) in steps:
            directory, name = resolve_parent(source or target)
            tracked = (
                self._create_or_reuse_directory_node(directory, name)
                if action is Action.MKDIR
                else directory.get_or_create_child(name)
            )
            affected_paths[tracked] = None
            if origins is not None and tracked not in origins:
                origins[tracked] = Location(directory, name, action is not Action.MKDIR)
            if restored_attributes:
                self.restored_attributes[tracked] = restored_attributes
            if action is Action.MKDIR:
                continue
            tracked.mode = mode
            tracked.signature = tracked.signature or (inode, size, mtime_ns)
            if saved_attributes:
                self.saved_attributes[tracked, directory] = saved_attributes
            assert directory.children
            del directory.children[name]
            if tracked.children is not None:
                self._directory_cache.clear()
            if names_before_parking:
                name = names_before_parking.pop(tracked, name)
            match action:
                case Action.MOVE:
                    pass
                case Action.PARK:
                    names_before_parking[tracked] = name
                case Action.TRASH:
                    self.trash_origins[tracked] = directory, name
                    if kept_copy_path:
                        self.kept_copies[tracked] = TrackedPath.get_or_create_child(
                            *resolve_parent(kept_copy_path)
                        )
                case Action.RMDIR:
                    tracked.is_removed = True
                    self._removed_directories[directory, name] = tracked
                    continue
            self._attach_node_to_parent(tracked, *resolve_parent(target))
        return list(affected_paths)

    def register_directory_for_recreation(self, tracked: TrackedPath, location: Location) -> None:
        """Treat the next directory created at `location` as the removed directory `tracked`."""
        self._removed_directories[location.directory, location.name] = tracked

    def _create_or_reuse_directory_node(self, directory: TrackedPath, name: str) -> TrackedPath:
        """Return the node for a MKDIR step. A recreated directory reuses its removed node."""
        tracked = self._removed_directories.pop((directory, name), None)
        if not tracked or not tracked.is_removed:
            tracked = TrackedPath(directory, name)
            tracked.is_created = True
        self._attach_node_to_parent(tracked, directory, name)
        return tracked

    def _attach_node_to_parent(
        self, tracked: TrackedPath, directory: TrackedPath, name: str
    ) -> None:
        assert directory.children is not None
        # Moves never overwrite, so a node that still has this name no longer exists on disk.
        if name in directory.children:
            directory.children[name].is_removed = True
            self._directory_cache.clear()
        directory.children[name] = tracked
        tracked.parent, tracked.name, tracked.is_removed = directory, name, False

    def _resolve_parent_and_name(self, path: str) -> tuple[TrackedPath, str]:
        parent_path, separator, name = path.rpartition("/")
        directory = self._directory_cache.get(parent_path or separator)
        if directory is None:
            directory, relative_path = self.root, parent_path
            if os.path.isabs(path):
                drive, relative_path = os.path.splitdrive(parent_path)
                directory = self.external_root.get_or_create_child(drive)
            for part in filter(None, relative_path.split("/")):
                directory = directory.get_or_create_child(part)
            if directory.children is None:
                directory.children, directory.initial_children = {}, {}
            self._directory_cache[parent_path or separator] = directory
        return directory, name
