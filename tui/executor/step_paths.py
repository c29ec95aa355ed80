"""Resolves step paths to absolute paths, and tracks the directories that the steps use."""

import os
import sys
from contextlib import suppress

from tui.executor.durability import sync_directories
from tui.filesystem.inspection import try_lstat
from tui.filesystem.scanner import is_link
from tui.messages import TidyError
from tui.plan.schedule import Step

_ENCODING, _ENCODING_ERROR_HANDLER = sys.getfilesystemencoding(), sys.getfilesystemencodeerrors()


class StepPathResolver:
    def __init__(self, root_directory: str) -> None:
        self._root_directory = root_directory
        self._prefixes: dict[str, bytes] = {}  # absolute path of each directory in use
        self._checked_paths: set[str] = set()
        self._unsynced_paths: list[bytes] = []
        self._device_ids: dict[str, int] = {}
        self._cross_device_pairs: set[tuple[str, str]] = set()

    def resolve_path(self, path: str) -> bytes:
        """Return the absolute form of the step path `path`.

        Raise TidyError if an ancestor has become a symlink, which could point anywhere.
        """
        parent_path, separator, name = path.rpartition("/")
        prefix = self._prefixes.get(
            parent_path or separator
        ) or self._validate_and_cache_directory_prefix(parent_path or separator)
        return prefix + name.encode(_ENCODING, _ENCODING_ERROR_HANDLER)

    def resolve_step_paths(self, step: Step) -> tuple[bytes, bytes]:
        return self.resolve_path(step.source), self.resolve_path(step.target)

    def create_trash_directory(self, target: str) -> None:
        run_directory = target.rpartition("/")[0]
        if run_directory not in self._prefixes:
            for directory in (run_directory.rpartition("/")[0], run_directory):
                with suppress(FileExistsError):
                    os.mkdir(self.resolve_path(directory), 0o700)

    def is_cross_device(self, step: Step) -> bool:
        """Return True if `step` is expected to need a copy. Only the rename is conclusive."""
        source_parent, target_parent = parent_paths = _get_parent_paths(step)
        return parent_paths in self._cross_device_pairs or self._get_device_id(
            source_parent
        ) != self._get_device_id(target_parent)

    def record_cross_device(self, step: Step) -> None:
        """Record that renames between the two directories of `step` fail with EXDEV.

        Two mounts of one file system have the same device ID, but still reject a rename.
        """
        self._cross_device_pairs.add(_get_parent_paths(step))

    def sync_used_directories(self, *, new_only: bool = False) -> None:
        """Flush the directories in use: moves must be durable before the journal records them."""
        sync_directories(self._unsynced_paths if new_only else self._prefixes.values())
        self._unsynced_paths.clear()

    def _validate_and_cache_directory_prefix(self, directory: str) -> bytes:
        absolute_path = ancestor_path = os.path.normpath(
            os.path.join(self._root_directory, directory + "/" * bool(directory))
        )
        unchecked_paths = []
        while ancestor_path not in self._checked_paths and ancestor_path != os.path.dirname(
            ancestor_path
        ):
            if is_link(os.lstat(ancestor_path)):
                raise TidyError("disk.through_link")
            unchecked_paths.append(ancestor_path)
            ancestor_path = os.path.dirname(ancestor_path)
        self._checked_paths.update(unchecked_paths)
        prefix = self._prefixes[directory] = os.fsencode(os.path.join(absolute_path, ""))
        self._unsynced_paths.append(prefix)
        return prefix

    def _get_device_id(self, directory: str) -> int:
        """Return the device ID of `directory`, or of its nearest existing ancestor."""
        if directory not in self._device_ids:
            try:
                stat_result = try_lstat(os.path.join(self._root_directory, directory))
            except OSError:
                stat_result = None
            parent_path = os.path.dirname(directory)
            self._device_ids[directory] = (
                stat_result.st_dev
                if stat_result
                else self._get_device_id(parent_path)
                if parent_path != directory
                else 0
            )
        return self._device_ids[directory]


def _get_parent_paths(step: Step) -> tuple[str, str]:
    return step.source.rpartition("/")[0], step.target.rpartition("/")[0]
