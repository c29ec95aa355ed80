"""Full and partial undo of any operation, and the trash."""

import pytest

from tests.plan_helpers import (
    apply_changes,
    apply_undo,
    get_entry,
    get_failures,
    read_normalized_tree,
    stage_changes,
)
from tests.support import apply_plan, open_workspace, read_tree, write_tree
from tui.history import queries
from tui.job import Job, JobCancelledError
from tui.messages import BusyError, TidyError


def get_operation_states(workspace):
    return queries.compute_display_states(workspace.staging.journal.list_operations())


def make_name_filter(*names):
    return lambda entries: [entry for entry in entries if entry.name in names]


def test_undo_restores_edited_numbers_conflicting_and_reports_missing_files(directory):
    workspace = open_workspace(write_tree(directory, ["edited", "taken", "gone", "linked"]))
    apply_changes(workspace, dict.fromkeys(["edited", "taken", "gone", "linked"], "To/"))
    write_tree(directory, {"To/edited": "new words", "taken": "newcomer"})
    (directory / "To/gone").unlink()
    (directory / "To/linked").unlink()
    (directory / "To/linked").symlink_to("x")
    assert set(apply_undo(workspace).plan.missing_paths) == {"To/gone", "To/linked"}
    assert read_tree(directory) == {
        **{"edited": "new words", "taken": "newcomer", "taken (2)": "taken"},
        "To/linked": "-> x",
    }


def test_an_old_operation_is_undone_through_later_moves(directory):
    workspace = open_workspace(write_tree(directory, ["a", "b", "c"]))
    apply_changes(workspace, {"a": "One/", "b": "One/"})
    apply_changes(workspace, {"One": "Two", "c": "d"})
    apply_changes(workspace, {"Two/a": "Two/renamed", "Two/b": "trash"})
    assert queries.find_file_locations(workspace.staging.journal, "RENAM") == [
        (3, "a", "Two/renamed")
    ]
    assert workspace.staging.list_files_moved_by_operation(1, Job())[0][1:] == ("a", "Two/renamed")
    apply_undo(workspace, 1)
    assert read_tree(directory) == {"a": "a", "b": "b", "d": "c"}


def test_partial_undo_leaves_remaining_files_undoable(directory):
    workspace = open_workspace(write_tree(directory, ["a", "b", "p.CR2", "p.xmp"]))
    apply_changes(workspace, {"a": "A/", "b": "B/", "p.CR2": "B/"})
    apply_undo(workspace, 1, make_name_filter("a", "p.xmp"))
    assert set(read_tree(directory)) == {"a", "B/b", "p.CR2", "p.xmp"}
    assert get_operation_states(workspace)[1] == "partly"
    apply_undo(workspace, 1, make_name_filter("b"))
    assert get_operation_states(workspace)[1] == "undone" and workspace.staging.stage_undo() is None


@pytest.mark.parametrize("failure_mode", ["skipped", "failed"])
def test_incomplete_undo_can_be_repeated(directory, failure_mode):
    workspace = open_workspace(write_tree(directory, ["a", "b"]))
    apply_changes(workspace, {"a": "To/", "b": "To/"})
    workspace.staging.stage_undo()
    if failure_mode == "skipped":
        workspace.staging.edit_plan(
            lambda planner: planner.draft.set_skipped([get_entry(workspace, "To/b")]), Job()
        )
    else:
        write_tree(directory, {"To/b": "edited"})
    assert ("To/b" in get_failures(apply_plan(workspace))) == (failure_mode == "failed")
    assert (
        set(read_tree(directory)) == {"a", "To/b"}
        and get_operation_states(workspace)[1] == "partly"
    )
    apply_undo(workspace)
    assert (
        set(read_tree(directory)) == {"a", "b"} and get_operation_states(workspace)[1] == "undone"
    )


def test_undo_by_number_reverses_an_undo_or_redo(directory):
    workspace = open_workspace(write_tree(directory, ["a"]))
    apply_changes(workspace, {"a": "To/"})
    for number, expected_path, expected_state in [
        (1, "a", "undone"),
        (2, "To/a", "done"),
        (3, "a", "undone"),
    ]:
        apply_undo(workspace, number)
        assert (list(read_tree(directory)), get_operation_states(workspace)[1]) == (
            [expected_path],
            expected_state,
        )
    assert workspace.staging.stage_undo() is None
    for number in (1, 2, 3):
        with pytest.raises(TidyError, match="undone already"):
            workspace.staging.stage_undo(number)
    with pytest.raises(TidyError, match="no operation 9"):
        workspace.staging.stage_undo(9)
    workspace.staging.stage_redo()
    apply_plan(workspace)
    assert list(read_tree(directory)) == ["To/a"] and workspace.staging.stage_redo() is None


