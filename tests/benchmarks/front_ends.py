"""Run the same benchmark steps through the CLI and the TUI."""

import time
from typing import NamedTuple

from tests.benchmarks.harness import TIDY_COMMAND, Timing
from tests.e2e.terminal import Terminal

REVIEW_KEY, UNDO_KEY = "\x12", "\x1a"
_PROBE_CHARACTER, _BACKSPACE = "ǂ", "\x7f"  # the probe character occurs in no filename or message


class Step(NamedTuple):
    label: str
    cli_arguments: list[str]
    expected_output: str  # substring of the CLI output that indicates success
    interactions: list[tuple[str, str]]  # (keys to send, text to wait for) pairs for the TUI
    escape_count: int = 0  # Escape presses needed to return to the chat screen


def make_query_step(label, request, expected_text):
    return Step(label, ["--say", request], expected_text, [(f"{request}\r", expected_text)])


def make_screen_step(label, cli_arguments, keys, expected_text):
    return Step(label, cli_arguments, expected_text, [(keys, expected_text)], escape_count=2)


def make_approval_step(label, cli_arguments, keys, expected_report="Done:"):
    """Return a step that approves a plan. In the TUI it waits for the "?" that ends the Review
    screen's title.
    """
    return Step(label, [*cli_arguments, "--yes"], "Done:", [(keys, "?"), ("y", expected_report)])


def make_change_steps(request):
    """Return the plan, apply and undo steps for `request`. The CLI stores no draft, so its `apply`
    time includes planning.
    """
    return [
        Step("plan", ["--say", request], "Ready:", [(f"{request}\r", "PLAN")]),
        make_approval_step("apply", ["--say", request], REVIEW_KEY),
        make_approval_step("undo", ["--undo"], UNDO_KEY, "Undo of"),
    ]


def run_cli_steps(bench, arguments, steps):
    for step in steps:
        timing = bench.time_command(*TIDY_COMMAND, *arguments, *step.cli_arguments)
        assert step.expected_output in timing.output, timing.output[-500:]
        yield timing


def run_tui_steps(bench, arguments, steps):
    """Yield a Timing for each of `steps` in one TUI process, starting after the directory scan.
    Memory is the peak so far.
    """
    with Terminal(*TIDY_COMMAND, *arguments) as terminal:
        terminal.wait_for_text("F1")
        for step in steps:
            seconds = max_latency = 0.0
            for keys, expected_text in step.interactions:
                wait_until_idle(terminal)
                elapsed_seconds, latency = _measure_with_input_latency(
                    terminal, keys, expected_text
                )
                seconds, max_latency = seconds + elapsed_seconds, max(max_latency, latency)
            yield Timing(seconds, terminal.get_peak_megabytes(), max_input_latency=max_latency)
            for _ in range(step.escape_count):
                terminal.send_keys("\x1b")
                terminal.read_for_duration(0.3)


def wait_until_idle(terminal):
    """Wait until the process stops using CPU. Background work, such as the rescan after an apply,
    continues after rendering.
    """

    def read_cpu_ticks():
        with open(f"/proc/{terminal.process.pid}/stat") as stat:
            return sum(map(int, stat.read().rpartition(")")[2].split()[11:13]))

    previous_ticks = -10
    while (current_ticks := read_cpu_ticks()) - previous_ticks > 2:
        previous_ticks = current_ticks
        terminal.read_for_duration(0.3)


def _measure_with_input_latency(terminal, keys, expected_text):
    """Send `keys`. Return the seconds until `expected_text` appears and the maximum input latency
    during that time.
    """
    terminal.send_keys(keys)
    if keys[0] == "/" or keys[-1] != "\r":  # the chat screen stays visible only after a request
        return terminal.wait_for_text(expected_text), 0.0
    start_time, previous_output, max_latency = terminal.start_time, b"", 0.0

    def wait_for_any_text(timeout, *texts):
        deadline = time.perf_counter() + timeout
        while not any(text.encode() in previous_output + terminal.output for text in texts):
            if time.perf_counter() > deadline:
                return False
            terminal.read_for_duration(0.001)
        return True

    while not wait_for_any_text(0.2, expected_text):
        assert time.perf_counter() - start_time < 120, (previous_output + terminal.output)[-1500:]
        previous_output += terminal.output.replace(_PROBE_CHARACTER.encode(), b"")
        terminal.send_keys(_PROBE_CHARACTER)
        wait_for_any_text(120, _PROBE_CHARACTER, expected_text)
        max_latency = max(max_latency, time.perf_counter() - terminal.start_time)
        previous_output += terminal.output.replace(_PROBE_CHARACTER.encode(), b"")
        terminal.send_keys(_BACKSPACE)
    return time.perf_counter() - start_time, max_latency
