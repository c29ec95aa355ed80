"""Ordering of a plan into steps whose target names are always free.

First, each entry that occupies a target name is parked: renamed to a temporary name in the same
directory. Then directories are filled, shallowest first. After the park steps no path is used
twice: a vacated source stays empty, and a target is never moved again. Recovery relies on this.
"""

import json
import os
import time
from collections.abc import Iterable
from operator import attrgetter
from typing import Any, NamedTuple

from tui.filesystem import names
from tui.filesystem.entry import DIRECTORY, Entry, join_path
from tui.plan.change import Action, Counts
from tui.plan.plan import Plan

PARKED_PREFIX = ".tidy-parked-"
RUN_TOKEN_PATTERN = r"\d{4}-\d\d-\d\d-\d{6}-[0-9a-f]+"
type Attributes = dict[str, Any]  # any of "mode", "owner", "xattrs" and "mtime_ns"
type TreeAttributes = dict[str, Attributes]  # by path suffix: "" for the item, "/a" inside it


class Step(NamedTuple):
    """One file operation. Paths are valid when the step runs, and relative to DIR or absolute."""

    action: Action
    source: str
    target: str
    mode: int = 0  # this and the next three identify the source
    inode: int = 0
    size: int = 0
    mtime_ns: int = 0
    # For a duplicate: the retained copy, which must still exist and be identical.
    duplicate_of: str = ""
    # Attributes that the source loses in this step.
    saved_attributes: TreeAttributes | None = None
    # Attributes to restore on the target.
    restored_attributes: TreeAttributes | None = None


def parse_steps(line: str) -> list[Step]:
    """Parse one line of the journal. Raise ValueError or TypeError if it is malformed."""
    return [Step(Action(action), *fields) for action, *fields in json.loads(line)]


def generate_run_token() -> str:
    return time.strftime("%Y-%m-%d-%H%M%S-") + os.urandom(4).hex()


def count_steps_by_action(steps: Iterable[Step]) -> Counts:
    return Counts.from_actions(map(attrgetter("action"), steps))


