"""Resolution of name conflicts among the entries that move into one directory."""

import os
import re
from collections.abc import Container
from itertools import count

from tui.filesystem import names
from tui.filesystem.entry import DIRECTORY, Entry
from tui.filesystem.names import normalize_filename
from tui.filesystem.snapshot import Snapshot
from tui.messages import Message, build_message
from tui.plan.change import Change


class NameConflictResolver:
    """Assigns unique names in `directory`, and writes them to `changes`."""

    def __init__(
        self,
        snapshot: Snapshot,
        directory: Entry,
        changes: dict[Entry, Change],
        owners: Container[Entry],
        *,
        is_exact: bool,
    ) -> None:
        """`owners` have their own requested change, which the other group members follow."""
        self._snapshot = snapshot
        self._owners = owners
        self._directory = directory
        self._changes = changes
        self._is_exact = is_exact
        unchanged = [child for child in snapshot.get_children(directory) if child not in changes]
        self._reserved_keys = {child.key for child in unchanged}
        self._reserved_names = {child.name for child in unchanged} if is_exact else set()
        self._next_number_by_key: dict[str, int] = {}
        self.numbered_entries: set[Entry] = set()
        self.block_reasons: dict[Entry, Message] = {}

    def assign_unique_names(self, incoming_entries: list[Entry]) -> None:
        changes, reserved_keys = self._changes, self._reserved_keys
        conflicting_entries = []
        # Directories have priority, and numbering starts only after all free names are assigned.
        directories = [entry for entry in incoming_entries if entry.kind is DIRECTORY]
        for entry in directories + [e for e in incoming_entries if e.kind is not DIRECTORY]:
            name = changes[entry].name
            if self._is_exact:
                is_reserved = self._try_reserve_exact_name(entry, name)
            elif entry.file_group:
                is_reserved = entry not in self._owners or self._try_reserve_names(
                    self._build_group_member_names(entry, name)
                )
            else:
                key = entry.key if name is entry.name else normalize_filename(name)
                is_reserved = key not in reserved_keys
                reserved_keys.add(key)
            if not is_reserved:
                conflicting_entries.append(entry)
        for entry in conflicting_entries:
            if entry.parent is self._directory and self._is_already_numbered(entry):
                self.block_reasons[entry] = build_message(
                    "plan.name_taken", name=changes[entry].name
                )
        for entry in conflicting_entries:
            if entry not in self.block_reasons and entry not in self.numbered_entries:
                self._assign_numbered_name(entry)

    def _try_reserve_exact_name(self, entry: Entry, name: str) -> bool:
        """Reserve `name` if it is free. An undo may put `a` beside `A` on a case-sensitive disk."""
        key = entry.key if name == entry.name else normalize_filename(name)
        if name in self._reserved_names or (
            key in self._reserved_keys and self._exists_under_equivalent_name(name)
        ):
            return False
        self._reserved_keys.add(key)
        self._reserved_names.add(name)
        return True

    def _exists_under_equivalent_name(self, name: str) -> bool:
        snapshot, directory = self._snapshot, self._directory
        if not directory.is_on_disk or snapshot.get_child(directory, name):
            return False
        return snapshot.file_system.exists(
            os.path.join(snapshot.get_absolute_path(directory), name)
        )

    def _try_reserve_names(self, requested_names: dict[Entry, str]) -> bool:
        keys = [normalize_filename(name) for name in requested_names.values()]
        if not self._reserved_keys.isdisjoint(keys):
            return False
        self._reserved_keys.update(keys)
        for entry, name in requested_names.items():
            change = self._changes[entry]
            if name != change.name:
                self._changes[entry] = Change(change.action, change.parent, name, change.reason)
        return True

    def _build_group_member_names(
        self, primary: Entry, name: str, number_suffix: str = ""
    ) -> dict[Entry, str]:
        """Return each member's name: new stem, `number_suffix`, then its own suffix (`.en.srt`)."""
        assert primary.file_group
        changes, directory = self._changes, self._directory
        members = {
            member: member.name
            for member in primary.file_group.members
            if member in changes and changes[member].parent is directory
        }
        if name == primary.name and not number_suffix:
            return members
        suffixes = {member: member.name[primary.file_group.stem_length :] for member in members}
        if name.endswith(suffixes[primary]):
            stem = name.removesuffix(suffixes[primary])
        else:
            stem, ext = names.split_extension(name)
            if normalize_filename(ext) not in map(normalize_filename, suffixes.values()):
                suffixes[primary] = ext
        max_suffix_bytes = max(map(names.count_bytes, suffixes.values()))
        stem = names.truncate_stem(stem, max_suffix_bytes + len(number_suffix)) + number_suffix
        return {member: stem + suffix for member, suffix in suffixes.items()}

    def _is_already_numbered(self, entry: Entry) -> bool:
        """Return True if `entry` is a numbered form of its requested name.

        `a (2).txt` is not renumbered when `a.txt` is taken, which makes a second run idempotent.
        """
        unnumbered_name = re.sub(r" \(\d+\)(?=(\.[^ ]*)?$)", "", entry.name)
        return (
            entry.is_on_disk
            and unnumbered_name != entry.name
            and unnumbered_name == self._changes[entry].name
        )

    def _assign_numbered_name(self, entry: Entry) -> None:
        name = self._changes[entry].name
        is_grouped = entry.file_group is not None and not self._is_exact
        if is_grouped and entry.file_group and entry.file_group.has_fixed_names:
            self.block_reasons[entry] = build_message("plan.rigid_clash")
            return
        if (
            self._is_exact
            and entry.file_group
            and self._try_assign_shared_number_suffix(entry.group_members)
        ):
            return
        key = normalize_filename(name)
        number = self._next_number_by_key.get(key, 2)
        is_directory = (
            entry.kind is DIRECTORY and self._snapshot.get_no_traversal_reason(entry) != "bundle"
        )
        while not self._try_reserve_names(
            self._build_group_member_names(entry, name, f" ({number})")
            if is_grouped
            else {entry: names.add_number_suffix(name, number, is_directory=is_directory)}
        ):
            number += 1
        self._next_number_by_key[key] = number + 1
        self.numbered_entries.add(entry)

    def _try_assign_shared_number_suffix(self, members: tuple[Entry, ...]) -> bool:
        """Give all `members` the same number in an undo. Return False if that is not applicable.

        Otherwise a sidecar could be restored beside the wrong photo.
        """
        changes = self._changes
        incoming_members = [
            m for m in members if m in changes and changes[m].parent is self._directory
        ]
        requested_names = {member: changes[member].name for member in incoming_members}
        common_prefix = names.find_common_prefix(list(requested_names.values()))
        stem = common_prefix.rpartition(".")[0] or common_prefix
        if (
            len(incoming_members) < 2
            or not stem
            or len(set(map(normalize_filename, requested_names.values()))) < len(incoming_members)
        ):
            return False
        max_suffix_bytes = max(
            names.count_bytes(name[len(stem) :]) for name in requested_names.values()
        )
        for number in count(2):
            suffix = f" ({number})"
            numbered_stem = names.truncate_stem(stem, max_suffix_bytes + len(suffix)) + suffix
            if self._try_reserve_names(
                {
                    member: numbered_stem + name[len(stem) :]
                    for member, name in requested_names.items()
                }
            ):
                break
        self.numbered_entries.update(incoming_members)
        return True
