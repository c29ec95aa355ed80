import os
import time

import pytest

from tests.e2e.app_driver import open_app
from tests.support import SAMPLE_FILE_NAMES, get_staged_paths, read_tree, write_tree
from tui.job import Job
from tui.messages import Message, join_messages
from tui.plan.change import ChangeReason, KeepReason


@pytest.fixture
async def driver(directory):
    write_tree(
        directory,
        [*SAMPLE_FILE_NAMES, "photo.xmp", "big.zip.part", "Images/screenshot.png", "Taxes/2024/"],
    )
    async with open_app(directory) as driver:
        await driver.submit_text("tidy this")
        await driver.press_keys("ctrl+r")
        yield driver


async def edit_destination(driver, row, destination):
    await driver.move_cursor_to(row)
    await driver.press_keys("e", "ctrl+u")
    await driver.submit_text(destination)


async def test_skipped_rows_and_groups_are_not_moved(driver, directory):
    await driver.move_cursor_to("photo.jpg  + .xmp")
    await driver.press_keys("space")
    await driver.move_cursor_to("Code/")
    await driver.press_keys("space")
    assert "Apply 6 of 10 changes?" in driver.screen_text
    await driver.press_keys("y")
    assert {"photo.jpg", "photo.xmp", "Main.java", "Videos/demo.mp4"} <= set(read_tree(directory))
    assert not (directory / "Code").exists()


async def test_y_immediately_after_skip_excludes_skipped_row(driver, directory):
    await driver.move_cursor_to("demo.mp4")
    await driver.type_text(" y")
    assert {"demo.mp4", "Documents/report.pdf"} <= set(read_tree(directory))


async def test_y_is_rejected_when_all_rows_are_skipped(driver):
    await driver.press_keys("z", "home")
    await driver.type_text(" j" * 5)
    await driver.press_keys("y")
    assert "Nothing is ticked" in driver.screen_text
    assert not driver.workspace.staging.journal.list_operations()


@pytest.mark.parametrize(
    ("destination_text", "expected_path"),
    [
        ("Papers", "Papers/report.pdf"),
        ("v1.2/", "v1.2/report.pdf"),
        ("Papers/final.pdf", "Papers/final.pdf"),
        ("final.pdf", "final.pdf"),
        ("ta\t\t", "Taxes/2024/report.pdf"),
    ],
)
async def test_row_edit_is_staged_and_undone(driver, destination_text, expected_path):
    before = get_staged_paths(driver.workspace)
    await driver.move_cursor_to("report.pdf")
    await driver.press_keys("e", "ctrl+u")
    await driver.submit_text(destination_text)
    assert get_staged_paths(driver.workspace) == before | {"report.pdf": expected_path}
    await driver.press_keys("u")
    assert get_staged_paths(driver.workspace) == before


async def test_edits_are_undone_in_reverse_order(driver):
    before = get_staged_paths(driver.workspace)
    await driver.move_cursor_to("demo.mp4")
    await driver.press_keys("space")
    await edit_destination(driver, "Code/", "Work/Source")
    assert get_staged_paths(driver.workspace)["index.html"] == "Work/Source/index.html"
    await driver.press_keys("u")
    assert set(before) - set(get_staged_paths(driver.workspace)) == {"demo.mp4"}
    await driver.press_keys("u", "u")
    assert get_staged_paths(driver.workspace) == before
    assert "no edit to take back" in driver.screen_text


async def test_invalid_edit_is_rejected_and_plan_is_unchanged(driver):
    plan = driver.workspace.staging.plan
    await edit_destination(driver, "report.pdf", "../out/")
    assert "outside this folder" in driver.screen_text
    assert driver.workspace.staging.plan is plan


async def test_protection_is_overridden_for_single_row_only(driver):
    await edit_destination(driver, "Staying", "Later/")
    assert "big.zip.part" not in get_staged_paths(driver.workspace)
    await edit_destination(driver, "big.zip.part", "Later/")
    assert get_staged_paths(driver.workspace)["big.zip.part"] == "Later/big.zip.part"


async def test_a_filter_changes_the_view_only(driver, directory):
    await driver.press_keys("/")
    await driver.submit_text("demo")
    assert "report.pdf" not in driver.screen_text
    assert "Apply 10 changes?" in driver.screen_text
    await driver.press_keys("y")
    assert "Documents/report.pdf" in read_tree(directory)


async def test_next_problem_expands_collapsed_group(driver):
    await driver.press_keys("z", "!")
    assert driver.active_screen.table.current_row.name == "screenshot.png"
    assert "screenshot (2).png" in driver.screen_text


