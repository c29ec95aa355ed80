import pytest

from tests.support import open_workspace
from tui.job import Job
from tui.parser.parser import Parser
from tui.productivity.numerals import parse_chinese_number
from tui.tools.context import ConversationState, ToolContext


def build_add_task_call(title, due=None, **extra_arguments):
    return "tasks", {
        "action": "add",
        "title": title,
        **({"due": due} if due else {}),
        **extra_arguments,
    }


@pytest.mark.parametrize(
    ("message", "expected_call"),
    [
        ("帮我记下来周五18:00前交软件工程作业", build_add_task_call("交软件工程作业", "周五18:00")),
        (
            "帮我记下来 周五18:00前交软件工程作业",
            build_add_task_call("交软件工程作业", "周五18:00"),
        ),
        ("帮我记一下明天上午复习智能体课件", build_add_task_call("复习智能体课件", "明天上午")),
        ("下周一提醒我交房租", build_add_task_call("交房租", "下周一")),
        ("提醒我明天整理报告", build_add_task_call("整理报告", "明天")),
        ("提醒我明天交前端作业", build_add_task_call("交前端作业", "明天")),
        ("提醒我明天前端考试", build_add_task_call("前端考试", "明天")),
        (
            "remind me to delete the PDFs by Friday",
            build_add_task_call("delete the PDFs", "Friday"),
        ),
        (
            "add an urgent task: renew passport",
            build_add_task_call("renew passport", priority="high"),
        ),
        ("我有哪些任务", ("tasks", {"action": "list"})),
        ("完成第1个任务", ("tasks", {"action": "finish", "number": 1})),
        ("move task 2 to Friday", ("tasks", {"action": "edit", "number": 2, "due": "Friday"})),
        ("恢复任务2", ("tasks", {"action": "restore", "number": 2})),
        ("导出任务", ("tasks", {"action": "export", "path": ""})),
        ("记一下：理解、调用、回复", ("notes", {"action": "save", "text": "理解、调用、回复"})),
        ("note: um, no dot com", ("notes", {"action": "save", "text": "um, no dot com"})),
        ("search my notes for wifi", ("notes", {"action": "search", "text": "wifi"})),
        ("计算 (12 + 8) * 3 / 2", ("calculate", {"expression": "(12 + 8) * 3 / 2"})),
        ("whats twenty three times fourteen", ("calculate", {"expression": "23 * 14"})),
        ("subtract 3 from 10", ("calculate", {"expression": "10 - 3"})),
        ("广州天气怎么样", ("weather", {"city": "广州"})),
        ("哈尔滨明天冷不冷", ("weather", {"city": "哈尔滨", "day": "tomorrow"})),
        ("will it rain in New York?", ("weather", {"city": "New York"})),
    ],
)
def test_parses_productivity_request_without_listing_directory(directory, message, expected_call):
    workspace = open_workspace(directory)
    context = ToolContext(workspace.staging, workspace.config, ConversationState(), Job())
    assert Parser().parse_message(message, context).calls == [expected_call]
    assert workspace.staging.snapshot.root.children is None


@pytest.mark.parametrize(
    "message", ["把会议开头的文件放到工作", "delete notes.txt", "move the notes to Tasks"]
)
def test_file_request_is_not_parsed_as_productivity_request(chat, message):
    chat.send_messages(message)
    assert len(chat.staged_paths) == 1


def test_handles_file_request_and_task_in_one_message(chat):
    chat.send_messages("move the videos to A and remind me to back up tomorrow")
    assert chat.staged_paths == {"film.mp4": "A/film.mp4"}
    assert "back up" in chat.send_messages("show my tasks").reply


def test_reschedules_task_by_title_keyword(chat):
    assert (
        "20号" in chat.send_messages("提醒我明天交论文", "把论文那个改到20号", "我有哪些任务").reply
    )


def test_answers_question_from_stored_note(chat):
    assert (
        "4471"
        in chat.send_messages("note: the boiler code is 4471", "what's the boiler code?").reply
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("十二", 12),
        ("二十", 20),
        ("一百零五", 105),
        ("两百五", 250),
        ("二〇二四", 2024),
        ("两三", None),
    ],
)
def test_parses_chinese_numerals(text, expected):
    assert parse_chinese_number(text) == expected
