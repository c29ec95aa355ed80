"""Reports what the user's rules match, and derives a new rule from part of a plan."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from tui.config import locations
from tui.config import save as config_file
from tui.config.settings import RuleTable
from tui.filesystem import names
from tui.filesystem.entry import Entry, join_path
from tui.filesystem.file_groups import pick_one_entry_per_file_group
from tui.job import Job
from tui.messages import TidyError, t
from tui.plan.change import RuleSource
from tui.plan.draft import Draft
from tui.plan.plan import Plan
from tui.rules.engine import RuleEngine
from tui.rules.planner import Planner
from tui.rules.rule import ACTION_TYPES, Rule
from tui.staging import StagingArea

type RuleMapping = Mapping[str, Any]
_NAMING_KEYS = ("kind", "kind_or_name", "category", "extension", "starts_with", "name_contains")


class RuleProposal(NamedTuple):
    name: str
    table: dict[str, Any]
    toml: str


def format_rule_match_report(staging: StagingArea, job: Job) -> str:
    if not staging.rules:
        return t("rules.none")
    evaluation = staging.create_evaluation_context(job)
    engine = RuleEngine(
        Draft(Plan(staging.snapshot)),
        staging.path_resolver,
        evaluation,
        staging.rules,
        sorts_by_category=True,
    )
    pools, lines = engine.list_candidates_by_scope(), []
    first_rule_by_entry: dict[Entry, str] = {}
    for index, rule in enumerate(staging.rules):
        with evaluation.collect_and_report_unreadable() as unknown_entries:
            matches = [
                entry
                for entry in pick_one_entry_per_file_group(engine.find_rule_matches(rule, pools))
                if not entry.protection_reason
            ]
        shadowed_counts = Counter(
            first_rule_by_entry[entry] for entry in matches if entry in first_rule_by_entry
        )
        first_rule_by_entry = dict.fromkeys(matches, rule.name) | first_rule_by_entry
        shadowing_names = [
            earlier.name for earlier in staging.rules[:index] if _is_rule_shadowed(earlier, rule)
        ]
        notes = [t("rules.matches", n=len(matches))]
        if shadowing_names or (matches and shadowed_counts.total() == len(matches)):
            notes.append(
                t("rules.shadowed", names=", ".join(shadowing_names[:1] or shadowed_counts))
            )
        elif shadowed_counts:
            notes.append(
                t(
                    "rules.partly_shadowed",
                    n=shadowed_counts.total(),
                    names=", ".join(shadowed_counts),
                )
            )
        if unknown_entries:
            notes.append(t("rules.unread", n=len(unknown_entries)))
        description = rule.selector.describe() or t("rules.any_file")
        action = t("rules.does_trash" if rule.trash else "rules.does_keep")
        action = (
            "/".join(template.text for template in (rule.to, rule.rename) if template) or action
        )
        lines += [t("rules.line", name=rule.name, which=description, action=action)]
        lines += ["  " + t("plan.comma").join(notes)]
    return "\n".join(lines)


def _is_rule_shadowed(wide: Rule, narrow: Rule) -> bool:
    """Return True if `wide` matches every file that `narrow` could match."""

    def get_values(rule: Rule, key: str) -> set[str]:
        value = rule.table.get(key, ["."] if key == "in_folder" else [])
        return {
            names.normalize_for_search(str(item))
            for item in (value if isinstance(value, list) else [value])
        }

    if narrow.selector.is_recursive and not wide.selector.is_recursive:
        return False
    keys = wide.selector.table.keys() - {"subfolders", "unless"} | {"in_folder"}
    has_same_exceptions = get_values(wide, "unless") <= get_values(narrow, "unless")
    return has_same_exceptions and all(
        set() < get_values(narrow, k) <= get_values(wide, k) for k in keys
    )


def propose_rule(staging: StagingArea, entries: Sequence[Entry], job: Job) -> RuleProposal:
    """Return a rule that reproduces the plan's changes to `entries` and adds no other change."""
    plan = staging.plan
    candidates = dict.fromkeys([*pick_one_entry_per_file_group(entries), *entries])
    staged_entries = [
        entry for entry in candidates if entry.is_on_disk and entry in plan.requested_changes
    ]
    if not staged_entries or plan.operation_spec.kind != "apply":
        raise TidyError("rules.nothing_to_save")
    reasons = {plan.requested_changes[entry].reason for entry in staged_entries}
    origins = {reason.rule for reason in reasons}
    origin = origins.pop() if len(origins) == 1 else None
    if origin and origin.name:
        raise TidyError("rules.already_rule", name=origin.name)
    if all(r.is_overridable and r.message.key == "rules.kind_evidence" for r in reasons):
        raise TidyError("rules.already_by_kind")
    if {reason.message.key for reason in reasons} == {"plan.by_type"}:
        raise TidyError("rules.already_by_type")
    # A rule with no condition comes from individually selected files.
    stated_table = origin.table if origin and origin.table.keys() - ACTION_TYPES.keys() else None
    error_to_raise = TidyError("rules.no_common_rule")
    for table in (
        [stated_table]
        if stated_table
        else _generate_candidate_rules(staging, staged_entries, origin)
    ):
        try:
            return build_validated_proposal(staging, table, staged_entries, job)
        except TidyError as error:
            if stated_table or error.key == "rules.taken_first":
                error_to_raise = error
    raise error_to_raise


