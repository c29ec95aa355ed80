"""Filters that compare a file's size, modification time or capture date with a bound."""

from collections.abc import Callable
from datetime import datetime

from tui.content.metadata import UNKNOWN_DATE
from tui.filesystem.entry import DIRECTORY, Entry
from tui.messages import build_message
from tui.rules.context import EvaluationContext

# Camera formats whose capture date no reader extracts.
_UNREAD_DATE_EXTENSIONS = frozenset("avi mts m2ts dv mxf braw r3d jxl insp livp".split())


def _exclude_directories_as_unknown(
    entries: list[Entry], evaluation: EvaluationContext
) -> list[Entry]:
    """Record directories and bundles as unknown, because `Entry.size` omits their contents."""
    if not (directories := [entry for entry in entries if entry.kind is DIRECTORY]):
        return entries
    evaluation.unreadable |= dict.fromkeys(directories, build_message("insight.unknown_size"))
    return [entry for entry in entries if entry.kind is not DIRECTORY]


def filter_larger(entries: list[Entry], size: int, evaluation: EvaluationContext) -> list[Entry]:
    return [
        entry for entry in _exclude_directories_as_unknown(entries, evaluation) if entry.size > size
    ]


def filter_smaller(entries: list[Entry], size: int, evaluation: EvaluationContext) -> list[Entry]:
    return [
        entry for entry in _exclude_directories_as_unknown(entries, evaluation) if entry.size < size
    ]


def filter_modified_before(entries: list[Entry], timestamp: float) -> list[Entry]:
    limit = int(timestamp * 1e9)
    return [entry for entry in entries if entry.mtime_ns < limit]


def filter_modified_since(entries: list[Entry], timestamp: float) -> list[Entry]:
    limit = int(timestamp * 1e9)
    return [entry for entry in entries if entry.mtime_ns >= limit]


def build_capture_date_filter(
    *, is_before: bool
) -> Callable[[list[Entry], float, EvaluationContext], list[Entry]]:
    def filter_by_capture_date(
        entries: list[Entry], timestamp: float, evaluation: EvaluationContext
    ) -> list[Entry]:
        dates, limit = evaluation.read_capture_dates(entries), datetime.fromtimestamp(timestamp)
        unknown = {
            entry: build_message("insight.unknown_date")
            for entry in entries
            if dates.get(entry) == UNKNOWN_DATE
            or (entry not in dates and entry.ext in _UNREAD_DATE_EXTENSIONS)
        }
        evaluation.unreadable |= unknown
        return [
            entry
            for entry in entries
            if entry not in unknown
            if (dates[entry] < limit if entry in dates else entry.mtime_ns < timestamp * 1e9)
            is is_before
        ]

    return filter_by_capture_date
