"""Builds the app messages that tell a model the status of the plan between turns."""

from tui.guardrails.tool_guard import has_content_derived_changes
from tui.guardrails.typed_paths import map_request_paths_to_locations
from tui.plan.plan import Plan
from tui.tools.context import ToolContext
from tui.tools.privacy.content_access import is_plan_hidden_from_model
from tui.tools.privacy.ignored_paths import is_reversal_with_ignored_paths
from tui.tools.privacy.redaction import record_content_derived_names, redact_text
from tui.tools.results import format_plan_for_model

_PLAN_CHANGED_NOTICE = "The plan changed outside this chat."
_UNSTAGED_NOTICE = "What this message says to leave is already unstaged."


class PlanStatusReporter:
    """Reports what has changed since the model's last reply."""

    def __init__(self) -> None:
        self._revision: int | None = None
        self._had_changes = False
        self._had_entries = False  # staged or kept, at the model's last reply

    def mark_plan_seen(self, plan: Plan) -> None:
        self._revision, self._had_changes = plan.revision, bool(plan)
        self._had_entries = bool(plan.requested_changes or plan.keep_reasons)

    def mark_plan_unseen(self) -> None:
        """Report the plan again, because the model's last turn was removed from its context."""
        self._revision, self._had_changes = -1, True

    def build_status_update(self, context: ToolContext, has_unstaged: bool) -> str:
        """Return the status text to send before the user's message. `has_unstaged` is True if the
        app has just unstaged changes that this message prohibits.
        """
        lines = []
        if context.has_directory:
            plan = context.staging.plan
            # Only a discard clears the flag: an empty plan would reveal that nothing matched.
            if self._had_entries or self._revision is None:
                context.state.plan_is_content_derived &= bool(
                    plan.requested_changes or plan.keep_reasons
                )
            has_changed = plan.revision != self._revision and (plan or self._had_changes)
            if has_changed:
                # A plan from another backend has an unknown origin, so it is treated as private.
                context.state.plan_is_content_derived |= (
                    self._revision is None or has_content_derived_changes(context, plan)
                )
                record_content_derived_names(context, plan)
            if is_plan_hidden_from_model(context):
                lines.append(_describe_plan(context))
            elif has_changed:
                notice = _UNSTAGED_NOTICE if has_unstaged else _PLAN_CHANGED_NOTICE
                lines.append(f"{notice} {_describe_plan(context)}")
            if marked := context.staging.marked_entries:
                lines.append(f'The user marked {len(marked)} rows: files=["@marked"].')
            lines += _describe_typed_paths(context)
        return " ".join(lines)


def describe_current_plan(context: ToolContext) -> str:
    """Return the plan status that replaces the messages dropped from the context window."""
    return _describe_plan(context) if context.has_directory else ""


def _describe_plan(context: ToolContext) -> str:
    if is_plan_hidden_from_model(context) or is_reversal_with_ignored_paths(
        context, context.staging.plan
    ):
        return "What is staged now is private."
    if not context.staging.plan:
        return "Nothing is staged now."
    return redact_text(f"Staged now ({format_plan_for_model(context.staging.plan)}).", context)


def _describe_typed_paths(context: ToolContext) -> list[str]:
    return [
        f"{typed_path} is {location}."
        if location
        else f"{typed_path} is outside the open folder: "
        f"to tidy it the user types /open {typed_path}, "
        "and to move files there adds it to [places] in /config."
        for typed_path, location in list(map_request_paths_to_locations(context).items())[:4]
    ]
