"""Requests prone to a broader or incorrect parse, grouped by error type."""

import pytest

from tests.parser.test_file_requests import PDFS, SCREENSHOTS, build_move_plan, build_trash_plan
from tests.support import write_tree
from tui.parser.lexer.vocabulary import get_vocabulary
from tui.parser.parser import Parser
from tui.parser.result import ParseError

PHOTOS = ["cat.jpg", "vacation.jpg"]
COORDINATION_CASES = [
    ("I need the PDFs and videos deleted", build_trash_plan(*PDFS, "film.mp4")),
    (
        "I need the PDFs, videos and installers deleted",
        build_trash_plan(*PDFS, "film.mp4", "setup.exe"),
    ),
    ("I need the PDFs kept and the videos deleted", build_trash_plan("film.mp4")),
    (
        "I'd like the PDFs moved to A and the videos deleted",
        build_move_plan("A", PDFS) | build_trash_plan("film.mp4"),
    ),
    ("delete the txt files in Work and Old", build_trash_plan("Old/a.txt")),
    ("把Work和Old里的txt都删了", build_trash_plan("Old/a.txt")),
    (
        "删掉PDF，不过report.pdf和notes.txt放到A",
        build_trash_plan(PDFS[1]) | build_move_plan("A", [PDFS[0], "notes.txt"]),
    ),
    (
        "move PDFs and videos to A and B respectively",
        build_move_plan("A", PDFS) | build_move_plan("B", ["film.mp4"]),
    ),
    ("rename the Work folder to A and the Old folder to B", {"Work": "A", "Old": "B"}),
    ("move PDFs to Work, videos too", build_move_plan("Work", [*PDFS, "film.mp4"])),
    (
        "PDFs in Work, delete the videos",
        build_move_plan("Work", PDFS) | build_trash_plan("film.mp4"),
    ),
    ("get the PDFs and videos moved to A", build_move_plan("A", [*PDFS, "film.mp4"])),
    ("delete the PDFs from today and yesterday", build_trash_plan(PDFS[1])),
]
CORRECTION_CASES = [
    ("move PDFs to Work | not Work, Archive", build_move_plan("Archive", PDFS)),
    ("move PDFs to Work | Archive, not Work", build_move_plan("Archive", PDFS)),
    ("move PDFs to Work | not in Work, put them in Old", build_move_plan("Old", PDFS)),
    ("把PDF放到工作 | 不是工作，是归档", build_move_plan("归档", PDFS)),
    ("把PDF放到工作 | 是归档，不是工作", build_move_plan("归档", PDFS)),
    (
        "PDFs to Docs, videos to Vids | not Docs, Papers",
        build_move_plan("Papers", PDFS) | build_move_plan("Vids", ["film.mp4"]),
    ),
    (
        "put the videos in film club | no I said film class",
        build_move_plan("film class", ["film.mp4"]),
    ),
    ("delete the PDFs | no just the invoices", build_trash_plan(PDFS[1])),
    ("delete the PDFs | no not the PDFs, the videos", build_trash_plan("film.mp4")),
]
DESTINATION_CASES = [
    ("把PDF放到临时文件夹", build_move_plan("临时", PDFS)),
    ("把PDF放到办公文件夹里", build_move_plan("办公", PDFS)),
    ("把PDF放到2026文件夹", build_move_plan("2026", PDFS)),
    ("把PDF放到Work文件夹下的报告文件夹", build_move_plan("Work/报告", PDFS)),
    (
        "create a folder called Tax in Work and move the PDFs there",
        build_move_plan("Work/Tax", PDFS),
    ),
    ("make a folder called Tax | put the PDFs in it", build_move_plan("Tax", PDFS)),
    ("put notes.txt next to plan.docx", build_move_plan("Work", ["notes.txt"])),
    ("move notes.txt to Work and rename it ideas.txt", {"notes.txt": "Work/ideas.txt"}),
    ("put videos under 100mb in Small", build_move_plan("Small", ["film.mp4"])),
    ("put the PDFs aside in Later", build_move_plan("Later", PDFS)),
    ("the videos have to go in Media", build_move_plan("Media", ["film.mp4"])),
    ("I don't want the videos here, put them in Movies", build_move_plan("Movies", ["film.mp4"])),
]
OVERLAP_CASES = [
    (
        "screenshots to A and images to B",
        build_move_plan("A", SCREENSHOTS) | build_move_plan("B", PHOTOS),
    ),
    (
        "images to B and screenshots to A",
        build_move_plan("A", SCREENSHOTS) | build_move_plan("B", PHOTOS),
    ),
    (
        "move report.pdf to A and delete the PDFs",
        build_move_plan("A", PDFS[:1]) | build_trash_plan(PDFS[1]),
    ),
    (
        "move report.pdf to A | delete the PDFs",
        build_move_plan("A", PDFS[:1]) | build_trash_plan(PDFS[1]),
    ),
    ("screenshots to A | actually, all images to B", build_move_plan("B", SCREENSHOTS + PHOTOS)),
    (
        "move the files in Old to A, then delete Old",
        build_move_plan("A", ["Old/a.txt", "Old/deep"]),
    ),
]
SCOPE_CASES = [
    ("把图片里的截图删掉", build_trash_plan(*SCREENSHOTS)),
    ("list the videos | 都删了", build_trash_plan("film.mp4")),
    ("list the PDFs | delete the ones older than a year", build_trash_plan("report.pdf")),
    ("which PDF is the oldest? | delete it", build_trash_plan("report.pdf")),
    ("delete all but the newest screenshot", build_trash_plan(SCREENSHOTS[0])),
    (
        "of the images, move the jpgs to A and delete the rest",
        build_move_plan("A", PHOTOS) | build_trash_plan(*SCREENSHOTS),
    ),
    (
        "in Graphics, move the pngs to A and delete the rest",
        build_move_plan("A", ["Graphics/icon.png"]),
    ),
    (
        "move txt files to A | also the ones in Old",
        build_move_plan("A", ["notes.txt", "Old/a.txt"]),
    ),
    ("delete PDFs older than a week but newer than 2 years", build_trash_plan("report.pdf")),
    (
        "delete PDFs older than a year and move the rest to A",
        build_trash_plan(PDFS[0]) | build_move_plan("A", PDFS[1:]),
    ),
    ("delete my photo, cat.jpg", build_trash_plan("cat.jpg")),
    ("delete the images, the png ones", build_trash_plan(*SCREENSHOTS)),
    ("删除pdf，只删invoice", build_trash_plan(PDFS[1])),
    ("I want PDFs in Work", build_move_plan("Work", PDFS)),
    ("delete the PDFs first, leave report.pdf untouched", build_trash_plan(PDFS[1])),
    ("move the PDFs straight to A", build_move_plan("A", PDFS)),
    ("delete the loose PDFs", build_trash_plan(*PDFS)),
    ("delete that video", build_trash_plan("film.mp4")),
]