class Schedule:
    def __init__(self, plan: Plan) -> None:
        self.run_token = generate_run_token()
        self.steps: list[Step] = []
        self.entries: list[Entry] = []  # the entry of each step
        # Step index -> the steps of its file group, which succeed or fail together.
        self.group_step_ranges: dict[int, range] = {}
        self._plan = plan
        # Current (parent, name) of moved directories and parked entries.
        self._current_locations: dict[Entry, tuple[Entry, str]] = {}
        self._prefix_cache: dict[Entry, str] = {}
        for directory in sorted(
            plan.incoming_entries, key=lambda directory: _get_depth(directory.path, directory)
        ):
            self._add_temporary_rename_steps(directory)
        self.park_step_count = len(self.steps)
        for directory in sorted(
            plan.incoming_entries,
            key=lambda directory: _get_depth(plan.get_planned_path(directory), directory),
        ):
            self._add_move_and_mkdir_steps(directory)
        removed_entries = [entry for entry, change in plan.changes.items() if change.parent is None]
        removed_entries.sort(
            key=lambda entry: self._get_current_path(entry).count("/"), reverse=True
        )
        self._add_trash_and_rmdir_steps(removed_entries)

    def _add_temporary_rename_steps(self, directory: Entry) -> None:
        changes = self._plan.changes
        outgoing = [
            child for child in self._plan.snapshot.get_children(directory) if child in changes
        ]
        if not outgoing:
            return
        target_keys = {
            names.normalize_filename(changes[entry].name)
            for entry in self._plan.incoming_entries[directory]
        }
        for occupant in outgoing:
            if occupant.key in target_keys:
                parked_name = f"{PARKED_PREFIX}{self.run_token}-{len(self.steps)}"
                self._add_step(
                    Action.PARK, occupant, self._get_path_prefix(directory) + parked_name
                )
                self._record_location(occupant, directory, parked_name)

    def _add_move_and_mkdir_steps(self, directory: Entry) -> None:
        changes, prefix, add_step = (
            self._plan.changes,
            self._get_path_prefix(directory),
            self._add_step,
        )
        for entry in self._order_and_record_file_groups(self._plan.incoming_entries[directory]):
            action, _, name, _ = changes[entry]
            add_step(action, entry, prefix + name)
            if entry.kind is DIRECTORY:
                self._record_location(entry, directory, name)

    def _add_trash_and_rmdir_steps(self, entries: list[Entry]) -> None:
        """Add trash and rmdir steps. `entries` must be ordered deepest first."""
        use_counts: dict[str, int] = {}
        for entry in self._order_and_record_file_groups(entries):
            change = self._plan.changes[entry]
            match change.action:
                case Action.RMDIR:
                    self._add_step(Action.RMDIR, entry, "")
                case Action.TRASH:
                    # The other members of a file group only follow the primary entry's change.
                    duplicate_of = (
                        change.reason.duplicate_of
                        if entry in self._plan.requested_changes
                        else None
                    )
                    trash_name = _reserve_trash_name(entry, use_counts)
                    target = f"{names.TRASH_DIRECTORY}/{self.run_token}/{trash_name}"
                    self._add_step(
                        Action.TRASH,
                        entry,
                        target,
                        self._plan.get_planned_path(duplicate_of) if duplicate_of else "",
                    )
                case Action.MOVE | Action.MKDIR | Action.PARK:
                    raise ValueError(f"a {change.action} change needs a parent")

    def _order_and_record_file_groups(self, entries: list[Entry]) -> list[Entry]:
        """Return `entries` with each file group contiguous, and record the groups' step ranges."""
        groups: dict[Entry, list[Entry]] = {}
        for entry in [entry for entry in entries if entry.file_group]:
            groups.setdefault(entry.primary_entry, []).append(entry)
        if not groups:
            return entries
        ordered: list[Entry] = []
        for entry in entries:
            if not entry.file_group:
                ordered.append(entry)
            elif members := groups.pop(entry.primary_entry, None):
                start = len(self.steps) + len(ordered)
                step_range = range(start, start + len(members))
                self.group_step_ranges.update(dict.fromkeys(step_range, step_range))
                ordered += members
        return ordered

    def _add_step(self, action: Action, entry: Entry, target: str, duplicate_of: str = "") -> None:
        source = "" if action is Action.MKDIR else self._get_current_path(entry)
        mode, inode, size, mtime_ns = entry.mode, entry.inode, entry.size, entry.mtime_ns
        step = (action, source, target, mode, inode, size, mtime_ns, duplicate_of, None, None)
        self.steps.append(tuple.__new__(Step, step))  # twice as fast as calling the class
        self.entries.append(entry)

    def _record_location(self, entry: Entry, parent: Entry, name: str) -> None:
        self._current_locations[entry] = (parent, name)
        if entry in self._prefix_cache:
            self._prefix_cache.clear()

    def _get_current_path(self, entry: Entry) -> str:
        parent, name = entry.parent, entry.name
        if entry in self._current_locations:
            parent, name = self._current_locations[entry]
        if parent is None:
            return name
        prefix = self._prefix_cache.get(parent)
        return (self._get_path_prefix(parent) if prefix is None else prefix) + name

    def _get_path_prefix(self, directory: Entry) -> str:
        self._prefix_cache[directory] = join_path(self._get_current_path(directory), "")
        return self._prefix_cache[directory]


def _reserve_trash_name(entry: Entry, use_counts: dict[str, int]) -> str:
    """Return a name for `entry` that is not yet in `use_counts`, and record it there."""
    name = entry.name
    while (key := names.normalize_filename(name)) in use_counts:
        use_counts[entry.key] += 1
        name = names.add_number_suffix(entry.name, use_counts[entry.key])
    use_counts[key] = 1
    return name


def _get_depth(path: str, directory: Entry) -> int:
    return path.count("/") + bool(directory.name)
