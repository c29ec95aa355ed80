"""Selection of the file to keep in each group of duplicates."""

import filecmp
from functools import cache
from typing import NamedTuple

from tui.analysis.duplicates import DuplicateScanResult
from tui.filesystem.copy_markers import (
    count_copy_markers,
    is_backup_or_copy_directory_name,
    strip_copy_markers,
)
from tui.filesystem.entry import Entry
from tui.filesystem.snapshot import Snapshot
from tui.messages import Message, build_message
from tui.rules.template import split_stem_and_suffix

_REASON_KEYS = (
    "live",
    "clean",
    "in_set",
    "filed",
    "in_set",
    "linked",
    "clean",
    "oldest",
    "clean",
    "first",
)


class Duplicate(NamedTuple):
    entry: Entry
    original: Entry
    reason: Message  # why `original` is the one that is kept
    is_in_other_directory: bool  # not in the directory of `original`, so possibly intentional


def select_removable_duplicates(
    snapshot: Snapshot, scan_result: DuplicateScanResult, *, across_directories: bool
) -> list[Duplicate]:
    """Return each removable duplicate with its original.

    An original is itself listed as a duplicate only with `is_in_other_directory` set.
    """
    group_index_by_entry = {
        entry: index for index, group in enumerate(scan_result.groups) for entry in group
    }
    reasons = [build_message(f"insight.stays_{reason}") for reason in _REASON_KEYS]

    @cache
    def is_in_copy_directory(directory: Entry | None) -> bool:
        if directory is None or directory.parent is None:
            return False
        return is_backup_or_copy_directory_name(directory.name) or is_in_copy_directory(
            directory.parent
        )

    @cache
    def get_rank(entry: Entry) -> tuple[int | str, ...]:
        """Return a sort key; the lowest entry is kept. `_REASON_KEYS` parallels its elements."""
        primary_entry = entry.primary_entry
        stem = split_stem_and_suffix(primary_entry, primary_entry.name)[0]
        return (
            is_in_copy_directory(entry.parent),
            count_copy_markers(entry.name),
            entry is primary_entry,  # a sidecar is never trashed as a duplicate by itself
            _is_top_level(entry),
            not entry.file_group,
            primary_entry not in scan_result.hard_links,
            strip_copy_markers(stem) != stem,
            primary_entry.mtime_ns,
            len(
                primary_entry.name
            ),  # a copy marker in an unlisted language still lengthens the name
            entry.path,
        )

    def get_keep_reason(original: Entry, duplicate: Entry) -> Message:
        comparisons = zip(get_rank(duplicate), get_rank(original), reasons, strict=True)
        return next(
            reason
            for duplicate_value, original_value, reason in comparisons
            if duplicate_value != original_value
        )

    def is_group_duplicated(entry: Entry, original: Entry) -> bool:
        """Return True if the file group of `original` duplicates every member of `entry`'s."""
        original_members = {
            group_index_by_entry[member]: member
            for member in original.group_members
            if member in group_index_by_entry
        }
        is_removable = entry is entry.primary_entry and entry is not original.primary_entry
        return is_removable and all(
            group_index_by_entry.get(member) in original_members
            and has_equal_bytes(member, original_members[group_index_by_entry[member]])
            for member in entry.group_members[1:]
        )

    def has_equal_bytes(sidecar: Entry, original_member: Entry) -> bool:
        """Compare bytes here, because the executor verifies only the primary entries."""
        try:
            return filecmp.cmp(
                snapshot.get_absolute_path(sidecar),
                snapshot.get_absolute_path(original_member),
                shallow=False,
            )
        except OSError:
            return False

    duplicates = []
    for group in scan_result.groups:
        best_entry, *other_entries = sorted(group, key=get_rank)
        best_by_directory = {best_entry.parent: best_entry}
        for entry in other_entries:
            uses_best_entry = across_directories or _is_top_level(entry)
            original = (
                best_entry if uses_best_entry else best_by_directory.setdefault(entry.parent, entry)
            )
            if is_in_other_directory := original is entry:
                original = best_entry
            # Removing a hard link frees no space.
            if entry not in scan_result.hard_links and is_group_duplicated(entry, original):
                duplicates.append(
                    Duplicate(
                        entry, original, get_keep_reason(original, entry), is_in_other_directory
                    )
                )
    return duplicates


def _is_top_level(entry: Entry) -> bool:
    return not (entry.parent and entry.parent.name)
