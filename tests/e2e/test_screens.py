import stat
import sys
from contextlib import nullcontext
from pathlib import Path

import pytest

from tests.e2e.app_driver import open_app
from tests.fake_model import FakeModel, make_tool_calls
from tests.support import (
    SAMPLE_FILE_NAMES,
    apply_plan,
    call_tool,
    open_workspace,
    read_tree,
    write_tree,
)
from tui.job import Job


@pytest.fixture
def sorted_directory(directory):
    workspace = open_workspace(write_tree(directory, SAMPLE_FILE_NAMES))
    for arguments in ({"extension": "mp4", "to": "Films"}, {"category": "Images", "to": "Pics"}):
        assert call_tool(workspace, "move_files", **arguments).is_success
        apply_plan(workspace)
    return directory


@pytest.fixture
def directory_with_trash(directory):
    workspace = open_workspace(write_tree(directory, SAMPLE_FILE_NAMES))
    for name in ("demo.mp4", "notes.txt"):
        call_tool(workspace, "delete_file", path=name)
    apply_plan(workspace)
    return directory


async def test_an_older_operation_is_undone_from_the_history(sorted_directory):
    async with open_app(sorted_directory) as driver:
        await driver.press_keys("f2", "down", "u", "escape")
        assert driver.screen_name == "History"
        await driver.press_keys("u", "y")
        assert driver.screen_name == "Main"
        assert {"demo.mp4", "Pics/photo.jpg"} <= set(read_tree(sorted_directory))
        await driver.press_keys("f2")
        assert "undone" in driver.screen_text


async def test_some_files_of_an_operation_are_undone(sorted_directory):
    async with open_app(sorted_directory) as driver:
        await driver.press_keys("f2", "enter")
        await driver.move_cursor_to("photo.jpg")
        await driver.press_keys("space", "u", "y")
    assert {"photo.jpg", "Pics/screenshot.png"} <= set(read_tree(sorted_directory))


async def test_search_result_is_undone_individually(sorted_directory):
    async with open_app(sorted_directory) as driver:
        await driver.submit_text("/history screensh")
        assert "screenshot.png → Pics/screenshot.png" in driver.screen_text
        await driver.press_keys("u", "y")
    assert {"Pics/photo.jpg", "screenshot.png"} <= set(read_tree(sorted_directory))


async def test_restore_from_trash_requires_review(directory_with_trash):
    async with open_app(directory_with_trash) as driver:
        await driver.submit_text("/trash")
        assert "2 files, 17 B" in driver.screen_text
        await driver.move_cursor_to("notes.txt")
        await driver.press_keys("r")
        assert (driver.screen_name, "notes.txt" in read_tree(directory_with_trash)) == (
            "Review",
            False,
        )
        await driver.press_keys("y")
    assert "notes.txt" in read_tree(directory_with_trash)
    assert "demo.mp4" not in read_tree(directory_with_trash)


async def test_emptying_trash_requires_typed_confirmation(directory_with_trash):
    before = read_tree(directory_with_trash)
    async with open_app(directory_with_trash) as driver:
        await driver.press_keys("f3", "E", "enter", "E")
        await driver.submit_text("y")
        await driver.press_keys("E")
        await driver.paste_text("empty")
        await driver.press_keys("enter")
        assert read_tree(directory_with_trash) == before
        await driver.press_keys("E")
        await driver.submit_text("empty")
        assert "The trash is empty" in driver.screen_text
    assert set(read_tree(directory_with_trash)) == set(SAMPLE_FILE_NAMES) - {
        "demo.mp4",
        "notes.txt",
    }


class SelfCancellingJob(Job):
    def report_progress(self, label, done, total=0, **_):
        self.is_cancelled = self.is_cancelled or done > 0


@pytest.mark.parametrize("mode", ["finish", "rollback"])
async def test_recovery_is_offered_at_startup(directory, mode):
    before = read_tree(write_tree(directory, [f"{number}.txt" for number in range(150)]))
    workspace = open_workspace(directory)
    plan = workspace.staging.stage_tidy(Job())
    assert workspace.apply_plan(plan.revision, SelfCancellingJob()).unattempted_entries
    interrupted_tree = read_tree(directory)
    async with open_app(directory) as driver:
        assert (driver.screen_name, "/recover finish" in driver.log_text) == ("Main", True)
        await driver.submit_text(f"/recover {mode}")
        assert read_tree(directory) == interrupted_tree
        await driver.press_keys("y")
        assert not driver.workspace.staging.find_interrupted_operation()
    assert (
        read_tree(directory) == before
        if mode == "rollback"
        else all("/" in p for p in read_tree(directory))
    )


