"""Benchmark undo and recovery relative to apply, rename chains, and cross-device moves."""

import os
import shutil
import statistics
import tempfile
from pathlib import Path

from tests.benchmarks.inputs import simulate_crash
from tests.plan_helpers import apply_changes, apply_undo
from tests.support import open_workspace


def run_benchmarks(bench):
    measure_undo_and_recovery(bench, bench.scale_size(100_000))
    measure_rename_chain(bench, bench.scale_size(2_000))
    measure_cross_device_moves(bench)


def measure_undo_and_recovery(bench, file_count):
    """Time undo and worst-case recovery, in which every move must be completed or rolled back."""
    rounds = []
    for _ in range(1 if bench.quick else 3):
        bench.reset_home()
        directory = bench.create_files(file_count)

        def time_approved_command(*arguments, directory=directory):
            os.sync()
            return bench.time_tidy(directory, *arguments, "--yes")

        timings = {
            "apply": time_approved_command("--tidy"),
            "undo": time_approved_command("--undo"),
        }
        simulate_crash(bench, directory, move_count=file_count)
        timings["roll back"] = time_approved_command("--recover", "rollback")
        assert len(os.listdir(directory)) == file_count
        simulate_crash(bench, directory, move_count=0)
        timings["finish"] = time_approved_command("--recover", "finish")
        assert len(os.listdir(directory)) < 10
        rounds.append(timings)
        bench.remove_directory(directory)
    for name in rounds[0]:
        median_timing = sorted(timings[name] for timings in rounds)[len(rounds) // 2]
        bench.print_row(f"{name}, {file_count:,} moves", median_timing)
        if name != "apply":
            ratio = statistics.median(t[name].seconds / t["apply"].seconds for t in rounds)
            bench.print_row("  against the apply", f"{ratio:.2f}x", "1.5x", ratio <= 1.5)


def measure_rename_chain(bench, file_count):
    """Rename each file to the name of the next, so all but one need a temporary name."""
    seconds = []
    for size in (file_count, 10 * file_count):
        workspace = open_workspace(bench.create_files([f"{i}.txt" for i in range(size)]))
        changes = {f"{i}.txt": f"{i + 1}.txt" for i in range(size)}
        seconds.append(
            bench.time_call(lambda w=workspace, c=changes: (apply_changes(w, c), apply_undo(w)))
        )
    growth = seconds[1] / seconds[0]
    result_text = f"{seconds[1]:.2f} s, {growth:.1f}x that of {file_count:,}"
    bench.print_row(
        f"a chain of renames: apply and undo, {10 * file_count:,}", result_text, "12x", growth <= 12
    )


def measure_cross_device_moves(bench):
    other_device = Path("/dev/shm")
    if not other_device.is_dir() or other_device.stat().st_dev == bench.root.stat().st_dev:
        bench.print_row("moves from another disk", "no second disk, so not run")
        return
    file_count, block = bench.scale_size(200), bench.random.randbytes(200_000)
    with tempfile.TemporaryDirectory(dir=other_device) as directory:
        for index in range(file_count):
            Path(directory, f"{index}.bin").write_bytes(block)
        destination = bench.create_directory()
        config = bench.write_config(f'[rules.far]\nextension = "bin"\nto = "{destination}"\n')
        timing = bench.time_tidy(directory, "--config", config, "--tidy", "--yes")
    bench.print_row(f"{file_count} files of 200 KB from another disk, synced and verified", timing)
    shutil.rmtree(destination)
