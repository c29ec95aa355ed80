import os

import pytest

from tests.support import (
    apply_plan,
    call_tool,
    get_staged_paths,
    open_workspace,
    read_tree,
    write_tree,
)
from tui.filesystem.copy_markers import strip_copy_markers

MARCH_2024_TIMESTAMP = 1_709_640_000  # noon on 2024-03-05


def apply_renames(directory, names, **arguments):
    """Apply `rename_files`, assert that a second call is a no-op, and return the new names."""
    write_tree(directory, names)
    for name in names:
        os.utime(directory / name, (MARCH_2024_TIMESTAMP, MARCH_2024_TIMESTAMP))
    workspace = open_workspace(directory)
    assert call_tool(workspace, "rename_files", **arguments).is_success
    moves = get_staged_paths(workspace)
    if moves:
        apply_plan(workspace)
    call_tool(workspace, "rename_files", **arguments)
    assert get_staged_paths(workspace) == {}
    return [moves.get(name, name) for name in names]


@pytest.mark.parametrize(
    ("arguments", "before", "after"),
    [
        ({"find": " ", "replace": "_"}, "a b\u202fPM.txt|c.txt", "a_b_PM.txt|c.txt"),
        ({"find": "ÄB"}, "x a\u0308b.txt|äb.txt", "x.txt|äb.txt"),
        ({"find": "x", "replace": r"\1"}, "x.txt", r"\1.txt"),
        ({"find": "x", "replace": "a/b"}, "x.txt", "x.txt"),
        ({"case": "lower"}, "My FILE.PDF|B.tar.GZ", "my file.pdf|b.tar.gz"),
        ({"case": "upper"}, "a.pdf", "A.pdf"),
        (
            {"case": "title"},
            "don't_stop 2nd CV.txt|ALL CAPS.md",
            "Don't_Stop 2nd CV.txt|All Caps.md",
        ),
        ({"clean": True}, "a%20b (1).pdf|c.pdf|c (2).pdf", "a b.pdf|c.pdf|c (2).pdf"),
        (
            {"template": "{date} {stem}"},
            "a.txt|2019-01-01 b.txt",
            "2024-03-05 a.txt|2019-01-01 b.txt",
        ),
        ({"template": "{stem} old.{ext}"}, "a.txt", "a old.txt"),
        ({"template": "{date}"}, "a.txt|b.txt", "2024-03-05.txt|2024-03-05 (2).txt"),
        ({"template": "Trip {counter}"}, "p10.txt|p9.txt", "Trip 2.txt|Trip 1.txt"),
        ({"template": "Trip {counter}"}, "a.txt|Trip 1.txt", "Trip 2.txt|Trip 1.txt"),
        ({"template": "{counter}"}, "20.txt|31.txt", "1.txt|2.txt"),
        ({"template": "T{counter}", "glob": "a*"}, "a.txt|T07.md", "T08.txt|T07.md"),
        ({"template": "{stem}_{counter}"}, "IMG_0412.txt", "IMG_0412_1.txt"),
        ({"template": "x {stem}"}, "Film.mkv|Film.en.srt", "x Film.mkv|x Film.en.srt"),
        ({"template": "{stem} x"}, "a.7z.001|a.7z.002", "a x.7z.001|a x.7z.002"),
        ({"template": "old {n}", "regex": r"(?P<n>.+)\.txt"}, "a.txt", "old a.txt"),
        ({"template": "{n}", "regex": r"Erträge (?P<n>\d+)"}, "ertra\u0308ge 7.txt", "7.txt"),
        ({"template": "{stem} x"}, "字" * 83 + ".txt", "字" * 83 + " x.txt"),
        ({"template": "{stem} final"}, "字" * 83 + ".txt", "字" * 81 + " final.txt"),
        ({"template": "{date} {stem}"}, "字" * 83 + ".txt", "2024-03-05 " + "字" * 80 + ".txt"),
    ],
)
def test_renames_files_idempotently(directory, arguments, before, after):
    assert apply_renames(directory, before.split("|"), **arguments) == after.split("|")


def test_consecutive_renames_compose(directory):
    workspace = open_workspace(write_tree(directory, ["A B.txt"]))
    call_tool(workspace, "rename_files", find=" ", replace="_")
    call_tool(workspace, "rename_files", template="X-{stem}", case="lower")
    apply_plan(workspace)
    assert read_tree(directory) == {"x-a_b.txt": "A B.txt"}


def test_rejects_replace_without_find(directory):
    assert not call_tool(
        open_workspace(write_tree(directory, ["a"])), "rename_files", replace="x"
    ).is_success


def test_strips_copy_markers():
    for stem in (
        "Copy of a",
        "a copy 2",
        "a - Copy (3)",
        "a(1) (2)",
        "a - 副本",
        "a的副本",
        "a（1）",
    ):
        assert strip_copy_markers(stem) == "a"
    assert strip_copy_markers("%E5%8F%91%E7%A5%A8%20x") == "发票 x"
    for stem in ("Film (2019)", "photocopy", "copy", "(1)", "50%effort", "a%2Fb", "合同副本"):
        assert strip_copy_markers(stem) == stem
