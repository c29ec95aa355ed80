"""A file that a process has open for writing is not moved."""

import shutil
import sys

import pytest

from tests.plan_helpers import get_failures, stage_changes
from tests.support import (
    apply_plan,
    get_staged_paths,
    open_workspace,
    read_tree,
    run_cli,
    write_tree,
)
from tui.executor import cross_device
from tui.filesystem import writers

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses leases and /proc")


@pytest.fixture(params=["lease", "descriptor tables", "lsof"])
def probe_method(request, monkeypatch):
    if request.param != "lease":
        monkeypatch.setattr(writers.WriterProbe, "_try_lease", lambda *_: None)
        monkeypatch.setattr(writers, "_MAX_LEASED_FILE_COUNT", 0)
    if request.param == "lsof":
        if not (program := shutil.which("lsof")):
            pytest.skip("lsof is not installed")
        monkeypatch.setattr(writers, "_LSOF_COMMAND", (program, *writers._LSOF_COMMAND[1:]))
        monkeypatch.setattr(writers, "_iter_proc_paths", writers._iter_lsof_paths)


def test_tidy_skips_group_with_a_writer_and_moves_file_with_a_reader(directory, probe_method):
    write_tree(directory, ["录屏 1.mkv", "录屏 1.srt", "film.mkv"])
    with (directory / "录屏 1.mkv").open("ab"), (directory / "film.mkv").open("rb"):
        result = run_cli(directory, "--tidy", "--yes")
    assert result.exit_status == 0 and "being written" in result.stdout
    assert set(read_tree(directory)) == {"录屏 1.mkv", "录屏 1.srt", "Videos/film.mkv"}


def test_directory_containing_a_file_with_a_writer_is_not_staged(directory, probe_method):
    workspace = open_workspace(write_tree(directory, ["Box/in/log", "Other/log"]))
    with (directory / "Box/in/log").open("r+b"):
        stage_changes(workspace, {"Box": "trash", "Other": "trash"})
    assert get_staged_paths(workspace) == {"Other": "trash"}


@pytest.mark.parametrize("path", ["log", "Box/log"])
def test_file_opened_after_review_is_not_moved_across_devices(directory, nas, probe_method, path):
    workspace = open_workspace(write_tree(directory, [path]), f'[places]\nfar = "{nas}"')
    stage_changes(workspace, {path.partition("/")[0]: "far/"})
    with (directory / path).open("ab") as file:
        [reason] = get_failures(apply_plan(workspace)).values()
        file.write(b"+")
    assert "being written" in reason and (read_tree(directory), read_tree(nas)) == (
        {path: f"{path}+"},
        {},
    )


def test_file_opened_just_before_source_removal_is_preserved(directory, nas, monkeypatch):
    workspace, files = (
        open_workspace(write_tree(directory, ["log"]), f'[places]\nfar = "{nas}"'),
        [],
    )
    stage_changes(workspace, {"log": "far/"})
    monkeypatch.setattr(
        cross_device, "sync_directory", lambda _: files.append((directory / "log").open("ab"))
    )
    assert apply_plan(workspace).failures
    with files[0] as file:
        file.write(b"+")
    assert (read_tree(directory), read_tree(nas)) == ({"log": "log+"}, {})
