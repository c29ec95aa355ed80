"""Detection of file groups and protected entries, including false positives."""

import os
import socket

import pytest

from tests.plan_helpers import apply_changes, apply_undo, get_entry, stage_changes
from tests.support import apply_plan, get_staged_paths, open_workspace, read_tree, write_tree
from tui.filesystem.entry import DIRECTORY
from tui.job import Job
from tui.messages import TidyError


def scan_file_groups(directory):
    snapshot = open_workspace(directory).staging.snapshot
    grouped_entries = [entry for entry in snapshot.get_children(snapshot.root) if entry.file_group]
    return {frozenset(member.name for member in entry.group_members) for entry in grouped_entries}


def scan_protection_reasons(directory, config_text=None):
    snapshot = open_workspace(directory, config_text).staging.snapshot
    return {
        entry.name: entry.protection_reason
        for entry in snapshot.get_children(snapshot.root)
        if entry.protection_reason
    }


@pytest.mark.parametrize(
    "names",
    [
        "IMG_1.CR2 IMG_1.JPG IMG_1.xmp IMG_1.AAE",
        "IMG_1.CR2 IMG_1.CR2.xmp IMG_1.CR2.pp3",
        "IMG_1.HEIC IMG_1.MOV IMG_1.AAE",
        "IMG_1.HEIC IMG_1.JPG IMG_1.MP4",
        "IMG_1.mkv IMG_1.en.srt IMG_1.zh.ass IMG_1.es-419.forced.srt IMG_1.简体.srt",
        "IMG_1.part1.rar IMG_1.part2.rar",
        "IMG_1.7z.001 IMG_1.7z.002",
        "IMG_1.zip IMG_1.z01 IMG_1.z02",
        "IMG_1.shp IMG_1.shx IMG_1.dbf",
    ],
)
def test_file_group_is_moved_and_renamed_together(directory, names):
    names = names.split()
    workspace = open_workspace(write_tree(directory, names))
    apply_changes(workspace, {names[-1]: "To/" + names[-1].replace("IMG_1", "Trip")})
    assert read_tree(directory) == {"To/" + name.replace("IMG_1", "Trip"): name for name in names}
    apply_undo(workspace)
    assert set(read_tree(directory)) == set(names)


@pytest.mark.parametrize(
    "names",
    [
        "report.pdf report.docx report.txt",
        "logo.png logo.jpg logo.svg",
        "Show.mkv Show.S01E02.srt",
        "IMG_1.jpg IMG_1.old.xmp IMG_10.xmp",
        "clip.mp4 clip.jpg",
        "rates.100 rates.200",
        "a.zip a.rar",
        "page.html page_notes/",
    ],
)
def test_unrelated_files_with_similar_names_are_not_grouped(directory, names):
    assert not scan_file_groups(write_tree(directory, names.split()))


def test_large_video_is_not_grouped_as_a_live_photo(directory):
    write_tree(directory, ["trip.jpg", "trip.mov"])
    assert scan_file_groups(directory)
    os.truncate(directory / "trip.mov", 10**9)
    assert not scan_file_groups(directory)


def test_name_conflict_numbers_the_whole_group(directory):
    workspace = open_workspace(write_tree(directory, ["p.CR2", "p.xmp", "To/p.xmp"]))
    stage_changes(workspace, {"p.CR2": "To/"})
    assert get_staged_paths(workspace) == {"p.CR2": "To/p (2).CR2", "p.xmp": "To/p (2).xmp"}


def test_undo_numbers_the_whole_group_on_a_name_conflict(directory):
    workspace = open_workspace(write_tree(directory, ["p.CR2", "p.xmp"]))
    apply_changes(workspace, {"p.CR2": "To/"})
    write_tree(directory, {"p.CR2": "another photo"})
    apply_undo(workspace)
    assert read_tree(directory) == {
        "p.CR2": "another photo",
        "p (2).CR2": "p.CR2",
        "p (2).xmp": "p.xmp",
    }


@pytest.mark.parametrize("names", [["a.html", "a_files/i.png"], ["a.cue", "a.flac"]])
def test_group_with_internal_name_references_is_not_renamed(directory, names):
    workspace = open_workspace(write_tree(directory, [*names, f"Full/{names[0]}"]))
    for target in ("b" + names[0][1:], "Full/"):
        plan = stage_changes(workspace, {names[0]: target})
        assert not plan and "break" in next(plan.iter_kept_and_blocked_entries())[1]
    apply_changes(workspace, {names[0]: "To/"})
    assert {f"To/{name}" for name in names} < set(read_tree(directory))


