"""Tools that search the history and stage an undo or redo."""

from datetime import date, datetime

from tui.conversation import ToolResult
from tui.filesystem.entry import DIRECTORY, Entry
from tui.filesystem.names import normalize_for_search, split_extension
from tui.history import queries
from tui.messages import TidyError, t
from tui.plan.change import Action
from tui.plan.formatting import format_counts
from tui.rules import units
from tui.tools.context import ToolContext
from tui.tools.definition import Arguments, ContentAccess, Effect, Param, Tool
from tui.tools.privacy.ignored_paths import get_ignored_paths
from tui.tools.results import build_staging_result
from tui.tools.search import query_search_index
from tui.tools.selection import FILTER_PARAMS, parse_selection

_MAX_RESULT_COUNT = 10


def search_history(context: ToolContext, arguments: Arguments) -> ToolResult:
    staging, content_lines, content_count = context.staging, list[str](), 0
    if name := arguments.get("name"):
        locations = _search_journal(context, name)
        lines = [location.text for location in locations[:_MAX_RESULT_COUNT]]
        empty_text = t("agent.never_moved", name=name)
        unmoved = _select_unmoved_entries_by_name(
            context, name, {location.current_path for location in locations}
        )
        lines += [
            t("agent.lies_at", path=entry.path)
            for entry in unmoved[: _MAX_RESULT_COUNT - len(lines)]
        ]
        total_count = len(locations) + len(unmoved)
        if not (total_count and split_extension(name)[1]):  # otherwise the file itself was found
            listed_paths = {e.path for e in unmoved} | {each.current_path for each in locations}
            content_lines, content_count = _search_unlisted_files(context, name, listed_paths)
    else:
        operations = staging.journal.list_operations()[::-1]
        lines = [
            f"{op.number}  {datetime.fromtimestamp(op.time):%Y-%m-%d %H:%M}  "
            + format_counts(op.counts, is_applied=True)
            for op in operations[:_MAX_RESULT_COUNT]
        ]
        total_count, empty_text = len(operations), t("history.empty")
    overflow_note = (
        [t("report.more", n=total_count - _MAX_RESULT_COUNT)]
        if total_count > _MAX_RESULT_COUNT
        else []
    )
    text = "\n".join(lines + overflow_note + content_lines) or empty_text
    return ToolResult(t("agent.n_found", n=total_count + content_count), text, text)


def _search_unlisted_files(
    context: ToolContext, query: str, listed_paths: set[str]
) -> tuple[list[str], int]:
    """Return the report and the number of the files that match `query`, except `listed_paths`.

    In a model's call, only the user gets the report, and the last selection is unchanged.
    """
    if not any(map(str.isalnum, query)):
        return [], 0
    results = query_search_index(context, query)
    matches = [match for match in results.matches if match.entry.path not in listed_paths]
    if not matches or (results.is_partial and listed_paths):
        return [], 0
    report = results._replace(matches=matches).format_report(_MAX_RESULT_COUNT)
    if context.is_model_call:
        context.user_notices.append(report)
        return [], 0
    context.state.last_selection += [match.entry for match in matches]
    return [report], len(matches)


def _search_journal(context: ToolContext, text: str) -> list[queries.FileLocation]:
    """Return the journal's matches for `text`. For a model, omit files that have or had an ignored
    path.
    """
    locations = queries.find_file_locations(context.staging.journal, text, context.job)
    if not context.is_model_call:
        return locations
    ignored = get_ignored_paths(context)
    return [
        location
        for location in locations
        if not any(map(ignored.contains_path, (location.original_path, location.current_path)))
    ]


def _select_unmoved_entries_by_name(
    context: ToolContext, name: str, moved_paths: set[str]
) -> list[Entry]:
    selection = parse_selection(context, {"name_contains": [name], "subfolders": True})
    matches = selection.find_matches(
        context, context.staging.create_evaluation_context(context.job)
    )
    context.state.last_selection = matches = [
        entry for entry in matches if entry.protection_reason != "ignored"
    ]
    return [entry for entry in matches if entry.path not in moved_paths]


