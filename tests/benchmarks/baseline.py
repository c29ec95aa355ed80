"""Baseline: the minimal safe sort by type in Python (list, stat, fsync a plan, rename)."""

import json
import os
import sys

directory, table_path, journal_path = sys.argv[1:]
with open(table_path) as file:
    category_by_extension = json.load(file)
os.chdir(directory)
plan = [
    (
        item.name,
        f"{category_by_extension.get(item.name.rpartition('.')[2], 'Other')}/{item.name}",
        item.stat().st_ino,
    )
    for item in os.scandir()
]
with open(journal_path, "w") as file:
    file.write(json.dumps(plan))
    file.flush()
    os.fsync(file.fileno())
for name in {target.partition("/")[0] for _, target, _ in plan}:
    os.mkdir(name)
for source, target, _ in plan:
    os.rename(source, target)
