"""Benchmark the accuracy, time and token cost of classification and grouping.

Accuracy is measured on the datasets in TIDY_DATA and on copies of the directories in TIDY_TREES.
TIDY_DOCUMENTS lists directories of labelled documents, to mix with the photos in TIDY_PHOTOS.
"""

import json
import os
import shutil
import tarfile
import zlib
from collections import Counter, defaultdict
from pathlib import Path

from tests.benchmarks import mixed_documents
from tests.benchmarks.harness import TIDY_COMMAND
from tests.benchmarks.inputs import create_classification_dataset
from tests.fake_model import FakeModel, make_error_response, make_tool_calls
from tests.tools.semantic.corpus import build_batch_responder, parse_batch_items
from tui.llm.token_count import estimate_tokens

REQUEST = "put these into the folders I already have"


def run_benchmarks(bench):
    if data := os.environ.get("TIDY_DATA"):
        for archive in sorted(Path(data, "filing").glob("*.tar.xz")):
            source = bench.create_directory()
            with tarfile.open(archive) as tar:
                tar.extractall(source, filter="data")
            (tree,) = source.iterdir()
            measure_accuracy(bench, tree)
    else:
        bench.print_row("accuracy", "TIDY_DATA is not set, so not measured")
    for tree in filter(None, os.environ.get("TIDY_TREES", "").split(os.pathsep)):
        measure_accuracy(bench, Path(tree))
    if documents := os.environ.get("TIDY_DOCUMENTS"):
        measure_mixed_documents(bench, documents.split(os.pathsep), os.environ["TIDY_PHOTOS"])
    for example_count, unsorted_count, max_seconds in (
        (2000, 400, 5),
        (20_000, 4000, None),
        (50_000, 400, None),
    ):
        measure_speed(
            bench, bench.scale_size(example_count), bench.scale_size(unsorted_count), max_seconds
        )
    measure_tokens(bench)


def parse_moves(output):
    changes = json.loads(output)["changes"]
    return {c["from"]: os.path.dirname(c["to"]) for c in changes if c["action"] == "move"}


def measure_mixed_documents(bench, data_directories, photo_directory):
    def predict_moves(directory, request):
        return parse_moves(bench.time_tidy(directory, "--say", request, "--json").output)

    labels = mixed_documents.load_labels(data_directories, photo_directory)
    mixed_documents.measure_filing(bench, labels, predict_moves)
    mixed_documents.measure_grouping(bench, labels, predict_moves)


def measure_accuracy(bench, tree):
    """Hold out a fifth of each directory in `tree` that has at least 10 files. Files in smaller
    directories are the outliers.
    """
    files_by_directory = defaultdict(list)
    for file in sorted(path for path in tree.glob("*/**/*") if path.is_file()):
        files_by_directory[file.parent.relative_to(tree).as_posix()].append(file)
    small_directory_files = [
        file for files in files_by_directory.values() if len(files) < 10 for file in files
    ]
    for examples_per_directory, outliers in (
        (None, []),
        (None, small_directory_files),
        (5, []),
        (5, small_directory_files),
    ):
        directory, expected_directories = bench.create_directory(), {}
        for name, files in files_by_directory.items():
            held_out_files = [file for file in files if zlib.crc32(file.stem.encode()) % 5 == 0]
            if len(files) >= 10:
                (directory / name).mkdir(parents=True, exist_ok=True)
                for file in [file for file in files if file not in held_out_files][
                    :examples_per_directory
                ]:
                    shutil.copy(file, directory / name)
                expected_directories |= {file.name: name for file in held_out_files}
                for file in held_out_files:
                    shutil.copy(file, directory)
        outliers_by_name = {
            file.name: file for file in outliers if file.name not in expected_directories
        }
        for file in outliers_by_name.values():
            shutil.copy(file, directory)
        destinations = parse_moves(bench.time_tidy(directory, "--say", REQUEST, "--json").output)
        correct_flags = [
            destinations[name] == directory_name
            for name, directory_name in expected_directories.items()
            if name in destinations
        ]
        precision, coverage = (
            sum(correct_flags) / max(len(correct_flags), 1),
            len(correct_flags) / len(expected_directories),
        )
        label = (
            f"{tree.name}, {examples_per_directory or 'all'} examples a folder"
            + ", with strangers" * bool(outliers_by_name)
        )
        result_text = f"precision {precision:.1%} ({sum(correct_flags)}/{len(correct_flags)}), "
        result_text += f"coverage {coverage:.1%} of {len(expected_directories)}"
        if outliers_by_name:
            bench.print_row(
                label,
                f"{result_text}, {len(outliers_by_name.keys() & destinations)}"
                f" of {len(outliers_by_name)} outliers moved",
            )
        elif examples_per_directory:
            bench.print_row(label, result_text)
        else:
            bench.print_row(label, result_text, "95% at 70%", precision >= 0.95 and coverage >= 0.7)
        bench.remove_directory(directory)


