"""Removes the changes of a draft that a refresh of the snapshot has invalidated."""

from tui.filesystem.entry import Entry
from tui.messages import build_message
from tui.plan.change import Action
from tui.plan.draft import Draft


def drop_stale_changes(draft: Draft) -> None:
    """Remove the changes of entries that a refresh found modified or deleted."""
    for entry in [
        e
        for e, change in draft.requested_changes.items()
        if _is_missing(draft, e) or _is_missing(draft, change.parent)
    ]:
        if draft.requested_changes.pop(entry).action is not Action.MKDIR:
            draft.missing_paths[entry.path] = build_message("plan.changed_since")
    if draft.operation_spec.kind == "apply":
        for entry in [
            entry
            for entry in draft.requested_changes
            if _is_invalid_group_change_owner(draft, entry)
        ]:
            del draft.requested_changes[entry]
            draft.missing_paths[entry.path] = build_message("plan.changed_since")
    draft.keep_reasons = {
        entry: reason for entry, reason in draft.keep_reasons.items() if entry.is_on_disk
    }


def _is_invalid_group_change_owner(draft: Draft, entry: Entry) -> bool:
    """Return True if `entry` has joined a file group but owns a change for the whole group."""
    if entry is entry.primary_entry:
        return False
    change = draft.requested_changes[entry]
    if change.action is Action.TRASH:
        return change.reason.duplicate_of is not None
    return entry is not draft.find_move_owner(entry)


def _is_missing(draft: Draft, entry: Entry | None) -> bool:
    if entry is None or entry.is_on_disk:
        return False
    change = draft.requested_changes.get(entry)
    return not change or change.action is not Action.MKDIR or _is_missing(draft, change.parent)