def _generate_candidate_rules(
    staging: StagingArea, entries: list[Entry], origin: RuleSource | None
) -> Iterator[RuleMapping]:
    """Yield candidate rule tables for individually selected files. Never infer a trash rule."""
    plan = staging.plan
    directories = {plan.requested_changes[entry].parent for entry in entries}
    directory = directories.pop()
    if origin and not origin.table.get("trash"):
        action = origin.table
    elif (
        directory
        and not directories
        and all(plan.requested_changes[e].name == e.name for e in entries)
    ):
        action = {
            "to": (plan.get_planned_path(directory) or ".").replace("{", "{{").replace("}", "}}")
        }
    else:
        return
    stems = [names.normalize_for_search(names.split_extension(entry.name)[0]) for entry in entries]
    common_prefix = names.find_common_prefix(stems)
    words = re.findall(r"[^\W\d_]{2,}", common_prefix)[:1]
    words += sorted(re.findall(r"[^\W\d_]{2,}", stems[0]), key=len, reverse=True)[:4]
    by_name = [
        {"starts_with" if all(s.startswith(word) for s in stems) else "name_contains": word}
        for word in dict.fromkeys(words)
        if all(word in stem for stem in stems)
    ]
    by_type = {"extension": sorted({entry.ext for entry in entries})}
    sources = sorted({entry.parent.path or "." for entry in entries if entry.parent})
    scope = {} if sources == ["."] else {"in_folder": sources}
    for conditions in [
        *by_name,
        *(by_type | name_condition for name_condition in by_name),
        by_type,
    ]:
        yield {**scope, **conditions, **action}


def build_validated_proposal(
    staging: StagingArea, table: RuleMapping, entries: Sequence[Entry], job: Job, name: str = ""
) -> RuleProposal:
    """Return a proposal for `table`, or raise if an existing rule shadows it. If there are
    `entries`, replay it after the existing rules and require the same result as the plan.
    """
    name = _make_unique_rule_name(staging, name or _suggest_rule_name(table))
    rule, plan = Rule(table, staging.categories, name), staging.plan
    for earlier in staging.rules:
        if _is_rule_shadowed(earlier, rule):
            key = "rules.already_rule" if earlier.table == rule.table else "rules.taken_first"
            raise TidyError(key, name=earlier.name, path=rule.selector.describe())
    if entries:
        planner = Planner(
            Draft(Plan(staging.snapshot)),
            staging.path_resolver,
            staging.create_evaluation_context(job),
        )
        planner.run_rules([*staging.rules, rule])
        replay = planner.draft.build_plan()
        rule_entries = [
            e for e, change in replay.requested_changes.items() if change.reason.rule is rule
        ]
        for entry in (*entries, *rule_entries):
            if _get_requested_path(replay, entry) != _get_requested_path(plan, entry):
                other_rule = (
                    change.reason.rule if (change := replay.requested_changes.get(entry)) else None
                )
                if other_rule and other_rule is not rule:
                    raise TidyError("rules.taken_first", name=other_rule.name, path=entry.path)
                raise TidyError("rules.differs", path=entry.path)
    return RuleProposal(name, rule.table, config_file.format_rule_toml(name, table))


def _get_requested_path(plan: Plan, entry: Entry) -> str | None:
    """Return the requested path of `entry` before conflict resolution, or None for the trash."""
    change = plan.requested_changes.get(entry)
    if not change or entry in plan.skipped_entries:
        return entry.path
    return join_path(plan.get_planned_path(change.parent), change.name) if change.parent else None


def _suggest_rule_name(table: RuleMapping) -> str:
    directories = re.sub(r"\{.*?\}", "", str(table.get("to", "")))
    action = next((key for key in ("trash", "keep", "rename") if key in table), "move")
    condition_value = next((table[key] for key in _NAMING_KEYS if key in table), "")
    words = re.findall(r"\w+", directories)[-2:] or [
        action,
        *re.findall(r"\w+", str(condition_value))[:1],
    ]
    return "-".join(words).lower()


def _make_unique_rule_name(staging: StagingArea, name: str) -> str:
    existing_names = {rule.name for rule in staging.rules}
    candidates = (name, *(f"{name}-{number}" for number in range(2, len(existing_names) + 3)))
    return next(candidate for candidate in candidates if candidate not in existing_names)


def save_proposed_rule_to_config(staging: StagingArea, proposal: RuleProposal) -> str:
    """Write `proposal` to the config. The caller must first have the user approve its TOML."""
    config, file = staging.config, staging.config.user_file
    config_file.save_rule(file, proposal.name, proposal.table)
    user_rules = [rule for rule in config.rules if rule.file == file]
    default_rules = [rule for rule in config.rules if rule.file != file]
    added = RuleTable(proposal.name, proposal.table, file)
    staging.reconfigure(config._replace(rules=[*user_rules, added, *default_rules]))
    return t("rules.saved", name=proposal.name, file=locations.abbreviate_home(file))
