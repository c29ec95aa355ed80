"""Runs the user's rules, and then the categories, until they reach a fixed point.

One rule may move a file into the scope of another, or give it a name that another matches. So each
entry that a round moves is evaluated again, as a `ProjectedEntry` with its new name and directory.
Entries that get a conflict number are evaluated last, as the number may change which rule matches.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from tui.filesystem.categories import OTHER_CATEGORY
from tui.filesystem.entry import DIRECTORY, Entry
from tui.filesystem.file_groups import find_primary_files, pick_one_entry_per_file_group
from tui.messages import Message, build_message
from tui.plan.change import Action, ChangeReason, Exemption, KeepReason
from tui.plan.draft import Draft
from tui.plan.paths import PathResolver
from tui.plan.plan import Plan
from tui.rules.context import EvaluationContext
from tui.rules.document_filters import NO_ISSUE_DATE
from tui.rules.placement import Destination, DestinationResolver
from tui.rules.projection import (
    ConflictNumberPredictor,
    ProjectedEntry,
    build_projected_group_entries,
    get_source_entry,
)
from tui.rules.row_notes import append_unreadable_reasons
from tui.rules.rule import Rule
from tui.rules.trashing import exclude_sidecars_of_kept_files, filter_trash_candidates, stage_trash

MAX_ROUNDS = 8

type Pools = dict[tuple[object, ...], list[Entry]]  # the files in scope, by `Selector.scope_key`


def _build_unknown_keep_reason(rule: Rule, reason: Message) -> KeepReason:
    rule_text = build_message("plan.by_rule", name=rule.name)
    return KeepReason(build_message("rules.blamed", rule=rule_text, why=reason), is_unknown=True)


class RuleEngine:
    def __init__(
        self,
        draft: Draft,
        paths: PathResolver,
        evaluation: EvaluationContext,
        rules: Sequence[Rule],
        *,
        sorts_by_category: bool,
        sorts_by_kind: bool = False,
    ) -> None:
        """With `sorts_by_category`, files in Other count as top-level, and unmatched files move to
        their category or, with `sorts_by_kind`, their kind.
        """
        self._draft, self._paths, self._evaluation = draft, paths, evaluation
        self._rules, self._sorts_by_category = rules, sorts_by_category
        self._sorts_by_kind = sorts_by_kind
        self._resolver = DestinationResolver(draft, paths, evaluation)
        self._empty_plan = Plan(draft.snapshot)
        self._move_reasons: dict[Entry, ChangeReason] = {}  # in the current round
        self._conflict_predictor = ConflictNumberPredictor(draft)
        self._selectors = {rule.selector.scope_key: rule.selector for rule in rules}
        self._scope_predicates = {
            key: s.build_scope_predicate(self._empty_plan) for key, s in self._selectors.items()
        }
        self._chained_reasons: dict[tuple[Message, ChangeReason], ChangeReason] = {}
        # The primary entries for which an earlier rule was unknown, in any round, with the reason.
        self._unknown_reasons: dict[Entry, Message] = {}

    def list_other_category_directories(self) -> list[Entry]:
        """Return the top-level directories of the category Other."""
        category_directories = (
            self._resolver.list_category_directories(self._draft.snapshot.root)
            if self._sorts_by_category
            else []
        )
        return [
            directory for category, directory in category_directories if category == OTHER_CATEGORY
        ]

    def list_other_category_files(self) -> list[Entry]:
        children = (
            e
            for directory in self.list_other_category_directories()
            for e in self._draft.snapshot.get_children(directory)
        )
        return [
            entry
            for entry in children
            if entry.kind is not DIRECTORY and not entry.protection_reason
        ]

    def list_candidates_by_scope(self) -> Pools:
        pools: Pools = {}
        for rule in self._rules:
            if (key := rule.selector.scope_key) not in pools:
                selector = rule.selector
                entries = selector.list_files_in_scope(
                    self._empty_plan, self._paths, self._evaluation, strict=False
                )
                pools[key] = (
                    entries
                    if selector.directories or selector.is_recursive
                    else entries + self.list_other_category_files()
                )
        return pools

    def find_rule_matches(self, rule: Rule, pools: Pools) -> list[Entry]:
        """Return the entries that `rule` matches, regardless of the other rules."""
        pool = pools[rule.selector.scope_key]
        context = self._empty_plan, self._paths, self._evaluation
        if not rule.trash:
            return rule.exclude_sidecar_matches(rule.selector.filter_entries(pool, *context))
        matches, excepted = filter_trash_candidates(rule.selector, pool, *context)
        # An excepted dependant must not follow its primary into the trash.
        if dependants := frozenset(
            get_source_entry(entry) for entry in excepted if find_primary_files(entry)
        ):
            self._draft.set_exemptions([*self._draft.exemptions, Exemption(dependants, "")])
        return exclude_sidecars_of_kept_files(rule.selector, matches)

    def run(self, pools: Pools, top_level_entries: Sequence[Entry]) -> None:
        """Run the rules on `pools`, and sort the unmatched `top_level_entries` by category."""
        for _ in range(MAX_ROUNDS):
            self._run_to_fixed_point(pools, top_level_entries)
            if not (numbered := self._conflict_predictor.predict_new_numbered_names()):
                break
            pools, top_level_entries = self._build_next_round_candidates(numbered)
        append_unreadable_reasons(self._draft, self._evaluation)

    def _run_to_fixed_point(self, pools: Pools, top_level_entries: Sequence[Entry]) -> None:
        for _ in range(MAX_ROUNDS):
            self._move_reasons = {}
            matched_entries = self._apply_rules(pools)
            self._sort_by_category(
                [entry for entry in top_level_entries if entry not in matched_entries]
                if matched_entries
                else top_level_entries
            )
            pools, top_level_entries = self._build_next_round_candidates(
                {e: self._draft.get_staged_name(e) for e in self._list_moved_entries()}
            )
            if not top_level_entries and not any(pools.values()):
                return
        for entry, reason in self._move_reasons.items():
            self._draft.unstage_entry(
                entry, KeepReason(build_message("rules.restless", rule=reason.message))
            )

    def _list_moved_entries(self) -> list[Entry]:
        """Return the entries that carry this round's moves. A trashed primary passes its move to a
        member.
        """
        requested_changes = self._draft.requested_changes
        return [
            next(
                (
                    m
                    for m in e.group_members
                    if m in requested_changes and requested_changes[m].action is Action.MOVE
                ),
                e,
            )
            if e.file_group
            else e
            for e in self._move_reasons
        ]

    def _apply_rules(self, pools: Pools) -> set[Entry]:
        """Apply the first matching rule to each file, and return the files that matched."""
        matched_entries: set[Entry] = set()
        pruned_counts = dict.fromkeys(pools, 0)
        for rule in self._rules:
            key = rule.selector.scope_key
            if (
                rule.selector.reads_contents
                or len(matched_entries) - pruned_counts[key] > len(pools[key]) / 2
            ):
                pools[key], pruned_counts[key] = (
                    [e for e in pools[key] if e not in matched_entries],
                    len(matched_entries),
                )
            with self._evaluation.collect_and_report_unreadable() as unknown_reasons:
                matches = [
                    entry
                    for entry in self.find_rule_matches(rule, pools)
                    if entry not in matched_entries
                ]
            unknown = [entry for entry in unknown_reasons if entry not in matched_entries]
            if rule.trash and (unknown or self._unknown_reasons):
                matches, retained = self._keep_unevaluated_out_of_trash(rule, matches, unknown)
                matched_entries.update(
                    member for entry in retained for member in entry.group_members
                )
            if rule.to or rule.rename:
                for entry in unknown:
                    if unknown_reasons[entry] == NO_ISSUE_DATE and entry is entry.primary_entry:
                        self._keep_entry(entry, _build_unknown_keep_reason(rule, NO_ISSUE_DATE))
                        matched_entries.update(entry.group_members)
            if not rule.trash:
                matches = pick_one_entry_per_file_group(
                    [*matches, *unknown] if rule.keep else matches
                )
            self._stage_rule_action(rule, matches)
            members = [member for entry in matches for member in entry.group_members]
            if rule.trash:  # later rules and the categories get the members that remain
                members = matches + [
                    m for m in members if self._draft.is_staged_for_trash(get_source_entry(m))
                ]
            matched_entries.update(members)
            for entry in unknown:
                if entry not in matched_entries:
                    self._unknown_reasons[get_source_entry(entry.primary_entry)] = unknown_reasons[
                        entry
                    ]
        return matched_entries

    def _keep_unevaluated_out_of_trash(
        self, rule: Rule, matches: list[Entry], unknown: list[Entry]
    ) -> tuple[list[Entry], list[Entry]]:
        """Keep the files whose removal by the trash rule `rule` depends on an unknown value.

        Return the `matches` that can be trashed, and the entries that were kept.
        """
        trashable, retained = [], []
        for entry in matches:
            if reason := self._unknown_reasons.get(get_source_entry(entry.primary_entry)):
                # Also cancels a staged move, after which the next run would trash the file.
                self._draft.unstage_entry(
                    get_source_entry(entry.primary_entry), _build_unknown_keep_reason(rule, reason)
                )
                retained.append(entry)
            else:
                trashable.append(entry)
        matched_primaries = {entry.primary_entry for entry in matches}
        for entry in unknown:
            if entry is entry.primary_entry and entry not in matched_primaries:
                self._keep_entry(
                    entry, _build_unknown_keep_reason(rule, self._evaluation.unreadable[entry])
                )
                retained.append(entry)
        return trashable, retained

    def _stage_rule_action(self, rule: Rule, entries: list[Entry]) -> None:
        rule_label = build_message("plan.by_rule", name=rule.name)
        reason = ChangeReason(
            rule_label, is_overridable=True, is_content_derived=rule.is_content_derived, rule=rule
        )
        if rule.trash:
            by_reason: dict[ChangeReason, list[Entry]] = {}
            for entry in entries:
                by_reason.setdefault(self._combine_with_previous_reason(entry, reason), []).append(
                    get_source_entry(entry)
                )
            for chained_reason, targets in by_reason.items():
                stage_trash(self._draft, targets, chained_reason)
        elif rule.keep:
            for entry in entries:
                note = self._evaluation.unreadable.get(entry)
                message = (
                    build_message("rules.blamed", rule=rule_label, why=note) if note else rule_label
                )
                self._keep_entry(entry, KeepReason(message, is_user_requested=True))
        else:
            for entry, destination in self._resolver.resolve_by_rule(rule, entries).items():
                self._stage_destination(entry, destination, reason)

    def _sort_by_category(self, entries: Sequence[Entry]) -> None:
        draft = self._draft
        destinations = self._resolver.resolve_by_kind_or_category(
            pick_one_entry_per_file_group(entries), draft.snapshot.root, by_kind=self._sorts_by_kind
        )
        other_directories = set(self.list_other_category_directories())
        is_in_rule_scope = cache(
            lambda directory: any(
                is_in_scope(directory) for is_in_scope in self._scope_predicates.values()
            )
        )
        for entry, directory, reason in destinations:
            if directory in other_directories and entry.parent in other_directories:
                continue
            if isinstance(entry, ProjectedEntry):
                self._stage_destination(entry, Destination(directory), reason)
            elif draft.stage_move(entry, directory, None, reason):
                # Rules whose scope includes Other have already been evaluated on top-level files.
                is_new_to_other = (
                    entry.parent is not draft.snapshot.root and directory in other_directories
                )
                if is_new_to_other or is_in_rule_scope(directory):
                    self._move_reasons[entry] = reason
                elif directory in other_directories and self._rules:
                    self._conflict_predictor.watched_directories.add(directory)

    def _stage_destination(
        self, entry: Entry, destination: Destination, reason: ChangeReason
    ) -> None:
        directory, name, error, is_unmounted = destination
        if is_unmounted and not entry.protection_reason:
            self._draft.missing_paths[entry.path] = build_message(
                "rules.blamed", rule=reason.message, why=error
            )
        elif error and not entry.protection_reason:
            self._keep_entry(
                entry, KeepReason(build_message("rules.blamed", rule=reason.message, why=error))
            )
        elif not isinstance(entry, ProjectedEntry):
            if self._draft.stage_move(entry, directory, name, reason):
                self._move_reasons[entry] = reason
        elif (directory or entry.parent, name or entry.name) != (entry.parent, entry.name):
            change = self._draft.requested_changes.get(entry.source_entry)
            if change and (change.parent, change.name) == (directory or entry.parent, name):
                return  # the rule requests the same conflicting name again
            chained_reason = self._combine_with_previous_reason(entry, reason)
            self._draft.stage_move(
                entry.source_entry, directory or entry.parent, name or entry.name, chained_reason
            )
            self._move_reasons[entry.source_entry] = reason

    def _keep_entry(self, entry: Entry, keep_reason: KeepReason) -> None:
        """Keep `entry`. A projected entry retains the destination from the previous round."""
        if not isinstance(entry, ProjectedEntry):
            self._draft.unstage_entry(entry, keep_reason)

    def _combine_with_previous_reason(self, entry: Entry, reason: ChangeReason) -> ChangeReason:
        previous_change = (
            self._draft.requested_changes.get(entry.source_entry)
            if isinstance(entry, ProjectedEntry)
            else None
        )
        if not previous_change or previous_change.reason.message == reason.message:
            return reason
        previous_message = previous_change.reason.message
        if (previous_message, reason) not in self._chained_reasons:
            message = build_message("rules.then", first=previous_message, second=reason.message)
            self._chained_reasons[previous_message, reason] = reason._replace(message=message)
        return self._chained_reasons[previous_message, reason]

    def _build_next_round_candidates(self, names: dict[Entry, str]) -> tuple[Pools, list[Entry]]:
        """Project the entries in `names`, and return them as the next round's pools and top-level
        entries.
        """
        if not self._rules:
            return {}, []
        root = self._draft.snapshot.root
        top_level_directories = {root, *self.list_other_category_directories()}
        selectors, scope_predicates = self._selectors, self._scope_predicates
        pools: Pools = {key: [] for key in selectors}
        top_level_entries: list[Entry] = []
        for directory, entries in self._group_by_planned_directory(names):
            is_top_level = directory in top_level_directories
            keys = [
                k
                for k, s in selectors.items()
                if scope_predicates[k](directory) or (is_top_level and not s.directories)
            ]
            if keys or (is_top_level and self._sorts_by_category):
                self._conflict_predictor.watched_directories.add(directory)
                projections = [
                    s
                    for entry in entries
                    for s in build_projected_group_entries(entry, directory, names[entry])
                ]
                projections = [
                    s
                    for s in projections
                    if not (s.file_group and self._draft.is_staged_for_trash(get_source_entry(s)))
                ]
                for key in keys:
                    pools[key] += selectors[key].exclude_directories(projections)
                if is_top_level and self._sorts_by_category:
                    top_level_entries += [
                        entry for entry in projections if entry.kind is not DIRECTORY
                    ]
        return pools, top_level_entries

    def _group_by_planned_directory(
        self, entries: Iterable[Entry]
    ) -> Iterator[tuple[Entry, list[Entry]]]:
        requested_changes, entries_by_directory = (
            self._draft.requested_changes,
            dict[Entry | None, list[Entry]](),
        )
        for entry in entries:
            change = requested_changes.get(entry)
            entries_by_directory.setdefault(change.parent if change else entry.parent, []).append(
                entry
            )
        return (
            (directory, entries) for directory, entries in entries_by_directory.items() if directory
        )
