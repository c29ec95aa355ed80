import re

import pytest

from tests.support import apply_plan, run_cli
from tui.messages import get_language, set_language
from tui.parser.suggestions import suggest_requests

PDFS = ["report.pdf", "invoice-03.pdf"]
SCREENSHOTS = ["Screenshot 1.png", "屏幕截图 2.png"]


def build_move_plan(directory, paths):
    return {path: f"{directory}/{path.rpartition('/')[2]}" for path in paths}


def build_trash_plan(*paths):
    return dict.fromkeys(paths, "trash")


@pytest.mark.parametrize(
    ("messages", "expected"),
    [
        ("move PDFs older than 3 months to Archive", build_move_plan("Archive", ["report.pdf"])),
        ("mv report.pdf cat.jpg src/", build_move_plan("src", ["report.pdf", "cat.jpg"])),
        ("mvoe the screenshost to Shots", build_move_plan("Shots", SCREENSHOTS)),
        ("截图都放一个文件夹，这周的先别动", build_move_plan("截图", SCREENSHOTS[:1])),
        ("周报、会议开头的文件归到工作", build_move_plan("工作", ["周报1.docx", "会议纪要.docx"])),
        ("把PDF移到 进行中", build_move_plan("进行中", PDFS)),
        ("請把影片放到「旅行」", build_move_plan("旅行", ["film.mp4"])),
        ("move the cats to Pets", build_move_plan("Pets", ["cat.jpg"])),
        ("move plan.docx to Old", build_move_plan("Old", ["Work/plan.docx"])),
        ("pdfs -> A, videos -> B", build_move_plan("A", PDFS) | build_move_plan("B", ["film.mp4"])),
        ("make a folder called Tax and put the invoices in it", build_move_plan("Tax", PDFS[1:])),
        ("rename my essay.docx to final essay", {"my essay.docx": "final essay.docx"}),
        ("um rename notes dot txt to ideas dot txt", {"notes.txt": "ideas.txt"}),
        ("trash the videos no sorry the installers", build_trash_plan("setup.exe")),
        ("delete the PDFs except report.pdf", build_trash_plan("invoice-03.pdf")),
        ("keep report.pdf and delete the other PDFs", build_trash_plan("invoice-03.pdf")),
        ("delete everything in Old", build_trash_plan("Old/a.txt", "Old/deep/b.jpg")),
        ("My son installed it all, so please bin the installers.", build_trash_plan("setup.exe")),
        (
            "merge Graphics and Graphics files",
            build_move_plan("Graphics", ["Graphics files/banner.png"]),
        ),
        ("flatten Old", build_move_plan("Old", ["Old/deep/b.jpg"])),
        ("把PDF放到笔记本文件夹", build_move_plan("笔记本", PDFS)),
        ("把PDF放到护照", build_move_plan("护照", PDFS)),
        ("把PDF放到大二下文件夹", build_move_plan("大二下", PDFS)),
        ("PDF都应该在 还没写完 里", build_move_plan("还没写完", PDFS)),
        ("move PDFs to Just In Case", build_move_plan("Just In Case", PDFS)),
        ("the PDFs belong in To Read", build_move_plan("To Read", PDFS)),
        ("move PDFs to Facts and Figures", build_move_plan("Facts and Figures", PDFS)),
        ("move the PDFs, not the Word files, to A", build_move_plan("A", PDFS)),
        ("move the two PDFs to A", build_move_plan("A", PDFS)),
        ("PDFs: keep report.pdf, trash all the others", build_trash_plan("invoice-03.pdf")),
        ("删除film.mp4……打错了，是setup.exe", build_trash_plan("setup.exe")),
        ("删掉PDF名字里的“-03”", {"invoice-03.pdf": "invoice.pdf"}),
        ("I backed up everything from 2020, delete the PDFs | yes", build_trash_plan(*PDFS)),
        ("I backed up everything from 2020, delete the PDFs | no", {}),
        ("把pdf放到材料 | report.pdf不用移 | 还是放Work吧", build_move_plan("Work", PDFS[1:])),
        ("move PDFs to A | remove report.pdf from the plan", build_move_plan("A", PDFS[1:])),
        ("move PDFs to A | 从计划里删掉report.pdf", build_move_plan("A", PDFS[1:])),
        ("move PDFs to A | throw in the videos too", build_move_plan("A", [*PDFS, "film.mp4"])),
        ("move PDFs to A | not Work, Old", build_move_plan("Old", PDFS)),
        ("move PDFs to A | actually, put those in Work instead", build_move_plan("Work", PDFS)),
        ("move PDFs to A | no wait, Papers", build_move_plan("Papers", PDFS)),
        ("move PDFs to A | and the videos too", build_move_plan("A", [*PDFS, "film.mp4"])),
        ("move PDFs to A | except report.pdf", build_move_plan("A", PDFS[1:])),
        ("move PDFs to A | only the ones older than a year", build_move_plan("A", PDFS[:1])),
        ("move PDFs to A | delete setup.exe | undo that", build_move_plan("A", PDFS)),
        ("move PDFs to A | never mind", {}),
        ("move PDFs to A | 这个方案不是我想要的，整个作废", {}),
        ("move the PDFs | Tax returns", build_move_plan("Tax returns", PDFS)),
        ("delete old screenshots | 30 days", build_trash_plan(SCREENSHOTS[0])),
        ("delete PDFs older than 5 years | delete setup.exe", build_trash_plan("setup.exe")),
        ("I need the PDFs deleted, except report.pdf", build_trash_plan("invoice-03.pdf")),
        ("I need the invoice PDFs moved to A, except report.pdf", build_move_plan("A", PDFS[1:])),
        ("would you mind binning the installers", build_trash_plan("setup.exe")),
        ("delete notes.txt | I meant setup.exe, not notes.txt", build_trash_plan("setup.exe")),
        ("删除notes.txt | 不是notes.txt，是setup.exe", build_trash_plan("setup.exe")),
        ("PDF和视频放到A | 视频不用挪 | report.pdf也是", build_move_plan("A", PDFS[1:])),
        (
            "move PDFs to A | leave report.pdf | the videos too",
            build_move_plan("A", [PDFS[1], "film.mp4"]),
        ),
        ("I need the PDFs and videos moved to A", build_move_plan("A", [*PDFS, "film.mp4"])),
        ("I need the installers gone", build_trash_plan("setup.exe")),
        ("in the pdf names, change invoice to bill", {"invoice-03.pdf": "bill-03.pdf"}),
        ("empty Work into Old", build_move_plan("Old", ["Work/plan.docx"])),
        ("把Work清空到Old", build_move_plan("Old", ["Work/plan.docx"])),
        ("delete PDFs older than 1 minute | I meant 2 years", {}),
    ],
)
def test_request_stages_expected_plan(chat, messages, expected):
    assert chat.send_messages(*messages.split(" | ")).status == "done"
    assert chat.staged_paths == expected


