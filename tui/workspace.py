"""The API for front ends: a staging area, its conversation, and the only way to apply a plan."""

import os
from contextlib import suppress
from typing import TYPE_CHECKING

from tui.config.load import load_config
from tui.config.settings import Config
from tui.filesystem.entry import Entry
from tui.history.outcome import ApplyResult
from tui.job import Job
from tui.messages import (
    TidyError,
    detect_locale_language,
    detect_request_language,
    set_language,
    t,
)
from tui.plan.formatting import format_apply_outcome
from tui.plan.plan import Plan
from tui.staging import StagingArea, StagingAreaOwner

if TYPE_CHECKING:
    from tui.agent.loop import Agent
    from tui.events import ConfirmCallback, EmitCallback, TurnEnded
    from tui.paperwork.corrections import KindCorrection
    from tui.tools.runner import Runner

# The reason of a row that the user sent to a kind's directory. Its value `kind` is that kind.
KIND_DIRECTORY_REASON_KEY = "kinds.sent_to_directory"


def apply_language_setting(config: Config) -> None:
    set_language(detect_locale_language() if config.language == "auto" else config.language)


def format_apply_result(outcome: ApplyResult) -> str:
    return format_apply_outcome(
        outcome.plan, outcome.counts, outcome.failures, outcome.unattempted_entries
    )


def _record_external_destinations(plan: Plan) -> None:
    """Tell the content store where `plan` moved files to outside DIR."""
    parents = {change.parent for change in plan.changes.values()}
    paths_by_root: dict[Entry, list[str]] = {}
    for parent in filter(None, parents):
        if os.path.isabs(path := plan.get_planned_path(parent) or ""):
            paths_by_root.setdefault([parent, *parent.get_ancestors()][-1], []).append(path)
    if paths_by_root:
        from tui.content.cache import record_move_destinations

        record_move_destinations(map(os.path.commonpath, paths_by_root.values()))


class Workspace(StagingAreaOwner):
    def __init__(self, directory: str | None, config: Config) -> None:
        self.config = config
        self._staging = None if directory is None else StagingArea(directory, config)
        self._requests: list[str] = []  # the requests that changed the pending plan
        self._agent: Agent | None = None

    @property
    def agent(self) -> Agent:
        """The agent, imported and created on first access."""
        if self._agent is None:
            from tui.agent.loop import Agent

            self._agent = Agent(self._staging, self.config)
        return self._agent

    async def run_turn(
        self,
        request: str,
        emit: EmitCallback,
        confirm: ConfirmCallback | None = None,
        runner: Runner | None = None,
    ) -> TurnEnded:
        """Run one turn for `request`; cancel the task to stop it. `confirm` prompts the user."""
        if self.config.language == "auto" and (
            language_code := detect_request_language(request[:2000])
        ):
            set_language(language_code)
        if self._staging and not self._staging.plan:
            self._requests.clear()
        if runner is None:
            from tui.tools.thread_runner import ThreadRunner

            runner = ThreadRunner(confirm)
        turn_result = await self.agent.run_turn(request, emit, runner)
        if turn_result.has_plan_changed:
            from tui.llm.secrets import redact_secrets

            self._requests.append(redact_secrets(request, self.config.api.get_key()))
        return turn_result

    def apply_plan(self, revision: int, job: Job, request: str = "") -> ApplyResult:
        """Apply the pending plan. Raise TidyError unless `revision`, the approved one, is current.

        This blocks, so the TUI calls it in a thread. Call `staging.refresh()` afterwards if the
        workspace will be used again.
        """
        from tui.executor import apply

        staging = self.staging
        with staging.edit_lock:
            plan = staging.plan
            if plan.revision != revision:
                raise TidyError("app.plan_changed")
            if plan.operation_spec.kind == "apply":
                request = request or "; ".join(self._requests)
                kind_corrections = self._derive_kind_corrections_from_plan(
                    job
                )  # while the paths are valid
                outcome = apply.execute_plan(plan, request, staging.journal, job)
                if kind_corrections:
                    from tui.paperwork.corrections import add_kind_corrections

                    # The files have moved, so a failed save must not fail the operation.
                    with suppress(OSError, TidyError):
                        add_kind_corrections(kind_corrections)
                # Not after an undo, which only suspends the pending plan.
                self._requests.clear()
            else:
                request = t(
                    f"history.reason_{plan.operation_spec.kind}",
                    n=plan.operation_spec.target_number,
                )
                outcome = apply.execute_plan(
                    plan, request, staging.journal, job, staging.undo_planner.reversal_context
                )
            _record_external_destinations(plan)
            if staging.predicted_directories:
                from tui.analysis.classification.corrections import save_corrections

                save_corrections(
                    plan, staging.predicted_directories, staging.journal.get_history_key()
                )
            staging.discard_plan()
        if self._agent is not None:
            self._agent.record_applied_plan_outcome(outcome.plan, outcome.counts, outcome.failures)
        return outcome

    def _derive_kind_corrections_from_plan(self, job: Job) -> list[KindCorrection]:
        """Return a correction for each row that the user sent to another kind's directory."""
        kinds = {
            entry: str(dict(change.reason.message.values)["kind"])
            for entry, change in self.staging.plan.changes.items()
            if change.reason.message.key == KIND_DIRECTORY_REASON_KEY
            and entry is entry.primary_entry
        }
        if not kinds:
            return []
        evaluation = self.staging.create_evaluation_context(job)
        documents = evaluation.read_documents(list(kinds))
        return evaluation.build_kind_corrections(
            {entry: kind for entry, kind in kinds.items() if documents[entry].kind != kind}
        )

    def empty_trash(self, job: Job | None = None) -> None:
        """Permanently delete the trash. Call only after the user has typed the confirmation."""
        from tui.content.cache import prune_cache_fully_or_delete
        from tui.executor.purge import empty_trash

        try:
            empty_trash(self.staging.journal, job or Job())
        finally:  # a failed or cancelled purge may have deleted some files
            prune_cache_fully_or_delete()

    def reload_config(self) -> None:
        """Reload the config files. The pending plan is preserved unless `ignore` changed."""
        old_config = self.config
        file = old_config.user_file if os.path.lexists(old_config.user_file) else None
        config = load_config(file, offline=old_config.offline, language=old_config.language_flag)
        self.reconfigure(config._replace(user_file=old_config.user_file))
        if config.language != old_config.language:
            apply_language_setting(config)

    def reconfigure(self, config: Config) -> None:
        if self._staging:
            self._staging.reconfigure(config)
        self.config = config
        if self._agent is not None:
            self._agent.reconfigure(config)
