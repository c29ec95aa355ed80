"""Resolution of requested changes into final changes. It runs in full after every edit."""

from collections import Counter, defaultdict
from collections.abc import Container

from tui.filesystem.entry import DIRECTORY, Entry
from tui.filesystem.snapshot import Snapshot
from tui.messages import Message, build_message
from tui.plan.change import Action, Change
from tui.plan.conflicts import NameConflictResolver
from tui.plan.dependants import map_members_to_change_owners


class ChangeResolution:
    """The resolved changes. With `is_exact`, as in an undo, file groups are not expanded."""

    def __init__(
        self,
        snapshot: Snapshot,
        requested_changes: dict[Entry, Change],
        skipped_entries: frozenset[Entry],
        exempt_entries: Container[Entry] = (),
        *,
        is_exact: bool,
    ) -> None:
        self._snapshot = snapshot
        self._requested_changes = requested_changes
        self._exempt_entries = exempt_entries
        self._is_exact = is_exact
        self.block_reasons: dict[Entry, Message] = {}
        self.changes: dict[Entry, Change] = {}
        self.incoming_entries: dict[Entry, list[Entry]] = {}
        self.numbered_entries: set[Entry] = set()
        # A blocked change leaves its entry in place, which can block another change.
        while True:
            blocked_count = len(self.block_reasons)
            self._recompute_changes(skipped_entries)
            if len(self.block_reasons) == blocked_count:
                break

    def _recompute_changes(self, skipped_entries: frozenset[Entry]) -> None:
        self.changes = changes = dict(self._requested_changes)
        for entry in (*skipped_entries, *self.block_reasons):
            if entry.is_on_disk:
                changes.pop(entry, None)
        if not self._is_exact:
            self._extend_changes_to_file_groups(skipped_entries)
        directories = [entry for entry in changes if entry.kind is DIRECTORY]
        if self._block_first_cyclic_move(directories):
            return
        self._convert_moves_into_trashed_parents(directories)
        entries_by_parent: defaultdict[Entry | None, list[Entry]] = defaultdict(list)
        for entry, change in changes.items():
            entries_by_parent[change.parent].append(entry)
        self._block_trashing_last_copies(entries_by_parent.get(None, []))
        self.incoming_entries = {
            directory: entries for directory, entries in entries_by_parent.items() if directory
        }
        self._drop_unneeded_directory_changes(directories, skipped_entries)
        self.numbered_entries = set()
        for directory, entries in self.incoming_entries.items():
            resolver = NameConflictResolver(
                self._snapshot, directory, changes, self._requested_changes, is_exact=self._is_exact
            )
            resolver.assign_unique_names(entries)
            self.numbered_entries |= resolver.numbered_entries
            self.block_reasons |= resolver.block_reasons

    def _extend_changes_to_file_groups(self, skipped_entries: frozenset[Entry]) -> None:
        changes = self.changes
        # The trash changes of one file group share a row in Review, so they are skipped together.
        for entry in [
            entry
            for entry in skipped_entries
            if entry.file_group and entry in self._requested_changes
        ]:
            if self._requested_changes[entry].action is Action.TRASH:
                for member in entry.group_members:
                    if member in changes and changes[member].action is Action.TRASH:
                        del changes[member]
        owners = [entry for entry in changes if entry.file_group]
        trashed_groups = {
            entry.primary_entry: None for entry in owners if changes[entry].action is Action.TRASH
        }
        inherited_changes: dict[Entry, Change] = {}
        for primary in trashed_groups:
            for member, owner in map_members_to_change_owners(
                primary, changes, self._exempt_entries
            ).items():
                if member not in changes:
                    inherited_changes[member] = changes[owner]
        for owner in owners:
            if not trashed_groups or owner.primary_entry not in trashed_groups:
                changes.update(dict.fromkeys(owner.group_members, changes[owner]))
        changes.update(inherited_changes)

    def _get_planned_parent(self, entry: Entry) -> Entry | None:
        change = self.changes.get(entry)
        return (change and change.parent) or entry.parent

    def _block_first_cyclic_move(self, directories: list[Entry]) -> bool:
        """Block one move of a directory into itself, which skipping another move can cause.

        Return True if a move was blocked.
        """
        for directory in directories:
            visited: set[Entry] = set()
            ancestor = self._get_planned_parent(directory)
            while ancestor and ancestor is not directory and ancestor not in visited:
                visited.add(ancestor)
                ancestor = self._get_planned_parent(ancestor)
            if ancestor is directory and self.changes[directory].action is Action.MOVE:
                self.block_reasons[directory] = build_message(
                    "plan.into_itself", path=directory.path
                )
                return True
        return False

    def _is_trashed(self, entry: Entry | None) -> bool:
        while entry:
            change = self.changes.get(entry)
            if change and change.action is Action.TRASH:
                return True
            entry = self._get_planned_parent(entry)
        return False

    def _convert_moves_into_trashed_parents(self, directories: list[Entry]) -> None:
        """Convert each move into a trashed directory to a trash change, so that Review shows it."""
        changes = self.changes
        if not any(changes[directory].action is Action.TRASH for directory in directories):
            return
        trashed_parents = {
            p for p in {change.parent for change in changes.values()} if self._is_trashed(p)
        }
        for entry, change in list(changes.items()):
            if change.parent in trashed_parents:
                if entry.is_on_disk and entry in self._exempt_entries:
                    owner = next(
                        m for m in entry.group_members if self._requested_changes.get(m) is change
                    )
                    self.block_reasons[owner] = build_message("plan.in_trashed_folder")
                elif entry.is_on_disk:
                    reason = change.reason._replace(message=build_message("plan.in_trashed_folder"))
                    changes[entry] = Change(Action.TRASH, None, entry.name, reason)
                else:
                    del changes[entry]

    def _block_trashing_last_copies(self, removed_entries: list[Entry]) -> None:
        for entry in removed_entries:
            original = self.changes[entry].reason.duplicate_of
            if not original:
                continue
            originals = (
                original.group_members if entry.file_group and not self._is_exact else (original,)
            )
            if not original.is_on_disk or any(map(self._is_trashed, originals)):
                self.block_reasons[entry.primary_entry] = build_message("plan.last_copy")

    def _drop_unneeded_directory_changes(
        self, directories: list[Entry], skipped_entries: frozenset[Entry]
    ) -> None:
        """Drop optional new directories that would be empty, and removals of non-empty ones."""
        changes, dropped_counts = self.changes, Counter[Entry]()
        for directory in sorted(directories, key=self._get_depth, reverse=True):
            change = changes.get(directory)
            if change is None:
                continue
            has_incoming = len(self.incoming_entries.get(directory, ())) > dropped_counts[directory]
            if change.action is Action.MKDIR and change.parent:
                if not has_incoming and (
                    change.reason.is_overridable or directory in skipped_entries
                ):
                    del changes[directory]
                    dropped_counts[change.parent] += 1
            elif change.action is Action.RMDIR:
                children = self._snapshot.get_children(directory)
                if (
                    has_incoming
                    or directory.no_traversal_reason == "unreadable"
                    or any(c not in changes for c in children)
                ):
                    del changes[directory]
        for parent in dropped_counts:
            self.incoming_entries[parent] = [
                entry for entry in self.incoming_entries[parent] if entry in changes
            ]
        self.incoming_entries = {
            directory: entries for directory, entries in self.incoming_entries.items() if entries
        }

    def _get_depth(self, entry: Entry) -> int:
        depth = 0
        while parent := self._get_planned_parent(entry):
            entry, depth = parent, depth + 1
        return depth
