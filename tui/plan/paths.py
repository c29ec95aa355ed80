"""Resolution of input paths to entries, confined to DIR and the configured external roots."""

import os
from collections.abc import Iterable, Mapping

from tui.filesystem.entry import DIRECTORY, Entry
from tui.filesystem.names import normalize_filename
from tui.filesystem.snapshot import Snapshot
from tui.messages import TidyError, t
from tui.plan.draft import Draft
from tui.plan.plan import Plan


class PathResolver:
    def __init__(self, snapshot: Snapshot, external_roots: Mapping[str, str]) -> None:
        self._snapshot = snapshot
        self.external_roots = external_roots
        self._external_roots_by_key = {
            normalize_filename(name): path for name, path in external_roots.items()
        }

    def find_entry(self, plan: Plan, input_path: str) -> Entry | None:
        """Return the entry in DIR at `input_path` after the plan, else before it, else None."""
        root, parts = self._split_into_root_and_parts(input_path, ())
        if root is not self._snapshot.root:
            return None
        return self._find_descendant(plan, root, parts) or self._find_descendant(
            Plan(plan.snapshot), root, parts
        )

    def require_directory(self, plan: Plan, input_path: str) -> Entry:
        """Return the traversable directory, existing or staged, at `input_path`, or raise."""
        directory = self.find_entry(plan, input_path)
        if (
            not directory
            or directory.kind is not DIRECTORY
            or directory.protection_reason == "ignored"
        ):
            raise TidyError("plan.no_folder", path=input_path)
        self._raise_if_not_traversable(directory)
        return directory

    def ensure_destination_directory(
        self, draft: Draft, input_path: str, *, trusted_root: str = ""
    ) -> Entry:
        """Return the directory at `input_path`, staging any missing components.

        The path may start with the name of an external root. `trusted_root` is one more permitted
        directory outside DIR: the literal prefix of a destination in a user's rule.
        """
        first_part, _, remainder = input_path.strip().partition("/")
        external_root = self._external_roots_by_key.get(normalize_filename(first_part))
        # A directory in DIR takes precedence over an external root of the same name.
        if external_root and not draft.base_plan.find_planned_child(
            self._snapshot.root, first_part, directories_only=True
        ):
            input_path = f"{external_root}/{remainder}"
        directory, parts = self._split_into_root_and_parts(
            input_path, self.external_roots.values(), trusted_root
        )
        for part in parts:
            directory = draft.ensure_subdirectory(directory, part)
        return directory

    def _find_descendant(self, plan: Plan, directory: Entry, parts: list[str]) -> Entry | None:
        entry = directory
        for part in parts:
            if entry.protection_reason == "ignored" or (
                entry.kind is not DIRECTORY and not entry.protection_reason
            ):
                return None
            self._raise_if_not_traversable(entry)
            if not (child := plan.find_planned_child(entry, part)):
                return None
            entry = child
        return entry

    def _raise_if_not_traversable(self, directory: Entry) -> None:
        if not self._snapshot.is_traversable(directory):
            reason_key = directory.protection_reason or self._snapshot.get_no_traversal_reason(
                directory
            )
            raise TidyError("plan.closed_folder", path=directory.path, why=t(f"holds.{reason_key}"))

    def _split_into_root_and_parts(
        self, input_path: str, external_roots: Iterable[str], trusted_root: str = ""
    ) -> tuple[Entry, list[str]]:
        snapshot = self._snapshot
        path = input_path.replace(os.sep, "/")
        if path == "~" or path.startswith("~/"):
            path = os.path.expanduser(path)
        parts = [part for part in path.split("/") if part not in ("", ".")]
        if ".." in parts or "\0" in path:
            raise TidyError("plan.outside", path=input_path)
        if not os.path.isabs(path):
            return snapshot.root, parts
        real_path = snapshot.file_system.resolve_path(path)
        for candidate_path in (os.path.normpath(path), real_path):
            if (
                relative_parts := _split_path_under_base(candidate_path, snapshot.path)
            ) is not None:
                return snapshot.root, relative_parts
        bases = sorted(map(snapshot.file_system.resolve_path, external_roots), key=len)
        for base in [*bases, self._resolve_trusted_root(trusted_root)] if trusted_root else bases:
            if (relative_parts := _split_path_under_base(real_path, base)) is not None:
                if not (root := snapshot.get_external_root(base)):
                    raise TidyError("plan.not_mounted", path=base)
                return root, relative_parts
        raise TidyError("plan.outside", path=input_path)

    def _resolve_trusted_root(self, trusted_root: str) -> str:
        """Return the real path of `trusted_root` or, under home, its nearest existing ancestor.

        Outside the home directory, a missing directory may be an unmounted disk, so it is never
        created.
        """
        file_system = self._snapshot.file_system
        base = file_system.resolve_path(os.path.expanduser(trusted_root))
        home = file_system.resolve_path(os.path.expanduser("~"))
        while _split_path_under_base(base, home) and not file_system.exists(base):
            base = os.path.dirname(base)
        return base


def _split_path_under_base(path: str, base: str) -> list[str] | None:
    if path == base:
        return []
    prefix = base.rstrip(os.sep) + os.sep
    return path[len(prefix) :].split(os.sep) if path.startswith(prefix) else None