@pytest.mark.parametrize(
    ("messages", "expected"),
    COORDINATION_CASES + CORRECTION_CASES + DESTINATION_CASES + OVERLAP_CASES + SCOPE_CASES,
)
def test_request_stages_expected_plan(chat, messages, expected):
    assert chat.send_messages(*messages.split(" | ")).status == "done"
    assert chat.staged_paths == expected


@pytest.mark.parametrize(
    "message",
    [
        "tidy this, leaving the installers aside",
        "set the installers aside and tidy the rest",
        "installers aside, tidy everything",
        "tidy up without moving the installers",
        "把安装包先放一边，其他整理一下",
        "除了mp3和安装包都整理",
    ],
)
def test_sorts_all_files_except_excluded_installers(chat, message):
    chat.send_messages(message)
    assert {"cat.jpg", "setup.exe"} & chat.staged_paths.keys() == {"cat.jpg"}


@pytest.mark.parametrize(
    "message",
    [
        "delete the saved photos",
        "delete saved photos",
        "delete the nice photos",
        "delete the archived PDFs",
        "delete the photos I like",
        "delete the photos you moved",
        "delete the videos I don't need",
        "把装过的安装包删了",
        "delete the music videos",
        "delete the rubbish photos",
        "删除代码截图",
        "把这两个照片删了",
        "delete the jpgs that have a raw",
        "delete the jpgs without a raw",
        "delete the installers but keep the latest version of each",
        "delete the PDFs, keep the newest zork",
        "remove the numbers from the file names",
        "separate raw and jpeg in Work",
        "delete half the photos",
        "delete the photo",
        "delete the PDFs, keep the originals",
        "I'm sick of the blurry photos, delete them",
        "I need the PDFs, and the videos deleted",
        "I want the PDFs in Work and the videos deleted",
        "move Old to Work but keep a.txt",
        "put the PDFs aside",
        "archive, not Work",
        "move the first one to Work",
        "move the PDFs to my usb stick",
        "删除我拍的照片",
        "删掉老师的文档",
        "把那张照片删了",
        "照片删掉，留一份",
        "删除视频和PDF留着",
    ],
)
def test_rejects_ambiguous_request(chat, message):
    assert chat.send_messages(message).status == "not understood"
    assert not chat.workspace.staging.plan


