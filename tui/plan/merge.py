"""Staging of directory merges and flattening."""

from tui.filesystem.entry import DIRECTORY, Entry
from tui.filesystem.file_groups import pick_one_entry_per_file_group
from tui.filesystem.snapshot import MAX_DEPTH
from tui.job import Job
from tui.messages import TidyError
from tui.plan.change import ChangeReason
from tui.plan.draft import Draft


def merge_directories(
    draft: Draft, source: Entry, target: Entry, reason: ChangeReason, job: Job
) -> None:
    """Merge `source` into `target`, recursing into same-named subdirectories.

    `source` is removed only if it ends up empty.
    """
    plan = draft.base_plan
    ancestor: Entry | None = target
    while ancestor:
        if ancestor is source:
            raise TidyError("plan.into_itself", path=source.path)
        ancestor = plan.get_planned_parent(ancestor)
    _check_cancellation_and_depth(source, job)
    for child in pick_one_entry_per_file_group(plan.get_planned_children(source)):
        is_traversable = child.kind is DIRECTORY and plan.snapshot.is_traversable(child)
        counterpart = (
            plan.find_planned_child(target, plan.get_planned_name(child), directories_only=True)
            if is_traversable
            else None
        )
        if counterpart and counterpart is not source and plan.snapshot.is_traversable(counterpart):
            merge_directories(draft, child, counterpart, reason, job)
        else:
            draft.stage_move(child, target, None, reason)
    draft.stage_removal_if_empty(source, reason)


def flatten_directory(
    draft: Draft, source: Entry, target: Entry, reason: ChangeReason, job: Job
) -> None:
    """Move all files below `source` into `target`. Projects and bundles move as single entries."""
    _check_cancellation_and_depth(source, job)
    for child in pick_one_entry_per_file_group(draft.base_plan.get_planned_children(source)):
        if child.kind is DIRECTORY and draft.snapshot.is_traversable(child):
            if child is not target:
                flatten_directory(draft, child, target, reason, job)
        else:
            draft.stage_move(child, target, None, reason)
    if source is not target:
        draft.stage_removal_if_empty(source, reason)


def _check_cancellation_and_depth(source: Entry, job: Job) -> None:
    job.raise_if_cancelled()
    if len(source.get_ancestors()) > MAX_DEPTH:
        raise TidyError("plan.too_deep", limit=MAX_DEPTH, path=source.path[:60])
