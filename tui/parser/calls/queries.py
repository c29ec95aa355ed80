"""Builds the read-only tool calls that answer queries."""

from tui.parser.calls.paperwork import build_document_query_calls
from tui.parser.calls.selection import (
    build_call_per_filter_set,
    list_named_directories,
    list_named_paths,
)
from tui.parser.intents.request import Request
from tui.parser.result import ParsedCall, ParseError

_NAME_FILTER_KEYS = ("files", "name_contains", "starts_with")


def build_query_calls(request: Request) -> list[ParsedCall]:
    question_types = request.question_types
    if request.consume_phrases("duplicates"):
        return build_call_per_filter_set("find_duplicates", request)
    if request.consume_phrases("empty_folders"):
        return [ParsedCall("list_files", {"folders": "empty"})]
    if "history" in question_types and not request.has_filters:
        return [ParsedCall("search_history", {})]
    if "trash" in question_types:
        return [ParsedCall("list_files", {"trash": True})]
    if "plan" in question_types:
        return [ParsedCall("list_files", {"planned": True})]
    if document_calls := build_document_query_calls(request):
        return document_calls
    paths = [item_path for filters in request.inclusions for item_path in list_named_paths(filters)]
    if "type" in question_types and (paths or request.has_phrase("kind")):
        suffixes = [
            f".{extension}"
            for filters in request.inclusions
            for extension in filters.get("extension", ())[:1]
        ]
        return [ParsedCall("get_file_type", {"filename": name}) for name in paths + suffixes]
    if "where" in question_types or (request.verb == "find" and paths):
        return _build_locate_calls(request)
    if paths and all(map(request.directory_index.is_directory, paths)):
        return [
            ParsedCall(
                "overview" if "space" in question_types else "list_files", {"path": item_path}
            )
            for item_path in paths
        ]
    if request.has_phrase("folder") and (
        [filters.get("order") for filters in request.inclusions] == ["largest"]
        or ("space" in question_types and not request.has_filters)
    ):
        return [ParsedCall("overview", {})]
    if request.has_phrase("folder") and not request.has_filters:
        return [ParsedCall("list_files", {"folders": "all"})]
    if question_types & {"space", "type", "overview"} and all(
        filters.keys() <= {"in_folder"} for filters in request.inclusions
    ):
        return [
            ParsedCall("overview", {"path": path})
            for path in list_named_directories(request) or ["."]
        ]
    if sort_keys := request.consume_values("by"):
        if sort_keys[0] not in ("size", "date"):
            return [ParsedCall("overview", {})]
        return build_call_per_filter_set(
            "list_files", request, order="largest" if sort_keys[0] == "size" else "newest"
        )
    if (
        not request.inclusions
        and not request.has_phrase("here", "all", "this", "home")
        and not request.verb
    ):
        raise ParseError("not_understood")
    if "count" in question_types and not request.has_filters and not request.has_phrase("shallow"):
        return build_call_per_filter_set("list_files", request, subfolders=True)
    return build_call_per_filter_set("list_files", request)


def _build_locate_calls(request: Request) -> list[ParsedCall]:
    """Search the history for name filters, which covers renamed files; otherwise list matches."""
    if not request.has_filters:
        return [ParsedCall("search_history", {})]
    calls = []
    for filters in request.inclusions:
        names = [
            name for key in _NAME_FILTER_KEYS for name in filters.get(key, ()) if name[0] != "@"
        ]
        calls += [ParsedCall("search_history", {"name": name}) for name in names]
        calls += [] if names else [ParsedCall("list_files", filters)]
    return calls
