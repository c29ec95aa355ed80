import os
import time

import pytest

from tests.support import (
    apply_plan,
    call_tool,
    get_staged_paths,
    open_workspace,
    read_tree,
    write_tree,
)
from tui.analysis.disk_usage import UsageBar, elide_middle, measure_disk_usage, render_bar_chart
from tui.job import Job


def stage_duplicate_removal(directory, files, **arguments):
    workspace = open_workspace(write_tree(directory, files))
    assert call_tool(workspace, "find_duplicates", trash=True, **arguments).is_success
    return sorted(get_staged_paths(workspace))


def build_identical_files(*paths):
    return dict.fromkeys(paths, "same")


def test_equal_size_and_header_do_not_imply_duplicate(directory):
    head = "x" * 9000
    assert stage_duplicate_removal(
        directory, {"a": head + "1", "b": head + "2", "c": head + "1"}
    ) == ["c"]


@pytest.mark.parametrize(
    ("paths", "expected_paths", "expected_reason"),
    [
        ("a.pdf|a (1).pdf|Taxes/a.pdf", "a (1).pdf|a.pdf", "it is filed"),
        ("a 副本.pdf|a.pdf", "a 副本.pdf", "cleaner name"),
        ("a (1).pdf|a - Copy.pdf|a.pdf", "a (1).pdf|a - Copy.pdf", "cleaner name"),
        ("z.pdf|a.pdf", "a.pdf", "oldest"),
        ("Taxes/a.pdf|Backup/a.pdf|Backup/a (1).pdf", "Backup/a (1).pdf", "Backup/a.pdf, which"),
    ],
)
def test_selects_the_original_and_reports_the_reason(
    directory, paths, expected_paths, expected_reason
):
    write_tree(directory, build_identical_files(*paths.split("|")))
    for age, path in enumerate(paths.split("|")):
        os.utime(directory / path, (10**9 + age, 10**9 + age))
    workspace = open_workspace(directory)
    call_tool(workspace, "find_duplicates", trash=True)
    assert sorted(get_staged_paths(workspace)) == expected_paths.split("|")
    assert all(
        expected_reason in change.reason.text for change in workspace.staging.plan.changes.values()
    )


def test_copies_in_different_directories_are_only_listed(directory):
    workspace = open_workspace(
        write_tree(directory, build_identical_files("Backup/a.pdf", "Taxes/a.pdf"))
    )
    assert "Taxes/a.pdf = Backup/a.pdf" in call_tool(workspace, "find_duplicates", trash=True).text
    assert not get_staged_paths(workspace)
    call_tool(workspace, "find_duplicates", trash=True, across_folders=True)
    assert get_staged_paths(workspace) == {"Taxes/a.pdf": "trash"}


@pytest.mark.parametrize(
    "recycle_path",
    [
        *("@Recycle", "Share/#snapshot/2025", "Network Recycle Bin 1/docs", "trashbox"),
        *("@GMT-2025.01.02-03.04.05", "Work/Previous Versions", "Sync Conflicts", "回收站"),
        *("FileHistory/me/PC", "Work - Copy", "Work (conflicted copy 2025-01-02)"),
    ],
)
@pytest.mark.parametrize("live_path", ["plan.txt", "Zoo/plan.txt"])
def test_live_file_outranks_an_older_copy_in_a_recycle_directory(
    directory, recycle_path, live_path
):
    write_tree(directory, build_identical_files(live_path, f"{recycle_path}/plan.txt"))
    os.utime(directory / recycle_path / "plan.txt", (10**9, 10**9))
    assert stage_duplicate_removal(directory, {}) == []
    assert live_path not in stage_duplicate_removal(directory, {}, across_folders=True)


@pytest.mark.parametrize(
    "copy_stem",
    [
        *("Kopie von plan", "Copie de plan", "Co\u0301pia de plan", "Kopia av plan", "Копия plan"),
        *("plan — копия (2)", "plan - 복사본", "planのコピー 2", "plan másolata", "plan拷貝"),
        *("plan (3. Kopie)", "plan (autre copie)", "Bản sao của plan", "สำเนาของ plan"),
        *("plan.sync-conflict-20250102-030405-ABCDEFG", "plan (Li's conflicted copy 2025-01-02)"),
    ],
)
def test_clean_name_outranks_an_older_localised_copy(directory, copy_stem):
    write_tree(directory, build_identical_files("plan.txt", f"{copy_stem}.txt"))
    os.utime(directory / f"{copy_stem}.txt", (10**9, 10**9))
    assert stage_duplicate_removal(directory, {}) == [f"{copy_stem}.txt"]


def test_shorter_name_breaks_a_tie_between_equal_mtimes(directory):
    for name in read_tree(
        write_tree(directory, build_identical_files("plan.txt", "plan - nakala.txt"))
    ):
        os.utime(directory / name, (10**9, 10**9))
    assert stage_duplicate_removal(directory, {}) == ["plan - nakala.txt"]


