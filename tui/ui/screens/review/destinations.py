"""Completion of a destination typed in Review, and its conversion to a plan edit."""

from collections.abc import Iterable, Sequence

from tui.filesystem import names
from tui.filesystem.entry import DIRECTORY, Entry
from tui.messages import TidyError, build_message
from tui.plan.change import ChangeReason
from tui.plan.plan import Plan
from tui.rules.planner import Planner
from tui.ui.widgets.text_input import Completion, find_prefix_completions


def stage_moves_to_destination(
    planner: Planner, entries: Sequence[Entry], destination_text: str, *, may_rename: bool
) -> None:
    directory_path, name = destination_text.strip(), None
    if may_rename and not _is_directory_destination(planner, entries[0], directory_path):
        head, slash, name = directory_path.rpartition("/")
        directory_path = head or slash
    draft, reason = planner.draft, ChangeReason(build_message("plan.edited"))
    directory = planner.paths.ensure_destination_directory(draft, directory_path)
    for entry in entries:
        for member in draft.base_plan.get_entries_sharing_change(entry):
            draft.cancel_group_trash_affecting(member)
        is_moved = draft.stage_move(entry, directory, name, reason)
        if not is_moved and may_rename and (keep_reason := draft.keep_reasons.get(entry)):
            raise TidyError("review.stays", name=entry.name, why=keep_reason.text)


def _is_directory_destination(planner: Planner, entry: Entry, destination_text: str) -> bool:
    """Return True if `destination_text` names a directory for `entry`, not a new name.

    `Taxes` for `a.pdf` is a directory, because a rename would drop the extension.
    """
    last_component = destination_text.rpartition("/")[2]
    if last_component in ("", ".", "~"):
        return True
    if last_component == planner.draft.get_staged_name(entry):
        return False
    if (
        entry.kind is not DIRECTORY
        and names.split_extension(entry.name)[1]
        and not names.split_extension(last_component)[1]
    ):
        return True
    existing = planner.paths.find_entry(planner.draft.base_plan, destination_text)
    return existing is not None and existing is not entry and existing.kind is DIRECTORY


def list_destination_completions(plan: Plan, external_roots: Iterable[str]) -> list[str]:
    """Return the completion candidates: planned directories two levels deep, and external roots."""
    snapshot = plan.snapshot

    def list_subdirectories(directory: Entry) -> list[Entry]:
        return [
            c
            for c in plan.get_planned_children(directory)
            if c.kind is DIRECTORY and snapshot.is_traversable(c)
        ]

    top_level_directories = list_subdirectories(snapshot.root)
    directories = [
        *top_level_directories,
        *(child for directory in top_level_directories for child in list_subdirectories(directory)),
        *plan.incoming_entries,
    ]
    paths = {*map(plan.get_planned_path, directories), *external_roots} - {""}
    return sorted(
        (f"{path}/" for path in paths if path.isprintable()), key=names.normalize_filename
    )


def complete_destination(paths: list[str], destination_text: str) -> Completion:
    """Complete `destination_text` one path component at a time, as a shell does."""
    return find_prefix_completions(
        (path for path in paths if path.count("/") == destination_text.count("/") + 1),
        destination_text,
    )
