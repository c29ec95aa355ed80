"""Text snapshots of the screen. UPDATE_SNAPSHOTS=1 regenerates them; review the diff."""

import os
from pathlib import Path

import pytest

from tests.e2e.app_driver import open_app
from tests.e2e.pictures import create_downloads_directory
from tui.job import Job
from tui.messages import LANGUAGES, set_language


@pytest.mark.parametrize("size", [(80, 24), (140, 40)], ids=["80x24", "140x40"])
@pytest.mark.parametrize("language_code", LANGUAGES)
async def test_start_review_and_plan_screens_match_snapshots(home, language_code, size):
    set_language(language_code)
    async with open_app(create_downloads_directory(home, language_code), size=size) as driver:
        screens = [driver.screen_text]
        driver.workspace.staging.stage_tidy(Job())
        await driver.press_keys("ctrl+r", "down", "down", "space", "up")
        screens.append(driver.screen_text)
        await driver.press_keys("escape")
        screens.append(driver.screen_text)
    text = "\n\n".join(screens) + "\n"
    file = Path(__file__).with_name("snapshots") / f"{language_code}-{size[0]}x{size[1]}.txt"
    if os.environ.get("UPDATE_SNAPSHOTS"):
        file.write_text(text, encoding="utf-8")
    assert text == file.read_text(encoding="utf-8")
