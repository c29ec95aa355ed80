"""Screen output is ordered, scrolled to its start, not repeated, and free of internal names."""

import pytest

from tests.e2e.app_driver import open_app
from tests.support import SAMPLE_FILE_NAMES, write_tree
from tui.job import Job
from tui.messages import join_messages, t
from tui.plan.change import KeepReason


@pytest.mark.parametrize("width", [80, 72])
async def test_long_reply_scrolls_to_start_and_chart_does_not_wrap(directory, width):
    async with open_app(
        write_tree(directory, [*SAMPLE_FILE_NAMES, "Old/a.txt"]), size=(width, 24)
    ) as driver:
        await driver.submit_text("what's taking up all the space?")
        assert "› what's taking" in driver.screen_lines[2]
        assert "more lines: pagedown" in driver.screen_text
        rows = [
            "".join(text for text, _ in row.line)
            for row in driver.main_screen.panes.activity_log.rows
        ]
        bars = [row for row in rows if "━" in row]
        assert len(bars) > 10
        assert all(" B" in row for row in bars)
        await driver.press_keys("end")
        assert "Largest files" in driver.screen_text
        assert "pagedown" not in driver.screen_text


async def test_plan_is_described_once_and_result_follows_answer(directory):
    async with open_app(write_tree(directory, SAMPLE_FILE_NAMES)) as driver:
        await driver.submit_text("trash the videos")
        await driver.submit_text("move the pdf files to Papers")
        assert (driver.log_text.count("The trash would take"), driver.log_text.count("Ready:")) == (
            1,
            2,
        )
        await driver.submit_text("remember that")
        assert "{}" not in driver.screen_text
        await driver.submit_text("yes")
        assert driver.log_text.index("› yes") < driver.log_text.index("Saved the rule")
        await driver.press_keys("pageup", "pageup", "ctrl+q")
        assert "Drop it and" in driver.screen_text


async def test_partial_undo_and_restore_list_only_effective_changes(directory):
    async with open_app(write_tree(directory, ["a.pdf", "b.pdf", "c.mp4"])) as driver:
        await driver.submit_text("move the pdf files to Papers and trash the videos")
        await driver.approve_plan()
        await driver.press_keys("f2", "enter")
        await driver.move_cursor_to("a.pdf")
        await driver.press_keys("u")
        assert "apply 1 change?" in driver.screen_text
        assert "Empty folders" not in driver.screen_text
        await driver.press_keys("s")
        assert driver.screen_name == "Review"
        await driver.press_keys("escape", "escape", "escape", "f3", "r", "down")
        assert "c.mp4 (in the trash)" in driver.screen_text
        assert ".tidy-trash" not in driver.screen_text
        await driver.press_keys("y", "f2", "enter")
        assert "the trash → c.mp4" in driver.screen_text


async def test_uncertain_predictions_are_grouped_apart_from_outliers(directory):
    def keep_entries(planner):
        for entry in staging.snapshot.get_children(staging.snapshot.root):
            reason = "close" if entry.name == "z.pdf" else t("meaning.stranger")
            planner.draft.unstage_entry(
                entry, KeepReason(join_messages([reason]), suggested_directories=("Bills",))
            )

    async with open_app(write_tree(directory, ["a.iso", "b.iso", "z.pdf"])) as driver:
        staging = driver.workspace.staging
        staging.edit_plan(keep_entries, Job())
        await driver.press_keys("ctrl+r")
        assert driver.screen_text.index("1  close") < driver.screen_text.index("2  not enough like")


async def test_directory_preview_shows_planned_children(directory):
    async with open_app(
        write_tree(directory, [f"{n}.pdf" for n in range(30)]), size=(140, 40)
    ) as driver:
        await driver.submit_text("tidy this")
        await driver.wait_until(lambda: "0.pdf" in driver.screen_text)
        assert [entry.name for entry in driver.main_screen.panes.file_tree.rows] == ["Documents"]


async def test_end_selects_last_choice_when_input_is_empty(directory):
    async with open_app(directory) as driver:
        await driver.submit_text("/model")
        await driver.press_keys("enter", "end")
        assert "▌Another OpenAI-compatible server" in driver.screen_text
