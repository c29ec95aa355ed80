"""A request that exceeds a documented limit is rejected, and no file is moved."""

import os

import pytest

from tests.support import read_tree, run_cli, write_tree
from tui.filesystem import snapshot


@pytest.mark.parametrize(
    ("path_template", "arguments"),
    [
        ("{}.txt", ["--tidy"]),
        ("{}.txt", ["--say", "move the txt files to Box"]),
        ("in{}/a.txt", ["--say", "move all txt files to Box including subfolders"]),
    ],
)
def test_rejects_request_above_the_entry_limit(directory, monkeypatch, path_template, arguments):
    monkeypatch.setattr(snapshot, "MAX_ENTRIES", 10)
    original_tree = read_tree(
        write_tree(
            directory, [path_template.format(n) for n in range(6 if "/" in path_template else 11)]
        )
    )
    result = run_cli(directory, *arguments, "--yes")
    assert (result.exit_status, read_tree(directory)) == (1, original_tree)
    assert "more than 10 items" in result.stdout + result.stderr


def test_rejects_oversized_directory_before_creating_entries(directory, monkeypatch):
    monkeypatch.setattr(snapshot, "MAX_ENTRIES", 10)
    monkeypatch.setattr("tui.filesystem.scanner.Entry", None)
    assert (
        "more than 10 items" in run_cli(write_tree(directory, list("abcdefghijk")), "--tidy").stderr
    )


def test_accepts_directory_at_the_entry_limit(directory, monkeypatch):
    monkeypatch.setattr(snapshot, "MAX_ENTRIES", 10)
    assert (
        run_cli(
            write_tree(directory, [f"{n}.txt" for n in range(10)]), "--tidy", "--yes"
        ).exit_status
        == 0
    )
    assert len(os.listdir(directory / "Documents")) == 10


def test_rejects_request_above_the_depth_limit(directory):
    original_tree = read_tree(write_tree(directory, ["d/" * 101 + "a.txt"]))
    result = run_cli(directory, "--say", "move all txt files to Box including subfolders", "--yes")
    assert (result.exit_status, read_tree(directory)) == (1, original_tree)
    assert "more than 100 deep" in result.stdout + result.stderr
