"""Builds the plan that finishes an interrupted operation."""

from tui.filesystem.entry import Entry
from tui.history.item_identity import is_same_unmodified_item
from tui.history.path_tracker import PathTracker, TrackedPath
from tui.history.reversal import ReversalPlanBuilder
from tui.plan.change import Action, Change
from tui.plan.plan import Plan


class FinishPlanBuilder(ReversalPlanBuilder):
    def build_finish_plan(self) -> Plan:
        """Return a plan that completes the remaining steps of an interrupted operation."""
        replay, draft, planned_tracker = self._replay, self._draft, PathTracker()
        tracked_paths = planned_tracker.replay_steps(replay.planned_steps)
        replay.planned_steps.clear()
        actual_by_planned = {
            planned_tracker.root: replay.tracker.root,
            planned_tracker.external_root: replay.tracker.external_root,
        }
        directory_cache: dict[TrackedPath, Entry | None] = {}

        def get_actual_path(tracked: TrackedPath) -> TrackedPath:
            if tracked not in actual_by_planned:
                assert tracked.initial_parent
                actual_by_planned[tracked] = get_actual_path(
                    tracked.initial_parent
                ).get_initial_child(tracked.initial_name)
            return actual_by_planned[tracked]

        def resolve_planned_directory(tracked: TrackedPath | None) -> Entry | None:
            if tracked is None:
                return None
            if tracked not in directory_cache:
                if not tracked.is_created:
                    directory_cache[tracked] = self._find_or_stage_tracked_directory(
                        get_actual_path(tracked)
                    )
                else:
                    parent = resolve_planned_directory(tracked.parent)
                    directory_cache[tracked] = parent and self._reuse_or_stage_subdirectory(
                        parent, tracked, tracked.initial_name, self._reason
                    )
            return directory_cache[tracked]

        existing_paths = [tracked for tracked in tracked_paths if not tracked.is_created]
        entries_by_path = dict(
            zip(
                existing_paths,
                replay.register_paths_and_find_entries(
                    [get_actual_path(tracked) for tracked in existing_paths]
                ),
                strict=True,
            )
        )
        self._claimed_entries = set(entries_by_path.values())
        for tracked in tracked_paths:
            entry = entries_by_path.get(tracked)
            if tracked.is_created:
                resolve_planned_directory(tracked)
            elif tracked.is_removed:
                if entry:
                    draft.requested_changes[entry] = Change(
                        Action.RMDIR, None, entry.name, self._reason
                    )
            elif not entry:
                self._record_missing_path_reason(get_actual_path(tracked))
            elif tracked in planned_tracker.trash_origins:
                self._stage_trash_if_recorded(
                    entry, is_same_unmodified_item(replay, tracked, entry, is_interrupted=True)
                )
            else:
                self._stage_move(entry, resolve_planned_directory(tracked.parent), tracked.name)
        for tracked, attributes in planned_tracker.restored_attributes.items():
            if entry := entries_by_path.get(tracked) or directory_cache.get(tracked):
                self.restored_attributes[entry] = attributes
        kept_copies = replay.register_paths_and_find_entries(
            [get_actual_path(kept_copy) for kept_copy in planned_tracker.kept_copies.values()]
        )
        self._attach_kept_copies_or_unstage(
            map(entries_by_path.get, planned_tracker.kept_copies), kept_copies
        )
        return self._finalize_plan()
