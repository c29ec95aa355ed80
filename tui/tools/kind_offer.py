"""Decides from file names alone whether a sort by type should offer the sort by kind."""

from itertools import islice

from tui.filesystem.entry import Entry
from tui.filesystem.names import split_extension
from tui.plan.plan import Plan

_MIN_DOCUMENT_COUNT = 3
_MAX_EXAMINED_NAMES = 200
_DOCUMENT_EXTENSIONS = frozenset("pdf ofd doc docx odt rtf".split())
_SCAN_EXTENSIONS = frozenset("jpg jpeg png tif tiff heic".split())


def _is_document_or_scan(entry: Entry) -> bool:
    return entry.ext in _DOCUMENT_EXTENSIONS or (
        entry.ext in _SCAN_EXTENSIONS and ("scan" in entry.key or "扫描" in entry.key)
    )


def should_offer_sort_by_kind(plan: Plan) -> bool:
    """Return True if `plan` sorts by type several documents whose names do not describe them."""
    entries = (
        entry
        for entry, change in plan.requested_changes.items()
        if _is_document_or_scan(entry) and change.reason.message.key == "plan.by_type"
    )
    stems = [split_extension(entry.name)[0] for entry in islice(entries, _MAX_EXAMINED_NAMES)]
    if len(stems) < _MIN_DOCUMENT_COUNT:
        return False
    from tui.analysis.text.titles import is_generic_stem

    return sum(map(is_generic_stem, stems)) >= _MIN_DOCUMENT_COUNT