@pytest.mark.parametrize(
    "message",
    [
        "should I delete the installers?",
        "what if I deleted the PDFs",
        "I deleted the photos yesterday",
        "don't delete anything",
        "don't move the PDFs to Work",
        "stop deleting my photos",
        "停止删除照片",
        "Neither rename nor delete report.pdf",
        "别删图片",
        "照片可以删吗",
        "我昨天差点把照片全删了，吓死我了",
        "how many photos are there?",
        "yes",
    ],
)
def test_non_request_stages_nothing(chat, message):
    assert chat.send_messages(message).status == "done"
    assert not chat.workspace.staging.plan


@pytest.mark.parametrize(
    "message",
    [
        "delete",
        "delete the blurry photos",
        "delete some of the photos",
        "delete photos of my ex",
        "delete photos showing dogs",
        "delete the photos, especially the dark ones",
        "delete the videos, film.mp4 is precious",
        "I would hate to delete the photos",
        "my brother wants to delete the photos",
        "delete the PDFs but don't delete anything",
        "move PDFs to A and delete missing.txt",
        "copy the PDFs to Work",
        "convert report.pdf to docx",
        "把结婚照片删了",
        "删除照片里难看的",
        "删除年度报告.pdf",
        "那些一年多没动过的破烂儿，都挪到旧物",
        "delete the PDFs which I printed",
        "delete the PDFs because I printed the first three",
        "delete the PDFs, I was joking",
        "delete the photos, I still have to print a few",
        "on the usb stick, delete the photos",
        "I only care about last year, sort the photos by month",
        "I'm done with the Italy trip, delete those photos",
        "the videos are sacred, tidy this",
        "move the photos to Pics so they are grouped by year",
        "move the PDFs in Taxes to Papers",
        "delete a PDF",
        "delete the edited photos",
        "delete the rest",
        "delete everything but",
        "删除照片，结婚那天的我还没备份",
        "去年的我已经备份了，照片删掉吧",
        "等我备份完再把PDF删了",
        "把照片的水印删掉",
        "删掉视频的名字",
        "好险，我差点就让你把照片全删了",
        "keep the videos, delete except report.pdf",
        "don't do this: delete task 1",
        "x" * 700,
    ],
)
def test_rejects_ambiguous_message_without_staging(chat, message):
    assert chat.send_messages(message).status in ("not understood", "failed")
    assert not chat.workspace.staging.plan


