"""Words that must be neither literal nor skipped: productivity keywords, devices, qualifiers."""

from datetime import date
from pathlib import Path

import pytest

from tests.parser.test_file_requests import PDFS, build_move_plan, build_trash_plan
from tests.support import write_tree
from tui.productivity.notes import NoteStore
from tui.productivity.tasks import TaskStore


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("把备忘.txt改名为想法.txt", {"备忘.txt": "想法.txt"}),
        ("备忘.txt删掉", build_trash_plan("备忘.txt")),
        ("提醒事项.txt放到Work", build_move_plan("Work", ["提醒事项.txt"])),
        ("Tasks: move *.pdf to Papers", build_move_plan("Papers", PDFS)),
        ("Task: delete the PDFs", build_trash_plan(*PDFS)),
        ("任务：把PDF移到资料", build_move_plan("资料", PDFS)),
        ("把PDF放到待办", build_move_plan("待办", PDFS)),
        ("add report.pdf to Tasks", build_move_plan("Tasks", PDFS[:1])),
        ("Delete the PDFs. Note: keep report.pdf", build_trash_plan(PDFS[1])),
    ],
)
def test_file_request_with_productivity_keyword_stages_files(
    open_chat, directory, message, expected
):
    write_tree(directory, ["备忘.txt", "提醒事项.txt"])
    chat = open_chat()
    chat.send_messages(message)
    assert (chat.staged_paths, TaskStore().list_all(), NoteStore().list_all()) == (expected, [], [])


@pytest.mark.parametrize(
    "message",
    [
        "remind me to delete the PDFs",
        "todo: sort the wedding photos",
        "task: delete the PDFs by Friday",
        "提醒我删除report.pdf",
        "note: move the PDFs to Work",
    ],
)
def test_explicit_task_or_note_may_mention_files(chat, message):
    chat.send_messages(message)
    assert (chat.staged_paths, len(TaskStore().list_all()) + len(NoteStore().list_all())) == ({}, 1)


@pytest.mark.parametrize(
    "message",
    [
        "rename the videos to the date taken",
        "rename film.mp4 to its date",
        "rename the videos to the date they were taken",
        "rename the videos to when they were taken",
        "把视频改成它们的拍摄日期",
    ],
)
def test_name_description_becomes_template(chat, message):
    chat.send_messages(message)
    assert chat.staged_paths == {"film.mp4": f"{date.today()}.mp4"}


def test_quoted_name_is_literal(chat):
    chat.send_messages('rename film.mp4 to "the date"')
    assert chat.staged_paths == {"film.mp4": "the date.mp4"}


@pytest.mark.parametrize(
    "message",
    [
        "视频帮我挪到E盘去",
        "把视频放到U盘里",
        "视频放到D盘的电影文件夹",
        "视频转到手机里",
        "视频放到百度网盘的备份文件夹",
        "move the videos to my USB stick",
        "move the videos to my Toshiba drive",
        "move the videos to drive E",
        "move the videos to E:",
        "move the videos to E:/Films",
        "move the videos to my Dropbox folder",
        "send the videos to my phone",
    ],
)
def test_rejects_device_as_destination(chat, message):
    assert (chat.send_messages(message).status, chat.staged_paths) == ("not understood", {})


@pytest.mark.parametrize(
    ("destination", "expected_directory"),
    [
        ("a folder called USB", "USB"),
        ('"D drive"', "D drive"),
        ("Phone", "Phone"),
        ("复盘", "复盘"),
    ],
)
def test_accepts_directory_named_like_device(chat, destination, expected_directory):
    chat.send_messages(f"move the videos to {destination}")
    assert chat.staged_paths == build_move_plan(expected_directory, ["film.mp4"])


@pytest.mark.parametrize(
    "message", ["tidy my desktop", "整理一下桌面", "move the PDFs on my desktop to A"]
)
def test_other_user_directory_suggests_open_command(chat, message):
    (Path.home() / "Desktop").mkdir()
    assert "/open ~/Desktop" in chat.send_messages(message).reply
    assert chat.staged_paths == {}


@pytest.mark.parametrize(
    "messages",
    [
        "move the txt files including subfolders to A, keeping the folder structure",
        "move the txt files including subfolders, and keep the folder structure | Papers",
        "list the txt files | move them to A but preserve the directory structure",
        "把txt包括子文件夹都移到A，保持目录结构",
    ],
)
def test_rejects_move_that_cannot_preserve_structure(chat, messages):
    turn_result = chat.send_messages(*messages.split(" | "))
    assert (turn_result.status, chat.staged_paths) == ("not understood", {})
    assert "structure" in turn_result.reply or "结构" in turn_result.reply


def test_stages_move_that_preserves_structure(chat):
    chat.send_messages("move everything in Old to A and keep the folder structure")
    assert chat.staged_paths == build_move_plan("A", ["Old/a.txt", "Old/deep"])


@pytest.mark.parametrize("message", ["automatically move PDFs to A", "自动把PDF移到A"])
def test_automatic_qualifier_suggests_watch_option(chat, message):
    assert "--watch" in chat.send_messages(message).reply
    assert chat.staged_paths == build_move_plan("A", PDFS)
