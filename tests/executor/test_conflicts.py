"""Name conflicts, rename chains and merges lose no file and can be undone."""

import os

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
from tests.support import apply_plan, get_staged_paths, open_workspace, read_tree, write_tree
from tui.filesystem import names
from tui.job import Job
from tui.messages import TidyError
from tui.messages.text import escape_control_characters
from tui.plan.merge import flatten_directory, merge_directories


def stage_tidy_plan(directory, config=None):
    workspace = open_workspace(directory, config)
    workspace.staging.stage_tidy(Job())
    return workspace


def test_file_named_like_destination_directory_is_preserved(directory):
    original_tree = read_tree(write_tree(directory, ["Images", "a.jpg", "b.jpg"]))
    workspace = stage_tidy_plan(directory)
    apply_plan(workspace)
    assert read_tree(directory) == {
        "Images/a.jpg": "a.jpg",
        "Images/b.jpg": "b.jpg",
        "Other/Images": "Images",
    }
    apply_undo(workspace)
    assert read_tree(directory) == original_tree


def test_files_renamed_to_same_name_get_distinct_names(directory):
    workspace = open_workspace(write_tree(directory, ["1.png", "2.png", "3.png"]))
    stage_changes(workspace, dict.fromkeys(["1.png", "2.png", "3.png"], "shot.png"))
    assert sorted(get_staged_paths(workspace).values()) == [
        "shot (2).png",
        "shot (3).png",
        "shot.png",
    ]
    assert len(workspace.staging.plan.numbered_entries) == 2


@pytest.mark.parametrize(
    ("name", "existing_name", "expected_name"),
    [
        ("a.pdf", "a.pdf", "a (2).pdf"),
        ("b.tar.gz", "b.tar.gz", "b (2).tar.gz"),
        ("a.pdf", "A.PDF", "a (2).pdf"),
        ("é.txt", "e\u0301.txt", "é (2).txt"),
        ("文" * 85, "文" * 85, "文" * 83 + " (2)"),
    ],
)
def test_conflicting_name_gets_numeric_suffix(directory, name, existing_name, expected_name):
    workspace = open_workspace(write_tree(directory, {name: "new", f"To/{existing_name}": "old"}))
    apply_changes(workspace, {name: "To/"})
    assert read_tree(directory) == {f"To/{existing_name}": "old", f"To/{expected_name}": "new"}


@pytest.mark.parametrize("is_created_after_staging", [False, True])
def test_dangling_symlink_is_not_replaced(directory, is_created_after_staging):
    workspace = open_workspace(write_tree(directory, ["a.pdf", "To/"]))
    if is_created_after_staging:
        stage_changes(workspace, {"a.pdf": "To/"})
    (directory / "To/a.pdf").symlink_to("nowhere")
    if not is_created_after_staging:
        stage_changes(workspace, {"a.pdf": "To/"})
    apply_plan(workspace)
    assert read_tree(directory) == {
        "To/a.pdf": "-> nowhere",
        "a.pdf" if is_created_after_staging else "To/a (2).pdf": "a.pdf",
    }


@pytest.mark.parametrize(
    "changes", [{"a": "b", "b": "c"}, {"a": "b", "b": "a"}, {"a": "A", "b": "B"}]
)
def test_rename_chains_swaps_and_case_changes_round_trip(directory, changes):
    workspace = open_workspace(write_tree(directory, ["a", "b"]))
    apply_changes(workspace, changes)
    assert read_tree(directory) == {new_name: old_name for old_name, new_name in changes.items()}
    apply_undo(workspace)
    assert read_tree(directory) == {"a": "a", "b": "b"}


@pytest.mark.parametrize(
    ("existing_name", "typed_name"), [("Content", "content"), ("e\u0301te", "éte")]
)
def test_destination_matches_directory_ignoring_case_and_normalization(
    directory, existing_name, typed_name
):
    workspace = open_workspace(write_tree(directory, ["a", f"{existing_name}/"]))
    apply_changes(workspace, {"a": f"{typed_name}/"})
    assert read_tree(directory) == {f"{existing_name}/a": "a"}


def stage_merge(workspace, source, target, merge_function=merge_directories):
    entries = get_entry(workspace, source), get_entry(workspace, target)
    workspace.staging.edit_plan(
        lambda planner: merge_function(planner.draft, *entries, DEFAULT_REASON, Job()), Job()
    )


def test_a_nested_merge_keeps_both_copies(directory):
    original_tree = read_tree(
        write_tree(directory, ["2013a/x/p.jpg", "2013a/q.jpg", "2013/X/p.jpg"])
    )
    workspace = open_workspace(directory)
    stage_merge(workspace, "2013a", "2013")
    apply_plan(workspace)
    assert read_tree(directory) == {
        "2013/X/p.jpg": "2013/X/p.jpg",
        "2013/X/p (2).jpg": "2013a/x/p.jpg",
        "2013/q.jpg": "2013a/q.jpg",
    }
    apply_undo(workspace)
    assert read_tree(directory) == original_tree


