"""Formats the result of a staging tool for the user and, with a bounded length, for a model."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import islice

from tui.conversation import ToolResult
from tui.filesystem.entry import Entry
from tui.messages import TidyError, t
from tui.messages.text import escape_control_characters
from tui.plan.change import Action, Counts
from tui.plan.formatting import format_keep_reasons
from tui.plan.plan import Plan
from tui.tools.context import ToolContext

_MAX_LISTED_ITEMS = 8
_MAX_EXAMPLE_COUNT = 3
WITHHELD_RESULT = (
    "Handled locally. The result is private: the user sees it, you do not. Do not repeat."
)


def build_staging_result(
    context: ToolContext,
    previous_plan: Plan,
    entries: Sequence[Entry],
    description: str,
    note: str = "",
) -> ToolResult:
    """Report how the plan now treats `entries`. `description` restates the request."""
    plan = context.staging.plan
    changed = [entry for entry in entries if entry in plan.changes]
    context.state.last_selection = changed or list(entries)
    reasons = dict(plan.iter_kept_and_blocked_entries())
    keep_messages = [
        reasons[entry]
        for entry in entries
        if entry in reasons and entry.protection_reason != "ignored"
    ]
    reversal_note = (
        ""
        if plan.operation_spec.kind == "apply"
        else f" ({plan.operation_spec.kind} of operation {plan.operation_spec.target_number})"
    )
    destination_counts = _format_destination_counts(plan, changed)
    lines = [f"Staged {len(changed)}{reversal_note}, not yet applied: {destination_counts}."]
    lines.append(
        _format_example_changes(plan, changed)
        if context.is_model_call and not reversal_note
        else ""
    )
    conflicts = [
        e
        for e in plan.numbered_entries - previous_plan.numbered_entries
        if not plan.changes[e].reason.is_content_derived
    ]
    if conflicts:
        listed = ", ".join(
            escape_control_characters(plan.get_planned_name(entry)) for entry in conflicts[:3]
        )
        lines.append(f"{len(conflicts)} numbered as the name was taken, such as {listed}.")
    lines += [format_keep_reasons(keep_messages), *islice(plan.warnings.values(), 3)]
    # The plan itself lists an unevaluated entry, unless an earlier call staged a change for it.
    unlisted = [
        entry
        for entry in context.unevaluated_entries
        if (change := previous_plan.requested_changes.get(entry))
        and change is plan.requested_changes.get(entry)
    ]
    notes = [_describe_added_group_members(plan, changed), describe_unevaluated(unlisted), note]
    notes = list(filter(None, notes))
    lines += notes
    if not changed and any(
        entry.protection_reason not in ("", "ignored", "hidden") for entry in entries
    ):
        notes.append(t("agent.name_it"))
    text = "\n".join([t("agent.staged", what=description, n=len(changed)), *notes])
    return ToolResult(f"{description}  {len(changed):,}", text, " ".join(filter(None, lines)))


def describe_unevaluated(entries: Sequence[Entry]) -> str:
    paths = sorted(entry.path for entry in entries if not entry.protection_reason)
    listed = ", ".join(paths[:_MAX_EXAMPLE_COUNT]) + ", …" * (len(paths) > _MAX_EXAMPLE_COUNT)
    return t("agent.unevaluated", n=len(paths), paths=listed) if paths else ""


def _describe_added_group_members(plan: Plan, changed: Sequence[Entry]) -> str:
    """Describe the group members that were staged with the selected entries. Otherwise a request
    for 50 files would appear to stage 111.
    """
    members = {
        member
        for entry in changed
        if entry.file_group
        for member in entry.group_members
        if member in plan.changes and plan.changes[member].action == plan.changes[entry].action
    }
    if not members or not (added_members := members.difference(changed)):
        return ""
    extensions = sorted({entry.ext.upper() or entry.name for entry in added_members})
    return t(
        "agent.go_along",
        n=len(added_members),
        kinds=t("plan.comma").join(extensions[:_MAX_LISTED_ITEMS]),
    )


def build_error_result(error: TidyError) -> ToolResult:
    return ToolResult(str(error), str(error), f"Error: {error}", is_success=False)


def format_plan_for_model(plan: Plan) -> str:
    kind = "" if plan.operation_spec.kind == "apply" else f"{plan.operation_spec.kind}, "
    return f"{kind}not yet applied: {_format_destination_counts(plan, list(plan.changes))}"


def _format_destination_counts(plan: Plan, changed: Sequence[Entry]) -> str:
    changes = [change for entry in changed if (change := plan.changes.get(entry))]
    counts = Counter("folders to remove" for change in changes if change.action is Action.RMDIR)
    changes = [change for change in changes if change.action in (Action.MOVE, Action.TRASH)]
    for (parent, private), count in Counter(
        (c.parent, c.reason.is_content_derived) for c in changes
    ).items():
        if parent is None:
            counts["trash"] += count
        else:
            label = f"{path}/" if (path := plan.get_planned_path(parent)) else "top level"
            counts["named from contents" if private else label] += count
    listed = [
        f"{escape_control_characters(label)} {count}"
        for label, count in counts.most_common(_MAX_LISTED_ITEMS)
    ]
    overflow_note = (
        [f"{len(counts) - _MAX_LISTED_ITEMS} more folders"]
        if len(counts) > _MAX_LISTED_ITEMS
        else []
    )
    return ", ".join(listed + overflow_note) or "nothing"


def _format_example_changes(plan: Plan, changed: Sequence[Entry]) -> str:
    """List a few changes, because counts would not show a model that a name or path is wrong."""
    changes = ((entry, plan.changes.get(entry)) for entry in changed if not entry.protection_reason)
    lines = (
        f"{entry.path} -> {plan.get_planned_path(entry)}"
        if change.action is Action.MOVE
        else entry.path
        for entry, change in changes
        if change and not change.reason.is_content_derived
    )
    listed = "; ".join(map(escape_control_characters, islice(lines, _MAX_EXAMPLE_COUNT)))
    return f"Such as: {listed}." if listed else ""


def format_outcome_for_model(plan: Plan, counts: Counts, failed: Mapping[Entry, str]) -> str:
    counts_text = (
        ", ".join(f"{n} {name}" for name, n in counts._asdict().items() if n) or "no changes"
    )
    visible_failures = (
        (entry, reason) for entry, reason in failed.items() if entry.protection_reason != "ignored"
    )
    listed = "; ".join(
        f"{escape_control_characters(entry.path)}: {reason}"
        for entry, reason in islice(visible_failures, _MAX_LISTED_ITEMS)
    )
    failures = f" {len(failed)} failed: {listed}." if failed else ""
    return (
        f"The user approved the plan ({plan.operation_spec.kind}). Result: {counts_text}.{failures}"
    )
