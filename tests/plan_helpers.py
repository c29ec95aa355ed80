"""Helpers that stage changes by path, without a backend."""

from tests.support import apply_plan, read_tree
from tui.filesystem.names import TRASH_DIRECTORY
from tui.job import Job
from tui.messages import Message
from tui.plan.change import ChangeReason

DEFAULT_REASON = ChangeReason(Message("agent.as_asked"))


def get_entry(workspace, path):
    """Return the entry at `path` on disk, even if it is protected."""
    snapshot = workspace.staging.snapshot
    entry = snapshot.root
    for name in filter(None, path.split("/")):
        entry = snapshot.get_child(entry, name)
    return entry


def stage_changes(workspace, changes, *, user_selected=()):
    """Stage `changes`, which maps paths to "trash", "rmdir", a directory ending in a slash, or a
    new path.
    """
    entries = {get_entry(workspace, path): target for path, target in changes.items()}

    def edit_draft(planner):
        draft = planner.draft
        for entry, target in entries.items():
            if target == "trash":
                draft.stage_trash(entry, DEFAULT_REASON)
            elif target == "rmdir":
                draft.stage_removal_if_empty(entry, DEFAULT_REASON)
            else:
                directory, _, name = target.rpartition("/")
                draft.stage_move(
                    entry,
                    planner.paths.ensure_destination_directory(draft, directory),
                    name or None,
                    DEFAULT_REASON,
                )

    return workspace.staging.edit_plan(
        edit_draft, Job(), [get_entry(workspace, path) for path in user_selected]
    )


def apply_changes(workspace, changes):
    stage_changes(workspace, changes)
    outcome = apply_plan(workspace)
    assert not outcome.failures
    return outcome


def apply_undo(workspace, operation_number=None, entry_filter=None):
    workspace.staging.stage_undo(operation_number, entry_filter)
    return apply_plan(workspace)


def get_failures(outcome):
    return {entry.path: reason for entry, reason in outcome.failures.items()}


def read_normalized_tree(directory):
    """Return `read_tree(directory)` without the timestamped directory in each trash path."""
    return {
        "trash/" + path.split("/", 2)[-1] if path.startswith(TRASH_DIRECTORY) else path: text
        for path, text in read_tree(directory).items()
    }
