import pytest

from tests.e2e.app_driver import open_app
from tests.paperwork.kind_samples import build_invoice
from tests.support import get_staged_paths, read_tree, write_tree
from tui.job import Job
from tui.messages import Message
from tui.paperwork.corrections import load_kind_corrections
from tui.plan.change import ChangeReason
from tui.rules.rule import Rule


@pytest.fixture
async def driver(directory):
    files = {"a.txt": build_invoice(1), "b.txt": build_invoice(2), "note.txt": "Water the ferns"}
    async with open_app(write_tree(directory, files)) as driver:
        yield driver


async def review_edit(driver, edit):
    driver.workspace.staging.edit_plan(edit, Job())
    await driver.press_keys("ctrl+r")


async def review_sort(driver, by_kind=True):
    await review_edit(driver, lambda p: p.run_rules_then_sort_by_category([], by_kind=by_kind))


async def submit_answer(driver, row, key, answer):
    await driver.move_cursor_to(row)
    await driver.press_keys(key, "ctrl+u")
    await driver.submit_text(answer)


def get_destination(driver, name):
    return get_staged_paths(driver.workspace).get(name)


async def test_set_kind_restages_row_and_applies_to_similar_document(driver, directory):
    await review_sort(driver)
    await driver.move_cursor_to("a.txt")
    assert 'why   invoice: heading "INVOICE"' in driver.screen_text
    await submit_answer(driver, "a.txt", "K", "receipt")
    assert "why   receipt: you set this kind" in driver.screen_text
    assert get_destination(driver, "a.txt") == "Receipts/a.txt"
    assert get_destination(driver, "b.txt") == "Invoices/b.txt"
    await driver.press_keys("escape")
    await review_sort(driver)
    await driver.move_cursor_to("b.txt")
    assert "why   receipt: you corrected a document" in driver.screen_text
    await driver.press_keys("y")
    assert {"Receipts/a.txt", "Receipts/b.txt", "Documents/note.txt"} <= set(read_tree(directory))
    assert not (directory / "Invoices").exists()


async def test_cleared_kind_falls_back_to_category_and_take_back_forgets_it(driver):
    await review_sort(driver)
    await submit_answer(driver, "a.txt", "K", "none")
    assert get_destination(driver, "a.txt") == "Documents/a.txt"
    assert [correction.kind for correction in load_kind_corrections()] == [""]
    await driver.press_keys("u")
    assert get_destination(driver, "a.txt") == "Invoices/a.txt"
    assert load_kind_corrections() == []


async def test_unknown_kind_is_rejected(driver):
    await review_sort(driver)
    await submit_answer(driver, "a.txt", "K", "reciept")
    assert "reciept" in driver.screen_text
    assert load_kind_corrections() == []


async def test_skipped_row_stays_skipped(driver, directory):
    await review_sort(driver)
    await driver.move_cursor_to("a.txt")
    await driver.press_keys("space")
    await submit_answer(driver, "a.txt", "K", "收据")
    await driver.press_keys("y")
    assert {"a.txt", "Invoices/b.txt"} <= set(read_tree(directory))


async def test_sort_into_subdirectory_is_restaged_there(driver):
    def sort_into_filed(planner):
        snapshot = planner.draft.snapshot
        parent = planner.paths.ensure_destination_directory(planner.draft, "Filed")
        planner.sort_by_type(snapshot.get_children(snapshot.root), parent, by_kind=True)

    await review_edit(driver, sort_into_filed)
    await submit_answer(driver, "a.txt", "e", "Filed/Receipts/2024/")
    await submit_answer(driver, "a.txt", "K", "tax")
    await submit_answer(driver, "note.txt", "K", "manual")
    assert get_destination(driver, "a.txt") == "Filed/Tax/a.txt"
    assert get_destination(driver, "note.txt") == "Filed/Manuals/note.txt"


async def test_row_selected_by_kind_is_unstaged_when_kind_no_longer_matches(driver):
    def move_invoices(planner):
        snapshot = planner.draft.snapshot
        rule = Rule({"kind": "invoice", "to": "Bills"}, planner.evaluation.categories)
        entries = [e for e in snapshot.get_children(snapshot.root) if e.name != "note.txt"]
        planner.stage_rule_move_or_rename(rule, entries, ChangeReason(Message("plan.edited")))

    await review_edit(driver, move_invoices)
    await submit_answer(driver, "a.txt", "K", "contract")
    assert get_destination(driver, "a.txt") is None
    assert get_destination(driver, "b.txt") == "Bills/b.txt"


@pytest.mark.parametrize(
    ("by_kind", "destination", "expected_kinds"),
    [
        (True, "Receipts/2024/", ["receipt"]),
        (True, "Invoices/2024/", []),
        (True, "Car/", []),
        (False, "Receipts/", []),
    ],
)
async def test_move_to_other_kind_directory_is_stored_on_apply(
    driver, directory, by_kind, destination, expected_kinds
):
    await review_sort(driver, by_kind)
    await submit_answer(driver, "a.txt", "e", destination)
    assert load_kind_corrections() == []
    await driver.press_keys("y")
    assert (directory / destination / "a.txt").exists()
    assert [correction.kind for correction in load_kind_corrections()] == expected_kinds
