"""Runs a model's tool calls, and decides which results the model may see.

Without consent, a call that reads file contents still runs, but only the user sees its result. The
same holds for every later call on the plan that it shaped, because a count or a missing path would
reveal as much; and, regardless of consent, for a staged reversal that involves an ignored path.
"""

import json
from contextlib import nullcontext

from tui.conversation import ToolResult
from tui.diagnostics import log_exception
from tui.guardrails.consent import authorize_app_data_call
from tui.guardrails.destination_checks import normalize_destination_arguments
from tui.guardrails.file_audit import audit_file_reads
from tui.guardrails.prohibitions import unstage_prohibited_changes
from tui.llm.encoding import truncate_text
from tui.messages import TidyError
from tui.plan.plan import Plan
from tui.tools.context import ToolContext
from tui.tools.definition import Arguments, ContentAccess, Tool
from tui.tools.privacy.content_access import is_plan_hidden_from_model, track_content_access
from tui.tools.privacy.ignored_paths import is_reversal_with_ignored_paths
from tui.tools.privacy.redaction import (
    record_content_derived_names,
    redact_directory_name,
    redact_text,
)
from tui.tools.results import WITHHELD_RESULT, build_error_result
from tui.tools.semantic.grouping_state import clear_last_grouping, get_last_grouping

MAX_RESULT_CHARS = 2400


class UndeclaredContentAccessError(Exception):
    """Logged when a tool that declares `ContentAccess.NONE` reads a file."""


def execute_guarded_tool(tool: Tool, context: ToolContext, arguments: Arguments) -> ToolResult:
    """Run `tool`, and withhold, or redact and truncate, the `model_text` of its result."""
    arguments_json = json.dumps(arguments, ensure_ascii=False)
    if tool.requires_directory and context.has_directory:
        result, is_private = _run_directory_tool_with_privacy(tool, context, arguments)
    else:
        is_requested = authorize_app_data_call(tool, context, arguments)
        result, has_read = _run_and_detect_content_reads(tool, context, arguments)
        is_private = not is_requested or (has_read and not context.can_send_contents)
    if is_private:
        context.user_notices.append(result.text or result.summary)
        return result._replace(model_text=WITHHELD_RESULT)
    if tool.is_shown_to_user or (
        not tool.adds_changes and redact_text(result.text, context, arguments_json) != result.text
    ):
        context.user_notices.append(result.text)
    model_text = redact_text(result.model_text or result.summary, context, arguments_json)
    return result._replace(model_text=truncate_text(model_text, MAX_RESULT_CHARS))


def _run_and_detect_content_reads(
    tool: Tool, context: ToolContext, arguments: Arguments
) -> tuple[ToolResult, bool]:
    """Return the result of `tool`, and whether it derives from file contents."""
    tracking = track_content_access(context, arguments) if context.has_directory else nullcontext()
    with tracking as reader, audit_file_reads(context) as audit:
        try:
            if tool.requires_directory and context.has_directory:
                arguments = normalize_destination_arguments(tool, context, arguments)
            result = tool.run_atomically(context, arguments)
            has_read = tool.content_access is ContentAccess.ALWAYS
        except TidyError as error:
            # An error raised before any read lets the model correct its arguments.
            result, has_read = build_error_result(error), False
    has_read |= audit.has_direct_read or bool(reader and reader.was_used)
    if has_read and tool.content_access is ContentAccess.NONE:
        log_exception(__name__, UndeclaredContentAccessError())
    return result, has_read


def _run_directory_tool_with_privacy(
    tool: Tool, context: ToolContext, arguments: Arguments
) -> tuple[ToolResult, bool]:
    """Return the result of `tool`, and whether it must be withheld from the model."""
    has_private_plan, roll_back_state = (
        is_plan_hidden_from_model(context),
        context.state.create_rollback_callback(),
    )
    is_read_only = tool.is_read_only(arguments)
    had_ignored_paths = is_reversal_with_ignored_paths(context, context.staging.plan)
    hides_plan = is_read_only and (has_private_plan or had_ignored_paths)
    is_private = True  # also if the tool raises or is cancelled
    if not (
        has_private_plan
        or context.can_send_contents
        or get_last_grouping(context).is_derived_only_from_file_names(context.config.api.base_url)
    ):
        clear_last_grouping(context)  # it would outlive the private plan that it belongs to
    try:
        call_context = context.copy_without_plan() if hides_plan else context
        previous_plan = call_context.staging.plan
        result, has_read = _run_and_detect_content_reads(tool, call_context, arguments)
        model_text = result.model_text or result.summary
        if result.is_success and call_context.staging.plan is not previous_plan:
            with track_content_access(call_context, arguments) as reader:
                if notice := unstage_prohibited_changes(call_context):
                    model_text += f"\nBut the app overruled you: {notice}"
            has_read |= reader.was_used
        is_content_derived = has_read or (has_private_plan and not is_read_only)
        # A tool that adds changes discards the reversal before it runs.
        has_ignored_paths = not (is_read_only or tool.adds_changes) and (
            had_ignored_paths or is_reversal_with_ignored_paths(context, context.staging.plan)
        )
        is_private = has_ignored_paths or (is_content_derived and not context.can_send_contents)
        if is_content_derived and not is_read_only:
            # Set even if nothing matched, because a plan that stayed public would reveal that.
            context.state.plan_is_content_derived = True
            record_content_derived_names(context, context.staging.plan)
    finally:
        if is_private:
            roll_back_state()
    if tool.has_directory_heading:
        arguments_json = json.dumps(arguments, ensure_ascii=False)
        model_text = redact_directory_name(model_text, context, arguments_json)
    if hides_plan:
        model_text = f"As on disk, without the staged plan:\n{model_text}"
    return result._replace(model_text=model_text), is_private


def has_content_derived_changes(context: ToolContext, plan: Plan) -> bool:
    reasons = {change.reason for change in plan.changes.values()}
    has_content_rule = any(rule.selector.reads_contents for rule in context.staging.rules)
    return any(
        r.is_content_derived or r.duplicate_of or (has_content_rule and r.is_overridable)
        for r in reasons
    )


def redact_outcome(context: ToolContext, plan: Plan, outcome: str) -> str:
    record_content_derived_names(context, plan)
    is_content_derived, context.state.plan_is_content_derived = (
        context.state.plan_is_content_derived or has_content_derived_changes(context, plan),
        False,
    )
    if (is_content_derived and not context.can_send_contents) or is_reversal_with_ignored_paths(
        context, plan
    ):
        return "The user approved the plan, and was shown the result."
    return truncate_text(redact_text(outcome, context), MAX_RESULT_CHARS)
