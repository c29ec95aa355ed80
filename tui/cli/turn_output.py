"""Prints the events of an agent turn as lines of text."""

from collections.abc import Iterable

from tui.cli.output import CommandOutput
from tui.config.settings import is_llm_enabled
from tui.events import ConfirmCallback, Event, TextDelta, ToolFinished, TransientStatus, TurnEnded
from tui.job import Progress
from tui.tools.runner import Runner, run_without_event_loop
from tui.workspace import Workspace


async def run_and_print_turn(
    workspace: Workspace,
    output: CommandOutput,
    request: str,
    confirm: ConfirmCallback | None = None,
    *,
    show_calls: bool = False,
    runner: Runner | None = None,
) -> TurnEnded:
    """Run one turn for `request`. The reply is printed in whole lines, for screen readers."""
    partial_line = ""

    def print_event(event: Event) -> None:
        nonlocal partial_line
        if isinstance(event, TextDelta):
            complete_lines, _, partial_line = (partial_line + event.text).rpartition("\n")
            output.print_message(complete_lines)
        elif isinstance(event, ToolFinished) and show_calls:
            output.print_message(f"[{event.call.name}] {event.result.summary}")
        elif isinstance(event, Progress):
            output.show_progress(event)
        elif isinstance(event, TransientStatus):
            output.show_status(event.text)
        elif isinstance(event, TurnEnded):
            output.print_message(partial_line)
            output.print_message(event.status_text)

    return await workspace.run_turn(request, print_event, confirm, runner)


def run_requests(workspace: Workspace, output: CommandOutput, requests: Iterable[str]) -> bool:
    """Run one turn for each of `requests`. Return True if all ended with the status "done"."""

    is_llm_backend = is_llm_enabled(workspace.config)
    # A model may misreport a tool's result, so the tool results are printed too.
    show_calls, runner = is_llm_backend and not output.as_json, None if is_llm_backend else Runner()

    async def run_turns() -> bool:
        statuses = []
        for request in requests:
            end_event = await run_and_print_turn(
                workspace, output, request, show_calls=show_calls, runner=runner
            )
            statuses.append(end_event.status)
            if statuses[-1] == "stopped":
                break
        return set(statuses) == {"done"}

    if runner:
        return run_without_event_loop(run_turns())
    import asyncio

    return asyncio.run(run_turns())
