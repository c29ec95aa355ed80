"""Validates the final tool calls against skipped text and qualifiers."""

from collections.abc import Sequence

from tui.parser.calls.selection import list_named_paths
from tui.parser.intents.anaphora import is_change_request
from tui.parser.intents.request import Request
from tui.parser.lexer.tokens import get_tags
from tui.parser.phrases.kinds import REVERSAL_VERBS
from tui.parser.phrases.risk import (
    RISK_ANAPHORA,
    RISK_ANY_ACTION,
    RISK_DELETION,
    RISK_FILTERED_ACTION,
    RISK_UNKNOWN_OBJECT,
)
from tui.parser.result import ParsedCall, ParseError, Phrase

MISSING_CONFIRMATION = Phrase("aside")
_RELOCATING_TOOLS = ("move_files", "sort_files", "group_files", "file_by_example", "merge_folder")


def reject_if_skipped_text_is_relevant(
    asides: Sequence[Phrase], requests: Sequence[Request], calls: Sequence[ParsedCall]
) -> None:
    actions = [
        request
        for request in requests
        if is_change_request(request) and request.verb not in REVERSAL_VERBS
    ]
    filter_actions = [
        request
        for request in actions
        if request.verb != "create" and not all(map(list_named_paths, request.inclusions or [{}]))
    ]
    trashes_by_filter = bool(filter_actions) and any(call.tool == "delete_files" for call in calls)
    has_unbound_anaphor = any(
        request.has_phrase("those") and not request.has_inherited_selection
        for request in filter_actions
    )
    is_unbounded = any(
        is_implicit_select_all(request)
        or (request.verb in ("trash", "unwanted") and _is_whole_directory_selected(request))
        for request in filter_actions
    )
    is_unsafe_by_risk = {
        RISK_ANY_ACTION: bool(actions),
        RISK_FILTERED_ACTION: bool(filter_actions),
        RISK_ANAPHORA: has_unbound_anaphor or trashes_by_filter,
        RISK_DELETION: trashes_by_filter,
        RISK_UNKNOWN_OBJECT: has_unbound_anaphor
        or trashes_by_filter
        or any(
            not (request.has_filters or request.has_phrase("here")) for request in filter_actions
        ),
        "": has_unbound_anaphor,  # "I am done with the trip, delete those photos"
    }
    for aside in asides:
        if is_unbounded or is_unsafe_by_risk[aside.value]:
            raise ParseError("aside_matters", queried_phrase=MISSING_CONFIRMATION, words=aside.text)


def _is_whole_directory_selected(request: Request) -> bool:
    """Return True if `request` moves, renames or trashes files with no filter."""
    return not (
        any(filters.keys() - {"rest"} for filters in request.inclusions)
        or request.has_phrase("duplicates", "empty_folders")
        or request.verb in ("sort", "clean", "mess", *REVERSAL_VERBS)
    )


def is_implicit_select_all(request: Request) -> bool:
    """Return True if `request` selects the whole directory with a possibly anaphoric word.

    `all`, 都 and `the files` may have an antecedent, unlike `all the files` and `everything`.
    """
    word_tags = (get_tags(phrase.text) for phrase in request.clause)
    has_noun = any("FILES" in tags and "PROFORM" not in tags for tags in word_tags)
    is_explicit = request.has_phrase("here", "name") or (
        has_noun and request.has_phrase("all", "rest")
    )
    is_implicit = request.has_phrase("all", "rest", "files") and not is_explicit
    return is_implicit and is_change_request(request) and _is_whole_directory_selected(request)


def require_directory_structure_preserved(
    requests: Sequence[Request], calls: Sequence[ParsedCall], qualifier_text: str
) -> None:
    """Raise ParseError, quoting `qualifier_text`, if `calls` change the directory structure."""
    for tool, arguments in calls:
        if tool not in _RELOCATING_TOOLS:
            continue
        entries = (
            requests[0].directory_index.find_matching_entries(arguments)
            if "files" in arguments
            else []
        )
        if (
            arguments.get("flatten")
            or arguments.get("subfolders")
            or len(arguments.get("in_folder", ())) > 1
            or len({entry.parent for entry in entries}) > 1
        ):
            raise ParseError("structure", words=qualifier_text)
