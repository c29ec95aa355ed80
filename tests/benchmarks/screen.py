"""Benchmark the TUI in a real 80x24 terminal against an empty Textual app and ranger."""

import json
import os
import statistics
import sys
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

from tests.benchmarks.front_ends import REVIEW_KEY, UNDO_KEY
from tests.benchmarks.harness import TIDY_COMMAND
from tests.e2e.terminal import Terminal
from tests.fake_model import encode_events, make_delta

EMPTY_APP_SCRIPT = """
from textual.app import App
from textual.widgets import Static

class Empty(App):
    def compose(self):
        yield Static("ready")

Empty().run()
"""
CURSOR, DOWN_KEY = "▌", "\x1b[B"


def measure_time_to_text(text, *command):
    with Terminal(*command) as terminal:
        return terminal.wait_for_text(text)


def report_ratio(bench, label, seconds, baseline_seconds, target):
    result_text = f"{seconds:.3f} s, {seconds / baseline_seconds:.2f}x the empty app"
    bench.print_row(label, result_text, f"{target}x", seconds <= baseline_seconds * target)


def measure_key_latency(bench, label, terminal, key=DOWN_KEY):
    """Report the render latency of `key` and return the output size of each press, in bytes."""
    latencies, sizes = [], []
    for _ in range(100):
        terminal.send_keys(key)
        latencies.append(terminal.wait_for_text(CURSOR) * 1000)
        terminal.read_for_duration(0.035)
        sizes.append(len(terminal.output))
    median, mean, max_latency = (
        statistics.median(latencies),
        statistics.mean(latencies),
        max(latencies),
    )
    result_text = f"{median:.1f} ms median, {mean:.1f} ms mean, {max_latency:.0f} ms at worst"
    bench.print_row(
        f"key to paint: {label}", result_text, "16 and 50 ms", median <= 16 and max_latency <= 50
    )
    return sizes


def report_output_size(bench, label, sizes):
    median, oversized_outputs = statistics.median(sizes), [size for size in sizes if size >= 1000]
    result_text = (
        f"{median:.0f} B median, {statistics.mean(sizes):.0f} B mean, {max(sizes)} B at worst;"
        f" {len(oversized_outputs)} in 100 over 1 KB (turning a page)"
    )
    bench.print_row(f"sent for a cursor move: {label}", result_text, "1 KB", not oversized_outputs)


def run_benchmarks(bench):
    file_count = bench.scale_size(100_000)
    small_directory, large_directory = bench.create_files(9), bench.create_files(file_count)
    for index, path in enumerate(large_directory.iterdir()):
        # Distinct sizes increase the bytes sent per row.
        os.truncate(path, index * 7919 % 3_000_000)
    app, first_name = (
        [*TIDY_COMMAND, "--offline"],
        min(path.name for path in large_directory.iterdir())[:12],
    )
    commands = {
        "empty": ("ready", sys.executable, "-c", EMPTY_APP_SCRIPT),
        "small": ("F1", *app, small_directory),
        "large": ("F1", *app, large_directory),
        "listed": (first_name, *app, large_directory),
    }
    rounds = [
        {name: measure_time_to_text(*command) for name, command in commands.items()}
        for _ in range(1 if bench.quick else 7)
    ]
    median_seconds = {
        name: statistics.median(round_seconds[name] for round_seconds in rounds)
        for name in commands
    }
    bench.print_row("first frame of an empty Textual app", f"{median_seconds['empty']:.3f} s")
    report_ratio(
        bench, "first frame, 9 files", median_seconds["small"], median_seconds["empty"], 1.5
    )
    report_ratio(
        bench,
        f"first frame, {file_count:,} files",
        median_seconds["large"],
        median_seconds["empty"],
        1.5,
    )
    if ranger := bench.find_executable("ranger"):
        ranger_seconds = statistics.median(
            measure_time_to_text(f"1/{file_count}", ranger, "--clean", large_directory)
            for _ in range(1 if bench.quick else 3)
        )
        speedup = ranger_seconds / median_seconds["listed"]
        result_text = (
            f"{median_seconds['listed']:.2f} s; ranger {ranger_seconds:.2f} s, {speedup:.1f}x"
        )
        bench.print_row(f"{file_count:,} files listed", result_text, "5x", speedup >= 5)
    measure_latency_under_load(bench, large_directory)
    measure_full_workflow(bench, large_directory, file_count, median_seconds["empty"])


