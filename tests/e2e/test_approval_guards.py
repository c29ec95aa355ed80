"""No input other than a deliberate `y` in Review approves a plan."""

import string
import threading

import pytest
from textual import events

from tests.e2e.app_driver import open_app
from tests.fake_model import FakeModel, make_hanging_response, make_tool_calls
from tests.support import SAMPLE_FILE_NAMES, get_staged_paths, read_tree, write_tree
from tui.tools import rule_proposals
from tui.ui import keymap

PRINTABLE = string.ascii_letters + string.digits + string.punctuation + " 可以é"


@pytest.fixture
async def driver(directory):
    """Yield a driver with a pending plan, and assert afterwards that no file has changed."""
    before = read_tree(write_tree(directory, SAMPLE_FILE_NAMES))
    async with open_app(directory) as driver:
        await driver.submit_text("tidy this")
        assert len(get_staged_paths(driver.workspace)) == 9
        yield driver
    assert read_tree(directory) == before


@pytest.mark.parametrize("pane", ["chat", "tree", "log"])
async def test_every_printable_key_in_every_pane_goes_to_the_chat(driver, pane):
    plan, focus_keys = driver.workspace.staging.plan, {"tree": "\t", "log": "\x1b[Z"}.get(pane, "")
    await driver.type_text(focus_keys)
    assert driver.main_screen.panes.active_pane == pane
    await driver.type_text(PRINTABLE[0] + "".join(focus_keys + key for key in PRINTABLE[1:]))
    assert driver.main_screen.panes.chat_input.value == PRINTABLE
    assert (driver.screen_name, driver.workspace.staging.plan) == ("Main", plan)
    await driver.press_keys("ctrl+y")
    assert "It belongs to: Review" in driver.screen_text


async def test_other_review_keys_do_not_apply(driver):
    await driver.press_keys("ctrl+r")
    review = driver.active_screen
    for key in ["enter", "tab", *PRINTABLE.translate(str.maketrans("", "", "yqDs?"))]:
        await driver.send_key(key)
        if review.prompt.question:
            await driver.send_key("escape")
    await driver.wait_until_idle()
    assert driver.active_screen is review


async def test_pasted_text_never_approves_or_sends(driver):
    await driver.paste_text("yes\ry\r")
    assert (driver.screen_name, driver.main_screen.panes.chat_input.value) == ("Main", "yes y")
    await driver.press_keys("ctrl+r")
    await driver.paste_text("y")
    assert driver.screen_name == "Review"


async def test_keys_typed_ahead_do_not_approve(driver):
    await driver.type_text("ok\ryyy")
    assert driver.screen_name == "Review"


async def test_y_inside_word_does_not_approve(driver):
    await driver.press_keys("ctrl+r")
    await driver.type_text("tidy")
    assert "looked like typing" in driver.screen_text


async def test_a_click_does_not_approve(driver):
    await driver.press_keys("ctrl+r")
    await driver.pilot.click("#hints", offset=(2, 0))
    assert "takes the y key" in driver.screen_text


async def test_y_is_rejected_in_stepping_mode(driver):
    await driver.press_keys("ctrl+r", "o", "y")
    assert "press o first" in driver.screen_text


async def test_rejects_plan_changed_after_display(driver):
    await driver.press_keys("ctrl+r")
    staging = driver.workspace.staging
    staging.set_plan_without_stale_changes(staging.plan)
    await driver.press_keys("y")
    assert "plan changed" in driver.screen_text
    assert driver.active_screen.change_list.plan is staging.plan


async def test_yes_opens_review_only_right_after_the_plan_changed(driver):
    await driver.submit_text("calculate 1 + 1")
    await driver.submit_text("yes")
    assert driver.screen_name == "Main"


async def test_quit_with_pending_plan_requires_confirmation(driver):
    await driver.press_keys("ctrl+q")
    assert "Drop it and quit?" in driver.log_text
    await driver.submit_text("no")
    await driver.press_keys("ctrl+r", "ctrl+q")
    assert not driver.app._exit
    await driver.press_keys("escape", "ctrl+q")
    assert not driver.app._exit
    await driver.submit_text("yes")
    assert driver.app._exit


