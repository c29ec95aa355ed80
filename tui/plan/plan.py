"""A plan: the requested changes, the resolved changes, and the resulting tree."""

from collections.abc import Iterator
from functools import cached_property
from itertools import chain, count
from operator import attrgetter

from tui.filesystem.entry import DIRECTORY, Entry, join_path
from tui.filesystem.names import normalize_filename, normalize_for_search
from tui.filesystem.snapshot import Snapshot
from tui.job import Job
from tui.messages import Message, t
from tui.plan.change import (
    Action,
    Change,
    Counts,
    Exemption,
    KeepReason,
    OperationSpec,
    collect_exempt_entries,
)
from tui.plan.dependants import map_members_to_change_owners
from tui.plan.resolve import ChangeResolution
from tui.plan.symlinks import predict_broken_symlinks

_revision_counter = count(1)


class Plan:
    """An immutable set of changes, which any thread may read. Edit it through a `Draft`."""

    def __init__(
        self,
        snapshot: Snapshot,
        requested_changes: dict[Entry, Change] | None = None,
        skipped_entries: frozenset[Entry] = frozenset(),
        keep_reasons: dict[Entry, KeepReason] | None = None,
        missing_paths: dict[str, Message] | None = None,
        operation_spec: OperationSpec | None = None,
        exemptions: tuple[Exemption, ...] = (),
    ) -> None:
        self.snapshot = snapshot
        self.revision = next(_revision_counter)
        self.operation_spec = operation_spec or OperationSpec()
        # Before file groups are expanded and name conflicts resolved.
        self.requested_changes = requested_changes or {}
        self.skipped_entries = skipped_entries  # entries whose change is disabled in Review
        self.keep_reasons = keep_reasons or {}
        # Path -> the reason that a requested entry is unavailable.
        self.missing_paths = missing_paths or {}
        is_exact = self.operation_spec.kind != "apply"
        self.exemptions = exemptions
        self.exempt_entries = collect_exempt_entries(exemptions)
        resolution = ChangeResolution(
            snapshot,
            self.requested_changes,
            skipped_entries,
            self.exempt_entries,
            is_exact=is_exact,
        )
        self.changes = resolution.changes  # the changes to apply, with final names
        # Directory -> the entries moved into it or created in it.
        self.incoming_entries = resolution.incoming_entries
        self.numbered_entries = (
            resolution.numbered_entries
        )  # entries numbered to avoid a name conflict
        # Entry -> the reason that its requested change is impossible.
        self.block_reasons = resolution.block_reasons
        self._directory_paths: dict[Entry, str] = {}
        self._name_indexes: dict[Entry, dict[str, list[Entry]]] = {}

    def __bool__(self) -> bool:
        """Return True if applicable. An empty undo is recorded so that the next undo advances."""
        return bool(self.changes) or bool(
            self.operation_spec.target_number and not self.skipped_entries
        )

    @cached_property
    def counts(self) -> Counts:
        return Counts.from_actions(map(attrgetter("action"), self.changes.values()))

    @cached_property
    def broken_links(self) -> dict[Entry, str]:
        return predict_broken_symlinks(self.snapshot, self.changes, self.get_planned_path)

    @cached_property
    def warnings(self) -> dict[Entry, str]:
        """Warnings for the user about changes that will be applied, by entry."""
        warnings = dict(self.broken_links)
        for entry, change in self.changes.items() if self.counts.trashed else ():
            if change.action is Action.TRASH and entry.kind is DIRECTORY:
                protected_entry = next(
                    (
                        e
                        for e in self.snapshot.iter_protected_entries(entry)
                        if not self.will_exist(e)
                    ),
                    None,
                )
                subtree = chain([entry], self.snapshot.iter_descendants(entry, Job()))
                if any(
                    self.snapshot.get_no_traversal_reason(e) == "unreadable"
                    for e in subtree
                    if e.kind is DIRECTORY
                ):
                    warnings[entry] = t("plan.takes_unread")
                elif protected_entry:
                    warnings[entry] = t(
                        "plan.takes_held", why=t(f"holds.{protected_entry.protection_reason}")
                    )
        return warnings

    def iter_kept_and_blocked_entries(self) -> Iterator[tuple[Entry, str]]:
        """Yield (entry, reason) for each entry that a request matched but that is unchanged."""
        yield from ((entry, str(reason)) for entry, reason in self.block_reasons.items())
        yield from (
            (e, keep_reason.text)
            for e, keep_reason in self.keep_reasons.items()
            if e not in self.changes
        )

    def get_entries_sharing_change(self, entry: Entry) -> list[Entry]:
        """Return the entries that follow the requested change of `entry`, even if it is skipped."""
        if not entry.file_group or self.operation_spec.kind != "apply":
            return [entry]
        owners = map_members_to_change_owners(entry, self.requested_changes, self.exempt_entries)
        return [member for member, owner in owners.items() if owner is entry]

    def get_planned_parent(self, entry: Entry) -> Entry | None:
        change = self.changes.get(entry)
        return change.parent if change else entry.parent

    def get_planned_name(self, entry: Entry) -> str:
        change = self.changes.get(entry)
        return change.name if change else entry.name

    def get_planned_path(self, entry: Entry) -> str:
        """Return the path after the plan. A trashed or removed entry returns its original path."""
        change = self.changes.get(entry)
        parent = change.parent if change else entry.parent
        if parent is None:
            return entry.path
        if parent not in self._directory_paths:
            self._directory_paths[parent] = self.get_planned_path(parent)
        return join_path(self._directory_paths[parent], change.name if change else entry.name)

    def will_exist(self, entry: Entry) -> bool:
        """Return False if the plan trashes or removes `entry` or one of its ancestors."""
        while parent := self.get_planned_parent(entry):
            entry = parent
        return entry.parent is None

    def get_planned_children(self, directory: Entry) -> list[Entry]:
        """Return the children after the plan: unchanged ones in name order, then incoming ones."""
        current_children = self.snapshot.get_children(directory)
        if not self.changes:
            return current_children
        changes = self.changes
        return [
            child for child in current_children if child not in changes
        ] + self.incoming_entries.get(directory, [])

    def find_planned_child(
        self, directory: Entry, input_name: str, *, directories_only: bool = False
    ) -> Entry | None:
        """Return the child after the plan that matches `input_name`, preferring an exact match."""
        if directory not in self._name_indexes:
            index: dict[str, list[Entry]] = {}
            for child in self.get_planned_children(directory):
                index.setdefault(normalize_for_search(self.get_planned_name(child)), []).append(
                    child
                )
            self._name_indexes[directory] = index
        matches = self._name_indexes[directory].get(normalize_for_search(input_name), [])
        if directories_only:
            matches = [child for child in matches if child.kind is DIRECTORY]
        return min(
            matches,
            key=lambda child: (
                self.get_planned_name(child) != input_name,
                normalize_filename(self.get_planned_name(child)) != normalize_filename(input_name),
            ),
            default=None,
        )
