"""The journal can hold paths that match `ignore`, and files that came from them."""

import pytest

from tests.fake_model import make_tool_calls
from tests.support import (
    apply_plan,
    call_tool,
    get_staged_paths,
    open_workspace,
    read_tree,
    write_tree,
)
from tui.job import Job

CONFIG = 'ignore = ["/Vault/", "/keep-*"]'
FILES = ["Vault/CANARY.pdf", "Vault/CANARY-dir/CANARY.txt", "keep-CANARY.txt", "menu.txt"]
QUERIES = [
    *make_tool_calls("list_files"),
    *make_tool_calls("list_files", planned=True),
    *make_tool_calls("list_files", trash=True),
    *make_tool_calls("list_files", files=["@those"]),
    *make_tool_calls("list_files", subfolders=True, extension="pdf,txt"),
    *make_tool_calls("list_files", folders="all", path="Public"),
    *make_tool_calls("overview"),
    *make_tool_calls("search_history", name="."),
    *make_tool_calls("search_history", name="a"),
]
OPERATIONS = {
    "trash_file": ("delete_file", {"path": "Vault/CANARY.pdf"}),
    "trash_directory": ("delete_file", {"path": "Vault"}),
    "trash_top_level_file": ("delete_file", {"path": "keep-CANARY.txt"}),
    "move_file": ("move_file", {"source": "Vault/CANARY.pdf", "destination": "Public/"}),
    "rename_file": ("rename_file", {"path": "keep-CANARY.txt", "new_name": "plain.txt"}),
    "rename_directory": ("rename_file", {"path": "Vault", "new_name": "Public"}),
}


def apply_call(directory, tool, arguments):
    """Apply a call without `ignore`, to simulate an earlier run of the app."""
    workspace = open_workspace(directory, "")
    assert call_tool(workspace, tool, **arguments).is_success
    assert not apply_plan(workspace).failures


def assert_no_ignored_name(model):
    assert "menu.txt" in model.received_text
    assert "CANARY" not in model.received_text and "Vault" not in model.received_text


@pytest.mark.parametrize("operation", OPERATIONS)
async def test_undo_and_redo_work_without_exposing_ignored_names(chat, model, directory, operation):
    original_tree = read_tree(write_tree(directory, FILES))
    apply_call(directory, *OPERATIONS[operation])
    changed_tree = read_tree(directory)
    session = chat(config=CONFIG, send_contents="always")
    for arguments, expected_tree in (({}, original_tree), ({"redo": True}, changed_tree)):
        await session.run_turn("do it", QUERIES + make_tool_calls("undo", **arguments) + QUERIES)
        apply_plan(session.workspace)
        assert sorted(read_tree(directory).values()) == sorted(expected_tree.values())
        assert ("Vault/CANARY.pdf" in read_tree(directory)) == ("Vault/CANARY.pdf" in expected_tree)
    await session.run_turn("look", QUERIES)
    assert_no_ignored_name(model)


@pytest.mark.parametrize("kind", ["undo", "restore"])
async def test_ui_reversal_and_its_failure_are_private(chat, model, directory, kind):
    apply_call(write_tree(directory, FILES), *OPERATIONS["trash_file"])
    session = chat(config=CONFIG)
    await session.run_turn("hello")
    staging = session.workspace.staging
    [item] = staging.list_trash(Job())
    assert (
        staging.stage_undo() if kind == "undo" else staging.stage_trash_restore([item.entry], Job())
    )
    await session.run_turn("look", QUERIES)
    (directory / item.entry.path).unlink()
    assert apply_plan(session.workspace).failures
    await session.run_turn("look", QUERIES)
    assert_no_ignored_name(model)


@pytest.mark.parametrize("key", ["name_contains", "files"])
async def test_undo_does_not_confirm_a_guessed_name(chat, directory, key):
    apply_call(write_tree(directory, FILES), *OPERATIONS["trash_file"])
    session = chat(config=CONFIG)
    guesses = make_tool_calls("undo", **{key: "canary.pdf"}) + make_tool_calls(
        "undo", **{key: "pigeon.pdf"}
    )
    await session.run_turn("do it", guesses)
    assert session.results[0].replace("canary", "pigeon") == session.results[1]


async def test_a_model_can_restore_an_ignored_file_that_the_user_names(chat, directory):
    apply_call(write_tree(directory, FILES), *OPERATIONS["trash_file"])
    session = chat(config=CONFIG)
    await session.run_turn("restore CANARY.pdf", make_tool_calls("undo", files=["CANARY.pdf"]))
    assert list(get_staged_paths(session.workspace).values()) == ["Vault/CANARY.pdf"]


async def test_an_undone_move_into_an_ignored_directory_hides_nothing(chat, directory):
    apply_call(
        write_tree(directory, FILES), "move_file", {"source": "menu.txt", "destination": "Vault/"}
    )
    apply_call(directory, "undo", {})
    session = chat(config=CONFIG)
    await session.run_turn("look", make_tool_calls("list_files"))
    assert "menu.txt" in session.results[0]


async def test_an_unrelated_undo_stays_visible(chat, directory):
    apply_call(write_tree(directory, FILES), "delete_file", {"path": "menu.txt"})
    session = chat(config=CONFIG)
    await session.run_turn(
        "undo", make_tool_calls("undo") + make_tool_calls("list_files", planned=True)
    )
    assert "Staged 1" in session.results[0] and "menu.txt" in session.results[1]


async def test_grouping_omits_a_name_from_an_ignored_path(chat, model, directory):
    apply_call(write_tree(directory, FILES), "move_file", {"source": FILES[0], "destination": "."})
    model.fallback = lambda request: "Done." if "tools" in request else "Birds"
    await chat(config=CONFIG).run_turn("group", make_tool_calls("group_files"))
    assert_no_ignored_name(model)


async def test_a_new_ignore_pattern_removes_earlier_listings(chat, model):
    session = chat(FILES)
    await session.run_turn("look", QUERIES)
    assert "CANARY" in model.received_text
    model.bodies.clear()
    session.workspace.reconfigure(session.workspace.config._replace(ignore=["Vault/", "keep-*"]))
    await session.run_turn("look", QUERIES)
    assert_no_ignored_name(model)


@pytest.mark.parametrize("operation", ["trash_file", "move_file", "rename_directory"])
async def test_a_recovery_is_private(chat, model, directory, operation):
    workspace, job = open_workspace(write_tree(directory, FILES)), Job()
    tool, arguments = OPERATIONS[operation]
    call_tool(workspace, tool, **arguments)
    job.cancel()
    assert workspace.apply_plan(workspace.staging.plan.revision, job).unattempted_entries
    session = chat(config=CONFIG)
    assert session.workspace.staging.stage_recovery("finish").changes
    await session.run_turn("look", QUERIES)
    assert not apply_plan(session.workspace).failures
    await session.run_turn("look", QUERIES)
    assert_no_ignored_name(model)


async def test_the_trash_listing_does_not_count_an_ignored_directory(chat, directory):
    apply_call(write_tree(directory, FILES), *OPERATIONS["trash_directory"])
    session = chat(config=CONFIG)
    await session.run_turn("what is in the trash?", make_tool_calls("list_files", trash=True))
    assert "0 items" in session.results[0]
