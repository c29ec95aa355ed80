"""Benchmark every feature at three input sizes, through the CLI and the TUI.

The largest input is 10 times the medium one, and should cost at most 12 times as much.
"""

import os
from collections.abc import Callable
from typing import NamedTuple

from tests.benchmarks import inputs
from tests.benchmarks.front_ends import (
    UNDO_KEY,
    Step,
    make_approval_step,
    make_change_steps,
    make_query_step,
    make_screen_step,
    run_cli_steps,
    run_tui_steps,
)
from tests.fake_weather import run_weather_server
from tui.config.save import format_rule_toml

MAX_GROWTH_RATIO = 12


class Feature(NamedTuple):
    name: str
    create_directory: Callable  # (bench, size) -> directory; `steps` must leave it unchanged
    steps: list[Step]
    config: str = ""
    max_size: int = 100_000
    # Populates the empty home directory of each run.
    prepare_home: Callable = lambda bench, directory, size: None


def make_worst_case_feature(name, make_path, **rule):
    """Return a feature whose `rule` produces a worst-case plan."""
    config = format_rule_toml("shape", {"extension": "txt", **rule})
    return Feature(
        name,
        inputs.make_directory_factory(make_path),
        make_change_steps("tidy this"),
        config,
        20_000,
    )


def make_recovery_step(recovery_mode):
    return make_approval_step(
        recovery_mode, ["--recover", recovery_mode], f"/recover {recovery_mode}\r"
    )


def iter_features(weather):
    create_flat, make_factory, tidy_steps = (
        inputs.create_flat_directory,
        inputs.make_directory_factory,
        make_change_steps("tidy this"),
    )
    yield Feature(
        "scan",
        inputs.create_nested_files,
        [make_query_step("space", "what takes the space?", "By category")],
    )
    yield Feature(
        "find",
        inputs.create_nested_files,
        [make_query_step("by name", 'find files named "*_7*"', "files,")],
    )
    yield Feature("tidy", create_flat, tidy_steps)
    yield Feature("chinese", inputs.create_chinese_files, make_change_steps("帮我整理一下"))
    yield Feature(
        "pairs", make_factory(lambda i: f"IMG_{i // 2}.{('CR2', 'JPG')[i % 2]}"), tidy_steps
    )
    yield Feature(
        "deep",
        inputs.create_nested_files,
        make_change_steps("move all documents to Docs including subfolders"),
    )
    yield Feature(
        "clashes",
        make_factory(lambda i: f"Old/d{i // 5}/a{i % 5}.pdf"),
        make_change_steps("flatten Old"),
    )
    yield Feature("rename", create_flat, make_change_steps("replace underscores with spaces"))
    yield Feature("trash", create_flat, make_change_steps("trash all images"))
    yield Feature("month", create_flat, make_change_steps("sort by month"))
    yield Feature(
        "empty",
        inputs.create_empty_directories,
        make_change_steps("remove empty folders"),
        max_size=20_000,
    )
    yield make_worst_case_feature("one-name", lambda i: f"{i}.txt", rename="same")
    yield make_worst_case_feature("folder-each", lambda i: f"{i}.txt", to="{stem}")
    yield make_worst_case_feature(
        "50-levels", lambda i: "d/" * (i % 50) + f"{i}.txt", subfolders=True, trash=True
    )
    yield Feature("rules", create_flat, tidy_steps[:1], inputs.build_fifty_rules())
    yield Feature("contents", inputs.create_text_files, tidy_steps[:1], inputs.BILLS_RULE)
    yield Feature(
        "duplicates", inputs.create_duplicate_files, make_change_steps("trash the duplicates")
    )
    yield Feature(
        "filing",
        lambda bench, size: inputs.create_classification_dataset(bench, size, size // 5)[0],
        make_change_steps("put these into the folders I already have")[:1],
        max_size=20_000,
    )
    yield Feature(
        "rollback",
        create_flat,
        [make_recovery_step("rollback")],
        prepare_home=lambda bench, directory, size: inputs.simulate_crash(
            bench, directory, move_count=size
        ),
    )
    yield Feature(
        "finish",
        create_flat,
        [make_recovery_step("finish"), tidy_steps[-1]],
        prepare_home=lambda bench, directory, size: inputs.simulate_crash(
            bench, directory, move_count=0
        ),
    )
    yield Feature(
        "history",
        lambda bench, size: bench.create_files([f"0/kept{i}.txt" for i in range(20)]),
        [
            make_screen_step("list", ["--history"], "/history\r", "20 moved"),
            make_screen_step("search", ["--history", "kept7"], "/history kept7\r", "kept7.txt"),
            make_screen_step("plan an undo", ["--undo"], UNDO_KEY, "20 moves"),
        ],
        max_size=1000,
        prepare_home=lambda bench, directory, size: inputs.populate_history(
            directory, size + size % 2
        ),
    )
    yield Feature(
        "desk",
        lambda bench, size: bench.create_files(9),
        [
            make_query_step("a sum", "计算 (12 + 8) * 617 / 2", "6170"),
            make_query_step("a new task", "remind me to hand in the essay on Friday", "Added task"),
            make_query_step("the tasks", "list my tasks", "job0"),
            make_query_step("find a note", "search notes for jot0", " jot0"),
            make_query_step("the weather", "weather in Lisbon", "°C"),
        ],
        weather.config,
        max_size=1000,
        prepare_home=lambda bench, directory, size: inputs.populate_tasks_and_notes(bench, size),
    )


def run_benchmarks(bench):
    """Run the features named in the FEATURES environment variable, or all if it is unset."""
    selected_names = os.environ.get("FEATURES", "").split()
    with run_weather_server() as weather:
        for feature in iter_features(weather):
            if feature.name in selected_names or not selected_names:
                measure_feature(bench, feature)


def measure_feature(bench, feature):
    max_size = bench.scale_size(feature.max_size)
    sizes = min(100, max_size // 100), max_size // 10, max_size
    config, timings = bench.write_config(feature.config), {}
    for size in sizes:
        directory = feature.create_directory(bench, max(size, 50))
        for front_end_name, run_steps in (
            ("command line", run_cli_steps),
            ("screen", run_tui_steps),
        ):
            bench.reset_home()
            feature.prepare_home(bench, directory, max(size, 1))
            os.sync()
            step_timings = run_steps(
                bench, [directory, "--config", config, "--lang", "en"], feature.steps
            )
            for step, timing in zip(feature.steps, step_timings, strict=True):
                timings.setdefault((step.label, front_end_name), []).append(timing)
        bench.remove_directory(directory)
    bench.print_row(feature.name, " / ".join(f"{size:,}" for size in sizes))
    for (label, front_end_name), size_timings in sorted(
        timings.items(), key=lambda pair: pair[0][1]
    ):
        _, medium, large = size_timings
        growth = large.seconds / medium.seconds, large.megabytes / medium.megabytes
        result_text = " / ".join(f"{timing.seconds:.2f}" for timing in size_timings)
        result_text += (
            f" s, {large.megabytes:.0f} MB; grows {growth[0]:.1f} and {growth[1]:.1f} times"
        )
        if large.max_input_latency:
            result_text += f"; slowest key {large.max_input_latency * 1000:.0f} ms"
        bench.print_row(
            f"  {front_end_name}: {label}",
            result_text,
            is_target_met=max(growth) <= MAX_GROWTH_RATIO,
        )
