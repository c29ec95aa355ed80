"""The first item in the activity log: a summary of the directory, and suggested requests."""

from collections import Counter
from typing import NamedTuple

from tui.filesystem.categories import Categories
from tui.filesystem.entry import DIRECTORY
from tui.messages import TidyError, t
from tui.messages.text import format_size
from tui.staging import StagingArea
from tui.ui.rendering.text import Line, measure_width, render_bar, truncate_and_pad, wrap_text


class DirectorySummary(NamedTuple):
    """Statistics of the top level of the directory."""

    counts: Counter[str]  # by category
    sizes: Counter[str]

    directory_count: int
    suggestions: list[str]
    warning: str

    def format_totals(self) -> str:
        files = t("screen.n_files", n=self.counts.total(), size=format_size(self.sizes.total()))
        directories = t("screen.n_folders", n=self.directory_count) if self.directory_count else ""
        return " · ".join(filter(None, [files if self.counts else "", directories]))

    def format_category_chart(self, width: int) -> list[Line]:
        top_categories = self.counts.most_common(8)
        if not top_categories:
            return wrap_text(t("screen.nothing_loose"), width, "dim")
        label_width = min(
            16,
            max(
                measure_width([(Categories.get_localized_name(name), "")])
                for name, _ in top_categories
            ),
        )
        count_width = len(f"{top_categories[0][1]:,}")
        bar_width = max(1, min(32, width - label_width - count_width - 11))
        return [
            [
                (truncate_and_pad(Categories.get_localized_name(name), label_width + 1), ""),
                (render_bar(count / top_categories[0][1], bar_width), "accent"),
                (f" {count:>{count_width},}", ""),
                (f" {format_size(self.sizes[name]):>7}", "dim"),
            ]
            for name, count in top_categories
        ]


def summarize_directory(staging: StagingArea) -> DirectorySummary:
    from tui.parser.suggestions import suggest_requests

    children = staging.snapshot.get_children(staging.snapshot.root)
    files = [child for child in children if child.kind is not DIRECTORY]
    directories = [
        child for child in children if child.kind is DIRECTORY and not child.protection_reason
    ]
    counts, sizes, get_category = Counter[str](), Counter[str](), staging.categories.classify_entry
    for file in files:
        category = get_category(file)
        counts[category] += 1
        sizes[category] += file.size
    try:
        suggested_requests = suggest_requests(staging)
    except TidyError:  # a subdirectory is too large to list; the file tree reports that
        suggested_requests = []
    return DirectorySummary(
        counts, sizes, len(directories), suggested_requests, staging.get_home_or_project_warning()
    )
