"""File system changes between review and apply, and paths outside the allowed roots."""

import os
import shutil

import pytest

from tests.plan_helpers import (
    DEFAULT_REASON,
    apply_changes,
    apply_undo,
    get_entry,
    get_failures,
    read_normalized_tree,
    stage_changes,
)
from tests.support import apply_plan, call_tool, open_workspace, read_tree, run_cli, write_tree
from tui.executor import step_runner
from tui.job import Job
from tui.messages import TidyError
from tui.plan.change import Counts


def replace_with_symlink(path):
    path.unlink()
    path.symlink_to("b")


@pytest.mark.parametrize(
    ("modify_file", "expected_reason"),
    [
        (lambda source_path: source_path.write_text("edited"), "changed"),
        (lambda source_path: source_path.unlink(), "no longer there"),
        (replace_with_symlink, "changed"),
        (lambda source_path: write_tree(source_path.parent, {"To/a": "new"}), "taken that name"),
    ],
)
def test_stale_file_does_not_block_other_moves(directory, modify_file, expected_reason):
    workspace = open_workspace(write_tree(directory, ["a", "b", "To/"]))
    stage_changes(workspace, {"a": "To/", "b": "Else/"})
    modify_file(directory / "a")
    expected_tree = {path: content for path, content in read_tree(directory).items() if path != "b"}
    result = apply_plan(workspace)
    assert list(get_failures(result)) == ["a"] and expected_reason in get_failures(result)["a"]
    assert read_tree(directory) == expected_tree | {"Else/b": "b"}
    assert result.counts == Counts(moved=1, made=1)


def test_failed_move_is_reported_with_exit_status_1(directory, monkeypatch):
    write_tree(directory, ["a.pdf", "b.jpg"])
    original_rename = step_runner.rename_no_replace

    def rename_or_deny(source, target):
        if source.endswith(b"a.pdf"):
            raise PermissionError(13, "")
        original_rename(source, target)

    monkeypatch.setattr(step_runner, "rename_no_replace", rename_or_deny)
    result = run_cli(directory, "--tidy", "--yes", "--json")
    assert result.exit_status == 1
    assert result.json["failed"] == [{"path": "a.pdf", "reason": "permission denied"}]
    assert set(read_tree(directory)) == {"a.pdf", "Images/b.jpg"}  # no empty Documents directory


def test_directory_created_after_review_is_reused_and_kept_by_undo(directory):
    workspace = open_workspace(write_tree(directory, ["a"]))
    stage_changes(workspace, {"a": "To/"})
    (directory / "To").mkdir()
    result = apply_plan(workspace)
    assert not result.failures and result.counts == Counts(moved=1)
    assert [entry.path for entry in result.unneeded_directories] == ["To"]
    apply_undo(workspace)
    assert read_tree(directory) == {"a": "a", "To/": ""}


@pytest.mark.parametrize("did_exist", [False, True])
def test_symlink_replacing_target_directory_is_not_followed(directory, tmp_path, did_exist):
    workspace = open_workspace(write_tree(directory, ["a", *["To/"] * did_exist]))
    stage_changes(workspace, {"a": "To/"})
    shutil.rmtree(directory / "To", ignore_errors=True)
    (directory / "To").symlink_to(write_tree(tmp_path / "out", ["x"]))
    assert "a" in get_failures(apply_plan(workspace))
    assert read_tree(tmp_path / "out") == {"x": "x"}


def test_symlink_replacing_trash_is_not_followed(directory, tmp_path):
    (directory / ".tidy-trash").symlink_to(write_tree(tmp_path / "out", ["x"]))
    workspace = open_workspace(write_tree(directory, ["a"]))
    stage_changes(workspace, {"a": "trash"})
    assert "link" in get_failures(apply_plan(workspace))["a"]
    assert [item.entry.name for item in workspace.staging.list_trash(Job())] == []
    workspace.empty_trash()
    assert read_tree(tmp_path / "out") == {"x": "x"}


