"""The tool that saves a request as a rule. It writes the config only after confirmation."""

from tui.config import locations
from tui.conversation import ToolResult
from tui.filesystem.entry import Entry
from tui.filesystem.file_groups import pick_one_entry_per_file_group
from tui.messages import TidyError, t
from tui.rules.rule import ACTION_TYPES
from tui.tools.context import ToolContext
from tui.tools.definition import Arguments, ContentAccess, Effect, Param, Tool
from tui.tools.selection import FILTER_PARAMS, parse_selection


def save_rule(context: ToolContext, arguments: Arguments) -> ToolResult:
    from tui.tools import rule_proposals

    staging, plan = context.staging, context.staging.plan
    selection, name = parse_selection(context, arguments), arguments.get("name", "").strip()
    action = {key: arguments[key] for key in ACTION_TYPES if key in arguments}
    entries = [
        entry
        for entry in pick_one_entry_per_file_group(context.state.last_selection)
        if entry in plan.requested_changes
    ]
    if not selection.is_rule_compatible:
        raise TidyError("rules.no_common_rule")
    if not selection.is_empty or selection.selects_all:
        proposal = rule_proposals.build_validated_proposal(
            staging, selection.selector.table | action, [], context.job, name
        )
    elif (last_rule := context.state.last_rule) and not action.items() <= last_rule.items():
        table = {key: value for key, value in last_rule.items() if key not in ACTION_TYPES} | action
        proposal = rule_proposals.build_validated_proposal(staging, table, [], context.job, name)
    elif last_rule and all(_is_staged_by_rule(context, entry, last_rule) for entry in entries):
        proposal = rule_proposals.build_validated_proposal(
            staging, last_rule, entries, context.job, name
        )
    else:
        proposal = rule_proposals.propose_rule(staging, entries, context.job)
        proposal = rule_proposals.build_validated_proposal(
            staging, proposal.table, [], context.job, name
        )
    config_path = locations.abbreviate_home(staging.config.user_file)
    if not context.confirm:
        text = f"{t('rules.paste', file=config_path)}\n\n{proposal.toml}"
        return ToolResult(t("rules.not_saved"), text, "Not saved: shown for the user to paste.")
    if not context.confirm(f"{t('rules.confirm', file=config_path)}\n\n{proposal.toml}"):
        return ToolResult(t("rules.not_saved"), t("rules.not_saved"), "The user declined.")
    text = rule_proposals.save_proposed_rule_to_config(staging, proposal)
    return ToolResult(text, text, f"Saved as the rule {proposal.name}.")


def _is_staged_by_rule(context: ToolContext, entry: Entry, table: Arguments) -> bool:
    rule = context.staging.plan.requested_changes[entry].reason.rule
    return rule is not None and rule.table == table


TOOLS = [
    Tool(
        name="save_rule",
        description="from the last move",
        params={
            "name": Param(),
            "to": Param(),
            "rename": Param(),
            "trash": Param("switch"),
            "keep": Param("switch"),
            **FILTER_PARAMS,
        },
        run=save_rule,
        effect=Effect.APP_DATA,
        content_access=ContentAccess.CONDITIONAL,
        advertised_params=("name",),
        schema_rank=140,
        is_shown_to_user=True,
    ),
]
