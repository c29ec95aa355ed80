"""Tools that act on every file that a selector matches, at a constant token cost."""

import os
from typing import Any

from tui.conversation import ToolResult
from tui.filesystem.entry import DIRECTORY, Entry, join_path
from tui.filesystem.file_groups import pick_one_entry_per_file_group
from tui.messages import Message, build_message, t
from tui.plan.change import Action, ChangeReason, KeepReason
from tui.plan.draft import Draft
from tui.rules.planner import Planner
from tui.rules.rule import Rule
from tui.tools.context import ToolContext
from tui.tools.definition import Arguments, ContentAccess, Effect, MinimalSchema, Param, Tool
from tui.tools.kind_offer import should_offer_sort_by_kind
from tui.tools.results import build_staging_result
from tui.tools.selection import (
    FILTER_PARAMS,
    describe_no_match,
    describe_subdirectory_matches,
    parse_selection,
)
from tui.tools.trash import add_trash_exemption, stage_selection_for_trash

_DIRECTORY_TEMPLATES = {
    "year": "{year}",
    "month": "{year}/{month}",
    "day": "{date}",
    "date": "{year}/{month}",
    "extension": "{ext}",
}
_SIZE_THRESHOLDS = (("huge", 10**9), ("large", 10**8), ("medium", 10**6), ("small", 0))


def _stage_action_on_selection(
    context: ToolContext, arguments: Arguments, action: dict[str, Any], message_key: str
) -> ToolResult:
    """Stage the call as an unnamed rule, built from its selector and `action`."""
    staging, previous_plan = context.staging, context.staging.plan
    selection = parse_selection(context, arguments, requires_filter=True)
    rule = Rule(selection.selector.table | action, staging.categories)
    selection = selection._replace(selector=rule.selector)  # a template can select the issue date
    matches: list[Entry] = []

    def edit_draft(planner: Planner) -> None:
        reason = ChangeReason(selection.build_description(), rule=rule)
        if rule.trash:
            matches.extend(stage_selection_for_trash(context, planner, selection, reason))
            return
        matches.extend(selection.find_matches(context, planner.evaluation))
        if selection.files is None:
            # An entry staged for the trash is recalled only if the call names it.
            matches[:] = filter(previous_plan.will_exist, matches)
        for entry in matches if selection.files else ():
            planner.draft.cancel_group_trash_affecting(entry)
        planner.stage_rule_move_or_rename(rule, matches, reason)

    plan = context.edit_plan(edit_draft, selection.named_entries)
    context.state.last_rule = rule.table if selection.is_rule_compatible else None
    if not matches:
        text = describe_no_match(context, selection)
        return ToolResult(text, text)
    target = join_path(action.get("to", ""), action.get("rename", "")).removesuffix("/")
    has_no_change = not any(entry in plan.changes for entry in matches)
    note = (
        describe_subdirectory_matches(context, selection, action.get("to", ""))
        if has_no_change
        else ""
    )
    return build_staging_result(
        context,
        previous_plan,
        matches,
        t(message_key, which=selection.build_description(), to=target),
        note,
    )


def move_files(context: ToolContext, arguments: Arguments) -> ToolResult:
    action: dict[str, Any] = {key: arguments[key] for key in ("to", "rename") if key in arguments}
    return _stage_action_on_selection(context, arguments, action, "agent.to_folder")


def delete_files(context: ToolContext, arguments: Arguments) -> ToolResult:
    return _stage_action_on_selection(context, arguments, {"trash": True}, "agent.to_trash")


