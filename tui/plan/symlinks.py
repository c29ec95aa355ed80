"""Detection of the symbolic links that a plan would break."""

import posixpath
from collections.abc import Callable

from tui.filesystem.entry import Entry
from tui.filesystem.snapshot import Snapshot
from tui.messages import t
from tui.plan.change import Action, Change


def predict_broken_symlinks(
    snapshot: Snapshot, changes: dict[Entry, Change], get_planned_path: Callable[[Entry], str]
) -> dict[Entry, str]:
    """Map each entry whose change breaks a link to a warning. Only scanned links are checked."""

    def resolve_target(link: Entry, link_path: str) -> str:
        directory = posixpath.dirname(posixpath.join(snapshot.path, link_path))
        return posixpath.normpath(posixpath.join(directory, link.link_target))

    def find_changed_ancestor(entry: Entry | None) -> Entry | None:
        while entry and entry not in changes:
            entry = entry.parent
        return entry

    warnings = {}
    for link in snapshot.links if changes else ():
        link_cause = find_changed_ancestor(link)
        if not link.is_on_disk or (link_cause and changes[link_cause].action is Action.TRASH):
            continue
        expected_target = resolve_target(link, link.path)
        target_entry = _find_entry(snapshot, expected_target)
        target_cause = find_changed_ancestor(target_entry)
        if target_entry:
            is_trashed = target_cause and changes[target_cause].parent is None
            expected_target = (
                "" if is_trashed else posixpath.join(snapshot.path, get_planned_path(target_entry))
            )
        if (cause := link_cause or target_cause) and resolve_target(
            link, get_planned_path(link)
        ) != expected_target:
            warnings[cause] = t("plan.breaks_link", path=link.path)
    return warnings


def _find_entry(snapshot: Snapshot, path: str) -> Entry | None:
    if not path.startswith(snapshot.path + "/"):
        return None
    entry: Entry | None = snapshot.root
    for name in path[len(snapshot.path) + 1 :].split("/"):
        entry = entry and snapshot.get_child(entry, name)
    return entry
