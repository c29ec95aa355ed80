import os
import subprocess
import sys
from pathlib import Path

import pytest
from platformdirs import windows

from tests.isolation import IsolationError, build_home_variables, verify_isolation


@pytest.mark.parametrize(
    "kind", "config state data cache desktop downloads documents pictures videos music".split()
)
def test_windows_directories_resolve_in_the_temporary_home(monkeypatch, kind):
    for name, value in build_home_variables("T:/temporary").items():
        monkeypatch.setenv(name, value)
    directory = getattr(windows.Windows("tidy-tui", appauthor=False), f"user_{kind}_dir")
    assert Path(directory).is_relative_to("T:/temporary")


def test_detects_desktop_outside_the_temporary_home(home, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DESKTOP_DIR", str(tmp_path))
    monkeypatch.setenv("WIN_PD_OVERRIDE_DESKTOPDIRECTORY", str(tmp_path))
    with pytest.raises(IsolationError, match=tmp_path.name):
        verify_isolation(home)


def test_suite_exits_before_any_test_if_isolation_fails(tmp_path):
    script = (
        "import pathlib, sys, platformdirs, pytest;"
        "platformdirs.user_desktop_path = lambda: pathlib.Path(sys.argv[1]);"
        "sys.exit(pytest.main(['-q', 'tests/productivity/test_calculator.py']))"
    )
    result = subprocess.run(
        [sys.executable, "-c", script, tmp_path],
        cwd=Path(__file__).parents[1],
        env={name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")},
        capture_output=True,
        text=True,
    )
    assert result.returncode == pytest.ExitCode.USAGE_ERROR
    assert "outside the temporary home" in result.stderr and "passed" not in result.stdout
