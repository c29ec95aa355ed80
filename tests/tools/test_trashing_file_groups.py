"""Trashing selects the named files and their dependants, and exceptions take precedence."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import (
    apply_plan,
    call_tool,
    get_staged_paths,
    open_workspace,
    read_tree,
    run_cli,
    write_tree,
)
from tui.job import Job
from tui.plan.plan import Plan
from tui.ui.screens.review.groups import group_changes

PHOTO = "p.CR2 p.JPG p.xmp p.CR2.pp3"
LIVE_PHOTO = "i.HEIC i.MOV i.AAE"
FILM = "f.mkv f.srt f.en.srt"


def get_trashed_paths(workspace):
    return {path for path, target in get_staged_paths(workspace).items() if target == "trash"}


def get_remaining_paths(directory):
    return {path for path in read_tree(directory) if not path.startswith(".tidy-trash")}


@pytest.mark.parametrize(
    ("names", "arguments", "expected"),
    [
        (FILM, {"files": "f.srt"}, "f.srt"),
        (FILM, {"files": "f.mkv"}, FILM),
        (FILM, {"extension": "srt"}, "f.srt f.en.srt"),
        (FILM, {"extension": "mkv", "except_files": "f.srt"}, "f.mkv f.en.srt"),
        (FILM + " a.txt", {"all": True, "except_files": "f.mkv"}, "a.txt"),
        (FILM + " a.txt", {"all": True, "except_extension": "mkv"}, "a.txt"),
        ("f.mp4 f.mkv f.srt", {"files": "f.mp4"}, "f.mp4"),
        ("f.mp4 f.mkv f.srt", {"files": ["f.mp4", "f.mkv"]}, "f.mp4 f.mkv f.srt"),
        (LIVE_PHOTO, {"files": "i.MOV", "except_files": "i.HEIC"}, "i.MOV"),
        (LIVE_PHOTO, {"files": "i.HEIC"}, LIVE_PHOTO),
        (LIVE_PHOTO, {"files": "i.HEIC", "except_files": "i.MOV"}, "i.HEIC"),
        (LIVE_PHOTO + " v.mp4", {"category": "Videos"}, "v.mp4"),
        (PHOTO + " q.CR2 q.xmp", {"extension": "cr2"}, "p.CR2 p.CR2.pp3 q.CR2 q.xmp"),
        (PHOTO, {"extension": "cr2", "except_extension": "jpg"}, "p.CR2 p.CR2.pp3"),
        (PHOTO, {"extension": "jpg"}, "p.JPG"),
        (PHOTO, {"extension": ["jpg", "cr2"]}, PHOTO),
        ("s.crt s.key", {"files": "s.crt"}, "s.crt"),
        ("a.zip a.z01", {"files": "a.zip"}, "a.zip a.z01"),
        ("a.zip a.z01", {"all": True, "except_files": "a.z01"}, ""),
        ("w.html w_files/i.png", {"files": "w.html"}, "w.html w_files/i.png"),
        ("w.html w_files/i.png", {"files": "w_files"}, "w_files/i.png"),
        ("D/a.pdf D/b.txt", {"files": "D", "except_extension": "pdf"}, "D/b.txt"),
        ("D/E/a D/E/b D/c", {"files": "D", "except_files": "D/E/a"}, "D/E/b D/c"),
    ],
)
def test_trashes_selected_files_and_their_dependants(directory, names, arguments, expected):
    workspace = open_workspace(write_tree(directory, names.split()))
    assert call_tool(workspace, "delete_files", **arguments).is_success
    if expected:
        assert not apply_plan(workspace).failures
    assert not workspace.staging.plan
    assert get_remaining_paths(directory) == set(names.split()) - set(expected.split())


@pytest.mark.parametrize("only", [{}, {"only": "trash"}])
@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("names", "deleted", "kept", "expected"),
    [
        (LIVE_PHOTO, {"files": "i.MOV"}, {"files": "i.HEIC"}, "i.MOV"),
        (FILM, {"files": "f.mkv"}, {"files": "f.srt"}, "f.mkv f.en.srt"),
        (FILM + " a.txt", {"all": True}, {"files": "f.mkv"}, "a.txt"),
        (PHOTO, {"extension": "cr2"}, {"extension": "jpg"}, "p.CR2 p.CR2.pp3"),
        ("py.exe go.exe", {"category": "Installers"}, {"name_contains": "py"}, "go.exe"),
        ("D/E/a D/E/b D/c", {"files": "D"}, {"files": "D/E/a"}, "D/E/b D/c"),
        ("D/a.pdf D/b.txt", {"files": "D"}, {"extension": "pdf"}, "D/b.txt"),
        ("D/f.mkv D/f.srt D/b", {"files": "D"}, {"files": "D/f.mkv"}, "D/b"),
        ("D/a.txt b.txt", {"extension": "txt", "subfolders": True}, {"files": "D"}, "b.txt"),
        ("D/package.json D/a D/b", {"files": "D"}, {"name_contains": "json"}, ""),
    ],
)
def test_exception_takes_precedence_in_either_order(
    directory, names, deleted, kept, expected, order, only
):
    workspace = open_workspace(write_tree(directory, names.split()))
    for tool, arguments in [("delete_files", deleted), ("keep_files", kept | only)][::order]:
        assert call_tool(workspace, tool, **arguments).is_success
    assert get_trashed_paths(workspace) == set(expected.split())


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ({"all": True}, {"b.txt"}),
        ({"files": "a.pdf"}, {"a.pdf"}),
        ({"extension": "pdf"}, {"a.pdf"}),
    ],
)
def test_later_message_overrides_an_exception_only_by_repeating_it(directory, arguments, expected):
    workspace = open_workspace(write_tree(directory, ["a.pdf", "b.txt"]))
    call_tool(workspace, "keep_files", extension="pdf")
    workspace.agent.state.user_messages.append("a later message")
    call_tool(workspace, "delete_files", **arguments)
    assert get_trashed_paths(workspace) == expected


def test_exempt_file_does_not_follow_its_destination_into_the_trash(directory):
    workspace = open_workspace(write_tree(directory, ["a.pdf", "D/b"]))
    call_tool(workspace, "keep_files", files="a.pdf", only="trash")
    call_tool(workspace, "move_file", source="a.pdf", destination="D/")
    call_tool(workspace, "delete_file", path="D")
    assert get_staged_paths(workspace) == {"D": "trash"}


@pytest.mark.parametrize("order", [1, -1])
def test_remaining_members_move_and_are_numbered_together(directory, order):
    workspace = open_workspace(write_tree(directory, [*PHOTO.split(), "To/p.xmp"]))
    original_tree = read_tree(directory)
    calls = [
        ("delete_files", {"extension": "cr2"}),
        ("move_files", {"extension": "jpg", "to": "To"}),
    ]
    for tool, arguments in calls[::order]:
        call_tool(workspace, tool, **arguments)
    workspace.staging.set_plan_without_stale_changes(workspace.staging.plan)
    assert not apply_plan(workspace).failures
    assert get_remaining_paths(directory) == {"To/p.xmp", "To/p (2).JPG", "To/p (2).xmp"}
    run_cli(directory, "--undo", "--yes")
    assert read_tree(directory) == original_tree


def test_tidy_sorts_the_members_that_are_not_trashed(directory):
    workspace = open_workspace(write_tree(directory, ["p.CR2", "p.JPG"]))
    call_tool(workspace, "delete_file", path="p.CR2")
    workspace.staging.stage_tidy(Job())
    assert get_staged_paths(workspace) == {"p.CR2": "trash", "p.JPG": "Images/p.JPG"}


def test_rest_includes_the_raw_of_a_kept_jpeg(directory):
    workspace = open_workspace(write_tree(directory, ["p.CR2", "p.JPG", "p.xmp", "q.CR2"]))
    call_tool(workspace, "keep_files", extension="jpg")
    call_tool(workspace, "delete_files", rest=True)
    assert get_trashed_paths(workspace) == {"p.CR2", "q.CR2"}


def test_reply_counts_only_what_is_trashed(directory):
    workspace = open_workspace(write_tree(directory, FILM.split()))
    assert call_tool(workspace, "delete_file", path="f.srt").text == "f.srt → trash (1 item)"
    assert "2 more files go along" in call_tool(workspace, "delete_file", path="f.mkv").text


def test_review_has_one_row_for_the_trashed_members_of_a_group(directory):
    workspace = open_workspace(write_tree(directory, [*PHOTO.split(), *FILM.split()]))
    call_tool(workspace, "delete_files", files=["p.CR2", "p.JPG", "f.srt"])
    [group] = group_changes(workspace.staging.plan)
    assert ({entry.name for entry in group.entries}, group.total_count) == ({"p.CR2", "f.srt"}, 5)
    row = next(entry for entry in group.entries if entry.name == "p.CR2")
    plan = workspace.staging.edit_plan(lambda planner: planner.draft.set_skipped([row]), Job())
    assert (get_staged_paths(workspace), group_changes(plan)[0].skipped_count) == (
        {"f.srt": "trash"},
        4,
    )


NAMES = [*PHOTO.split(), *LIVE_PHOTO.split(), "D/f.mkv", "D/f.srt", "D/b", "D"]
TOOLS = {"delete_files": {}, "keep_files": {}, "move_files": {"to": "To"}}


@settings(max_examples=150)
@given(st.lists(st.tuples(st.sampled_from(list(TOOLS)), st.sampled_from(NAMES)), max_size=6))
def test_any_calls_trash_no_kept_file_and_no_unnamed_primary(directory, calls):
    if not any(directory.iterdir()):
        write_tree(directory, NAMES[:-1])
    workspace = open_workspace(directory)
    staging = workspace.staging
    entries = {
        name: staging.path_resolver.find_entry(Plan(staging.snapshot), name) for name in NAMES
    }
    for tool, name in calls:
        call_tool(
            workspace,
            tool,
            files=workspace.agent.state.assign_short_id(entries[name]),
            **TOOLS[tool],
        )
    plan = staging.plan
    for name, entry in entries.items():
        is_unnamed_primary = (
            name in ("p.CR2", "p.JPG", "i.HEIC") and ("delete_files", name) not in calls
        )
        if ("keep_files", name) in calls or is_unnamed_primary:
            assert plan.will_exist(entry)
    row_total = sum(
        group.total_count for group in group_changes(plan) if group.kind in ("trash", "move")
    )
    assert row_total == plan.counts.trashed + plan.counts.moved
    staging.set_plan_without_stale_changes(plan)
    assert staging.plan.changes == plan.changes
