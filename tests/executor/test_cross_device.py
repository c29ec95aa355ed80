"""Cross-device moves, and unmounted external roots."""

import errno
import os
import shutil

import pytest

from tests.cross_device import simulate_other_device
from tests.plan_helpers import (
    apply_changes,
    apply_undo,
    get_failures,
    read_normalized_tree,
    stage_changes,
)
from tests.support import apply_plan, open_workspace, read_tree, write_tree
from tui.executor import verified_copy
from tui.filesystem import mounts, scanner
from tui.job import Job
from tui.messages import TidyError


@pytest.fixture
def workspace_factory(directory, nas):
    return lambda files: open_workspace(write_tree(directory, files), f'[places]\nfar = "{nas}"')


def get_attributes(path):
    stat_result = path.lstat()
    return stat_result.st_mode, stat_result.st_mtime_ns, os.getxattr(path, "user.tag")


def test_files_directories_and_groups_round_trip_with_attributes(directory, nas, workspace_factory):
    text_files = [f"{n}.txt" for n in range(30)]
    workspace = workspace_factory(
        [*text_files, "p.CR2", "p.xmp", "box/in/a", "box/empty/", "w.html", "w_files/i"]
    )
    (directory / "box/link").symlink_to("in/a")
    modes_by_path = {"p.CR2": 0o440, "box/in": 0o550, "box": 0o750}
    for path, mode in modes_by_path.items():
        try:
            os.setxattr(directory / path, "user.tag", b"red")
        except OSError, AttributeError:
            pytest.skip("the file system has no extended attributes")
        os.utime(directory / path, ns=(1, 1234567890123))
        (directory / path).chmod(mode)
    original_tree, expected_attributes = (
        read_tree(directory),
        [get_attributes(directory / path) for path in modes_by_path],
    )
    apply_changes(workspace, dict.fromkeys([*text_files, "p.CR2", "box", "w.html"], "far/"))
    assert (read_tree(directory), read_tree(nas)) == ({}, original_tree)
    assert [get_attributes(nas / path) for path in modes_by_path] == expected_attributes
    assert not apply_undo(workspace).failures
    assert (read_tree(directory), read_tree(nas)) == (original_tree, {})
    assert [get_attributes(directory / path) for path in modes_by_path] == expected_attributes


def test_trashes_and_restores_items_on_nested_mount(directory, monkeypatch):
    simulate_other_device(monkeypatch, "usb")
    workspace = open_workspace(write_tree(directory, ["usb/a", "usb/box/b", "usb/stays"]))
    apply_changes(workspace, {"usb/a": "trash", "usb/box": "trash"})
    assert set(read_normalized_tree(directory)) == {"trash/a", "trash/box/b", "usb/stays"}
    apply_undo(workspace)
    assert set(read_tree(directory)) == {"usb/a", "usb/box/b", "usb/stays"}


def patch_copy_hook(monkeypatch, copy_hook):
    """Call `copy_hook` for each file copy, after it is written and before it is verified."""
    copy_attributes = verified_copy._copy_attributes

    def run_hook_then_copy_attributes(source, copy_path, stat_result):
        if os.path.isfile(source):
            copy_hook(source, copy_path)
        copy_attributes(source, copy_path, stat_result)

    monkeypatch.setattr(verified_copy, "_copy_attributes", run_hook_then_copy_attributes)


def append_byte(path):
    with open(path, "a") as file:
        file.write("+")


def raise_disk_full(*_):
    raise OSError(errno.ENOSPC, "")


@pytest.mark.parametrize("name", ["a", "box"])
@pytest.mark.parametrize(
    ("copy_hook", "expected_reason"),
    [
        (lambda source, copy_path: append_byte(copy_path), "read back"),
        (lambda source, copy_path: append_byte(source), "changed"),
        (raise_disk_full, "full"),
    ],
)
def test_failed_copy_is_removed_and_source_is_preserved(
    directory, nas, workspace_factory, monkeypatch, name, copy_hook, expected_reason
):
    workspace = workspace_factory(["a", "box/b"])
    stage_changes(workspace, {name: "far/"})
    patch_copy_hook(monkeypatch, copy_hook)
    assert expected_reason in get_failures(apply_plan(workspace))[name]
    assert set(read_tree(directory)) == {"a", "box/b"} and not read_tree(nas)


def test_file_created_during_directory_copy_is_preserved(
    directory, nas, workspace_factory, monkeypatch
):
    workspace = workspace_factory(["box/b"])
    stage_changes(workspace, {"box": "far/"})
    patch_copy_hook(monkeypatch, lambda *_: write_tree(directory, ["box/late"]))
    assert "changed" in get_failures(apply_plan(workspace))["box"]
    assert set(read_tree(directory)) == {"box/b", "box/late"} and not read_tree(nas)


