"""Tools that act on one file or directory."""

from tui.conversation import ToolResult
from tui.filesystem import names
from tui.filesystem.categories import OTHER_CATEGORY
from tui.filesystem.entry import DIRECTORY, Entry
from tui.messages import TidyError, build_message, t
from tui.plan.change import Action, ChangeReason
from tui.plan.merge import flatten_directory, merge_directories
from tui.rules.placement import replace_stem
from tui.rules.planner import Planner
from tui.rules.selector import Selector
from tui.tools.context import ToolContext
from tui.tools.definition import Arguments, ContentAccess, Effect, MinimalSchema, Param, Tool
from tui.tools.results import build_staging_result
from tui.tools.selection import Selection, resolve_directory_path, resolve_entry
from tui.tools.trash import stage_selection_for_trash


def _list_if_named_by_user(context: ToolContext, entry: Entry) -> list[Entry]:
    return [entry] if context.is_named_by_user(entry) else []


def _build_user_request_reason() -> ChangeReason:
    return ChangeReason(build_message("agent.as_asked"))


def create_directory(context: ToolContext, arguments: Arguments) -> ToolResult:
    directories = []

    def edit_draft(planner: Planner) -> None:
        draft = planner.draft
        directory = planner.paths.ensure_destination_directory(draft, arguments["path"])
        if not directory.is_on_disk:
            draft.requested_changes[directory] = draft.requested_changes[directory]._replace(
                reason=_build_user_request_reason()
            )
        directories.append(directory)

    path = context.edit_plan(edit_draft).get_planned_path(directories[0])
    text = t(
        "agent.folder_exists" if directories[0].is_on_disk else "agent.folder_staged", path=path
    )
    return ToolResult(
        text, text, text if directories[0].is_on_disk else f"Staged, not yet made: {path}/"
    )


def _has_file_name_in_destination(context: ToolContext, entry: Entry, destination: str) -> bool:
    """Return True if `destination` includes a file name. For a PDF, `Docs/b.pdf` does; `Docs`,
    `Docs/` and `v1.2` are directories.
    """
    staging = context.staging
    name = destination.rpartition("/")[2]
    if not name or name == ".":
        return False
    if entry.kind is DIRECTORY or not entry.ext:
        return "/" in destination and names.normalize_filename(name) == entry.key
    has_same_extension = names.normalize_filename(name).endswith(f".{entry.ext}")
    has_known_extension = (
        staging.categories.classify_entry(Entry(None, name, entry.kind)) != OTHER_CATEGORY
    )
    if not has_same_extension and not (
        has_known_extension and name.rpartition(".")[2][:1].isalpha()
    ):
        return False
    existing = (
        None
        if destination.startswith(("/", "~"))
        else staging.path_resolver.find_entry(staging.plan, destination)
    )
    return not (existing and existing.kind is DIRECTORY)


def move_file(context: ToolContext, arguments: Arguments) -> ToolResult:
    previous_plan, entry = context.staging.plan, resolve_entry(context, arguments["source"])
    directory, name = arguments["destination"], None
    if _has_file_name_in_destination(context, entry, directory):
        directory, slash, name = directory.rpartition("/")
        directory = directory or slash

    def edit_draft(planner: Planner) -> None:
        target = planner.paths.ensure_destination_directory(planner.draft, directory)
        planner.draft.cancel_group_trash_affecting(entry)
        planner.draft.stage_move(entry, target, name, _build_user_request_reason())

    plan = context.edit_plan(edit_draft, _list_if_named_by_user(context, entry))
    return build_staging_result(
        context, previous_plan, [entry], f"{entry.path} → {plan.get_planned_path(entry)}"
    )


def rename_file(context: ToolContext, arguments: Arguments) -> ToolResult:
    previous_plan, entry = context.staging.plan, resolve_entry(context, arguments["path"])
    name = arguments["new_name"].strip()
    if entry.parent:
        name = name.removeprefix(f"{entry.parent.path}/")
    if not names.split_extension(name)[1][1:2].isalpha() and not name.startswith("."):
        name = replace_stem(entry, names.validate_name(name))

    def edit_draft(planner: Planner) -> None:
        planner.draft.cancel_group_trash_affecting(entry)
        planner.draft.stage_move(entry, None, name, _build_user_request_reason())

    plan = context.edit_plan(edit_draft, _list_if_named_by_user(context, entry))
    return build_staging_result(
        context, previous_plan, [entry], f"{entry.path} → {plan.get_planned_name(entry)}"
    )


