"""Undo and redo in any order, with unmounted disks, and after other files reuse the names."""

import os
import shutil
import tempfile
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.executor.test_round_trip import (
    EXAMPLE_COUNT,
    create_tree,
    edits_strategy,
    list_file_contents,
    stage_edits,
    tree_strategy,
)
from tests.plan_helpers import apply_changes, apply_undo
from tests.support import apply_plan, open_workspace, read_tree, run_cli, write_tree
from tui.history import queries
from tui.messages import TidyError

commands_strategy = st.lists(
    st.tuples(st.sampled_from(["undo", "undo", "redo"]), st.integers(0, 9)) | edits_strategy,
    max_size=5,
)


def get_undo_state(workspace):
    return queries.compute_undo_state(workspace.staging.journal.list_operations())


def apply_edits(workspace, requested_edits):
    stage_edits(workspace.staging, requested_edits)
    if workspace.staging.plan:
        assert not apply_plan(workspace).failures
    workspace.staging.discard_plan()


def reverse_operation(workspace, operation_numbers, index):
    if operation_numbers:
        assert not apply_undo(workspace, operation_numbers[index % len(operation_numbers)]).failures


@settings(max_examples=EXAMPLE_COUNT)
@given(
    tree_strategy, st.lists(edits_strategy, min_size=2, max_size=4), commands_strategy, st.randoms()
)
def test_undoing_every_operation_in_any_order_restores_the_tree(
    tmp_path, tree_spec, operations, later_commands, random
):
    directory = tempfile.mkdtemp(dir=tmp_path)
    create_tree(directory, tree_spec)
    workspace, expected_tree = open_workspace(directory), read_tree(directory)
    for command in [*operations, *later_commands]:
        if isinstance(command, list):
            apply_edits(workspace, command)
        else:
            kind, index = command
            reverse_operation(workspace, getattr(get_undo_state(workspace), f"{kind}able"), index)
        assert list_file_contents(read_tree(directory)) == list_file_contents(expected_tree)
    while operation_numbers := get_undo_state(workspace).undoable:
        reverse_operation(workspace, operation_numbers, random.randrange(len(operation_numbers)))
    assert read_tree(directory) == expected_tree


@pytest.mark.parametrize(
    ("files", "operations"),
    [
        (["a"], [{"a": "One/"}, {"One/a": "Two/"}]),
        (["a", "b"], [{"a": "One/"}, {"b": "One/"}]),
        (["a", "c"], [{"a": "b"}, {"c": "a"}]),
        (["Box/a", "Box/b"], [{"Box/a": "a"}, {"Box": "trash"}]),
        (["Box/"], [{"Box": "Bag"}, {"Bag": "rmdir"}]),
    ],
)
def test_undoing_the_older_operation_first_restores_the_tree(directory, files, operations):
    workspace, expected_tree = open_workspace(write_tree(directory, files)), read_tree(directory)
    for changes in operations:
        apply_changes(workspace, changes)
    apply_undo(workspace, 1)
    apply_undo(workspace, 2)
    assert read_tree(directory) == expected_tree


def test_undo_of_superseded_operation_does_not_move_file(directory):
    workspace = open_workspace(write_tree(directory, ["a"]))
    apply_changes(workspace, {"a": "One/"})
    apply_changes(workspace, {"One/a": "Two/"})
    apply_undo(workspace, 1)
    apply_changes(workspace, {"a": "Three/"})
    apply_undo(workspace, 2)
    assert list(read_tree(directory)) == ["Three/a"]


@pytest.mark.parametrize("changes", [{"Disk/a": "Disk/b"}, {"Disk/a": "b"}, {"c": "Disk/"}])
def test_undo_stays_available_while_a_nested_disk_is_absent(
    directory, tmp_path, monkeypatch, changes
):
    mount_points = {"/", str(directory / "Disk")}
    monkeypatch.setattr(os.path, "ismount", mount_points.__contains__)
    expected_tree = read_tree(write_tree(directory, ["Disk/a", "c"]))
    apply_changes(open_workspace(directory), changes)
    mount_points.remove(str(directory / "Disk"))
    (directory / "Disk").rename(tmp_path / "unplugged")
    (directory / "Disk").mkdir()
    with pytest.raises(TidyError, match="Mount its disk"):
        open_workspace(directory).staging.stage_undo()
    (tmp_path / "unplugged").rename(directory / "Disk")
    mount_points.add(str(directory / "Disk"))
    apply_undo(open_workspace(directory))
    assert read_tree(directory) == expected_tree