@pytest.mark.parametrize(
    "marker_paths",
    [
        *("x/.git/HEAD", "x/.git", "x/package.json", "x/pyproject.toml", "x/Cargo.toml"),
        *("x/Assets/a x/ProjectSettings/b", "X.app/Contents/a", "P.photoslibrary/database/a"),
    ],
)
def test_project_or_bundle_is_movable_but_not_traversable(directory, marker_paths):
    name = marker_paths.partition("/")[0]
    workspace = open_workspace(
        write_tree(directory, [*marker_paths.split(), f"{name}/a.jpg", "b.jpg"])
    )
    snapshot = workspace.staging.snapshot
    assert {entry.path for entry in snapshot.walk(snapshot.root, Job())} == {name, "b.jpg"}
    with pytest.raises(TidyError, match="cannot be entered"):
        stage_changes(workspace, {"b.jpg": f"{name}/"})
    apply_changes(workspace, {name: "To/"})
    assert f"To/{name}/a.jpg" in read_tree(directory)


@pytest.mark.parametrize(
    "child_path",
    ["app/a", "x/ProjectSettings/a", "x/package.json/a", "x/.gitignore", "v1.2/a.py", "x.part/a"],
)
def test_ordinary_directory_is_traversable(directory, child_path):
    workspace = open_workspace(write_tree(directory, [child_path]))
    entry = get_entry(workspace, child_path.partition("/")[0])
    assert entry.kind is DIRECTORY and workspace.staging.snapshot.is_traversable(entry)


@pytest.mark.parametrize(
    ("names", "expected_reason"),
    [
        ("x.zip.part x.zip", "partial"),
        ("x.Ab3dEf9h.zip.part x.zip", "partial"),
        ("x.iso.crdownload", "partial"),
        ("x.dmg.download/ x.dmg", "partial"),
        ("x.iso.aria2 x.iso", "partial"),
        ("talk.mkv.temp talk.mkv", "partial"),
        ("x.7z.FDMDOWNLOAD x.7z", "partial"),
        ("x.mp4.part-Frag12 x.mp4 y.iso.part3", "partial"),
        ("x.zip.tmp x.zip y.pdf.crswap z.avi.bc!", "partial"),
        ("x.mkv.bt.xltd x.mkv", "partial"),
        ("~$plan.docx plan.docx", "open"),
        ("~$arterly.docx quarterly.docx", "open"),
        (".~lock.plan.odt# plan.odt", "open"),
        (".a.txt.swp a.txt", "open"),
        ("a.db a.db-wal a.db-shm", "open"),
        (".env .config/", "hidden"),
        ("desktop.ini Thumbs.db", "system"),
        ("Game.lnk app.desktop site.url", "shortcut"),
        (".a.jpg.icloud", "cloud"),
    ],
)
def test_protected_entries_have_the_expected_reason_and_are_not_staged(
    directory, names, expected_reason
):
    write_tree(directory, dict.fromkeys([*names.split(), "other.pdf"], ""))
    assert scan_protection_reasons(directory) == {
        name.rstrip("/"): expected_reason for name in names.split()
    }
    workspace = open_workspace(directory)
    plan = workspace.staging.stage_tidy(Job())
    assert list(get_staged_paths(workspace)) == ["other.pdf"]
    assert {e.name for e, _ in plan.iter_kept_and_blocked_entries()} == {
        n for n in names.split() if n[-1] != "/"
    }


def test_ordinary_siblings_of_protected_files_are_not_protected(directory):
    unprotected_names = [
        "myplan.docx",
        "~notes.txt",
        "x.zip",
        "part",
        "a.cfg",
        "download.pdf",
        "a.tmp",
        "zip.tmp",
    ]
    write_tree(directory, [*unprotected_names, "~$plan.docx", "plan.docx", "x.Ab3dEf9h.zip.part"])
    assert not scan_protection_reasons(directory).keys() & unprotected_names


