"""Example requests for the open directory. The parser backend accepts all of them."""

import time
from collections import Counter

from tui.filesystem.entry import FILE
from tui.messages import t
from tui.staging import StagingArea

_MAX_SAMPLED_ENTRIES = 2000
_MONTH_NS = 30 * 86_400 * 10**9


def suggest_requests(staging: StagingArea, max_count: int = 4) -> list[str]:
    """Return up to `max_count` localized requests, best first. Only the top level is listed."""
    from tui.analysis.classification.training_set import has_multiple_custom_directories

    children = staging.snapshot.get_children(staging.snapshot.root)
    files = [
        entry
        for entry in children[:_MAX_SAMPLED_ENTRIES]
        if entry.kind is FILE and not entry.protection_reason
    ]
    category_counts = Counter(map(staging.categories.classify_entry, files))
    month_ago_ns = time.time_ns() - _MONTH_NS
    applicability = {
        "tidy": bool(files),
        "existing": bool(files)
        and has_multiple_custom_directories(staging.snapshot, staging.categories),
        "paperwork": sum(entry.ext in ("pdf", "ofd") for entry in files) >= 5,
        "installers": any(
            staging.categories.classify_entry(e) == "Installers" and e.mtime_ns < month_ago_ns
            for e in files
        ),
        "duplicates": any(n > 1 for n in Counter(e.size for e in files if e.size).values()),
        "photos": category_counts["Images"] >= 5,
        "space": bool(children),
        "task": True,
        "help": True,
    }
    return [
        t(f"builtin.try_{name}") for name, is_applicable in applicability.items() if is_applicable
    ][:max_count]
