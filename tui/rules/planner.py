"""Stages the changes for requests, rules and categories."""

from collections.abc import Collection, Sequence

from tui.filesystem.entry import DIRECTORY, Entry
from tui.filesystem.file_groups import pick_one_entry_per_file_group
from tui.messages import build_message
from tui.plan.change import Action, ChangeReason, KeepReason
from tui.plan.draft import Draft
from tui.plan.paths import PathResolver
from tui.rules.context import EvaluationContext
from tui.rules.engine import RuleEngine
from tui.rules.placement import DestinationResolver
from tui.rules.rule import Rule


class Planner:
    def __init__(self, draft: Draft, paths: PathResolver, evaluation: EvaluationContext) -> None:
        self.draft = draft
        self.paths = paths
        self.evaluation = evaluation
        self._resolver = DestinationResolver(draft, paths, evaluation)

    def stage_rule_move_or_rename(
        self, rule: Rule, entries: Sequence[Entry], reason: ChangeReason
    ) -> None:
        """Stage the move or rename of `rule` for the selected `entries`."""
        draft, primaries = (
            self.draft,
            pick_one_entry_per_file_group(rule.exclude_sidecar_matches(entries)),
        )
        selected, moved_primaries = set(entries), {entry.primary_entry for entry in primaries}
        for entry in entries:
            if entry.primary_entry not in moved_primaries and not draft.find_change_owner(entry):
                other_member = next(
                    (m for m in entry.group_members if m not in selected), entry.primary_entry
                )
                draft.keep_reasons[entry] = KeepReason(
                    build_message("rules.belongs_with", name=other_member.ext.upper())
                )
        reason = reason._replace(is_content_derived=rule.is_content_derived, rule=rule)
        for entry, (directory, name, error, _) in self._resolver.resolve_by_rule(
            rule, primaries
        ).items():
            if error:
                is_protected = entry.protection_reason and entry not in draft.user_selected
                draft.unstage_entry(
                    entry,
                    KeepReason(
                        build_message(f"holds.{entry.protection_reason}") if is_protected else error
                    ),
                )
            else:
                draft.stage_move(entry, directory, name, reason)

    def run_rules(self, rules: Sequence[Rule], only: Collection[Entry] | None = None) -> None:
        """Run `rules` without the categories, on all files in their scope or on `only`."""
        self._run_engine(
            RuleEngine(self.draft, self.paths, self.evaluation, rules, sorts_by_category=False),
            [],
            only,
        )

    def run_rules_then_sort_by_category(
        self,
        rules: Sequence[Rule],
        entries: Sequence[Entry] | None = None,
        *,
        by_kind: bool = False,
    ) -> None:
        """Run `rules`, the kinds if `by_kind` is set, and then the categories, on `entries` or
        else on all top-level files.
        """
        draft, snapshot = self.draft, self.draft.snapshot
        engine = RuleEngine(
            draft, self.paths, self.evaluation, rules, sorts_by_category=True, sorts_by_kind=by_kind
        )
        if entries is None:
            top_level_entries = [
                e
                for e in snapshot.get_children(snapshot.root, self.evaluation.job)
                if e.kind is not DIRECTORY
            ]
            self._run_engine(
                engine,
                self.exclude_user_decided_entries(
                    top_level_entries + engine.list_other_category_files()
                ),
                None,
            )
        else:
            self._run_engine(engine, entries, set(entries))
        for other_directory in engine.list_other_category_directories():
            children = snapshot.get_children(other_directory)
            if children and all(map(draft.find_change_owner, children)):
                draft.stage_removal_if_empty(
                    other_directory,
                    ChangeReason(build_message("rules.emptied"), is_overridable=True),
                )

    def sort_by_type(
        self, entries: Sequence[Entry], parent: Entry | None = None, *, by_kind: bool = False
    ) -> None:
        destinations = self._resolver.resolve_by_kind_or_category(
            pick_one_entry_per_file_group(entries),
            parent or self.draft.snapshot.root,
            by_kind=by_kind,
        )
        for entry, directory, reason in destinations:
            self.draft.stage_move(entry, directory, None, reason)

    def exclude_user_decided_entries(self, entries: list[Entry]) -> list[Entry]:
        """Return the `entries` that the user has not already moved, skipped or asked to keep."""
        requested_changes, keep_reasons = (
            self.draft.base_plan.requested_changes,
            self.draft.base_plan.keep_reasons,
        )
        if not requested_changes and not keep_reasons:
            return entries
        decided = {
            entry for entry, change in requested_changes.items() if not change.reason.is_overridable
        }
        decided |= {
            entry for entry, keep_reason in keep_reasons.items() if keep_reason.is_user_requested
        } | self.draft.base_plan.skipped_entries
        # A trash change decides only the members that it removes. Any other decides the file group.
        find_owner = self.draft.find_change_owner
        decided_primaries = {
            e.primary_entry
            for e in decided
            if e not in requested_changes or requested_changes[e].action is not Action.TRASH
        }
        return [
            e
            for e in entries
            if e.primary_entry not in decided_primaries and find_owner(e) not in decided
        ]

    def _run_engine(
        self, engine: RuleEngine, top_level_entries: Sequence[Entry], only: Collection[Entry] | None
    ) -> None:
        pools = {
            key: self.exclude_user_decided_entries(pool)
            if only is None
            else [e for e in pool if e in only]
            for key, pool in engine.list_candidates_by_scope().items()
        }
        # Discard overridable changes from an earlier sort of the same files.
        for pool in (
            (top_level_entries, *pools.values())
            if self.draft.requested_changes or self.draft.missing_paths
            else ()
        ):
            for entry in pool:
                self.draft.missing_paths.pop(entry.path, None)
                if (
                    change := self.draft.requested_changes.get(entry)
                ) and change.reason.is_overridable:
                    self.draft.unstage_entry(entry)
        engine.run(pools, top_level_entries)
