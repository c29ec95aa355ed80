import json
import os
import signal
import subprocess
import sys
from itertools import islice

import pytest
import watchfiles

from tests.support import open_workspace, read_tree, run_cli, write_config, write_tree
from tui.cli import new_files
from tui.cli.output import CommandOutput
from tui.cli.watch import WatchSession
from tui.filesystem import watcher
from tui.filesystem.lock import lock_directory
from tui.job import Job
from tui.messages import TidyError

RULES_CONFIG = """
rules.old = { older_than = "30d", trash = true }
rules.papers = { extension = "pdf", to = "Papers" }
rules.bills = { extension = "txt", text_contains = "total", to = "Bills" }
"""


def start_watch(directory, rules_config=RULES_CONFIG, auto_approve=True):
    """Start a watch session. Return a function that polls once and returns the sorted paths."""
    workspace = open_workspace(directory, rules_config)
    session = WatchSession(workspace, CommandOutput(), Job(), auto_approve=auto_approve)
    get_listed_directories = watcher._DirectoryPoller(
        workspace.staging.snapshot
    ).get_scanned_directories

    def poll_watch():
        session.process_changes(list(get_listed_directories().values()))
        return sorted(read_tree(directory))

    return poll_watch


@pytest.fixture
def no_debounce(monkeypatch):
    monkeypatch.setattr(new_files, "DEBOUNCE_SECONDS", 0)


def test_applies_only_rules_to_new_files_and_skips_age_rules(directory, no_debounce):
    poll_watch = start_watch(write_tree(directory, ["before.pdf"]))
    write_tree(
        directory, {"new.pdf": "1", "cat.jpg": "2", "unpacked.zip": "3", "before.pdf": "edited"}
    )
    os.utime(directory / "unpacked.zip", (10**9, 10**9))
    assert poll_watch() == ["Papers/new.pdf", "before.pdf", "cat.jpg", "unpacked.zip"]
    assert "--watch" in run_cli(directory, "--history").stdout


def test_reports_new_file_once_without_yes(directory, no_debounce, capsys):
    poll_watch = start_watch(directory, auto_approve=False)
    write_tree(directory, ["a.pdf"])
    assert poll_watch() == poll_watch() == ["a.pdf"]
    assert capsys.readouterr().out.count("Papers/a.pdf") == 1


def test_file_moves_only_after_debounce_interval(directory, monkeypatch):
    clock = [0]
    monkeypatch.setattr(new_files.time, "monotonic", lambda: clock[0])
    poll_watch = start_watch(directory)
    for clock[0] in range(1, 5):
        write_tree(directory, {"a.pdf": "x" * clock[0]})
        assert poll_watch() == ["a.pdf"]
    clock[0] += new_files.DEBOUNCE_SECONDS
    assert poll_watch() == ["Papers/a.pdf"]


def test_download_is_deferred_until_complete(directory, no_debounce):
    poll_watch = start_watch(directory)
    write_tree(directory, {"a.pdf": "", "a.pdf.part": "x", "b.txt": "sub"})
    assert poll_watch() == ["a.pdf", "a.pdf.part", "b.txt"]
    os.replace(directory / "a.pdf.part", directory / "a.pdf")
    write_tree(directory, {"b.txt": "subtotal"})
    assert poll_watch() == ["Bills/b.txt", "Papers/a.pdf"]


@pytest.mark.skipif(sys.platform != "linux", reason="requires Linux writer detection")
def test_file_open_for_writing_is_deferred(directory, no_debounce):
    poll_watch = start_watch(directory)
    with open(directory / "a.pdf", "w"):
        assert poll_watch() == ["a.pdf"]
    assert poll_watch() == ["Papers/a.pdf"]


def test_ignores_files_restored_by_undo_or_manually(directory, no_debounce):
    poll_watch = start_watch(directory)
    write_tree(directory, ["a.pdf", "bb.pdf"])
    poll_watch()
    poll_watch = start_watch(directory)
    os.rename(directory / "Papers/a.pdf", directory / "renamed.pdf")
    assert poll_watch() == ["Papers/bb.pdf", "renamed.pdf"]
    run_cli(directory, "--undo", "--yes")
    assert poll_watch() == poll_watch() == ["bb.pdf", "renamed.pdf"]


def test_a_second_download_of_the_same_file_is_new(directory, no_debounce):
    poll_watch = start_watch(directory)
    for _ in range(2):
        write_tree(directory, ["a.pdf"])
        os.utime(directory / "a.pdf", (10**9, 10**9))
        files = poll_watch()
    assert files == ["Papers/a (2).pdf", "Papers/a.pdf"]


def test_external_destination_is_rescanned_for_each_batch(directory, home, no_debounce):
    poll_watch = start_watch(directory, 'rules.all = { extension = "pdf", to = "~/Papers" }')
    for content in "12":
        write_tree(directory, {"a.pdf": content})
        assert poll_watch() == []
    assert read_tree(home / "Papers") == {"a.pdf": "1", "a (2).pdf": "2"}


