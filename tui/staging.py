"""The staging area: every operation on a directory that needs no user approval."""

import os
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property
from threading import RLock
from typing import TYPE_CHECKING, Literal

from tui.config import locations
from tui.config.settings import Config
from tui.content.metadata import ContentReader
from tui.filesystem.entry import DIRECTORY, Entry
from tui.filesystem.protection import detect_no_traversal_reason
from tui.filesystem.root_directory import validate_root_directory
from tui.filesystem.scanner import LocalFileSystem, get_on_disk_path_spelling
from tui.filesystem.snapshot import Snapshot
from tui.filesystem.writers import find_entries_with_writers
from tui.history import queries
from tui.history.journal import Journal, Operation
from tui.job import Job
from tui.messages import TidyError, build_message, t
from tui.plan.change import KeepReason
from tui.plan.draft import Draft
from tui.plan.paths import PathResolver
from tui.plan.plan import Plan
from tui.plan.stale_changes import drop_stale_changes
from tui.rules.configured import build_ignore_predicate, load_categories_and_rules
from tui.rules.context import EvaluationContext
from tui.rules.planner import Planner
from tui.rules.row_notes import append_notes_to_reasons

if TYPE_CHECKING:
    from tui.history.replay import MovedFile
    from tui.history.reversal import EntryFilter
    from tui.history.trash import TrashItem
    from tui.history.undo import UndoPlanner


