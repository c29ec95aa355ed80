"""Directories with many similar filenames, where a dropped filter selects the wrong files."""

import os
import time

import pytest

from tests.parser.test_file_requests import build_move_plan, build_trash_plan
from tests.support import apply_plan, write_tree
from tui.parser.parser import Parser

THESES = ["论文_初稿.docx", "论文_修改版.docx", "论文_最终版.docx", "论文_最终版 - 副本.docx"]
SIMILAR_PATHS = (
    "数学作业1_甲.txt|数学作业2_甲.txt|数学作业10_甲.txt|export_1.csv|export_1_old.csv|export_10.csv"
    "|bill-7.md|bill-8.md|bill-9.md|Docker-4.26.1.dmg|Docker-4.30.dmg|old.deb|new.deb|no_exif.jpg"
    "|client-assets/x.svg|client-assets.zip|proofs/e.gif|QQ截图1.png|QQ截图2.png|server.log"
    "|新建文本文档.txt|简历.rtf|Resume.rtf|other.rtf|Work/raw.cr2"
).split("|")


@pytest.fixture
def chat(open_chat, directory):
    write_tree(directory, [*THESES, *SIMILAR_PATHS])
    for name in ("old.deb", "QQ截图1.png"):
        os.utime(directory / name, (time.time() - 400 * 86_400,) * 2)
    return open_chat()


@pytest.mark.parametrize(
    ("messages", "expected"),
    [
        ("把带副本的论文删了", build_trash_plan(THESES[3])),
        (
            'delete the csv files with export in the name that contain "old"',
            build_trash_plan(SIMILAR_PATHS[4]),
        ),
        (
            "list the installers older than a year | delete the deb ones",
            build_trash_plan("old.deb"),
        ),
        ("列出一年前的截图 | 把QQ的删掉", build_trash_plan("QQ截图1.png")),
        ("list the installers | delete the pdf ones", {}),
        (
            "list debs older than a year | delete the ones newer than 2 years",
            build_trash_plan("old.deb"),
        ),
        ("删掉数学作业1", build_trash_plan(SIMILAR_PATHS[0])),
        ("delete export_1", build_trash_plan("export_1.csv")),
        ("delete Docker 4.26", build_trash_plan("Docker-4.26.1.dmg")),
        ("delete client-assets", build_trash_plan("client-assets")),
        ("delete the log from today", build_trash_plan("server.log")),
        ("不要删简历，把其他rtf删了", build_trash_plan("other.rtf")),
        ("把数学作业1到2删掉", build_trash_plan(*SIMILAR_PATHS[:2])),
        ("move bills 7 to 8 to Paid", build_move_plan("Paid", ["bill-7.md", "bill-8.md"])),
        (
            "把log放到资料删掉视频",
            build_move_plan("资料", ["server.log"]) | build_trash_plan("film.mp4"),
        ),
        ("把log放到待删除", build_move_plan("待删除", ["server.log"])),
        ("把log放到旅行的文件夹里", build_move_plan("旅行", ["server.log"])),
        ("prefix the proofs with a_", {"proofs/e.gif": "proofs/a_e.gif"}),
        ("move cr2 files to Raw | including subfolders", {"Work/raw.cr2": "Raw/raw.cr2"}),
        ("论文只留最终版，其他删掉", build_trash_plan(*THESES[:2])),
        ("删除图片，gif的", {}),
        ("删掉初稿和修改版", build_trash_plan(*THESES[:2])),
        ("删掉新建文本文档", build_trash_plan("新建文本文档.txt")),
    ],
)
def test_selects_only_matching_files(chat, messages, expected):
    chat.send_messages(*messages.split(" | "))
    assert chat.staged_paths == expected


@pytest.mark.parametrize(
    "message",
    [
        "delete the photos without exif",
        "删掉不带exif的照片",
        "which photos have GPS?",
        "which photos have faces?",
        "把论文到周报删了",
    ],
)
def test_rejects_unsupported_selector(chat, message):
    assert chat.send_messages(message).status == "not understood"


PHOTOS_2021_FILTERS = {
    "category": ["Images"],
    "taken_since": ["2021-01-01"],
    "taken_before": ["2022-01-01"],
}


@pytest.mark.parametrize(
    ("message", "expected_call"),
    [
        ("把论文放到对应的课程文件夹", ("file_by_example", {"kind_or_name": ["paper"]})),
        ("把论文放到各自的文件夹", ("file_by_example", {"kind_or_name": ["paper"]})),
        ("how many photos did I take in 2021?", ("list_files", PHOTOS_2021_FILTERS)),
        ("delete the photos from 2021", ("delete_files", PHOTOS_2021_FILTERS)),
        ("sort by camera", ("move_files", {"to": "{camera}", "all": True})),
        ("sort by day, not month", ("sort_files", {"by": "day"})),
    ],
)
def test_request_produces_expected_call(context, message, expected_call):
    assert Parser().parse_message(message, context).calls == [expected_call]


@pytest.mark.parametrize("message", ["把论文恢复", "撤销论文的移动", "undo this year's tidy"])
def test_restores_files_from_directory_named_like_keyword(chat, directory, message):
    chat.send_messages("把论文放到论文")
    apply_plan(chat.workspace)
    assert not (directory / THESES[0]).exists()
    chat.send_messages(message)
    apply_plan(chat.workspace)
    assert all((directory / name).exists() for name in THESES)


def test_plural_keyword_matches_trashed_files(chat, directory):
    for message, should_exist in (("delete the bills", False), ("restore the bills", True)):
        chat.send_messages(message)
        apply_plan(chat.workspace)
        assert (directory / "bill-7.md").exists() is should_exist
