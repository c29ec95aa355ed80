"""Shared call-building helpers: one call per filter alternative, and explicitly named paths."""

from tui.parser.intents.intersection import Filters
from tui.parser.intents.request import Request
from tui.parser.result import ParsedCall, ParseError, Phrase
from tui.tools.selection import LAST_SELECTION_REFERENCE, MARKED_REFERENCE

MISSING_SELECTION = Phrase("files")


def build_call_per_filter_set(tool: str, request: Request, **arguments: object) -> list[ParsedCall]:
    nonempty_arguments = {key: value for key, value in arguments.items() if value}
    alternatives = request.build_filters()
    for filters in alternatives:
        if request.is_query:
            if not request.has_phrase("num", "first"):  # also list the lower-ranked files
                filters.pop("first", None)
        elif "order" in filters and "first" not in filters:
            raise ParseError("how_many")
        elif "first" in filters and "order" not in filters:  # "the first one"
            raise ParseError("which", queried_phrase=MISSING_SELECTION)
    return [ParsedCall(tool, nonempty_arguments | filters) for filters in alternatives]


def build_calls_requiring_selection(
    tool: str, request: Request, **arguments: object
) -> list[ParsedCall]:
    """Build calls for a `tool` that requires a selection, passing `all` if there is no filter."""
    if not request.inclusions and not request.exclusions and not request.has_phrase("all"):
        raise ParseError("which", queried_phrase=MISSING_SELECTION)
    calls = build_call_per_filter_set(tool, request, **arguments)
    return (
        calls
        if request.has_filters
        else [ParsedCall(tool, c.arguments | {"all": True}) for c in calls]
    )


def list_named_paths(filters: Filters) -> list[str]:
    paths = filters["files"] if filters.keys() == {"files"} else []
    return [] if LAST_SELECTION_REFERENCE in paths or MARKED_REFERENCE in paths else paths


def list_named_directories(request: Request) -> list[str]:
    """Return the directory names in `request`, reading `Images` as a directory, not a file type."""
    kinds = ("dir", "kind_or_dir", "folder_named", "word", "file", "source", "place")
    name_phrases = [phrase for phrase in request.clause if phrase.kind in kinds]
    return [
        name for p in name_phrases for name in ([p.text] if p.kind == "kind_or_dir" else p.values)
    ]
