import sqlite3
import subprocess
import sys

import pytest

from tests.fake_weather import run_weather_server
from tests.support import call_tool, open_workspace
from tui.config import locations
from tui.conversation import ToolCall
from tui.guardrails.tool_guard import execute_guarded_tool
from tui.job import Job
from tui.productivity.tasks import TaskStore
from tui.tools import registry
from tui.tools.context import ConversationState, ToolContext


@pytest.fixture
def run_tool(directory):
    workspace = open_workspace(directory)
    return lambda tool, **arguments: call_tool(workspace, tool, **arguments)


@pytest.fixture
def fake_weather():
    with run_weather_server() as server:
        yield server


def test_task_number_is_stable_across_updates(run_tool):
    run_tool("tasks", action="add", title="essay", due="yesterday")
    run_tool("tasks", action="add", title="milk")
    assert "1. [to do, overdue] essay" in run_tool("tasks", action="list").text
    run_tool("tasks", action="finish", title="ESSAY")
    run_tool("tasks", action="edit", number=2, priority="high")
    run_tool("tasks", action="remove", number=1)
    assert [(task.number, task.title, task.priority) for task in TaskStore().list_all()] == [
        (2, "milk", "high")
    ]
    assert not run_tool("tasks", action="finish", number=1).is_success
    assert "1. [done] essay" in run_tool("tasks", action="restore").text
    assert "1. [to do, overdue]" in run_tool("tasks", action="reopen", number=1).text


def test_note_search_ignores_case_and_character_width(run_tool):
    run_tool("notes", action="save", text="Ａgent循环\n\x1b[2J\udcff")
    run_tool("notes", action="save", text="other")
    search_output = run_tool("notes", action="search", text="agent 循环").text
    assert (
        "1. Ａgent循环" in search_output
        and "other" not in search_output
        and "\x1b" not in search_output
    )


def test_export_overwrites_only_unmodified_export(run_tool, tmp_path):
    run_tool("tasks", action="add", title="one")
    export_path = locations.get_data_directory() / "tasks_export.txt"
    assert str(export_path) in run_tool("tasks", action="export").text
    run_tool("tasks", action="add", title="two")
    assert run_tool("tasks", action="export").is_success and "two" in export_path.read_text()
    export_path.write_text(edited_text := export_path.read_text() + "my own line\n")
    assert (
        not run_tool("tasks", action="export").is_success and export_path.read_text() == edited_text
    )
    (tmp_path / "link.txt").symlink_to(tmp_path / "nowhere")
    assert not run_tool("tasks", action="export", path=str(tmp_path / "link.txt")).is_success


def test_concurrent_processes_lose_no_tasks():
    script = "from tui.productivity.tasks import TaskStore\n"
    script += "for index in range(15): TaskStore().add(str(index))"
    writers = [subprocess.Popen([sys.executable, "-c", script]) for _ in range(2)]
    assert [writer.wait() for writer in writers] == [0, 0]
    assert [task.number for task in TaskStore().list_all()] == list(range(1, 31))
    assert (locations.get_data_directory() / "desk.sqlite3").stat().st_mode & 0o077 == 0


def test_crash_during_transaction_preserves_committed_tasks():
    TaskStore().add("kept")
    script = (
        "import os\nfrom tui.productivity import store, tasks\n"
        "store.SoftDeleteTable._fetch_row = lambda *_: os._exit(9)\ntasks.TaskStore().add('half')"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 9
    assert [task.title for task in TaskStore().list_all()] == ["kept"]


@pytest.mark.parametrize("fault", ["newer", "damaged"])
def test_newer_or_corrupt_database_is_not_modified(run_tool, fault):
    TaskStore().add("one")
    database_path = locations.get_data_directory() / "desk.sqlite3"
    if fault == "newer":
        connection = sqlite3.connect(database_path)
        connection.execute("PRAGMA user_version = 99")
        connection.close()
    else:
        database_path.write_bytes(b"not a database" * 100)
    original_bytes = database_path.read_bytes()
    assert fault in run_tool("tasks", action="add", title="two").text
    assert database_path.read_bytes() == original_bytes


def test_forecast_includes_conditions_range_advice_and_attribution(
    directory, fake_weather, monkeypatch
):
    monkeypatch.setenv("ALL_PROXY", "socks://127.0.0.1:1")
    monkeypatch.setenv("NO_PROXY", "[::1]")
    workspace = open_workspace(directory, fake_weather.config)
    today_report = call_tool(workspace, "weather", city="Leeds").text
    assert all(
        part in today_report for part in ("light rain", "18 to 24", "umbrella", "Open-Meteo")
    )
    day_after_report = call_tool(workspace, "weather", city="Leeds", day="day_after").text
    assert all(part in day_after_report for part in ("snow", "-6 to -1", "slippery", "wind"))


def test_geocoding_prefers_most_populous_match(directory, fake_weather):
    village = {"name": "北京", "latitude": 30.0, "longitude": 105.0}
    city = {"name": "北京市", "latitude": 39.9, "longitude": 116.4, "population": 18_000_000}
    fake_weather.geocode = lambda query: {
        "results": [city if query["name"] == "北京市" else village]
    }
    assert call_tool(
        open_workspace(directory, fake_weather.config), "weather", city="北京"
    ).is_success
    assert fake_weather.queries[-1]["latitude"] == "39.9"


def test_service_failure_falls_back_only_to_cached_forecast(directory, fake_weather):
    workspace = open_workspace(directory, fake_weather.config)
    call_tool(workspace, "weather", city="Leeds")
    fake_weather.status = 503
    cached_report = call_tool(workspace, "weather", city="leeds").text
    assert (
        "503" in cached_report
        and "last forecast" in cached_report
        and "18 to 24" in cached_report
        and "now 21" not in cached_report
    )
    uncached_result = call_tool(workspace, "weather", city="York")
    assert not uncached_result.is_success and "°" not in uncached_result.text
    fake_weather.status, fake_weather.forecast = 200, {"hello": 1}
    assert "not a forecast" in call_tool(workspace, "weather", city="York").text
    request_count = len(fake_weather.queries)
    workspace.config = workspace.config._replace(offline=True)
    assert "--offline" in call_tool(workspace, "weather", city="York").text
    assert len(fake_weather.queries) == request_count


def test_model_cannot_choose_city_or_export_path(directory, fake_weather, tmp_path):
    workspace, state = open_workspace(directory, fake_weather.config), ConversationState()
    state.user_messages.append(f"广州天气怎么样? and export my tasks to {tmp_path}/deep/t.txt.")
    (tmp_path / "deep").mkdir()
    context = ToolContext(workspace.staging, workspace.config, state, Job(), is_model_call=True)

    def is_call_successful(tool, **arguments):
        return registry.run_tool_call(
            ToolCall("1", tool, arguments), context, execute_guarded_tool
        ).is_success

    assert not is_call_successful("weather", city="salary-2026.pdf") and not fake_weather.queries
    assert not is_call_successful("tasks", action="export", path=str(tmp_path))
    assert not is_call_successful("tasks", action="export", path="t.txt")
    assert is_call_successful("weather", city="广州")
    assert is_call_successful("tasks", action="export", path=f"{tmp_path}/deep/t.txt")