def test_duplicate_query_stages_nothing(directory):
    workspace = open_workspace(write_tree(directory, build_identical_files("a", "b")))
    assert call_tool(workspace, "find_duplicates").summary == "1 extra copy takes 4 B."
    assert not get_staged_paths(workspace)


def test_links_empty_files_and_projects_are_not_duplicates(directory):
    write_tree(
        directory, build_identical_files("b", "app/package.json", "app/b") | {"e": "", "f": ""}
    )
    os.link(directory / "b", directory / "c")
    os.symlink("b", directory / "d")
    assert stage_duplicate_removal(directory, {}) == []
    assert stage_duplicate_removal(directory, build_identical_files("a")) == ["a"]


def test_trashes_a_file_group_only_if_every_member_is_a_duplicate(directory):
    files = build_identical_files("a.cr2", "b.cr2", "c.cr2", "0.cr2") | {
        "a.xmp": "1",
        "b.xmp": "1",
        "c.xmp": "2",
    }
    files |= {"z.cr2": "another photo", "z.xmp": "1"}
    assert stage_duplicate_removal(directory, files) == ["0.cr2", "b.cr2", "b.xmp"]


def test_the_last_copy_survives_later_changes(directory):
    workspace = open_workspace(write_tree(directory, build_identical_files("a", "b")))
    call_tool(workspace, "find_duplicates", trash=True)
    original_stat = os.stat(directory / "a")
    (directory / "a").write_text("edit")
    os.utime(directory / "a", ns=(original_stat.st_atime_ns, original_stat.st_mtime_ns))
    assert apply_plan(workspace).failures
    assert read_tree(directory) == {"a": "edit", "b": "same"}


def test_trashed_copy_is_not_chosen_as_the_original(directory):
    workspace = open_workspace(write_tree(directory, build_identical_files("a", "b")))
    call_tool(workspace, "delete_file", path="a")
    call_tool(workspace, "find_duplicates", trash=True)
    assert get_staged_paths(workspace) == {"a": "trash"}


def test_removes_only_empty_unprotected_directories(directory):
    preserved_paths = ["full/a", "dot/.keep", "app/package.json", "app/empty/", "X.app/", ".cache/"]
    workspace = open_workspace(
        write_tree(directory, [*preserved_paths, "a/b/c/", "full/empty/", "old/x.txt"])
    )
    call_tool(workspace, "move_file", source="old/x.txt", destination="full/")
    call_tool(workspace, "remove_empty_folders")
    apply_plan(workspace)
    assert sorted(read_tree(directory)) == sorted([*preserved_paths, "full/x.txt"])
    assert call_tool(workspace, "remove_empty_folders").text == "There are no empty folders."


def test_overview_reports_usage_without_ignored_paths(directory):
    files = {
        "a.pdf": "x" * 10,
        "Films/b.mkv": "x" * 900,
        "app/.git/pack": "x" * 50,
        "secret/c": "x",
    }
    write_tree(directory, files)
    os.utime(directory / "Films/b.mkv", (0, time.time() - 400 * 86_400))
    workspace = open_workspace(directory, 'ignore = ["secret/"]')
    staging = workspace.staging
    usage = measure_disk_usage(staging.snapshot, staging.categories, staging.snapshot.root, Job())
    assert usage.by_category == [("Videos", 1, 900), ("Other", 1, 50), ("Documents", 1, 10)]
    assert usage.by_directory == [("Films/", 1, 900), ("app/", 1, 50), ("loose files", 1, 10)]
    assert usage.by_age == [("past week", 2, 60), ("over a year ago", 1, 900)]
    result = call_tool(workspace, "overview")
    assert result.summary == "Downloads: 3 files, 960 B"
    assert "Films/b.mkv" in result.text
    assert not any(name in result.text + result.model_text for name in ("secret", ".git"))


def test_long_name_is_truncated_in_the_middle():
    assert elide_middle("年度报告最终版本.pdf", 12) == "年度报….pdf"


def test_bars_align_with_chinese_labels():
    assert render_bar_chart([UsageBar("文档", 2, 1000), UsageBar("Audio", 10, 500)], 28) == [
        "文档  ━━━━━━━━━━  1.0 KB   2",
        "Audio ━━━━━        500 B  10",
    ]


def test_ungrouped_copy_of_a_group_member_is_a_duplicate(directory):
    files = {"IMG_1.CR3": "raw", "IMG_1.JPG": "jpeg", "IMG_1 copy.JPG": "jpeg", "A/x.jpg": "jpeg"}
    workspace = open_workspace(write_tree(directory, files))
    call_tool(workspace, "find_duplicates", trash=True)
    assert get_staged_paths(workspace) == {"IMG_1 copy.JPG": "trash"}
    assert not apply_plan(workspace).failures