class StagingArea:
    """An open directory and its pending plan. Directories are scanned on first access."""

    def __init__(self, directory: str, config: Config) -> None:
        self.path = validate_root_directory(directory)
        self.config = config
        self.categories, self.rules = load_categories_and_rules(config)
        self.journal = Journal(self.path)
        self.snapshot = Snapshot(
            self.path,
            LocalFileSystem(self.journal.list_all_recorded_mount_points),
            build_ignore_predicate(config),
        )
        self.path_resolver = PathResolver(self.snapshot, config.places)
        self.plan = Plan(self.snapshot)
        self.marked_entries: list[Entry] = []  # rows marked in the tree pane
        # File -> the directory that the classifier predicted.
        self.predicted_directories: dict[Entry, Entry | None] = {}
        self.edit_lock = RLock()  # held from reading `plan` until replacing it

    @cached_property
    def reader(self) -> ContentReader:
        from tui.content.reader import FileReader

        return FileReader(self.snapshot)

    @cached_property
    def undo_planner(self) -> UndoPlanner:
        from tui.history.undo import UndoPlanner

        return UndoPlanner(self.snapshot, self.journal, self.refresh_snapshot_and_plan)

    def reconfigure(self, config: Config) -> None:
        """Switch to `config`. If it is invalid, raise and keep the current config."""
        rules, is_ignored = load_categories_and_rules(config), build_ignore_predicate(config)
        with self.edit_lock:
            self.categories, self.rules = rules
            self.path_resolver = PathResolver(self.snapshot, config.places)
            if config.ignore != self.config.ignore:
                self.snapshot.is_ignored = is_ignored
                self.snapshot.refresh()
                self.discard_plan()
            self.config = config

    def create_evaluation_context(self, job: Job) -> EvaluationContext:
        return EvaluationContext(self.categories, self.reader, job, self.categories.kind_keywords)

    def edit_plan(
        self, edit: Callable[[Planner], object], job: Job, user_selected: Collection[Entry] = ()
    ) -> Plan:
        """Stage the changes that `edit` makes. On an error or cancellation, the plan is unchanged.

        `user_selected` entries are changed even if they are protected.
        """
        with self.edit_lock:
            planner = Planner(
                Draft(self.plan, user_selected),
                self.path_resolver,
                self.create_evaluation_context(job),
            )
            edit(planner)
            draft = planner.draft
            self._unstage_entries_with_writers(draft)
            append_notes_to_reasons(draft, planner.evaluation)
            for entry, reason in planner.evaluation.unreadable.items():
                if entry.primary_entry not in draft.requested_changes:
                    draft.keep_reasons.setdefault(entry, KeepReason(reason, is_unknown=True))
            plan = draft.build_plan()
            job.raise_if_cancelled()
            self.plan = plan
            return plan

    def set_plan_without_stale_changes(self, plan: Plan) -> None:
        """Revert to `plan`, without the entries that have since changed on disk."""
        with self.edit_lock:
            draft = Draft(plan)
            drop_stale_changes(draft)
            self.plan = draft.build_plan()

    def discard_plan(self) -> None:
        self.plan = Plan(self.snapshot)
        self.predicted_directories = {}
        self.snapshot.set_excluded_paths(set())

    def refresh_snapshot_and_plan(self, directories: Sequence[Entry] | None = None) -> bool:
        """Rescan `directories`, or all if None, and update the plan. Return True if any changed."""
        with self.edit_lock:
            has_changed = self.snapshot.refresh(directories)
            if has_changed:
                self.marked_entries = [entry for entry in self.marked_entries if entry.is_on_disk]
                self.set_plan_without_stale_changes(self.plan)
            return has_changed

    def stage_tidy(self, job: Job, *, by_kind: bool = False) -> Plan:
        return self.edit_plan(
            lambda planner: planner.run_rules_then_sort_by_category(self.rules, by_kind=by_kind),
            job,
        )

    def get_home_or_project_warning(self) -> str:
        """Return a warning if DIR is the home directory or a project, else ""."""
        if self.path == get_on_disk_path_spelling(os.path.realpath(os.path.expanduser("~"))):
            return t("app.is_home")
        root = self.snapshot.root
        reason = self.snapshot.get_no_traversal_reason(root)
        if reason == "project" and self.path in locations.get_downloads_and_desktop_paths():
            # In Downloads or Desktop, a manifest or project file is an ordinary download.
            reason = detect_no_traversal_reason(
                root, [e for e in self.snapshot.get_children(root) if e.kind is DIRECTORY]
            )
        return t("app.is_project") if reason == "project" else ""

    def find_interrupted_operation(self) -> Operation | None:
        return queries.find_interrupted_operation(self.journal)

    def stage_undo(
        self,
        operation_number: int | None = None,
        entry_filter: EntryFilter | None = None,
        job: Job | None = None,
    ) -> Plan | None:
        return self._replace_plan(
            lambda: self.undo_planner.plan_undo(operation_number, entry_filter, job or Job())
        )

    def stage_redo(self, job: Job | None = None) -> Plan | None:
        return self._replace_plan(lambda: self.undo_planner.plan_redo(job or Job()))

    def stage_recovery(
        self, direction: Literal["finish", "rollback"], job: Job | None = None
    ) -> Plan | None:
        return self._replace_plan(lambda: self.undo_planner.plan_recovery(direction, job or Job()))

    def stage_trash_restore(self, entries: Iterable[Entry], job: Job) -> Plan | None:
        return self._replace_plan(lambda: self.undo_planner.plan_trash_restore(entries, job))

    def list_files_moved_by_operation(self, operation_number: int, job: Job) -> list[MovedFile]:
        with self.edit_lock:
            return self.undo_planner.list_moved_files(operation_number, job)

    def list_trash(self, job: Job) -> list[TrashItem]:
        with self.edit_lock:
            return self.undo_planner.list_trash_items(job)

    def _unstage_entries_with_writers(self, draft: Draft) -> None:
        """Unstage the entries that this edit added and that a process has open for writing."""
        get_previous_change = draft.base_plan.requested_changes.get
        edited_entries = [
            entry
            for entry, change in draft.requested_changes.items()
            if change is not get_previous_change(entry)
        ]
        edited_entries += [
            member for entry in edited_entries if entry.file_group for member in entry.group_members
        ]
        for entry in find_entries_with_writers(self.snapshot, edited_entries):
            for member in entry.group_members:
                draft.unstage_entry(member, KeepReason(build_message("holds.writing")))

    def _replace_plan(self, build_plan: Callable[[], Plan | None]) -> Plan | None:
        """Replace the pending plan with the result of `build_plan`, unless that is None."""
        with self.edit_lock:
            if (plan := build_plan()) is not None:
                self.plan, self.predicted_directories = plan, {}
            return plan


class StagingAreaOwner:
    """A base for classes whose staging area is optional.

    Without a directory, only the task, note, calculator and weather tools are available.
    """

    _staging: StagingArea | None

    @property
    def has_directory(self) -> bool:
        return self._staging is not None

    @property
    def staging(self) -> StagingArea:
        if self._staging is None:
            raise TidyError("app.no_folder")
        return self._staging
