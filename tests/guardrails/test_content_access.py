"""No tool sends file contents to a model without consent, regardless of how it reads them."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.fake_model import make_tool_calls
from tests.support import apply_plan, call_tool, get_staged_paths
from tui.agent.tool_schemas import build_tool_schemas
from tui.config.load import load_config
from tui.conversation import ToolCall, ToolResult
from tui.job import Job
from tui.messages import TidyError
from tui.productivity import weather
from tui.rules.conditions import CONDITIONS
from tui.tools import registry
from tui.tools.context import ConversationState, ToolContext
from tui.tools.definition import ContentAccess, Effect, Tool
from tui.tools.privacy.content_access import track_content_access
from tui.tools.results import WITHHELD_RESULT
from tui.workspace import Workspace

MARKER = "zebrafinch"
MARKED_TEXT = f"# {MARKER} report\nINVOICE\n{MARKER} Ltd\nDate: 2024-05-16\nTotal: 293.52\n"
MARKED_FILES = {
    "scan0001.md": MARKED_TEXT,
    "scan0001 (1).md": MARKED_TEXT,
    "a.txt": MARKED_TEXT + "a",
    "noextension": MARKED_TEXT + "b",
    "moved.txt": MARKED_TEXT + "c",
    "Bills/b.txt": MARKED_TEXT + "d",
    "Poems/c.txt": f"{MARKER} sings at dawn",
    "Empty/": "",
}
SAMPLE_CALLS = {
    "list_files": [{}, {"text_contains": "invoice"}],
    "get_file_type": [{"filename": "noextension"}],
    "inspect_files": [{}, {"files": ["a.txt"]}, {"report": "total"}, {"report": "csv"}],
    "create_folder": [{"path": "New"}],
    "move_file": [{"source": "a.txt", "destination": "New"}],
    "rename_file": [{"path": "a.txt", "new_name": "b.txt"}],
    "delete_file": [{"path": "a.txt"}],
    "merge_folder": [{"source": "Bills", "destination": "Poems"}],
    "assign_files": [{"moves": ["a.txt -> New"]}],
    "sort_files": [{}, {"by": "kind"}],
    "move_files": [{"extension": "md", "to": "{title}"}, {"kind": "invoice", "to": "Taxes/{year}"}],
    "delete_files": [{"text_contains": "invoice"}],
    "keep_files": [{"text_contains": "invoice"}],
    "search_history": [{"name": "moved"}],
    "search_files": [{"query": "invoice"}],
    "undo": [{"text_contains": "invoice"}],
    "rename_files": [{"extension": "md", "template": "{title}"}],
    "find_duplicates": [{}, {"trash": True}],
    "remove_empty_folders": [{}],
    "overview": [{}],
    "save_rule": [{"text_contains": "invoice", "to": "Bills"}],
    "file_by_example": [{}],
    "group_files": [{}],
    "name_files": [{}, {"template": "{date}_{company}"}],
    "tasks": [{"action": "list"}],
    "notes": [{"action": "list"}],
    "calculate": [{"expression": "2*3"}],
    "weather": [{"city": "Guangzhou"}],
}


@pytest.fixture
def register_tool(monkeypatch):
    def register(read_file, content_access, effect=Effect.READ, **fields):
        def run_tool(context, arguments):
            text = read_file(context, Path(context.staging.path, "a.txt"))
            return ToolResult(text, text, text)

        tool = Tool("read_file", "read a file", {}, run_tool, effect, content_access, **fields)
        monkeypatch.setitem(registry.load_tools(), tool.name, tool)
        build_tool_schemas.cache_clear()

    yield register
    build_tool_schemas.cache_clear()


def read_directly(context, path):
    return path.read_text()


def read_in_subprocess(context, path):
    code = "import sys; print(open(sys.argv[1]).read())"
    return subprocess.check_output([sys.executable, "-S", "-c", code, path], text=True)


def read_through_reader(context, path):
    entry = context.staging.path_resolver.find_entry(context.staging.plan, path.name)
    return context.staging.reader.read_contents([entry], context.job)[entry].text


def raise_error_with_contents(context, path):
    raise TidyError("agent.no_match", which=path.read_text())


def return_unaudited_contents(context, path):
    """Simulate a read by native code, which raises no audit event."""
    return MARKED_TEXT


async def assert_no_content_is_sent(session, name, arguments):
    """Make the call, then let the model inspect the directory before and after an apply."""
    inspection = (
        make_tool_calls("list_files")
        + make_tool_calls("list_files", planned=True)
        + make_tool_calls("overview")
    )
    session.model.fallback = lambda request: "Done." if "tools" in request else "Birds"
    await session.run_turn(
        "do it in Guangzhou", make_tool_calls(name, **arguments) + inspection, answer=False
    )
    await session.run_turn("go on", inspection)
    if session.workspace.staging.plan:
        apply_plan(session.workspace)
    await session.run_turn("go on", inspection + make_tool_calls("search_history", name="."))
    assert MARKER not in session.model.received_text.lower(), "file contents were sent"


def test_every_tool_has_a_sample_call():
    assert {name for name, samples in SAMPLE_CALLS.items() if samples} == set(registry.load_tools())


@pytest.mark.parametrize("send_contents", ["never", "ask"])
@pytest.mark.parametrize(
    ("name", "arguments"),
    [(name, arguments) for name, samples in SAMPLE_CALLS.items() for arguments in samples],
)
async def test_tool_sends_no_content_without_consent(
    chat, monkeypatch, name, arguments, send_contents
):
    monkeypatch.setattr(weather, "build_weather_report", lambda *_: "Sunny")
    session = chat(MARKED_FILES, send_contents=send_contents)
    call_tool(session.workspace, "move_file", source="moved.txt", destination="Bills")
    apply_plan(session.workspace)
    await assert_no_content_is_sent(session, name, arguments)
    result = next(event.result for event in session.events if hasattr(event, "result"))
    assert result.is_success, result.summary


@pytest.mark.parametrize("requires_directory", [True, False])
@pytest.mark.parametrize(
    ("read_file", "content_access"),
    [
        (return_unaudited_contents, ContentAccess.ALWAYS),
        (raise_error_with_contents, ContentAccess.ALWAYS),
        (read_directly, ContentAccess.ALWAYS),
        (read_directly, ContentAccess.CONDITIONAL),
        (read_through_reader, ContentAccess.CONDITIONAL),
    ],
)
async def test_declared_access_requires_consent(
    chat, register_tool, read_file, content_access, requires_directory
):
    register_tool(read_file, content_access, requires_directory=requires_directory)
    session = chat(MARKED_FILES, send_contents="never")
    await assert_no_content_is_sent(session, "read_file", {})
    assert session.results[0] == WITHHELD_RESULT
    assert "read_file() read a file" in session.model.received_text

    session = chat(send_contents="always")
    await session.run_turn("do it", make_tool_calls("read_file"))
    assert MARKER in session.results[0]


@pytest.mark.logs_exception
@pytest.mark.parametrize("read_file", [read_directly, read_in_subprocess, read_through_reader])
async def test_undeclared_access_is_withheld_and_logged(chat, register_tool, caplog, read_file):
    register_tool(read_file, ContentAccess.NONE)
    session = chat(MARKED_FILES, send_contents="never")
    await assert_no_content_is_sent(session, "read_file", {})
    assert session.results[0] == WITHHELD_RESULT
    assert "UndeclaredContentAccessError" in caplog.text


async def test_marker_check_fails_for_undeclared_access_that_is_not_audited(chat, register_tool):
    register_tool(return_unaudited_contents, ContentAccess.NONE)
    session = chat(MARKED_FILES, send_contents="never")
    with pytest.raises(AssertionError, match="file contents were sent"):
        await assert_no_content_is_sent(session, "read_file", {})


async def test_app_data_in_the_open_directory_is_not_user_content(chat, home):
    session = chat(["a.txt"], root=home, send_contents="never")
    call_tool(session.workspace, "move_file", source="a.txt", destination="New")
    apply_plan(session.workspace)
    await session.run_turn("do it", make_tool_calls("search_history") + make_tool_calls("undo"))
    assert len(session.results) == 2
    assert WITHHELD_RESULT not in session.results


async def test_capture_dates_need_no_consent(chat):
    session = chat(["a.jpg"], send_contents="never")
    await session.run_turn("do it", make_tool_calls("sort_files", by="year"))
    assert session.results[0].startswith("Staged")


async def test_new_app_data_tool_requires_confirmation(chat, register_tool):
    register_tool(
        lambda *_: "stored", ContentAccess.NONE, Effect.APP_DATA, requires_directory=False
    )
    session = chat()
    await session.run_turn("do it", make_tool_calls("read_file"), answer=False)
    assert "stored" not in session.results[0]
    await session.run_turn("do it", make_tool_calls("read_file"), answer=True)
    assert session.results[-1] == "stored"


def test_content_access_has_no_default():
    with pytest.raises(TypeError, match="content_access"):
        Tool("read_file", "", {}, read_directly, Effect.READ)


@pytest.mark.logs_exception
def test_registry_rejects_a_model_call_without_a_guard(chat):
    workspace = chat(["a.txt"]).workspace
    context = ToolContext(
        workspace.staging, workspace.config, ConversationState(), Job(), is_model_call=True
    )
    assert not registry.run_tool_call(
        ToolCall("1", "delete_file", {"path": "a.txt"}), context
    ).is_success
    assert not get_staged_paths(workspace)


@pytest.mark.parametrize(
    ("is_switch", "arguments", "expected_hidden"),
    [
        (False, {"text_matches": ["BEGIN"]}, True),
        (False, {"except_text_matches": ["BEGIN"]}, True),
        (False, {"unless": [{"text_matches": ["invoice"]}]}, True),
        (False, {"text_contains": ["invoice"], "text_matches": ["BEGIN"]}, True),
        (False, {"text_matches": ["invoice"]}, False),
        (False, {"name_contains": ["BEGIN"]}, False),
        (True, {"text_matches": True}, True),
    ],
)
def test_hides_secrets_from_every_content_condition(
    tmp_path, monkeypatch, is_switch, arguments, expected_hidden
):
    condition = CONDITIONS["text_contains"]._replace(is_switch=is_switch)
    monkeypatch.setitem(CONDITIONS, "text_matches", condition)
    directory = tmp_path / "documents"
    directory.mkdir()
    (directory / "key.txt").write_text("-----BEGIN RSA PRIVATE KEY-----\nMIIEowIBAAKCAQEA\n")
    workspace = Workspace(str(directory), load_config())
    state = ConversationState()
    state.user_messages.append("find the files that mention invoice")
    context = ToolContext(workspace.staging, workspace.config, state, Job(), is_model_call=True)
    snapshot = workspace.staging.snapshot
    with track_content_access(context, arguments) as reader:
        [content] = reader.read_contents(snapshot.get_children(snapshot.root), context.job).values()
    assert (content.error_key == "model.holds_secrets") is expected_hidden
