"""Tool results that let a model verify its calls, and the limits on those calls."""

import pytest

from tests.fake_model import make_tool_calls
from tests.support import apply_plan, get_staged_paths
from tui.llm.secrets import is_secret_file, redact_secrets
from tui.tools.results import WITHHELD_RESULT

SORT_CALL = make_tool_calls("sort_files")
FILES = {"a.txt": "one", "b.txt": "two"}


@pytest.mark.parametrize(
    ("call", "expected_text"),
    [
        (
            make_tool_calls("rename_files", template="{stem}_ok", extension="pdf"),
            "a.pdf -> a_ok.pdf",
        ),
        (make_tool_calls("delete_files", extension="pdf"), "trash 1. Such as: a.pdf."),
        (make_tool_calls("remove_empty_folders"), "folders to remove 1. Such as: Bare."),
    ],
)
async def test_result_lists_example_changes(chat, call, expected_text):
    chat = chat(["a.pdf", "Bare/"])
    await chat.run_turn("do it", call)
    assert expected_text in chat.results[0]


async def test_result_identifies_a_staged_undo(chat):
    chat = chat(FILES)
    await chat.run_turn("tidy", SORT_CALL)
    apply_plan(chat.workspace)
    await chat.run_turn("take it back", make_tool_calls("undo"))
    assert "Staged 2 (undo of operation 1)" in chat.results[-1]


@pytest.mark.parametrize(
    ("arguments", "expected_path"),
    [
        ({"source": "Work/Old"}, "Work/Old/b.jpg"),
        ({"source": "Old"}, "Work/Old/b.jpg"),
        ({"source": "."}, "b.jpg"),
        ({"source": "Old", "destination": "Work"}, "Work/b.jpg"),
    ],
)
async def test_flatten_destination_defaults_to_the_source(chat, arguments, expected_path):
    chat = chat(["Work/Old/deep/b.jpg"])
    await chat.run_turn("flatten it", make_tool_calls("merge_folder", flatten=True, **arguments))
    assert get_staged_paths(chat.workspace)["Work/Old/deep/b.jpg"] == expected_path


async def test_name_based_grouping_is_sent_to_the_model(chat):
    chat = chat(FILES, send_contents="never")
    await chat.run_turn("group", make_tool_calls("group_files"), "Trip\nHouse", "1: Trip\n2: House")
    assert "Trip/ 1, House/ 1" in chat.results[-1]
    await chat.run_turn(
        "one will do", make_tool_calls("group_files", merge=["Trip", "House"], into="Home")
    )
    assert "Home/ 2" in chat.results[-1]


async def test_grouping_is_sent_after_content_consent_is_refused(chat):
    chat = chat(FILES)
    await chat.run_turn(
        "group", make_tool_calls("group_files"), "Trip\nHouse", "1: Trip\n2: ?", answer=False
    )
    assert chat.questions and "Trip/ 1" in chat.results[-1]


async def test_grouping_does_not_leak_a_withheld_plan(chat):
    chat = chat(FILES, send_contents="never")
    await chat.run_turn("group", make_tool_calls("group_files"), "Trip\nHouse", "1: Trip\n2: House")
    probe = make_tool_calls("move_files", text_contains="one", to="Hits")
    await chat.run_turn(
        "more", probe + make_tool_calls("group_files", merge=["Hits", "House"], into="Home")
    )
    assert chat.results[-1] == WITHHELD_RESULT
    chat.workspace.staging.discard_plan()
    await chat.run_turn(
        "again", make_tool_calls("group_files", limit=9), "Fresh", "1: Fresh\n2: Fresh"
    )
    assert "Fresh/ 2" in chat.results[-1]


async def test_accepts_task_request_in_traditional_chinese(chat):
    chat = chat()
    await chat.run_turn(
        "新增待辦事項：繳水電費", make_tool_calls("tasks", action="add", title="繳水電費")
    )
    assert "繳水電費" in chat.results[0]


@pytest.mark.parametrize(
    "user_message",
    [
        *(
            "tidy {other}",
            "tidy ~/Dowloads.",
            "整理~/下载",
            "整理{other}吧",
            "tidy ~/My Files/../x",
        ),
        *(
            r"tidy C:\Users\me",
            r"整理d:\下载",
            "tidy D:/Photos",
            r'tidy "\\nas\share"',
            "tidy E:\\",
        ),
        *(r"tidy ~\Desktop", r"tidy %USERPROFILE%\Desktop", "tidy $HOME/Desktop", "tidy ../Other"),
    ],
)
async def test_request_for_an_outside_directory_stages_nothing(chat, home, tmp_path, user_message):
    chat = chat(FILES, root=home / "My Files")
    end_event = await chat.run_turn(user_message.format(other=tmp_path / "other"), SORT_CALL)
    assert not chat.workspace.staging.plan
    assert "/open " in end_event.status_text
    await chat.run_turn("this one, then", SORT_CALL)
    assert len(get_staged_paths(chat.workspace)) == 2


@pytest.mark.parametrize(
    "user_message",
    [
        "tidy ~/My Files",
        "整理~/My Files里的文件",
        "is {here}/ a mess?",
        "sort into /Paperwork",
        "tidy $HOME/My Files",
        "plan B: tidy, as in http://a.test/b",
        "tidy a/b or so.../whatever",
    ],
)
async def test_accepts_a_path_to_the_open_directory(chat, home, user_message):
    chat = chat(FILES, root=home / "My Files")
    await chat.run_turn(user_message.format(here=chat.workspace.staging.path), SORT_CALL)
    assert len(get_staged_paths(chat.workspace)) == 2


@pytest.mark.parametrize(
    ("user_message", "expected_text"),
    [
        ("tidy up, my key is sk-0123456789abcdefghijKLMN thanks", "tidy up, my key is *** thanks"),
        ("整理一下，用sk-0123456789abcdefghijKLMN吧", "整理一下，用***吧"),
        (f"tidy {'0a' * 16}.Zx81kkq0", "tidy ***"),
        ("tidy with own-key-1", "tidy with ***"),
        ("tidy, password: hunter2!", "tidy, ***"),
        ("tidy -----BEGIN PRIVATE KEY-----\nMIIE\nvQIB", "tidy -----BEGIN ***"),
        ("move passwords.csv to Secrets", "move passwords.csv to Secrets"),
    ],
)
def test_redacts_keys_from_a_request(user_message, expected_text):
    assert redact_secrets(user_message, "own-key-1") == expected_text


def test_detects_a_key_adjacent_to_chinese_text():
    assert is_secret_file("a.txt", "接口用sk-0123456789abcdefghij")


async def test_pasted_key_is_not_stored_in_history(chat):
    chat = chat(FILES)
    await chat.run_turn("tidy with sk-0123456789abcdefghij please", SORT_CALL)
    apply_plan(chat.workspace)
    (operation,) = chat.workspace.staging.journal.list_operations()
    assert operation.request == "tidy with *** please"