def delete_file(context: ToolContext, arguments: Arguments) -> ToolResult:
    previous_plan, entry = context.staging.plan, resolve_entry(context, arguments["path"])
    named_entries = set(_list_if_named_by_user(context, entry))
    selection = Selection(
        Selector({}, context.staging.categories), [entry], [], False, named_entries
    )
    matches: list[Entry] = []
    context.edit_plan(
        lambda planner: matches.extend(
            stage_selection_for_trash(context, planner, selection, _build_user_request_reason())
        ),
        named_entries,
    )
    return build_staging_result(
        context, previous_plan, matches, t("agent.to_trash", which=entry.path)
    )


def merge_directory(context: ToolContext, arguments: Arguments) -> ToolResult:
    previous_plan = context.staging.plan
    source = context.staging.path_resolver.require_directory(
        previous_plan, previous_plan.get_planned_path(resolve_entry(context, arguments["source"]))
    )
    should_flatten, destination = "flatten" in arguments, arguments.get("destination")
    if not should_flatten and not destination:
        raise TidyError("agent.needs_argument", tool="merge_folder", key="destination")
    if destination and not should_flatten and "/" not in destination:
        sibling = previous_plan.find_planned_child(
            previous_plan.get_planned_parent(source) or source, destination, directories_only=True
        )
        destination = (
            previous_plan.get_planned_path(sibling)
            if sibling and sibling is not source
            else resolve_directory_path(context, destination)
        )
    description = build_message(
        "agent.flatten" if should_flatten else "agent.merge",
        source=source.path or ".",
        into=destination or ".",
    )

    def edit_draft(planner: Planner) -> None:
        draft = planner.draft
        target = (
            planner.paths.ensure_destination_directory(draft, destination)
            if destination
            else previous_plan.get_planned_parent(source)
        )
        (flatten_directory if should_flatten else merge_directories)(
            draft, source, target or source, ChangeReason(description), context.job
        )

    plan = context.edit_plan(edit_draft)
    moved = [
        entry
        for entry, requested_change in plan.requested_changes.items()
        if requested_change.action is Action.MOVE
        and requested_change is not previous_plan.requested_changes.get(entry)
    ]
    return build_staging_result(context, previous_plan, moved, str(description))


_REQUIRED_TEXT = Param(is_required=True)
TOOLS = [
    Tool(
        name="create_folder",
        description="",
        params={"path": _REQUIRED_TEXT},
        run=create_directory,
        effect=Effect.STAGE,
        content_access=ContentAccess.NONE,
        schema_rank=210,
        has_own_schema=True,
        minimal_schema=MinimalSchema("Make an empty folder"),
    ),
    Tool(
        name="move_file",
        description="Move one file or folder",
        params={"source": _REQUIRED_TEXT, "destination": _REQUIRED_TEXT},
        run=move_file,
        effect=Effect.STAGE,
        content_access=ContentAccess.NONE,
        schema_rank=240,
        has_own_schema=True,
        minimal_schema=MinimalSchema(),
    ),
    Tool(
        name="rename_file",
        description="Rename one file or folder",
        params={"path": _REQUIRED_TEXT, "new_name": _REQUIRED_TEXT},
        run=rename_file,
        effect=Effect.STAGE,
        content_access=ContentAccess.NONE,
        schema_rank=230,
        has_own_schema=True,
        minimal_schema=MinimalSchema(),
    ),
    Tool(
        name="delete_file",
        description="Trash one file or folder",
        params={"path": _REQUIRED_TEXT},
        run=delete_file,
        effect=Effect.STAGE,
        content_access=ContentAccess.CONDITIONAL,  # an earlier exemption may select by text
        schema_rank=220,
        has_own_schema=True,
        minimal_schema=MinimalSchema(),
    ),
    Tool(
        name="merge_folder",
        description="",
        params={"source": _REQUIRED_TEXT, "destination": Param(), "flatten": Param("switch")},
        run=merge_directory,
        effect=Effect.STAGE,
        content_access=ContentAccess.NONE,
        schema_rank=50,
    ),
]
