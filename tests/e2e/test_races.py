"""Slow or failing background work neither blocks a screen nor overwrites a newer result."""

import threading

import pytest

from tests.e2e.app_driver import open_app
from tests.support import SAMPLE_FILE_NAMES, get_staged_paths, write_tree
from tui.history import queries
from tui.staging import StagingArea


@pytest.fixture
def unblock_event():
    """Yield an event that blocks the patched function until it is set."""
    event = threading.Event()
    yield event
    event.set()


async def test_journal_error_closes_review_and_keeps_pending_plan(directory, monkeypatch):
    def raise_io_error(*_):
        raise OSError(5, "Input/output error")

    monkeypatch.setattr(StagingArea, "stage_undo", raise_io_error)
    async with open_app(write_tree(directory, SAMPLE_FILE_NAMES)) as driver:
        await driver.submit_text("tidy this")
        await driver.press_keys("ctrl+z")
        assert (driver.screen_name, len(get_staged_paths(driver.workspace))) == ("Main", 9)
        assert "Input/output error" in driver.screen_text


async def test_empty_review_closes_together_with_help_screen(directory, unblock_event, monkeypatch):
    monkeypatch.setattr(StagingArea, "stage_undo", lambda *_: unblock_event.wait(30) and None)
    async with open_app(write_tree(directory, SAMPLE_FILE_NAMES)) as driver:
        await driver.send_key("ctrl+z")
        await driver.send_key("f1")
        await driver.wait_until(lambda: driver.screen_name == "Help")
        unblock_event.set()
        await driver.wait_until_idle()
        assert driver.screen_name == "Main"


async def test_a_slow_search_does_not_replace_a_later_list(directory, unblock_event, monkeypatch):
    monkeypatch.setattr(queries, "find_file_locations", lambda *_: unblock_event.wait(30) and [])
    async with open_app(write_tree(directory, SAMPLE_FILE_NAMES)) as driver:
        await driver.submit_text("tidy this")
        await driver.approve_plan()
        await driver.press_keys("f2")
        driver.send_key_burst("/slow\r/\x15\r")
        await driver.pilot.pause(0.1)
        unblock_event.set()
        await driver.wait_until_idle()
        assert "tidy this" in driver.screen_text


async def test_concurrent_refresh_does_not_restore_discarded_plan(directory, unblock_event):
    def refresh():
        with staging.edit_lock:
            plan = staging.plan
            refresh_started.set()
            unblock_event.wait(0.3)
            staging.set_plan_without_stale_changes(plan)

    async with open_app(write_tree(directory, SAMPLE_FILE_NAMES)) as driver:
        await driver.submit_text("tidy this")
        staging, refresh_started = driver.workspace.staging, threading.Event()
        (thread := threading.Thread(target=refresh)).start()
        refresh_started.wait(30)
        await driver.submit_text("/discard")
        thread.join()
        assert not staging.plan


async def test_saved_plan_keeps_its_predictions(directory):
    async with open_app(write_tree(directory, SAMPLE_FILE_NAMES)) as driver:
        await driver.submit_text("trash the videos")
        await driver.approve_plan()
        await driver.submit_text("tidy this")
        staging = driver.workspace.staging
        staging.predicted_directories = predictions = dict.fromkeys(staging.plan.requested_changes)
        await driver.press_keys("ctrl+z", "escape")
        assert staging.predicted_directories == predictions
