"""File selection: a conjunction of conditions, `unless` exceptions and a directory scope."""

import posixpath
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from typing import Any, NamedTuple

from tui.filesystem.entry import DIRECTORY, Entry
from tui.filesystem.names import normalize_for_search
from tui.filesystem.protection import BUNDLE_EXTENSIONS
from tui.messages import Message, TidyError, build_message, join_messages
from tui.messages.text import pick_nearest_candidate
from tui.plan.paths import PathResolver
from tui.plan.plan import Plan
from tui.rules.conditions import CONDITIONS, ISSUE_DATE_CONDITIONS, Filter
from tui.rules.context import EvaluationContext
from tui.rules.document_filters import KindQuery
from tui.rules.taxonomy import Taxonomy

SELECTOR_KEYS = (*CONDITIONS, "in_folder", "subfolders", "unless")
MAX_UNLESS_DEPTH = 20
_BOOLEAN_KEYS = ("subfolders", *(key for key, c in CONDITIONS.items() if c.is_switch))


def _is_nonempty_without_nul(value: object) -> bool:
    return str(value) != "" and "\0" not in str(value)


def parse_strings(key: str, value: Any) -> list[str]:
    """Return `value` as a list of strings. Reject an empty one, which would match every file."""
    values = value if isinstance(value, list) else [value]
    if not values or any(
        isinstance(v, bool | dict | list) or not _is_nonempty_without_nul(v) for v in values
    ):
        raise TidyError("rules.needs_text", key=key)
    return list(map(str, values))


@contextmanager
def prefix_errors_with_key(key: str) -> Iterator[None]:
    """Add `key` to the message of any `TidyError` raised in the block."""
    try:
        yield
    except TidyError as error:
        raise TidyError("rules.in_key", key=key, why=str(error)) from None


def _require_unless_depth_within_limit(table: Mapping[str, Any]) -> None:
    tables = [table]
    for _ in range(MAX_UNLESS_DEPTH + 1):
        values = [table["unless"] for table in tables if "unless" in table]
        items = (item for v in values for item in (v if isinstance(v, list) else [v]))
        if not (tables := [item for item in items if isinstance(item, dict)]):
            return
    raise TidyError("rules.unless_too_deep", limit=MAX_UNLESS_DEPTH)


class SelectorResult(NamedTuple):
    """The value of a selector, in Kleene's three-valued logic."""

    candidates: list[Entry]  # the entries for which it is not false
    unknown: dict[Entry, Message]  # the candidates for which it is unknown, with the reason


