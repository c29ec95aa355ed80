import os
import shutil
from pathlib import Path

import pytest

from tests.e2e.app_driver import open_app
from tests.fake_model import FakeModel, make_tool_calls
from tests.fake_weather import run_weather_server
from tests.support import SAMPLE_FILE_NAMES, get_staged_paths, read_tree, write_tree


def count_files_by_directory(directory):
    return {path.name: len(os.listdir(path)) for path in directory.iterdir()}


async def test_chinese_request_is_applied_and_undone_after_restart(directory):
    before = read_tree(write_tree(directory, dict.fromkeys(SAMPLE_FILE_NAMES, "")))
    async with open_app(directory) as driver:
        await driver.submit_text("帮我整理一下这个目录")
        assert len(get_staged_paths(driver.workspace)) == 9
        assert "文档/" in driver.screen_text
        await driver.submit_text("可以")
        assert driver.screen_name == "Review"
        assert read_tree(directory) == before
        await driver.press_keys("y")
        assert driver.screen_name == "Main"
        assert count_files_by_directory(directory) == {
            "文档": 3,
            "图片": 2,
            "视频": 1,
            "代码": 2,
            "其他": 1,
        }
        assert "移动了 9 项" in driver.log_text
        await driver.submit_text("帮我整理一下这个目录")
        assert not driver.workspace.staging.plan
    async with open_app(directory) as driver:
        await driver.press_keys("ctrl+z", "y")
        assert read_tree(directory) == before


async def test_english_request_is_applied_undone_and_redone(directory):
    before = read_tree(write_tree(directory, SAMPLE_FILE_NAMES))
    async with open_app(directory) as driver:
        await driver.submit_text("tidy this")
        await driver.press_keys("ctrl+r", "ctrl+y")
        assert count_files_by_directory(directory) == {
            "Documents": 3,
            "Images": 2,
            "Videos": 1,
            "Code": 2,
            "Other": 1,
        }
        after = read_tree(directory)
        await driver.press_keys("ctrl+z", "y")
        assert read_tree(directory) == before
        await driver.press_keys("ctrl+z")
        assert driver.screen_name == "Main"
        assert "nothing to undo" in driver.screen_text
        await driver.submit_text("/redo")
        await driver.press_keys("y")
        assert read_tree(directory) == after


@pytest.mark.skipif("TIDY_DATA" not in os.environ, reason="needs the public sample files")
async def test_sample_files_are_sorted_and_restored(directory):
    for file in Path(os.environ["TIDY_DATA"], "samples").rglob("*"):
        if file.is_file():
            shutil.copy(file, directory)
    before = read_tree(directory)
    async with open_app(directory, size=(140, 40)) as driver:
        await driver.submit_text("tidy this")
        await driver.approve_plan()
        assert {"Documents", "Images", "Audio"} <= set(os.listdir(directory))
        assert all(path.is_dir() or path.name[0] == "." for path in directory.iterdir())
        assert sorted(read_tree(directory).values()) == sorted(before.values())
    async with open_app(directory) as driver:
        await driver.press_keys("ctrl+z", "y")
    assert read_tree(directory) == before


async def test_llm_turn_shows_tool_calls_usage_and_request_log(directory):
    before = read_tree(write_tree(directory, SAMPLE_FILE_NAMES))
    with FakeModel(make_tool_calls("sort_files", by="type"), "All sorted by type.") as model:
        async with open_app(directory, model.build_config()) as driver:
            assert driver.screen_lines[0].endswith("fake")
            await driver.submit_text("make this neat")
            assert "✓ sort_files" in driver.screen_text
            assert "All sorted by type." in driver.screen_text
            assert "tokens in" in driver.screen_text
            await driver.press_keys("shift+tab")
            await driver.move_cursor_to("sort_files")
            await driver.press_keys("enter")
            assert '{"by": "type"}' in driver.screen_text
            await driver.approve_plan()
            assert "Images/photo.jpg" in read_tree(directory)
            await driver.press_keys("ctrl+z", "y")
            await driver.submit_text("/sent")
            assert "make this neat" in driver.active_screen.document.text
            await driver.press_keys("x")
            assert model.bodies[-1] in driver.active_screen.document.text
    assert read_tree(directory) == before


async def test_undo_restores_pending_plan(directory):
    write_tree(directory, SAMPLE_FILE_NAMES)
    async with open_app(directory) as driver:
        await driver.submit_text("move the videos to Films")
        await driver.approve_plan()
        await driver.submit_text("move the images to Pictures")
        pending_paths = get_staged_paths(driver.workspace)
        await driver.press_keys("ctrl+z")
        assert get_staged_paths(driver.workspace) == {"Films/demo.mp4": "demo.mp4"}
        await driver.press_keys("escape")
        assert (driver.screen_name, get_staged_paths(driver.workspace)) == ("Main", pending_paths)
        await driver.press_keys("ctrl+z", "y")
        assert "demo.mp4" in read_tree(directory)
        assert get_staged_paths(driver.workspace) == pending_paths


async def test_productivity_tools_work_in_ui(directory):
    with run_weather_server() as weather:
        await run_productivity_requests(directory, weather.config)


async def run_productivity_requests(directory, config):
    async with open_app(directory, config) as driver:
        await driver.press_keys("f4")
        for request, expected in [
            ("帮我记下来周五18:00前交软件工程作业", "交软件工程作业"),
            ("帮我记一下明天上午复习智能体课件", "复习智能体课件"),
            ("我有哪些任务", "待完成"),
            ("完成第1个任务", "已完成"),
            ("广州天气怎么样", "小雨，18～24°C"),
            ("计算 (12 + 8) * 3 / 2", "30"),
            ("记一下：Agent循环是理解、工具调用、观察、回复", "笔记"),
            ("导出任务", "tasks_export.txt"),
        ]:
            await driver.submit_text(request)
            assert expected in driver.log_text.rpartition(request)[2]
        assert "带伞" in driver.log_text
        assert "任务 · 1 项待完成" in driver.screen_text
        assert "[x] 1. 交软件工程作业" in driver.screen_text
        await driver.press_keys("f4")
        assert "任务 · 1" not in driver.screen_text
        await driver.submit_text("退出")
        assert driver.app._exit
