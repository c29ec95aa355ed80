"""Tools for duplicates, empty directories and disk usage."""

import os
from typing import TYPE_CHECKING

from tui.conversation import ToolResult
from tui.filesystem.entry import DIRECTORY, Entry
from tui.messages import build_message, t
from tui.messages.text import escape_control_characters, format_size
from tui.plan.change import ChangeReason, KeepReason
from tui.rules.planner import Planner
from tui.tools.context import ToolContext
from tui.tools.definition import Arguments, ContentAccess, Effect, Param, Tool
from tui.tools.results import build_staging_result
from tui.tools.selection import FILTER_PARAMS, parse_selection

if TYPE_CHECKING:
    from tui.analysis.duplicate_ranking import Duplicate

_MAX_LISTED_COPIES = 10
_CHART_WIDTH = 42  # the width of the activity log in an 80-column terminal


def find_duplicates(context: ToolContext, arguments: Arguments) -> ToolResult:
    from tui.analysis.duplicate_ranking import select_removable_duplicates
    from tui.analysis.duplicates import find_duplicates

    staging, previous_plan = context.staging, context.staging.plan
    selection = parse_selection(context, arguments | {"subfolders": True})
    evaluation = staging.create_evaluation_context(context.job)
    entries = selection.find_matches(context, evaluation)
    if selection.files is not None or selection.selector.has_condition:
        entries = list(dict.fromkeys(member for entry in entries for member in entry.group_members))
    if previous_plan.counts.trashed:
        entries = list(filter(previous_plan.will_exist, entries))
    duplicates = find_duplicates(staging.snapshot, entries, context.job)
    copies = select_removable_duplicates(
        staging.snapshot, duplicates, across_directories=bool(arguments.get("across_folders"))
    )
    copies.sort(key=lambda copy: (-copy.entry.size, copy.entry.path))
    skipped_count = len({*duplicates.unreadable_entries, *evaluation.unreadable})
    skipped_note = [t("insight.not_compared", n=skipped_count)] if skipped_count else []
    if not copies:
        text = " ".join([t("insight.no_duplicates", n=len(entries)), *skipped_note])
        return ToolResult(text, text)
    heading = t("insight.duplicates", n=len(copies), size=_format_total_size(copies))
    listed = copies
    if arguments.get("trash"):
        plan = context.edit_plan(lambda planner: _stage_duplicates_for_trash(planner, copies))
        trashed_copies = [copy for copy in copies if not plan.will_exist(copy.entry)]
        heading = t(
            "insight.copies_staged", n=len(trashed_copies), size=_format_total_size(trashed_copies)
        )
        if listed := [copy for copy in copies if copy.is_in_other_directory]:
            separate_note = t("insight.filed_apart", n=len(listed))
            heading = f"{heading} {separate_note}" if trashed_copies else separate_note
        context.state.last_rule = None
    # "Delete those" must not select a copy that may be deliberate.
    context.state.last_selection = [copy.entry for copy in copies if not copy.is_in_other_directory]
    lines = [
        escape_control_characters(
            f"  {copy.entry.path} = {copy.original.path}  {format_size(copy.entry.size)}"
        )
        for copy in listed[:_MAX_LISTED_COPIES]
    ]
    overflow_note = (
        [t("report.more", n=len(listed) - _MAX_LISTED_COPIES)]
        if len(listed) > _MAX_LISTED_COPIES
        else []
    )
    text = "\n".join([heading, *lines, *overflow_note, *skipped_note])
    return ToolResult(heading, text, text)


def _format_total_size(copies: list[Duplicate]) -> str:
    return format_size(sum(member.size for copy in copies for member in copy.entry.group_members))


def _stage_duplicates_for_trash(planner: Planner, copies: list[Duplicate]) -> None:
    draft = planner.draft
    for extra, original, reason, is_in_other_directory in copies:
        message = build_message("insight.copy_of", path=original.path, why=reason)
        if extra in draft.keep_reasons and draft.keep_reasons[extra].is_user_requested:
            continue
        if not is_in_other_directory:
            draft.stage_trash(extra, ChangeReason(message, duplicate_of=original))
        elif extra not in draft.requested_changes:
            draft.unstage_entry(
                extra, KeepReason(build_message("insight.copy_apart", path=original.path))
            )


