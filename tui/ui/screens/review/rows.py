"""Formatting of Review's rows, and of the details of the row under the cursor."""

from collections.abc import Mapping, Set

from tui.filesystem.entry import DIRECTORY, Entry, join_path
from tui.filesystem.names import is_in_trash
from tui.messages import t
from tui.messages.text import format_size
from tui.plan.change import Action
from tui.plan.plan import Plan
from tui.ui.rendering.text import (
    Line,
    clip_line,
    highlight_difference,
    highlight_path_difference,
    justify_line,
    measure_width,
    truncate_and_pad,
    truncate_middle,
    truncate_pair,
    wrap_text,
)
from tui.ui.screens.review.groups import ChangeGroup, MissingRow, ReviewRow

_MIN_REASON_CELLS = 16  # a reason clipped to fewer cells is unreadable


def format_path_hiding_trash_layout(path: str) -> str:
    """Return `path` for display, hiding the internal layout of the trash directory."""
    if not is_in_trash(path):
        return path
    return t("review.in_trash", name=path.rpartition("/")[2])


def get_destination_path(plan: Plan, entry: Entry) -> str:
    """Return the path that `entry` moves to, or would move to if it were not skipped."""
    change = plan.requested_changes.get(entry)
    if entry in plan.changes or not (change and change.parent):
        return plan.get_planned_path(entry)
    return join_path(plan.get_planned_path(change.parent), change.name)


