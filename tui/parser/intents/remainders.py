"""Binds `the rest` and `the others` to their antecedent: the files last listed or mentioned."""

from collections.abc import Sequence

from tui.filesystem.entry import Entry
from tui.parser.intents.anaphora import is_change_request
from tui.parser.intents.narrowing import intersect_selection_in_place
from tui.parser.intents.request import Request
from tui.parser.lexer.tokens import get_tags
from tui.parser.result import ParseError
from tui.plan.plan import Plan

_SELECTIVE_VERBS = ("move", "archive", "trash", "unwanted")
_TYPE_KEYS = {"extension", "category", "screenshot"}


def narrow_remaining_files_requests(
    requests: Sequence[Request], antecedent: Request | None, plan: Plan
) -> Request | None:
    """Narrow each remainder in `requests`, and return the antecedent for the next message.

    `plan` is the draft that `requests` will be added to.
    """
    for request in requests:
        if request.is_query or request.verb == "mention":
            is_subset = request.has_filters or request.has_phrase("duplicates", "empty_folders")
            # A disk usage reply lists files, but no filter selects them.
            antecedent = request if is_subset or "space" in request.question_types else None
        elif antecedent and is_change_request(request) and _is_remaining_files_request(request):
            siblings = [r for r in requests if r is not request and _is_non_query_subset_request(r)]
            _narrow_remaining_files_request(request, antecedent, siblings, plan)
        elif antecedent and is_change_request(request) and not request.has_inherited_selection:
            entries = request.find_candidate_entries(request.inclusions)
            if not request.has_filters or entries.isdisjoint(_find_antecedent_entries(antecedent)):
                antecedent = None
    return antecedent


def _is_remaining_files_request(request: Request) -> bool:
    """Return True for `the rest`, and for `everything except a.txt` with no explicit directory."""
    if request.has_phrase("here", "source", "duplicates", "empty_folders"):
        return False
    is_universal = not request.has_filters and bool(request.exclusions or request.has_phrase("all"))
    return request.has_phrase("rest") or (is_universal and request.verb in _SELECTIVE_VERBS)


def _is_non_query_subset_request(request: Request) -> bool:
    is_query = request.is_query or request.verb == "mention"
    return request.has_filters and not is_query and not request.has_phrase("rest")


def _find_antecedent_entries(antecedent: Request) -> set[Entry]:
    return antecedent.find_candidate_entries(
        {"subfolders": True} | f for f in antecedent.inclusions
    )


def _narrow_remaining_files_request(
    request: Request, antecedent: Request, siblings: Sequence[Request], plan: Plan
) -> None:
    """Narrow `request` to `antecedent`. Raise ParseError if its scope is ambiguous."""
    is_selective = request.verb in _SELECTIVE_VERBS
    has_own_filter = any(filters.keys() - {"rest"} for filters in request.inclusions)
    if antecedent.has_phrase("duplicates", "empty_folders"):
        if is_selective and not has_own_filter:
            request.inclusions = []
            request.inherit_selection(antecedent)
        return
    if any(r.selects_documents for r in (request, antecedent, *siblings)):
        if not any("EVERYTHING" in get_tags(phrase.text) for phrase in request.clause) or (
            request.verb in ("trash", "unwanted")
        ):  # the overlap is unknown, so take the narrower reading
            intersect_selection_in_place(request, antecedent)
        return
    antecedent_entries = _find_antecedent_entries(antecedent)
    excluded_entries = request.find_entries(
        [*request.exclusions, *(f for r in siblings for f in r.inclusions)]
    )
    excluded_entries |= {
        *plan.requested_changes,
        *(
            entry
            for entry, keep_reason in plan.keep_reasons.items()
            if keep_reason.is_user_requested
        ),
    }
    if antecedent_entries & excluded_entries and antecedent_entries - excluded_entries:
        intersect_selection_in_place(request, antecedent)
        return
    # If none or all of the antecedent is excluded, the remainder may be the whole directory.
    is_explicit = any("EVERYTHING" in get_tags(phrase.text) for phrase in request.clause)
    is_resolved = bool(antecedent_entries & excluded_entries) and request.verb not in (
        "trash",
        "unwanted",
    )
    if (
        is_selective
        and request.has_phrase("rest")
        and not (has_own_filter or is_explicit or is_resolved)
    ):
        raise ParseError("which")


def is_remaining_files_scope_ambiguous(request: Request, requests: Sequence[Request]) -> bool:
    """Return True if `request`, one of `requests`, changes a remainder of undetermined scope."""
    if (
        request.verb not in _SELECTIVE_VERBS
        or not is_change_request(request)
        or not request.has_phrase("rest")
    ):
        return False
    if request.has_phrase("duplicates", "empty_folders"):
        return False
    plan = request.directory_index.staging.plan
    siblings = [r for r in requests if r is not request and _is_non_query_subset_request(r)]
    excluded_filters = [
        *request.exclusions,
        *(filters for r in siblings for filters in r.inclusions),
    ]
    if (
        request.verb == "trash"
        and len(requests) == 1
        and not (excluded_filters or plan or plan.keep_reasons)
    ):
        return True
    if any(filters.keys() - {"rest"} for filters in request.inclusions):
        return False
    # After `keep a.png`, `the others` may be the other images or all other files.
    is_anaphor = any("ANAPHOR" in get_tags(phrase.text) for phrase in request.clause)
    # Ranked exclusions are scoped by `Request._resolve_ranked_exclusions`.
    is_ranked = any("order" in filters for filters in excluded_filters)
    is_by_type = bool(excluded_filters) and all(
        filters.keys() <= _TYPE_KEYS for filters in excluded_filters
    )
    return is_anaphor and not (is_ranked or is_by_type)
