"""Benchmark the parser backend's latency and its score on each request set."""

import asyncio
import contextlib
import statistics
from pathlib import Path

from tests.benchmarks.scoring import load_cases, score_cases
from tests.support import call_tool, open_workspace
from tui.job import Job
from tui.messages import TidyError
from tui.parser.lexer.vocabulary import Vocabulary
from tui.parser.parser import Parser
from tui.parser.result import ParseError
from tui.tools.context import ConversationState, ToolContext

REQUEST_SET_PATHS = sorted(Path(__file__).with_name("requests").glob("*.jsonl"))
TOOL_CALLS = (
    ("list_files", {"extension": "pdf", "order": "largest"}),
    ("move_files", {"to": "Papers", "extension": "pdf"}),
    ("sort_files", {}),
    ("keep_files", {"category": "Videos"}),
)


def measure_parse_times(bench, workspace, messages):
    context = ToolContext(workspace.staging, workspace.config, ConversationState(), Job())
    parser = Parser()

    def parse_message(message):
        with contextlib.suppress(ParseError, TidyError):
            parser.parse_message(message, context)

    parse_message("tidy the zorks")  # warm-up: excludes the directory scan from the timings
    return sorted(
        bench.time_call(lambda m=message: parse_message(m)) * 1000 for message in messages
    )


def run_benchmarks(bench):
    bench.print_row("loading the vocabulary", f"{bench.time_call(Vocabulary) * 1000:.0f} ms")
    requests = [case["say"] for file in REQUEST_SET_PATHS for case in load_cases(file)]
    messages = [request for request in requests if isinstance(request, str)][
        :: 10 if bench.quick else 1
    ]
    for file_count in (100, bench.scale_size(100_000)):
        workspace = open_workspace(bench.create_files(file_count))
        times = measure_parse_times(bench, workspace, messages)
        median, p99 = statistics.median(times), times[len(times) * 99 // 100]
        result_text = f"median {median:.1f} ms, 99th percentile {p99:.1f} ms"
        bench.print_row(f"parsing, {file_count:,} files", result_text, "5 ms", p99 < 5)
    for tool, arguments in TOOL_CALLS:
        seconds = bench.time_call(lambda t=tool, a=arguments: call_tool(workspace, t, **a))
        bench.print_row(f"{tool}, {file_count:,} files", f"{seconds:.2f} s")
    paste_seconds = bench.time_call(
        lambda: asyncio.run(workspace.run_turn("word " * 20_000, lambda _: None))
    )
    bench.print_row("refusing a 100 KB paste", f"{paste_seconds * 1000:.0f} ms")
    for file in REQUEST_SET_PATHS:
        verdict_counts = score_cases(load_cases(file)[:: 10 if bench.quick else 1])
        bench.print_row(
            file.name, ", ".join(f"{verdict_counts[v]} {v}" for v in ("right", "missed", "wrong"))
        )
