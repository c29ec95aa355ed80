import os

import pytest
from rich.cells import cell_len

from tests.e2e.app_driver import open_app
from tests.fake_model import (
    FakeModel,
    RawResponse,
    encode_events,
    make_delta,
    make_hanging_response,
)
from tests.support import SAMPLE_FILE_NAMES, get_staged_paths, write_tree
from tui.messages import LANGUAGES, set_language
from tui.ui import keymap


def get_tree_names(driver):
    return [entry.name for entry in driver.main_screen.panes.file_tree.rows]


async def test_directory_is_listed_only_when_visible(directory):
    write_tree(directory, [f"{number:03}/a.txt" for number in range(100)])
    async with open_app(directory) as driver:
        last_entry = driver.main_screen.panes.file_tree.rows[-1]
        assert last_entry.children is None
        await driver.press_keys("tab", "end")
        assert driver.main_screen.panes.file_tree.model.totals[last_entry].item_count == 1


async def test_tree_expands_sorts_and_filters_recursively(directory):
    write_tree(
        directory, {"a.txt": "1", "b.txt": "333", "Old/Deep/Needle.txt": "", "Old/c.txt": ""}
    )
    async with open_app(directory) as driver:
        assert get_tree_names(driver) == ["Old", "a.txt", "b.txt"]
        await driver.press_keys("tab", "right")
        assert get_tree_names(driver) == ["Old", "Deep", "c.txt", "a.txt", "b.txt"]
        await driver.press_keys("down", "left", "left", "ctrl+s")
        assert get_tree_names(driver) == ["Old", "b.txt", "a.txt"]
        await driver.press_keys("ctrl+f")
        await driver.type_text("needle")
        assert get_tree_names(driver) == ["Old", "Deep", "Needle.txt"]
        await driver.press_keys("escape")
        assert (get_tree_names(driver), driver.main_screen.panes.chat_input.value) == (
            ["Old", "b.txt", "a.txt"],
            "",
        )


async def test_these_refers_to_marked_rows_and_both_views_show_plan(directory):
    write_tree(directory, ["a.txt", "b.txt", "c.txt"])
    async with open_app(directory) as driver:
        await driver.press_keys("tab", "ctrl+t", "down", "enter")
        await driver.submit_text("move these to Box")
        assert get_staged_paths(driver.workspace) == {"a.txt": "Box/a.txt", "c.txt": "Box/c.txt"}
        assert get_tree_names(driver) == ["Box", "a.txt", "c.txt", "b.txt"]
        await driver.press_keys("ctrl+o")
        assert get_tree_names(driver) == ["a.txt", "b.txt", "c.txt"]
        await driver.approve_plan()
        assert not driver.workspace.staging.marked_entries


async def test_preview_shows_content_and_reason(directory):
    write_tree(directory, {"notes.txt": "Buy milk"})
    async with open_app(directory, size=(140, 40)) as driver:
        await driver.submit_text("tidy this")
        await driver.press_keys("tab")
        await driver.move_cursor_to("notes.txt")
        await driver.wait_until(lambda: "Buy milk" in driver.screen_text)
        assert "Documents/notes.txt" in driver.screen_text
        assert "why     by type" in driver.screen_text


async def test_chat_recalls_history_and_suggestions_and_completes(directory):
    write_tree(directory, ["Annual report.pdf", "会议记录.txt"])
    async with open_app(directory) as driver:
        chat = driver.main_screen.panes.chat_input
        await driver.press_keys("down")
        suggestion = chat.value
        assert f"› {suggestion}" in driver.screen_text
        await driver.press_keys("enter")
        assert len(get_staged_paths(driver.workspace)) == 2
        await driver.type_text("half")
        await driver.press_keys("up")
        assert chat.value == suggestion
        await driver.press_keys("down")
        assert chat.value == "half"
        for prefix, expected in [
            ("/his", "/history"),
            ("/sort s", "/sort size"),
            ("trash annual r", "trash Annual report.pdf"),
            ("删除会议", "删除会议记录.txt"),
        ]:
            await driver.type_text(f"\x15{prefix}\t")
            assert chat.value == expected


async def test_external_changes_refresh_tree_and_plan(directory):
    write_tree(directory, SAMPLE_FILE_NAMES)
    async with open_app(directory) as driver:
        await driver.submit_text("tidy this")
        os.rename(directory / "demo.mp4", directory / "arrived.mp4")
        await driver.wait_until(lambda: "arrived.mp4" in get_tree_names(driver))
        assert "demo.mp4" not in get_staged_paths(driver.workspace)
        assert (driver.screen_name, driver.main_screen.panes.active_pane) == ("Main", "chat")


async def test_resize_during_turn_switches_to_narrow_layout(directory):
    write_tree(directory, ["很长的中文文件名" * 8 + ".pdf"])
    with FakeModel(make_hanging_response("Looking. " * 20)) as model:
        async with open_app(directory, model.build_config()) as driver:
            driver.send_key_burst("tidy\r")
            await driver.wait_until(lambda: "Looking." in driver.screen_text)
            for width, height in [(141, 40), (81, 24), (12, 5), (61, 20)]:
                await driver.pilot.resize_terminal(width, height)
                await driver.pilot.pause(0.02)
                bordered_lines = [line for line in driver.screen_lines if line.startswith("│")]
                assert all(cell_len(line) == width for line in bordered_lines)
            assert "Files" not in driver.screen_text
            await driver.press_keys("escape", "tab")
            assert "Activity" not in driver.screen_text
            assert "….pdf" not in driver.screen_text
            assert "名.pdf" in driver.screen_text


async def test_reasoning_starts_collapsed(directory):
    reply = encode_events(
        make_delta(reasoning_content="First I ponder."), make_delta("stop", content="Hello.")
    )
    with FakeModel(RawResponse(reply)) as model:
        async with open_app(directory, model.build_config()) as driver:
            await driver.submit_text("hi")
            assert "ponder" not in driver.screen_text
            await driver.press_keys("shift+tab")
            await driver.move_cursor_to("reasoning")
            await driver.press_keys("enter")
            assert "First I ponder." in driver.screen_text


async def test_mouse_activates_rows_and_hints(directory):
    write_tree(directory, ["Old/a.txt", "b.txt"])
    async with open_app(directory) as driver:
        await driver.pilot.click("#hints", offset=(2, 0))
        assert "no plan yet" in driver.screen_text
        await driver.pilot.double_click("#tree", offset=(6, 1))
        await driver.wait_until_idle()
        assert get_tree_names(driver) == ["Old", "a.txt", "b.txt"]


async def test_help_lists_bindings_and_palette_changes_theme(directory):
    async with open_app(directory) as driver:
        await driver.press_keys("f1")
        assert set(keymap.KEY_BINDINGS) <= set(driver.active_screen.table.rows)
        await driver.press_keys("escape", "ctrl+p")
        theme = driver.app.theme
        await driver.submit_text("colours")
        assert driver.screen_name == "Main"
        assert driver.app.theme != theme
        await driver.submit_text("/reviw")
        assert "Did you mean /review?" in driver.screen_text


@pytest.mark.parametrize("language_code", LANGUAGES)
def test_every_key_is_described(language_code):
    set_language(language_code)
    assert all(map(keymap.describe_binding, keymap.KEY_BINDINGS))