@pytest.mark.parametrize(
    "message", ["move PDFs to A, then by year inside", "PDF放进A文件夹，里面再按年份分"]
)
def test_second_clause_refines_first(chat, message):
    chat.send_messages(message)
    assert sorted(chat.staged_paths) == sorted(PDFS)
    assert all(re.fullmatch(r"A/\d{4}/[^/]+", path) for path in chat.staged_paths.values())


def test_date_exclusion_applies_only_to_selected_file_type(chat):
    chat.send_messages("截图都放一个文件夹，这周的先不要动", "tidy this")
    assert "cat.jpg" in chat.staged_paths
    assert SCREENSHOTS[1] not in chat.staged_paths


def test_directory_named_like_category_prompts_for_clarification(open_chat, directory):
    (directory / "Videos").mkdir()
    chat = open_chat()
    assert "the Videos folder" in chat.send_messages("delete Videos").reply
    assert not chat.workspace.staging.plan


@pytest.mark.parametrize("message", ["how many pdfs", "any duplicates?", "help"])
def test_short_english_message_switches_language_from_chinese(chat, message):
    chat.send_messages("有多少张图片", message)
    assert get_language() == "en"


@pytest.mark.parametrize(
    "messages",
    [
        "tidy up except the pictures | same for the videos",
        "tidy up | don't touch the pictures | nor the videos",
        "每种文件一个文件夹 | 图片别动 | 还有视频",
    ],
)
def test_follow_up_message_extends_exclusion(chat, messages):
    chat.send_messages(*messages.split(" | "))
    assert {"cat.jpg", "film.mp4", "report.pdf"} & chat.staged_paths.keys() == {"report.pdf"}


def test_sort_respects_exclusion(chat):
    chat.send_messages("sort by type but leave the videos")
    assert chat.staged_paths["cat.jpg"] == "Images/cat.jpg"
    assert "film.mp4" not in chat.staged_paths


def test_delete_prohibition_overrides_trash_rule(open_chat):
    chat = open_chat('[rules.junk]\nextension = "exe"\ntrash = true')
    chat.send_messages("tidy up, but don't delete anything")
    assert chat.staged_paths
    assert "trash" not in chat.staged_paths.values()


def test_reply_quotes_skipped_text(chat):
    assert "nephew visits" in chat.send_messages("my nephew visits, tidy this").reply


