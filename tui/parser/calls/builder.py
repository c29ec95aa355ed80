"""Builds the tool calls for all requests of one message, and applies exclusions across them."""

import re
from collections.abc import Sequence
from copy import copy
from itertools import product

from tui.filesystem.names import normalize_for_search
from tui.parser.calls.actions import CALL_BUILDERS_BY_VERB
from tui.parser.calls.queries import build_query_calls
from tui.parser.calls.renames import build_rename_calls
from tui.parser.calls.selection import (
    MISSING_SELECTION,
    build_call_per_filter_set,
    list_named_paths,
)
from tui.parser.intents.anaphora import bind_anaphor_to_applied_files, is_change_request
from tui.parser.intents.intersection import Filters
from tui.parser.intents.noun_phrases import parse_file_type_filters
from tui.parser.intents.remainders import is_remaining_files_scope_ambiguous
from tui.parser.intents.request import Request
from tui.parser.phrases.kinds import (
    LOCATION_KINDS,
    NAME_EDIT_KINDS,
    NOUN_KINDS,
    REVERSAL_VERBS,
    has_kind,
)
from tui.parser.result import ParsedCall, ParseError
from tui.tools.selection import LAST_SELECTION_REFERENCE, MARKED_REFERENCE

_SELECTIVE_VERBS = ("move", "archive", "trash", "unwanted")


def build_calls(requests: list[Request]) -> list[ParsedCall]:
    """Return the calls for `requests`. A keep request applies to all others, in any order."""
    keep_requests = [
        r for r in requests if not r.question_types and (r.verb == "keep" or r.is_negated)
    ]
    for keep_request in keep_requests:
        _propagate_file_type(keep_request, [r for r in requests if is_change_request(r)])
    for request in requests:
        _add_filename_exclusions(request, requests)
        if request.directory_index.staging.plan.counts.trashed or any(
            r.verb == "trash" for r in requests
        ):
            _add_file_content_exclusions(request)
    # The tools apply an exclusion to all later calls, so remove the overridden files from it.
    keep_calls = [
        call
        for keep_request in keep_requests
        for call in _build_keep_calls(
            _copy_without_overridden_files(keep_request, requests),
            len(requests) > len(keep_requests),
        )
    ]
    leading_calls = [call for call in keep_calls if "rest" not in call.arguments]
    trailing_calls = [call for call in keep_calls if "rest" in call.arguments]
    calls: list[ParsedCall] = []
    for request in requests:
        is_report = request.has_phrase("told") and "where" not in request.question_types
        if request in keep_requests or (is_report and request.verb not in REVERSAL_VERBS):
            continue
        if _has_only_exclusions(request) or is_remaining_files_scope_ambiguous(request, requests):
            raise ParseError("which", queried_phrase=MISSING_SELECTION)
        for keep_request in keep_requests:
            if _is_exclusion_applicable(keep_request, request):
                request.exclusions += _build_exclusion_filters(keep_request)
        _reject_exclusion_in_moved_directory(request, keep_requests)
        calls += _build_request_calls(request)
        request.check_all_consumed()
    if any(_is_trash_prohibition(request) for request in keep_requests):
        if any(call.tool.startswith("delete") or call.arguments.get("trash") for call in calls):
            raise ParseError("contradiction")
        return calls + keep_calls
    return leading_calls + calls + trailing_calls


def _reject_exclusion_in_moved_directory(request: Request, keep_requests: list[Request]) -> None:
    """Raise ParseError if an excluded file is inside a directory that `request` moves.

    A directory is moved as a unit; only the trash tools support an exclusion inside it.
    """
    directory_index = request.directory_index
    directories = [
        path
        for filters in request.inclusions
        for path in list_named_paths(filters)
        if directory_index.is_directory(path)
    ]
    if request.verb not in ("move", "archive") or not directories or not is_change_request(request):
        return
    exclusions = request.exclusions + [
        filters
        for keep_request in keep_requests
        if not keep_request.is_negated or keep_request.verb == request.verb
        for filters in keep_request.inclusions
    ]
    subtree_filters = {"in_folder": directories, "subfolders": True}
    for filters in exclusions:
        if "rest" not in filters and any(
            entry.path.startswith(tuple(f"{directory}/" for directory in directories))
            for entry in request.find_candidate_entries([subtree_filters | filters])
        ):
            raise ParseError("bad_exception")


def _propagate_file_type(keep_request: Request, actions: list[Request]) -> None:
    """Share a file type between `keep_request` and `actions` when only one side states it."""
    verb_index = [phrase.kind for phrase in keep_request.clause].index("verb")
    if has_kind(keep_request.clause[:verb_index], *NOUN_KINDS) and has_kind(
        keep_request.clause[verb_index:], *NOUN_KINDS - {"those", "files"}
    ):
        # "PDFs: keep report.pdf, and trash the rest"
        topic_alternatives = Request(
            keep_request.clause[:verb_index], keep_request.directory_index
        ).inclusions
        for action in actions:
            if action.inclusions == [{"rest": True}]:
                action.inclusions = [filters | {"rest": True} for filters in topic_alternatives]
                keep_request.inclusions = Request(
                    keep_request.clause[verb_index:], keep_request.directory_index
                ).inclusions
    elif not has_kind(keep_request.clause, *NOUN_KINDS, "all") and [
        len(a.inclusions) for a in actions
    ] == [1]:
        # 截图放到一起，这周的别动
        [topic_filters] = actions[0].inclusions
        if topic_filters.keys() <= {"category", "extension", "screenshot"}:
            keep_request.inclusions = [
                topic_filters | filters for filters in keep_request.inclusions
            ]


