"""Disk usage by category, directory and age, and its bar charts."""

import time
from bisect import bisect
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from heapq import nlargest
from typing import NamedTuple
from unicodedata import east_asian_width

from tui.filesystem.categories import Categories
from tui.filesystem.entry import DIRECTORY, FILE, Entry
from tui.filesystem.snapshot import Snapshot
from tui.job import Job
from tui.messages import t
from tui.messages.text import escape_control_characters, format_size

MAX_BAR_COUNT = 8
_MIN_AGE_DAYS = {"older": 365, "year": 31, "month": 7, "week": None}
_MAX_LABEL_WIDTH = 20


class UsageBar(NamedTuple):
    label: str
    file_count: int
    size: int


class DiskUsage(NamedTuple):
    file_count: int
    size: int
    by_category: list[UsageBar]
    by_directory: list[UsageBar]
    by_age: list[UsageBar]
    largest_files: list[Entry]


def measure_disk_usage(
    snapshot: Snapshot,
    categories: Categories,
    directory: Entry,
    job: Job,
    *,
    is_recursive: bool = True,
) -> DiskUsage:
    """Return the current disk usage of `directory`, without opening any file.

    Projects and bundles are counted; hidden and ignored children of `directory` are not. The result
    names no entry that a listing would omit.
    """
    visible_children = [
        e
        for e in snapshot.get_children(directory)
        if e.protection_reason not in ("hidden", "ignored")
    ]
    files_by_label = {
        t("insight.loose"): [entry for entry in visible_children if entry.kind is FILE]
    }
    for child in visible_children if is_recursive else ():
        if child.kind is DIRECTORY:
            descendants = snapshot.walk(child, job, traverse_all=True)
            files_by_label[f"{child.name}/"] = [
                e for e in descendants if e.kind is FILE and e.protection_reason != "ignored"
            ]
    files = [entry for directory_files in files_by_label.values() for entry in directory_files]
    now_ns = time.time_ns()
    age_thresholds_ns = [now_ns - days * 86_400 * 10**9 for days in _MIN_AGE_DAYS.values() if days]
    age_labels = [t(f"insight.age_{age}") for age in _MIN_AGE_DAYS]
    by_age = _aggregate_by_label(
        files, lambda entry: age_labels[bisect(age_thresholds_ns, entry.mtime_ns)]
    )
    by_category = [
        bar._replace(label=categories.get_localized_name(bar.label))
        for bar in _aggregate_by_label(files, categories.classify_entry)
    ]
    by_directory = (
        UsageBar(label, len(directory_files), sum(e.size for e in directory_files))
        for label, directory_files in files_by_label.items()
    )
    return DiskUsage(
        file_count=len(files),
        size=sum(bar.size for bar in by_age),
        by_category=_sort_bars_and_merge_smallest(by_category),
        by_directory=_sort_bars_and_merge_smallest(bar for bar in by_directory if bar.file_count),
        by_age=sorted(by_age, key=lambda bar: -age_labels.index(bar.label)),
        largest_files=[
            e
            for e in nlargest(50, files, key=lambda e: e.size)
            if _is_outside_hidden_or_ignored_paths(e)
        ][:5],
    )


def _is_outside_hidden_or_ignored_paths(entry: Entry | None) -> bool:
    while entry and entry.protection_reason not in ("hidden", "ignored"):
        entry = entry.parent
    return entry is None


def _aggregate_by_label(files: list[Entry], get_label: Callable[[Entry], str]) -> list[UsageBar]:
    labels, sizes = list(map(get_label, files)), Counter[str]()
    for label, entry in zip(labels, files, strict=True):
        sizes[label] += entry.size
    return [
        UsageBar(label, file_count, sizes[label]) for label, file_count in Counter(labels).items()
    ]


def _sort_bars_and_merge_smallest(bars: Iterable[UsageBar]) -> list[UsageBar]:
    sorted_bars = sorted(bars, key=lambda bar: (-bar.size, -bar.file_count, bar.label))
    if len(sorted_bars) <= MAX_BAR_COUNT:
        return sorted_bars
    remaining_bars = sorted_bars[MAX_BAR_COUNT - 1 :]
    file_count, size = (
        sum(bar.file_count for bar in remaining_bars),
        sum(bar.size for bar in remaining_bars),
    )
    return [
        *sorted_bars[: MAX_BAR_COUNT - 1],
        UsageBar(t("insight.the_rest", n=len(remaining_bars)), file_count, size),
    ]


def render_bar_chart(bars: Sequence[UsageBar], width: int) -> list[str]:
    """Return lines of at most `width` columns, for a `width` of 40 or more.

    Bar length is proportional to size, or to file count if all sizes are zero.
    """
    labels = [elide_middle(bar.label, _MAX_LABEL_WIDTH) for bar in bars]
    label_width = max(map(_measure_display_width, labels), default=0)
    count_width = max((len(f"{bar.file_count:,}") for bar in bars), default=0)
    bar_width = max(width - label_width - count_width - 11, 1)
    values = (
        [bar.size for bar in bars] if any(b.size for b in bars) else [b.file_count for b in bars]
    )
    lines = []
    for bar, label, value in zip(bars, labels, values, strict=True):
        bar_text = "━" * round(bar_width * value / max(*values, 1)) or "╸"
        padding = " " * (label_width - _measure_display_width(label))
        totals_text = f"{format_size(bar.size):>7} {bar.file_count:>{count_width + 1},}"
        lines.append(f"{label}{padding} {bar_text:<{bar_width}} {totals_text}")
    return lines


def _measure_display_width(text: str) -> int:
    return sum(1 + (east_asian_width(character) in "WF") for character in text)


def elide_middle(text: str, width: int) -> str:
    """Return `text` made printable, and elided in the middle to fit `width` columns."""
    text = escape_control_characters(text)
    head, tail = text[: len(text) // 2][:width], text[len(text) // 2 :][-width:]
    if _measure_display_width(text) <= width:
        return text
    while _measure_display_width(head + tail) >= width:
        head, tail = (head[:-1], tail) if len(head) >= len(tail) else (head, tail[1:])
    return f"{head}…{tail}"
