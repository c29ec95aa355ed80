"""Benchmark the startup time of short commands."""

import sys

from tests.benchmarks.harness import TIDY_COMMAND

MAX_STARTUP_SECONDS = 0.150


def run_benchmarks(bench):
    directory = bench.create_files(bench.scale_size(1_000))
    bench.time_tidy(directory, "--tidy", "--yes")
    bench.print_row(
        "bare Python",
        bench.measure_median(lambda: bench.time_command(sys.executable, "-c", ""), 11),
    )
    for arguments in (
        ["--version"],
        [directory, "--history"],
        ["--say", "计算 (12 + 8) * 3 / 2"],
        ["--say", "remind me to hand in the essay on Friday"],
        ["--say", "我有哪些任务"],
    ):
        timing = bench.measure_median(lambda arguments=arguments: bench.time_tidy(*arguments), 11)
        import_log = bench.time_command(
            sys.executable, "-X", "importtime", *TIDY_COMMAND, "--offline", *arguments
        ).output
        loaded_modules = {line.rpartition("|")[2].strip() for line in import_log.splitlines()}
        is_target_met = timing.seconds <= MAX_STARTUP_SECONDS and loaded_modules.isdisjoint(
            ("textual", "httpx")
        )
        bench.print_row(arguments[-1], timing, "150 ms, no Textual or httpx", is_target_met)
