import io

import pytest

from tests.fake_weather import run_weather_server
from tests.support import SAMPLE_FILE_NAMES, read_tree, run_cli, write_config, write_tree

PRODUCTIVITY_CASES = [
    (
        "帮我记下来周五18:00前交软件工程作业",
        ["1. [待完成", "] 交软件工程作业 ·", "周五18:00", "普通"],
    ),
    ("帮我记一下明天上午复习智能体课件", ["2. [待完成] 复习智能体课件 ·", "明天上午"]),
    ("我有哪些任务", ["共 2 个任务"]),
    ("完成第1个任务", ["1. [已完成]"]),
    ("广州天气怎么样", ["小雨", "18～24°C", "带伞"]),
    ("计算 (12 + 8) * 3 / 2", ["= 30"]),
    (
        "记一下：Agent循环是理解、工具调用、观察、回复",
        ["笔记 1：Agent循环是理解、工具调用、观察、回复"],
    ),
    ("导出任务", ["/tasks_export.txt"]),
]


@pytest.fixture
def run_repl_session(directory, monkeypatch):
    def send_lines(*lines):
        monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(lines) + "\n"))
        return run_cli(directory, "--plain")

    return send_lines


@pytest.fixture
def configured_weather_server():
    with run_weather_server() as server:
        write_config(server.config)
        yield


def test_plan_is_applied_only_by_yes_at_approval_prompt(directory, run_repl_session):
    original_tree = read_tree(write_tree(directory, SAMPLE_FILE_NAMES))
    result = run_repl_session("y", "tidy this", "", "y", "n", "quit", "y")
    assert (
        result.exit_status == 0
        and result.stdout.count("Apply?") == 2
        and read_tree(directory) == original_tree
    )
    run_repl_session("帮我整理一下这个目录", "可以", "退出")
    assert (directory / "文档/report.pdf").exists()
    run_repl_session("/undo", "yes")
    assert read_tree(directory) == original_tree


def test_request_at_approval_prompt_refines_plan(directory, run_repl_session):
    write_tree(directory, SAMPLE_FILE_NAMES)
    run_repl_session("tidy this", "actually, leave the videos", "y")
    assert (directory / "demo.mp4").exists() and (directory / "Images/photo.jpg").exists()


def test_productivity_requests_via_say_need_no_directory(configured_weather_server):
    for request, expected_texts in PRODUCTIVITY_CASES:
        result = run_cli("--say", request)
        assert result.exit_status == 0 and all(text in result.stdout for text in expected_texts), (
            result.stdout
        )


def test_productivity_requests_work_in_repl(configured_weather_server, run_repl_session):
    stdout = run_repl_session(*(request for request, _ in PRODUCTIVITY_CASES)).stdout
    assert [
        text
        for _, expected_texts in PRODUCTIVITY_CASES
        for text in expected_texts
        if text not in stdout
    ] == []


def test_demo_does_not_modify_user_data(configured_weather_server, home):
    original_tree = read_tree(home)
    stdout = run_cli("--demo").stdout
    assert [
        text
        for _, expected_texts in PRODUCTIVITY_CASES
        for text in expected_texts
        if text not in stdout
    ] == []
    assert stdout.count("Done: 9 moved") == 2 and read_tree(home) == original_tree


def test_rejects_operation_number_over_digit_limit(run_repl_session, directory):
    result = run_repl_session(f"/undo {'9' * 5000}", f"/undo {'9' * 15}", "quit")
    assert result.exit_status == 0 and result.stdout.count("at most 15 digits") == 1
    result = run_cli(directory, "--undo", "9" * 5000)
    assert (result.exit_status, result.stderr.strip()) == (
        2,
        "A number can have at most 15 digits.",
    )


def test_line_over_length_limit_exits_repl(run_repl_session):
    result = run_repl_session("x" * 1_000_001)
    assert result.exit_status == 2 and "1,000,000 characters" in result.stderr


def test_invalid_utf8_does_not_exit_repl(directory, monkeypatch):
    prefixes = [b"", b"note: ", b"/history ", b"/open ", b"/undo ", b"move a.pdf to "]
    lines = [prefix + "整理".encode("gbk") for prefix in prefixes] + [b"n", b"calculate 6*7"]
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"\n".join(lines)), "utf-8"))
    result = run_cli(write_tree(directory, ["a.pdf"]), "--plain")
    assert result.exit_status == 0 and "= 42" in result.stdout
