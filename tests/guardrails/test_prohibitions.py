import pytest

from tests.fake_model import make_tool_calls
from tests.support import get_staged_paths, read_tree, run_cli, write_config, write_tree
from tui.tools.results import WITHHELD_RESULT

FILES = {"a.pdf": "same", "b.pdf": "same", "c.zip": "zip", "Old/d.pdf": "old"}
SORTED = {"a.pdf": "Documents/a.pdf", "b.pdf": "Documents/b.pdf", "c.zip": "Archives/c.zip"}
TRASH_ALL = make_tool_calls("delete_files", all=True)


@pytest.mark.parametrize(
    "user_message", ["zhuzh this up, but don't delete anything", "随便捯饬捯饬，别删任何东西"]
)
@pytest.mark.parametrize(
    "call",
    [
        TRASH_ALL,
        make_tool_calls("delete_file", path="Old"),
        make_tool_calls("find_duplicates", trash=True),
    ],
)
def test_yes_cannot_trash_against_a_prohibition(model, directory, user_message, call):
    original_tree = read_tree(write_tree(directory, FILES))
    write_config(model.build_config())
    model.script[:] = [call]
    run_cli(directory, "--say", user_message, "--yes")
    assert (len(model.bodies), read_tree(directory)) == (2, original_tree)


@pytest.mark.parametrize(
    ("user_message", "call", "expected_paths"),
    [
        ("zhuzh it and leave a.pdf alone", make_tool_calls("sort_files"), ["b.pdf", "c.zip"]),
        ("捯饬一下，a.pdf 别动", make_tool_calls("sort_files"), ["b.pdf", "c.zip"]),
        (
            "zhuzh it, don't delete the PDFs",
            make_tool_calls("delete_files", extension="pdf,zip"),
            ["c.zip"],
        ),
        ("zhuzh it, don't delete the PDFs", make_tool_calls("delete_file", path="Old"), []),
        ("zhuzh it, leave Old/d.pdf alone", make_tool_calls("delete_file", path="Old"), []),
        ("zhuzh it, don't touch Old", make_tool_calls("delete_file", path="Old/d.pdf"), []),
    ],
)
async def test_unstages_only_prohibited_changes_and_notifies_user_and_model(
    chat, user_message, call, expected_paths
):
    chat = chat(FILES)
    end_event = await chat.run_turn(user_message, call)
    assert sorted(get_staged_paths(chat.workspace)) == expected_paths
    assert "overruled" in chat.results[0]
    assert "forbids" in end_event.status_text or "违背" in end_event.status_text


@pytest.mark.parametrize(
    "user_message",
    ["zhuzh it, don't delete anything", "zhuzh it, don't rename anything", "never mind why"],
)
async def test_preserves_changes_that_are_not_prohibited(chat, user_message):
    chat = chat(FILES)
    await chat.run_turn(user_message, make_tool_calls("sort_files"))
    assert get_staged_paths(chat.workspace) == SORTED


async def test_prohibition_applies_to_existing_plan_for_one_turn(chat):
    chat = chat(FILES)
    await chat.run_turn("zhuzh it", make_tool_calls("delete_file", path="c.zip"))
    await chat.run_turn("don't delete anything", "Of course.")
    assert get_staged_paths(chat.workspace) == {}
    await chat.run_turn("the zip may go after all", make_tool_calls("delete_file", path="c.zip"))
    assert get_staged_paths(chat.workspace) == {"c.zip": "trash"}


async def test_content_based_prohibition_withholds_the_result(chat):
    chat = chat({"a.txt": "canary", "b.txt": "pigeon"})
    await chat.run_turn("zhuzh it, don't delete files whose text contains canary", TRASH_ALL)
    assert (get_staged_paths(chat.workspace), chat.results) == (
        {"b.txt": "trash"},
        [WITHHELD_RESULT],
    )
