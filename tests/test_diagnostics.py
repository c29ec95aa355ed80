"""`--log-file` records the stack of an unexpected exception, and no private data."""

import pytest

from tests.fake_model import make_tool_calls
from tests.support import run_cli, write_config, write_tree
from tui.agent import loop
from tui.tools import bulk

API_KEY = "sk-CANARY0123456789abc"


def raise_with_content(*_, **__):
    raise KeyError("".join(["CAN", "ARY"]))


@pytest.mark.logs_exception
@pytest.mark.parametrize(
    ("module", "target"), [(bulk, bulk.parse_selection), (loop, loop.UserMessage)]
)
def test_logs_exception_stack_without_message(directory, tmp_path, monkeypatch, module, target):
    monkeypatch.setattr(module, target.__name__, raise_with_content)
    log_path = tmp_path / "log"
    result = run_cli(
        write_tree(directory, ["a.pdf"]), "--say", "delete the PDFs", "--log-file", log_path
    )
    assert result.exit_status == 1 and "--log-file" in result.stdout + result.stderr
    log_text = log_path.read_text()
    assert "unexpected KeyError" in log_text and "raise_with_content" in log_text
    assert "CANARY" not in log_text


def test_logs_tool_calls_and_http_requests_without_user_input(directory, tmp_path, model):
    write_config(model.build_config(api_key=API_KEY, send_contents="always"))
    model.script[:] = [
        make_tool_calls("CANARY"),
        make_tool_calls("move_files", to="CANARY", text_contains="CANARY"),
    ]
    log_path = tmp_path / "log"
    write_tree(directory, {"CANARY.txt": "CANARY"})
    assert (
        run_cli(directory, "--say", "file CANARY", "--yes", "--log-file", log_path).exit_status == 0
    )
    log_text = log_path.read_text()
    assert all(
        part in log_text for part in ("tool move_files", "HTTP 200", "turn done", "operation 1")
    )
    assert "CANARY" not in log_text and not log_path.stat().st_mode & 0o077


def test_unwritable_log_file_is_a_usage_error(directory):
    result = run_cli(directory, "--tidy", "--log-file", directory / "missing/log")
    assert result.exit_status == 2 and "Cannot write the log" in result.stderr
