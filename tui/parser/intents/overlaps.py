"""Resolves precedence between requests that select the same file."""

from collections.abc import Sequence
from itertools import pairwise

from tui.parser.directory_index import has_document_filter
from tui.parser.intents.anaphora import is_change_request
from tui.parser.intents.intersection import Filters
from tui.parser.intents.request import Request

_TRASH_VERBS = ("trash", "unwanted")  # trashed files cannot be selected again
_FILE_TYPE_KEYS = frozenset(("extension", "category", "screenshot"))
_NON_PREDICATE_KEYS = frozenset(("files", "rest", "order"))
_RELOCATION_VERBS = ("move", "archive", "sort", "clean", *_TRASH_VERBS)


def is_move_or_trash_by_filter(request: Request) -> bool:
    is_by_filter = (
        not request.has_phrase("duplicates", "empty_folders") and not request.is_anaphoric
    )
    return is_change_request(request) and request.verb in _RELOCATION_VERBS and is_by_filter


def exclude_files_moved_earlier(
    requests: Sequence[Request], staged_requests: Sequence[Request]
) -> None:
    """Exclude from each of `requests` the files that an earlier request relocates.

    A later request takes precedence only if it selects a subset, as in `photos to A, screenshots to
    B`. A request in `staged_requests` is excluded only if it would be overridden entirely.
    """
    relocations = list(filter(is_move_or_trash_by_filter, requests))
    for index, request in enumerate(relocations):
        is_by_name = request.has_filters and all(
            "files" in f or "rest" in f for f in request.inclusions
        )
        has_selection = (
            request.inclusions or request.has_phrase("all") or request.verb in ("sort", "clean")
        )
        if is_by_name or not has_selection:
            continue
        earlier_requests = [
            *([] if request.has_phrase("instead", "all") else staged_requests),
            *relocations[:index],
        ]
        earlier_requests = [
            earlier_request
            for earlier_request in earlier_requests
            if _can_overlap(earlier_request, request)
        ]
        for earlier_request in earlier_requests:
            if earlier_request.selects_documents and _is_overridden(earlier_request, request):
                request.exclusions += _list_reusable_filters(earlier_request)
        earlier_requests = [
            earlier_request
            for earlier_request in earlier_requests
            if not earlier_request.selects_documents and not request.selects_documents
        ]
        selected_entries = (
            request.find_entries(request.build_filters()) if earlier_requests else set()
        )
        for earlier_request in earlier_requests:
            relocated_entries = request.find_entries(earlier_request.build_filters())
            if earlier_request in staged_requests:
                should_exclude = (
                    relocated_entries < selected_entries
                    and relocated_entries
                    <= request.directory_index.staging.plan.requested_changes.keys()
                )
            else:
                should_exclude = not selected_entries <= relocated_entries
            if should_exclude and (common_entries := selected_entries & relocated_entries):
                can_reuse_filters = not earlier_request.exclusions and all(
                    map(_NON_PREDICATE_KEYS.isdisjoint, earlier_request.inclusions)
                )
                paths = [] if can_reuse_filters else sorted(entry.path for entry in common_entries)
                request.exclusions += (
                    earlier_request.inclusions if can_reuse_filters else [{"files": paths}]
                )


def _is_overridden(earlier_request: Request, request: Request) -> bool:
    """Return True if `request` would take over the documents of `earlier_request` by accident.

    The matches are unknown here, so this compares filters: `invoices to A, PDFs to B`.
    """
    if not any(map(has_document_filter, earlier_request.inclusions)):
        return False
    return any(
        not has_document_filter(filters) or filters.items() < earlier_filters.items()
        for filters in request.inclusions or [{}]
        for earlier_filters in earlier_request.inclusions
    )


def _list_reusable_filters(request: Request) -> list[Filters]:
    """Return the inclusions of `request` that are valid as exceptions of another request."""
    return [filters for filters in request.inclusions if _NON_PREDICATE_KEYS.isdisjoint(filters)]


def _can_overlap(first: Request, second: Request) -> bool:
    """Return False if the requests cannot overlap, which avoids a directory scan."""
    if not first.has_filters or first.verb in _TRASH_VERBS:
        return False
    get_categories = second.directory_index.get_categories
    return any(
        _FILE_TYPE_KEYS.isdisjoint(first_filters)
        or _FILE_TYPE_KEYS.isdisjoint(second_filters)
        or not get_categories(first_filters).isdisjoint(get_categories(second_filters))
        for first_filters in first.inclusions
        for second_filters in second.inclusions or [{}]
    )


def collapse_move_then_trash(requests: Sequence[Request]) -> list[Request]:
    """Collapse `move the files in Old to Work, then delete Old` into one directory merge.

    Otherwise the second request would trash the subdirectories of Old.
    """
    remaining_requests = list(requests)
    for move_request, trash_request in pairwise(requests):
        if (
            move_request.verb != "move"
            or trash_request.verb != "trash"
            or move_request.exclusions
            or not all(map(is_change_request, (move_request, trash_request)))
        ):
            continue
        if move_request.inclusions == [
            {"in_folder": f.get("files")} for f in trash_request.inclusions
        ]:
            move_request.select_whole_directory()
            remaining_requests.remove(trash_request)  # the merge removes the source directory
    return remaining_requests
