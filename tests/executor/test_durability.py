"""Name reservations on file systems without a no-replace rename, and full flushes on macOS."""

import errno
import fcntl
import os
import sys

import pytest

from tests.executor.fault_injection import disable_no_replace_rename
from tests.executor.test_round_trip import SimulatedCrash, raise_crash
from tests.plan_helpers import get_failures, stage_changes
from tests.support import apply_plan, open_workspace, read_tree, write_tree
from tui.executor import durability


def make_failing_function(error_number):
    def raise_error(*_):
        raise OSError(error_number, os.strerror(error_number))

    return raise_error


@pytest.fixture
def exfat_workspace(directory, monkeypatch):
    disable_no_replace_rename(monkeypatch)
    monkeypatch.setattr(os, "link", make_failing_function(errno.EPERM))
    return open_workspace(write_tree(directory, ["a", "Box/in"]))


def test_target_name_is_reserved_during_rename(directory, exfat_workspace, monkeypatch):
    def create_then_rename(source, target, rename=os.rename):
        with pytest.raises(FileExistsError):
            open(target, "x").close()
        rename(source, target)

    stage_changes(exfat_workspace, {"a": "b", "Box": "Bag"})
    monkeypatch.setattr(os, "rename", create_then_rename)
    assert not apply_plan(exfat_workspace).failures
    assert read_tree(directory) == {"b": "a", "Bag/in": "Box/in"}


def test_a_failed_rename_leaves_no_reservation(directory, exfat_workspace, monkeypatch):
    stage_changes(exfat_workspace, {"a": "b", "Box": "Bag"})
    monkeypatch.setattr(os, "rename", make_failing_function(errno.EIO))
    assert set(get_failures(apply_plan(exfat_workspace))) == {"a", "Box"}
    assert set(read_tree(directory)) == {"a", "Box/in"}


@pytest.mark.parametrize(
    ("source", "direction", "expected_paths"),
    [
        ("a", "finish", {"new", "Box/in"}),
        ("Box", "finish", {"a", "new/in"}),
        ("a", "rollback", {"a", "Box/in"}),
        ("Box", "rollback", {"a", "Box/in"}),
    ],
)
def test_recovery_removes_a_reservation(
    directory, exfat_workspace, monkeypatch, source, direction, expected_paths
):
    stage_changes(exfat_workspace, {source: "new"})
    with monkeypatch.context() as patch, pytest.raises(SimulatedCrash):
        patch.setattr(os, "rename", raise_crash)
        apply_plan(exfat_workspace)
    assert (directory / "new").exists()
    exfat_workspace.staging.stage_recovery(direction)
    apply_plan(exfat_workspace)
    assert set(read_tree(directory)) == expected_paths


@pytest.mark.parametrize("is_supported", [True, False])
def test_macos_uses_fullfsync_and_falls_back_to_fsync(monkeypatch, is_supported):
    def record_command(_, command):
        if not is_supported:
            raise OSError(errno.ENOTSUP, "")
        calls.append(command)

    calls = []
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "darwin")
        patch.setattr(fcntl, "F_FULLFSYNC", 51, raising=False)
        patch.setattr(fcntl, "fcntl", record_command)
        patch.setattr(os, "fsync", lambda _: calls.append("fsync"))
        durability.flush_to_disk(0)
    assert calls == [51 if is_supported else "fsync"]


def test_rename_that_succeeds_with_an_error_is_recorded(directory, exfat_workspace, monkeypatch):
    def rename_then_fail(source, target, rename=os.rename):
        rename(source, target)
        raise OSError(errno.EIO, "")

    stage_changes(exfat_workspace, {"a": "b", "Box": "Bag"})
    monkeypatch.setattr(os, "rename", rename_then_fail)
    assert apply_plan(exfat_workspace).counts.moved == 2
    assert read_tree(directory) == {"b": "a", "Bag/in": "Box/in"}


def test_recovery_removes_a_reservation_after_a_failed_step(
    directory, exfat_workspace, monkeypatch
):
    write_tree(directory, ["b"])
    stage_changes(exfat_workspace, {"a": "x", "b": "y"})
    write_tree(directory, {"a": "edited"})
    with monkeypatch.context() as patch, pytest.raises(SimulatedCrash):
        patch.setattr(os, "rename", raise_crash)
        apply_plan(exfat_workspace)
    exfat_workspace.staging.stage_recovery("finish")
    apply_plan(exfat_workspace)
    assert read_tree(directory) == {"x": "edited", "y": "b", "Box/in": "Box/in"}
