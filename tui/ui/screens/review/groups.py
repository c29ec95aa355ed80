"""The groups of Review's list: one for each destination, with the trash and the problems first."""

from collections.abc import Collection
from typing import Literal, NamedTuple

from tui.filesystem.entry import Entry
from tui.filesystem.names import normalize_filename, normalize_for_search
from tui.job import Job
from tui.messages import t
from tui.plan.change import Action
from tui.plan.formatting import count_files_and_bytes
from tui.plan.plan import Plan

type GroupKind = Action | Literal["blocked", "unsure", "kept"]
_GROUP_ORDER = (Action.TRASH, "blocked", Action.MOVE, Action.MKDIR, Action.RMDIR, "unsure", "kept")
# In a longer plan, large groups start collapsed, so that all groups are visible.
_MAX_EXPANDED_PLAN_CHANGES = 200


class MissingRow(NamedTuple):
    path: str
    reason: str


class ChangeGroup:
    def __init__(self, kind: GroupKind, directory: Entry | None, path: str, reason: str) -> None:
        self.kind = kind
        self.directory = directory
        self.path = path
        self.key = (kind, path or reason)
        self.entries: list[Entry] = []
        self.missing: list[MissingRow] = []
        self.visible_rows: list[Entry | MissingRow] = []  # the rows that match the filter
        self.reason = reason  # set if all rows have the same reason
        self.problem_count = 0
        self.total_count = 0  # counted in files, so the row of a file group counts as several
        self.skipped_count = 0  # how many of those files are skipped

    @property
    def is_skippable(self) -> bool:
        return isinstance(self.kind, Action)


ReviewRow = ChangeGroup | Entry | MissingRow


def count_files_with_group_members(plan: Plan, entries: Collection[Entry]) -> int:
    return sum(
        len(plan.get_entries_sharing_change(entry)) if entry.file_group else 1 for entry in entries
    )


def compute_trash_sizes(plan: Plan, groups: list[ChangeGroup], job: Job) -> dict[Entry, int]:
    """Return the size of each trash row, including its file group or directory contents."""
    return {
        entry: count_files_and_bytes(plan, plan.get_entries_sharing_change(entry), job)[1]
        for group in groups
        if group.kind is Action.TRASH
        for entry in group.entries
    }


def is_row_blocked_or_flagged(plan: Plan, row: ReviewRow) -> bool:
    if not isinstance(row, Entry):
        return isinstance(row, MissingRow)
    members = row.group_members if plan.operation_spec.kind == "apply" else (row,)
    return row in plan.block_reasons or any(
        m in plan.numbered_entries or m in plan.warnings for m in members
    )


def group_changes(plan: Plan) -> list[ChangeGroup]:
    groups: dict[tuple[GroupKind, Entry | None, str], ChangeGroup] = {}

    def get_group(kind: GroupKind, directory: Entry | None = None, reason: str = "") -> ChangeGroup:
        if (kind, directory, reason) not in groups:
            groups[kind, directory, reason] = ChangeGroup(
                kind, directory, plan.get_planned_path(directory) if directory else "", reason
            )
        return groups[kind, directory, reason]

    destinations = {change.parent for change in plan.requested_changes.values()}
    for entry, change in plan.requested_changes.items():
        action = plan.changes.get(entry, change).action
        if change.action is Action.TRASH and not plan.get_entries_sharing_change(entry):
            continue  # it is shown on the row of another member of its file group
        if entry in plan.block_reasons:
            get_group("blocked").entries.append(entry)
        elif action is Action.MOVE:
            get_group(Action.MOVE, change.parent).entries.append(entry)
        elif action is Action.RMDIR and entry not in plan.changes and not plan.skipped_entries:
            # It will not be empty, and no skipped row can be re-enabled to empty it.
            continue
        # A directory created only as a destination has no row: it depends on its files.
        elif action is not Action.MKDIR or not (
            change.reason.is_overridable or entry in destinations
        ):
            get_group(action).entries.append(entry)
    for entry, keep_reason in plan.keep_reasons.items():
        if entry not in plan.requested_changes and entry not in plan.changes:
            # A near miss needs attention, so it is listed apart from files with no prediction.
            group = (
                get_group("unsure", reason=keep_reason.text)
                if keep_reason.suggested_directories
                else get_group("kept")
            )
            group.entries.append(entry)
    if plan.missing_paths:
        get_group("blocked").missing = [
            MissingRow(path, str(reason)) for path, reason in plan.missing_paths.items()
        ]
    flagged = {*plan.numbered_entries, *plan.warnings}
    flagged |= {member for entry in flagged for member in entry.group_members}
    for group in groups.values():
        # Kept entries are counted by row, as in the chat: the request may not concern the other
        # members of a file group.
        entry_count = (
            count_files_with_group_members(plan, group.entries)
            if group.is_skippable
            else len(group.entries)
        )
        group.total_count = entry_count + len(group.missing)
        if flagged:
            group.entries.sort(key=lambda entry: entry not in flagged)
            group.problem_count = len(flagged.intersection(group.entries))
        if group.is_skippable:
            reasons = {plan.requested_changes[entry].reason.text for entry in group.entries}
            group.reason = reasons.pop() if len(reasons) == 1 else ""
            group.skipped_count = count_files_with_group_members(
                plan, plan.skipped_entries.intersection(group.entries)
            )
    outlier_reason = t("meaning.stranger")
    return sorted(
        groups.values(),
        key=lambda g: (
            _GROUP_ORDER.index(g.kind),
            not g.problem_count,
            normalize_filename(g.path),
            g.reason == outlier_reason,
        ),
    )


def filter_rows(group: ChangeGroup, plan: Plan, filter_text: str) -> list[Entry | MissingRow]:
    query = normalize_for_search(filter_text)
    if not query or query in normalize_for_search(group.path):
        return [*group.entries, *group.missing]
    return [
        *(
            e
            for e in group.entries
            if query in normalize_for_search(f"{e.path}\n{plan.get_planned_name(e)}")
        ),
        *(missing for missing in group.missing if query in normalize_for_search(missing.path)),
    ]


def is_collapsed_by_default(group: ChangeGroup, plan: Plan) -> bool:
    if group.kind == "kept":
        return len(group.entries) > 5
    return (
        group.kind is Action.MOVE
        and len(plan.requested_changes) > _MAX_EXPANDED_PLAN_CHANGES
        and len(group.entries) > 3
    )
