import json
import os
import subprocess
import sys

import pytest

from tests.support import SAMPLE_FILE_NAMES, read_tree, run_cli, write_config, write_tree

EXPECTED_LAYOUT = {
    "Documents": ["data.xlsx", "notes.txt", "report.pdf"],
    "Images": ["photo.jpg", "screenshot.png"],
    "Videos": ["demo.mp4"],
    "Code": ["Main.java", "index.html"],
    "Other": ["mystery.xyz"],
}


def list_subdirectory_contents(directory):
    return {child.name: sorted(os.listdir(child)) for child in directory.iterdir()}


def run_cli_subprocess(*arguments, **options):
    command = [sys.executable, *options.pop("flags", ()), "-m", "tui", "--offline", *arguments]
    return subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)


def test_tidy_undo_and_redo_change_nothing_without_yes(directory):
    original_tree = read_tree(write_tree(directory, SAMPLE_FILE_NAMES))
    assert "report.pdf → Documents/report.pdf" in run_cli(directory, "--tidy").stdout
    assert read_tree(directory) == original_tree
    assert run_cli(directory, "--tidy", "--yes").exit_status == 0
    assert "nothing to do" in run_cli(directory, "--tidy", "--yes").stdout
    run_cli(directory, "--undo")
    assert list_subdirectory_contents(directory) == EXPECTED_LAYOUT
    run_cli(directory, "--undo", "--yes")
    run_cli(directory, "--redo")
    assert read_tree(directory) == original_tree
    run_cli(directory, "--redo", "--yes")
    assert list_subdirectory_contents(directory) == EXPECTED_LAYOUT


def test_repeated_undo_reverts_each_operation_and_history_lists_newest_first(directory):
    original_tree = read_tree(write_tree(directory, SAMPLE_FILE_NAMES))
    run_cli(directory, "--say", "rename notes.txt to ideas.txt", "--yes")
    run_cli(directory, "--tidy", "--yes")
    assert "Documents/ideas.txt" in run_cli(directory, "--history", "notes").stdout
    for _ in range(3):
        assert run_cli(directory, "--undo", "--yes").exit_status == 0
    assert read_tree(directory) == original_tree
    operations = run_cli(directory, "--history", "--json").json["operations"]
    assert [(operation["number"], operation["state"]) for operation in operations] == [
        *((4, "done"), (3, "done"), (2, "undone"), (1, "undone"))
    ]
    assert operations[-1]["request"] == "rename notes.txt to ideas.txt"
    assert run_cli(directory, "--undo", "9").exit_status == 1
    assert run_cli(directory, "--recover", "finish").exit_status == 0


def test_json_output_matches_documented_schema(directory):
    write_tree(directory, ["a.pdf", "b.zip.part"])
    result = run_cli(directory, "--tidy", "--json").json
    assert result["applied"] is False and result["failed"] == [] and result["reply"]
    expected_change = {
        "action": "move",
        "from": "a.pdf",
        "to": "Documents/a.pdf",
        "reason": "by type",
    }
    assert expected_change in result["changes"]
    assert result["kept"] == [{"path": "b.zip.part", "reason": "a download in progress"}]
    assert run_cli(directory, "--tidy", "--json", "--yes").json["applied"] is True
    assert run_cli(directory / "nowhere", "--tidy", "--json").json["applied"] is False


def test_yes_applies_nothing_if_any_request_fails_to_parse(directory):
    original_tree = read_tree(write_tree(directory, SAMPLE_FILE_NAMES))
    result = run_cli(directory, "--say", "tidy this", "--say", "florp the wibbles", "--yes")
    assert result.exit_status == 1 and read_tree(directory) == original_tree


def test_yes_is_rejected_in_home_and_project_directories(directory, home):
    for unsafe_directory in (
        write_tree(home, ["a.pdf"]),
        write_tree(directory, ["a.pdf", ".git/"]),
    ):
        assert "Careful" in run_cli(unsafe_directory, "--tidy").stdout
        assert run_cli(unsafe_directory, "--tidy", "--yes").exit_status == 2
        assert run_cli(unsafe_directory, "--say", "tidy this", "--yes").exit_status == 2
        assert (unsafe_directory / "a.pdf").exists()


@pytest.mark.parametrize(
    "arguments",
    [
        *([""], ["/"], ["{}/nowhere"], ["{}/a.pdf"], [], ["{}"], ["{}", "--yes"]),
        *(["{}", "--tidy", "--undo"], ["--undo", "{}"], ["{}", "--tidy", "--config", "{}/no.toml"]),
    ],
)
def test_invalid_arguments_print_one_error_line(directory, arguments):
    write_tree(directory, ["a.pdf"])
    result = run_cli(*(word.format(directory) for word in arguments))
    assert (result.exit_status, result.stdout, len(result.stderr.splitlines())) == (2, "", 1)


def test_directory_defaults_to_desktop(home):
    write_tree(home, ["Desktop/a.pdf"])
    run_cli("--tidy", "--yes")
    assert (home / "Desktop/Documents/a.pdf").exists()


def test_language_precedence_is_flag_then_config_then_request(directory):
    write_tree(directory, ["a.pdf"])
    assert "文档/a.pdf" in run_cli(directory, "--say", "帮我整理一下这个目录").stdout
    assert "文档/a.pdf" in run_cli(directory, "--tidy", "--lang", "zh").stdout
    write_config('language = "zh"')
    assert "文档/a.pdf" in run_cli(directory, "--say", "tidy this").stdout
    assert "Documents/a.pdf" in run_cli(directory, "--tidy", "--lang", "en").stdout


def test_control_characters_in_names_are_escaped_in_text_and_json(directory):
    names = ["a\x1b[2J\n.pdf", "\u202egpj.txt", "\udcff.png"]
    original_tree = read_tree(write_tree(directory, names))
    stdout = run_cli_subprocess(directory, "--tidy", env=os.environ | {"LANG": ""}).stdout
    assert r"a\x1b[2J\n.pdf" in stdout and "\x1b" not in stdout and "\u202e" not in stdout
    changes = json.loads(run_cli_subprocess(directory, "--tidy", "--json", "--yes").stdout)[
        "changes"
    ]
    assert {change["from"] for change in changes if change["action"] == "move"} == set(names)
    run_cli(directory, "--undo", "--yes")
    assert read_tree(directory) == original_tree


@pytest.mark.parametrize("arguments", [["--version"], [".", "--history"], ["--say", "计算 1+1"]])
def test_simple_commands_skip_slow_imports(directory, arguments):
    result = run_cli_subprocess(*arguments, flags=["-X", "importtime"], cwd=directory)
    imported_modules = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert result.returncode == 0 and "argparse" in imported_modules
    assert imported_modules.isdisjoint(
        ["textual", "httpx", "asyncio", "numpy", "rich", "tui.executor.rename"]
    )


def test_shell_completion_lists_matching_options(tmp_path):
    assert "tidy-tui" in run_cli("--completion", "bash").stdout
    completion_file = tmp_path / "answer"
    completion_variables = {"_ARGCOMPLETE": "1", "COMP_LINE": "tidy-tui --hi", "COMP_POINT": "13"}
    run_cli_subprocess(
        env=os.environ
        | completion_variables
        | {"_ARGCOMPLETE_STDOUT_FILENAME": str(completion_file)}
    )
    assert completion_file.read_text().split() == ["--history"]
