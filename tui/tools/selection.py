"""Resolves a call's filter arguments, paths and ids to entries."""

from operator import attrgetter
from typing import Any, NamedTuple

from tui.filesystem.entry import DIRECTORY, Entry
from tui.filesystem.names import normalize_for_search
from tui.messages import Message, TidyError, build_message, join_messages, t
from tui.plan.dependants import expand_multipart_files, map_members_to_change_owners
from tui.rules.conditions import CONDITIONS
from tui.rules.context import EvaluationContext
from tui.rules.selector import Selector
from tui.rules.trashing import exclude_entries_and_dependants, filter_trash_candidates
from tui.tools.context import ToolContext
from tui.tools.definition import Arguments, Param
from tui.tools.results import describe_unevaluated

MARKED_REFERENCE, LAST_SELECTION_REFERENCE = "@marked", "@those"
EXCEPT_PREFIX = "except_"
_SORT_ORDERS = {
    "largest": ("size", True),
    "smallest": ("size", False),
    "newest": ("mtime_ns", True),
    "oldest": ("mtime_ns", False),
}
_NON_CONDITION_KEYS = ("files", "unless", "all", "order", "first", "rest")

FILTER_PARAMS: dict[str, Param] = {
    **{
        prefix + key: Param("switch" if condition.is_switch else "texts")
        for prefix in ("", EXCEPT_PREFIX)
        for key, condition in CONDITIONS.items()
    },
    "files": Param("texts", is_array=True),
    "except_files": Param("texts"),
    "in_folder": Param("texts"),
    "subfolders": Param("switch"),
    "unless": Param("tables"),
    "all": Param("switch"),
    "rest": Param("switch"),  # only entries that the plan neither changes nor keeps
    "order": Param(choices=tuple(_SORT_ORDERS)),
    "first": Param("number"),
}


def resolve_entry(context: ToolContext, typed_path: str) -> Entry:
    """Return the entry for a path (before or after the plan), a short id or a unique name."""
    staging = context.staging
    entry = staging.path_resolver.find_entry(
        staging.plan, typed_path
    ) or staging.path_resolver.find_entry(staging.plan, typed_path.strip())
    if not entry and typed_path.strip().lstrip("#").isdecimal():
        entry = context.state.find_entry_by_id("#" + typed_path.strip().lstrip("#"))
    entry = entry or _find_unique_descendant(context, typed_path)
    if entry and not entry.is_on_disk and entry not in staging.plan.requested_changes:
        entry = None
    if not entry or (entry.protection_reason == "ignored" and not context.is_named_by_user(entry)):
        raise TidyError("agent.no_such_file", path=typed_path)
    return entry


def _find_unique_descendant(context: ToolContext, typed_path: str) -> Entry | None:
    snapshot, name = context.staging.snapshot, normalize_for_search(typed_path.strip().rstrip("/"))
    if "/" in name:
        return None
    descendants = snapshot.walk(snapshot.root, context.job)
    entries = [
        e
        for e in descendants
        if normalize_for_search(e.key) == name and e.protection_reason != "ignored"
    ]
    if len(entries) > 1:
        raise TidyError(
            "agent.several", name=typed_path, paths=_join_truncated([e.path for e in entries])
        )
    return entries[0] if entries else None


def _join_truncated(names: list[str], limit: int = 4) -> str:
    return ", ".join(names[:limit]) + ", …" * (len(names) > limit)


