"""Benchmark filing and grouping of labelled documents among photos, under meaningless names."""

import json
import os
import random
import shutil
from collections import Counter, defaultdict
from pathlib import Path

DRAW_COUNT, UNSORTED_COUNT = 5, 80
# The directory of each label. A file with any other label is an outlier, and must not move.
LAYOUTS = {
    "named for kinds": {
        "receipt": "Receipts",
        "invoice": "Invoices",
        "paper": "Papers",
        "contract": "合同",
    },
    "named otherwise": {
        "receipt": "Shoebox",
        "invoice": "Accountant",
        "paper": "Reading",
        "contract": "Legal",
        "photo": "Holiday",
    },
}


def load_labels(data_directories, photo_directory):
    """Return the kind of each file. A photo has "photo", and a document of no kind has None."""
    labels = dict.fromkeys(sorted(Path(photo_directory).iterdir()), "photo")
    for directory in map(Path, data_directories):
        expected = json.loads((directory / "expected.json").read_text(encoding="utf-8"))
        labels |= {directory / "files" / name: row.get("kind") for name, row in expected.items()}
    return labels


def create_random_tree(root, labels, directory_by_label, seed):
    """Copy two or three examples into each directory, and `UNSORTED_COUNT` other files, with every
    remaining photo, into `root`. Return the source of each file by name.
    """
    generator, sources = random.Random(seed), {}
    remaining_files = generator.sample(list(labels), len(labels))

    def copy_file(source, directory):
        number = 1000 + len(sources) * 97 % 997
        is_image = source.suffix.lower() in (".jpg", ".jpeg", ".png", ".heic", ".heif", ".tiff")
        prefixes = ["IMG_"] if is_image else ["scan", "document ", "dzfp_2411000000"]
        stem = generator.choice(
            [f"{generator.choice(prefixes)}{number}", f"{generator.getrandbits(32):08x}"]
        )
        sources[stem + source.suffix] = source
        directory.mkdir(exist_ok=True)
        shutil.copy2(source, directory / (stem + source.suffix))

    for label, name in directory_by_label.items():
        for file in [f for f in remaining_files if labels[f] == label][: generator.choice((2, 3))]:
            remaining_files.remove(file)
            copy_file(file, root / name)
    for file in sorted(remaining_files, key=lambda f: labels[f] != "photo")[:UNSORTED_COUNT]:
        copy_file(file, root)
    return sources


def measure_filing(bench, labels, predict_moves):
    """`predict_moves(directory, request)` returns the destination of each moved file by name."""
    for layout_name, directory_by_label in LAYOUTS.items():
        moved_counts, wrong_counts, expected_count = [], [], 0
        for seed in range(DRAW_COUNT):
            root = bench.create_directory()
            sources = create_random_tree(root, labels, directory_by_label, seed)
            expected = {
                name: directory_by_label.get(labels[source])
                for name, source in sources.items()
                if os.path.exists(root / name)
            }
            moves = predict_moves(root, "put these into the folders I already have")
            moved_counts.append(len(moves))
            wrong_counts.append(sum(expected[name] != moves[name] for name in moves))
            expected_count += sum(map(bool, expected.values()))
            shutil.rmtree(root)
        bench.print_row(
            f"{DRAW_COUNT} × {UNSORTED_COUNT} mixed files, folders {layout_name}",
            f"{sum(wrong_counts)} wrong {wrong_counts} of {sum(moved_counts)} moved;"
            f" {expected_count} have a folder",
        )


def measure_grouping(bench, labels, predict_moves):
    """Count a file as wrong if its label is not the most frequent one in its group."""
    moved_count, wrong_count, group_names = 0, 0, Counter()
    for seed in range(DRAW_COUNT):
        root = bench.create_directory()
        sources, labels_by_group = create_random_tree(root, labels, {}, seed), defaultdict(Counter)
        for name, group in predict_moves(root, "group by topic").items():
            labels_by_group[group][labels[sources[name]]] += 1
        moved_count += sum(counts.total() for counts in labels_by_group.values())
        wrong_count += sum(c.total() - max(c.values()) for c in labels_by_group.values())
        group_names.update(list(labels_by_group))
        shutil.rmtree(root)
    bench.print_row(
        f"{DRAW_COUNT} × {UNSORTED_COUNT} mixed files, grouped",
        f"{wrong_count} wrong of {moved_count} moved: {', '.join(sorted(group_names))}",
    )
