"""Tests of the real process on a pseudo-terminal."""

import re
import signal
import sys

import pytest

from tests.fake_model import FakeModel, make_hanging_response
from tests.support import SAMPLE_FILE_NAMES, read_tree, run_cli, write_config, write_tree

pytest.importorskip("termios")
from tests.e2e.terminal import Terminal

# Delays each step, so that a signal can arrive during the apply.
SLOW_DISK_SCRIPT = """
import sys, threading, time
from tui.executor import step_runner
from tui.cli.main import run_console_script

def slowed(frame, event, _):
    if event == "call" and frame.f_code.co_filename == step_runner.__file__:
        time.sleep(0.003)

threading.setprofile(slowed)
sys.exit(run_console_script())
"""


def start_app(directory, program=("-m", "tui"), **options):
    terminal = Terminal(sys.executable, *program, directory, **options)
    terminal.wait_for_text("pick one")
    return terminal


def test_exits_when_terminal_closes_without_signal(directory):
    with start_app(directory, is_controlling=False) as terminal:
        terminal.close()
        assert terminal.process.wait(20) == 128 + signal.SIGHUP


def test_sigterm_in_mid_turn_restores_the_terminal(directory):
    with FakeModel(make_hanging_response("Pondering")) as model:
        write_config(model.build_config())
        with start_app(directory) as terminal:
            terminal.send_keys("hello\r")
            terminal.wait_for_text("Pondering")
            terminal.process.terminate()
            terminal.wait_for_text("\x1b[?1049l")
            assert terminal.process.wait(20) == 128 + signal.SIGTERM


def test_sighup_during_apply_cancels_and_allows_rollback(directory):
    before = read_tree(write_tree(directory, [f"{number}.txt" for number in range(2000)]))
    with start_app(directory, ("-c", SLOW_DISK_SCRIPT)) as terminal:
        terminal.send_keys("tidy this\r")
        terminal.wait_for_text("Ready")
        terminal.send_keys("\x12")
        terminal.wait_for_text("changes?")
        while not any(directory.glob("Documents/*")):
            terminal.send_keys("y")
            terminal.read_for_duration(0.2)
        terminal.close()
        assert terminal.process.wait(20) == 128 + signal.SIGHUP
    assert any(directory.glob("*.txt"))
    assert run_cli(directory, "--recover", "rollback", "--yes").exit_status == 0
    assert read_tree(directory) == before


def test_minimal_terminal_receives_ascii_without_colour(directory):
    write_tree(directory, SAMPLE_FILE_NAMES)
    with start_app(directory, LANG="", COLORTERM="", TERM="xterm", NO_COLOR="1") as terminal:
        terminal.wait_until_quiet()
        all_output = terminal.output
        terminal.send_keys("\t")
        terminal.wait_for_text(">")
        terminal.wait_until_quiet()
        all_output += terminal.output
        assert all_output.isascii()
        codes = {
            n
            for parameters in re.findall(rb"\x1b\[([\d;]*)m", all_output)
            for n in parameters.split(b";")
        }
        assert codes <= {b"0", b"1", b"2", b"7", b"39", b"49"}
        assert b"\x1b[>" not in all_output  # the kitty protocol would garble input methods
        terminal.send_keys("\x11")
        terminal.wait_for_text("\x1b[?1049l")
        assert terminal.process.wait(20) == 0


def test_renders_when_stderr_is_redirected(directory):
    script = 'exec "$0" -m tui "$1" 2>/dev/null'
    with Terminal("sh", "-c", script, sys.executable, directory) as terminal:
        assert terminal.wait_for_text("This folder is empty", 20)


def test_invalid_utf8_is_replaced_and_the_app_keeps_running(directory):
    with start_app(directory) as terminal:
        terminal.send_keys("\udcd5\udcfb\udcc0\udced")
        terminal.wait_for_text("\ufffd")
        terminal.send_keys("\x11")
        terminal.wait_for_text("\x1b[?1049l")
        assert terminal.process.wait(20) == 0


def test_a_crash_of_the_input_thread_exits_with_status_1(directory):
    script = (
        "import sys; from textual._xterm_parser import XTermParser; from tui.cli import main;"
        "XTermParser.feed = lambda self, data: 1 / 0; sys.exit(main.run_console_script())"
    )
    with start_app(directory, ("-c", script)) as terminal:
        terminal.send_keys("a")
        terminal.wait_for_text("ZeroDivisionError")
        assert terminal.process.wait(20) == 1


def test_tree_shows_directory_totals(directory):
    """Unlike the test driver, the real event loop starts tasks eagerly."""
    write_tree(directory, {"a.txt": "x" * 1000, "Box/b.txt": "x" * 4200, "Box/c.txt": "x" * 3100})
    # pytest-xdist sets COLUMNS, which overrides the terminal's size.
    with Terminal(
        sys.executable, "-m", "tui", directory, size=(130, 24), COLUMNS="130"
    ) as terminal:
        assert terminal.wait_for_text("7.3") > 0
