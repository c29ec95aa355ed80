"""Builds the tool calls that create, merge and flatten directories."""

from collections.abc import Sequence

from tui.filesystem.entry import join_path
from tui.filesystem.names import normalize_for_search, split_extension
from tui.parser.calls.destinations import derive_directory_name, resolve_destination
from tui.parser.calls.selection import build_calls_requiring_selection, list_named_directories
from tui.parser.intents.request import Request
from tui.parser.lexer.tokens import get_tags
from tui.parser.phrases.kinds import FILE_PHRASE_KINDS
from tui.parser.result import ParsedCall, ParseError, Phrase


def build_create_calls(request: Request) -> list[ParsedCall]:
    names = [name for phrase in request.consume_phrases("new_folders") for name in phrase.values]
    if (
        not names and request.has_phrase("together") and request.has_filters
    ):  # "a folder for the PDFs"
        names = [derive_directory_name(request)]
    if not names:
        raise ParseError("folder_name", queried_phrase=Phrase("new_folders"))
    parents = [path for filters in request.inclusions for path in filters.pop("in_folder", ())]
    paths = [join_path(parents[0] if parents else "", name) for name in names]
    if request.has_filters and len(paths) == 1:  # "make a Papers folder for the PDFs"
        return build_calls_requiring_selection("move_files", request, to=paths[0])
    if request.has_filters:
        raise ParseError("one_destination")
    return [ParsedCall("create_folder", {"path": path}) for path in paths]


def build_merge_calls(request: Request) -> list[ParsedCall]:
    sources, destination = list_named_directories(request), resolve_destination(request)
    if destination and _has_file_selector(request):  # "combine the PDFs into Papers"
        if split_extension(destination)[1]:
            raise ParseError("cannot")
        return build_calls_requiring_selection("move_files", request, to=destination)
    if _has_file_selector(request):
        raise ParseError("cannot")
    if len(sources) < 2 - bool(destination) or request.exclusions:
        raise ParseError("which_folders")
    destination = destination or _choose_merge_destination(sources)
    sources = [
        source
        for source in sources
        if normalize_for_search(source) != normalize_for_search(destination)
    ]
    return [
        ParsedCall("merge_folder", {"source": source, "destination": destination})
        for source in sources
    ]


def _has_file_selector(request: Request) -> bool:
    """Return True if `request` has a selector other than directory names."""
    directory_kinds = ("dir", "kind_or_dir", "word", "source", "files", "those", "and")
    return any(
        p.kind in FILE_PHRASE_KINDS and p.kind not in directory_kinds for p in request.clause
    )


def _choose_merge_destination(directories: Sequence[str]) -> str:
    """Return the shortest name if all others contain it, otherwise the first name.

    `Graphics files` is merged into `Graphics`.
    """
    shortest_name = min(directories, key=len)
    return (
        shortest_name
        if all(
            normalize_for_search(shortest_name) in normalize_for_search(name)
            for name in directories
        )
        else directories[0]
    )


def build_flatten_calls(request: Request) -> list[ParsedCall]:
    requested_destination, sources = resolve_destination(request), list_named_directories(request)
    if request.exclusions or _has_file_selector(request) or (request.has_filters and not sources):
        raise ParseError("which_folders")
    # The source directory is preserved unless the verb is `dissolve`.
    keeps_source = not any("DISSOLVE" in get_tags(p.text) for p in request.clause)
    calls = []
    for source in dict.fromkeys(sources or ["."]):
        destination = requested_destination or (source if keeps_source and source != "." else None)
        extra_arguments = {"destination": destination} if destination else {}
        calls.append(
            ParsedCall("merge_folder", {"source": source, "flatten": True, **extra_arguments})
        )
    return calls
