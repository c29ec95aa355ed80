"""Tools that sort and rename files by their contents. The analysis is imported on demand."""

from collections import Counter

from tui.content.metadata import DOCUMENT_CHARS
from tui.conversation import ToolResult
from tui.filesystem import names
from tui.filesystem.entry import FILE, Entry
from tui.filesystem.file_groups import pick_one_entry_per_file_group
from tui.messages import NO_MESSAGE, TidyError, t
from tui.plan.change import ChangeReason, KeepReason
from tui.rules.placement import replace_stem
from tui.rules.planner import Planner
from tui.tools.context import ToolContext
from tui.tools.definition import Arguments, ContentAccess, Effect, Param, Tool
from tui.tools.results import build_staging_result
from tui.tools.selection import FILTER_PARAMS, describe_no_match, parse_selection
from tui.tools.semantic.staging import (
    build_sort_result,
    exclude_user_decided_entries,
    filter_unprotected_files,
    select_entries_to_sort,
    stage_assignments,
)


def sort_files_by_example(context: ToolContext, arguments: Arguments) -> ToolResult:
    from tui.tools.semantic.sorting import (
        list_destination_directories,
        predict_directories_by_example,
    )

    staging, previous_plan, selection = (
        context.staging,
        context.staging.plan,
        parse_selection(context, arguments),
    )
    entries = select_entries_to_sort(
        context,
        selection,
        lambda e: staging.predicted_directories.get(e) is previous_plan.get_planned_parent(e),
    )
    selector = selection.selector
    if selector.is_recursive and not (selector.directories or selector.has_condition):
        # If every file were a candidate, no training examples would remain.
        entries = [entry for entry in entries if entry.parent is staging.snapshot.root]
    readable_entries = filter_unprotected_files(entries, selection)
    directories = (
        list_destination_directories(context, include_external_roots=True)
        if readable_entries
        else {}
    )
    if selector.directories:  # exclude the source directories from the training set
        source_directories = {entry.parent for entry in readable_entries}
        directories = {
            path: directory
            for path, directory in directories.items()
            if directory not in source_directories
        }
    placements = (
        predict_directories_by_example(context, readable_entries, directories)
        if readable_entries
        else {}
    )
    stage_assignments(context, selection, entries, placements, directories)
    staging.predicted_directories |= {
        e: directories.get(prediction.directory or "") for e, prediction in placements.items()
    }
    return build_sort_result(
        context, previous_plan, selection, entries, placements, "meaning.filed"
    )


def group_files(context: ToolContext, arguments: Arguments) -> ToolResult:
    if not context.is_model_call:
        return _stage_groups(context, arguments)
    from tui.tools.privacy.content_access import is_plan_hidden_from_model, record_content_access
    from tui.tools.semantic.grouping_state import get_last_grouping

    has_private_plan = is_plan_hidden_from_model(context)
    try:
        return _stage_groups(context, arguments)
    finally:
        grouping = get_last_grouping(context)
        if has_private_plan:
            grouping.endpoint = ""  # the grouping now reflects the private plan
        # A stored grouping can derive from contents although this call read no file.
        if not grouping.is_derived_only_from_file_names(context.config.api.base_url):
            record_content_access(context)


def _stage_groups(context: ToolContext, arguments: Arguments) -> ToolResult:
    from tui.tools.semantic.grouping_state import get_last_grouping
    from tui.tools.semantic.sorting import merge_groups, predict_directories_by_topic

    previous_plan, selection, grouping = (
        context.staging.plan,
        parse_selection(context, arguments),
        get_last_grouping(context),
    )
    if arguments.get("limit") == 0:
        raise TidyError("meaning.bad_limit")

    def is_staged_by_grouping(entry: Entry) -> bool:
        return previous_plan.requested_changes.get(entry) == grouping.staged_changes.get(entry)

    if selection.is_empty and any(
        entry in previous_plan.requested_changes for entry in grouping.staged_changes
    ):
        grouping.update_directories_from_plan(previous_plan)
        selection = selection._replace(
            files=[entry for entry in grouping.assignments if entry.is_on_disk]
        )
        entries = exclude_user_decided_entries(
            previous_plan, selection.files or [], is_staged_by_grouping
        )
    else:
        entries, sources = (
            select_entries_to_sort(context, selection, is_staged_by_grouping),
            selection.selector.directories,
        )
        # Files from a single source directory are grouped inside it.
        grouping.set_parent(sources[0] if len(sources) == 1 else "")
    readable_entries = filter_unprotected_files(entries, selection)
    if "merge" in arguments:
        placements = merge_groups(context, arguments["merge"], arguments.get("into", ""))
    else:
        grouping.set_parent(arguments.get("into", grouping.parent_prefix))
        requested_labels, limit = arguments.get("folders", []), arguments.get("limit", 0)
        placements = (
            predict_directories_by_topic(context, readable_entries, requested_labels, limit)
            if readable_entries
            else {}
        )
    placements = {
        e: placements[e].copy_with_directory_prefix(grouping.parent_prefix)
        for e in readable_entries
        if e in placements
    }
    plan = stage_assignments(context, selection, entries, placements, {})
    grouping.staged_changes = {
        entry: plan.requested_changes[entry]
        for entry in placements
        if entry in plan.requested_changes
    }
    result = build_sort_result(
        context, previous_plan, selection, entries, placements, "meaning.grouped"
    )
    if (
        "folders" in arguments
        and not context.is_model_call
        and any(e not in plan.requested_changes for e in readable_entries)
    ):
        return result._replace(text=f"{result.text}\n{t('meaning.list_without_model')}")
    return result


