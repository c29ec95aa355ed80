"""Read-only tools that list files and report file types."""

import os
from collections import Counter
from collections.abc import Callable
from datetime import date

from tui.conversation import ToolResult
from tui.filesystem.entry import DIRECTORY, FILE, Entry
from tui.filesystem.file_groups import SIDECAR_EXTENSIONS
from tui.messages import TidyError, t
from tui.messages.text import escape_control_characters, format_size
from tui.rules.context import EvaluationContext
from tui.tools.context import ToolContext
from tui.tools.definition import Arguments, ContentAccess, Effect, Param, Tool
from tui.tools.privacy.ignored_paths import get_ignored_paths
from tui.tools.selection import FILTER_PARAMS, parse_selection, resolve_entry

PAGE_SIZE = 20


def list_files(context: ToolContext, arguments: Arguments) -> ToolResult:
    if "trash" in arguments:
        return _list_trash(context)
    staging, plan = context.staging, context.staging.plan
    evaluation = staging.create_evaluation_context(context.job)
    description, matches = _select_listed_entries(context, arguments, evaluation)
    matches = [entry for entry in matches if entry.protection_reason not in ("ignored", "hidden")]
    if "category" in arguments:  # a sidecar's category is Images, but it is not a photo
        matches = [
            entry
            for entry in matches
            if entry is entry.primary_entry or entry.ext not in SIDECAR_EXTENSIONS
        ]
    files = [entry for entry in matches if entry.kind is not DIRECTORY]
    context.state.last_selection = matches if "folders" in arguments else files
    if "folders" in arguments:
        heading = t("agent.found_folders", which=description, n=len(matches))
    else:
        size = format_size(sum(entry.size for entry in files))
        heading = t("agent.found", which=description, n=len(files), size=size)
    if evaluation.unreadable:
        heading += " " + t("insight.not_searched", n=len(evaluation.unreadable))
    start = (max(arguments.get("page", 1), 1) - 1) * PAGE_SIZE
    page = matches[start : start + PAGE_SIZE]
    remaining_count = len(matches) - start - len(page)
    user_lines = [
        heading,
        *(f"  {_format_entry(plan.get_planned_path(entry), entry)}" for entry in page),
    ]
    category_counts = Counter(map(staging.categories.classify_entry, files)).most_common()
    model_lines = [f"{heading} " + ", ".join(f"{name} {count}" for name, count in category_counts)]
    for entry in page:
        change = plan.changes.get(entry)
        visible_path = (
            entry.path
            if change and change.reason.is_content_derived
            else plan.get_planned_path(entry)
        )
        model_lines.append(
            f"{context.state.assign_short_id(entry)} {_format_entry(visible_path, entry)}"
        )
    if remaining_count > 0:
        user_lines.append(t("report.more", n=remaining_count))
        model_lines.append(
            f"{remaining_count} more: filter, or ask for page {start // PAGE_SIZE + 2}."
        )
    return ToolResult(heading, "\n".join(user_lines), "\n".join(model_lines))


def _list_trash(context: ToolContext) -> ToolResult:
    items = context.staging.list_trash(context.job)
    if context.is_model_call:
        items = [
            item for item in items if not get_ignored_paths(context).contains_entry(item.entry)
        ]
    heading = t("agent.in_trash", n=len(items), size=format_size(sum(item.size for item in items)))
    lines = [
        f"  {escape_control_characters(item.restore_path)}  {format_size(item.size)}"
        for item in items[:PAGE_SIZE]
    ]
    overflow_note = [t("report.more", n=len(items) - PAGE_SIZE)] if len(items) > PAGE_SIZE else []
    text = "\n".join([heading, *lines, *overflow_note])
    return ToolResult(heading, text, text)


def _select_listed_entries(
    context: ToolContext, arguments: Arguments, evaluation: EvaluationContext
) -> tuple[str, list[Entry]]:
    """Return a description and the entries to list. A filtered listing includes subdirectories."""
    staging, plan = context.staging, context.staging.plan
    if "planned" in arguments:
        return t("agent.in_the_plan"), [e for e in plan.changes if e.is_on_disk]
    item = resolve_entry(context, arguments.get("path", "."))
    if item.kind is not DIRECTORY:
        return item.name, [item]
    path = plan.get_planned_path(item) or "."
    directory = staging.path_resolver.require_directory(plan, path)
    name = path if directory.parent else os.path.basename(staging.path)
    if arguments.get("folders") == "empty":
        descendants = staging.snapshot.walk(directory, context.job)
        empty_directories = [
            e
            for e in descendants
            if staging.snapshot.is_traversable(e) and not plan.get_planned_children(e)
        ]
        return t("agent.empty_ones", path=name), empty_directories
    selection = parse_selection(context, arguments)
    if "folders" in arguments or selection.is_empty:
        children = sorted(
            plan.get_planned_children(directory), key=lambda entry: entry.kind is not DIRECTORY
        )
        return name, [e for e in children if e.kind is DIRECTORY or "folders" not in arguments]
    recursive_selection = parse_selection(
        context, {"in_folder": [path], "subfolders": True} | arguments
    )
    return str(selection.build_description()), recursive_selection.find_matches(context, evaluation)


def _format_entry(path: str, entry: Entry) -> str:
    if entry.kind is DIRECTORY:
        return f"{escape_control_characters(path)}/"
    modified_date = date.fromtimestamp(entry.mtime_ns / 1e9)
    return f"{escape_control_characters(path)}  {format_size(entry.size)}  {modified_date}"


def get_file_type(context: ToolContext, arguments: Arguments) -> ToolResult:
    """Report the category of `filename`, which need not exist."""
    categories, name = context.staging.categories, arguments["filename"]
    get_category: Callable[[Entry], str] = categories.classify_entry
    try:
        entry = resolve_entry(context, name)
    except TidyError:
        entry = Entry(None, f"x{name}" if name.startswith(".") else name, FILE)
    else:
        name = entry.name
        # A file's signature is content, so a model needs consent.
        if context.can_send_contents or not context.is_model_call:
            get_category = context.staging.create_evaluation_context(
                context.job
            ).build_category_getter([entry])
    label = (
        t("agent.a_folder")
        if entry.kind is DIRECTORY
        else categories.get_localized_name(get_category(entry))
    )
    text = t("agent.file_type", name=name, kind=label)
    return ToolResult(text, text)


TOOLS = [
    Tool(
        name="list_files",
        description="List, find or count",
        params={
            "path": Param(),
            "page": Param("number"),
            "folders": Param(choices=("all", "empty")),
            "planned": Param("switch"),
            "trash": Param("switch"),
            **FILTER_PARAMS,
        },
        run=list_files,
        effect=Effect.READ,
        content_access=ContentAccess.CONDITIONAL,
        advertised_params=("path", "folders", "category", "name_contains", "page"),
        schema_rank=200,
        has_own_schema=True,
        has_directory_heading=True,
    ),
    Tool(
        name="get_file_type",
        description="",
        params={"filename": Param(is_required=True)},
        run=get_file_type,
        effect=Effect.READ,
        content_access=ContentAccess.CONDITIONAL,
        schema_rank=190,
        has_own_schema=True,
    ),
]