def measure_speed(bench, example_count, unsorted_count, max_seconds):
    directory, expected_directories = create_classification_dataset(
        bench, example_count, unsorted_count
    )
    bench.reset_home()
    first, second = (bench.time_tidy(directory, "--say", REQUEST, "--json") for _ in range(2))
    label = f"learn from {example_count:,} texts and file {unsorted_count:,}"
    bench.print_row(
        label, first, *((f"{max_seconds} s", first.seconds < max_seconds) if max_seconds else ())
    )
    bench.print_row("  a second run", second, "less", second.seconds < first.seconds)
    destinations = parse_moves(first.output)
    bench.print_row(
        "  filed rightly",
        f"{sum(expected_directories[n] == name for n, name in destinations.items()):,}"
        f" of {len(destinations):,} moved",
    )
    bench.remove_directory(directory)


def measure_tokens(bench):
    """Report the estimated token count of all grouping requests and responses."""
    names = bench.generate_filenames(1000)
    directory = bench.create_files(names)
    directory_names = sorted({name.split("_")[0].title() for name in names})
    for inject_faults in (False, True):
        totals, seen_items = Counter(), set()

        def choose_directory(item, inject_faults=inject_faults, seen_items=seen_items):
            fault = inject_faults and item not in seen_items and zlib.crc32(item.encode()) % 20
            seen_items.add(item)
            return {1: None, 2: "Invented"}.get(fault, item.split("_")[0].title())

        def build_response(
            request, inject_faults=inject_faults, totals=totals, choose_directory=choose_directory
        ):
            if "tools" in request:
                has_tool_result = any(message["role"] == "tool" for message in request["messages"])
                return (
                    "Staged."
                    if has_tool_result
                    else make_tool_calls("group_files", limit=len(directory_names))
                )
            requested_items = parse_batch_items(request)
            totals["tokens"] += sum(estimate_tokens(m["content"]) for m in request["messages"])
            if inject_faults and names[0] in requested_items.values():
                totals["lost"] = len(requested_items)
                return make_error_response(400, "broken")
            response_text = (
                build_batch_responder(choose_directory)(request)
                if requested_items
                else "\n".join(directory_names)
            )
            totals["tokens"] += estimate_tokens(response_text)
            return response_text

        with FakeModel(fallback=build_response) as model:
            config = bench.write_config(model.build_config())
            timing = bench.time_command(
                *TIDY_COMMAND, directory, "--config", config, "--say", "group by topic", "--json"
            )
        correct_count = sum(
            name.split("_")[0].title() == directory_name
            for name, directory_name in parse_moves(timing.output).items()
        )
        tokens_per_file = totals["tokens"] / len(names)
        bench.print_row(
            "group 1,000 names" + ", with dropped ids, inventions and a failure" * inject_faults,
            f"{tokens_per_file:.1f} tokens a file, {correct_count} placed,"
            f" {totals['lost']} in the failed batch",
            "30",
            tokens_per_file <= 30 and correct_count == len(names) - totals["lost"],
        )
