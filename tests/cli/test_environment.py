"""CLI behaviour with closed streams, deleted directories, and unreadable files."""

import json
import os
import shlex
import subprocess
import sys

import pytest

from tests.support import open_workspace, run_cli, write_config, write_tree
from tui.cli import commands
from tui.config import locations
from tui.filesystem.lock import lock_directory
from tui.filesystem.scanner import LocalFileSystem
from tui.history.journal import Run
from tui.plan.change import Counts, OperationSpec


def run_shell_command(command_line, directory):
    program = f"{shlex.quote(sys.executable)} -m tui --offline"
    command = ["sh", "-c", command_line.replace("tidy-tui", program)]
    return subprocess.run(command, cwd=directory, capture_output=True, text=True)


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize(
    ("command_line", "expected_status", "expected_text"),
    [
        ("tidy-tui . --tidy >&-", 0, ""),
        ("tidy-tui . --plain <&-", 0, ""),
        ("tidy-tui . <&-", 2, "needs a terminal"),
        ("tidy-tui . --tidy --json >/dev/full", 1, "No space left"),
        ("mkdir x; cd x; rmdir ../x; tidy-tui . --tidy", 2, "does not exist"),
        ("LC_ALL=C PYTHONUTF8=0 tidy-tui . --tidy --lang zh", 1, "UTF-8"),
    ],
)
def test_broken_environment_prints_no_traceback(
    directory, command_line, expected_status, expected_text
):
    result = run_shell_command(command_line, write_tree(directory, ["a.pdf"]))
    assert (result.returncode, len(result.stderr.splitlines())) == (
        expected_status,
        bool(expected_text),
    )
    assert expected_text in result.stderr


def test_stdout_is_valid_json_when_stderr_is_closed(directory):
    assert (
        "does not exist"
        in json.loads(run_shell_command("tidy-tui no --json 2>&-", directory).stdout)["reply"]
    )


@pytest.mark.parametrize("arguments", [["--version"], ["--help"], ["--completion", "zsh"]])
def test_version_help_and_completion_support_json(arguments):
    assert (
        run_cli(*arguments, "--json").json["reply"].strip()
        == run_cli(*arguments).stdout.strip()
        != ""
    )


def test_help_follows_the_language_flag():
    assert "显示此帮助" in run_cli("--help", "--lang", "zh").stdout


def test_keyboard_interrupt_prints_one_json_object(directory, monkeypatch):
    def raise_keyboard_interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(commands, "run_plan_command", raise_keyboard_interrupt)
    result = run_cli(directory, "--tidy", "--json")
    assert (result.exit_status, result.json["applied"]) == (130, False)


def test_dangling_config_symlink_is_an_error(directory):
    write_config("").unlink()
    locations.get_user_config_path().symlink_to("on-a-disk-that-is-not-mounted")
    assert run_cli(write_tree(directory, ["a.pdf"]), "--tidy", "--yes").exit_status == 2
    assert os.listdir(directory) == ["a.pdf"]


@pytest.mark.parametrize("config_text", ["x = " + "[" * 5000, "x = " + "9" * 5000])
def test_config_exceeding_parser_limits_is_a_config_error(directory, config_text):
    write_config(config_text)
    assert run_cli(directory, "--tidy").exit_status == 2


def test_history_distinguishes_running_from_interrupted(directory):
    journal = open_workspace(directory).staging.journal
    journal.begin_operation(OperationSpec(), "--tidy", Counts(), Run("token", []), [])
    with lock_directory(str(directory)):
        assert "[running]" in run_cli(directory, "--history").stdout
    assert "[interrupted]" in run_cli(directory, "--history").stdout


@pytest.mark.parametrize(
    ("request_text", "expected_text"),
    [
        ("move pdfs to P including subfolders", "keep  Old/shut  (cannot be read)"),
        ("find duplicates", "1 item could not be read"),
        ("delete the folder Old", "may hold more than is counted"),
    ],
)
def test_unreadable_directory_is_reported(directory, monkeypatch, request_text, expected_text):
    original_listing = LocalFileSystem.scan_directory

    def list_or_deny(disk, entry, *arguments):
        if entry.name == "shut":
            raise PermissionError
        return original_listing(disk, entry, *arguments)

    monkeypatch.setattr(LocalFileSystem, "scan_directory", list_or_deny)
    assert (
        expected_text
        in run_cli(write_tree(directory, ["a.pdf", "Old/shut/b.pdf"]), "--say", request_text).stdout
    )


def test_manifest_file_does_not_make_downloads_a_project(home):
    downloads = write_tree(home / "Downloads", ["a.pdf", "package.json"])
    assert run_cli(downloads, "--tidy", "--yes").exit_status == 0
    assert sorted(os.listdir(downloads)) == ["Documents", "package.json"]
    assert run_cli(write_tree(downloads, [".git/"]), "--tidy", "--yes").exit_status == 2
