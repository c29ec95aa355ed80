"""Property: an unknown word never widens a plan, wherever it is inserted."""

import random

import pytest

UNKNOWN_WORDS = ["zorbles", "Quaxil", "vexty plomb", "壁纸", "瓦特", "室友", "鼹"]
# (template, noun): the template has one field, for the noun that selects the files.
REQUEST_TEMPLATES = [
    ("delete the {}", "screenshots"),
    ("please delete all the {} except report.pdf", "PDFs"),
    ("{} can all go in the bin", "videos"),
    ("delete the {}, but do not delete cat.jpg", "photos"),
    ("move all {} older than a year to Archive", "PDFs"),
    ("put the {} in Work and trash setup.exe", "videos"),
    ("sort the {} by month", "photos"),
    ("the {} are piling up, delete them all", "screenshots"),
    ("of the {}, keep cat.jpg and delete the rest", "images"),
    ("make the names of the {} uppercase", "PDFs"),
    ("{}全删了", "截图"),
    ("帮我把{}都删掉", "视频"),
    ("{}都移到资料", "PDF"),
    ("{}删掉，cat.jpg不要删", "图片"),
    ("除了report.pdf，{}都删了", "PDF"),
    ("{}按月份整理一下", "照片"),
    ("{}太多了，全部删除", "截图"),
    ("把一年前的{}放到归档", "PDF"),
    ("{}只留最新的一张，别的删掉", "截图"),
]
SEPARATORS = ["", " ", ", "]


def compute_plan(chat, message):
    """Return the set of (source, is_trashed) pairs that `message` stages."""
    chat.send_messages(message)
    return {(source, destination == "trash") for source, destination in chat.staged_paths.items()}


def insert_word(message, index, word, separator):
    padding = " " if message.isascii() or word.isascii() else ""
    return f"{message[:index]}{padding}{word}{separator or padding}{message[index:]}"


@pytest.mark.parametrize(("template", "noun"), REQUEST_TEMPLATES)
def test_inserted_unknown_word_never_widens_plan(open_chat, template, noun):
    message, generator = template.format(noun), random.Random(template)
    baseline = compute_plan(open_chat(), message)
    assert baseline
    indexes = [
        index
        for index in range(len(message) + 1)
        if index in (0, len(message))
        or message[index - 1] == " "
        or not message[index - 1 : index + 1].isascii()
    ]
    variants = [
        insert_word(message, index, generator.choice(UNKNOWN_WORDS), separator)
        for index in indexes
        for separator in SEPARATORS
    ]
    assert [v for v in variants if not compute_plan(open_chat(), v) <= baseline] == []


@pytest.mark.parametrize("template", [template for template, _ in REQUEST_TEMPLATES])
def test_rejects_unknown_word_as_head_noun(open_chat, template):
    for word in UNKNOWN_WORDS:
        chat = open_chat()
        turn_result = chat.send_messages(template.format(word))
        assert (word, turn_result.status, chat.staged_paths) == (word, "not understood", {})