def sort_files(context: ToolContext, arguments: Arguments) -> ToolResult:
    staging, previous_plan = context.staging, context.staging.plan
    sort_key = arguments.get("by", staging.config.tidy_by)
    by_kind = sort_key == "kind"
    selection = parse_selection(context, arguments, uses_issue_date=by_kind)
    directories = selection.selector.directories
    # Files from a single source directory are sorted inside it.
    parent_path = arguments.get("into", directories[0] if len(directories) == 1 else "")
    is_narrowed = (
        selection.files is not None or selection.selector.has_condition or bool(selection.limit)
    )
    matches: list[Entry] = []
    context.state.last_rule = None

    def edit_draft(planner: Planner) -> None:
        draft = planner.draft
        entries = selection.find_matches(context, planner.evaluation)
        matches.extend(entries if is_narrowed else planner.exclude_user_decided_entries(entries))
        reason = ChangeReason(build_message(f"agent.by_{sort_key}"), is_overridable=not is_narrowed)
        if sort_key in ("type", "kind") and parent_path in ("", "."):
            planner.run_rules_then_sort_by_category(
                staging.rules, None if selection.is_empty else matches, by_kind=by_kind
            )
        elif sort_key in ("type", "kind"):
            planner.sort_by_type(
                matches,
                planner.paths.ensure_destination_directory(draft, parent_path),
                by_kind=by_kind,
            )
        elif sort_key == "size":
            for entry in pick_one_entry_per_file_group(matches):
                size_class = next(
                    name for name, min_size in _SIZE_THRESHOLDS if entry.size >= min_size
                )
                directory = planner.paths.ensure_destination_directory(
                    draft, join_path(parent_path, t(f"agent.size_{size_class}"))
                )
                draft.stage_move(entry, directory, None, reason)
        else:
            target_template = join_path(
                parent_path.replace("{", "{{").replace("}", "}}"), _DIRECTORY_TEMPLATES[sort_key]
            )
            rule = Rule(selection.selector.table | {"to": target_template}, staging.categories)
            planner.stage_rule_move_or_rename(rule, matches, reason)
            context.state.last_rule = rule.table if selection.is_rule_compatible else None

    context.edit_plan(edit_draft, selection.named_entries)
    if not matches and not selection.is_empty:
        text = describe_no_match(context, selection)
        return ToolResult(text, text)
    description = (
        os.path.basename(staging.path) if selection.is_empty else selection.build_description()
    )
    return build_staging_result(
        context,
        previous_plan,
        matches,
        t("agent.sorted", which=description, how=t(f"agent.by_{sort_key}")),
        t("agent.offer_kind")
        if sort_key == "type" and should_offer_sort_by_kind(staging.plan)
        else "",
    )


def keep_files(context: ToolContext, arguments: Arguments) -> ToolResult:
    staging, previous_plan = context.staging, context.staging.plan
    selection = parse_selection(context, arguments, requires_filter=True)
    action_filter = arguments.get("only")
    if selection.is_empty and not action_filter:
        text = t("agent.discarded" if previous_plan else "agent.no_plan")
        if previous_plan or previous_plan.keep_reasons or previous_plan.exemptions:
            staging.discard_plan()
        return ToolResult(text, text)
    if action_filter and selection.is_empty and not previous_plan:
        return ToolResult(t(f"agent.none_to_{action_filter}"), t(f"agent.none_to_{action_filter}"))
    matches: list[Entry] = []
    unknown: dict[Entry, Message] = {}  # kept too, because they may match

    def edit_draft(planner: Planner) -> None:
        candidates = [
            entry
            for entry, staged_change in previous_plan.changes.items()
            if staged_change.action == (action_filter or staged_change.action)
        ]
        draft, affected = planner.draft, set(candidates)
        adds_exemption = (
            action_filter != Action.MOVE and previous_plan.operation_spec.kind == "apply"
        )
        if selection.files is not None and (adds_exemption or not action_filter):
            # Keeping a directory also unstages the moves out of it.
            candidates += selection.files
        elif adds_exemption and not selection.is_empty:
            trashed = [
                e for e in affected if e.kind is DIRECTORY and not previous_plan.will_exist(e)
            ]
            candidates += selection.selector.list_files_in_scope(
                previous_plan, staging.path_resolver, planner.evaluation, strict=True
            )
            candidates += [
                e
                for directory in trashed
                for e in draft.snapshot.iter_descendants(directory, context.job)
            ]
        matches.extend(
            selection.find_matches(context, planner.evaluation, list(dict.fromkeys(candidates)))
        )
        unknown.update(planner.evaluation.unreadable)
        matches.extend(unknown)
        named_entries = set(matches) if selection.files is not None else set()
        matches.extend(
            entry
            for entry in previous_plan.changes
            if named_entries
            and entry in affected
            and _is_source_or_target_inside(
                entry, previous_plan.get_planned_parent(entry), named_entries
            )
        )
        if adds_exemption:
            add_trash_exemption(context, planner, selection, [e for e in matches if e.is_on_disk])
        for entry in matches:
            if previous_plan.operation_spec.kind != "apply":
                draft.set_skipped([entry])
            elif not action_filter or entry in affected:
                reason = unknown.get(entry) or build_message("agent.left_as_asked")
                draft.unstage_entry(entry, KeepReason(reason, is_user_requested=True))
        if not action_filter and previous_plan.operation_spec.kind == "apply":
            _cancel_enclosing_moves(draft, matches)

    plan = context.edit_plan(edit_draft)
    context.state.last_selection = [entry for entry in matches if entry not in unknown]
    unstaged_count = sum(
        entry.is_on_disk for entry in previous_plan.changes.keys() - plan.changes.keys()
    )
    if action_filter and selection.is_empty:
        text = t(f"agent.none_to_{action_filter}")
    else:
        text = t(
            "agent.kept" if unstaged_count else "agent.kept_anyway",
            which=selection.build_description(),
            n=unstaged_count,
        )
    return ToolResult(text, text)


