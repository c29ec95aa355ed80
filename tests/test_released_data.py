"""All data stored by release 0.1.0 loads without loss."""

import json
import os
import sqlite3
import time
from contextlib import closing
from hashlib import sha256
from pathlib import Path

import pytest

from tests.support import open_workspace, read_tree, run_cli, write_config, write_tree
from tui.analysis.classification.corrections import load_corrections
from tui.config import locations
from tui.job import Job

FIXTURES = Path(__file__).with_name("release_0_1_0")
ORIGINAL_PATHS = {
    *("report.pdf", "photo.jpg", "周报.txt", "novel.epub", "keep-me.txt"),
    *("Drafts/old.txt", "Drafts/a.txt", "Drafts/b.txt"),
}


def load_sql_dump(directory, name, *statements):
    with (
        closing(
            sqlite3.connect(locations.make_private_directory(directory) / f"{name}.sqlite3")
        ) as db,
        db,
    ):
        db.executescript((FIXTURES / f"{name}.sql").read_text(encoding="utf-8"))
        for statement in statements:
            db.execute(*statement)


@pytest.fixture(params=["in place", "renamed before the upgrade", "restored from a backup"])
def released_directory(request, directory):
    files = json.loads((FIXTURES / "files.json").read_text(encoding="utf-8"))
    for path, (text, mtime_ns) in files.items():
        os.utime(write_tree(directory, {path: text}) / path, ns=(mtime_ns, mtime_ns))
    inode = 1 if request.param == "restored from a backup" else directory.stat().st_ino
    load_sql_dump(
        locations.get_state_directory(),
        "history",
        *((f"UPDATE {name} SET folder = ?", [bytes(directory)]) for name in ("operations", "runs")),
        ("UPDATE folders SET folder = ?, inode = ?", [bytes(directory), str(inode)]),
        ("UPDATE operations SET time = ?", [time.time()]),
    )
    load_sql_dump(locations.get_data_directory(), "desk")
    write_config((FIXTURES / "config.toml").read_text(encoding="utf-8"))
    corrections = {"format": 1, "chosen": ["Documents/report.pdf"], "refused": []}
    corrections_name = f"corrections/{sha256(bytes(directory)).hexdigest()[:24]}.json"
    write_tree(locations.get_state_directory(), {corrections_name: json.dumps(corrections)})
    is_renamed = request.param == "renamed before the upgrade"
    return directory.rename(directory.with_name("Renamed")) if is_renamed else directory


def test_history_trash_and_corrections_are_listed(released_directory):
    operations = run_cli(released_directory, "--history", "--json").json["operations"]
    assert [item["state"] for item in operations] == ["open", "done", "done", "undone", "done"]
    staging = open_workspace(released_directory).staging
    assert [(item.restore_path, item.operation_number) for item in staging.list_trash(Job())] == [
        ("Drafts/old.txt", 4)
    ]
    assert load_corrections(staging.journal.get_history_key()).chosen == ["Documents/report.pdf"]


@pytest.mark.parametrize(("direction", "undo_count"), [("rollback", 2), ("finish", 3)])
def test_recovery_and_undo_restore_every_file(released_directory, direction, undo_count):
    assert run_cli(released_directory, "--recover", direction, "--yes").exit_status == 0
    expected_text = "a.txt\n" if direction == "rollback" else "b.txt\n"
    assert read_tree(released_directory)["Drafts/a.txt"] == expected_text
    for _ in range(undo_count):
        assert run_cli(released_directory, "--undo", "--yes", "--json").json["applied"]
    assert read_tree(released_directory) == {
        path: f"{Path(path).name}\n" for path in ORIGINAL_PATHS
    }


def test_tasks_notes_and_config_are_loaded(released_directory, tmp_path):
    tasks = run_cli("--say", "list my tasks").stdout
    assert "renew passport" in tasks and "2031-05-04" in tasks and "交作业" in tasks
    assert "the spare key is in the blue drawer" in run_cli("--say", "show my notes").stdout
    directory = write_tree(tmp_path / "Other", ["周报2.txt", "keep-this.txt", "b.epub"])
    run_cli(directory, "--tidy", "--yes")
    assert set(read_tree(directory)) == {"工作/周报2.txt", "keep-this.txt", "Ebooks/b.epub"}


def test_unrelated_directory_at_the_recorded_path_has_no_history(released_directory, directory):
    released_directory.rename(directory.with_name("Elsewhere"))
    write_tree(
        directory, {"Drafts/a.txt": "another text", "Documents/report.pdf": "another report"}
    )
    assert run_cli(directory, "--history", "--json").json["operations"] == []
