"""Propagation of requested changes to the members of a file group.

A trash change covers its entry and the dependants that no remaining file needs. The remaining
members follow the group's single move change.
"""

from collections.abc import Callable, Container, Iterable, Mapping

from tui.filesystem.entry import Entry
from tui.filesystem.file_groups import find_primary_files, is_secondary_part_of_multipart_file
from tui.plan.change import Action, Change


def is_orphaned(entry: Entry, is_removed: Callable[[Entry], bool]) -> bool:
    """Return whether `entry` has primaries, and each is removed or is itself orphaned."""
    primaries = find_primary_files(entry)
    return bool(primaries) and all(is_removed(p) or is_orphaned(p, is_removed) for p in primaries)


def find_dependants(entry: Entry) -> list[Entry]:
    """Return the group members that depend on `entry`, directly or transitively."""

    def is_dependant(member: Entry) -> bool:
        return any(p is entry or is_dependant(p) for p in find_primary_files(member))

    return list(filter(is_dependant, entry.group_members))


def expand_multipart_files(entries: Iterable[Entry]) -> set[Entry]:
    """Return `entries`, with each archive or shapefile part expanded to its whole file group."""
    return {
        m
        for entry in entries
        for m in (entry.group_members if is_secondary_part_of_multipart_file(entry) else [entry])
    }


def map_members_to_change_owners(
    entry: Entry, requested_changes: Mapping[Entry, Change], exempt_entries: Container[Entry]
) -> dict[Entry, Entry]:
    """Map each changed member of `entry`'s group to the member whose requested change it follows.

    All trashed members map to the first member with a trash change, and so form one row in Review.
    `exempt_entries` are not trashed as dependants.
    """

    def has_trash_change(member: Entry) -> bool:
        return member in requested_changes and requested_changes[member].action is Action.TRASH

    members = entry.group_members
    trash_owner = move_owner = None
    for member in reversed(members):
        if change := requested_changes.get(member):
            if change.action is Action.TRASH:
                trash_owner = member
            else:
                move_owner = member
    if not trash_owner:
        return dict.fromkeys(members, move_owner) if move_owner else {}
    if requested_changes[
        trash_owner
    ].reason.duplicate_of:  # every member of a duplicate group has a copy
        return dict.fromkeys(members, trash_owner)

    def is_trashed(member: Entry) -> bool:
        if member in requested_changes or member in exempt_entries:
            return has_trash_change(member)
        primaries = find_primary_files(member)
        return bool(primaries) and all(map(is_trashed, primaries))

    owners = {member: trash_owner if is_trashed(member) else move_owner for member in members}
    return {member: owner for member, owner in owners.items() if owner}