class StreamingModelHandler(BaseHTTPRequestHandler):
    """Fake model that calls sort_files, then streams 100 words per second for 60 seconds."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        if request["messages"][-1]["role"] != "tool":
            function = {"name": "sort_files", "arguments": '{"by": "type"}'}
            call = {"index": 0, "id": "1", "function": function}
            self.wfile.write(encode_events(make_delta("tool_calls", tool_calls=[call])))
            return
        with suppress(ConnectionError):
            for index in range(6000):
                time.sleep(0.01)
                self.wfile.write(encode_events(make_delta(content=f"word{index} "), done=False))

    def log_message(self, *_):
        pass


def measure_latency_under_load(bench, directory):
    server = ThreadingHTTPServer(("127.0.0.1", 0), StreamingModelHandler)
    Thread(target=server.serve_forever, daemon=True).start()
    config = bench.write_config(
        f'[api]\nbase_url = "http://127.0.0.1:{server.server_port}"\nmodel = "m"'
    )
    with Terminal(*TIDY_COMMAND, "--config", config, directory) as terminal:
        terminal.wait_for_text("pick one")
        terminal.send_keys("\t")
        terminal.wait_until_quiet()
        (directory / "arrived.txt").touch()
        measure_key_latency(bench, "tree, during a scan", terminal)
        terminal.wait_until_quiet()
        terminal.send_keys("tidy\r")
        terminal.wait_for_text("word1")
        terminal.send_keys("\t\x0f")  # the pre-plan view lists every file
        terminal.wait_for_text("Before the plan")
        measure_key_latency(bench, "tree, while a reply streams", terminal)
        terminal.send_keys(REVIEW_KEY)
        terminal.wait_for_text("changes?")
        terminal.send_keys("z")
        terminal.read_for_duration(0.5)
        measure_key_latency(bench, "Review, while a reply streams", terminal)
    server.shutdown()
    (directory / "arrived.txt").unlink()


def measure_full_workflow(bench, directory, file_count, baseline_seconds):
    with Terminal(*TIDY_COMMAND, "--offline", directory) as terminal:
        terminal.wait_for_text("pick one")
        terminal.send_keys("\t")
        terminal.wait_until_quiet()
        report_output_size(bench, "tree", measure_key_latency(bench, "tree", terminal))
        terminal.wait_until_quiet()
        idle_bytes = terminal.read_for_duration(3)
        bench.print_row("sent in 3 s of idling", f"{idle_bytes} B", "0", not idle_bytes)
        terminal.send_keys("tidy this\r")
        report_ratio(
            bench,
            f'"tidy this" to a plan, {file_count:,} files',
            terminal.wait_for_text("Documents/"),
            baseline_seconds,
            5,
        )
        terminal.wait_until_quiet()
        terminal.send_keys(REVIEW_KEY)
        bench.print_row("Review opened", f"{terminal.wait_for_text('changes?'):.2f} s")
        terminal.send_keys("z")
        terminal.wait_until_quiet()
        report_output_size(bench, "Review", measure_key_latency(bench, "Review", terminal))
        measure_key_latency(bench, "Review, skipping and ticking a row", terminal, " ")
        terminal.wait_until_quiet(1.5)
        memory = terminal.get_peak_megabytes()
        bench.print_row(
            f"peak memory with a {file_count:,}-row plan",
            f"{memory:.0f} MB",
            "250 MB",
            memory <= 250,
        )
        terminal.send_keys("y")
        bench.print_row("y to the closing report", f"{terminal.wait_for_text('Done:'):.2f} s")
        terminal.wait_until_quiet(2)
        terminal.send_keys(UNDO_KEY)
        bench.print_row("ctrl+z to its Review", f"{terminal.wait_for_text('changes?'):.2f} s")
        terminal.wait_until_quiet()
        terminal.send_keys("y")
        bench.print_row("y to the undo's report", f"{terminal.wait_for_text('Undo of'):.2f} s")
        terminal.wait_until_quiet(2)
        memory = terminal.get_peak_megabytes()
        bench.print_row(
            "peak memory after apply and undo", f"{memory:.0f} MB", "250 MB", memory <= 250
        )
    assert len(list(directory.iterdir())) == file_count
