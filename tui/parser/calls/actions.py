"""Builds the tool calls that move, sort and trash files."""

from collections.abc import Callable
from itertools import groupby

from tui.filesystem.entry import join_path
from tui.filesystem.names import split_extension
from tui.messages import t
from tui.parser.calls.destinations import (
    DATE_TEMPLATES,
    MISSING_DESTINATION,
    derive_directory_name,
    has_subdirectory_source,
    resolve_destination,
    resolve_sort_key,
)
from tui.parser.calls.directories import build_create_calls, build_flatten_calls, build_merge_calls
from tui.parser.calls.selection import (
    MISSING_SELECTION,
    build_call_per_filter_set,
    build_calls_requiring_selection,
    list_named_paths,
)
from tui.parser.calls.undo import build_undo_calls
from tui.parser.directory_index import has_document_filter
from tui.parser.intents.intersection import Filters
from tui.parser.intents.request import Request
from tui.parser.lexer.tokens import get_tags
from tui.parser.phrases.kinds import LOCATION_KINDS
from tui.parser.result import ParsedCall, ParseError

_AGE_FILTER_KEYS = ("older_than", "before")


def _replace_directories_with_contents(request: Request) -> None:
    """Replace each named directory in `request` with its contents, which are what gets sorted."""
    for index, filters in enumerate(request.inclusions):
        paths = list_named_paths(filters)
        if paths and all(map(request.directory_index.is_directory, paths)):
            request.inclusions[index] = {"in_folder": paths}


def build_move_calls(request: Request) -> list[ParsedCall]:
    if request.has_phrase("existing", "limit", "folder_list", "by"):
        return build_sort_calls(request)
    destination = resolve_destination(request)
    if destination == "":
        return build_trash_calls(request)
    if destination is None and request.has_phrase("together"):
        destination = derive_directory_name(request)
    if destination is None and request.verb == "archive":
        destination = t("builtin.archive")
    if destination is None:
        raise ParseError("where", queried_phrase=MISSING_DESTINATION)
    return build_move_to_destination_calls(request, destination)


def _list_whole_directories(request: Request) -> list[str]:
    """Return the directories in `everything in Old`, which includes their subdirectories."""
    is_exhaustive = request.has_phrase("emptied") or any(
        "EVERYTHING" in get_tags(p.text) for p in request.clause
    )
    is_directory_only = [list(f) for f in request.inclusions] == [
        ["in_folder"]
    ] and not request.exclusions
    return (
        request.inclusions[0]["in_folder"]
        if is_exhaustive and is_directory_only and not request.has_phrase("subfolders")
        else []
    )


def build_move_to_destination_calls(request: Request, destination: str) -> list[ParsedCall]:
    if request.consume_phrases("duplicates"):
        raise ParseError("duplicates_only_trash")
    if request.has_phrase("folder") and not request.has_filters:
        raise ParseError("which", queried_phrase=MISSING_SELECTION)
    if (
        destination == "."
        and len(request.inclusions) == 1
        and request.inclusions[0].keys() == {"in_folder"}
        and request.has_phrase("subfolders")
    ):
        source_directories = request.inclusions[0]["in_folder"]
        if not request.exclusions:
            return [
                ParsedCall(
                    "merge_folder", {"source": source, "destination": destination, "flatten": True}
                )
                for source in source_directories
            ]
    if request.has_phrase("subfolders") and request.inclusions in (
        [{"files": [destination]}],
        [{"in_folder": [destination]}],
    ):
        return [
            ParsedCall(
                "merge_folder", {"source": destination, "destination": destination, "flatten": True}
            )
        ]
    if destination == "." and not has_subdirectory_source(request):
        request.inclusions = [
            source if "files" in source else source | {"subfolders": True}
            for source in request.inclusions
        ]
    if (directories := _list_whole_directories(request)) and "{" not in destination:
        return [
            ParsedCall("merge_folder", {"source": directory, "destination": destination})
            for directory in directories
        ]
    calls = build_calls_requiring_selection("move_files", request, to=destination)
    paths = (
        list_named_paths(request.inclusions[0])
        if len(calls) == 1 and not request.exclusions and request.inclusions
        else []
    )
    if len(paths) == 1 and "{" not in destination:
        return [ParsedCall("move_file", {"source": paths[0], "destination": destination})]
    return calls


def build_sort_calls(request: Request) -> list[ParsedCall]:
    _replace_directories_with_contents(request)
    if request.consume_phrases("existing"):
        request.consume_phrases("by")
        return build_call_per_filter_set("file_by_example", request)
    sort_key, limit = resolve_sort_key(request), request.consume_values("limit")
    directory_lists = [
        phrase.values
        for phrase in request.clause
        if phrase.kind in ("to", "folder_list") and len(phrase.values) > 1
    ]
    if sort_key == "topic" or limit or directory_lists:
        request.consume_phrases("folder_list")
        if directory_lists:
            request.consume_phrases("to")
        if request.is_anaphoric:
            request.inclusions = []
        return build_call_per_filter_set(
            "group_files",
            request,
            folders=directory_lists and list(directory_lists[0]),
            limit=limit and limit[0],
        )
    destination = resolve_destination(request)
    if destination == "":
        return build_trash_calls(request)
    if (
        destination is None
        and not sort_key
        and request.has_filters
        and request.has_phrase("together")
    ):
        destination = derive_directory_name(request)
    if destination and not sort_key and (request.has_filters or request.verb != "sort"):
        return build_move_to_destination_calls(request, destination)
    if sort_key and "{" in sort_key:
        request.inclusions = request.inclusions or [{}]
        return build_calls_requiring_selection(
            "move_files", request, to=join_path(destination or "", sort_key)
        )
    if sort_key == "name":
        raise ParseError("one_way")
    if destination and sort_key in DATE_TEMPLATES and request.has_filters:
        return build_call_per_filter_set(
            "move_files", request, to=join_path(destination, DATE_TEMPLATES[sort_key])
        )
    is_paperwork = request.has_filters and all(map(has_document_filter, request.inclusions))
    sort_key = sort_key or (
        "kind" if is_paperwork else request.directory_index.staging.config.tidy_by
    )
    return build_call_per_filter_set("sort_files", request, by=sort_key, into=destination)


