"""The journal database, the directory lock, and the no-replace rename."""

import errno
import fcntl
import os
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing

import pytest

from tests.executor.fault_injection import disable_no_replace_rename
from tests.plan_helpers import apply_changes, apply_undo, stage_changes
from tests.support import apply_plan, open_workspace, read_tree, run_cli, write_tree
from tui.executor.rename import rename_no_replace
from tui.filesystem.lock import is_locked, lock_directory
from tui.filesystem.scanner import get_on_disk_path_spelling
from tui.history.journal import Journal
from tui.history.path_tracker import PathTracker
from tui.messages import BusyError, TidyError
from tui.plan.change import Action
from tui.plan.schedule import Step


def make_sql_executor(statement):
    def execute_statement(database_path):
        with closing(sqlite3.connect(database_path)) as connection, connection:
            connection.execute(statement)

    return execute_statement


@pytest.mark.parametrize(
    ("corrupt_database", "expected_error"),
    [
        (make_sql_executor("PRAGMA user_version = 99"), "newer tidy-tui"),
        (lambda database_path: database_path.write_bytes(b"not a database" * 99), "is damaged"),
        (lambda database_path: os.truncate(database_path, 5000), "is damaged"),
        (make_sql_executor("DROP TABLE runs"), "is damaged"),
        (make_sql_executor("UPDATE steps SET steps = '[[1]]'"), "is damaged"),
        (make_sql_executor("UPDATE operations SET counts = '{'"), "is damaged"),
    ],
)
def test_newer_or_corrupt_database_is_not_modified(directory, corrupt_database, expected_error):
    apply_changes(open_workspace(write_tree(directory, ["a"])), {"a": "b"})
    database_path = Journal(str(directory)).database_path
    corrupt_database(database_path)
    original_bytes = database_path.read_bytes()
    result = run_cli(directory, "--undo", "--yes")
    assert result.exit_status == 1 and expected_error in result.stderr
    assert database_path.read_bytes() == original_bytes and read_tree(directory) == {"b": "a"}


def test_database_is_private_and_does_not_use_wal(directory):
    apply_changes(open_workspace(write_tree(directory, ["a"])), {"a": "b"})
    database_path = Journal(str(directory)).database_path
    assert not (database_path.stat().st_mode | database_path.parent.stat().st_mode) & 0o077
    with closing(sqlite3.connect(database_path)) as connection:
        assert connection.execute("PRAGMA journal_mode").fetchone() == ("delete",)


def test_nothing_moves_if_the_journal_cannot_be_written(directory, home):
    workspace = open_workspace(write_tree(directory, ["a"]))
    write_tree(home, [".local"])
    stage_changes(workspace, {"a": "b"})
    with pytest.raises(TidyError, match="Cannot use"):
        apply_plan(workspace)
    assert read_tree(directory) == {"a": "a"}


@pytest.mark.parametrize("equivalent_path", ["alias", "Downloads/", "./Downloads/../Downloads"])
def test_equivalent_paths_share_history_and_lock(directory, monkeypatch, equivalent_path):
    monkeypatch.chdir(directory.parent)
    os.symlink(directory, "alias")
    apply_changes(open_workspace(write_tree(directory, ["a"])), {"a": "b"})
    with lock_directory(str(directory)):
        assert run_cli(equivalent_path, "--undo").exit_status == 0
        assert run_cli(equivalent_path, "--undo", "--yes").exit_status == 3
    apply_undo(open_workspace(equivalent_path))
    assert read_tree(directory) == {"a": "a"}


def test_bind_mount_path_shares_history(directory, tmp_path):
    apply_changes(open_workspace(write_tree(directory, ["a"])), {"a": "b"})
    (tmp_path / "bound").symlink_to(directory)  # an unresolved symlink simulates a bind mount
    assert len(Journal(str(tmp_path / "bound")).list_operations()) == 1
    assert not Journal(str(tmp_path)).list_operations()


def test_path_is_normalized_to_on_disk_case(directory, monkeypatch):
    monkeypatch.setattr(os.path, "lexists", lambda _: True)
    assert get_on_disk_path_spelling(str(directory.with_name("DOWNLOADS"))) == str(directory)


def test_lock_probe_does_not_fail_apply(directory):
    with lock_directory(str(directory), is_probe=True):
        assert not is_locked(str(directory))
    probe_descriptor = os.open(directory, os.O_RDONLY)
    fcntl.flock(probe_descriptor, fcntl.LOCK_SH)
    threading.Timer(0.02, os.close, [probe_descriptor]).start()
    apply_changes(open_workspace(write_tree(directory, ["a"])), {"a": "b"})


def test_falls_back_to_lock_file_if_directory_lock_is_unsupported(directory, monkeypatch):
    original_flock = fcntl.flock

    def simulate_nfs_flock(descriptor, lock_operation):
        if lock_operation & fcntl.LOCK_EX and os.path.isdir(descriptor):
            raise OSError(errno.EBADF, "")
        original_flock(descriptor, lock_operation)

    monkeypatch.setattr(fcntl, "flock", simulate_nfs_flock)
    with lock_directory(str(directory)):
        assert is_locked(str(directory))
        with pytest.raises(BusyError), lock_directory(str(directory)):
            pass
    assert not is_locked(str(directory)) and not os.listdir(directory)


@pytest.mark.parametrize("strategy", ["flag", "link", "look"])
@pytest.mark.parametrize(("source", "target"), [("a", "b"), ("a", "dangling"), ("d", "empty")])
def test_no_rename_strategy_overwrites_target(directory, monkeypatch, strategy, source, target):
    def raise_link_unsupported(*_):
        raise OSError(errno.EPERM, "")

    if strategy != "flag":
        disable_no_replace_rename(monkeypatch)
    if strategy == "look":
        monkeypatch.setattr(os, "link", raise_link_unsupported)
    (write_tree(directory, ["a", "b", "d/x", "empty/"]) / "dangling").symlink_to("nowhere")
    original_tree = read_tree(directory)
    with pytest.raises(FileExistsError):
        rename_no_replace(bytes(directory / source), bytes(directory / target))
    assert read_tree(directory) == original_tree
    rename_no_replace(bytes(directory / source), bytes(directory / "free"))
    assert (directory / "free").exists() and not (directory / source).exists()


def test_spurious_nfs_unlink_error_does_not_lose_file(directory, monkeypatch):
    def unlink_then_raise(path, unlink=os.unlink):
        unlink(path)
        raise FileNotFoundError

    disable_no_replace_rename(monkeypatch)
    monkeypatch.setattr(os, "unlink", unlink_then_raise)
    rename_no_replace(bytes(write_tree(directory, ["a"]) / "a"), bytes(directory / "b"))
    assert read_tree(directory) == {"b": "a"}


@pytest.mark.parametrize("external_root", ["D:/photos", "//server/share/photos"])
def test_tracker_handles_windows_paths(monkeypatch, external_root):
    import ntpath

    with monkeypatch.context() as patch:
        patch.setattr(os, "path", ntpath)
        tracker = PathTracker()
        [tracked] = tracker.replay_steps([Step(Action.MOVE, "a", f"{external_root}/a")])
    assert (tracked.initial_path, tracked.path) == ("a", f"{external_root}/a")


def test_core_imports_without_fcntl():
    code = "import sys; sys.modules['fcntl'] = None; import tui.workspace, tui.executor.purge"
    subprocess.run([sys.executable, "-c", code], check=True)