@pytest.mark.parametrize("late_path", ["Old/new", "Old/sub/new", "Old/sub/a"])
def test_directory_modified_after_review_is_not_trashed(directory, late_path):
    workspace = open_workspace(write_tree(directory, ["Old/sub/a", "b"]))
    stage_changes(workspace, {"Old": "trash", "b": "trash"})
    write_tree(directory, {late_path: "unseen"})
    assert list(get_failures(apply_plan(workspace))) == ["Old"]
    assert read_normalized_tree(directory)[
        late_path
    ] == "unseen" and "trash/b" in read_normalized_tree(directory)


def test_directory_replaced_after_review_is_not_moved(directory):
    workspace = open_workspace(write_tree(directory, ["one/a", "two/b"]))
    os.utime(directory / "two", (1, 1))
    stage_changes(workspace, {"one": "To/"})
    (directory / "one").rename(directory / "was-one")
    (directory / "two").rename(directory / "one")
    assert list(get_failures(apply_plan(workspace))) == ["one"]


@pytest.mark.parametrize("member", ["p.CR2", "p.jpg", "p.xmp"])
@pytest.mark.parametrize("late_path_template", ["{}", "To/{}", "nas/{}"])
def test_failure_does_not_split_file_group(directory, nas, member, late_path_template):
    write_tree(directory, ["p.CR2", "p.jpg", "p.xmp", "To/", "b"])
    workspace = open_workspace(directory, f'[places]\nfar = "{nas}"')
    stage_changes(
        workspace, {"p.CR2": "far/" if late_path_template.startswith("nas") else "To/", "b": "c"}
    )
    write_tree(
        nas.parent if late_path_template.startswith("nas") else directory,
        {late_path_template.format(member): "late"},
    )
    expected_trees = read_tree(directory), read_tree(nas)
    assert set(get_failures(apply_plan(workspace))) == {"p.CR2", "p.jpg", "p.xmp"}
    expected_trees[0]["c"] = expected_trees[0].pop("b")
    assert (read_tree(directory), read_tree(nas)) == expected_trees


def test_failed_rename_chain_leaves_no_temporary_names(directory):
    workspace = open_workspace(write_tree(directory, ["a", "b", "In/x", "In/y"]))
    stage_changes(workspace, {"In/x": "In/y", "In/y": "In/z", "a": "b", "b": "c"})
    stage_changes(workspace, {"In": "Out"})
    write_tree(directory, {"c": "late", "In/z": "later"})
    assert set(get_failures(apply_plan(workspace))) == {"b", "In/y"}
    assert read_tree(directory) == {
        **{"b": "a", "b (2)": "b", "c": "late"},
        **{"Out/y": "In/x", "Out/y (2)": "In/y", "Out/z": "later"},
    }
    apply_undo(workspace)
    assert set(read_tree(directory)) == {"a", "b", "c", "In/x", "In/y", "In/z"}


def test_duplicate_is_trashed_only_if_kept_copy_is_equal(directory):
    workspace = open_workspace(write_tree(directory, {"a": "same", "b": "same"}))
    reason = DEFAULT_REASON._replace(duplicate_of=get_entry(workspace, "a"))
    workspace.staging.edit_plan(
        lambda planner: planner.draft.stage_trash(get_entry(workspace, "b"), reason), Job()
    )
    write_tree(directory, {"a": "else"})
    assert "no longer equals" in get_failures(apply_plan(workspace))["b"]


@pytest.mark.parametrize("kept_copy_content", ["same", "else", None])
@pytest.mark.parametrize("kept_copy_path", ["a", "To/a"])
def test_recovery_compares_duplicate_with_kept_copy(
    directory, monkeypatch, kept_copy_content, kept_copy_path
):
    workspace = open_workspace(write_tree(directory, {"a": "same", "b": "same", "c": "c"}))
    stage_changes(workspace, {"c": "To/", "a": kept_copy_path})
    reason = DEFAULT_REASON._replace(duplicate_of=get_entry(workspace, "a"))
    plan = workspace.staging.edit_plan(
        lambda planner: planner.draft.stage_trash(get_entry(workspace, "b"), reason), Job()
    )

    def raise_keyboard_interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(step_runner.StepRunner, "_prepare_trash", raise_keyboard_interrupt)
        workspace.apply_plan(plan.revision, Job())
    if kept_copy_content is None:
        (directory / kept_copy_path).unlink()
    elif kept_copy_content != "same":
        (directory / kept_copy_path).write_text(kept_copy_content)
    result = run_cli(directory, "--recover", "finish", "--yes")
    assert (result.exit_status, (directory / "b").exists()) == (
        (0, False) if kept_copy_content == "same" else (1, True)
    )


