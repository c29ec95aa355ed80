"""Builds the calls that list, total, export or search documents."""

from tui.parser.calls.selection import (
    MISSING_SELECTION,
    build_call_per_filter_set,
    list_named_paths,
)
from tui.parser.intents.anaphora import bind_anaphor_to_applied_files
from tui.parser.intents.request import Request
from tui.parser.result import ParsedCall, ParseError
from tui.tools.selection import LAST_SELECTION_REFERENCE, MARKED_REFERENCE

_REPORTS_BY_QUESTION = {"csv": "csv", "total": "total", "spending": "total", "identify": "list"}
_PURCHASE_KINDS = ["invoice", "receipt"]


def build_document_query_calls(request: Request) -> list[ParsedCall]:
    """Return the calls for the query `request`, or [] if it is not about documents."""
    question_types = request.question_types
    if queries := request.consume_values("search"):
        if "where" in question_types:
            return [ParsedCall("search_history", {"name": queries[0]})]
        return [ParsedCall("search_files", {"query": queries[0]})]
    report = next((r for q, r in _REPORTS_BY_QUESTION.items() if q in question_types), None)
    if "identify" in question_types and "space" in question_types:  # 是什么文件在占空间
        return []
    if report:
        _resolve_implicit_selection(request, report)
        bind_anaphor_to_applied_files(request)
    elif not _is_document_listing(request):
        return []
    if report == "csv" and any(map(_is_format_conversion, request.inclusions)):
        raise ParseError("cannot")
    # A follow-up such as `move the ones from 2018` inherits this scope.
    request.inclusions = [
        filters if "files" in filters else filters | {"subfolders": True}
        for filters in request.inclusions
    ]
    return build_call_per_filter_set("inspect_files", request, report=report or "list")


def _is_document_listing(request: Request) -> bool:
    if request.question_types == {"list"} and not request.verb and request.inclusions:
        paths = list_named_paths(request.inclusions[0])
        if paths and not any(map(request.directory_index.is_directory, paths)):
            return True  # "what is document(3).pdf?"
    is_about_size = "space" in request.question_types or request.has_phrase("by", "order")
    return request.selects_documents and not is_about_size and not request.has_phrase("shallow")


def _resolve_implicit_selection(request: Request, report: str) -> None:
    """Bind a missing or anaphoric selection to the latest one, or else to the marked files."""
    directory_index = request.directory_index
    if request.has_filters and not request.is_anaphoric:
        return
    is_referring = request.is_anaphoric or request.has_phrase("this")
    if not is_referring and request.has_phrase("all", "here", "files") and report == "csv":
        return
    if not is_referring and ("spending" in request.question_types or request.has_phrase("all")):
        request.inclusions = [{"kind_or_name": _PURCHASE_KINDS}]
    elif report == "list" and directory_index.staging.marked_entries:
        request.inclusions = [{"files": [MARKED_REFERENCE]}]
    elif directory_index.state.last_selection:
        request.inclusions = [{"files": [LAST_SELECTION_REFERENCE]}]
    elif directory_index.staging.marked_entries:
        request.inclusions = [{"files": [MARKED_REFERENCE]}]
    elif is_referring or report != "csv":
        raise ParseError("which", queried_phrase=MISSING_SELECTION)


def _is_format_conversion(filters: dict[str, list[str]]) -> bool:
    """Return True for `export budget.xlsx as CSV`, which asks for the cells and not the fields."""
    extensions = [name.rpartition(".")[2] for name in filters.get("files", ())]
    return not {"xls", "xlsx", "ods"}.isdisjoint([*extensions, *filters.get("extension", ())])