def test_reply_includes_period_boundary_date(chat):
    assert "2020-03-01" in chat.send_messages("move PDFs since March 2020 to A").reply


def test_rejects_external_path_and_accepts_open_directory_path(chat, directory, tmp_path):
    assert f"/open {tmp_path}" in chat.send_messages(f"tidy {tmp_path}").reply
    assert "[places]" in chat.send_messages(f"move PDFs to {tmp_path}/out").reply
    assert not chat.staged_paths
    chat.send_messages(f"帮我整理桌面，路径是 {directory}")
    assert chat.staged_paths["cat.jpg"] == "图片/cat.jpg"


def test_recognizes_external_roots_and_custom_categories(open_chat, tmp_path):
    (tmp_path / "nas").mkdir()
    chat = open_chat(f'[places]\nnas = "{tmp_path}/nas"\n[categories]\nScribbles = ["txt"]')
    chat.send_messages("move the scribbles to nas")
    assert chat.staged_paths == {"notes.txt": f"{tmp_path}/nas/notes.txt"}


def test_selects_marked_entries(chat):
    staging = chat.workspace.staging
    staging.marked_entries = [staging.path_resolver.find_entry(staging.plan, "cat.jpg")]
    chat.send_messages("把选中的文件移到猫")
    assert chat.staged_paths == {"cat.jpg": "猫/cat.jpg"}


def test_remember_request_previews_rule(chat):
    assert 'to = "工作"' in chat.send_messages("周报开头的文件归到工作", "以后都这样").reply


def test_locates_and_restores_files_from_history(chat):
    chat.send_messages("delete report.pdf", "rename notes.txt to ideas.txt")
    apply_plan(chat.workspace)
    assert "ideas.txt" in chat.send_messages("where did notes.txt go?").reply
    chat.send_messages("restore report.pdf")
    assert list(chat.staged_paths.values()) == ["report.pdf"]


@pytest.mark.parametrize("language_code", ["en", "zh"])
def test_parses_every_suggestion(chat, directory, language_code):
    for index in range(5):
        (directory / f"{index}.jpg").write_text("same")
    set_language(language_code)
    requests = suggest_requests(chat.workspace.staging, max_count=10)
    assert len(requests) >= 7
    assert [chat.send_messages(request).status for request in requests] == ["done"] * len(requests)


def test_parse_error_exits_with_status_1(chat, directory):
    assert run_cli(directory, "--say", "frobnicate the PDFs").exit_status == 1


@pytest.mark.parametrize("message", ["remove the videos", "把视频去掉", "视频不要了"])
def test_remove_is_ambiguous_only_with_pending_draft(chat, message):
    chat.send_messages("tidy this")
    original_paths = chat.staged_paths
    assert (
        chat.send_messages(message).status == "not understood"
        and chat.staged_paths == original_paths
    )
    chat.send_messages("never mind", message)
    assert set(chat.staged_paths.values()) == {"trash"}


def test_aside_keyword_excludes_file(chat):
    chat.send_messages("report.pdf aside, delete the PDFs")
    assert "report.pdf" not in chat.staged_paths


def test_leading_tidy_clause_respects_later_exclusion(chat):
    chat.send_messages("整理一下，除了report.pdf，其他都按类型分好")
    assert chat.staged_paths and "report.pdf" not in chat.staged_paths


def test_count_query_is_recursive_by_default(chat):
    assert "17" in chat.send_messages("how many files are there?").reply
    assert "12" in chat.send_messages("how many files, not counting subfolders?").reply


@pytest.mark.parametrize(
    ("message", "pattern"),
    [
        ("rename the videos by date", r"\d{4}-\d\d-\d\d film\.mp4"),
        ("rename the videos to year_number", r"\d{4}_0*1\.mp4"),
    ],
)
def test_expands_template_field_in_new_name(chat, message, pattern):
    chat.send_messages(message)
    assert re.fullmatch(pattern, chat.staged_paths["film.mp4"])