def stage_empty_directory_removal(context: ToolContext, arguments: Arguments) -> ToolResult:
    """Stage the removal of empty directories, including those that the plan empties and those that
    contain only empty directories.
    """
    staging, previous_plan = context.staging, context.staging.plan
    root = staging.path_resolver.require_directory(previous_plan, arguments.get("path", "."))
    directories = [e for e in staging.snapshot.walk(root, context.job) if e.kind is DIRECTORY]
    empty_directories: dict[Entry, None] = {}
    for directory in reversed(directories):
        is_kept_by_user = (
            directory in previous_plan.keep_reasons
            and previous_plan.keep_reasons[directory].is_user_requested
        )
        if (
            is_kept_by_user
            or not staging.snapshot.is_traversable(directory)
            or not previous_plan.will_exist(directory)
        ):
            continue
        if directory not in previous_plan.changes and all(
            c in empty_directories for c in previous_plan.get_planned_children(directory)
        ):
            empty_directories[directory] = None
    if not empty_directories:
        return ToolResult(t("insight.no_empty_folders"), t("insight.no_empty_folders"))

    def edit_draft(planner: Planner) -> None:
        reason = ChangeReason(build_message("insight.empty"))
        for directory in empty_directories:
            planner.draft.stage_removal_if_empty(directory, reason)

    context.edit_plan(edit_draft)
    context.state.last_rule = None
    return build_staging_result(
        context, previous_plan, list(empty_directories), t("insight.empty_folders")
    )


def report_disk_usage(context: ToolContext, arguments: Arguments) -> ToolResult:
    from tui.analysis.disk_usage import elide_middle, measure_disk_usage, render_bar_chart

    staging = context.staging
    directory = staging.path_resolver.require_directory(staging.plan, arguments.get("path", "."))
    usage = measure_disk_usage(staging.snapshot, staging.categories, directory, context.job)
    name = directory.path or os.path.basename(staging.path)
    heading = t("insight.total", path=name, n=usage.file_count, size=format_size(usage.size))
    # A model receives only paths relative to the open directory.
    relative_path = escape_control_characters(directory.path or ".")
    lines, model_lines = (
        [heading],
        [f"{relative_path}: {usage.file_count} files, {format_size(usage.size)}"],
    )
    charts = {"category": usage.by_category, "folder": usage.by_directory, "age": usage.by_age}
    for dimension, bars in charts.items() if usage.file_count else ():
        lines += ["", t(f"insight.by_{dimension}"), *render_bar_chart(bars, _CHART_WIDTH)]
        figures = (
            f"{escape_control_characters(bar.label)} {bar.file_count} ({format_size(bar.size)})"
            for bar in bars
        )
        model_lines.append(f"By {dimension}: {', '.join(figures)}.")
    if largest := [
        (format_size(entry.size), entry.path) for entry in usage.largest_files if entry.size
    ]:
        lines += ["", t("insight.largest")]
        lines += [f"{size:>7}  {elide_middle(path, _CHART_WIDTH - 9)}" for size, path in largest]
        model_lines += [
            "Largest:",
            *(f"{escape_control_characters(path)} {size}" for size, path in largest),
        ]
    context.state.last_selection = [
        entry for entry in usage.largest_files if _has_only_traversable_ancestors(context, entry)
    ]
    return ToolResult(heading, "\n".join(lines), "\n".join(model_lines))


def _has_only_traversable_ancestors(context: ToolContext, entry: Entry) -> bool:
    """Return False inside a project or bundle, which counts in totals but is never traversed."""
    parent = entry.parent
    return not parent or (
        context.staging.snapshot.is_traversable(parent)
        and _has_only_traversable_ancestors(context, parent)
    )


TOOLS = [
    Tool(
        name="find_duplicates",
        description="",
        params={"trash": Param("switch"), "across_folders": Param("switch"), **FILTER_PARAMS},
        run=find_duplicates,
        effect=Effect.STAGE,
        content_access=ContentAccess.ALWAYS,
        advertised_params=("trash", "across_folders"),
        schema_rank=70,
        staging_param="trash",
    ),
    Tool(
        name="remove_empty_folders",
        description="",
        params={"path": Param()},
        run=stage_empty_directory_removal,
        effect=Effect.STAGE,
        content_access=ContentAccess.NONE,
        advertised_params=(),
        schema_rank=60,
    ),
    Tool(
        name="overview",
        description="what takes the space",
        params={"path": Param()},
        run=report_disk_usage,
        effect=Effect.READ,
        content_access=ContentAccess.NONE,
        schema_rank=80,
        has_directory_heading=True,
    ),
]