def test_files_moved_by_watch_are_not_new(directory, no_debounce):
    poll_watch = start_watch(
        directory, 'rules.all = { subfolders = true, to = "A", rename = "x {stem}" }'
    )
    write_tree(directory, ["new/deep/a.pdf"])
    assert poll_watch() == poll_watch() == ["A/x a.pdf", "new/deep/"]


def test_batch_is_deferred_while_directory_is_locked(directory, no_debounce):
    poll_watch = start_watch(directory)
    write_tree(directory, ["a.pdf"])
    with lock_directory(str(directory)):
        assert poll_watch() == ["a.pdf"]
    assert poll_watch() == ["Papers/a.pdf"]


RECURSIVE_RULE = 'rules.all = { extension = "pdf", subfolders = true, to = "Papers" }'


@pytest.mark.parametrize("relative_path", [".", "Inbox"])
@pytest.mark.parametrize("leaves_mount_point", [True, False])
def test_existing_files_are_not_new_after_remount(
    directory, tmp_path, no_debounce, relative_path, leaves_mount_point
):
    poll_watch = start_watch(
        write_tree(directory, ["Inbox/a.pdf", "Inbox/deep/b.pdf"]), RECURSIVE_RULE
    )
    mount_point, detached_path = directory / relative_path, tmp_path / "detached"
    mount_point.rename(detached_path)
    if leaves_mount_point:
        mount_point.mkdir()
    poll_watch()
    next(detached_path.rglob("a.pdf")).write_text("edited while unmounted")
    detached_path.replace(mount_point)
    write_tree(directory, ["Inbox/new.pdf"])
    assert poll_watch() == poll_watch() == ["Inbox/a.pdf", "Inbox/deep/b.pdf", "Papers/new.pdf"]


def test_existing_files_are_not_new_after_failed_listing(directory, no_debounce, monkeypatch):
    def raise_permission_error(*arguments):
        raise PermissionError

    poll_watch = start_watch(write_tree(directory, ["a.pdf"]))
    with monkeypatch.context() as patch:
        patch.setattr(
            "tui.filesystem.scanner.LocalFileSystem.scan_directory", raise_permission_error
        )
        poll_watch()
    assert poll_watch() == ["a.pdf"]


def test_files_on_disk_mounted_after_start_are_not_new(directory, tmp_path, no_debounce):
    disk = write_tree(tmp_path / "disk", ["a.pdf", "deep/b.pdf"])
    poll_watch = start_watch(directory, RECURSIVE_RULE)
    disk.replace(directory)
    assert poll_watch() == ["a.pdf", "deep/b.pdf"]


def test_file_reusing_name_of_removed_file_is_new(directory, no_debounce):
    poll_watch = start_watch(write_tree(directory, ["a.pdf"]))
    (directory / "a.pdf").unlink()
    poll_watch()
    write_tree(directory, {"a.pdf": "another download"})
    assert poll_watch() == ["Papers/a.pdf"]


def test_watch_fails_after_the_absence_timeout(directory, monkeypatch):
    monkeypatch.setattr("tui.cli.watch.ABSENCE_TIMEOUT_SECONDS", 0)
    poll_watch = start_watch(directory)
    directory.rmdir()
    with pytest.raises(TidyError, match="Downloads"):
        poll_watch()


def test_watch_requires_a_rule(directory):
    assert run_cli(directory, "--watch").exit_status == 2


@pytest.mark.parametrize("has_os_watches", [True, False])
def test_watcher_detects_changes_in_listed_directories(directory, monkeypatch, has_os_watches):
    def raise_watch_limit_error(*paths, **options):
        raise OSError("OS file watch limit reached")

    monkeypatch.setattr(watcher, "TICK_SECONDS", 0.05)
    if not has_os_watches:
        monkeypatch.setattr(watchfiles, "watch", raise_watch_limit_error)
    write_tree(directory, ["listed/a", "unlisted/a"])
    for path in ("listed", "unlisted", "."):
        os.utime(directory / path, (10**9, 10**9))
    snapshot = open_workspace(directory).staging.snapshot
    snapshot.get_children(snapshot.get_child(snapshot.root, "listed"))
    change_batches = watcher.watch_directories(snapshot, Job())
    assert next(change_batches) == []
    write_tree(directory, ["listed/a" if has_os_watches else "listed/b", "unlisted/b"])
    assert [entry.path for entry in next(filter(None, islice(change_batches, 100)))] == ["listed"]


def test_watch_process_applies_batch_and_exits_on_sigterm(directory):
    write_config(RULES_CONFIG)
    command = [sys.executable, "-m", "tui", directory, "--watch", "--yes", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            assert b"never trashes by age: old" in process.stderr.readline()
            write_tree(directory, ["a.pdf"])
            batch = json.loads(process.stdout.readline())
        finally:
            process.send_signal(signal.SIGTERM)
    assert batch["applied"] and process.returncode == 0
    assert list(read_tree(directory)) == ["Papers/a.pdf"]
