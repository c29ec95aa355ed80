"""The directory hierarchy that a draft's requested changes would produce."""

from tui.filesystem import names
from tui.filesystem.entry import DIRECTORY, FILE, Entry
from tui.filesystem.snapshot import Snapshot
from tui.messages import TidyError
from tui.plan.change import Action, Change


class DirectoryTree:
    """Parent lookups and subdirectory indexes over a draft's live `requested_changes` dict."""

    def __init__(self, snapshot: Snapshot, requested_changes: dict[Entry, Change]) -> None:
        self._snapshot = snapshot
        self._requested_changes = requested_changes
        self._subdirectory_indexes: dict[Entry, dict[str, list[Entry]]] = {}
        self._staged_directories: dict[Entry | None, list[Entry]] = {}  # by requested parent
        for entry in [entry for entry in self._requested_changes if entry.kind is DIRECTORY]:
            self._staged_directories.setdefault(self._requested_changes[entry].parent, []).append(
                entry
            )

    def add_directory(self, directory: Entry, parent: Entry) -> None:
        self._staged_directories.setdefault(parent, []).append(directory)

    def get_subdirectory_index(self, parent: Entry) -> dict[str, list[Entry]]:
        """Return, by normalized name, the entries that could conflict with a new subdirectory.

        Files with an extension are omitted, because they rarely conflict.
        """
        if parent not in self._subdirectory_indexes:
            existing = [
                c for c in self._snapshot.get_children(parent) if c.kind is not FILE or not c.ext
            ]
            staged = self._staged_directories.get(parent, [])
            index: dict[str, list[Entry]] = {}
            for entry in dict.fromkeys(existing + staged):
                change = self._requested_changes.get(entry)
                if (entry.is_on_disk or change) and self.get_staged_parent(entry) is parent:
                    if change and change.action is Action.TRASH:
                        continue
                    index.setdefault(names.normalize_for_search(self._get_name(entry)), []).append(
                        entry
                    )
            self._subdirectory_indexes[parent] = index
        return self._subdirectory_indexes[parent]

    def reindex_directory(self, directory: Entry, parent: Entry | None, name: str) -> None:
        """Update the subdirectory indexes. Call this before replacing the change of `directory`."""
        if (
            old_parent := self.get_staged_parent(directory)
        ) in self._subdirectory_indexes and old_parent:
            index, key = (
                self._subdirectory_indexes[old_parent],
                names.normalize_for_search(self._get_name(directory)),
            )
            index[key] = [other for other in index.get(key, ()) if other is not directory]
        self._staged_directories.setdefault(parent, []).append(directory)
        if parent and parent in self._subdirectory_indexes:
            self._subdirectory_indexes[parent].setdefault(
                names.normalize_for_search(name), []
            ).append(directory)

    def get_staged_parent(self, entry: Entry) -> Entry | None:
        change = self._requested_changes.get(entry)
        return (change and change.parent) or entry.parent

    def raise_if_moved_into_itself(self, directory: Entry | None, entry: Entry) -> None:
        visited = set()
        while directory and directory not in visited:
            if directory is entry:
                raise TidyError("plan.into_itself", path=entry.path)
            visited.add(directory)
            directory = self.get_staged_parent(directory)

    def _get_name(self, entry: Entry) -> str:
        change = self._requested_changes.get(entry)
        return change.name if change else entry.name