async def test_a_model_is_chosen_tested_saved_and_used_at_once(directory):
    key = "sk-very-secret"
    with FakeModel(
        make_tool_calls("list_files", path="Photos"), "Hello there.", models=("a", "b")
    ) as model:
        async with open_app(directory, "# mine\n") as driver:
            await driver.submit_text("/model")
            await driver.press_keys("enter")
            await driver.submit_text("another")
            await driver.submit_text(model.url)
            await driver.move_cursor_to("Key")
            await driver.press_keys("enter")
            await driver.type_text(key)
            assert key not in driver.screen_text
            await driver.press_keys("enter")
            assert key not in driver.screen_text
            assert not model.headers
            await driver.move_cursor_to("Model")
            await driver.press_keys("enter", "down", "enter", "t")
            assert len(model.requests) == 1
            await driver.press_keys("s")
            await driver.submit_text("hi")
            assert "Hello there." in driver.screen_text
            assert model.requests[-1]["model"] == "b"
            assert model.headers[-1]["Authorization"] == f"Bearer {key}"
            file = driver.workspace.config.user_file
            assert file.read_text().startswith("# mine")
            assert stat.S_IMODE(file.stat().st_mode) == 0o600
            await driver.submit_text("/model")
            await driver.press_keys("enter", "enter", "s")
            assert driver.screen_lines[0].endswith("built-in")
            assert key not in file.read_text()


async def test_open_confirms_discarding_pending_plan(directory, tmp_path):
    write_tree(directory, SAMPLE_FILE_NAMES)
    other_directory = write_tree(tmp_path / "Other place", ["x.txt"])
    async with open_app(directory) as driver:
        await driver.submit_text("/open nowhere")
        assert "does not exist" in " ".join(driver.screen_text.split())
        await driver.submit_text("tidy this")
        await driver.submit_text(f"/open {other_directory}")
        assert Path(driver.workspace.staging.path) == directory
        await driver.submit_text("yes")
        assert Path(driver.workspace.staging.path) == other_directory
        assert "x.txt" in driver.screen_text


@pytest.mark.parametrize(
    ("line", "expected_text"), [('to = "A"', "reloaded"), ("too = 1", "old config")]
)
async def test_the_config_is_edited_then_reloaded(
    directory, monkeypatch, tmp_path, line, expected_text
):
    rule = f'[rules.a]\nextension = "pdf"\n{line}\n'
    editor = tmp_path / "editor.py"
    editor.write_text(f"import sys; open(sys.argv[1], 'a').write({rule!r})")
    monkeypatch.setenv("VISUAL", f"{sys.executable} {editor}")
    async with open_app(directory) as driver:
        monkeypatch.setattr(driver.app, "suspend", nullcontext)
        await driver.submit_text("/config")
        assert expected_text in driver.log_text
        assert len(driver.workspace.staging.rules) == (expected_text == "reloaded")


async def test_history_labels_restored_files(directory_with_trash):
    async with open_app(directory_with_trash) as driver:
        await driver.submit_text("/trash")
        await driver.move_cursor_to("notes.txt")
        await driver.press_keys("r", "y", "f2", "enter")
        assert "the trash → notes.txt" in driver.screen_text
        await driver.press_keys("escape", "down", "enter")
        assert "notes.txt  restored from the trash" in driver.screen_text
        assert "demo.mp4 → the trash" in driver.screen_text
        await driver.press_keys("escape", "escape")
        await driver.submit_text("/history notes")
        assert "notes.txt  restored from the trash" in driver.screen_text


async def test_history_labels_undone_moves(sorted_directory):
    async with open_app(sorted_directory) as driver:
        await driver.press_keys("ctrl+z", "y")
        await driver.submit_text("/history photo")
        assert "photo.jpg  back where it was" in driver.screen_text
