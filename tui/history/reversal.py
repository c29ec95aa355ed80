"""Builds undo, redo, restore and recovery plans from the journal and the current snapshot.

These plans are reviewed and applied like any other plan.
"""

import stat
from collections.abc import Callable, Iterable

from tui.filesystem.entry import DIRECTORY, Entry
from tui.filesystem.names import TRASH_DIRECTORY, is_in_trash
from tui.history.item_identity import is_same_unmodified_item
from tui.history.path_tracker import Location, TrackedPath
from tui.history.replay import HistoryReplay
from tui.messages import TidyError, build_message
from tui.plan.change import IMPLICIT_DIRECTORY_REASON, Action, Change, ChangeReason, OperationSpec
from tui.plan.draft import Draft
from tui.plan.plan import Plan
from tui.plan.schedule import TreeAttributes

type EntryFilter = Callable[[list[Entry]], Iterable[Entry]]


class ReversalPlanBuilder:
    """A single-use builder of one plan."""

    def __init__(self, replay: HistoryReplay, operation_spec: OperationSpec) -> None:
        self._replay = replay
        self._draft = Draft(Plan(replay.snapshot, operation_spec=operation_spec))
        self._reason = ChangeReason(
            build_message(f"history.reason_{operation_spec.kind}", n=operation_spec.target_number)
        )
        self._directory_cache: dict[TrackedPath, Entry | None] = {}
        # Entries that the plan positions; they cannot substitute for a missing directory.
        self._claimed_entries: set[Entry | None] = set()
        self._unavailable_root = ""
        self._unrecorded_entries: list[Entry] = []
        self._targets: dict[TrackedPath, Location] = {}
        self.restored_attributes: dict[Entry, TreeAttributes] = {}

    def build_reverse_plan(
        self,
        entry_filter: EntryFilter | None = None,
        replay_original: Callable[[], HistoryReplay] | None = None,
    ) -> Plan:
        """Return a plan that reverts the operation, or only the entries that `entry_filter`
        selects.

        For a redo, `replay_original` replays the original operation, whose steps record the kept
        copy of each duplicate.
        """
        replay, draft = self._replay, self._draft
        self._stage_changes_to_target_locations(
            self._find_entries(replay.affected_paths, entry_filter)
        )
        if replay_original and any(
            change.action is Action.TRASH for change in draft.requested_changes.values()
        ):
            original_replay = replay_original()
            duplicates, kept_copies = (
                list(original_replay.tracker.kept_copies),
                list(original_replay.tracker.kept_copies.values()),
            )
            self._attach_kept_copies_or_unstage(
                original_replay.register_paths_and_find_entries(duplicates),
                original_replay.register_paths_and_find_entries(kept_copies),
            )
        return self._finalize_plan()

    def build_trash_restore_plan(self, entries: Iterable[Entry]) -> Plan:
        """Return a plan that moves each of `entries` from the trash to the current path of its
        original directory. Entries that the journal does not record move to the top of DIR.
        """
        replay = self._replay
        tracked_by_entry = {
            replay.find_entry(tracked): tracked for tracked in replay.tracker.trash_origins
        }
        origins = {
            entry: replay.tracker.trash_origins[tracked]
            for entry, tracked in tracked_by_entry.items()
        }
        destinations = {}
        for entry in entries:
            origin_directory = origins.get(entry, (replay.tracker.root,))[0]
            for member in entry.group_members:
                origin = origins.get(member, (replay.tracker.root, member.name))
                if origin[0] is origin_directory:
                    destinations[member] = origin
        self._claimed_entries = set(destinations)
        for entry, (origin_directory, name) in destinations.items():
            self._stage_move(entry, self._find_or_stage_tracked_directory(origin_directory), name)
            if entry in tracked_by_entry:
                self._queue_attribute_restore(tracked_by_entry[entry], entry, origin_directory)
        return self._finalize_plan()

    def _get_target_location(self, tracked: TrackedPath) -> Location:
        """Return the location of `tracked` after this plan."""
        if target := self._targets.get(tracked):
            return target
        assert tracked.initial_parent and tracked.parent
        if not self._replay.timeline:
            return Location(tracked.initial_parent, tracked.initial_name, not tracked.is_created)
        trashed_from = self._replay.tracker.trash_origins.get(tracked)
        return (
            Location(*trashed_from)
            if trashed_from and _is_trash_directory(tracked.parent)
            else tracked.location
        )

    def _find_entries(
        self, tracked_paths: Iterable[TrackedPath], entry_filter: EntryFilter | None
    ) -> dict[TrackedPath, Entry | None]:
        entries_by_path = {tracked: self._replay.find_entry(tracked) for tracked in tracked_paths}
        return (
            self._filter_entries(entries_by_path, entry_filter) if entry_filter else entries_by_path
        )

    def _stage_changes_to_target_locations(
        self, entries_by_path: dict[TrackedPath, Entry | None]
    ) -> None:
        replay, requested_changes = self._replay, self._draft.requested_changes
        paths_to_remove = {
            tracked for tracked in entries_by_path if not self._get_target_location(tracked).exists
        }
        self._claimed_entries = {
            entry for tracked, entry in entries_by_path.items() if tracked not in paths_to_remove
        }
        recreated_directories = set()
        for tracked, entry in entries_by_path.items():
            if tracked in paths_to_remove:
                if entry and entry.kind is DIRECTORY:
                    requested_changes[entry] = Change(Action.RMDIR, None, entry.name, self._reason)
            elif entry:
                self._stage_move_or_trash_to_target(tracked, entry)
            elif self._is_removed_directory(tracked):
                recreated_directories.add(self._stage_directory_recreation(tracked))
            else:
                self._record_missing_path_reason(tracked)
        for directory in recreated_directories if replay.timeline else ():
            if directory and directory.is_on_disk:  # reused instead of being recreated
                requested_changes.pop(directory, None)

    def _is_removed_directory(self, tracked: TrackedPath) -> bool:
        """Return True if `tracked` is a directory that was removed and must be recreated."""
        if self._replay.timeline:
            return tracked.is_removed and stat.S_ISDIR(tracked.mode)
        return tracked in self._replay.removed_paths

    def _queue_attribute_restore(
        self, tracked: TrackedPath, entry: Entry, directory: TrackedPath | None
    ) -> None:
        if directory and (saved := self._replay.tracker.saved_attributes.get((tracked, directory))):
            self.restored_attributes[entry] = saved

    def _filter_entries(
        self, entries_by_path: dict[TrackedPath, Entry | None], entry_filter: EntryFilter
    ) -> dict[TrackedPath, Entry | None]:
        """Return the part of `entries_by_path` that `entry_filter` selects, with the members of
        their file groups and the directories that were created for them.
        """
        present_entries = [entry for entry in entries_by_path.values() if entry]
        selected_entries = {
            member for entry in entry_filter(present_entries) for member in entry.group_members
        }
        displaced_entries = {
            entry
            for tracked, entry in entries_by_path.items()
            if entry
            and (target := self._get_target_location(tracked)).exists
            and target != tracked.location
        }
        if displaced_entries and displaced_entries <= selected_entries:
            self._draft.operation_spec = self._draft.operation_spec._replace(
                includes_all_files=True
            )
            return {
                m: entry
                for m, entry in entries_by_path.items()
                if entry or self._is_removed_directory(m)
            }
        ancestors = {directory for entry in selected_entries for directory in entry.get_ancestors()}
        return {
            tracked: entry
            for tracked, entry in entries_by_path.items()
            if entry in selected_entries
            or (entry in ancestors and not self._get_target_location(tracked).exists)
        }

    def _finalize_plan(self) -> Plan:
        draft = self._draft
        for entry in self._unrecorded_entries:
            # The sidecars of an entry that is not trashed are not trashed either.
            for member in entry.group_members if entry is entry.primary_entry else (entry,):
                change = draft.requested_changes.get(member)
                if member is entry or (change and change.action is Action.TRASH):
                    draft.requested_changes.pop(member, None)
                    draft.missing_paths[member.path] = build_message("history.changed_since")
        if self._unavailable_root:
            # The operation stays in effect, so that it can be undone after the disk is remounted.
            draft.operation_spec = draft.operation_spec._replace(includes_all_files=False)
        plan = draft.build_plan()
        if (
            self._unavailable_root
            and not plan.changes
            and plan.operation_spec.kind in ("undo", "redo")
        ):
            raise TidyError(
                "history.place_missing",
                path=self._unavailable_root,
                n=plan.operation_spec.target_number,
            )
        return plan

    def _record_missing_path_reason(self, tracked: TrackedPath) -> None:
        if unavailable_root := self._replay.find_unavailable_root(tracked):
            self._unavailable_root = unavailable_root
            self._draft.missing_paths[tracked.path] = build_message(
                "history.unmounted", path=unavailable_root
            )
        elif not is_in_trash(tracked.path):
            self._draft.missing_paths[tracked.path] = build_message("history.gone")
        else:
            directory, name = self._replay.tracker.trash_origins.get(
                tracked, (tracked.initial_parent, tracked.initial_name)
            )
            original_path = TrackedPath(directory, name).initial_path
            self._draft.missing_paths[original_path] = build_message("history.emptied")

    def _stage_move_or_trash_to_target(self, tracked: TrackedPath, entry: Entry) -> None:
        target_directory, name, _ = self._get_target_location(tracked)
        if target_directory not in self._directory_cache and _is_trash_directory(target_directory):
            self._stage_trash_if_recorded(
                entry, is_same_unmodified_item(self._replay, tracked, entry)
            )
        else:
            self._stage_move(entry, self._find_or_stage_tracked_directory(target_directory), name)
            self._queue_attribute_restore(tracked, entry, target_directory)

    def _stage_trash_if_recorded(self, entry: Entry, is_recorded: bool) -> None:
        """Stage `entry` for the trash only if `is_recorded`: another item may now have its name."""
        if is_in_trash(entry.path):
            return
        if is_recorded:
            self._draft.requested_changes[entry] = Change(
                Action.TRASH, None, entry.name, self._reason
            )
        else:
            self._unrecorded_entries.append(entry)

    def _attach_kept_copies_or_unstage(
        self, duplicates: Iterable[Entry | None], kept_copies: Iterable[Entry | None]
    ) -> None:
        """Attach to each trashed duplicate its kept copy, which the executor compares with it.

        If the kept copy is missing, the duplicate is the last copy, and is unstaged.
        """
        draft = self._draft
        for duplicate, kept_copy in zip(duplicates, kept_copies, strict=True):
            if (
                not duplicate
                or not (change := draft.requested_changes.get(duplicate))
                or change.action is not Action.TRASH
            ):
                continue
            if kept_copy:
                draft.requested_changes[duplicate] = change._replace(
                    reason=change.reason._replace(duplicate_of=kept_copy)
                )
                continue
            for member in duplicate.group_members:
                if draft.requested_changes.pop(member, None):
                    draft.missing_paths[member.path] = build_message("disk.not_a_copy")

    def _stage_move(self, entry: Entry, parent: Entry | None, name: str) -> None:
        if parent is None:
            self._draft.missing_paths[entry.path] = build_message("history.no_home")
        elif parent is not entry.parent or name != entry.name:
            self._draft.requested_changes[entry] = Change(Action.MOVE, parent, name, self._reason)

    def _stage_directory_recreation(self, tracked: TrackedPath) -> Entry | None:
        directory, requested_changes = (
            self._find_or_stage_tracked_directory(tracked),
            self._draft.requested_changes,
        )
        if directory and not directory.is_on_disk:
            requested_changes[directory] = requested_changes[directory]._replace(
                reason=self._reason
            )
        return directory

    def _find_or_stage_tracked_directory(self, tracked: TrackedPath) -> Entry | None:
        """Return the directory entry for `tracked`, staging its creation if it no longer exists."""
        if tracked not in self._directory_cache:
            entry = self._replay.find_entry(tracked)
            if mount_point := self._replay.find_unmounted_mount_point(tracked):
                self._unavailable_root, entry = mount_point, None
            elif not entry and self._replay.is_unmoved_external_directory(tracked):
                self._unavailable_root = tracked.path
            elif not entry or entry.kind is not DIRECTORY or self._is_left_in_trash(entry):
                target_directory, name, _ = self._get_target_location(tracked)
                # Prevent infinite recursion: after out-of-order undos, each of two removed
                # directories can be the target parent of the other.
                self._directory_cache[tracked] = self._replay.snapshot.root
                parent = self._find_or_stage_tracked_directory(target_directory)
                entry = parent and self._reuse_or_stage_subdirectory(
                    parent, tracked, name, IMPLICIT_DIRECTORY_REASON
                )
            self._directory_cache[tracked] = entry
        return self._directory_cache[tracked]

    def _is_left_in_trash(self, entry: Entry) -> bool:
        return is_in_trash(entry.path) and self._claimed_entries.isdisjoint(
            [entry, *entry.get_ancestors()]
        )

    def _reuse_or_stage_subdirectory(
        self, parent: Entry, tracked: TrackedPath, name: str, reason: ChangeReason
    ) -> Entry:
        existing_entry = self._replay.snapshot.find_child_by_equivalent_name(parent, name)
        if (
            existing_entry
            and existing_entry.kind is DIRECTORY
            and existing_entry not in self._claimed_entries
        ):
            return existing_entry
        directory = self._draft.stage_new_directory(parent, name, reason)
        directory.mode = tracked.mode
        self._queue_attribute_restore(tracked, directory, tracked.parent)
        return directory


def _is_trash_directory(directory: TrackedPath) -> bool:
    """Return True if `directory` is the trash, or the directory of one run in it."""
    return TRASH_DIRECTORY in (directory.initial_path, directory.initial_path.rpartition("/")[0])