def build_trash_or_sort_calls(request: Request) -> list[ParsedCall]:
    """Build the calls for `clean up`: trash a disposable selection, and sort any other."""
    is_disposable = request.has_phrase("duplicates", "empty", "empty_folders") or (
        request.has_filters
        and all(
            not f.keys().isdisjoint(_AGE_FILTER_KEYS) or _is_disposable_type(f)
            for f in request.inclusions
        )
    )
    return (
        build_trash_calls(request)
        if is_disposable and not request.has_phrase("to", "by")
        else build_sort_calls(request)
    )


def _is_disposable_type(filters: Filters) -> bool:
    return "tmp" in filters.get("extension", ()) or filters.get("category") == ["Installers"]


def build_trash_calls(request: Request) -> list[ParsedCall]:
    if destination := resolve_destination(request):
        destination_texts = (
            phrase.text for phrase in request.clause if phrase.kind in LOCATION_KINDS
        )
        raise ParseError("unknown", words=next(destination_texts, destination))
    if request.consume_phrases("duplicates"):
        _replace_directories_with_contents(request)
        if request.is_anaphoric:
            request.inclusions = []
        for index, filters in enumerate(request.inclusions):
            if paths := list_named_paths(filters):  # "the copy of report.pdf"
                request.inclusions[index] = {
                    "name_contains": [split_extension(path)[0] for path in paths]
                }
        is_cross_directory = bool(request.consume_phrases("across"))
        calls = build_call_per_filter_set(
            "find_duplicates", request, trash=True, across_folders=is_cross_directory
        )
        return calls + (
            _build_remove_empty_directory_calls(request)
            if request.consume_phrases("empty_folders")
            else []
        )
    if request.consume_phrases("empty_folders"):
        return _build_remove_empty_directory_calls(request)
    _reject_ambiguous_category(request)
    if request.has_phrase("name"):  # the user wants to edit the filename, not trash the file
        raise ParseError("unknown", words=next(p.text for p in request.clause if p.kind == "name"))
    kind_runs = groupby(p.kind for p in request.clause if p.kind in ("file", "instead"))
    if "file instead file" in " ".join(kind for kind, _ in kind_runs):  # an unparsed correction
        raise ParseError("which", queried_phrase=MISSING_SELECTION)
    if request.has_phrase("folder") and not request.has_filters:
        raise ParseError("which", queried_phrase=MISSING_SELECTION)
    if not request.has_filters and not request.exclusions and not request.has_phrase("all"):
        raise ParseError("which", queried_phrase=MISSING_SELECTION)
    request.exclusions += _build_english_name_exclusions(request)
    paths = (
        list_named_paths(request.inclusions[0])
        if len(request.inclusions) == 1 and not request.exclusions
        else []
    )
    if len(paths) == 1:
        return [ParsedCall("delete_file", {"path": paths[0]})]
    return build_calls_requiring_selection(
        "delete_files", request, subfolders=bool(_list_whole_directories(request))
    )


def _build_english_name_exclusions(request: Request) -> list[Filters]:
    """Return English equivalents of name exclusions, so that 简历 also excludes Resume.pdf."""
    translated_exclusions = []
    for exclusion in request.exclusions:
        translations = (
            get_tags(word).get("ALSO_CALLED", "") for word in exclusion.get("name_contains", ())
        )
        if english_words := list(
            filter(request.directory_index.has_name_with_word, " ".join(translations).split())
        ):
            other_filters = {
                key: value for key, value in exclusion.items() if key != "name_contains"
            }
            translated_exclusions.append(other_filters | {"name_word": english_words})
    return translated_exclusions


def _reject_ambiguous_category(request: Request) -> None:
    """Raise ParseError if `delete Music` could mean the directory or the top-level audio files."""
    if request.has_phrase("files", "all") or [list(f) for f in request.inclusions] != [
        ["category"]
    ]:
        return
    for phrase in request.clause:
        entry = (
            request.directory_index.find_entry(phrase.text)
            if phrase.kind == "kind_or_dir"
            else None
        )
        if entry and entry.is_on_disk and entry.name == phrase.text and entry.name.istitle():
            raise ParseError("folder_or_kind", name=phrase.text)


def _build_remove_empty_directory_calls(request: Request) -> list[ParsedCall]:
    if request.is_anaphoric:
        request.inclusions = []
    if request.exclusions or any(filters.keys() - {"in_folder"} for filters in request.inclusions):
        raise ParseError("bad_exception")
    paths = [path for filters in request.inclusions for path in filters.get("in_folder", ())]
    return [ParsedCall("remove_empty_folders", {"path": path}) for path in paths or ["."]]


CALL_BUILDERS_BY_VERB: dict[str, Callable[[Request], list[ParsedCall]]] = {
    **dict.fromkeys(("move", "archive"), build_move_calls),
    **dict.fromkeys(("sort", "mess"), build_sort_calls),
    **dict.fromkeys(("trash", "unwanted"), build_trash_calls),
    **dict.fromkeys(("undo", "redo", "restore"), build_undo_calls),
    "clean": build_trash_or_sort_calls,
    "create": build_create_calls,
    "merge": build_merge_calls,
    "flatten": build_flatten_calls,
}