@pytest.mark.parametrize("number", [None, 1])
def test_empty_undo_can_be_repeated_after_files_reappear(directory, tmp_path, number):
    workspace, expected_tree = (
        open_workspace(write_tree(directory, ["Card/a"])),
        read_tree(directory),
    )
    apply_changes(workspace, {"Card/a": "Card/b"})
    (directory / "Card").rename(tmp_path / "ejected")
    assert apply_undo(workspace).plan.missing_paths and workspace.staging.stage_undo() is None
    (tmp_path / "ejected").rename(directory / "Card")
    apply_undo(workspace, number)
    assert read_tree(directory) == expected_tree and workspace.staging.stage_undo() is None


@pytest.mark.parametrize(
    ("target", "replacement"),
    [
        ("a", {"a": "b"}),
        ("a", {"a": "longer"}),
        ("Box", {"Box/other": "unrelated"}),
        ("p.CR2", {"p.CR2": "other"}),
    ],
)
def test_redo_does_not_trash_another_item_of_the_same_name(directory, target, replacement):
    workspace = open_workspace(write_tree(directory, ["a", "Box/b", "p.CR2", "p.xmp"]))
    apply_changes(workspace, {target: "trash"})
    apply_undo(workspace)
    (shutil.rmtree if target == "Box" else os.unlink)(directory / target)
    expected_tree = read_tree(write_tree(directory, replacement))
    result = run_cli(directory, "--redo", "--yes")
    assert result.exit_status == 1 and "changed or replaced" in result.stdout
    assert read_tree(directory) == expected_tree


def test_redo_does_not_trash_a_directory_that_has_gained_a_file(directory):
    workspace = open_workspace(write_tree(directory, ["Box/in/a"]))
    apply_changes(workspace, {"Box": "trash"})
    apply_undo(workspace)
    os.utime(write_tree(directory, ["Box/in/new"]) / "Box/in/new")
    assert (
        list(workspace.staging.stage_redo().missing_paths) == ["Box"]
        and not workspace.staging.plan.changes
    )


@pytest.mark.parametrize("options", [[], ["--json"]])
def test_broken_symlink_is_reported_with_yes(directory, options):
    (write_tree(directory, ["report.pdf"]) / "latest").symlink_to("report.pdf")
    result = run_cli(directory, "--tidy", "--yes", *options)
    assert "breaks the link latest" in result.stdout
    if options:
        assert [warning["path"] for warning in result.json["warnings"]] == ["report.pdf"]


def test_redo_does_not_trash_an_old_file_that_was_moved_into_the_directory(directory):
    workspace = open_workspace(write_tree(directory, ["Box/in/a", "thesis"]))
    os.utime(directory / "thesis", (1e9, 1e9))
    apply_changes(workspace, {"Box": "trash"})
    apply_undo(workspace)
    time.sleep(0.02)  # file times come from a coarser clock than the journal's
    (directory / "thesis").rename(directory / "Box/in/thesis")
    assert list(workspace.staging.stage_redo().missing_paths) == ["Box"]


def test_redo_trashes_a_directory_that_the_undo_refilled(directory):
    workspace = open_workspace(write_tree(directory, ["Box/a", "Box/in/b"]))
    apply_changes(workspace, {"Box/a": "a", "Box/in/b": "b", "Box": "trash"})
    apply_undo(workspace)
    assert workspace.staging.stage_redo().counts.trashed == 1


def test_redo_trashes_a_directory_whose_subdirectory_another_redo_changed(directory):
    workspace = open_workspace(write_tree(directory, ["Box/a", "Box/in/b", "Box/in/c"]))
    apply_changes(workspace, {"Box/a": "a", "Box/in/b": "b"})
    apply_changes(workspace, {"Box": "trash"})
    time.sleep(0.02)
    apply_undo(workspace)
    time.sleep(0.02)
    apply_undo(workspace)
    workspace.staging.stage_redo()
    apply_plan(workspace)
    assert workspace.staging.stage_redo().counts.trashed == 1