def test_skips_only_neutral_function_words_before_noun(context):
    skippable_tags = {"FILLER", "SOFT", "CHAT", "POLITE", "INSTEAD", "ALSO", "THEN"}
    neutral_tags = {"NEUTRAL", "DET", "OF", "PIECE", "INSIDE", "HESITATION"}
    skipped_words = []
    for word, tags in get_vocabulary().phrases.items():
        if skippable_tags.isdisjoint(tags) or not neutral_tags.isdisjoint(tags) or " " in word:
            continue
        message = f"delete the {word} photos" if word.isascii() else f"删除{word}的照片"
        try:
            calls = Parser().parse_message(message, context).calls
        except ParseError:
            continue
        if ("delete_files", {"category": ["Images"]}) in calls:
            skipped_words.append(word)
    assert set(skipped_words) == {"just", "type", "我", "赶紧", "麻溜", "也不知道是个什么玩意儿"}


@pytest.mark.parametrize(
    ("messages", "expected"),
    [
        ("move IMG_01 to IMG_02 to A", build_move_plan("A", ["IMG_01.jpg", "IMG_02.jpg"])),
        ("把IMG_02到IMG_03删了", build_trash_plan("IMG_02.jpg", "IMG_03.jpg")),
        ("把高数的作业和课件都放到A", build_move_plan("A", ["高数作业.txt", "高数课件.txt"])),
        ("delete everything with (1) in the name", build_trash_plan("a (1).txt")),
        ("把新建文件夹都删了", build_trash_plan("新建文件夹", "新建文件夹 (2)")),
        ("删掉空的新建文件夹", build_trash_plan("新建文件夹")),
        ("删除新建文件夹(2)里的txt", build_trash_plan("新建文件夹 (2)/x.txt")),
        ("delete all screenshots except the last 1", build_trash_plan(SCREENSHOTS[0])),
        ("把pdf放到A | 最新的那个留在桌面", build_move_plan("A", PDFS[:1])),
    ],
)
def test_selects_from_related_filenames(open_chat, directory, messages, expected):
    names = "IMG_01.jpg|IMG_02.jpg|IMG_03.jpg|高数作业.txt|高数课件.txt|英语课件.txt|a (1).txt"
    write_tree(directory, [*names.split("|"), "新建文件夹/", "新建文件夹 (2)/x.txt"])
    chat = open_chat()
    chat.send_messages(*messages.split(" | "))
    assert chat.staged_paths == expected


@pytest.mark.parametrize(
    ("message", "expected_arguments"),
    [
        (
            "delete photos taken before 2020",
            {"category": ["Images"], "taken_before": ["2020-01-01"]},
        ),
        ("sort by year, month and day", {"to": "{year}/{month}/{day}", "all": True}),
        ("remove the emoji from file names", {"no_emoji": True}),
        ("undo the merge", {"about": ["merge", "combine", "合并"]}),
        ("what's in the trash?", {"trash": True}),
    ],
)
def test_request_produces_expected_arguments(context, message, expected_arguments):
    assert [call.arguments for call in Parser().parse_message(message, context).calls] == [
        expected_arguments
    ]


def test_unrelated_message_discards_pending_question(chat):
    assert "85" in chat.send_messages("rename notes.txt", "85、92、78的平均分").reply
    chat.send_messages("ideas")
    assert not chat.staged_paths
