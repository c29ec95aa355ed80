"""Undo restores the metadata that a removed directory or another file system lost."""

import os
import stat

import pytest

from tests.executor.fault_injection import raise_io_error
from tests.plan_helpers import apply_changes, apply_undo
from tests.support import apply_plan, open_workspace, write_tree
from tui.executor import apply, verified_copy
from tui.messages import TidyError

MTIME_NS = 1_234_567_890_123_456_789


def set_attributes(path, mode):
    try:
        os.setxattr(path, "user.tag", b"red")
    except OSError, AttributeError:
        pytest.skip("the file system has no extended attributes")
    if os.geteuid() == 0:
        os.chown(path, 1234, 5678)
    path.chmod(mode)
    os.utime(path, ns=(MTIME_NS, MTIME_NS))
    return get_attributes(path)


def get_attributes(path):
    stat_result = path.lstat()
    xattrs = {name: os.getxattr(path, name) for name in os.listxattr(path)}
    return (
        stat_result.st_mode,
        stat_result.st_uid,
        stat_result.st_gid,
        stat_result.st_mtime_ns,
        xattrs,
    )


@pytest.fixture
def workspace(directory, nas, monkeypatch):
    monkeypatch.setattr(os.path, "ismount", {"/", str(nas)}.__contains__)
    return open_workspace(
        write_tree(directory, ["pay.pdf", "Box/in/a"]), f'[places]\nfar = "{nas}"'
    )


@pytest.fixture
def fat_disk(monkeypatch):
    def copy_attributes_as_fat(source, copy_path, stat_result):
        os.chmod(copy_path, 0o777)
        os.utime(copy_path, (stat_result.st_atime, stat_result.st_mtime // 2 * 2))

    monkeypatch.setattr(verified_copy, "_copy_attributes", copy_attributes_as_fat)


def test_undo_restores_a_removed_directory_after_each_redo(directory, workspace):
    expected = [set_attributes(directory / path, 0o2750) for path in ("Box/in", "Box")]
    apply_changes(workspace, {"Box/in/a": "a", "Box/in": "rmdir", "Box": "rmdir"})
    for number in (1, 2, 1):
        apply_undo(workspace, number)
    assert [get_attributes(directory / path) for path in ("Box/in", "Box")] == expected


def test_undo_restores_attributes_unsupported_by_fat(directory, workspace, fat_disk):
    modes = {"pay.pdf": 0o600, "Box/in/a": 0o640, "Box/in": 0o700, "Box": 0o750}
    expected = [set_attributes(directory / path, mode) for path, mode in modes.items()]
    apply_changes(workspace, {"pay.pdf": "far/", "Box": "far/"})
    apply_undo(workspace)
    assert [get_attributes(directory / path) for path in modes] == expected


def test_undo_keeps_mtime_of_file_edited_on_fat(directory, nas, workspace, fat_disk):
    set_attributes(directory / "pay.pdf", 0o600)
    apply_changes(workspace, {"pay.pdf": "far/"})
    write_tree(nas, {"pay.pdf": "edited"})
    apply_undo(workspace)
    stat_result = (directory / "pay.pdf").stat()
    assert stat.S_IMODE(stat_result.st_mode) == 0o600 and stat_result.st_mtime_ns > MTIME_NS


def test_undo_keeps_mode_changed_on_posix_disk(directory, nas, workspace):
    set_attributes(directory / "pay.pdf", 0o644)
    apply_changes(workspace, {"pay.pdf": "far/"})
    (nas / "pay.pdf").chmod(0o600)
    apply_undo(workspace)
    assert stat.S_IMODE((directory / "pay.pdf").stat().st_mode) == 0o600


def test_finishing_an_interrupted_undo_restores_attributes(directory, workspace, monkeypatch):
    expected = set_attributes(directory / "Box/in", 0o2750)
    apply_changes(workspace, {"Box/in/a": "a", "Box/in": "rmdir"})
    with monkeypatch.context() as patch, pytest.raises(TidyError):
        patch.setattr(apply, "restore_plan_attributes", lambda *_: raise_io_error(True, False))
        apply_undo(workspace)
    workspace.staging.stage_recovery("finish")
    apply_plan(workspace)
    assert get_attributes(directory / "Box/in") == expected
