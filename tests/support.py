"""Directory trees as dict literals, and helpers that call the product."""

import contextlib
import io
import json
import os
from pathlib import Path
from typing import NamedTuple

from tui.cli.main import main
from tui.config import locations
from tui.config.load import load_config
from tui.conversation import ToolCall
from tui.filesystem.names import ID_FILE
from tui.job import Job
from tui.tools import registry
from tui.tools.context import ToolContext
from tui.workspace import Workspace

SAMPLE_FILE_NAMES = (
    "report.pdf notes.txt data.xlsx photo.jpg screenshot.png demo.mp4 Main.java "
    "index.html mystery.xyz".split()
)


def write_tree(directory, files):
    """Create `files` in `directory`, and return `directory`.

    `files` maps paths to contents, or lists paths that are also used as the contents. A path that
    ends in a slash is a directory.
    """
    if not isinstance(files, dict):
        files = {path: path for path in files}
    for path, content in files.items():
        target = Path(directory, path)
        (target if path.endswith("/") else target.parent).mkdir(parents=True, exist_ok=True)
        if not path.endswith("/"):
            target.write_bytes(content if isinstance(content, bytes) else os.fsencode(content))
    return directory


def read_tree(directory):
    """Invert `write_tree`. Directories appear only if empty, and links as `-> target`."""
    contents = {}
    for parent, subdirectories, files in os.walk(directory):
        for name in subdirectories + [name for name in files if name != ID_FILE]:
            path = Path(parent, name)
            key = path.relative_to(directory).as_posix()
            if path.is_symlink():
                contents[key] = f"-> {os.readlink(path)}"
            elif path.is_file():
                contents[key] = os.fsdecode(path.read_bytes())
            elif path.is_dir() and not any(path.iterdir()):
                contents[f"{key}/"] = ""
    return contents


def write_config(text):
    file = locations.get_user_config_path()
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text, encoding="utf-8")
    return file


def open_workspace(directory, config_text=None):
    if config_text is not None:
        write_config(config_text)
    return Workspace(str(directory), load_config())


def call_tool(workspace, tool_name, /, **arguments):
    """Run one tool as the parser backend would."""
    staging = workspace.staging if workspace.has_directory else None
    context = ToolContext(staging, workspace.config, workspace.agent.state, Job())
    return registry.run_tool_call(ToolCall("1", tool_name, arguments), context)


def get_staged_paths(workspace):
    """Return the staged moves as {source: target}. The target of a trashed entry is "trash"."""
    plan = workspace.staging.plan
    return {
        entry.path: plan.get_planned_path(entry) if change.parent else "trash"
        for entry, change in plan.changes.items()
        if change.action in ("move", "trash")
    }


def apply_plan(workspace):
    outcome = workspace.apply_plan(workspace.staging.plan.revision, Job())
    workspace.staging.refresh_snapshot_and_plan()
    return outcome


class CliResult(NamedTuple):
    exit_status: int
    stdout: str
    stderr: str

    @property
    def json(self):
        return json.loads(self.stdout)


def run_cli(*arguments):
    stdout, stderr = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(stdout), contextlib.redirect_stderr(stderr):
        exit_status = main([str(argument) for argument in arguments])
    return CliResult(exit_status, stdout.getvalue(), stderr.getvalue())
