"""A controller for edits in Review: skip, change destination or kind, undo, and save a rule."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from tui.filesystem.entry import FILE, Entry
from tui.job import Job
from tui.messages import TidyError, t
from tui.plan.plan import Plan
from tui.rules.planner import Planner
from tui.rules.taxonomy import get_localized_kind_name
from tui.ui.screens.list_screen import ListScreen
from tui.ui.screens.main_protocol import MainScreenProtocol
from tui.ui.screens.review.change_list import ChangeList
from tui.ui.screens.review.destinations import (
    complete_destination,
    list_destination_completions,
    stage_moves_to_destination,
)
from tui.ui.screens.review.edit_queue import EditQueue
from tui.ui.screens.review.groups import ChangeGroup, ReviewRow, count_files_with_group_members
from tui.ui.screens.review.kinds import (
    list_kind_choices,
    mark_move_to_kind_directory,
    parse_kind_answer,
    restage_for_new_kind,
)
from tui.ui.screens.review.rows import get_destination_path
from tui.ui.widgets.prompt import Question
from tui.ui.widgets.text_input import find_prefix_completions

if TYPE_CHECKING:
    from tui.paperwork.corrections import KindCorrection

_MAX_UNDO_STACK_CHANGES = 200_000  # the total over all earlier plans that `u` can restore


class SkipToggle(NamedTuple):
    entries: list[Entry]
    should_skip: bool


class KindEdit(NamedTuple):
    previous_plan: Plan
    corrections: list[KindCorrection]


class PlanEditor:
    def __init__(
        self,
        screen: ListScreen[ReviewRow],
        main_screen: MainScreenProtocol,
        change_list: ChangeList,
        queue: EditQueue,
    ) -> None:
        self._screen = screen
        self._table = screen.table
        self._staging = screen.staging
        self._jobs = screen.jobs
        self._main_screen = main_screen
        self._change_list = change_list
        self._queue = queue
        self._undo_stack: list[SkipToggle | KindEdit | Plan] = []

    def clear_undo_stack(self) -> None:
        self._undo_stack.clear()

    def require_editable(self) -> None:
        self._main_screen.require_idle_agent()
        if self._queue.is_closed or not self._change_list.is_loaded:
            raise TidyError("review.wait")

    def _require_selected_entries(self) -> tuple[ChangeGroup, list[Entry]]:
        self.require_editable()
        group, row = self._change_list.require_current_group_and_row()
        rows = group.visible_rows if row is group else [row]
        if not (entries := [row for row in rows if isinstance(row, Entry)]):
            raise TidyError("review.not_there")
        return group, entries

    def handle_skip(self) -> None:
        group, entries = self._require_selected_entries()
        if self._queue.pending_count:
            raise TidyError("review.wait")
        if not group.is_skippable:
            raise TidyError("review.stays_anyway")
        skipped = self._change_list.skipped
        if skipped.issuperset(entries):
            toggle = SkipToggle(entries, should_skip=False)
        else:
            toggle = SkipToggle([e for e in entries if e not in skipped], should_skip=True)
        self._undo_stack.append(toggle)
        self._apply_skip_toggle(toggle, group)
        if self._change_list.is_stepping:
            self._change_list.move_to_next_change_or_finish()

    def _apply_skip_toggle(self, toggle: SkipToggle, group: ChangeGroup) -> None:
        """Display `toggle` immediately, and resolve the plan in the background."""
        file_count = count_files_with_group_members(self._change_list.plan, toggle.entries)
        if toggle.should_skip:
            self._change_list.skipped.update(toggle.entries)
            group.skipped_count += file_count
        else:
            self._change_list.skipped.difference_update(toggle.entries)
            group.skipped_count -= file_count
        self._jobs.spawn_worker(self._sync_skipped_entries_to_plan)

    async def _sync_skipped_entries_to_plan(self) -> None:
        async with self._queue.lock:
            if self._change_list.skipped != self._change_list.plan.skipped_entries:
                skipped = frozenset(self._change_list.skipped)
                plan = await self._edit_plan(lambda planner: _set_skipped_entries(planner, skipped))
                await self._change_list.display_plan(plan, regroup=False)

    async def _edit_plan(
        self, change: Callable[[Planner], object], explicit_entries: list[Entry] | None = None
    ) -> Plan:
        def apply_edit(job: Job) -> Plan:
            with self._staging.edit_lock:
                if self._staging.plan is not self._change_list.plan:
                    raise TidyError("app.plan_changed")
                return self._staging.edit_plan(change, job, set(explicit_entries or ()))

        try:
            return await self._jobs.run_in_thread(apply_edit, t("screen.working"))
        except TidyError:
            self.reload_if_stale()
            raise

    def reload_if_stale(self) -> bool:
        """Redisplay the plan if other code has replaced it. Return True if so."""
        if is_stale := self._staging.plan is not self._change_list.plan:
            self._undo_stack.clear()
            self._queue.enqueue(lambda: self._change_list.display_plan(self._staging.plan))
        return is_stale

    def handle_edit(self) -> None:
        group, entries = self._require_selected_entries()
        is_single_entry = self._table.current_row is not group
        if is_single_entry:
            initial_text = get_destination_path(self._change_list.plan, entries[0])
        else:
            initial_text = f"{group.path}/" if group.path else ""
        directories: list[str] = []

        async def load_destination_paths() -> None:
            external_roots, plan = self._screen.workspace.config.places, self._change_list.plan
            directories.extend(
                await self._jobs.run_in_thread(
                    lambda _: list_destination_completions(plan, external_roots)
                )
            )

        def submit_destination(text: str) -> None:
            if text != initial_text:
                self._enqueue_move(entries, text, is_single_entry)

        self._jobs.spawn_worker(load_destination_paths)
        self._screen.prompt.show_question(
            Question(
                t("review.move_to"),
                submit_destination,
                initial_text if initial_text.isprintable() else "",
                completer=partial(complete_destination, directories),
            )
        )

    def handle_guess(self) -> None:
        group, entries = self._require_selected_entries()
        keep_reason = self._change_list.plan.keep_reasons.get(entries[0])
        number = int(self._screen.current_key.character or "1")
        if (
            self._table.current_row is group
            or not keep_reason
            or number > len(keep_reason.suggested_directories)
        ):
            raise TidyError("review.no_guess")
        self._enqueue_move(entries, keep_reason.suggested_directories[number - 1] + "/", True)

    def _enqueue_move(
        self, entries: list[Entry], destination_text: str, is_single_entry: bool
    ) -> None:
        def stage_moves(planner: Planner) -> None:
            stage_moves_to_destination(
                planner, entries, destination_text, may_rename=is_single_entry
            )
            # Moving a whole group merges two directories, and says nothing about kinds.
            if is_single_entry and entries[0].kind is FILE:
                mark_move_to_kind_directory(planner, entries[0])

        async def move() -> None:
            previous_plan = self._change_list.plan
            # Protection is overridden only for an entry that is selected individually.
            plan = await self._edit_plan(stage_moves, entries if is_single_entry else [])
            self._push_undo_edit(previous_plan)
            next_rows = self._table.rows[self._table.cursor + 1 : self._table.cursor + 2]
            await self._change_list.display_plan(plan)
            with suppress(ValueError, IndexError):
                self._table.move_cursor(self._table.rows.index(next_rows[0]))
            destination_path = (
                plan.get_planned_path(entries[0]) if is_single_entry else destination_text
            )
            self._screen.show_notice(t("review.edited", path=destination_path), "good")

        if destination_text.strip():
            self._queue.enqueue(move)

    def handle_set_kind(self) -> None:
        group, entries = self._require_selected_entries()
        if self._table.current_row is group or entries[0].kind is not FILE:
            raise TidyError("kinds.needs_file")
        if self._change_list.plan.operation_spec.kind != "apply":
            raise TidyError("kinds.not_in_reversal")
        taxonomy = self._staging.categories

        def submit_kind(answer: str) -> None:
            if answer.strip():
                kind = parse_kind_answer(taxonomy, answer)
                self._queue.enqueue(partial(self._set_kind, entries[0], kind))

        completer = partial(find_prefix_completions, list_kind_choices(taxonomy))
        self._screen.prompt.show_question(
            Question(t("kinds.question"), submit_kind, completer=completer)
        )

    async def _set_kind(self, entry: Entry, kind: str) -> None:
        from tui.paperwork.corrections import add_kind_corrections, remove_kind_corrections

        def build_corrections(job: Job) -> list[KindCorrection]:
            evaluation = self._staging.create_evaluation_context(job)
            # A file group takes the kind of any member that has one.
            documents = evaluation.read_documents(entry.group_members)
            return evaluation.build_kind_corrections(
                {e: kind for e, document in documents.items() if e is entry or document.kind}
            )

        previous_plan = self._change_list.plan
        corrections = await self._jobs.run_in_thread(build_corrections, t("screen.working"))
        await self._jobs.run_in_thread(lambda _: add_kind_corrections(corrections))
        try:
            plan = await self._edit_plan(
                lambda planner: restage_for_new_kind(planner, entry, self._staging.rules)
            )
        except Exception:
            await self._jobs.run_in_thread(lambda _: remove_kind_corrections(corrections))
            raise
        self._push_undo_edit(KindEdit(previous_plan, corrections))
        await self._change_list.display_plan(plan)
        with suppress(ValueError):
            self._table.move_cursor(self._table.rows.index(entry))
        message_key = "kinds.set" if kind else "kinds.cleared"
        self._screen.show_notice(t(message_key, kind=get_localized_kind_name(kind)), "good")

    def _push_undo_edit(self, edit: KindEdit | Plan) -> None:
        self._undo_stack.append(edit)
        change_count = sum(map(_count_retained_changes, self._undo_stack))
        while change_count > _MAX_UNDO_STACK_CHANGES and len(self._undo_stack) > 1:
            change_count -= _count_retained_changes(self._undo_stack.pop(0))

    def handle_take_back(self) -> None:
        async def undo_last_edit() -> None:
            if not self._undo_stack:
                raise TidyError("review.no_edit")
            edit = self._undo_stack[-1]
            if not isinstance(edit, SkipToggle):
                await self._jobs.run_in_thread(lambda _: self._revert_edit(edit))
            else:
                await self._edit_plan(
                    lambda planner: planner.draft.set_skipped(
                        edit.entries, is_skipped=not edit.should_skip
                    )
                )
            self._undo_stack.pop()
            await self._change_list.display_plan(self._staging.plan)
            self._screen.show_notice(t("review.taken_back"))

        self.require_editable()
        self._queue.enqueue(undo_last_edit)

    def _revert_edit(self, edit: KindEdit | Plan) -> None:
        if isinstance(edit, KindEdit):
            from tui.paperwork.corrections import remove_kind_corrections

            remove_kind_corrections(edit.corrections)
            edit = edit.previous_plan
        self._staging.set_plan_without_stale_changes(edit)

    def handle_save_rule(self) -> None:
        from tui.tools import rule_proposals
        from tui.ui.screens.review.rule_proposal import RuleProposalScreen

        async def offer_rule() -> None:
            propose = partial(rule_proposals.propose_rule, self._staging, entries)
            proposal = await self._jobs.run_in_thread(propose, t("screen.working"))
            if self._screen.is_active and not self._queue.is_closed:
                proposal_screen = RuleProposalScreen(
                    self._screen.workspace,
                    proposal.toml,
                    lambda: self._jobs.spawn_worker(partial(save, proposal)),
                )
                self._screen.app.push_screen(proposal_screen)

        async def save(proposal: rule_proposals.RuleProposal) -> None:
            self._screen.show_notice(
                await self._jobs.run_in_thread(
                    lambda _: rule_proposals.save_proposed_rule_to_config(self._staging, proposal)
                ),
                "good",
            )

        _, entries = self._require_selected_entries()
        # The "yes" for the proposal may be typed before its screen has opened.
        self._screen.last_typed_at = self._screen.current_key.time
        self._queue.enqueue(offer_rule)


def _count_retained_changes(edit: SkipToggle | KindEdit | Plan) -> int:
    plan = edit.previous_plan if isinstance(edit, KindEdit) else edit
    return len(plan.requested_changes) if isinstance(plan, Plan) else 0


def _set_skipped_entries(planner: Planner, skipped: frozenset[Entry]) -> None:
    planner.draft.set_skipped(planner.draft.base_plan.skipped_entries, is_skipped=False)
    planner.draft.set_skipped(skipped)
