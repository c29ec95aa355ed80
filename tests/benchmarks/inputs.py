"""Generate benchmark directories, configs and stores of a given size."""

import os
import sys

from tests.plan_helpers import apply_changes
from tests.support import open_workspace, write_tree
from tui.config.save import format_rule_toml
from tui.productivity.notes import NoteStore
from tui.productivity.tasks import TaskStore

WORDS = "the total of this order is due within thirty days and covers parts labour and tax".split()
BILLS_RULE = format_rule_toml("bills", {"text_contains": "invoice", "to": "Bills"})

# Runs the real CLI and sends SIGKILL after argv[1] renames, or before the journal records the end.
_CRASH_SCRIPT = """
import os, signal, sys
from tui.cli.main import main
from tui.executor import step_runner
from tui.history import journal
def die(*_, **__): os.kill(os.getpid(), signal.SIGKILL)
left, rename = int(sys.argv[1]), step_runner.rename_no_replace
def counted(*paths):
    global left
    if not left: die()
    left -= 1
    rename(*paths)
step_runner.rename_no_replace, journal.Journal.end_operation = counted, die
main(sys.argv[2:])
"""


def create_flat_directory(bench, size):
    return bench.create_files(size)


def create_chinese_files(bench, size):
    return bench.create_files(bench.generate_filenames(size, "zh"))


def create_nested_files(bench, size):
    random_index = bench.random.randrange
    return bench.create_files(
        [
            f"a{random_index(10)}/b{random_index(10)}/c{random_index(size // 1000 + 1)}/{name}"
            for name in bench.generate_filenames(size)
        ]
    )


def make_directory_factory(make_path):
    """Return a factory for a directory that contains `make_path(i)` for each index."""
    return lambda bench, size: bench.create_files([make_path(i) for i in range(size)])


def create_empty_directories(bench, size):
    return write_tree(bench.create_directory(), {f"d{i // 50}/e{i}/": None for i in range(size)})


def create_text_files(bench, size):
    """Create `size` text files of 5 KB. One in five ends with the word that BILLS_RULE matches."""
    text = " ".join(bench.random.choices(WORDS, k=1000))
    return write_tree(
        bench.create_directory(),
        {f"note{i}.txt": text + " invoice" * (i % 5 == 0) for i in range(size)},
    )


def create_duplicate_files(bench, size):
    """Create small files with few distinct sizes, so that all must be read. One in ten is a
    duplicate.
    """
    random, files = bench.random, {}
    for i in range(size):
        content = files[f"file{i - 1}.dat"] if i % 10 == 9 else random.randbytes(1000 + i % 500)
        files[f"file{i}.dat"] = content
    return write_tree(bench.create_directory(), files)


def create_classification_dataset(bench, example_count, unsorted_count):
    """Create 500-word texts from a Zipf vocabulary; one word in ten is specific to the text's
    subdirectory.

    Return the directory and the expected subdirectory of each filename.
    """
    rng = bench.random
    vocabulary = [
        "".join(rng.choices("etaoinshrdlcum", k=rng.randint(2, 9))) for _ in range(30_000)
    ]
    corpus = rng.choices(
        vocabulary, [1 / rank for rank in range(1, len(vocabulary) + 1)], k=500_000
    )
    subjects = [rng.sample(vocabulary, 60) for _ in range(min(40, example_count // 10))]
    files, expected_directories = {}, {}
    for index in range(example_count + unsorted_count):
        offset, subject = rng.randrange(len(corpus) - 450), index % len(subjects)
        body = corpus[offset : offset + 450] + rng.choices(subjects[subject], k=50)
        rng.shuffle(body)
        name, expected_directory = f"{rng.choice(vocabulary)}-{index}.txt", f"Subject {subject}"
        files[f"{expected_directory}/{name}" if index < example_count else name] = " ".join(body)
        expected_directories[name] = expected_directory
    return write_tree(bench.create_directory(), files), expected_directories


def build_fifty_rules():
    """Return five rules of each of ten kinds. Most match few files, so most files are tested
    against all 50.
    """
    rule_factories = [
        lambda i: {"extension": [f"x{i}", f"y{i}"]},
        lambda i: {"starts_with": [f"client{i}", f"周报{i}"]},
        lambda i: {"name_contains": [f"_{i}00", f"合同{i}"]},
        lambda i: {"glob": f"*_final_{i}?.*"},
        lambda i: {"regex": rf"^scan_\w+_{i}\d\."},
        lambda i: {"category": "Videos", "larger_than": f"{i}MB"},
        lambda i: {"older_than": f"{i}d"},
        lambda i: {"extension": "pdf", "name_contains": f"invoice_{i}", "unless": {"glob": "d*"}},
        lambda i: {"ends_with": f"{i}99"},
        lambda i: {"category": "Images", "starts_with": f"trip_photo_{i}"},
    ]
    return "\n".join(
        format_rule_toml(f"r{i}", rule_factories[i % 10](i) | {"to": f"Folder {i}"})
        for i in range(50)
    )


def simulate_crash(bench, directory, move_count):
    """Run `--tidy` on `directory` and kill it after `move_count` moves."""
    arguments = ["-c", _CRASH_SCRIPT, move_count, directory, "--offline", "--tidy", "--yes"]
    bench.time_command(sys.executable, *arguments, expected_statuses=(-9,))
    os.sync()


def populate_history(directory, operation_count):
    """Record `operation_count` operations that move the 20 files between 0/ and 1/."""
    names, workspace = os.listdir(directory / "0"), open_workspace(directory)
    for index in range(operation_count):
        apply_changes(workspace, {f"{index % 2}/{name}": f"{1 - index % 2}/" for name in names})


def populate_tasks_and_notes(bench, size):
    for index in range(size):
        TaskStore().add(f"{bench.random.choice(WORDS)} job{index}")
        NoteStore().save(" ".join([*bench.random.choices(WORDS, k=12), f"jot{index}"]))