async def test_input_works_during_turn_and_escape_cancels_turn(directory):
    before = read_tree(write_tree(directory, SAMPLE_FILE_NAMES))
    with FakeModel(
        make_tool_calls("sort_files", by="type"), make_hanging_response("Thinking it over")
    ) as model:
        async with open_app(directory, model.build_config()) as driver:
            driver.send_key_burst("tidy\r")
            await driver.wait_until(lambda: "Thinking it over" in driver.screen_text)
            driver.send_key_burst("y")
            await driver.send_key("ctrl+r")
            await driver.wait_until(lambda: "Apply 9" in driver.screen_text)
            await driver.send_key("y")
            assert "still working" in driver.screen_text
            await driver.send_key("escape")
            await driver.press_keys("escape")
            assert (driver.screen_name, driver.main_screen.panes.chat_input.value) == ("Main", "y")
            assert not driver.workspace.staging.plan
    assert read_tree(directory) == before


async def test_tool_confirmation_is_answered_in_chat(directory, home):
    write_tree(directory, SAMPLE_FILE_NAMES)
    config_file = home / ".config/tidy-tui/config.toml"
    with FakeModel(
        make_tool_calls("save_rule", name="pdfs", extension="pdf", to="Papers"), "Ok."
    ) as model:
        async with open_app(directory, model.build_config()) as driver:
            await driver.submit_text("always put pdf files in Papers")
            assert (driver.screen_name, driver.main_screen.turns.is_asking) == ("Main", True)
            await driver.submit_text("what?")
            assert "Papers" not in config_file.read_text()
            await driver.press_keys("ctrl+u")
            await driver.submit_text("yes")
            assert "[rules.pdfs]" in config_file.read_text()


def test_keymap_satisfies_safety_invariants():
    for binding in keymap.KEY_BINDINGS:
        key_names = binding.keys.split()
        assert not {"ctrl+a", "ctrl+b", "ctrl+h", "ctrl+enter"}.intersection(key_names)
        assert not any("alt" in name for name in key_names)
        if binding.scope in ("main", "chat", "files", "tree", "log", "any"):
            assert all(len(name) > 1 and name != "space" for name in key_names)
            assert binding.command or "ctrl+" not in binding.keys or binding.action == "interrupt"
    assert [binding.scope for binding in keymap.KEY_BINDINGS if "y" in binding.keys.split()] == [
        "review"
    ]


async def test_yes_for_rule_proposal_does_not_approve(driver, monkeypatch):
    def propose_after_keys(*arguments):
        keys_sent.wait(30)
        return propose(*arguments)

    keys_sent, propose = threading.Event(), rule_proposals.propose_rule
    monkeypatch.setattr(rule_proposals, "propose_rule", propose_after_keys)
    await driver.press_keys("ctrl+r")
    await driver.send_key("s")
    await driver.send_key("y")
    keys_sent.set()
    await driver.wait_until_idle()
    assert not driver.active_screen.is_applying


async def test_a_word_that_opens_review_does_not_also_approve(directory):
    async with open_app(write_tree(directory, SAMPLE_FILE_NAMES)) as driver:
        await driver.submit_text("tidy this")
        await driver.approve_plan()
        applied_tree = read_tree(directory)
        await driver.press_keys("f2")
        history = driver.active_screen
        await driver.press_keys("b", "u")
        history.last_typed_at = events.Event().time  # independent of the machine's speed
        await driver.press_keys("y")
        assert "looked like typing" in driver.screen_text
    assert read_tree(directory) == applied_tree


async def test_capital_d_inside_word_does_not_discard_plan(driver):
    await driver.press_keys("ctrl+r")
    await driver.type_text("inD")
    assert (driver.screen_name, len(get_staged_paths(driver.workspace))) == ("Review", 9)


async def test_ctrl_q_confirms_only_quit_question(driver):
    await driver.submit_text("/open ..")
    await driver.press_keys("ctrl+c")
    assert not driver.app._exit
    await driver.submit_text("/open ..")
    await driver.press_keys("ctrl+q")
    assert not driver.app._exit
    await driver.press_keys("ctrl+r", "escape")
    assert not driver.main_screen.turns.is_asking