def stage_undo(context: ToolContext, arguments: Arguments) -> ToolResult:
    staging, previous_plan = context.staging, context.staging.plan
    staging.refresh_snapshot_and_plan()
    # Only the history can resolve the name of a trashed or renamed file.
    file_names = [name for name in arguments.get("files", []) if name[0] not in "@#"]
    locations_by_name = {name: _find_journal_location(context, name) for name in file_names}
    locations = [location for name in file_names for location in locations_by_name[name]]
    filter_arguments = {
        key: value for key, value in arguments.items() if key != "files" or not file_names
    }
    if directories := [name for name in file_names if not locations_by_name[name]]:
        filter_arguments |= {"in_folder": directories, "subfolders": True}
        if locations:
            raise TidyError("agent.never_moved", name=directories[0])
    selection, operation_number = (
        parse_selection(context, filter_arguments),
        arguments.get("operation"),
    )
    if not operation_number and "day" not in arguments:
        operation_number = max((location.number for location in locations), default=None)
    paths = {location.current_path for location in locations}

    def filter_entries(entries: list[Entry]) -> list[Entry]:
        entries = [entry for entry in entries if not paths or entry.path in paths]
        if context.is_model_call and not paths:
            # Whether a filter matches would reveal an ignored name, one guess at a time.
            ignored = get_ignored_paths(context)
            entries = [entry for entry in entries if not ignored.contains_entry(entry)]
        return selection.find_matches(
            context, staging.create_evaluation_context(context.job), entries
        )

    if "redo" in arguments:
        plan, empty_text = staging.stage_redo(context.job), t("history.nothing_to_redo")
    else:
        plan, empty_text = None, t("history.nothing_to_undo")
        # "Undo the PDFs" means the last operation that moved any.
        for candidate in (
            [operation_number]
            if operation_number
            else _find_undoable_operation_numbers(context, arguments)
        ):
            plan = staging.stage_undo(
                candidate,
                None if selection.is_empty and not locations else filter_entries,
                context.job,
            )
            if plan is None or plan.operation_spec.includes_all_files or plan.changes:
                break
    if plan is None:
        return ToolResult(empty_text, empty_text)
    if not plan.operation_spec.includes_all_files and not plan.changes:
        staging.set_plan_without_stale_changes(previous_plan)
        raise TidyError("agent.no_match", which=selection.build_description())
    description = t(
        f"history.reason_{plan.operation_spec.kind}", n=plan.operation_spec.target_number
    )
    files = [
        entry
        for entry, change in plan.changes.items()
        if change.action in (Action.MOVE, Action.TRASH)
    ]
    return build_staging_result(context, previous_plan, files, description)


def _find_journal_location(context: ToolContext, typed_path: str) -> list[queries.FileLocation]:
    """Return the location of the file whose current or former name or path is `typed_path`.

    The list is empty for a directory that never moved, which selects the files moved into it.
    """
    path_suffix = normalize_for_search(f"/{typed_path}")
    name = typed_path.rpartition("/")[2]
    if context.is_typed_by_user(name):
        locations = queries.find_file_locations(context.staging.journal, name, context.job)
    else:
        locations = _search_journal(context, name)
    locations = [
        location
        for location in locations
        if any(
            normalize_for_search(f"/{p}").endswith(path_suffix)
            for p in (location.original_path, location.current_path)
        )
    ]
    entry = context.staging.path_resolver.find_entry(context.staging.plan, typed_path)
    if not locations and not (entry and entry.kind is DIRECTORY):
        raise TidyError("agent.never_moved", name=typed_path)
    return locations[:1]


def _find_undoable_operation_numbers(context: ToolContext, arguments: Arguments) -> list[int]:
    """Return the numbers of the undoable operations that match `day` and `about`, newest first."""
    operations = queries.list_operations_or_raise_if_busy(context.staging.journal)
    by_number = {operation.number: operation for operation in operations}
    matches = [
        by_number[number] for number in reversed(queries.compute_undo_state(operations).undoable)
    ]
    if "day" in arguments:
        days = [
            date.fromtimestamp(units.parse_timestamp(day)) for day in arguments["day"].split("..")
        ]
        if not (
            matches := [op for op in matches if days[0] <= date.fromtimestamp(op.time) <= days[-1]]
        ):
            raise TidyError("agent.nothing_on_day", day=" – ".join(map(str, days)))
    if words := arguments.get("about"):
        # A past request may contain an ignored name, so a model searches only the user's words.
        terms = [
            normalize_for_search(word)
            for word in words
            if not context.is_model_call or context.is_typed_by_user(word)
        ]
        matches = [
            op for op in matches if any(term in normalize_for_search(op.request) for term in terms)
        ]
        if not matches:
            raise TidyError("agent.nothing_about", words=t("rules.quoted_or").join(words))
    return [operation.number for operation in matches[:_MAX_RESULT_COUNT]]


TOOLS = [
    Tool(
        name="search_history",
        description="where a file went; past operations",
        params={"name": Param()},
        run=search_history,
        effect=Effect.READ,
        content_access=ContentAccess.NONE,
        schema_rank=130,
    ),
    Tool(
        name="undo",
        description="what was applied",
        params={
            "operation": Param("number"),
            "day": Param(),  # a date, or a range as first..last
            "about": Param("texts"),  # words in the operation's request
            "redo": Param("switch"),
            **FILTER_PARAMS,
        },
        run=stage_undo,
        effect=Effect.STAGE,
        content_access=ContentAccess.CONDITIONAL,
        advertised_params=("operation", "redo"),
        schema_rank=120,
        edits_reversal=True,
    ),
]
