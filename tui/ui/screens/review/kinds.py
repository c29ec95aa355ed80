"""The plan edits that follow from a kind that the user sets in Review."""

from tui.filesystem.entry import Entry
from tui.messages import Message, build_message, t
from tui.plan.change import Change, ChangeReason, KeepReason
from tui.plan.plan import Plan
from tui.rules.planner import Planner
from tui.rules.rule import Rule
from tui.rules.taxonomy import Taxonomy, get_localized_kind_name
from tui.workspace import KIND_DIRECTORY_REASON_KEY

_NO_KIND_NAMES = ("none", "无", "-")


def list_kind_choices(taxonomy: Taxonomy) -> list[str]:
    return [*map(get_localized_kind_name, taxonomy.kinds), t("kinds.none")]


def parse_kind_answer(taxonomy: Taxonomy, answer: str) -> str:
    """Return the kind that `answer` names, or "" for no kind. Raise TidyError if it is unknown."""
    if (name := answer.strip()).lower() in _NO_KIND_NAMES:
        return ""
    kinds_by_label = {get_localized_kind_name(kind): kind for kind in taxonomy.kinds}
    return kinds_by_label.get(name) or taxonomy.require_canonical_kind(name)


def mark_move_to_kind_directory(planner: Planner, entry: Entry) -> None:
    """Mark the staged move of `entry` as a correction, if the plan is sorted by kind and the move
    leads into a kind's directory. Applying the plan stores the correction.
    """
    draft = planner.draft
    change = draft.requested_changes.get(entry)
    if not (change and change.parent and _is_sorted_by_kind(draft.base_plan)):
        return
    if kind := _find_enclosing_kind_directory(planner, change.parent)[1]:
        message = build_message(KIND_DIRECTORY_REASON_KEY, kind=kind)
        draft.stage_move(entry, change.parent, None, ChangeReason(message))


def restage_for_new_kind(planner: Planner, entry: Entry, config_rules: list[Rule]) -> None:
    """Stage `entry` again if its change depends on its kind. A skipped row stays skipped."""
    draft = planner.draft
    if not (change := draft.requested_changes.get(entry)):
        return
    rule, was_skipped = change.reason.rule, entry in draft.skipped_entries
    if _is_kind_sort_change(change) and change.parent:
        is_sent_by_user = not change.reason.is_overridable
        directory = (
            _find_enclosing_kind_directory(planner, change.parent)[0]
            if is_sent_by_user
            else change.parent
        )
        parent = _get_staged_parent(planner, directory)
        draft.unstage_entry(entry)
        if parent is draft.snapshot.root:
            planner.run_rules_then_sort_by_category(config_rules, [entry], by_kind=True)
        else:
            planner.sort_by_type([entry], parent, by_kind=True)
    elif isinstance(rule, Rule) and rule.selector.uses_issue_date:
        if rule.name:
            by_kind = _is_sorted_by_kind(draft.base_plan)
            planner.run_rules_then_sort_by_category(config_rules, [entry], by_kind=by_kind)
        elif not rule.selector.filter_entries(
            [entry], draft.base_plan, planner.paths, planner.evaluation
        ):
            draft.unstage_entry(entry, KeepReason(Message("kinds.no_longer_selected")))
        elif rule.to or rule.rename:
            planner.stage_rule_move_or_rename(rule, [entry], change.reason)
    if was_skipped and entry in draft.requested_changes:
        draft.set_skipped([entry])


def _find_enclosing_kind_directory(planner: Planner, directory: Entry) -> tuple[Entry, str]:
    """Return the nearest directory that is named after a kind and that kind, or `directory`, ""."""
    ancestor: Entry | None = directory
    while ancestor and ancestor is not planner.draft.snapshot.root:
        name = planner.draft.get_staged_name(ancestor)
        if kind := planner.evaluation.categories.find_kind_of_directory(name):
            return ancestor, kind
        ancestor = _get_staged_parent(planner, ancestor)
    return directory, ""


def _get_staged_parent(planner: Planner, directory: Entry) -> Entry | None:
    change = planner.draft.requested_changes.get(directory)
    return (change and change.parent) or directory.parent


def _is_sorted_by_kind(plan: Plan) -> bool:
    return any(map(_is_kind_sort_change, plan.requested_changes.values()))


def _is_kind_sort_change(change: Change) -> bool:
    """Only the sort by kind derives an overridable change from contents without a rule."""
    reason = change.reason
    return reason.message.key == KIND_DIRECTORY_REASON_KEY or (
        reason.is_overridable and reason.is_content_derived and not reason.rule
    )
