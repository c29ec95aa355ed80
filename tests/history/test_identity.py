"""A history belongs to a directory, not to its path."""

import shutil

import pytest

from tests.plan_helpers import apply_changes, apply_undo, stage_changes
from tests.support import apply_plan, open_workspace, read_tree, run_cli, write_tree
from tui.executor import step_runner
from tui.filesystem import identity
from tui.filesystem.names import ID_FILE
from tui.history.journal import Journal


@pytest.fixture(params=["birth time", "id file"])
def tidied_directory(request, directory, monkeypatch):
    if request.param == "id file":
        monkeypatch.setattr(identity, "get_birth_time_ns", lambda _: 0)
    apply_changes(open_workspace(write_tree(directory, ["a.pdf"])), {"a.pdf": "Papers/"})
    assert (directory / ID_FILE).exists() or request.param == "birth time"
    return directory


def list_files(directory):
    return sorted(read_tree(directory))


def count_operations(directory):
    return len(Journal(str(directory)).list_operations())


def test_undo_follows_a_renamed_directory(tidied_directory, tmp_path):
    renamed_directory = tidied_directory.rename(tmp_path / "Renamed")
    apply_undo(open_workspace(renamed_directory))
    assert list_files(renamed_directory) == ["a.pdf"]
    assert run_cli(renamed_directory, "--tidy", "--json").json["kept"] == []


@pytest.mark.parametrize("is_deleted", [False, True])
def test_a_new_directory_at_the_old_path_starts_its_own_history(
    tidied_directory, tmp_path, is_deleted
):
    renamed_directory = tidied_directory.rename(tmp_path / "Renamed")
    if is_deleted:  # ext4 then gives the new directory the same inode
        shutil.rmtree(renamed_directory)
    write_tree(tidied_directory, {"Papers/a.pdf": "other"})
    assert count_operations(tidied_directory) == 0
    assert apply_changes(open_workspace(tidied_directory), {"Papers": "Box"}).operation_number == 1
    assert is_deleted or count_operations(renamed_directory) == 1


def test_a_copy_does_not_share_the_history_of_its_original(tidied_directory, tmp_path):
    copied_directory = shutil.copytree(tidied_directory, tmp_path / "Copy")
    assert count_operations(copied_directory) == 0
    apply_changes(open_workspace(copied_directory), {"Papers": "Box"})
    apply_undo(open_workspace(tidied_directory.rename(tmp_path / "Renamed")))
    assert list_files(tmp_path / "Renamed") == ["a.pdf"] and count_operations(copied_directory) == 1


def test_a_directory_restored_from_a_backup_keeps_its_history(tidied_directory, tmp_path):
    shutil.copytree(tidied_directory, tmp_path / "backup")
    shutil.rmtree(tidied_directory)
    shutil.copytree(tmp_path / "backup", tidied_directory)
    apply_undo(open_workspace(tidied_directory))
    assert list_files(tidied_directory) == ["a.pdf"]


def test_an_operation_is_recorded_when_the_directory_is_renamed_during_it(
    tidied_directory, tmp_path, monkeypatch
):
    def rename_file_then_directory(source, target, rename=step_runner.rename_no_replace):
        rename(source, target)
        tidied_directory.rename(tmp_path / "Renamed")

    workspace = open_workspace(tidied_directory)
    stage_changes(workspace, {"Papers": "Box"})
    monkeypatch.setattr(step_runner, "rename_no_replace", rename_file_then_directory)
    apply_plan(workspace)
    assert [
        operation.state for operation in Journal(str(tmp_path / "Renamed")).list_operations()
    ] == ["done"] * 2


def test_restored_backup_keeps_its_history_after_a_rename_chain(directory, tmp_path):
    workspace = open_workspace(write_tree(directory, [str(n) for n in range(40)]))
    apply_changes(workspace, {str(n): str(n + 1) for n in range(40)})
    shutil.copytree(directory.rename(tmp_path / "backup"), directory)
    assert len(Journal(str(directory)).list_operations()) == 1
