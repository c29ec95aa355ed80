"""Journals the attributes that a run is about to lose, and restores those of an earlier run."""

import os
from collections.abc import Container, Mapping
from contextlib import suppress

from tui.executor.attributes import (
    find_lost_attributes,
    read_attributes,
    read_tree_attributes,
    restore_attributes,
)
from tui.executor.step_paths import StepPathResolver
from tui.filesystem.entry import Entry
from tui.messages import TidyError
from tui.plan.change import Action
from tui.plan.plan import Plan
from tui.plan.schedule import Schedule, Step, TreeAttributes


def attach_file_attributes_to_steps(
    plan: Plan,
    schedule: Schedule,
    restored_attributes: Mapping[Entry, TreeAttributes],
    *,
    may_cross_devices: bool,
) -> None:
    """Add attributes to the steps of `schedule`.

    These are `restored_attributes`, the current attributes of each directory to be removed and,
    with `may_cross_devices`, those of each item that moves to another device.
    """
    if not (restored_attributes or may_cross_devices or plan.counts.removed):
        return
    steps, resolver = schedule.steps, StepPathResolver(plan.snapshot.path)
    for index, entry in enumerate(schedule.entries):
        step = steps[index]
        if step.action is Action.PARK:
            continue
        if entry in restored_attributes:
            step = step._replace(restored_attributes=restored_attributes[entry])
        with suppress(OSError, TidyError):  # reported when the step runs
            if step.action is Action.RMDIR:
                path = os.fsencode(plan.snapshot.get_absolute_path(entry))
                step = step._replace(saved_attributes={"": read_attributes(path, os.lstat(path))})
            elif (
                may_cross_devices
                and step.source
                and resolver.is_cross_device(step._replace(source=entry.path))
            ):
                path = os.fsencode(plan.snapshot.get_absolute_path(entry))
                step = step._replace(saved_attributes=read_tree_attributes(path))
        steps[index] = step


def drop_preserved_attributes(
    directory: str, steps: list[Step], incomplete_indices: set[int]
) -> bool:
    """Drop the saved attributes that the target file system preserved, so that an undo keeps later
    changes to them. Return True if `steps` was modified.
    """
    is_modified = False
    for index, step in enumerate(steps):
        if step.saved_attributes and step.target and index not in incomplete_indices:
            with suppress(OSError, TidyError):
                target = os.fsencode(os.path.join(directory, step.target))
                lost_attributes = find_lost_attributes(step.saved_attributes, target)
                steps[index], is_modified = (
                    step._replace(saved_attributes=lost_attributes or None),
                    True,
                )
    return is_modified


def restore_plan_attributes(
    plan: Plan,
    restored_attributes: Mapping[Entry, TreeAttributes],
    unmoved_entries: Container[Entry],
) -> None:
    """Apply `restored_attributes` to the entries that reached their targets.

    Call this after the last step: a directory must be populated before its mtime and mode are set.
    """
    attributes_by_path = {
        plan.get_planned_path(entry): attributes
        for entry, attributes in restored_attributes.items()
        if (entry.is_on_disk or entry in plan.changes) and entry not in plan.skipped_entries
        if not any(e in unmoved_entries for e in (entry, *entry.get_ancestors()))
    }
    for path in sorted(attributes_by_path, reverse=True):
        with suppress(OSError, TidyError):
            restore_attributes(
                StepPathResolver(plan.snapshot.path).resolve_path(path), attributes_by_path[path]
            )