class Selector:
    """A selector built from a table with SELECTOR_KEYS. `unless` is such a table, or a list of
    them.
    """

    def __init__(
        self, table: Mapping[str, Any], categories: Taxonomy, *, uses_issue_date: bool = False
    ) -> None:
        """Periods mean the issue date with `uses_issue_date`, or with a kind or a company."""
        _require_unless_depth_within_limit(table)
        for key, value in table.items():
            if key not in SELECTOR_KEYS:
                raise TidyError(
                    "rules.unknown_key", key=key, nearest=pick_nearest_candidate(key, SELECTOR_KEYS)
                )
            if key in _BOOLEAN_KEYS and value is not True and (key, value) != ("subfolders", False):
                raise TidyError("rules.needs_true", key=key)
        self.table = dict(table)
        self.is_recursive = bool(table.get("subfolders"))
        self.directories = (
            parse_strings("in_folder", table["in_folder"]) if "in_folder" in table else []
        )
        self._values = {
            key: [] if key in _BOOLEAN_KEYS else parse_strings(key, table[key])
            for key in CONDITIONS
            if key in table
        }
        self.selects_documents = any(CONDITIONS[key].selects_documents for key in self._values)
        self.uses_issue_date = uses_issue_date or self.selects_documents
        self._overrides = ISSUE_DATE_CONDITIONS if self.uses_issue_date else {}
        self._conditions = {key: self._overrides.get(key, CONDITIONS[key]) for key in self._values}
        self.conditions = list(self._conditions.values())
        self._matches_bundles = any(condition.matches_bundles for condition in self.conditions)
        self._filters: dict[str, Filter] = {}
        for key in sorted(self._values, key=lambda key: self._conditions[key].cost):
            with prefix_errors_with_key(key):
                self._filters[key] = self._conditions[key].build_filter(
                    self._values[key], categories
                )
        self.kind_queries = [f for f in self._filters.values() if isinstance(f, KindQuery)]
        self.selected_kinds = [kind for query in self.kind_queries for kind in query.kinds]
        for key, query in self._filters.items():
            if isinstance(query, KindQuery):
                self._values[key] = query.kinds
        unless = table.get("unless", [])
        tables = unless if isinstance(unless, list) else [unless]
        if not all(isinstance(exception, dict) and exception for exception in tables):
            raise TidyError("rules.bad_unless")
        with prefix_errors_with_key("unless"):
            self.exceptions = [
                Selector(exception, categories, uses_issue_date=self.uses_issue_date)
                for exception in tables
            ]

    @property
    def has_condition(self) -> bool:
        return bool(self._filters)

    @property
    def reads_contents(self) -> bool:
        is_direct = any(condition.reads_contents for condition in self.conditions)
        return is_direct or any(exception.reads_contents for exception in self.exceptions)

    @property
    def compares_time(self) -> bool:
        is_direct = any(condition.compares_time for condition in self.conditions)
        return is_direct or any(exception.compares_time for exception in self.exceptions)

    @property
    def selects_only_by_type(self) -> bool:
        return all(key in CONDITIONS and CONDITIONS[key].selects_type for key in self.table)

    @property
    def scope_key(self) -> tuple[object, ...]:
        """A key that is equal for selectors with the same scope."""
        return *self.directories, self.is_recursive, self._matches_bundles

    def list_files_in_scope(
        self, plan: Plan, paths: PathResolver, evaluation: EvaluationContext, *, strict: bool
    ) -> list[Entry]:
        """Return the existing and staged files in `self.directories`, or else at the top level.

        Unless `strict` is set, skip a directory that is missing, not traversable or outside the
        root.
        """
        entries: list[Entry] = []
        for path in self.directories or ["."]:
            try:
                directory = paths.require_directory(plan, path)
            except TidyError:
                if strict:
                    raise
                continue
            snapshot = plan.snapshot
            descendants = list(
                snapshot.walk(directory, evaluation.job)
                if self.is_recursive
                else snapshot.get_children(directory, evaluation.job)
            )
            entries += descendants + plan.incoming_entries.get(directory, [])
            if self.is_recursive:
                entries += _list_incoming_descendants(plan, directory)
        if plan.incoming_entries or len(self.directories) > 1:
            entries = list(dict.fromkeys(entries))
        for entry in (
            [e for e in entries if e.no_traversal_reason == "unreadable"]
            if self.is_recursive
            else ()
        ):
            if not entry.protection_reason:
                evaluation.unreadable[entry] = build_message("holds.unreadable")
        return self.exclude_directories(entries)

    def exclude_directories(self, entries: list[Entry]) -> list[Entry]:
        """Return the files in `entries`, with bundles only if a condition has `matches_bundles`."""
        bundles = BUNDLE_EXTENSIONS if self._matches_bundles else ()
        return [
            e for e in entries if e.kind is not DIRECTORY or (e.ext in bundles and e.is_on_disk)
        ]

    def build_scope_predicate(
        self, plan: Plan, *, include_descendants: bool = False
    ) -> Callable[[Entry | None], bool]:
        """Return a predicate for whether the files of a directory, existing or staged, are in
        scope.
        """
        root_path = plan.snapshot.path
        expanded_paths = [
            posixpath.expanduser(directory) for directory in self.directories or ["."]
        ]
        real_paths = [
            plan.snapshot.file_system.resolve_path(f) if posixpath.isabs(f) else f
            for f in expanded_paths
        ]
        scope_paths = {
            normalize_for_search(posixpath.relpath(posixpath.join(root_path, directory), root_path))
            for directory in real_paths
        }
        scope_prefixes = tuple(
            f"{path}/" for path in scope_paths if include_descendants or self.is_recursive
        )

        @cache
        def is_in_scope(directory: Entry | None) -> bool:
            path = normalize_for_search(directory.path) or "." if directory else "/"
            covers_root = self.is_recursive and "." in scope_paths and not posixpath.isabs(path)
            return covers_root or path in scope_paths or path.startswith(scope_prefixes)

        return is_in_scope

    def filter_entries(
        self, entries: list[Entry], plan: Plan, paths: PathResolver, evaluation: EvaluationContext
    ) -> list[Entry]:
        """Return the entries for which the selector is true, and report the unknown ones."""
        candidates, unknown = self._evaluate_entries(entries, plan, evaluation)
        if unknown:
            evaluation.unreadable |= {
                entry: reason for entry, reason in unknown.items() if not entry.protection_reason
            }
            candidates = [entry for entry in candidates if entry not in unknown]
        self._record_row_notes(candidates, evaluation)
        return candidates

    def _record_row_notes(self, matches: list[Entry], evaluation: EvaluationContext) -> None:
        """Record the evidence of each match's kind, and its issue date if a period selected it."""
        compares_issue_date = any(key in self._overrides for key in self._filters)
        if not (self.kind_queries or compares_issue_date):
            return
        for entry, document in evaluation.read_documents(matches).items():
            notes = [query.explain_match(entry, document) for query in self.kind_queries]
            if compares_issue_date:
                notes.append(build_message("rules.issue_date", date=document.fields.date))
            evaluation.row_notes += [(entry, note) for note in notes if note]

    def _evaluate_entries(
        self, entries: list[Entry], plan: Plan, evaluation: EvaluationContext
    ) -> SelectorResult:
        """An unknown entry remains a candidate, because a later condition may be false for it."""
        unknown: dict[Entry, Message] = {}
        for reads_contents in (False, True):  # conditions that open no file run first
            for key, apply_filter in self._filters.items():
                if entries and self._conditions[key].reads_contents is reads_contents:
                    with evaluation.collect_unreadable_unreported() as reasons:
                        matches = apply_filter(entries, evaluation)
                    if reasons:
                        not_false = {*matches, *reasons}
                        matches = [entry for entry in entries if entry in not_false]
                    entries, unknown = matches, reasons | unknown
            for exception in self.exceptions:
                if entries and exception.reads_contents is reads_contents:
                    excluded, reasons = exception._evaluate_as_unless_clause(
                        entries, plan, evaluation
                    )
                    entries = [entry for entry in entries if entry not in excluded]
                    unknown = reasons | unknown
        return SelectorResult(entries, unknown and {e: unknown[e] for e in entries if e in unknown})

    def _evaluate_as_unless_clause(
        self, entries: list[Entry], plan: Plan, evaluation: EvaluationContext
    ) -> tuple[set[Entry], dict[Entry, Message]]:
        """Return the entries that this `unless` table excludes, and those for which it is unknown.

        Its value for a file group is the disjunction of its values for the members.
        """
        members = list(dict.fromkeys(member for entry in entries for member in entry.group_members))
        if self.directories:
            is_in_scope = self.build_scope_predicate(plan, include_descendants=True)
            members = [
                e
                for e in members
                if is_in_scope(e.parent) or is_in_scope(plan.get_planned_parent(e))
            ]
        candidates, unknown = self._evaluate_entries(members, plan, evaluation)
        excluded = {member for e in candidates if e not in unknown for member in e.group_members}
        return excluded, {
            member: unknown[e] for e in unknown for member in e.group_members
        } | unknown

    def describe(self) -> Message:
        parts = [
            build_message(
                f"rules.issued_{key.removeprefix('taken_')}"
                if key in self._overrides
                else f"rules.is_{key}",
                value=CONDITIONS[key].format_values(v),
            )
            for key, v in self._values.items()
        ]
        if self.directories:
            parts.append(build_message("rules.is_in_folder", value=", ".join(self.directories)))
        if self.is_recursive:
            parts.append(build_message("rules.is_subfolders"))
        parts += [build_message("rules.is_unless", value=e.describe()) for e in self.exceptions]
        return join_messages(parts)


def _list_incoming_descendants(plan: Plan, directory: Entry) -> list[Entry]:
    entries: list[Entry] = []
    for destination, incoming_entries in plan.incoming_entries.items():
        ancestor = plan.get_planned_parent(destination)
        while ancestor and ancestor is not directory:
            ancestor = plan.get_planned_parent(ancestor)
        if ancestor:
            entries += incoming_entries
    return entries
