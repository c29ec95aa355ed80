"""Entries with a staged change applied, on which rules are evaluated again."""

from tui.filesystem.entry import Entry
from tui.plan.change import Action, Change
from tui.plan.draft import Draft
from tui.plan.resolve import ChangeResolution
from tui.rules.template import split_stem_and_suffix


class ProjectedEntry(Entry):
    __slots__ = ("source_entry",)

    def __init__(self, source_entry: Entry, directory: Entry, name: str) -> None:
        super().__init__(
            directory,
            name,
            source_entry.kind,
            source_entry.size,
            source_entry.mtime_ns,
            source_entry.inode,
            source_entry.mode,
        )
        self.source_entry = source_entry

    @property
    def path(self) -> str:
        """The source path, where the contents are still stored."""
        return self.source_entry.path


def build_projected_group_entries(primary_entry: Entry, directory: Entry, name: str) -> list[Entry]:
    if not (file_group := primary_entry.file_group):
        return [ProjectedEntry(primary_entry, directory, name)]
    stem = split_stem_and_suffix(primary_entry, name)[0]
    members: list[Entry] = [
        ProjectedEntry(member, directory, stem + member.name[file_group.stem_length :])
        for member in file_group.members
    ]
    file_group = file_group._replace(members=tuple(members), stem_length=len(stem))
    for member in members:
        member.file_group = file_group
    return members


def get_source_entry(entry: Entry) -> Entry:
    return entry.source_entry if isinstance(entry, ProjectedEntry) else entry


class ConflictNumberPredictor:
    """A predictor of the numbers that name conflicts will add."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self.watched_directories: set[Entry] = (
            set()
        )  # destination directories in the scope of some rule
        self._evaluated: dict[Entry, tuple[Change, str]] = {}  # each change and its resolved name

    def predict_new_numbered_names(self) -> dict[Entry, str]:
        """Return the numbered names in `watched_directories` that no rule has been evaluated on."""
        draft, watched = self._draft, self.watched_directories
        if not watched or not self._pin_unchanged_names():
            return {}
        relevant_changes = {
            e: w
            for e, w in draft.requested_changes.items()
            if w.parent in watched or e.parent in watched
        }
        resolution = ChangeResolution(
            draft.snapshot, relevant_changes, frozenset(draft.skipped_entries), is_exact=False
        )
        self._evaluated = {
            entry: (change, resolution.changes[entry].name)
            for entry, change in relevant_changes.items()
            if entry in resolution.numbered_entries and change.parent in watched
            if change.action is Action.MOVE and change.reason.is_overridable
        }
        return {entry: name for entry, (_, name) in self._evaluated.items()}

    def _pin_unchanged_names(self) -> bool:
        """Return False if rules changed none of the evaluated entries.

        Otherwise pin the numbers of the unchanged ones, or the next would inherit the matching
        name.
        """
        requested_changes = self._draft.requested_changes
        unchanged_names = {
            e: name
            for e, (change, name) in self._evaluated.items()
            if requested_changes.get(e) is change
        }
        if unchanged_names and len(unchanged_names) == len(self._evaluated):
            return False
        for entry, name in unchanged_names.items():
            requested_changes[entry] = requested_changes[entry]._replace(name=name)
        return True
