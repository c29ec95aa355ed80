"""Selects what a request or a rule trashes, and stages it around the user's exceptions."""

from collections.abc import Collection, Sequence

from tui.filesystem.entry import DIRECTORY, Entry
from tui.filesystem.file_groups import find_primary_files, is_secondary_part_of_multipart_file
from tui.filesystem.protection import is_directory_metadata
from tui.messages import build_message
from tui.plan.change import Action, ChangeReason, KeepReason
from tui.plan.dependants import expand_multipart_files, find_dependants, is_orphaned
from tui.plan.draft import Draft
from tui.plan.paths import PathResolver
from tui.plan.plan import Plan
from tui.rules.context import EvaluationContext
from tui.rules.selector import Selector


def filter_trash_candidates(
    selector: Selector,
    candidates: list[Entry],
    plan: Plan,
    paths: PathResolver,
    evaluation: EvaluationContext,
) -> tuple[list[Entry], set[Entry]]:
    """Return the `candidates` that `selector` matches, and the files that it excepts by type.

    Such an exception covers a file and its dependants. Any other covers the whole file group.
    """
    if selector.selects_documents:
        candidates = _exclude_unreadable_matches(selector, candidates, plan, paths, evaluation)
    type_exceptions = [e for e in selector.exceptions if e.selects_only_by_type]
    if not type_exceptions or not any(entry.file_group for entry in candidates):
        return selector.filter_entries(candidates, plan, paths, evaluation), set()
    other_tables = [e.table for e in selector.exceptions if e not in type_exceptions]
    base_selector = Selector(selector.table | {"unless": other_tables}, evaluation.categories)
    matches = base_selector.filter_entries(candidates, plan, paths, evaluation)
    members = list(dict.fromkeys(member for entry in matches for member in entry.group_members))
    excepted = expand_multipart_files(
        entry
        for exception in type_exceptions
        for entry in exception.filter_entries(members, plan, paths, evaluation)
    )
    return exclude_entries_and_dependants(matches, excepted), excepted


def _exclude_unreadable_matches(
    selector: Selector,
    candidates: list[Entry],
    plan: Plan,
    paths: PathResolver,
    evaluation: EvaluationContext,
) -> list[Entry]:
    """Report and drop the unreadable `candidates` that match, which they do by name alone."""
    with evaluation.collect_unreadable_unreported():
        matches = selector.filter_entries(candidates, plan, paths, evaluation)
    documents = evaluation.read_documents([e for e in matches if not e.protection_reason])
    reasons = {entry: d.unreadable for entry, d in documents.items() if d.unreadable}
    evaluation.unreadable |= reasons
    return [entry for entry in candidates if entry not in reasons]


def exclude_entries_and_dependants(
    matches: Sequence[Entry], excepted: Collection[Entry]
) -> list[Entry]:
    """Remove `excepted` from `matches`. A match that is excepted retains its dependants."""
    dependants = {d for e in matches if e.file_group and e in excepted for d in find_dependants(e)}
    return [entry for entry in matches if entry not in excepted and entry not in dependants]


def exclude_sidecars_of_kept_files(selector: Selector, matches: Sequence[Entry]) -> list[Entry]:
    """Drop a sidecar that matches only by age, size, category or text if its primary is kept."""
    if not selector.has_condition:
        return list(matches)
    matched = set(matches)
    selects_by_name = any(condition.selects_member for condition in selector.conditions)
    return [
        entry
        for entry in matches
        if not entry.file_group
        or entry.protection_reason
        or (selects_by_name and not is_secondary_part_of_multipart_file(entry))
        or not find_primary_files(entry)
        or is_orphaned(entry, matched.__contains__)
    ]


def stage_trash(draft: Draft, entries: Sequence[Entry], reason: ChangeReason) -> list[Entry]:
    """Stage `entries` for the trash, and return them with each directory that contains an
    exempt entry replaced by its children."""
    exempt = (
        {entry for entry in entries if draft.is_exempt_from_trash(entry)}
        if draft.exempt_entries
        else set()
    )
    for entry in exempt:
        draft.keep_reasons.setdefault(entry, KeepReason(build_message("agent.left_as_asked")))
    targets = exclude_entries_and_dependants(entries, exempt) if exempt else entries
    result, trashed = list(exempt), set[Entry]()
    # Stage primaries first. A dependant then needs no change, and is kept if its primary is
    # unstaged.
    for entry in sorted(
        targets, key=lambda entry: bool(entry.file_group and find_primary_files(entry))
    ):
        if entry.kind is DIRECTORY and entry in draft.exempt_entries and entry.is_on_disk:
            result += _stage_children_for_trash(draft, entry, reason)
            continue
        result.append(entry)
        is_implied = entry.file_group and is_orphaned(entry, trashed.__contains__)
        if is_implied and draft.is_staged_for_trash(entry):
            continue
        if draft.stage_trash(entry, reason):
            trashed.add(entry)
    return result


def unstage_trash_of_exempt_entries(draft: Draft, entries: Collection[Entry]) -> None:
    """Remove `entries`, which `draft.exemptions` covers, from the staged trash changes."""
    for entry in entries:
        draft.cancel_trash(entry)
    directories = dict.fromkeys(a for entry in entries for a in reversed(entry.get_ancestors()))
    for directory in directories:
        if (change := draft.requested_changes.get(directory)) and change.action is Action.TRASH:
            draft.cancel_trash(directory)
            _stage_children_for_trash(draft, directory, change.reason)


def _stage_children_for_trash(draft: Draft, directory: Entry, reason: ChangeReason) -> list[Entry]:
    """Stage the children of `directory` for the trash. A project or a bundle is kept whole."""
    if not draft.snapshot.is_traversable(directory) or draft.is_exempt_from_trash(directory):
        draft.keep_reasons[directory] = KeepReason(
            build_message("plan.holds_held", why=build_message("agent.left_as_asked"))
        )
        return [directory]
    children = [
        child
        for child in draft.snapshot.get_children(directory)
        if not is_directory_metadata(child) and not draft.find_change_owner(child)
    ]
    return stage_trash(draft, children, reason)