def test_links_pipes_and_sockets_are_protected_regardless_of_name(directory, monkeypatch):
    monkeypatch.chdir(directory)
    os.mkfifo("~pipe.txt")
    os.symlink("loop", "loop")
    os.symlink("..", "~up")
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind("s.pdf")
    assert scan_protection_reasons(directory) == {
        "~pipe.txt": "special",
        "s.pdf": "special",
        "loop": "link",
        "~up": "link",
    }
    workspace = open_workspace(directory, '[rules.a]\ntext_contains = "a"\nto = "A"')
    assert not workspace.staging.stage_tidy(Job())
    snapshot = workspace.staging.snapshot
    assert len(list(snapshot.walk(snapshot.root, Job(), traverse_all=True))) == 4


def test_protected_member_protects_its_group(directory):
    write_tree(directory, ["p.CR2", "p.xmp"])
    assert scan_protection_reasons(directory, 'ignore = ["*.xmp"]') == {
        "p.CR2": "set",
        "p.xmp": "ignored",
    }


def test_only_user_selection_overrides_protection(directory):
    workspace = open_workspace(write_tree(directory, ["x.part"]))
    assert not stage_changes(workspace, {"x.part": "trash"})
    assert stage_changes(workspace, {"x.part": "trash"}, user_selected=["x.part"])


@pytest.mark.parametrize(
    "protected_path", ["keep-me", "deep/keep-me", ".env", "x.part", "deep/~$a.docx"]
)
def test_trashing_a_directory_does_not_bypass_protection(directory, protected_path):
    workspace = open_workspace(
        write_tree(directory, [f"Old/{protected_path}", "Old/a"]), 'ignore = ["keep-*"]'
    )
    plan = stage_changes(workspace, {"Old": "trash"})
    [(_, reason)] = plan.iter_kept_and_blocked_entries()
    assert not plan and "holds something that stays" in reason and "keep-me" not in reason
    plan = stage_changes(workspace, {"Old": "trash"}, user_selected=["Old"])
    assert "would stay" in plan.warnings[get_entry(workspace, "Old")]


def test_metadata_files_and_projects_do_not_block_trashing_their_parent(directory):
    write_tree(directory, ["Old/.DS_Store", "Old/Thumbs.db", "Old/code/.git/HEAD"])
    plan = stage_changes(open_workspace(directory), {"Old": "trash"})
    assert plan and not plan.warnings


@pytest.mark.parametrize(
    ("pattern", "child_path", "is_move_expected"),
    [("Work/secret/", "secret/a", False), ("secret/", "secret/a", True), ("z", "a.part", False)],
)
def test_directory_move_preserves_ignore_matches_and_partial_downloads(
    directory, pattern, child_path, is_move_expected
):
    workspace = open_workspace(
        write_tree(directory, [f"Work/{child_path}"]), f'ignore = ["{pattern}"]'
    )
    assert bool(stage_changes(workspace, {"Work": "Job"})) is is_move_expected


def test_warns_when_moving_a_link_target(directory):
    write_tree(directory, ["a.txt", "b.txt", "Both/c.txt"])
    (directory / "to-a").symlink_to("a.txt")
    (directory / "Both/to-c").symlink_to("c.txt")
    workspace = open_workspace(directory)
    plan = stage_changes(workspace, dict.fromkeys(["a.txt", "b.txt", "Both"], "To/"))
    assert {e.path: reason for e, reason in plan.warnings.items()} == {
        "a.txt": "breaks the link to-a"
    }
    assert not apply_plan(workspace).failures


def test_warns_when_moving_a_directory_with_an_outward_relative_link(directory):
    write_tree(directory, ["a.txt", "Box/"])
    (directory / "Box/to-a").symlink_to("../a.txt")
    plan = stage_changes(open_workspace(directory), {"Box": "To/"})
    assert list(plan.warnings.values()) == ["breaks the link Box/to-a"]


def test_new_html_file_makes_its_asset_directory_non_traversable(directory):
    staging = open_workspace(write_tree(directory, ["w_files/logo.png"])).staging
    (asset_directory,) = staging.snapshot.get_children(staging.snapshot.root)
    assert staging.snapshot.is_traversable(asset_directory)
    write_tree(directory, ["w.html"])
    staging.refresh_snapshot_and_plan()
    assert not staging.snapshot.is_traversable(asset_directory)
    assert [member.name for member in asset_directory.group_members] == ["w.html", "w_files"]
