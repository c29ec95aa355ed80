"""Formatting for the history and trash lists: timestamps, and original and current paths."""

import time

from tui.filesystem.names import is_in_trash
from tui.history.journal import Journal
from tui.history.path_tracker import PathTracker
from tui.history.queries import FileLocation
from tui.history.replay import MovedFile
from tui.job import Job
from tui.messages import t
from tui.ui.rendering.text import (
    Line,
    highlight_path_difference,
    measure_width,
    truncate_middle,
    truncate_pair,
)
from tui.ui.screens.review.rows import format_path_hiding_trash_layout

type PathPair = tuple[str, str]  # the original path and the current path


def format_timestamp(seconds: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(seconds))


def find_trashed_path_pairs(journal: Journal, first_number: int, job: Job) -> set[PathPair]:
    """Return the path pairs of items trashed by operation `first_number` or a later one.

    A restored item has no trash path in its pair, so the pair alone does not show this.
    """
    if not any(op.counts.trashed for op in journal.list_operations() if op.number >= first_number):
        return set()
    tracker = PathTracker()
    for runs in journal.read_runs(first_number).values():
        job.raise_if_cancelled()
        tracker.replay_steps(step for run in runs for step in run.get_completed_steps())
    return {(tracked.initial_path, tracked.path) for tracked in tracker.trash_origins}


def format_path_change(
    row: MovedFile | FileLocation, trashed_pairs: set[PathPair], width: int
) -> Line:
    original_path, current_path = row.original_path, row.current_path
    was_trashed, is_trashed = is_in_trash(original_path), is_in_trash(current_path)
    is_unmoved = original_path == current_path or (was_trashed and is_trashed)
    note = t("pages.back") if is_unmoved else ""
    if (original_path, current_path) in trashed_pairs and not (was_trashed or is_trashed):
        note = t("pages.restored")
    note_spans = [(f"  {note}", "dim")] if note else []
    width -= measure_width(note_spans)
    if is_unmoved:
        return [
            (truncate_middle(format_path_hiding_trash_layout(original_path), width), ""),
            *note_spans,
        ]
    trash_label = t("review.trash")
    old, new = truncate_pair(
        trash_label if was_trashed else original_path,
        trash_label if is_trashed else current_path,
        width - 3,
    )
    destination_spans = (
        [(new, "bad")] if is_trashed else highlight_path_difference(old, new, "accent")
    )
    return [(old, ""), (" → ", "dim"), *destination_spans, *note_spans]