@pytest.mark.parametrize("kept_copy_content", ["same", "else", None])
@pytest.mark.parametrize("round_count", [1, 2])
def test_redo_compares_duplicate_with_kept_copy(directory, kept_copy_content, round_count):
    write_tree(directory, {"a.txt": "same", "a (1).txt": "same"})
    call_tool(workspace := open_workspace(directory), "find_duplicates", trash=True)
    apply_plan(workspace)
    for command in ["--undo", "--redo"] * (round_count - 1) + ["--undo"]:
        assert run_cli(directory, command, "--yes").exit_status == 0
    (directory / "a.txt").unlink()
    write_tree(directory, {"a.txt": kept_copy_content} if kept_copy_content else {})
    result = run_cli(directory, "--redo", "--yes")
    duplicate_exists = (directory / "a (1).txt").exists()
    assert (result.exit_status, duplicate_exists) == (
        (0, False) if kept_copy_content == "same" else (1, True)
    )


def test_rejects_outdated_plan_revision(directory):
    workspace = open_workspace(write_tree(directory, ["a", "b"]))
    reviewed_plan = stage_changes(workspace, {"a": "To/"})
    stage_changes(workspace, {"b": "trash"})
    with pytest.raises(TidyError, match="changed after it was shown"):
        workspace.apply_plan(reviewed_plan.revision, Job())


def test_rejects_undo_after_another_process_changed_history(directory):
    workspace, other_workspace = (
        open_workspace(write_tree(directory, ["a", "b"])),
        open_workspace(directory),
    )
    apply_changes(workspace, {"a": "b", "b": "a"})
    workspace.staging.stage_undo()
    apply_undo(other_workspace)
    with pytest.raises(TidyError, match="Another tidy-tui changed"):
        apply_plan(workspace)
    assert read_tree(directory) == {"a": "a", "b": "b"}


@pytest.mark.parametrize(
    "path",
    [
        *("..", "../out", "To/../../out", "{out}", "{folder}/../out", "{folder}2", "~", "/"),
        *("door", "door/new", "{folder}/door", "far/../out", "far/door", "{nas}/door/new"),
        *(".tidy-trash", ".hidden", "a\0b"),
    ],
)
def test_rejects_destination_outside_allowed_roots(directory, nas, tmp_path, path):
    external_directory = write_tree(tmp_path / "out", ["x"])
    (directory / "door").symlink_to(external_directory)
    (nas / "door").symlink_to(external_directory)
    workspace = open_workspace(write_tree(directory, ["a"]), f'[places]\nfar = "{nas}"')
    with pytest.raises(TidyError):
        stage_changes(
            workspace, {"a": path.format(out=external_directory, folder=directory, nas=nas) + "/a"}
        )
    assert not workspace.staging.plan


@pytest.mark.parametrize("path", ["../out/x", "{out}/x", "door/x", "{folder}/door/x"])
def test_rejects_source_outside_directory(directory, tmp_path, path):
    external_directory = write_tree(tmp_path / "out", ["x"])
    (directory / "door").symlink_to(external_directory)
    staging = open_workspace(directory, f'[places]\nfar = "{external_directory}"').staging
    with pytest.raises(TidyError):
        staging.path_resolver.find_entry(
            staging.plan, path.format(out=external_directory, folder=directory)
        )


def test_cancellation_takes_effect_after_a_parked_item_fails(directory, monkeypatch):
    def cancel_then_rename(source, target, rename=step_runner.rename_no_replace):
        job.cancel()
        rename(source, target)

    workspace, job = open_workspace(write_tree(directory, ["a", "b", "z"])), Job()
    plan = stage_changes(workspace, {"a": "b", "b": "c", "z": "Later/"})
    write_tree(directory, ["c"])
    monkeypatch.setattr(step_runner, "rename_no_replace", cancel_then_rename)
    workspace.apply_plan(plan.revision, job)
    assert "z" in read_tree(directory) and len(read_tree(directory)) == 4
