"""Selection scope: skipped words, reports of past events, remainders and exclusions."""

import pytest

from tests.parser.test_file_requests import PDFS, SCREENSHOTS, build_move_plan, build_trash_plan
from tests.support import write_tree

OLD_FILES_QUERY = "which files are older than a year?"  # report.pdf, setup.exe and Screenshot 1.png


@pytest.mark.parametrize(
    ("message", "word"),
    [
        ("海报统统删了", "海报"),
        ("海报都挪到图库", "海报"),
        ("海报 全删了", "海报"),
        ("海报，图片都删掉", "海报"),
        ("海报整理一下", "海报"),
        ("那种都删了", "那种"),
        ("海报太乱了，整理一下", "海报"),
        ("海报太多了，文件都放到图库", "海报"),
        ("毕业了，那些照片都删掉吧", "毕业"),
        ("the posters are ugly, delete everything", "posters"),
        ("the posters are piling up, move the files to Art", "posters"),
        ("my scans are a mess, sort them by month", "scans"),
        ("posters, delete the images", "posters"),
    ],
)
def test_parse_error_quotes_possible_selector_word(chat, message, word):
    turn_result = chat.send_messages(message)
    assert (turn_result.status, chat.staged_paths) == ("not understood", {})
    assert word in turn_result.reply


@pytest.mark.parametrize(
    "message",
    [
        "表弟把我的视频全删了",
        "表弟帮我把截图删了",
        "老师把PDF删了",
        "他们把视频都删了",
        "他们删了我的视频",
        "我删了所有截图",
        "你把我的截图全删了？",
        "照片都被他删了",
        "my cousin deleted the videos",
        "they removed all my screenshots",
        "it moved the PDFs to Old",
        "the PDFs were deleted",
        "my photos got moved to Old",
    ],
)
def test_past_event_report_stages_nothing(chat, message):
    chat.send_messages(message)
    assert chat.staged_paths == {}


@pytest.mark.parametrize(
    ("messages", "expected"),
    [
        (
            f"{OLD_FILES_QUERY} | 除了setup.exe，其他的都删掉",
            build_trash_plan(PDFS[0], SCREENSHOTS[0]),
        ),
        (
            f"{OLD_FILES_QUERY} | keep setup.exe and delete the others",
            build_trash_plan(PDFS[0], SCREENSHOTS[0]),
        ),
        (
            f"{OLD_FILES_QUERY} | delete everything except setup.exe",
            build_trash_plan(PDFS[0], SCREENSHOTS[0]),
        ),
        (
            f"{OLD_FILES_QUERY} | keep setup.exe | delete the rest",
            build_trash_plan(PDFS[0], SCREENSHOTS[0]),
        ),
        (
            "list the PDFs | move report.pdf to A | 剩下的删了",
            build_move_plan("A", PDFS[:1]) | build_trash_plan(PDFS[1]),
        ),
        (
            "list the PDFs | keep report.pdf | put the rest in A | no wait, Letters",
            build_move_plan("Letters", PDFS[1:]),
        ),
        (
            "list the PDFs | move the ones older than a year to A | no wait, Letters",
            build_move_plan("Letters", PDFS[:1]),
        ),
        ("keep today's screenshots | delete the rest", build_trash_plan(SCREENSHOTS[0])),
        ("除了今天的截图，其他的都删掉", build_trash_plan(SCREENSHOTS[0])),
        ("list the PDFs | delete the others", {}),
        ("有哪些海报 | 都删了", {}),
        ("海报删掉 | 除了cat.jpg，其他都删了", {}),
        ("what is taking up the space? | keep film.mp4 and delete the rest", {}),
        ("which PDF is the oldest? | keep it and delete the rest", {}),
        ("keep cat.jpg and delete the others", {}),
        ("find duplicates | move the others to Review", {}),
        ("find duplicates, keep one of each, and move the rest to Review", {}),
    ],
)
def test_binds_remainder_to_antecedent(chat, messages, expected):
    chat.send_messages(*messages.split(" | "))
    assert chat.staged_paths == expected


def test_remainder_after_duplicate_query_selects_extra_copies(open_chat, directory):
    write_tree(directory, {"song.mp3": "same", "song (1).mp3": "same"})
    chat = open_chat()
    chat.send_messages("are there any duplicates?", "delete the others")
    assert chat.staged_paths == build_trash_plan("song (1).mp3")


@pytest.mark.parametrize(
    "messages",
    [
        "安装包都删了，python那个别删",
        "python那个别删，安装包都删了",
        "python那个别删 | 安装包都删了",
        "安装包都删了 | python那个别删",
        "安装包不要了，python-3.14.exe别删",
        "delete the installers except python",
        "don't delete the python one, delete the installers",
        "delete setup.exe and python-3.14.exe, but keep python-3.14.exe",
        "keep python-3.14.exe. Delete python-3.14.exe and setup.exe",
        "delete the installers, but keep the exe files except setup.exe",
    ],
)
def test_exclusion_takes_precedence_in_any_clause_order(open_chat, directory, messages):
    write_tree(directory, ["python-3.14.exe", "main.py"])
    chat = open_chat()
    chat.send_messages(*messages.split(" | "))
    assert chat.staged_paths == build_trash_plan("setup.exe")


@pytest.mark.parametrize("message", ["delete the python installer", "删除python安装包"])
def test_file_type_modifier_matches_filename(open_chat, directory, message):
    write_tree(directory, ["python-3.14.exe", "main.py"])
    chat = open_chat()
    chat.send_messages(message)
    assert chat.staged_paths == build_trash_plan("python-3.14.exe")


def test_named_file_overrides_file_type_exclusion(chat):
    chat.send_messages("keep the PDFs, but delete report.pdf")
    assert chat.staged_paths == build_trash_plan("report.pdf")


@pytest.mark.parametrize(
    "message",
    [
        "delete IMG_2.MOV but keep IMG_2.HEIC",
        "don't delete IMG_2.HEIC, delete IMG_2.MOV",
        "IMG_2.MOV删掉，IMG_2.HEIC留着",
    ],
)
def test_exclusion_applies_within_file_group(open_chat, directory, message):
    write_tree(directory, ["IMG_2.MOV", "IMG_2.HEIC"])
    chat = open_chat()
    chat.send_messages(message)
    assert chat.staged_paths == build_trash_plan("IMG_2.MOV")


def test_remainder_exclusion_does_not_apply_to_selected_files(chat):
    chat.send_messages("截图删掉，其他图片不要删")
    assert chat.staged_paths == build_trash_plan(*SCREENSHOTS)


def test_later_exclusion_cancels_parent_directory_move(chat):
    chat.send_messages("move the Old folder to Work")
    assert chat.staged_paths == {"Old": "Work/Old"}
    chat.send_messages("keep Old/a.txt")
    assert chat.staged_paths == {}


@pytest.mark.parametrize(
    "messages",
    [
        ['delete the txt files but keep the ones containing "rent"'],
        ["delete the txt files except files containing rent"],
        ["delete the txt files", "keep the ones containing rent"],
        ["删除txt文件，包含rent的不要删"],
    ],
)
def test_containing_exclusion_matches_filename_and_content(directory, open_chat, messages):
    write_tree(directory, {"rent.txt": "empty", "lease.txt": "The rent is due."})
    chat = open_chat()
    chat.send_messages(*messages)
    assert chat.staged_paths == build_trash_plan("notes.txt")
