"""The rows of the file tree. Building them lists directories, so it runs in a worker thread."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from tui.filesystem.entry import DIRECTORY, Entry
from tui.filesystem.names import TRASH_DIRECTORY, normalize_filename, normalize_for_search
from tui.job import Job
from tui.messages import t
from tui.plan.plan import Plan

SORT_ORDERS = ("name", "size", "date")
_MAX_SMALL_PLAN_CHANGES = 24  # up to this many changes, every destination directory starts expanded


class DirectoryTotals(NamedTuple):
    item_count: int
    size: int
    is_size_partial: bool  # the size excludes subdirectories


class TreeView(NamedTuple):
    plan: Plan
    shows_planned_state: bool = True
    sort_order: str = "name"
    filter_text: str = ""

    def get_parent(self, entry: Entry) -> Entry | None:
        """Return the displayed parent. A trashed `entry` stays under its original parent."""
        return (self.shows_planned_state and self.plan.get_planned_parent(entry)) or entry.parent

    def get_name(self, entry: Entry) -> str:
        return self.plan.get_planned_name(entry) if self.shows_planned_state else entry.name

    def get_name_with_directory_slash(self, entry: Entry) -> str:
        return self.get_name(entry) + "/" * (entry.kind is DIRECTORY)

    def get_depth(self, entry: Entry) -> int:
        parent = self.get_parent(entry)
        return self.get_depth(parent) + 1 if parent and parent is not self.plan.snapshot.root else 0

    def get_children(self, directory: Entry, job: Job) -> list[Entry]:
        plan = self.plan
        current_children, changes = plan.snapshot.get_children(directory, job), plan.changes
        if not (self.shows_planned_state and changes):
            return current_children
        unmoved_children = [
            c for c in current_children if c not in changes or not changes[c].parent
        ]
        return unmoved_children + plan.incoming_entries.get(directory, [])

    def compute_totals(self, directory: Entry, job: Job) -> DirectoryTotals:
        current_children = self.plan.snapshot.get_children(directory, job)
        children = (
            self.plan.get_planned_children(directory)
            if self.shows_planned_state
            else current_children
        )
        sizes = [child.size for child in children if child.kind is not DIRECTORY]
        return DirectoryTotals(len(children), sum(sizes), len(sizes) < len(children))


class TreeModel(NamedTuple):
    view: TreeView
    rows: list[Entry]
    expanded_directories: set[Entry]
    totals: dict[Entry, DirectoryTotals]  # filled as directories become visible


def build_tree_model(
    view: TreeView, expansion_overrides: Mapping[Entry, bool], job: Job
) -> TreeModel:
    """Build the rows for `view`. `expansion_overrides` holds the user's expand and collapse
    choices.
    """
    plan, root = view.plan, view.plan.snapshot.root
    filter_matches = _find_filter_matches_and_ancestors(view, job) if view.filter_text else None
    expanded_by_default = _find_directories_to_auto_expand(view)
    model = TreeModel(view, [], set(), {})

    def filter_and_sort(children: list[Entry]) -> list[Entry]:
        job.raise_if_cancelled()
        if filter_matches is not None:
            children = [child for child in children if child in filter_matches]
        directories = [c for c in children if c.kind is DIRECTORY and c.name != TRASH_DIRECTORY]
        files = [child for child in children if child.kind is not DIRECTORY]
        directories.sort(
            key=lambda directory: (
                directory.key[0] == ".",
                normalize_filename(view.get_name(directory)),
            )
        )
        return directories + sorted(files, key=_build_sort_key_function(view))

    external_roots = (
        {_find_root(view, directory) for directory in plan.incoming_entries} - {root}
        if view.shows_planned_state
        else set()
    )
    # An explicit stack, because a recursive closure would keep the plan alive until a full
    # collection.
    pending = (
        filter_and_sort(view.get_children(root, job)) + filter_and_sort(list(external_roots))
    )[::-1]
    while pending:
        model.rows.append(entry := pending.pop())
        if entry.kind is DIRECTORY and (
            filter_matches[entry]
            if filter_matches
            else expansion_overrides.get(entry, entry in expanded_by_default)
        ):
            model.expanded_directories.add(entry)
            pending += reversed(filter_and_sort(view.get_children(entry, job)))
    return model


def _find_root(view: TreeView, entry: Entry) -> Entry:
    parent = view.get_parent(entry)
    return _find_root(view, parent) if parent else entry


def _build_sort_key_function(view: TreeView) -> Callable[[Entry], Any]:
    if view.sort_order == "size":
        return lambda entry: -entry.size
    if view.sort_order == "date":
        return lambda entry: -entry.mtime_ns
    changes = view.plan.changes if view.shows_planned_state else {}
    return lambda entry: normalize_filename(changes[entry].name) if entry in changes else entry.key


def _find_directories_to_auto_expand(view: TreeView) -> set[Entry]:
    """Return the directories that start expanded: in a large plan, only destinations' ancestors."""
    changes, entries = view.plan.changes, set[Entry]()
    is_small_plan = len(changes) <= _MAX_SMALL_PLAN_CHANGES
    for entry in changes if is_small_plan else view.plan.incoming_entries:
        parent = view.get_parent(entry)
        while parent and parent not in entries:
            entries.add(parent)
            parent = view.get_parent(parent)
    return entries


def _find_filter_matches_and_ancestors(view: TreeView, job: Job) -> dict[Entry, bool]:
    """Map each filter match and each of its ancestors to whether it contains a match."""
    snapshot, filter_text = view.plan.snapshot, normalize_for_search(view.filter_text)
    entries: dict[Entry, bool] = {}
    pending, scanned_count = [snapshot.root], 0
    while pending:
        job.raise_if_cancelled()
        directory = pending.pop()
        children = view.get_children(directory, job)
        scanned_count += len(children)
        job.report_progress(t("plan.scanning"), scanned_count)
        matching_children = [
            child for child in children if filter_text in normalize_for_search(view.get_name(child))
        ]
        entries |= dict.fromkeys(matching_children, False)
        ancestor = directory if matching_children else None
        while ancestor and not entries.get(ancestor):
            entries[ancestor] = True
            ancestor = view.get_parent(ancestor)
        pending += [c for c in children if c.kind is DIRECTORY and snapshot.is_traversable(c)]
    return entries