def format_group_row(group: ChangeGroup, is_collapsed: bool, width: int) -> Line:
    total = group.total_count
    checkbox = "[ ]" if group.skipped_count == total else "[-]" if group.skipped_count else "[x]"
    if group.kind is Action.MOVE:
        title, style = f"{group.path}/" if group.path else t("review.top"), "accent bold"
    else:
        title = t(f"review.group_{group.kind}")
        style = "bad bold" if group.kind in (Action.TRASH, "blocked") else "bold"
    count = (
        t("review.n_of", n=total - group.skipped_count, total=total)
        if group.skipped_count
        else f"{total:,}"
    )
    left = [
        ("▸ " if is_collapsed else "▾ ", "dim"),
        (f"{checkbox} " if group.is_skippable else "", ""),
        (truncate_middle(title, width // 2), style),
        (f"  {count}", ""),
        (f"  {group.reason}", "dim"),
    ]
    return justify_line(
        left, [(f"! {group.problem_count:,}" if group.problem_count else "", "warn")], width
    )


def format_missing_row(row: MissingRow, width: int) -> Line:
    return justify_line(
        [("    " + truncate_middle(row.path, width // 2), "")], [(f"! {row.reason}", "warn")], width
    )


def format_entry_row(
    plan: Plan,
    skipped: Set[Entry],
    group_reasons: Set[str],
    trash_sizes: Mapping[Entry, int],
    entry: Entry,
    width: int,
) -> Line:
    """Format the row of `entry`, omitting its reason if that is in `group_reasons`."""
    change, is_skipped = plan.requested_changes.get(entry), entry in skipped
    checkbox = "" if not change or entry in plan.block_reasons else "[ ] " if is_skipped else "[x] "
    left: Line = [(f"    {checkbox}", "dim" if is_skipped else "")]
    old = (
        format_path_hiding_trash_layout(entry.path)
        if entry.is_on_disk
        else get_destination_path(plan, entry)
    )
    old += "/" * (entry.kind is DIRECTORY)
    other_members = [(_format_group_member_suffixes(plan, entry) if checkbox else "", "dim")]
    note = _format_problem_or_reason(plan, entry, group_reasons)
    if entry in trash_sizes:
        # The size is always shown. A reason is clipped to make room for the name; a warning is not.
        size = [(truncate_and_pad(format_size(trash_sizes[entry]), 8, align_right=True), "")]
        spare_width = width - measure_width([*left, (old, ""), *other_members, *size]) - 3
        note_width = width // 2 if _describe_problem(plan, entry) else min(spare_width, width // 2)
        right = [*(clip_line(note, note_width) if note_width >= _MIN_REASON_CELLS else []), *size]
    else:
        own_size = "" if entry.kind is DIRECTORY else format_size(entry.size)
        right = clip_line(note or [(own_size, "dim")], width // 2)
    available_width = width - measure_width(left) - measure_width(right) - 2
    name = plan.changes.get(entry, change).name if change else entry.name
    if name != entry.name and entry.is_on_disk:
        old, name = truncate_pair(old, name, available_width - 3)
        left += [(old, ""), (" → ", "dim"), *highlight_difference(entry.name, name, "accent bold")]
    else:
        left.append((truncate_middle(old, available_width - 1), ""))
    left += other_members
    return justify_line([(text, "dim") for text, _ in left] if is_skipped else left, right, width)


def _format_group_member_suffixes(plan: Plan, entry: Entry) -> str:
    """Return the suffixes of the other file group members that the change to `entry` covers."""
    other_members = [
        member for member in plan.get_entries_sharing_change(entry) if member is not entry
    ]
    if not entry.file_group or not other_members:
        return ""
    suffixes = [member.name[entry.file_group.stem_length :] for member in other_members[:3]]
    return f"  + {' '.join(suffixes)}" + " …" * (len(other_members) > 3)


def _format_problem_or_reason(plan: Plan, entry: Entry, group_reasons: Set[str]) -> Line:
    if problem := _describe_problem(plan, entry):
        return [(f"! {problem}", "warn")]
    if entry not in plan.requested_changes and (keep_reason := plan.keep_reasons.get(entry)):
        return [
            (
                f"{keep_reason.suggested_directories[0]}?"
                if keep_reason.suggested_directories
                else keep_reason.text,
                "dim",
            )
        ]
    if (change := plan.requested_changes.get(entry)) and change.reason.text not in group_reasons:
        return [(change.reason.text, "dim")]
    return []


def _describe_problem(plan: Plan, entry: Entry) -> str:
    warnings = (plan.warnings.get(member, "") for member in entry.group_members)
    conflict_text = t("review.name_taken") if entry in plan.numbered_entries else ""
    return str(plan.block_reasons.get(entry) or next(filter(None, warnings), conflict_text))


def format_row_detail(plan: Plan, row: ReviewRow | None, width: int) -> list[Line]:
    """Return exactly three lines, so that the height of the list stays constant."""
    lines: list[Line] = []
    available_width = width - 6
    if isinstance(row, ChangeGroup):
        lines = wrap_text(t(f"review.about_{row.kind}"), width, "dim")[:3]
    elif isinstance(row, MissingRow):
        lines = [
            _format_detail_line("from", [(truncate_middle(row.path, available_width), "")]),
            _format_detail_line("why", [(row.reason, "warn")]),
        ]
    elif row and row not in plan.requested_changes:
        keep_reason = plan.keep_reasons.get(row)
        guesses = [
            span
            for number, guess in enumerate(
                keep_reason.suggested_directories[:3] if keep_reason else (), 1
            )
            for span in ((f"{number} ", "accent bold"), (f"{guess}/   ", ""))
        ]
        lines = [
            _format_detail_line("from", [(truncate_middle(row.path, available_width), "")]),
            _format_detail_line("to", guesses or [(t("review.move_anyway"), "dim")]),
            _format_detail_line("why", [(keep_reason.text if keep_reason else "", "")]),
        ]
    elif row:
        change = plan.changes.get(row, plan.requested_changes[row])
        old, new = (
            truncate_middle(format_path_hiding_trash_layout(row.path), available_width),
            truncate_middle(get_destination_path(plan, row), available_width),
        )
        destination_spans = highlight_path_difference(old, new, "accent bold")
        if not change.parent:
            destination_spans = [(t(f"review.{change.action}"), "bad")]
        source_spans = [(old, "") if row.is_on_disk else (t("review.mkdir"), "good")]
        reason_spans = [
            (change.reason.text, ""),
            (f"  {_describe_problem(plan, row)}".rstrip(), "warn"),
        ]
        lines = [
            _format_detail_line("from", source_spans),
            _format_detail_line("to", destination_spans),
            _format_detail_line("why", reason_spans),
        ]
    return lines + [[]] * (3 - len(lines))


def _format_detail_line(label: str, spans: Line) -> Line:
    return [(truncate_and_pad(t(f"screen.fact_{label}"), 6), "dim"), *spans]
