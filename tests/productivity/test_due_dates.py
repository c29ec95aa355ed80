from datetime import datetime

import pytest

from tui.productivity.due_dates import find_due_phrase_offsets, parse_due_time

WEDNESDAY = datetime(2026, 3, 11, 10, 0)


@pytest.mark.parametrize(
    ("due_text", "expected"),
    [
        ("周五18:00", "2026-03-13 18:00"),
        ("周五１８：００", "2026-03-13 18:00"),
        ("明天上午", "2026-03-12 12:00"),
        ("明晚八点半", "2026-03-12 20:30"),
        ("大后天", "2026-03-14 23:59"),
        ("周一", "2026-03-16 23:59"),
        ("下周三下午3点", "2026-03-18 15:00"),
        ("下下周一", "2026-03-23 23:59"),
        ("这周末", "2026-03-15 23:59"),
        ("十二月二十五日", "2026-12-25 23:59"),
        ("1月5号", "2027-01-05 23:59"),
        ("下个月3号", "2026-04-03 23:59"),
        ("三天后", "2026-03-14 23:59"),
        ("半小时后", "2026-03-11 10:30"),
        ("月底", "2026-03-31 23:59"),
        ("今晚12点", "2026-03-12 00:00"),
        ("中午1点", "2026-03-11 13:00"),
        ("Friday 6pm", "2026-03-13 18:00"),
        ("next Monday at 9:30 am", "2026-03-16 09:30"),
        ("tomorrow afternoon", "2026-03-12 18:00"),
        ("tomorrow at 3", "2026-03-12 15:00"),
        ("tonight at 8", "2026-03-11 20:00"),
        ("the day after tomorrow", "2026-03-13 23:59"),
        ("12am", "2026-03-12 00:00"),
        ("March 20th", "2026-03-20 23:59"),
        ("20 March 2027", "2027-03-20 23:59"),
        ("2026/3/20", "2026-03-20 23:59"),
        ("20/3", "2026-03-20 23:59"),
        ("3/20", "2026-03-20 23:59"),
        ("in two weeks", "2026-03-25 23:59"),
        ("next week", "2026-03-22 23:59"),
        ("the 5th", "2026-04-05 23:59"),
    ],
)
def test_finds_and_parses_complete_due_phrase(due_text, expected):
    assert f"{parse_due_time(due_text, WEDNESDAY):%Y-%m-%d %H:%M}" == expected
    assert find_due_phrase_offsets(f"xx {due_text} to") == (3, 3 + len(due_text))


@pytest.mark.parametrize("due_text", ["3/4", "2月30日", "25:00", "after the exams", ""])
def test_ambiguous_or_invalid_due_text_returns_none(due_text):
    assert parse_due_time(due_text, WEDNESDAY) is None


@pytest.mark.parametrize(
    "title",
    ["交前端作业", "多吃一点水果", "去3号楼", "写周报", "read the 3rd chapter", "I may call"],
)
def test_finds_no_due_phrase_in_task_title(title):
    assert find_due_phrase_offsets(title) is None
