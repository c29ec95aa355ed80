"""Compare `--tidy --yes` with organize and with the minimal Python baseline."""

import json
import os
import sys
from pathlib import Path

from tests.benchmarks.harness import EXTENSIONS
from tui.filesystem.extensions import EXTENSIONS_BY_CATEGORY

CATEGORY_BY_EXTENSION = {
    ext: name for name, exts in EXTENSIONS_BY_CATEGORY.items() for ext in exts if ext in EXTENSIONS
}
TARGET_SPEEDUPS = {1_000: 3, 10_000: 3, 100_000: 10}


def write_organize_configs(bench):
    """Yield two organize configs: one rule with a conditional destination, and one rule per
    category. They are written as JSON, which is valid YAML.
    """
    groups = {
        name: [e for e in CATEGORY_BY_EXTENSION if CATEGORY_BY_EXTENSION[e] == name]
        for name in CATEGORY_BY_EXTENSION.values()
    }
    conditional_expression = "".join(
        f"'{name}' if extension in {exts} else " for name, exts in groups.items()
    )
    single_rule = [
        {"filters": ["extension"], "actions": [{"move": f"{{{conditional_expression}'Other'}}/"}]}
    ]
    category_rules = [
        {"filters": [{"extension": exts}], "actions": [{"move": f"{name}/"}]}
        for name, exts in groups.items()
    ] + [{"actions": [{"move": "Other/"}]}]
    for label, rules in (("one rule", single_rule), ("a rule a category", category_rules)):
        file = bench.create_directory() / "organize.yaml"
        file.write_text(json.dumps({"rules": [rule | {"locations": "."} for rule in rules]}))
        yield label, file


def measure_sort(bench, names, run_command, run_count):
    """Time `run_command(directory)` on a new directory of `names`, and verify that the files were
    sorted.
    """

    def measure_once():
        bench.reset_home()
        directory = bench.create_files(names)
        timing = run_command(directory)
        for name in names[::97]:
            assert os.path.exists(
                f"{directory}/{CATEGORY_BY_EXTENSION.get(name.rpartition('.')[2], 'Other')}/{name}"
            )
        bench.remove_directory(directory)
        return timing

    return bench.measure_median(measure_once, run_count)


def run_benchmarks(bench):
    organize = bench.find_executable("organize")
    table_path = bench.create_directory() / "table.json"
    table_path.write_text(json.dumps(CATEGORY_BY_EXTENSION))
    baseline_command = [sys.executable, Path(__file__).with_name("baseline.py")]
    for file_count, target in TARGET_SPEEDUPS.items():
        names, run_count = (
            bench.generate_filenames(bench.scale_size(file_count)),
            5 if file_count < 100_000 else 3,
        )
        label = f"{len(names):,} files"
        tidy_timing = measure_sort(
            bench, names, lambda directory: bench.time_tidy(directory, "--tidy", "--yes"), run_count
        )
        bench.print_row(
            f"{label}: --tidy --yes", tidy_timing, "200 MB", tidy_timing.megabytes <= 200
        )
        baseline_timing = measure_sort(
            bench,
            names,
            lambda f: bench.time_command(*baseline_command, f, table_path, bench.home / "plan"),
            run_count,
        )
        bench.print_row(f"{label}: the floor", baseline_timing)
        organize_timings = []
        for config_label, config in write_organize_configs(bench) if organize else ():

            def run_organize(directory, config=config):
                return bench.time_command(
                    organize, "run", config, "-W", directory, "-F", "errorsonly"
                )

            organize_timings.append(
                measure_sort(bench, names, run_organize, run_count if file_count < 100_000 else 1)
            )
            bench.print_row(f"{label}: organize, {config_label}", organize_timings[-1])
        if organize_timings:
            ratio = min(timing.seconds for timing in organize_timings) / tidy_timing.seconds
            bench.print_row(
                f"{label}: times organize's speed", f"{ratio:.1f}", target, ratio >= target
            )
