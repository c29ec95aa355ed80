"""Builds the undo of an operation after which other operations were reversed."""

from tui.filesystem.entry import DIRECTORY, Entry
from tui.filesystem.names import is_in_trash
from tui.history.item_identity import is_same_unmodified_item
from tui.history.path_tracker import TrackedPath
from tui.history.reversal import EntryFilter, ReversalPlanBuilder
from tui.plan.draft import Draft
from tui.plan.plan import Plan


class TimelineUndoBuilder(ReversalPlanBuilder):
    def build_timeline_undo_plan(self, entry_filter: EntryFilter | None = None) -> Plan:
        """Return a plan that undoes an operation after which others were reversed. The plan also
        completes what those reversals could not.
        """
        replay, timeline = self._replay, self._replay.timeline
        assert timeline
        targets = timeline.get_undo_destinations(self._draft.operation_spec.target_number)
        unreached_targets = timeline.get_unreached_undo_destinations()
        self._targets = unreached_targets | targets
        entries_by_path = self._find_entries(targets, entry_filter)
        displaced_entries: dict[TrackedPath, Entry | None] = {}
        for tracked in unreached_targets if self._draft.operation_spec.includes_all_files else ():
            entry = replay.find_entry(tracked)
            is_present = entry and (
                entry.kind is DIRECTORY or is_same_unmodified_item(replay, tracked, entry)
            )
            if tracked not in entries_by_path and (is_present or tracked.is_removed):
                displaced_entries[tracked] = entry
        self._stage_changes_to_target_locations(entries_by_path | displaced_entries)
        plan = self._finalize_plan()
        # A directory that cannot be removed yet is moved to its previous location instead.
        unremoved_directories = [
            (tracked, entry)
            for tracked, entry in entries_by_path.items()
            if entry and not targets[tracked].exists and entry not in plan.changes
        ]
        if unremoved_directories:
            self._draft = Draft(plan)
            for tracked, entry in unremoved_directories:
                if (
                    not tracked.is_created
                    or tracked.initial_path != tracked.path
                    or is_in_trash(entry.path)
                ):
                    self._stage_move_or_trash_to_target(tracked, entry)
            plan = self._finalize_plan()
        # If only an entry's numeric suffix would change, it keeps its current name.
        renumbered_entries = [
            e for e in displaced_entries.values() if e in plan.numbered_entries and e
        ]
        if renumbered_entries := [
            e for e in renumbered_entries if plan.get_planned_parent(e) is e.parent
        ]:
            self._draft = Draft(plan)
            for entry in renumbered_entries:
                self._draft.unstage_entry(entry)
            plan = self._finalize_plan()
        return plan