def _cancel_enclosing_moves(draft: Draft, entries: list[Entry]) -> None:
    """Unstage the move of each directory that contains one of `entries`, which would move too."""
    for directory in {ancestor for entry in entries for ancestor in entry.get_ancestors()}:
        change = draft.requested_changes.get(directory)
        if change and change.action is Action.MOVE and change.parent is not directory.parent:
            draft.unstage_entry(
                directory,
                KeepReason(build_message("plan.holds_held", why=Message("agent.left_as_asked"))),
            )


def _is_source_or_target_inside(
    entry: Entry, target: Entry | None, directories: set[Entry]
) -> bool:
    for ancestor in (entry.parent, target):
        while ancestor:
            if ancestor in directories:
                return True
            ancestor = ancestor.parent
    return False


TOOLS = [
    Tool(
        name="sort_files",
        description="Tidy the whole folder",
        params={
            "by": Param(choices=("type", "kind", *_DIRECTORY_TEMPLATES, "size")),
            "into": Param(),
            **FILTER_PARAMS,
        },
        run=sort_files,
        effect=Effect.STAGE,
        content_access=ContentAccess.CONDITIONAL,
        advertised_params=("by",),
        schema_rank=260,
        has_own_schema=True,
        minimal_schema=MinimalSchema("Tidy, clean up or organise the whole folder"),
    ),
    Tool(
        name="move_files",
        description="Move all that match",
        params={"to": Param(is_required=True), "rename": Param(), **FILTER_PARAMS},
        run=move_files,
        effect=Effect.STAGE,
        content_access=ContentAccess.CONDITIONAL,
        advertised_params=(
            "to",
            "extension",
            "category",
            "name_contains",
            "older_than",
            "larger_than",
            "in_folder",
            "files",
        ),
        schema_rank=250,
        has_own_schema=True,
        minimal_schema=MinimalSchema(
            "Move all files of one kind to a folder", ("to", "extension", "category")
        ),
    ),
    Tool(
        name="delete_files",
        description="trash all that match",
        params=FILTER_PARAMS,
        run=delete_files,
        effect=Effect.STAGE,
        content_access=ContentAccess.CONDITIONAL,
        advertised_params=("extension", "category"),
        schema_rank=10,
    ),
    Tool(
        name="keep_files",
        description="unstage those that match, or all",
        params={**FILTER_PARAMS, "only": Param(choices=(Action.TRASH, Action.MOVE))},
        run=keep_files,
        effect=Effect.STAGE,
        content_access=ContentAccess.CONDITIONAL,
        advertised_params=("all",),
        schema_rank=30,
        edits_reversal=True,
    ),
]
