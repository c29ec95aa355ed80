"""The `--plain` REPL: a line-based interface for screen readers and dumb terminals."""

import asyncio
import io
import sys
from collections.abc import Callable

from tui.agent.confirmation import is_no, is_quit, is_yes
from tui.cli import commands
from tui.cli.apply import apply_plan_and_print_report
from tui.cli.output import CommandOutput
from tui.cli.turn_output import run_and_print_turn
from tui.config.settings import is_llm_enabled
from tui.job import Job
from tui.messages import TidyError, UsageError, t
from tui.plan.formatting import format_plan_status
from tui.plan.plan import Plan
from tui.rules.units import parse_integer
from tui.workspace import Workspace

MAX_LINE_LENGTH = 1_000_000


def _read_line(prompt: str) -> str | None:
    try:
        return (input(prompt) if sys.stdin.isatty() else _read_redirected_line(prompt)).strip()
    except EOFError:
        print(flush=True)
        return None


def _read_redirected_line(prompt: str) -> str:
    """Read a line like `input`, in bounded memory: a pipe or device may never send a newline."""
    print(prompt, end="", flush=True)
    if not (line := sys.stdin.readline(MAX_LINE_LENGTH + 1)):
        raise EOFError
    print(flush=True)
    if len(line.removesuffix("\n")) > MAX_LINE_LENGTH:
        raise UsageError("cli.line_too_long", limit=MAX_LINE_LENGTH)
    return line


class PlainRepl:
    def __init__(
        self,
        workspace: Workspace,
        output: CommandOutput,
        read_line: Callable[[str], str | None] = _read_line,
    ) -> None:
        self._workspace = workspace
        self._output = output
        self._read_line = read_line
        self._prompted_revision: int | None = None  # the plan revision that awaits approval

    def run(self) -> int:
        staging, api = self._workspace.staging, self._workspace.config.api
        backend_name = api.model if is_llm_enabled(self._workspace.config) else t("cli.built_in")
        self._output.print_message(t("cli.plain_hello", folder=staging.path, brain=backend_name))
        if interrupted_operation := staging.find_interrupted_operation():
            self._output.print_message(
                t(
                    "history.interrupted",
                    n=interrupted_operation.number,
                    request=interrupted_operation.request,
                )
            )
            self._output.print_message(t("cli.plain_recover"))
        while True:
            line = self._read_line(
                "> " if self._prompted_revision is None else t("cli.plain_apply")
            )
            if line is None or is_quit(line.removeprefix("/")):
                return 0
            try:
                self.handle_line(line)
            except TidyError as error:
                self._output.print_message(str(error))

    def handle_line(self, line: str) -> None:
        prompted_revision, self._prompted_revision = self._prompted_revision, None
        staging = self._workspace.staging
        if prompted_revision is not None and is_yes(line):
            apply_plan_and_print_report(self._workspace, self._output, prompted_revision)
            staging.refresh_snapshot_and_plan()
        elif prompted_revision is not None and (is_no(line) or not line):
            self._output.print_message(t("cli.plain_kept"))
        elif staging.plan and is_yes(line):
            self._print_plan_for_approval()
        elif line.startswith("/") and "/" not in line.split()[0][1:]:
            self._run_slash_command(*line[1:].partition(" ")[::2])
        elif line:
            staging.refresh_snapshot_and_plan()
            turn_coroutine = run_and_print_turn(
                self._workspace, self._output, line, self._ask_yes_or_no, show_calls=True
            )
            end_event = asyncio.run(turn_coroutine)
            if end_event.has_plan_changed and staging.plan:
                self._print_plan_for_approval()

    def _print_plan_for_approval(self) -> None:
        plan = self._workspace.staging.plan
        self._output.print_plan(plan)
        self._prompted_revision = plan.revision

    async def _ask_yes_or_no(self, question: str) -> bool:
        self._output.print_message(question)
        return is_yes(self._read_line(t("cli.plain_yes_no")) or "")

    def _run_slash_command(self, name: str, argument: str) -> None:
        staging = self._workspace.staging
        if name == "undo" and (argument.isdecimal() or not argument):
            self._offer_plan_or_report_none(
                staging.stage_undo(parse_integer(argument)), "history.nothing_to_undo"
            )
        elif name == "redo":
            self._offer_plan_or_report_none(staging.stage_redo(), "history.nothing_to_redo")
        elif name == "recover" and argument in ("finish", "rollback"):
            plan = staging.stage_recovery("finish" if argument == "finish" else "rollback")
            self._offer_plan_or_report_none(plan, "history.nothing_to_recover")
        elif name == "review":
            self._offer_plan_or_report_none(staging.plan or None, "cli.plain_no_plan")
        elif name == "discard":
            staging.discard_plan()
            self._output.print_message(t("agent.discarded"))
        elif name == "history":
            commands.print_history(self._workspace, self._output, argument)
        elif name == "open" and argument:
            self._workspace = Workspace(argument, self._workspace.config)
            self._output.print_message(self._workspace.staging.path)
        else:
            self._output.print_message(t("cli.plain_help"))

    def _offer_plan_or_report_none(self, plan: Plan | None, empty_message_key: str) -> None:
        if plan is None:
            self._output.print_message(t(empty_message_key))
        else:
            self._output.print_message(format_plan_status(plan, Job()))
            self._print_plan_for_approval()


def run_repl(workspace: Workspace, output: CommandOutput) -> int:
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="surrogateescape")
    return PlainRepl(workspace, output).run()
