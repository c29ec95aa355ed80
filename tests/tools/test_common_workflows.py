"""Tool behaviour on typical photo and source-code directories."""

import os
from datetime import datetime

import pytest

from tests.content.documents import build_jpeg
from tests.support import apply_plan, call_tool, get_staged_paths, open_workspace, write_tree
from tui.job import Job


def create_workspace(directory, files):
    return open_workspace(write_tree(directory, files))


def test_taken_filter_uses_group_capture_date_or_mtime(directory):
    photo = build_jpeg(capture_date="2008:05:30 15:56:01")
    workspace = create_workspace(
        directory, {"a.jpg": photo, "a.xmp": "x", "new.png": "x", "old.png": "x"}
    )
    os.utime(directory / "old.png", (0, datetime(2008, 7, 1).timestamp()))
    call_tool(
        workspace, "move_files", taken_since="2008-01-01", taken_before="2009-01-01", to="Old"
    )
    assert sorted(get_staged_paths(workspace)) == ["a.jpg", "a.xmp", "old.png"]
    workspace.staging.discard_plan()
    call_tool(workspace, "delete_files", taken_since="2009-01-01")
    assert list(get_staged_paths(workspace)) == ["new.png"]


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ({"name_word": "tax"}, ["2025_taxes.txt", "MyTax.txt"]),
        ({"name_has_all": ["身", "证"]}, ["身份证.txt"]),
    ],
)
def test_filters_by_words_in_names(directory, condition, expected):
    names = [
        "2025_taxes.txt",
        "MyTax.txt",
        "syntax taxi.txt",
        "身份证.txt",
        "学生证.txt",
        "健身.txt",
    ]
    call_tool(workspace := create_workspace(directory, names), "move_files", to="A", **condition)
    assert sorted(get_staged_paths(workspace)) == expected


@pytest.mark.parametrize("extra_files", [[], ["Backup/100/c.txt"]])
def test_merge_resolves_a_nested_destination(directory, extra_files):
    workspace = create_workspace(directory, ["DCIM/100/a.txt", "DCIM/101/b.txt", *extra_files])
    call_tool(workspace, "merge_folder", source="101", destination="100")
    assert get_staged_paths(workspace)["DCIM/101/b.txt"] == "DCIM/100/b.txt"


@pytest.mark.parametrize("arguments", [{"extension": "pdf"}, {"about": "Merge"}])
def test_undo_selects_the_matching_operation(directory, arguments):
    workspace = create_workspace(directory, ["a.pdf", "b.txt"])
    for ext, request in (("pdf", "merge them"), ("txt", "move it")):
        call_tool(workspace, "move_files", extension=ext, to=ext)
        workspace.apply_plan(workspace.staging.plan.revision, Job(), request)
        workspace.staging.refresh_snapshot_and_plan()
    call_tool(workspace, "undo", **arguments)
    assert get_staged_paths(workspace)[
        "pdf/a.pdf"
    ] == "a.pdf" and "txt/b.txt" not in get_staged_paths(workspace)
    assert not call_tool(workspace, "undo", about="rename").is_success


def test_removes_whole_emoji_and_preserves_other_names(directory):
    names = ["❤️ best 👍🏽 of.txt", "1️⃣ first 🇨🇳.txt", "👨‍👩‍👧家.txt", "A™ 2 .txt", "🎉.txt"]
    call_tool(workspace := create_workspace(directory, names), "rename_files", no_emoji=True)
    assert sorted(get_staged_paths(workspace).values()) == ["best of.txt", "first.txt", "家.txt"]


def test_a_replacement_leaves_names_that_it_does_not_match(directory):
    call_tool(
        workspace := create_workspace(directory, ["a_b.txt", "c .txt"]),
        "rename_files",
        find="_",
        replace="-",
    )
    assert get_staged_paths(workspace) == {"a_b.txt": "a-b.txt"}


def test_reply_counts_added_group_members(directory):
    workspace = create_workspace(directory, ["a.CR2", "a.JPG", "a.xmp"])
    text = call_tool(workspace, "move_files", extension="cr2", to="RAW").text
    assert "2 more files go along" in text and "JPG, XMP" in text


def test_no_op_request_reports_nested_matches(directory):
    workspace = create_workspace(directory, ["a.HEIC", "a.MOV", "DCIM/100/b.mp4", "Video/c.mp4"])
    text = call_tool(workspace, "move_files", category="Videos", to="Video").text
    assert "1 match is in DCIM/100;" in text
    text = call_tool(workspace, "sort_files", by="date", in_folder="DCIM").text
    assert "further down" in text and "name the folder" not in text


def test_the_trash_is_listed(directory):
    call_tool(
        workspace := create_workspace(directory, ["a.txt", "b.txt"]), "delete_file", path="a.txt"
    )
    apply_plan(workspace)
    text = call_tool(workspace, "list_files", trash=True).text
    assert "1 item" in text and "a.txt" in text and "b.txt" not in text


def test_key_pairs_move_to_the_same_directory(directory):
    workspace = create_workspace(
        directory, ["id_ed25519", "id_ed25519.pub", "server.crt", "server.key"]
    )
    workspace.staging.stage_tidy(Job())
    assert {path.partition("/")[0] for path in get_staged_paths(workspace).values()} == {"Other"}


def test_request_for_protected_files_explains_the_override(directory):
    workspace = create_workspace(directory, ["a.zip.part"])
    assert "full name" in call_tool(workspace, "delete_files", extension="part").text
    assert not get_staged_paths(workspace)


def test_photo_count_excludes_sidecars(directory):
    workspace = create_workspace(directory, ["a.CR2", "a.JPG", "a.xmp", "b.png"])
    assert "3 files" in call_tool(workspace, "list_files", category="Images").summary
    assert "1 file" in call_tool(workspace, "list_files", extension="xmp").summary
