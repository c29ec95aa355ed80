"""The `--watch` command: applies the configured rules to new files."""

import os
import time
from collections.abc import Iterable

from tui.cli.apply import cancel_on_signals
from tui.cli.new_files import NewFileTracker, RecentMoveIndex
from tui.cli.output import CommandOutput
from tui.filesystem.entry import Entry
from tui.filesystem.watcher import watch_directories
from tui.job import Job, JobCancelledError
from tui.messages import (
    BusyError,
    TidyError,
    UsageError,
    t,
)
from tui.plan.plan import Plan
from tui.workspace import Workspace, format_apply_result

ABSENCE_TIMEOUT_SECONDS = 60.0


def run_watch(workspace: Workspace, output: CommandOutput, *, auto_approve: bool) -> int:
    """Watch the directory until a signal cancels the job, and return the exit status."""
    staging, job = workspace.staging, Job()
    session = WatchSession(workspace, output, job, auto_approve=auto_approve)
    try:
        with cancel_on_signals(job):
            output.print_warning(session.format_start_message())
            for directories in watch_directories(staging.snapshot, job, backoff_factor=1):
                session.process_changes(directories)
    except JobCancelledError:
        pass
    return int(staging.find_interrupted_operation() is not None)


def _list_unique_directories(
    directories: Iterable[Entry | None], *, with_ancestors: bool = False
) -> list[Entry]:
    unique_directories: dict[Entry, None] = {}
    for directory in directories:
        while directory and directory not in unique_directories:
            unique_directories[directory] = None
            directory = directory.parent if with_ancestors else None
    return list(unique_directories)


class WatchSession:
    def __init__(
        self, workspace: Workspace, output: CommandOutput, job: Job, *, auto_approve: bool
    ) -> None:
        self._workspace, self._output, self._job, self._auto_approve = (
            workspace,
            output,
            job,
            auto_approve,
        )
        self._staging = staging = workspace.staging
        # Skip rules that trash by age: a newly extracted or copied file may have an old mtime.
        self._rules = [r for r in staging.rules if not (r.trash and r.selector.compares_time)]
        if not self._rules:
            raise UsageError("rules.watch_needs_rules", file=str(staging.config.user_file))
        staging.snapshot.get_children(staging.snapshot.root)
        self._new_files = NewFileTracker(staging.snapshot, self._list_entries_in_scope())
        self._recent_moves = RecentMoveIndex(staging.journal)
        self._last_error_text = ""
        self._absent_since: float | None = None
        if auto_approve and (interrupted_operation := staging.find_interrupted_operation()):
            raise BusyError("disk.interrupted", n=interrupted_operation.number)

    def format_start_message(self) -> str:
        skipped_rule_names = ", ".join(
            rule.name for rule in self._staging.rules if rule not in self._rules
        )
        lines = [
            t("rules.watching", path=self._staging.path, n=len(self._rules)),
            "" if self._auto_approve else t("rules.watch_reports"),
            skipped_rule_names and t("rules.watch_skips", names=skipped_rule_names),
        ]
        return " ".join(filter(None, lines))

    def process_changes(self, changed_directories: list[Entry]) -> None:
        if not os.path.isdir(self._staging.path):
            if self._absent_since is None:
                self._absent_since = time.monotonic()
            if time.monotonic() - self._absent_since >= ABSENCE_TIMEOUT_SECONDS:
                raise TidyError("app.missing_folder", path=self._staging.path)
            return
        if self._absent_since is not None:
            self._absent_since = None
            self._staging.refresh_snapshot_and_plan()
            changed_directories = [self._staging.snapshot.root]
        if changed_directories:
            self._rescan_directories(changed_directories)
        if not (
            source_directories := _list_unique_directories(
                entry.parent for entry in self._new_files.list_stable_pending_entries()
            )
        ):
            return
        self._rescan_directories(source_directories)  # polling does not detect file growth
        batch = self._new_files.list_stable_pending_entries()
        try:
            self._run_rules_and_print_result(
                self._exclude_and_mark_restored_entries(batch), set(source_directories)
            )
        except TidyError as error:
            if str(error) != self._last_error_text:
                self._output.print_warning(str(error))
            self._last_error_text = str(error)
            if isinstance(error, BusyError):
                return  # the batch is retried on the next call
        else:
            self._last_error_text = ""
        finally:
            self._staging.discard_plan()
        self._new_files.mark_processed(batch)
        self._rescan_directories(source_directories)

    def _rescan_directories(self, directories: list[Entry]) -> None:
        self._staging.refresh_snapshot_and_plan(directories)
        self._new_files.update_entry_classification(self._list_entries_in_scope())

    def _list_entries_in_scope(self) -> list[Entry]:
        staging = self._staging
        plan, evaluation = Plan(staging.snapshot), staging.create_evaluation_context(self._job)
        selectors = {rule.selector.scope_key: rule.selector for rule in self._rules}.values()
        return [
            e
            for s in selectors
            for e in s.list_files_in_scope(plan, staging.path_resolver, evaluation, strict=False)
        ]

    def _exclude_and_mark_restored_entries(self, batch: list[Entry]) -> set[Entry]:
        self._recent_moves.load_new_operations()
        new_entries = set()
        for entry in batch:
            if self._recent_moves.was_placed_by_operation(entry):
                self._new_files.mark_preexisting(entry)
            elif self._recent_moves.was_moved_back_manually(entry):
                self._new_files.mark_preexisting(entry)
                self._output.print_warning(t("rules.put_back", path=entry.path))
            else:
                new_entries.add(entry)
        # A new sidecar does not make its primary entry new.
        return {entry for entry in new_entries if entry.primary_entry in new_entries}

    def _stage_plan_from_rules(self, entries: set[Entry]) -> Plan:
        self._staging.discard_plan()
        present_entries = {entry for entry in entries if entry.is_on_disk}
        return self._staging.edit_plan(
            lambda planner: planner.run_rules(self._rules, present_entries), self._job
        )

    def _run_rules_and_print_result(
        self, entries: set[Entry], rescanned_directories: set[Entry]
    ) -> None:
        if not entries:
            return
        output, job = self._output, self._job
        plan = self._stage_plan_from_rules(entries)
        # Destinations may have changed since they were scanned, and not all are watched.
        destinations = _list_unique_directories(plan.incoming_entries, with_ancestors=True)
        if self._staging.refresh_snapshot_and_plan(
            [directory for directory in destinations if directory not in rescanned_directories]
        ):
            plan = self._stage_plan_from_rules(entries)
        if not (plan or plan.keep_reasons or plan.block_reasons or plan.missing_paths):
            return
        result = (
            self._workspace.apply_plan(plan.revision, job, "--watch")
            if self._auto_approve and plan
            else None
        )
        output.print_message(time.strftime("%Y-%m-%d %H:%M:%S"))
        output.print_plan(plan)
        if result:
            output.print_message(format_apply_result(result))
        output.clear_status_and_emit_json(plan, result)
