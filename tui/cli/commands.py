"""One-shot commands."""

from argparse import Namespace
from datetime import datetime

from tui.cli.apply import apply_plan_and_print_report
from tui.cli.output import CommandOutput
from tui.history import queries as history_queries
from tui.job import Job
from tui.messages import BusyError, UsageError, t
from tui.messages.text import format_size
from tui.plan.formatting import (
    format_counts,
    format_keep_reasons,
    format_plan_status,
    format_plan_summary,
)
from tui.tools.kind_offer import should_offer_sort_by_kind
from tui.workspace import Workspace


def require_safe_auto_approval(workspace: Workspace, auto_approve: bool) -> None:
    """Raise UsageError if `auto_approve` is set and `--yes` is unsafe in this directory."""
    if auto_approve and (warning := workspace.staging.get_home_or_project_warning()):
        raise UsageError("cli.yes_refused", why=warning)


def run_plan_command(workspace: Workspace, output: CommandOutput, arguments: Namespace) -> int:
    """Stage and print the requested plan, apply it with `--yes`, and return the exit status."""
    is_understood, request = True, ""
    if arguments.say:
        from tui.cli.turn_output import run_requests

        is_understood = run_requests(workspace, output, arguments.say)
        if not workspace.has_directory:
            output.clear_status_and_emit_json()
            return int(not is_understood)
    elif arguments.tidy:
        require_safe_auto_approval(workspace, arguments.yes)
        _require_no_interrupted_operation(workspace)
        request = "--tidy"
        by_kind = (arguments.by or workspace.config.tidy_by) == "kind"
        request += " --by kind" * by_kind
        plan = workspace.staging.stage_tidy(Job(output.show_progress), by_kind=by_kind)
        if not (arguments.yes and plan):
            output.print_message(workspace.staging.get_home_or_project_warning())
            output.print_message(format_plan_status(plan, Job()))
            if not by_kind and should_offer_sort_by_kind(plan):
                output.print_message(t("cli.offer_kind"))
    elif not _stage_undo_redo_or_recovery(workspace, output, arguments):
        output.clear_status_and_emit_json()
        return 0
    plan = workspace.staging.plan
    if plan:
        _require_no_interrupted_operation(workspace)
    if not (arguments.yes and plan and is_understood):
        output.print_plan(plan)
        if plan and not output.as_json:
            output.print_message(t("cli.not_applied" if arguments.yes else "cli.add_yes"))
        output.clear_status_and_emit_json(plan)
        return int(not is_understood or bool(plan.missing_paths and not plan))
    # Reversals are safe in any directory, and must be possible without the TUI.
    require_safe_auto_approval(workspace, plan.operation_spec.kind == "apply")
    if arguments.say:
        output.print_plan(plan)
    result = apply_plan_and_print_report(workspace, output, plan.revision, request)
    if arguments.tidy:
        output.print_message(
            format_keep_reasons(reason for _, reason in plan.iter_kept_and_blocked_entries())
        )
    output.clear_status_and_emit_json(plan, result)
    return int(bool(result.failures or result.unattempted_entries or plan.missing_paths))


def _require_no_interrupted_operation(workspace: Workspace) -> None:
    staging = workspace.staging
    if staging.plan.operation_spec.kind not in ("finish", "rollback") and (
        interrupted_operation := staging.find_interrupted_operation()
    ):
        raise BusyError("disk.interrupted", n=interrupted_operation.number)


def _stage_undo_redo_or_recovery(
    workspace: Workspace, output: CommandOutput, arguments: Namespace
) -> bool:
    staging, job = workspace.staging, Job(output.show_progress)
    if arguments.recover:
        plan, empty_message_key = (
            staging.stage_recovery(arguments.recover, job),
            "history.nothing_to_recover",
        )
    elif arguments.redo:
        plan, empty_message_key = staging.stage_redo(job), "history.nothing_to_redo"
    else:
        operation_number = None if arguments.undo < 0 else arguments.undo
        plan, empty_message_key = (
            staging.stage_undo(operation_number, None, job),
            "history.nothing_to_undo",
        )
    if plan is None:
        output.print_message(t(empty_message_key))
        return False
    description = t(
        f"history.reason_{plan.operation_spec.kind}", n=plan.operation_spec.target_number
    )
    output.print_message(f"{description}: {format_plan_summary(plan)}")
    return True


def run_clear_cache_command(output: CommandOutput) -> int:
    from tui.content.cache_files import clear_cache

    output.print_message(t("insight.cache_cleared", size=format_size(clear_cache())))
    output.clear_status_and_emit_json()
    return 0


def print_history(workspace: Workspace, output: CommandOutput, name_query: str = "") -> int:
    journal = workspace.staging.journal
    if name_query:
        locations = history_queries.find_file_locations(
            journal, name_query, Job(output.show_progress)
        )
        lines = [location.text for location in locations]
        output.print_message("\n".join(lines) or t("agent.never_moved", name=name_query))
        output.clear_status_and_emit_json(
            found=[
                {"from": h.original_path, "to": h.current_path, "number": h.number}
                for h in locations
            ]
        )
        return 0
    operations = journal.list_operations()
    states = history_queries.compute_display_states(operations)
    if (
        open_operation := history_queries.find_unfinished_operation(operations)
    ) and not workspace.staging.find_interrupted_operation():
        states[open_operation.number] = "running"
    lines, records = [], []
    for operation in reversed(operations):
        state = states[operation.number]
        start_time = datetime.fromtimestamp(operation.time)
        suffix = "" if state == "done" else f"  [{t(f'history.state_{state}')}]"
        request = " ".join(operation.request.split())
        counts = format_counts(operation.counts, is_applied=operation.state != "open")
        lines.append(
            f"{operation.number:>4}  {start_time:%Y-%m-%d %H:%M}  {request}  ({counts}){suffix}"
        )
        iso_time = start_time.astimezone().isoformat(timespec="seconds")
        records.append(
            {
                "number": operation.number,
                "time": iso_time,
                "request": operation.request,
                "state": state,
            }
            | operation.counts._asdict()
        )
    output.print_message("\n".join(lines) or t("history.empty"))
    output.clear_status_and_emit_json(operations=records)
    return 0