def test_trash_lists_origins_sizes_and_unrecorded_items(directory):
    workspace = open_workspace(write_tree(directory, ["A/x", "B/x", "box/1", "box/in/22"]))
    apply_changes(workspace, {"A/x": "trash", "B/x": "trash"})
    apply_changes(workspace, {"box": "trash", "A": "Moved"})
    write_tree(directory, {".tidy-trash/stray": "123", ".tidy-trash/2020-01-01-000000-ab/old": ""})
    details_by_path = {
        i.restore_path: (i.size, i.file_count, i.operation_number)
        for i in workspace.staging.list_trash(Job())
    }
    assert details_by_path == {
        **{"Moved/x": (3, 1, 1), "B/x": (3, 1, 1), "box": (14, 2, 2)},
        **{"stray": (3, 1, 0), "old": (0, 1, 0)},
    }
    workspace.staging.stage_trash_restore(
        [item.entry for item in workspace.staging.list_trash(Job())], Job()
    )
    apply_plan(workspace)
    assert set(read_tree(directory)) == {"Moved/x", "B/x", "box/1", "box/in/22", "stray", "old"}
    apply_undo(workspace)
    assert len(workspace.staging.list_trash(Job())) == 5


def test_restore_recreates_directory_and_overwrites_nothing(directory):
    workspace = open_workspace(write_tree(directory, ["A/p.CR2", "A/p.xmp", "b", "c"]))
    apply_changes(workspace, {"A/p.CR2": "trash", "b": "trash", "c": "trash"})
    apply_changes(workspace, {"A": "trash"})
    write_tree(directory, {"b": "newcomer"})
    entries_by_path = {
        item.restore_path: item.entry for item in workspace.staging.list_trash(Job())
    }
    workspace.staging.stage_trash_restore([entries_by_path["A/p.xmp"], entries_by_path["b"]], Job())
    apply_plan(workspace)
    assert set(read_normalized_tree(directory)) == {
        "A/p.CR2",
        "A/p.xmp",
        "b",
        "b (2)",
        "trash/c",
        "trash/A/",
    }


def test_purged_items_cannot_be_restored(directory):
    workspace = open_workspace(write_tree(directory, ["a", "b", "c/d"]))
    apply_changes(workspace, {"a": "z", "b": "trash"})
    (directory / "c").chmod(0o500)
    apply_changes(workspace, {"c": "trash"})
    workspace.empty_trash()
    assert read_tree(directory) == {"z": "a"} and not workspace.staging.list_trash(Job())
    assert get_operation_states(workspace) == {1: "done", 2: "emptied"}
    with pytest.raises(TidyError, match="gone for good"):
        workspace.staging.stage_undo(2)
    missing = {
        path: str(reason) for path, reason in apply_undo(workspace).plan.missing_paths.items()
    }
    assert missing == {"b": "trashed, and no longer in the trash"}
    assert read_tree(directory) == {"a": "a"} and workspace.staging.stage_undo() is None


def test_interrupted_operation_blocks_changes_until_recovered(directory):
    workspace, job = open_workspace(write_tree(directory, ["a"])), Job()
    job.cancel()
    assert workspace.apply_plan(
        stage_changes(workspace, {"a": "trash"}).revision, job
    ).unattempted_entries
    stage_changes(workspace, {"a": "b"})
    for blocked_call in (
        lambda: apply_plan(workspace),
        workspace.staging.stage_undo,
        workspace.empty_trash,
    ):
        with pytest.raises(BusyError, match="Operation 1 was interrupted"):
            blocked_call()
    workspace.staging.stage_recovery("rollback")
    apply_plan(workspace)
    assert (
        get_operation_states(workspace) == {1: "rolled back"}
        and workspace.staging.stage_recovery("finish") is None
    )


def test_empty_trash_reports_progress_and_can_be_cancelled(directory):
    workspace, job = open_workspace(write_tree(directory, ["a", "b", "c"])), Job()
    apply_changes(workspace, dict.fromkeys("abc", "trash"))
    job.report_progress = lambda *_: job.cancel()
    with pytest.raises(JobCancelledError):
        workspace.empty_trash(job)
    assert len(apply_undo(workspace).plan.missing_paths) == 1 and len(read_tree(directory)) == 2


def test_a_redo_whose_trash_was_emptied_cannot_be_undone(directory):
    workspace = open_workspace(write_tree(directory, ["a", "b"]))
    apply_changes(workspace, {"a": "trash"})
    apply_undo(workspace)
    apply_undo(workspace, 2)
    workspace.empty_trash()
    with pytest.raises(TidyError, match="gone for good"):
        workspace.staging.stage_undo(3)
