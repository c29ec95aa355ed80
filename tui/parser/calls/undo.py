"""Builds the tool call for an undo, a redo or a restore."""

from datetime import date, timedelta

from tui.parser.calls.destinations import resolve_destination
from tui.parser.calls.selection import build_call_per_filter_set
from tui.parser.intents.intersection import Filters
from tui.parser.intents.request import Request
from tui.parser.result import ParsedCall, ParseError


def build_undo_calls(request: Request) -> list[ParsedCall]:
    if resolve_destination(request) not in (None, "."):
        raise ParseError("only_back")
    operation_number, period = (
        request.consume_values("operation"),
        request.consume_values("operation_day"),
    )
    operation_keywords = request.consume_values("operation_about")
    if request.is_anaphoric or request.inclusions == [{}]:
        request.inclusions = []
    if (
        len(request.inclusions) == 1
        and request.inclusions[0].keys() == {"since", "before"}
        and not period
    ):
        [start_date], [end_date] = request.inclusions[0]["since"], request.inclusions[0]["before"]
        if (
            request.has_phrase("files")
            and _format_date_range(f"{start_date} {end_date}") != start_date
        ):  # "the September ones"
            request.inclusions = [{"taken_since": [start_date], "taken_before": [end_date]}]
        else:
            request.inclusions, period = [], (f"{start_date} {end_date}",)
    request.inclusions = _merge_types_into_extension_filter(request)
    return build_call_per_filter_set(
        "undo",
        request,
        redo=request.verb == "redo",
        about=operation_keywords and operation_keywords[0].split(),
        operation=operation_number and operation_number[0],
        day=period and _format_date_range(period[0]),
    )


def _format_date_range(period: str) -> str:
    start_date, end_date = map(date.fromisoformat, period.split())
    last_date = end_date - timedelta(days=1)
    return str(start_date) if last_date <= start_date else f"{start_date}..{last_date}"


def _merge_types_into_extension_filter(request: Request) -> list[Filters]:
    """Merge the file types of `request` into one extension filter, because an undo is one call."""
    if len(request.inclusions) < 2:
        return request.inclusions
    if any(filters.keys() - {"category", "extension"} for filters in request.inclusions):
        raise ParseError("one_at_a_time")
    categories = request.directory_index.staging.categories
    requested_categories = {
        name for filters in request.inclusions for name in filters.get("category", ())
    }
    extensions = {
        entry.ext
        for entry in request.directory_index.nested.entries
        if entry.ext and categories.classify_entry(entry) in requested_categories
    }
    return [
        {
            "extension": sorted(
                extensions.union(*(f.get("extension", ()) for f in request.inclusions))
            )
        }
    ]
