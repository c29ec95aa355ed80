"""Compare --find among indexed files with ripgrep."""

import json
import os
import string
import time
from itertools import accumulate

PHRASE = "insurance policy"
MAX_RATIO = 4


def run_benchmarks(bench):
    """Use notes of 5 KB or more in 100 directories, with Zipf-distributed words. One note in 100
    has the phrase.
    """
    directory, random, file_count = bench.create_directory(), bench.random, bench.scale_size(20_000)
    words = [
        "".join(random.choices(string.ascii_lowercase, k=random.randint(4, 10)))
        for _ in range(30_000)
    ]
    weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))
    paths = [directory / f"folder{i * 100 // file_count}/note{i}.txt" for i in range(file_count)]
    for index, path in enumerate(paths):
        path.parent.mkdir(exist_ok=True)
        lines = [" ".join(random.choices(words, cum_weights=weights, k=12)) for _ in range(60)]
        path.write_text("\n".join([*lines, PHRASE if index % 100 == 0 else "the end"]))
    os.sync()
    time.sleep(2)  # until then, the directories' timestamps are too recent to be trusted
    expected_count = len(paths[::100])
    unmatched_paths = paths[1::100]

    def time_search():
        timing = bench.time_tidy(directory, "--find", PHRASE, "--json")
        assert len(json.loads(timing.output)["matches"]) == expected_count
        return timing

    def time_search_after_edit():
        nonlocal expected_count
        unmatched_paths.pop().write_text(PHRASE)
        expected_count += 1
        return time_search()

    bench.print_row(f"--find, indexing {file_count:,} notes", time_search())
    timings = {
        "indexed": bench.measure_median(time_search),
        "after an edit": bench.measure_median(time_search_after_edit),
    }
    for label, timing in timings.items():
        bench.print_row(f"  {label}", timing)
    if ripgrep := bench.find_executable("rg"):
        reference_timing = bench.measure_median(
            lambda: bench.time_command(ripgrep, "-il", PHRASE, directory)
        )
        assert len(reference_timing.output.splitlines()) == expected_count
        bench.print_row("  ripgrep", reference_timing)
        for label, timing in timings.items():
            ratio = timing.seconds / reference_timing.seconds
            bench.print_row(
                f"  time against ripgrep, {label}",
                f"{ratio:.2f}×",
                f"{MAX_RATIO}× at most",
                ratio <= MAX_RATIO,
            )
    unmatched_paths.pop().unlink()
    bench.print_row("  after a deletion, which rewrites the cache", time_search())
    bench.remove_directory(directory)
