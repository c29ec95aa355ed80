"""Stages a selection for the trash, subject to the exceptions of this call and of earlier ones."""

from tui.filesystem.entry import DIRECTORY, Entry
from tui.filesystem.file_groups import find_primary_files
from tui.messages import NO_MESSAGE, build_message
from tui.plan.change import ChangeReason, Exemption, KeepReason
from tui.plan.dependants import expand_multipart_files
from tui.rules.planner import Planner
from tui.rules.selector import Selector
from tui.rules.trashing import (
    exclude_sidecars_of_kept_files,
    stage_trash,
    unstage_trash_of_exempt_entries,
)
from tui.tools.context import ToolContext
from tui.tools.selection import Selection


def stage_selection_for_trash(
    context: ToolContext, planner: Planner, selection: Selection, reason: ChangeReason
) -> list[Entry]:
    """Stage `selection` for the trash, and return its entries, including those that are kept."""
    draft, evaluation = planner.draft, planner.evaluation
    matches, excepted = selection.find_trash_matches_and_exceptions(context, evaluation)
    targets = matches
    if selection.files is None:
        targets = exclude_sidecars_of_kept_files(selection.selector, matches)
    required_dependants = [
        entry for entry in set(matches).difference(targets) if not draft.is_staged_for_trash(entry)
    ]
    for entry in required_dependants:
        primary = find_primary_files(entry)[0]
        draft.keep_reasons.setdefault(
            entry, KeepReason(build_message("rules.belongs_with", name=primary.ext.upper()))
        )
    if draft.exemptions or selection.selector.exceptions:
        directories = [m for entry in targets for m in entry.group_members if m.kind is DIRECTORY]
        contents = [
            e
            for parent in directories
            for e in draft.snapshot.iter_descendants(parent, context.job)
        ]
        if contents and (unless := selection.selector.table.get("unless")):
            selector = Selector(
                {"unless": unless},
                evaluation.categories,
                uses_issue_date=selection.selector.uses_issue_date,
            )
            deletable = selector.filter_entries(
                contents, draft.base_plan, planner.paths, evaluation
            )
            excepted |= set(contents).difference(deletable)
        _extend_or_override_exemptions(context, planner, selection, targets, contents)
    if excepted:
        draft.set_exemptions([*draft.exemptions, Exemption(frozenset(excepted), context.request)])
    return stage_trash(draft, targets, reason) + required_dependants


def add_trash_exemption(
    context: ToolContext, planner: Planner, selection: Selection, entries: list[Entry]
) -> None:
    """Protect `entries`, which `selection` matched, from staged and future trash changes."""
    covered = expand_multipart_files(entries)
    is_reusable = selection.is_rule_compatible and not selection.is_empty
    exemption = Exemption(
        frozenset(covered),
        context.request,
        NO_MESSAGE if selection.is_empty else selection.build_description(),
        selection.selector.table if is_reusable else None,
    )
    planner.draft.set_exemptions([*planner.draft.exemptions, exemption])
    unstage_trash_of_exempt_entries(planner.draft, covered)


def _extend_or_override_exemptions(
    context: ToolContext,
    planner: Planner,
    selection: Selection,
    targets: list[Entry],
    contents: list[Entry],
) -> None:
    """Extend each exemption to the newly affected files, except those that `selection` overrides.

    Only a later message overrides an exemption: by naming the file, or by repeating its selection.
    """
    draft, plan, updated = planner.draft, planner.draft.base_plan, []
    affected = list(
        dict.fromkeys([*(m for entry in targets for m in entry.group_members), *contents])
    )
    for exemption in draft.exemptions:
        entries = set(exemption.entries)
        if exemption.selector_table is not None:
            selector = Selector(exemption.selector_table, context.staging.categories)
            is_in_scope = selector.build_scope_predicate(plan, include_descendants=True)
            candidates = [e for e in affected if not selector.directories or is_in_scope(e.parent)]
            with planner.evaluation.collect_and_report_unreadable() as unknown_entries:
                entries.update(
                    selector.filter_entries(candidates, plan, planner.paths, planner.evaluation)
                )
            entries.update(unknown_entries)
        if exemption.request != context.request:
            if not exemption.description:
                entries.difference_update(affected)
            elif (
                selection.files is not None
                or exemption.description == selection.build_description()
            ):
                entries.difference_update(targets)
                draft.exemption_overrides.update(targets)
        updated.append(exemption._replace(entries=frozenset(entries)))
    draft.set_exemptions(updated)
