import asyncio
import gc
import time

from tests.e2e.app_driver import AppDriver, open_app
from tests.support import SAMPLE_FILE_NAMES, get_staged_paths, open_workspace, write_tree
from tui.filesystem import scanner
from tui.filesystem.entry import Entry
from tui.job import Job
from tui.messages import t
from tui.ui.app import TidyApp


def test_multi_batch_listing_is_sorted(directory, monkeypatch):
    monkeypatch.setattr(scanner, "_BATCH_SIZE", 64)
    names = [f"{'aB文'[n % 3]}{n * 7919 % 1000}.txt" for n in range(500)]
    snapshot = open_workspace(write_tree(directory, names)).staging.snapshot
    assert [e.name for e in snapshot.get_children(snapshot.root)] == sorted(names, key=str.lower)


async def test_escape_cancels_listing_and_request_resumes_it(directory, monkeypatch):
    def block_until_cancelled(job, *_):
        blocked_jobs.append(job)
        while not job.is_cancelled:
            time.sleep(0.01)

    blocked_jobs = []
    app = TidyApp(open_workspace(write_tree(directory, SAMPLE_FILE_NAMES)))
    monkeypatch.setattr(scanner, "_BATCH_SIZE", 2)
    monkeypatch.setattr(Job, "report_progress", block_until_cancelled)
    async with app.run_test() as pilot:
        driver = AppDriver(app, pilot)
        await driver.wait_until(lambda: blocked_jobs)
        await driver.send_key("escape")
        await driver.wait_until(lambda: "The listing was stopped" in driver.screen_text)
        assert driver.workspace.staging.snapshot.root.children is None
        monkeypatch.setattr(scanner, "_BATCH_SIZE", 64)
        monkeypatch.setattr(Job, "report_progress", lambda *_, **__: None)
        await driver.submit_text("tidy this")
        assert len(get_staged_paths(driver.workspace)) == 9
        assert "Documents/" in driver.screen_text


async def test_stale_entries_are_garbage_collected(directory):
    def find_stale_entries():
        gc.collect()
        entries = (value for value in gc.get_objects() if isinstance(value, Entry))
        return [e for e in entries if e.name.startswith("let-go") and not e.is_on_disk]

    async with open_app(write_tree(directory, [f"let-go{n}.pdf" for n in range(40)])) as driver:
        await driver.submit_text("move the files named let-go to Box")
        await driver.submit_text("put those in Papers instead")
        await driver.approve_plan()
        await driver.press_keys("ctrl+z", "y")
        await asyncio.sleep(1)  # the watcher's next poll
        assert len(list(directory.iterdir())) == 40
        assert len(find_stale_entries()) < 3


async def test_cursor_scrolls_by_a_page(directory):
    async with open_app(write_tree(directory, [f"{n:02}.txt" for n in range(60)])) as driver:
        file_tree = driver.main_screen.panes.file_tree
        await driver.press_keys("tab", "pagedown")
        assert (file_tree.top_index, file_tree.cursor) == (16, 18)
        await driver.press_keys("up", "up", "up")
        assert (file_tree.top_index, file_tree.cursor) == (0, 15)


async def test_reports_directory_over_entry_limit(directory, monkeypatch):
    monkeypatch.setattr("tui.filesystem.snapshot.MAX_ENTRIES", 4)
    error_text = t("plan.too_many", limit=4)[:20]
    async with open_app(
        write_tree(directory, ["a.pdf", "B/b.pdf", *(f"A/{name}" for name in SAMPLE_FILE_NAMES)])
    ) as driver:
        assert error_text in driver.screen_text
        await driver.press_keys("tab")
        assert error_text not in driver.screen_text
        await driver.press_keys("enter")
        assert error_text in driver.screen_text
        await driver.press_keys("ctrl+s")
        assert "by size" in driver.screen_text
    app = TidyApp(open_workspace(directory / "A"))
    async with app.run_test() as pilot:
        driver = AppDriver(app, pilot)
        await driver.wait_until(lambda: error_text in driver.screen_text)
        await driver.send_key("tab")
        assert error_text in driver.screen_text
        assert "Listing" not in driver.screen_text
