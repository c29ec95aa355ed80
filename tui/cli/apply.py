"""Applies a plan from the command line, with signals handled as cancellation requests."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager

from tui.cli.output import CommandOutput
from tui.history.outcome import ApplyResult
from tui.job import Job
from tui.workspace import Workspace, format_apply_result

_CANCEL_SIGNALS = [
    getattr(signal, n) for n in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, n)
]


@contextmanager
def cancel_on_signals(job: Job) -> Iterator[None]:
    """Cancel `job` on SIGINT, SIGTERM or SIGHUP, unless the signal is ignored, as under nohup."""
    previous_handlers = {
        signal_number: signal.signal(signal_number, lambda *_: job.cancel())
        for signal_number in _CANCEL_SIGNALS
        if signal.getsignal(signal_number) is not signal.SIG_IGN
    }
    try:
        yield
    finally:
        for signal_number, handler in previous_handlers.items():
            signal.signal(signal_number, handler)


def apply_plan_and_print_report(
    workspace: Workspace, output: CommandOutput, revision: int, request: str = ""
) -> ApplyResult:
    job = Job(output.show_progress)
    with cancel_on_signals(job):
        result = workspace.apply_plan(revision, job, request)
    output.print_message(format_apply_result(result))
    return result
