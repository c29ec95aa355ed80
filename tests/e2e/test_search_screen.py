import threading

from tests.e2e.app_driver import open_app
from tests.support import get_staged_paths, write_tree
from tui.content.reader import FileReader

FILES = {
    "a.txt": "RECEIPT\nMiller Garage\nDate: 2024-05-16\nTyres 120.00\nTotal 120.00\nCash 120.00",
    "b.txt": "Winter tyres \u202e[bold] are in the garage",
    "soup.txt": "Lentils",
}


async def test_results_follow_typing_and_become_the_last_selection(directory):
    async with open_app(write_tree(directory, FILES)) as driver:
        await driver.press_keys("f5")
        await driver.type_text("lent")
        assert "soup.txt" in driver.screen_text and "Lentils" in driver.screen_text
        await driver.press_keys("ctrl+u")
        await driver.submit_text("tyre")  # enter arrives before the results
        await driver.submit_text("move those to Car")
        assert {"a.txt", "b.txt"} <= set(get_staged_paths(driver.workspace))
        assert "soup.txt" not in get_staged_paths(driver.workspace)


async def test_picked_rows_are_selected_and_contents_stay_text(directory):
    async with open_app(write_tree(directory, FILES)) as driver:
        await driver.submit_text("/find tyres")
        assert "receipt" in driver.screen_text and "\\u202e[bold]" in driver.screen_text
        picked_entry = driver.active_screen.table.current_row.entry
        await driver.press_keys("tab", "enter")
        assert driver.screen_name == "Main"
        assert driver.workspace.agent.state.last_selection == [picked_entry]


async def test_names_are_searched_during_indexing_and_escape_stops_it(directory, monkeypatch):
    def block_until_cancelled(reader, entries, job, *_, **__):
        while not job.is_cancelled:
            threading.Event().wait(0.01)
        job.raise_if_cancelled()

    async with open_app(write_tree(directory, FILES)) as driver:
        monkeypatch.setattr(FileReader, "stream_contents", block_until_cancelled)
        driver.send_key_burst("/find sou\r")
        await driver.wait_until(lambda: driver.screen_name == "Search")
        await driver.wait_until(
            lambda: "soup.txt" in driver.screen_text and "esc stop" in driver.screen_text
        )
        await driver.press_keys("escape")
        assert "3 files are not read yet" in driver.screen_text
        await driver.press_keys("escape")
        assert driver.screen_name == "Main"
