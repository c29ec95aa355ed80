"""Only the executor can move or delete user files."""

import ast
import shutil
import subprocess
import sys
from pathlib import Path

from tests.rules.extended_tables import run_example
from tests.support import call_tool, open_workspace, write_tree
from tui.tools import definition, registry, selection

PROJECT_ROOT = Path(__file__).parents[1]
MUTATING_FUNCTIONS = {
    *("os.rename", "os.renames", "os.replace", "os.remove", "os.removedirs", "os.truncate"),
    *("shutil.move", "shutil.rmtree", "shutil.copy", "shutil.copy2", "shutil.copyfile"),
}
MUTATING_METHODS = {"unlink", "rmdir", "move_into", "copy_into", "write_text", "write_bytes"}
# These modules write or remove only the app's own files.
APP_FILE_WRITERS = {
    *("content/cache_files.py", "filesystem/identity.py"),
    *("productivity/weather.py", "ui/rendering/themes.py"),
}


def find_mutations(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.ImportFrom):
            names = [f"{node.module}.{alias.name}" for alias in node.names]
        else:
            names = [ast.unparse(node)] if isinstance(node, ast.Attribute) else []
        for name in names:
            if name in MUTATING_FUNCTIONS or name.rpartition(".")[2] in MUTATING_METHODS:
                yield name


def test_only_the_executor_calls_functions_that_move_or_delete():
    paths = {
        path.relative_to(PROJECT_ROOT / "tui").as_posix()
        for path in (PROJECT_ROOT / "tui").rglob("*.py")
        if any(find_mutations(path.read_bytes()))
    }
    assert "executor/rename.py" in paths
    assert {path for path in paths if not path.startswith("executor/")} == APP_FILE_WRITERS


def test_tool_importing_the_executor_violates_an_import_contract(tmp_path):
    shutil.copytree(PROJECT_ROOT / "tui", tmp_path / "tui", ignore=lambda *_: ["__pycache__"])
    shutil.copy(PROJECT_ROOT / "pyproject.toml", tmp_path)
    (tmp_path / "tui/tools/rogue.py").write_text("from tui.executor import deletion\n")
    command = [Path(sys.executable).with_name("lint-imports"), "--no-cache"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 1 and "tui.tools.rogue -> tui.executor.deletion" in result.stdout


def test_the_documented_tool_works(directory, monkeypatch):
    tool = run_example("TOOL", selection, definition)
    monkeypatch.setitem(registry.load_tools(), tool.name, tool)
    workspace = open_workspace(write_tree(directory, {"a.txt": "one two"}))
    assert call_tool(workspace, tool.name, path="a.txt").text == "2"
