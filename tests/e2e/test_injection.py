"""File names, contents and replies are rendered as literal text in every pane."""

import os

import pytest

from tests.e2e.app_driver import open_app
from tests.fake_model import FakeModel, make_tool_calls
from tests.support import write_tree
from tui.ui.screens.main.screen import MainScreen

MARKUP = "[Draft] [@click=app.quit]x[link=y]"
ESCAPES = "\x1b]8;;x\x07\x1b[2J\x9b\u202e\n"
NAMES = [f"{MARKUP}.txt", f"a{ESCAPES}.txt", os.fsdecode(b"\xff.txt"), "[b].txt"]


def assert_literal_text(driver, *expected_texts):
    for strip in driver.active_screen._compositor.render_strips():
        assert strip.text.isprintable(), strip.text
        assert not any(s.style and (s.style.link or "@click" in s.style.meta) for s in strip)
    assert all(text in driver.screen_text for text in expected_texts), driver.screen_text


async def test_every_screen_renders_markup_and_escapes_literally(tmp_path):
    directory = write_tree(
        tmp_path / f"[red]{ESCAPES}", dict.fromkeys(NAMES, f"[/b]{ESCAPES}inside")
    )
    script = (
        make_tool_calls(f"[/b]{ESCAPES}", path=ESCAPES),
        make_tool_calls("move_files", extension="txt", to="[i]Box"),
        make_tool_calls("delete_file", path=NAMES[0]),
        f"[/b] [a](http://localhost) {ESCAPES}",
    )
    with FakeModel(*script) as model:
        async with open_app(
            directory, model.build_config(model=f"[/m]{ESCAPES}"), (200, 50)
        ) as driver:
            await driver.wait_until(lambda: "inside" in driver.screen_text)
            assert_literal_text(driver, "[red]", "[/m]", MARKUP, "\\x1b[2J", "\\xff", "[/b]")
            await driver.paste_text(f"[/b] {ESCAPES[6:7]}\x9b go")
            assert_literal_text(driver, "[/b] \\x07\\x9b go")
            await driver.press_keys("enter")
            assert_literal_text(driver, "[/b] [a](http://localhost)", "[i]Box/")
            await driver.submit_text("/filter [b]")
            assert_literal_text(driver, '"[b]"')
            await driver.press_keys("escape", "ctrl+r")
            for _ in driver.active_screen.table.rows:
                await driver.press_keys("e")
                assert_literal_text(driver, MARKUP, "[i]Box/")
                await driver.press_keys("escape", "down")
            await driver.press_keys("y", "f2")
            assert_literal_text(driver, "[/b]")
            await driver.press_keys("enter")
            assert_literal_text(driver, MARKUP, "\\x1b[2J")
            await driver.press_keys("escape", "escape", "f3")
            assert_literal_text(driver, MARKUP)
            await driver.press_keys("escape")
            await driver.submit_text("/sent")
            await driver.press_keys("end")
            assert_literal_text(driver)


@pytest.mark.logs_exception
async def test_crash_report_omits_local_variables(directory, monkeypatch, capfd):
    def crash(screen):
        key = "sk-" + "hidden" * 3
        raise RuntimeError(f"crashed with {len(key)} letters")

    monkeypatch.setattr(MainScreen, "handle_tasks", crash)
    with pytest.raises(RuntimeError):
        async with open_app(directory) as driver:
            await driver.send_key("f4")
    report = "".join(capfd.readouterr())
    assert "crashed with 21 letters" in report
    assert "hiddenhidden" not in report