async def test_stepping_mode_advances_by_change(driver):
    await driver.press_keys("o")
    assert "Change 1 of" in driver.screen_text
    await driver.press_keys("space", "enter")
    assert "Change 3 of" in driver.screen_text
    await driver.press_keys("escape")
    assert (driver.screen_name, len(driver.workspace.staging.plan.skipped_entries)) == ("Review", 1)


async def test_escape_keeps_plan_and_capital_d_discards_it(driver):
    await driver.press_keys("escape")
    assert get_staged_paths(driver.workspace)
    await driver.press_keys("ctrl+r", "D")
    assert (driver.screen_name, get_staged_paths(driver.workspace)) == ("Main", {})


async def test_reports_failed_step(driver, directory):
    os.remove(directory / "demo.mp4")
    await driver.press_keys("y")
    assert "1 failed" in driver.log_text
    assert "demo.mp4" in driver.log_text
    assert "Documents/report.pdf" in read_tree(directory)


async def test_slow_apply_shows_progress_and_escape_cancels_it(directory, monkeypatch):
    report = Job.report_progress

    def block_until_cancelled(job, label, done, total=0, **options):
        while done and not job.is_cancelled:
            report(job, label, done, total, **options)
            time.sleep(0.01)

    write_tree(directory, [f"{number}.txt" for number in range(150)])
    async with open_app(directory) as driver:
        await driver.submit_text("tidy this")
        await driver.press_keys("ctrl+r")
        monkeypatch.setattr(Job, "report_progress", block_until_cancelled)
        await driver.send_key("y")
        await driver.wait_until(
            lambda: "/ 151" in driver.screen_text and "esc stop" in driver.screen_text
        )
        monkeypatch.setattr(Job, "report_progress", report)
        await driver.press_keys("escape")
        assert "/recover" in driver.log_text
    assert {"/" in path for path in read_tree(directory)} == {True, False}


async def test_digit_key_accepts_prediction(directory):
    write_tree(directory, ["scan.pdf", "Bills/", "Taxes/"])
    async with open_app(directory) as driver:
        staging = driver.workspace.staging
        scan = staging.snapshot.get_child(staging.snapshot.root, "scan.pdf")
        staging.edit_plan(
            lambda planner: planner.draft.unstage_entry(
                scan,
                KeepReason(Message("meaning.unsure"), suggested_directories=("Bills", "Taxes")),
            ),
            Job(),
        )
        await driver.press_keys("ctrl+r", "down")
        assert "1 Bills/   2 Taxes/" in driver.screen_text
        await driver.press_keys("2", "y")
    assert "Taxes/scan.pdf" in read_tree(directory)


async def test_a_request_is_saved_as_a_rule_on_a_typed_yes(directory):
    write_tree(directory, SAMPLE_FILE_NAMES)
    async with open_app(directory) as driver:
        await driver.submit_text("move the pdf files to Papers")
        await driver.press_keys("ctrl+r", "s")
        assert 'to = "Papers"' in driver.screen_text
        await driver.submit_text("no")
        assert not driver.workspace.staging.rules
        await driver.press_keys("s")
        await driver.submit_text("yes")
        assert driver.screen_name == "Review"
        assert 'to = "Papers"' in driver.workspace.config.user_file.read_text()
        await driver.press_keys("escape")
        await driver.submit_text("/rules")
        assert driver.workspace.staging.rules[0].name in driver.screen_text


async def test_kept_count_matches_chat(directory):
    write_tree(directory, [f"IMG_{n}.{ext}" for n in (1, 2, 3) for ext in ("HEIC", "MOV")])
    async with open_app(directory) as driver:
        await driver.submit_text("delete the videos")
        assert "3 stay" in driver.log_text
        await driver.press_keys("ctrl+r")
        assert "Staying  3" in driver.screen_text
        assert "IMG_1.MOV" in driver.screen_text
        assert "+ .MOV" not in driver.screen_text


async def test_trash_row_shows_total_size(directory):
    long_name = "A very long name " * 6 + ".pdf"
    sizes = {long_name: 4200, "Old/a.txt": 3000, "Old/b.txt": 4000, "p.jpg": 1000, "p.xmp": 500}
    write_tree(directory, {name: "x" * size for name, size in sizes.items()})

    def trash_entries(planner):
        for entry in planner.draft.snapshot.get_children(planner.draft.snapshot.root):
            planner.draft.stage_trash(
                entry,
                ChangeReason(join_messages([f"{entry.name} is not wanted, " + "at all " * 9])),
            )

    async with open_app(directory) as driver:
        driver.workspace.staging.edit_plan(trash_entries, Job())
        await driver.press_keys("ctrl+r")
        for name, size in {"A very long": "4.2 KB", "Old/": "7.0 KB", "+ .xmp": "1.5 KB"}.items():
            assert any(name in line and size in line for line in driver.screen_lines), (
                driver.screen_text
            )