class Selection(NamedTuple):
    selector: Selector
    files: list[Entry] | None  # None unless the call lists files
    excluded_entries: list[Entry]
    selects_all: bool
    named_entries: set[Entry]  # named by the user, which overrides their protection
    selects_remainder: bool = False
    order: str = ""
    limit: int | None = None

    @property
    def is_empty(self) -> bool:
        """Whether the call has no filter, file list or order."""
        return self.is_rule_compatible and not self.selector.table and not self.order

    @property
    def is_rule_compatible(self) -> bool:
        """Whether `selector` alone determines the files, so that a rule can express it."""
        return (
            self.files is None
            and not self.excluded_entries
            and not self.selects_remainder
            and self.limit is None
        )

    def find_matches(
        self,
        context: ToolContext,
        evaluation: EvaluationContext,
        candidates: list[Entry] | None = None,
    ) -> list[Entry]:
        """Return the matches in `candidates`, or by default in the selector's scope."""
        plan = context.staging.plan
        entries = self._list_candidates(context, evaluation, candidates)
        if self.excluded_entries:
            excluded = {member for entry in self.excluded_entries for member in entry.group_members}
            entries = [
                entry for entry in entries if not _is_self_or_descendant_of_any(entry, excluded)
            ]
        with evaluation.collect_and_report_unreadable() as unknown:
            entries = self.selector.filter_entries(
                entries, plan, context.staging.path_resolver, evaluation
            )
        context.state.unknown_entries |= {
            e: (reason, len(context.state.user_messages)) for e, reason in unknown.items()
        }
        return self._sort_and_limit_entries(entries)

    def find_trash_matches_and_exceptions(
        self, context: ToolContext, evaluation: EvaluationContext
    ) -> tuple[list[Entry], set[Entry]]:
        """Return the matches and the excepted entries, which may be part of a file group."""
        staging, excluded = context.staging, expand_multipart_files(self.excluded_entries)
        candidates = self._list_candidates(context, evaluation, None, for_trash=True)
        matches, excepted = filter_trash_candidates(
            self.selector, candidates, staging.plan, staging.path_resolver, evaluation
        )
        if excluded:
            matches = [
                e
                for e in exclude_entries_and_dependants(matches, excluded)
                if not _is_self_or_descendant_of_any(e, excluded)
            ]
        if unknown := self._find_unevaluated_in_complement(context, matches):
            evaluation.unreadable |= unknown
            matches = exclude_entries_and_dependants(matches, unknown)
        return self._sort_and_limit_entries(matches), excepted | excluded

    def _find_unevaluated_in_complement(
        self, context: ToolContext, matches: list[Entry]
    ) -> dict[Entry, Message]:
        """Return the `matches` that are selected only as the complement of an unknown selection.

        A complement is `rest`, or a list of files or exceptions that the user did not type.
        """
        state, staging = context.state, context.staging
        first_index = len(state.user_messages) - 1  # this message and the previous one
        reasons = {
            e: reason
            for e, (reason, index) in state.unknown_entries.items()
            if index >= first_index
        }
        if self.selects_remainder:
            reasons |= {
                e: kept.message for e, kept in staging.plan.keep_reasons.items() if kept.is_unknown
            }
        if not reasons or not (self.selects_remainder or self.files or self.excluded_entries):
            return {}
        if (
            self.excluded_entries
            and not (self.selects_remainder or self.files)
            and all(map(context.is_named_by_user, self.excluded_entries))
        ):
            return {}
        last_selected = set(state.last_selection).intersection(self.files or ())
        return {
            entry: reasons[entry]
            for entry in matches
            if entry in reasons and entry not in last_selected
            if not (self.files and context.is_named_by_user(entry))
        }

    def _list_candidates(
        self,
        context: ToolContext,
        evaluation: EvaluationContext,
        scope_entries: list[Entry] | None,
        *,
        for_trash: bool = False,
    ) -> list[Entry]:
        plan, paths = context.staging.plan, context.staging.path_resolver
        if self.files is not None:
            entries = self.files
        elif scope_entries is None or self.selector.directories:
            entries = self.selector.list_files_in_scope(plan, paths, evaluation, strict=True)
        else:
            entries = scope_entries
        if scope_entries is not None and entries is not scope_entries:
            allowed = set(scope_entries)
            entries = [
                entry for entry in entries if entry in allowed or entry.primary_entry in allowed
            ]
        entries = [
            e
            for e in entries
            if e.protection_reason != "ignored"
            or e in self.named_entries
            or not context.is_model_call
        ]
        if self.selects_remainder:
            kept_by_user = {
                entry.primary_entry
                for entry, kept in plan.keep_reasons.items()
                if kept.is_user_requested
            }
            if for_trash:  # an exemption covers a file and its dependants, not its whole group
                kept_by_user -= {
                    entry.primary_entry for entry in plan.exempt_entries if entry.file_group
                }
            entries = [
                entry
                for entry in entries
                if entry.primary_entry not in kept_by_user
                and entry
                not in map_members_to_change_owners(
                    entry, plan.requested_changes, plan.exempt_entries
                )
            ]
        return entries

    def _sort_and_limit_entries(self, entries: list[Entry]) -> list[Entry]:
        if self.order:
            field, descending = _SORT_ORDERS[self.order]
            files = (
                e for e in entries if e.kind is not DIRECTORY and e.protection_reason != "hidden"
            )
            entries = sorted(files, key=attrgetter(field), reverse=descending)
        return entries[: self.limit]

    def build_description(self) -> Message:
        files = self.files or []
        is_short = len(files) <= 3 and all(entry.protection_reason != "ignored" for entry in files)
        parts: list[str | Message] = [
            ", ".join(e.name for e in files)
            if is_short
            else build_message("agent.n_files", n=len(files)),
            build_message("agent.the_rest") if self.selects_remainder else "",
            self.selector.describe(),
            build_message(f"agent.{self.order}") if self.order else "",
            build_message("agent.first_n", n=self.limit) if self.limit is not None else "",
        ]
        if self.excluded_entries:
            names = [
                entry.name
                for entry in self.excluded_entries
                if entry.protection_reason != "ignored"
            ]
            parts.append(build_message("rules.is_unless", value=_join_truncated(names, 3)))
        return join_messages(parts) or build_message("agent.loose_files")


