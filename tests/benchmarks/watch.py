"""Measure the latency from file creation until --watch moves the files or the TUI counts them."""

import os
import subprocess
import time

from tests.benchmarks.front_ends import wait_until_idle
from tests.benchmarks.harness import TIDY_COMMAND
from tests.e2e.terminal import Terminal


def run_benchmarks(bench):
    for existing_count, new_file_count in (
        (1_000, 100),
        (10_000, 100),
        (100_000, 100),
        (1_000, 10_000),
    ):
        existing_count, new_file_count = (
            bench.scale_size(existing_count),
            bench.scale_size(new_file_count),
        )
        directory = bench.create_files(existing_count)
        display_seconds, move_seconds = (
            measure_display_latency(directory, existing_count, new_file_count),
            measure_watch_latency(bench, directory, new_file_count),
        )
        result_text = f"on the screen in {display_seconds:.1f} s, filed in {move_seconds:.1f} s"
        bench.print_row(f"{new_file_count:,} arrive among {existing_count:,}", result_text)
        bench.remove_directory(directory)


def create_new_files(directory, name, file_count):
    for index in range(file_count):
        (directory / f"{name} {index}.pdf").write_bytes(b"scan")


def measure_display_latency(directory, existing_count, new_file_count):
    with Terminal(*TIDY_COMMAND, directory, "--offline") as terminal:
        terminal.wait_for_text(f"{existing_count:,} files")
        wait_until_idle(terminal)
        create_new_files(directory, "download", new_file_count)
        terminal.send_keys("")
        return terminal.wait_for_text(f"{existing_count + new_file_count:,} files")


def measure_watch_latency(bench, directory, new_file_count):
    """Return the seconds until --watch has moved all new files, including the delay until a file is
    considered stable.
    """
    config = bench.write_config('[rules.scans]\nstarts_with = "arrival"\nto = "Scans"\n')
    (directory / "Scans").mkdir()
    command = [*TIDY_COMMAND, directory, "--watch", "--yes", "--offline", "--config", config]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as watcher:
        try:
            watcher.stderr.readline()  # wait for the startup message
            create_new_files(directory, "arrival", new_file_count)
            start_time = time.perf_counter()
            while len(os.listdir(directory / "Scans")) < new_file_count:
                assert time.perf_counter() - start_time < 60
                time.sleep(0.05)
            return time.perf_counter() - start_time
        finally:
            watcher.terminate()