def test_merged_directory_is_removed_only_if_empty(directory):
    workspace = open_workspace(write_tree(directory, ["one/a", "two/b"]))
    stage_merge(workspace, "one", "two")
    write_tree(directory, ["one/late"])
    assert get_failures(apply_plan(workspace)) == {"one": "the folder is not empty"}
    assert set(read_tree(directory)) == {"one/late", "two/a", "two/b"}


def test_file_moved_into_trashed_directory_is_trashed_separately(directory):
    workspace = open_workspace(write_tree(directory, ["a.log", "x/old"]))
    stage_changes(workspace, {"a.log": "x/log/"})
    stage_changes(workspace, {"x": "trash"})
    assert get_staged_paths(workspace) == {"a.log": "trash", "x": "trash"}
    apply_plan(workspace)
    assert set(read_normalized_tree(directory)) == {"trash/a.log", "trash/x/old"}


@pytest.mark.parametrize("target", ["x/", "x/y/", "x/new/"])
def test_rejects_moving_directory_into_itself(directory, target):
    workspace = open_workspace(write_tree(directory, ["x/y/a"]))
    with pytest.raises(TidyError, match="inside itself"):
        stage_changes(workspace, {"x": target})
    assert not workspace.staging.plan


def test_rejects_tree_over_depth_limit(directory):
    workspace = open_workspace(write_tree(directory, ["d/" * 120 + "a"]))
    with pytest.raises(TidyError, match="more than 100 deep"):
        stage_merge(workspace, "d", "", flatten_directory)


@pytest.mark.parametrize(
    "name", ["[Draft] a.pdf", "a\nb.pdf", "\x1b[2J.pdf", "\u202efdp.pdf", "\udcff.pdf", " a .pdf"]
)
def test_names_with_special_characters_round_trip(directory, name):
    workspace = stage_tidy_plan(write_tree(directory, [name]))
    apply_plan(workspace)
    assert read_tree(directory) == {f"Documents/{name}": name}
    [moved_file] = workspace.staging.list_files_moved_by_operation(1, Job())
    assert (
        moved_file.original_path == name
        and escape_control_characters(moved_file.current_path).isprintable()
    )
    apply_undo(open_workspace(directory))
    assert read_tree(directory) == {name: name}


@pytest.mark.parametrize(
    ("name", "typed_name"),
    [
        ("Shot 1.02\u202fPM.png", "Shot 1.02 PM.png"),
        ("Ertra\u0308ge.pdf", "Erträge.pdf"),
        ("REPORT.PDF", "report.pdf"),
    ],
)
def test_path_lookup_ignores_case_normalization_and_space_variants(directory, name, typed_name):
    staging = open_workspace(write_tree(directory, [name])).staging
    assert staging.path_resolver.find_entry(staging.plan, typed_name).name == name


@pytest.mark.parametrize("metadata_value", ["AC/DC", "../x", "CON", "a\\b:c", "x\n.", "文" * 200])
def test_metadata_is_sanitized_to_one_valid_filename(metadata_value):
    name = names.sanitize_name(metadata_value)
    assert names.validate_name(name) == name
    assert not set(name) & set("/\\:\n") and name != "CON"


@pytest.mark.parametrize("name", ["c:x", "a?.txt", "nul.txt", "end.", "COM1"])
def test_rejects_reserved_names_on_windows(monkeypatch, name):
    assert names.validate_name(name)
    with monkeypatch.context() as patch, pytest.raises(TidyError) as error_info:
        patch.setattr(os, "name", "nt")
        names.validate_name(name)
    assert error_info.value.key == "plan.windows_name"


def test_tidy_skips_directories_and_is_idempotent(tmp_path):
    directory = write_tree(tmp_path / "Documents", ["a.pdf", "b.jpg", "Mine/c.jpg", "Empty/"])
    apply_plan(stage_tidy_plan(directory))
    assert set(read_tree(directory)) == {"Documents/a.pdf", "Images/b.jpg", "Mine/c.jpg", "Empty/"}
    assert not stage_tidy_plan(directory).staging.plan


def test_creates_and_undoes_hundreds_of_directories(directory):
    original_tree = read_tree(write_tree(directory, [f"{n}.txt" for n in range(250)]))
    workspace = open_workspace(directory)
    assert (
        apply_changes(workspace, {name: f"in {name}/" for name in original_tree}).counts.made == 250
    )
    apply_undo(workspace)
    assert read_tree(directory) == original_tree
