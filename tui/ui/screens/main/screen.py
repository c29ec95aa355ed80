"""The main screen: it connects its panes and controllers, and opens the other screens."""

import os
from typing import TYPE_CHECKING, Any

from textual.app import ComposeResult
from textual.containers import Horizontal

from tui.job import Job
from tui.messages import TidyError, t
from tui.plan.formatting import format_plan_summary
from tui.rules.units import parse_integer
from tui.ui import keymap
from tui.ui.rendering import themes
from tui.ui.rendering.text import Line, justify_line
from tui.ui.screens.base import BaseScreen
from tui.ui.screens.main.chat_controller import ChatController
from tui.ui.screens.main.directory_controller import DirectoryController
from tui.ui.screens.main.heading import format_heading
from tui.ui.screens.main.layout import PaneLayout
from tui.ui.screens.main.turn_controller import TurnController
from tui.ui.screens.main_protocol import PlanStager
from tui.ui.widgets.line_view import RowList, TextView
from tui.ui.widgets.progress import ProgressIndicator
from tui.ui.widgets.text_input import TextInput
from tui.workspace import Workspace

if TYPE_CHECKING:
    from tui.ui.screens.main.task_panel import TaskPanel


class MainScreen(BaseScreen):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.panes = PaneLayout(self)
        self.turns = TurnController(self, self.panes.activity_log, self._handle_plan_change)
        self.directory = DirectoryController(self, self.panes, self.turns)
        self._chat = ChatController(self, self.panes, self.turns, self.directory)
        self._task_panel: TaskPanel | None = None

    def compose(self) -> ComposeResult:
        yield TextView(
            "heading", lambda width: [format_heading(self.workspace, self.directory.summary, width)]
        )
        yield Horizontal(self.panes.file_tree, self.panes.side_column, id="panes")
        yield self.status_bar
        prompt_symbol = TextView("mark", lambda _: [[("›", "accent bold")]])
        yield Horizontal(prompt_symbol, self.panes.chat_input, id="entry")
        yield self.key_hints

    @property
    def key_scopes(self) -> list[str]:
        return [self.panes.active_pane, "main", "files", "list"]

    @property
    def action_handlers(self) -> list[object]:
        # The active list precedes the file tree, which also has the cursor actions.
        return [self, self._chat, self.panes, self.active_list, self.panes.file_tree]

    @property
    def active_input(self) -> TextInput:
        return self.panes.chat_input

    @property
    def active_list(self) -> RowList[Any]:
        return self.panes.active_list

    @property
    def progress(self) -> ProgressIndicator | None:
        return None if self.turns.is_asking else self.turns.progress or self.jobs.progress

    @property
    def is_agent_busy(self) -> bool:
        return self.turns.is_busy

    def on_mount(self) -> None:
        self.panes.activate_pane("chat")
        self.panes.file_tree.update_title()
        # Deferred, so that the time to the first frame does not depend on the directory's size.
        self.call_after_refresh(
            lambda: self.jobs.spawn_worker(self.directory.load_and_watch_directory)
        )

    def on_unmount(self) -> None:
        self.turns.cancel_turn_and_queued_requests()

    def on_resize(self) -> None:
        self.panes.update_responsive_css_classes()

    def on_screen_resume(self) -> None:
        self._handle_plan_change()

    def on_descendant_focus(self) -> None:
        if self.focused is self.panes.chat_input and self.panes.active_pane != "chat":
            self.panes.activate_pane("chat")
            self.redraw()

    def handle_list_click(self, row_list: RowList[Any]) -> None:
        self.panes.activate_pane("tree" if row_list is self.panes.file_tree else "log")

    def handle_text_edit(self, is_insertion: bool) -> None:
        self.panes.handle_text_edit(is_insertion)

    def cancel_all_jobs(self) -> None:
        self.directory.stop_watching()
        super().cancel_all_jobs()

    def redraw(self) -> None:
        self._chat.update_placeholder()
        self.panes.file_tree.update_title()
        super().redraw()

    def format_idle_status_line(self, width: int) -> Line:
        if self.turns.is_asking:
            return [(t("screen.asking"), "warn bold")]
        plan = self.staging.plan
        if not plan and not plan.requested_changes:
            return [(t("screen.no_plan"), "dim")]
        left = [(t("screen.plan") + "  ", "warn bold"), (format_plan_summary(plan), "")]
        return justify_line(left, [("ctrl+r ", "accent"), (t("keys.hint_review"), "")], width)

    def get_hinted_bindings(self) -> list[keymap.KeyBinding]:
        pane = self.panes.active_pane
        scopes = ["tree", "files"] if pane == "tree" else [pane]
        return [
            binding
            for binding in keymap.get_bindings([*scopes, "main", "any"])
            if binding.is_hinted and (binding.action != "stop" or self.progress)
        ]

    def require_idle_agent(self) -> None:
        if self.is_agent_busy:
            raise TidyError("screen.agent_busy")

    def add_note(self, text: str, style: str = "", hint: str = "") -> None:
        self.panes.activity_log.add_note(text, style, hint)

    def _handle_plan_change(self) -> None:
        self.directory.handle_plan_change()
        if (panel := self._task_panel) and panel.display:
            self.jobs.spawn_worker(lambda: self.jobs.run_in_thread(lambda _: panel.load_tasks()))

    def handle_plan_applied(self) -> None:
        self.panes.activity_log.remove_suggestions()
        self.turns.has_new_plan = False
        while self.app.screen is not self:
            self.app.pop_screen()
        self.directory.start_rescan()

    async def open_review(
        self, stage_plan: PlanStager | None = None, empty_message_key: str = "review.empty"
    ) -> None:
        from tui.ui.screens.review.screen import ReviewScreen

        if stage_plan:
            self.require_idle_agent()
        if not self.is_agent_busy:
            # An open question about discarding the plan would be stale.
            self.turns.cancel_turn_and_queued_requests()
        await self.app.push_screen(ReviewScreen(self, stage_plan, empty_message_key))

    async def handle_review(self) -> None:
        plan = self.staging.plan
        if not (plan or plan.requested_changes or plan.keep_reasons or plan.missing_paths):
            raise TidyError("screen.no_plan_to_review")
        await self.open_review()

    async def handle_undo(self, argument: str = "") -> None:
        if (operation_number := parse_integer(argument)) is None and argument:
            raise keymap.build_usage_error("/undo")
        await self.open_review(
            lambda job: self.staging.stage_undo(operation_number, None, job),
            "history.nothing_to_undo",
        )

    async def handle_redo(self) -> None:
        await self.open_review(lambda job: self.staging.stage_redo(job), "history.nothing_to_redo")

    async def handle_recover(self, mode: str = "") -> None:
        if mode not in ("finish", "rollback"):
            raise TidyError("screen.recover_how")
        await self.open_review(
            lambda job: self.staging.stage_recovery(
                "finish" if mode == "finish" else "rollback", job
            ),
            "history.nothing_to_recover",
        )

    async def handle_history(self, search_text: str = "") -> None:
        from tui.ui.screens.history import HistoryScreen

        self.require_idle_agent()
        await self.app.push_screen(HistoryScreen(self, search_text))

    async def handle_find(self, query: str = "") -> None:
        from tui.ui.screens.search import SearchScreen

        self.require_idle_agent()
        await self.app.push_screen(SearchScreen(self, query))

    async def handle_trash(self) -> None:
        from tui.ui.screens.trash import TrashScreen

        self.require_idle_agent()
        await self.app.push_screen(TrashScreen(self))

    async def handle_model(self) -> None:
        from tui.ui.screens.settings import SettingsScreen

        await self.app.push_screen(SettingsScreen(self))

    async def handle_sent(self) -> None:
        from tui.ui.screens.request_log import RequestLogScreen

        await self.app.push_screen(RequestLogScreen(self.workspace))

    async def handle_rules(self) -> None:
        from tui.tools import rule_proposals
        from tui.ui.screens.text_screen import TextScreen

        def build_report(job: Job) -> str:
            self.workspace.reload_config()
            return rule_proposals.format_rule_match_report(self.staging, job)

        self.require_idle_agent()
        await self.app.push_screen(TextScreen(self.workspace, t("pages.rules"), build_report))

    def handle_config(self) -> None:
        from tui.ui.screens.main.config_editor import open_in_editor

        async def reload_config() -> None:
            try:
                await self.jobs.run_in_thread(lambda _: self.workspace.reload_config())
            except TidyError as error:
                self.add_note(f"{error}\n{t('pages.not_reloaded')}", "bad")
            else:
                self.add_note(t("pages.reloaded"), "good")
                self.directory.handle_snapshot_change()

        self.require_idle_agent()
        open_in_editor(self.app, self.workspace.config.user_file)
        self.jobs.spawn_worker(reload_config)

    async def handle_tasks(self) -> None:
        from tui.ui.screens.main.task_panel import TaskPanel

        if self._task_panel:
            self._task_panel.display = not self._task_panel.display
        else:
            self._task_panel = TaskPanel()
            await self.panes.side_column.mount(self._task_panel, after=self.panes.activity_log)
        self._handle_plan_change()

    async def handle_drop(self) -> None:
        def discard_plan(job: Job) -> None:
            with self.staging.edit_lock:  # otherwise a concurrent refresh would restore the plan
                self.staging.discard_plan()

        self.require_idle_agent()
        if not self.staging.plan.requested_changes:
            raise TidyError("screen.no_plan_to_review")
        await self.jobs.run_in_thread(discard_plan)
        self.add_note(t("review.discarded"), "dim")
        self._handle_plan_change()

    def handle_theme(self, name: str = "") -> None:
        names = themes.THEME_NAMES
        if name and name not in names:
            raise keymap.build_usage_error("/theme")
        self.app.theme = name or names[(names.index(self.app.theme) + 1) % len(names)]
        themes.save_preferred_theme(self.app.theme)

    def handle_open(self, path: str = "") -> None:
        if not path:
            raise keymap.build_usage_error("/open")
        self.require_idle_agent()
        expanded_path = os.path.expanduser(path.strip("\"'"))
        workspace = Workspace(os.path.join(self.staging.path, expanded_path), self.workspace.config)
        self._chat.confirm_discarding_plan(
            "screen.open_with_draft", lambda: self.app.switch_screen(MainScreen(workspace))
        )