def _has_only_exclusions(request: Request) -> bool:
    """Return True for `delete, not the PDFs`, which must not select all other files."""
    has_no_selector = not request.inclusions and not request.has_phrase(
        "all", "files", "rest", "duplicates"
    )
    return (
        has_no_selector
        and bool(request.exclusions)
        and request.verb in _SELECTIVE_VERBS
        and is_change_request(request)
    )


def apply_earlier_exclusions(requests: list[Request], keep_requests: Sequence[Request]) -> None:
    """Apply `keep_requests` from earlier messages, unless a request selects only excluded files."""
    for request, keep_request in product(requests, keep_requests):
        _add_filename_exclusions(keep_request, requests)
        _reject_exclusion_in_moved_directory(request, [keep_request])
        if _is_exclusion_applicable(keep_request, request) and not any(
            "files" in filters for filters in request.inclusions
        ):
            if request.selects_documents or keep_request.selects_documents:
                if request.inclusions != keep_request.inclusions:
                    request.exclusions += _build_exclusion_filters(keep_request)
                continue
            selected_entries = request.find_entries(request.build_filters())
            common_entries = selected_entries & request.find_entries(keep_request.build_filters())
            if common_entries and common_entries != selected_entries:
                request.exclusions.append({"files": sorted(entry.path for entry in common_entries)})


def _is_named_subset_of_kept_files(request: Request, keep_request: Request) -> bool:
    """Return True if `request` names files within `keep_request`: `keep the PDFs, delete a.pdf`."""
    is_by_name = request.has_filters and all(map(list_named_paths, request.inclusions))
    if (
        not is_by_name
        or not keep_request.has_filters
        or any("files" in filters for filters in keep_request.inclusions)
    ):
        return False
    entries = request.find_entries(request.inclusions)
    return bool(entries) and entries <= request.find_candidate_entries(keep_request.inclusions)


def _copy_without_overridden_files(keep_request: Request, requests: list[Request]) -> Request:
    """Return a copy of `keep_request` without the files that one of `requests` overrides."""
    narrowed_request = copy(keep_request)
    overrides = [
        r
        for r in requests
        if is_change_request(r) and _is_named_subset_of_kept_files(r, keep_request)
    ]
    narrowed_request.exclusions = keep_request.exclusions + [
        filters for r in overrides for filters in r.inclusions
    ]
    return narrowed_request


def _build_exclusion_filters(keep_request: Request) -> list[Filters]:
    """Return the filters that `keep_request` excludes.

    `unless` cannot nest, so a request with its own exclusions becomes a path list.
    """
    if not keep_request.exclusions:
        return keep_request.inclusions
    paths = sorted(entry.path for entry in keep_request.find_entries(keep_request.build_filters()))
    return [{"files": paths}] if paths else []


def _add_filename_exclusions(request: Request, requests: list[Request]) -> None:
    """Add a name exclusion if a file type excludes no selected file: `keep the python one`."""
    is_exclusion = request.verb == "keep" or request.is_negated
    exclusions = request.inclusions if is_exclusion else request.exclusions
    for phrase in request.clause:
        word = normalize_for_search(phrase.text)
        if not exclusions or phrase.kind not in ("kind", "kind_or_dir"):
            continue
        type_filters, name_filters = (
            parse_file_type_filters(phrase.value),
            {"name_contains": [word]},
        )
        if not any(type_filters.items() <= filters.items() for filters in exclusions):
            continue
        if name_filters in exclusions or not request.directory_index.has_name_with_word(word):
            continue
        selections = [f for r in requests if is_change_request(r) for f in r.inclusions or [{}]]
        selected_entries = request.find_candidate_entries(selections) or set(
            request.directory_index.staging.plan.changes
        )
        is_redundant = selected_entries & request.find_entries([type_filters])
        if not is_redundant and selected_entries & request.find_entries([name_filters]):
            exclusions.append(name_filters)


def _add_file_content_exclusions(request: Request) -> None:
    """Add a content exclusion for `containing rent`, which may mean the filename or the text."""
    exclusions = (
        request.inclusions if request.verb == "keep" or request.is_negated else request.exclusions
    )
    for phrase in request.clause:
        is_ambiguous = re.match(r"(?i)contain|包?含", phrase.text) and "name" not in phrase.text
        if phrase.kind == "name_contains" and is_ambiguous:
            for filters in [f for f in exclusions if f.get("name_contains") == list(phrase.values)]:
                text_filters = {"category": ["Documents"], **filters}
                text_filters["text_contains"] = text_filters.pop("name_contains")
                exclusions.append(text_filters)