def test_copy_is_not_started_without_enough_free_space(nas, workspace_factory, monkeypatch):
    disk_usage = shutil.disk_usage(nas)._replace(free=5)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: disk_usage)
    workspace = workspace_factory({"big": "x" * 9, "small": "x"})
    stage_changes(workspace, {"big": "far/", "small": "far/"})
    assert get_failures(apply_plan(workspace)) == {
        "big": "it needs 9 B, and that disk has 5 B free"
    }
    assert read_tree(nas) == {"small": "x"}


def test_placeholders_and_pipes_are_never_opened(directory, nas, workspace_factory, monkeypatch):
    workspace = workspace_factory({"cloud": "c" * 77, "box/in": "c" * 77, "pipes/a": "a"})
    os.mkfifo(directory / "pipes/pipe")
    monkeypatch.setattr(
        verified_copy, "is_placeholder", lambda stat_result: stat_result.st_size == 77
    )
    monkeypatch.setattr(verified_copy, "_open_no_follow", None)
    stage_changes(workspace, dict.fromkeys(["cloud", "box", "pipes"], "far/"))
    reasons = get_failures(apply_plan(workspace))
    assert "cloud" in reasons["cloud"] and "cloud" in reasons["box"] and "pipe" in reasons["pipes"]
    assert not read_tree(nas)


@pytest.mark.parametrize(
    "stat_fields", [{"st_flags": 0x40000000}, {"st_file_attributes": 0x400000}]
)
def test_detects_placeholder_from_stat_flags(stat_fields):
    assert scanner.is_placeholder(type("Stat", (), stat_fields))
    assert not scanner.is_placeholder(os.stat("."))


@pytest.mark.parametrize("direction", ["finish", "rollback"])
def test_copy_reports_byte_progress_and_can_be_cancelled(
    directory, nas, workspace_factory, monkeypatch, direction
):
    workspace = workspace_factory({"a": "a", "b": "b", "big": "x" * 3_000_000})
    original_tree, progress_reports, job = read_tree(directory), [], Job()
    job.report_progress = lambda _, completed, total, is_byte_count=False: progress_reports.append(
        (total, is_byte_count)
    )
    patch_copy_hook(monkeypatch, lambda source, _: source.endswith(b"big") and job.cancel())
    plan = stage_changes(workspace, {"a": "b", "b": "far/", "big": "far/"})
    result = workspace.apply_plan(plan.revision, job)
    assert (3_000_001, True) in progress_reports and "big" in {
        entry.name for entry in result.unattempted_entries
    }
    assert not [path for path in [*read_tree(directory), *read_tree(nas)] if path.startswith(".")]
    workspace.staging.stage_recovery(direction)
    assert not apply_plan(workspace).failures
    finished_trees = {"b": "a"}, {"b": "b", "big": original_tree["big"]}
    assert (read_tree(directory), read_tree(nas)) == (
        finished_trees if direction == "finish" else (original_tree, {})
    )


def test_missing_external_root_raises_and_is_not_created(nas, workspace_factory):
    workspace = workspace_factory(["a"])
    stage_changes(workspace, {"a": "far/"})
    nas.rmdir()
    with pytest.raises(TidyError, match="Mount its disk"):
        apply_plan(workspace)
    with pytest.raises(TidyError, match="Mount its disk"):
        stage_changes(workspace, {"a": "far/new/"})
    assert not nas.exists()


def test_rejects_empty_fstab_mount_point_as_external_root(
    nas, workspace_factory, tmp_path, monkeypatch
):
    write_tree(tmp_path, {"fstab": f"# disks\nserver:/photos {nas}/ nfs noauto 0 0\n"})
    monkeypatch.setattr(mounts, "_FSTAB_PATH", tmp_path / "fstab")
    with pytest.raises(TidyError, match="empty mount point"):
        stage_changes(workspace_factory(["a"]), {"a": "far/"})


def test_undo_stays_available_while_external_disk_is_unmounted(
    directory, nas, workspace_factory, tmp_path, monkeypatch
):
    mount_points = {str(nas), "/"}
    monkeypatch.setattr(os.path, "ismount", mount_points.__contains__)
    apply_changes(workspace_factory(["a", "b"]), {"a": "far/New/"})
    mount_points.remove(str(nas))
    (nas / "New").rename(tmp_path / "unplugged")
    with pytest.raises(TidyError, match="empty mount point"):
        stage_changes(workspace_factory([]), {"b": "far/"})
    with pytest.raises(TidyError, match="Mount its disk"):
        workspace_factory([]).staging.stage_undo()
    (tmp_path / "unplugged").rename(nas / "New")
    apply_undo(workspace_factory([]))
    assert (read_tree(directory), read_tree(nas)) == ({"a": "a", "b": "b"}, {})
