"""Function words in selector position, nested exclusions, and note keywords in filenames."""

import pytest

from tests.parser.test_file_requests import build_trash_plan
from tests.support import write_tree


@pytest.mark.parametrize(
    "messages",
    [
        "我的都删了",
        "一些都删了",
        "点点都删了",
        "点点，都删了",
        "把多多全删了",
        "天天图片都删了",
        "我们的都移到杂物",
        "删掉我的全部",
        "都删了我的",
        "有哪些图片 | 我的都删了",
        "看看都删了",
        "视频删点",
        "图片删掉些",
        "东西移一点到杂物",
        "有哪些图片 | 移一些到杂物",
        "delete all of mine",
        "move some stuff to Misc",
        "move something to Misc",
        "list the PDFs | delete some",
        "list the PDFs | delete one",
    ],
)
def test_function_word_in_selector_position_stages_nothing(chat, messages):
    turn_result = chat.send_messages(*messages.split(" | "))
    assert chat.staged_paths == {}
    assert turn_result.status != "done"


@pytest.mark.parametrize(
    "messages",
    [
        "我的视频都删了",
        "先把视频删了",
        "哈哈，视频都删了",
        "有哪些视频 | 那就都删了",
        "有哪些视频 | 好的，都删了",
        "delete all my videos",
    ],
)
def test_accepts_adverb_or_possessive_with_noun(chat, messages):
    chat.send_messages(*messages.split(" | "))
    assert chat.staged_paths == build_trash_plan("film.mp4")


@pytest.mark.parametrize(
    "message", ["delete Old but keep a.txt", "delete Old except a.txt", "删除Old文件夹，保留a.txt"]
)
def test_exclusion_inside_trashed_directory_is_preserved(chat, message):
    chat.send_messages(message)
    assert chat.staged_paths == build_trash_plan("Old/deep")


@pytest.mark.parametrize(
    "messages", ["tidy Work into Docs but keep plan.docx", "keep a.txt | move Old to Work"]
)
def test_exclusion_inside_moved_directory_prevents_move(chat, messages):
    chat.send_messages(*messages.split(" | "))
    assert chat.staged_paths == {}


def test_unmatched_modifier_applies_to_every_conjunct(open_chat, directory):
    write_tree(directory, ["排序.py", "链表.c"])
    chat = open_chat()
    chat.send_messages("实验课的py和c文件找不到，整理到代码文件夹")
    assert chat.staged_paths == {}


def test_matched_modifier_applies_to_every_conjunct(open_chat, directory):
    write_tree(directory, ["实验课1.py", "实验课2.c", "链表.c"])
    chat = open_chat()
    chat.send_messages("实验课的py和c文件删掉")
    assert chat.staged_paths == build_trash_plan("实验课1.py", "实验课2.c")


@pytest.mark.parametrize(
    "message", ["show my lecture notes", "list the notes in Uni", "which notes are the largest"]
)
def test_note_query_matching_filenames_lists_files(open_chat, directory, message):
    write_tree(directory, ["lecture notes.docx", "Uni/lecture notes 2.docx"])
    assert ".docx" in open_chat().send_messages(message).reply


@pytest.mark.parametrize("message", ["search my notes for lecture", "show my parking notes"])
def test_other_note_queries_search_stored_notes(open_chat, directory, message):
    write_tree(directory, ["lecture notes.docx"])
    reply = open_chat().send_messages("note: lecture parking is in lot 9", message).reply
    assert "lot 9" in reply