def parse_selection(
    context: ToolContext,
    arguments: Arguments,
    *,
    requires_filter: bool = False,
    uses_issue_date: bool = False,
) -> Selection:
    table: dict[str, Any] = {}
    unless = arguments.get("unless", [])
    exceptions = list(unless) if isinstance(unless, list) else [unless]
    for key, value in arguments.items():
        condition_key = key.removeprefix(EXCEPT_PREFIX)
        if key not in FILTER_PARAMS or condition_key in _NON_CONDITION_KEYS:
            continue
        if condition_key in ("extension", "category"):
            value = [part.strip() for item in value for part in item.split(",") if part.strip()]
        if key == "in_folder":
            value = [resolve_directory_path(context, typed_path) for typed_path in value]
        if condition_key == key:
            table[key] = value
        else:
            exceptions.append({condition_key: value})
    exceptions = [_resolve_exception_directories(context, exception) for exception in exceptions]
    if exceptions:
        table["unless"] = exceptions[0] if len(exceptions) == 1 else exceptions
    files = None
    if "files" in arguments:
        files = _resolve_entries(context, arguments["files"], table.get("in_folder", []))
    selection = Selection(
        Selector(table, context.staging.categories, uses_issue_date=uses_issue_date),
        files,
        _resolve_entries(context, arguments.get("except_files", []), table.get("in_folder", [])),
        bool(arguments.get("all")),
        {
            entry
            for entry in files or ()
            if entry.protection_reason and context.is_named_by_user(entry)
        },
        bool(arguments.get("rest")),
        arguments.get("order", ""),
        arguments.get("first"),
    )
    if requires_filter and selection.order and selection.limit is None:
        raise TidyError("agent.needs_argument", tool="order", key="first")
    if requires_filter and selection.is_empty and not selection.selects_all:
        raise TidyError("agent.no_filter")
    return selection


def _resolve_exception_directories(context: ToolContext, exception: Any) -> Any:
    """Return `exception` with the paths of its `in_folder`. A directory that does not exist is an
    error: the exception would spare nothing.
    """
    if not isinstance(exception, dict) or not (value := exception.get("in_folder")):
        return exception
    typed_paths = value if isinstance(value, list) else [value]
    return exception | {"in_folder": [resolve_entry(context, str(p)).path for p in typed_paths]}


def resolve_directory_path(context: ToolContext, typed_path: str) -> str:
    """Return `typed_path`, or the path of the only nested entry with that name."""
    staging = context.staging
    descendant = (
        None
        if staging.path_resolver.find_entry(staging.plan, typed_path)
        else _find_unique_descendant(context, typed_path)
    )
    return descendant.path if descendant else typed_path


def _resolve_entries(
    context: ToolContext, typed_paths: list[str], directories: list[str]
) -> list[Entry]:
    """Resolve `typed_paths`, searching `directories` before any other location."""
    staging = context.staging
    entries: list[Entry] = []
    for item in typed_paths:
        if item in (MARKED_REFERENCE, LAST_SELECTION_REFERENCE):
            referenced_entries = (
                context.staging.marked_entries
                if item == MARKED_REFERENCE
                else context.state.last_selection
            )
            referenced_entries = [entry for entry in referenced_entries if entry.is_on_disk]
            if not referenced_entries:
                raise TidyError(
                    "agent.none_marked" if item == MARKED_REFERENCE else "agent.no_those"
                )
            entries += referenced_entries
        else:
            paths = (f"{directory}/{item}" for directory in directories)
            resolved_path = next(
                (path for path in paths if staging.path_resolver.find_entry(staging.plan, path)),
                item,
            )
            entries.append(resolve_entry(context, resolved_path))
    return list(dict.fromkeys(entries))


def _is_self_or_descendant_of_any(entry: Entry | None, ancestors: set[Entry]) -> bool:
    while entry and entry not in ancestors:
        entry = entry.parent
    return entry is not None


def describe_no_match(context: ToolContext, selection: Selection) -> str:
    text = t("agent.no_match", which=selection.build_description())
    notes = (
        describe_unevaluated(context.unevaluated_entries),
        describe_subdirectory_matches(context, selection),
    )
    return " ".join(filter(None, (text, *notes)))


def describe_subdirectory_matches(
    context: ToolContext, selection: Selection, excluded_directory: str = ""
) -> str:
    """Describe the matches in subdirectories beyond the selection, except `excluded_directory`."""
    selector, staging = selection.selector, context.staging
    if not selection.is_rule_compatible or selector.is_recursive or selector.reads_contents:
        return ""
    recursive_selection = selection._replace(
        selector=Selector(selector.table | {"subfolders": True}, staging.categories)
    )
    is_in_scope = selector.build_scope_predicate(staging.plan)
    paths = [
        entry.parent.path
        for entry in recursive_selection.find_matches(
            context, staging.create_evaluation_context(context.job)
        )
        if entry.parent
        and entry.kind is not DIRECTORY
        and not (entry.protection_reason or is_in_scope(entry.parent))
    ]
    if not (
        paths := [
            path
            for path in paths
            if normalize_for_search(path) != normalize_for_search(excluded_directory)
        ]
    ):
        return ""
    key = "agent.matches_below" if selector.directories else "agent.matches_elsewhere"
    return t(key, n=len(paths), where=_join_truncated(list(dict.fromkeys(paths))))