def rename_from_contents(context: ToolContext, arguments: Arguments) -> ToolResult:
    from tui.analysis.classification.kind_matching import parse_directory_kinds
    from tui.analysis.classification.name_matching import matches_topic
    from tui.analysis.text.fields import NameTemplate
    from tui.analysis.text.titles import RENAMEABLE_CATEGORIES, is_generic_stem
    from tui.tools.semantic.naming import propose_descriptive_names, propose_template_names

    staging, previous_plan, selection = (
        context.staging,
        context.staging.plan,
        parse_selection(context, arguments),
    )
    pattern = NameTemplate(arguments["template"]) if "template" in arguments else None
    evaluation = staging.create_evaluation_context(context.job)
    candidates = pick_one_entry_per_file_group(selection.find_matches(context, evaluation))
    entries = candidates = [e for e in candidates if e.kind is FILE and previous_plan.will_exist(e)]
    if not pattern:
        entries = [
            e
            for e in candidates
            if is_generic_stem(names.split_extension(previous_plan.get_planned_name(e))[0])
        ]
        entries = [
            e
            for e in entries
            if staging.categories.classify_entry(e) in RENAMEABLE_CATEGORIES or not e.ext
        ]
    topic, readable_entries = arguments.get("about"), filter_unprotected_files(entries, selection)
    needs_text = bool(topic) or not pattern or pattern.needs_text
    contents_by_entry = dict(
        staging.reader.stream_contents(
            readable_entries, context.job, DOCUMENT_CHARS, with_ocr=needs_text
        )
    )
    contents = {entry: contents_by_entry[entry] for entry in readable_entries}
    if topic:
        kinds = parse_directory_kinds(topic, evaluation.kind_keywords)
        documents = evaluation.read_documents(readable_entries)
        contents = {
            e: content
            for e, content in contents.items()
            if documents[e].kind in kinds or matches_topic(topic, e.name, content.text)
        }
        entries = list(contents)
    if not entries:
        text = describe_no_match(context, selection) if not candidates else t("meaning.names_fine")
        text = t("agent.no_match", which=topic) if topic else text
        return ToolResult(text, text)
    proposed_names = (
        propose_template_names(context, evaluation, contents, pattern)
        if pattern
        else propose_descriptive_names(context, evaluation, contents)
    )

    def edit_draft(planner: Planner) -> None:
        draft = planner.draft
        for entry in entries:
            if entry not in proposed_names:
                # Rejected; records the keep reason.
                draft.stage_move(entry, None, None, ChangeReason(NO_MESSAGE))
            elif stem := proposed_names[entry].stem:
                draft.stage_move(
                    entry,
                    None,
                    replace_stem(entry, stem),
                    ChangeReason(proposed_names[entry].reason, is_content_derived=True),
                )
            else:
                draft.keep_reasons.setdefault(entry, KeepReason(proposed_names[entry].reason))

    context.edit_plan(edit_draft, selection.named_entries)
    renamed = [entry for entry, name in proposed_names.items() if name.stem]
    result = build_staging_result(
        context, previous_plan, renamed, t("meaning.named", which=selection.build_description())
    )
    reason_counts = Counter(name.reason for name in proposed_names.values() if not name.stem)
    notes = "".join(
        f" {count} not renamed: {reason}." for reason, count in reason_counts.most_common(3)
    )
    hint = f"\n{t('meaning.pattern_without_model')}" * bool(
        pattern and reason_counts and not context.is_model_call
    )
    return result._replace(text=result.text + hint, model_text=result.model_text + notes)


TOOLS = [
    Tool(
        name="file_by_example",
        description="into existing folders, if the user names none",
        params=FILTER_PARAMS,
        run=sort_files_by_example,
        effect=Effect.STAGE,
        content_access=ContentAccess.ALWAYS,
        advertised_params=(),
        schema_rank=90,
    ),
    Tool(
        name="group_files",
        description="by topic or project; again to revise",
        params={
            "folders": Param("texts", is_array=True),
            "limit": Param("number"),
            "merge": Param("texts", is_array=True),
            "into": Param(),
            **FILTER_PARAMS,
        },
        run=group_files,
        effect=Effect.STAGE,
        content_access=ContentAccess.CONDITIONAL,
        advertised_params=("folders", "limit", "merge", "into"),
        schema_rank=100,
    ),
    Tool(
        name="name_files",
        description="from contents, like {date}_{company}",
        params={"template": Param(), "about": Param(), **FILTER_PARAMS},
        run=rename_from_contents,
        effect=Effect.STAGE,
        content_access=ContentAccess.ALWAYS,
        advertised_params=("template", "about"),
        schema_rank=110,
    ),
]
