"""Checks of directories, file groups and external roots that run before the first step."""

import os
from operator import attrgetter

from tui.filesystem.entry import DIRECTORY, Entry
from tui.filesystem.inspection import is_directory
from tui.filesystem.mounts import find_enclosing_mount_points, read_mount_table
from tui.filesystem.snapshot import Snapshot
from tui.messages import TidyError
from tui.plan.change import Action
from tui.plan.plan import Plan


def check_and_find_cross_device_mounts(plan: Plan) -> set[str]:
    """Return the mount points that `plan` uses, or an empty set if it uses only one.

    Raise TidyError if an external root became unavailable after the review.
    """
    snapshot = plan.snapshot
    directories = {
        f for f in (*plan.incoming_entries, *map(attrgetter("parent"), plan.changes)) if f
    }
    for path in {[directory, *directory.get_ancestors()][-1].name for directory in directories} - {
        ""
    }:
        if not snapshot.file_system.is_available_directory(path):
            raise TidyError("plan.not_mounted", path=path)
    paths = [
        snapshot.get_absolute_path(directory) for directory in directories if directory.is_on_disk
    ]
    mount_points = find_enclosing_mount_points([snapshot.path, *paths])
    return mount_points if len(mount_points) > 1 else set()


def find_stale_entries(plan: Plan) -> dict[Entry, str]:
    """Map each entry that fails a precondition, and must not be changed, to a message key."""
    stale_reasons = {}
    mount_prefixes = [f"{path}/" for path in read_mount_table()] if plan.counts.trashed else []
    for entry in [e for e in plan.changes if e.kind is DIRECTORY or e.file_group]:
        if entry.is_on_disk and (message_key := _find_stale_reason(plan, entry)):
            stale_reasons.update(dict.fromkeys(entry.group_members, message_key))
        elif entry.kind is DIRECTORY and plan.changes[entry].action is Action.TRASH:
            # A trash that contains a mount point could not be emptied.
            prefix = f"{plan.snapshot.get_absolute_path(entry)}/"
            if any(mount_prefix.startswith(prefix) for mount_prefix in mount_prefixes):
                stale_reasons.update(dict.fromkeys(entry.group_members, "disk.contains_mount"))
    return stale_reasons


def _find_stale_reason(plan: Plan, entry: Entry) -> str:
    try:
        stat_result = os.lstat(plan.snapshot.get_absolute_path(entry))
        if entry.kind is not DIRECTORY:
            is_unchanged = (stat_result.st_size, stat_result.st_mtime_ns) == (
                entry.size,
                entry.mtime_ns,
            )
            return "" if is_unchanged else "disk.changed"
        # One difference alone is normal: new files change the mtime, and exFAT renumbers inodes.
        is_replaced = (
            entry.inode not in (0, stat_result.st_ino) and stat_result.st_mtime_ns != entry.mtime_ns
        )
        if is_replaced or not is_directory(stat_result):
            return "disk.changed"
        if plan.changes[entry].action is Action.TRASH and _has_added_or_modified_descendant(
            plan.snapshot, entry
        ):
            return "disk.gained"
    except FileNotFoundError:
        return "disk.vanished"
    except OSError:
        return "disk.unreadable"
    return ""


def _has_added_or_modified_descendant(snapshot: Snapshot, root_directory: Entry) -> bool:
    """Return True if an item under `root_directory` was added or modified after the review."""
    pending = [root_directory]
    while pending:
        directory = pending.pop()
        if directory.children is None or directory.no_traversal_reason == "unreadable":
            continue
        for current_entry in snapshot.scan_directory(directory):
            reviewed_entry = snapshot.get_child(directory, current_entry.name)
            if not reviewed_entry or not reviewed_entry.matches_rescanned_entry(current_entry):
                return True
            if reviewed_entry.kind is DIRECTORY:
                pending.append(reviewed_entry)
    return False