def _is_exclusion_applicable(keep_request: Request, request: Request) -> bool:
    if (
        not is_change_request(request)
        or not keep_request.has_filters
        or any("rest" in f for f in keep_request.inclusions)
    ):
        return False
    if (
        not request.inclusions
        and not request.has_phrase("all", "duplicates", "empty_folders")
        and request.verb not in ("sort", "clean", "mess")
    ):
        return False  # an exclusion must not turn a missing selection into all other files
    is_excluded_by_name = any("files" in filters for filters in keep_request.inclusions)
    if request.verb == "create" or (
        request.has_phrase("empty_folders") and not is_excluded_by_name
    ):
        return False
    is_by_name = request.has_filters and all("files" in filters for filters in request.inclusions)
    is_relocation = request.verb in (*_SELECTIVE_VERBS, "sort", "clean")
    if is_by_name and (not is_relocation or _is_named_subset_of_kept_files(request, keep_request)):
        return False
    if keep_request.is_negated and keep_request.verb in ("trash", "rename"):
        verb = "trash" if request.verb == "unwanted" else request.verb
        return verb in (keep_request.verb, "clean")
    return True


def _is_trash_prohibition(request: Request) -> bool:
    return request.is_negated and request.verb == "trash" and not request.has_filters


def _build_keep_calls(request: Request, has_other_requests: bool) -> list[ParsedCall]:
    if request.is_negated and request.verb in ("keep", *REVERSAL_VERBS):
        raise ParseError("not_understood")
    has_no_file_object = (
        request.has_phrase("by", "duplicates", "empty_folders") or request.verb == "create"
    )
    if (
        request.is_negated
        and has_no_file_object
        and (has_other_requests or not request.directory_index.has_draft)
    ):
        return []
    request.consume_phrases("duplicates")
    for kind in (
        (*LOCATION_KINDS, "by", "new_name", "empty_folders", "new_folders", *NAME_EDIT_KINDS)
        if request.is_negated
        else ()
    ):
        request.consume_phrases(kind)
    request.check_all_consumed()
    prohibited_action = "trash" if request.is_negated and request.verb == "trash" else None
    if (
        has_other_requests
        and not prohibited_action
        and (not request.has_filters or {"rest": True} in request.inclusions)
    ):
        return []
    if (
        request.verb == "keep"
        and not (request.inclusions or request.exclusions or request.has_phrase("all"))
        and request.directory_index.state.last_selection
    ):
        request.inclusions = [{"files": [LAST_SELECTION_REFERENCE]}]
    if request.exclusions and not request.inclusions:
        request.inclusions = [{}]
    return [
        ParsedCall(call.tool, call.arguments | {"all": True})
        for call in build_call_per_filter_set("keep_files", request, only=prohibited_action)
    ]


def _build_request_calls(request: Request) -> list[ParsedCall]:
    if request.is_query or request.verb == "rename":
        bind_anaphor_to_applied_files(request)
    if request.is_query:
        return build_query_calls(request)
    if request.verb == "discard":
        return [
            ParsedCall("keep_files", filters | {"all": True})
            for filters in _build_discard_filters(request)
        ]
    if request.verb == "rename":
        if (
            not request.inclusions
            and request.has_phrase("this")
            and len(recent_entries := request.directory_index.state.last_selection) == 1
        ):
            request.inclusions = [{"files": [recent_entries[0].path]}]
        return build_rename_calls(request)
    if (
        not request.inclusions
        and not request.exclusions
        and not request.has_phrase("all", "duplicates", "empty_folders")
    ):
        has_implicit_anaphor = request.has_phrase("instead", "this") or (
            request.verb == "move" and request.has_phrase(*LOCATION_KINDS)
        )
        if (
            has_implicit_anaphor
            and request.verb in ("move", "trash", "archive")
            and not request.has_phrase("existing", "by")
        ):
            request.inclusions = [{"files": [LAST_SELECTION_REFERENCE]}]
    if (
        request.is_anaphoric
        and request.has_phrase("existing")
        and not request.has_inherited_selection
    ):
        # Here "these" means the marked or top-level files, not the antecedent.
        request.inclusions = (
            [{"files": [MARKED_REFERENCE]}]
            if request.directory_index.staging.marked_entries
            else []
        )
    if request.is_anaphoric and not request.directory_index.state.last_selection:
        if request.directory_index.staging.marked_entries:
            request.inclusions = [{"files": [MARKED_REFERENCE]}]
        elif request.verb in ("sort", "clean", "mess") or request.has_phrase("existing", "by"):
            request.inclusions = []
        elif request.verb not in REVERSAL_VERBS and not request.has_phrase(
            "duplicates", "empty_folders"
        ):
            raise ParseError("which", queried_phrase=MISSING_SELECTION)
    return CALL_BUILDERS_BY_VERB[request.verb](request)


def _build_discard_filters(request: Request) -> list[Filters]:
    return [{}] if request.is_anaphoric else request.build_filters()
