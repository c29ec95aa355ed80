"""Selects the files for a semantic sort, and stages its assignments."""

from collections import Counter
from collections.abc import Callable, Mapping

from tui.analysis.classification.assignment_result import Assignment
from tui.conversation import ToolResult
from tui.filesystem import names
from tui.filesystem.entry import FILE, Entry
from tui.filesystem.file_groups import pick_one_entry_per_file_group
from tui.messages import NO_MESSAGE, t
from tui.plan.change import ChangeReason, KeepReason
from tui.plan.plan import Plan
from tui.rules.planner import Planner
from tui.tools.context import ToolContext
from tui.tools.results import build_staging_result
from tui.tools.selection import Selection, describe_no_match

_MAX_LISTED_DIRECTORIES = 8


def select_entries_to_sort(
    context: ToolContext, selection: Selection, is_staged_by_tool: Callable[[Entry], bool]
) -> list[Entry]:
    entries = pick_one_entry_per_file_group(
        selection.find_matches(context, context.staging.create_evaluation_context(context.job))
    )
    if selection.files is not None:
        return entries
    if selection.selector.has_condition:
        return [entry for entry in entries if context.staging.plan.will_exist(entry)]
    return exclude_user_decided_entries(context.staging.plan, entries, is_staged_by_tool)


def exclude_user_decided_entries(
    plan: Plan, entries: list[Entry], is_staged_by_tool: Callable[[Entry], bool]
) -> list[Entry]:
    """Return the `entries` that the user has not moved, skipped or asked to keep."""

    def is_undecided(entry: Entry) -> bool:
        change, keep_reason = plan.requested_changes.get(entry), plan.keep_reasons.get(entry)
        if entry in plan.skipped_entries or (keep_reason and keep_reason.is_user_requested):
            return False
        if not change or change.reason.is_overridable:
            return True
        return change.parent is not None and (
            change.parent is entry.parent or is_staged_by_tool(entry)
        )

    return list(filter(is_undecided, entries))


def filter_unprotected_files(entries: list[Entry], selection: Selection) -> list[Entry]:
    """Omit protected files, which are neither read nor sent to a model."""
    return [
        e
        for e in entries
        if e.kind is FILE and (not e.protection_reason or e in selection.named_entries)
    ]


def stage_assignments(
    context: ToolContext,
    selection: Selection,
    entries: list[Entry],
    assignments: Mapping[Entry, Assignment],
    known_directories: Mapping[str, Entry],
) -> Plan:
    def edit_draft(planner: Planner) -> None:
        draft, directories = planner.draft, dict(known_directories)
        for entry in entries:
            assignment = assignments.get(entry)
            if not assignment:
                if entry.protection_reason:
                    # Rejected, which records the reason.
                    draft.stage_move(entry, None, None, ChangeReason(NO_MESSAGE))
            elif assignment.directory:
                if assignment.directory not in directories:
                    directories[assignment.directory] = _resolve_destination(
                        planner, assignment.directory
                    )
                draft.stage_move(
                    entry,
                    directories[assignment.directory],
                    None,
                    ChangeReason(
                        assignment.reason, is_content_derived=assignment.is_content_derived
                    ),
                )
            else:
                # Cancel a staged move, but keep any staged rename.
                if requested_change := draft.requested_changes.get(entry):
                    draft.stage_move(entry, entry.parent, None, requested_change.reason)
                draft.keep_reasons[entry] = KeepReason(
                    assignment.reason, suggested_directories=assignment.candidates
                )

    return context.edit_plan(edit_draft, selection.named_entries)


def _resolve_destination(planner: Planner, path: str) -> Entry:
    """Resolve `path`. A group named like a project or a symlink gets a sibling directory."""
    if "/" in path or names.normalize_filename(path) in map(
        names.normalize_filename, planner.paths.external_roots
    ):
        return planner.paths.ensure_destination_directory(planner.draft, path)
    return planner.draft.ensure_subdirectory(
        planner.draft.snapshot.root, path, number_on_conflict=True
    )


def build_sort_result(
    context: ToolContext,
    previous_plan: Plan,
    selection: Selection,
    entries: list[Entry],
    assignments: Mapping[Entry, Assignment],
    message_key: str,
) -> ToolResult:
    if not entries:
        text = describe_no_match(context, selection)
        return ToolResult(text, text)
    result = build_staging_result(
        context, previous_plan, entries, t(message_key, which=selection.build_description())
    )
    sizes = Counter(
        assignment.directory for assignment in assignments.values() if assignment.directory
    )
    count_labels = [
        t("meaning.count", folder=directory, n=n)
        for directory, n in sizes.most_common(_MAX_LISTED_DIRECTORIES)
    ]
    summary = t("plan.comma").join(count_labels + ["…"] * (len(sizes) > _MAX_LISTED_DIRECTORIES))
    return (
        result._replace(text=t("meaning.where", what=result.text, where=summary))
        if sizes
        else result
    )
