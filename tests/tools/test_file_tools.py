import pytest

from tests.support import (
    apply_plan,
    call_tool,
    get_staged_paths,
    open_workspace,
    read_tree,
    write_tree,
)
from tui.conversation import ToolCall
from tui.guardrails.tool_guard import execute_guarded_tool
from tui.job import Job
from tui.tools import registry
from tui.tools.context import ToolContext

FILES = {
    "a.pdf": "x" * 30,
    "b.pdf": "x" * 20,
    "c.jpg": "x" * 10,
    "secret.pdf": "x",
    "Old/d.txt": "",
    "Old/deep/e.txt": "",
    "Work/d.txt": "",
    "Empty/": "",
}


@pytest.fixture
def workspace(directory):
    return open_workspace(write_tree(directory, FILES), 'ignore = ["secret*"]')


def call_tool_as_model(workspace, tool, **arguments):
    context = ToolContext(
        workspace.staging, workspace.config, workspace.agent.state, Job(), is_model_call=True
    )
    return registry.run_tool_call(ToolCall("1", tool, arguments), context, execute_guarded_tool)


@pytest.mark.parametrize(
    ("tool", "arguments", "plan"),
    [
        ("move_file", {"source": "a.pdf", "destination": "X"}, {"a.pdf": "X/a.pdf"}),
        ("move_file", {"source": "a.pdf", "destination": "X/z.pdf"}, {"a.pdf": "X/z.pdf"}),
        ("move_file", {"source": "a.pdf", "destination": "v1.2"}, {"a.pdf": "v1.2/a.pdf"}),
        ("move_file", {"source": "e.txt", "destination": "."}, {"Old/deep/e.txt": "e.txt"}),
        ("rename_file", {"path": "A.PDF", "new_name": "z"}, {"a.pdf": "z.pdf"}),
        ("rename_file", {"path": "Old", "new_name": "v1.2"}, {"Old": "v1.2"}),
        ("delete_files", {"order": "largest", "first": "1"}, {"a.pdf": "trash"}),
        ("delete_files", {"extension": "*.pdf", "except_files": "a.pdf"}, {"b.pdf": "trash"}),
        ("delete_files", {"files": "d.txt", "in_folder": "Work"}, {"Work/d.txt": "trash"}),
        ("delete_files", {"in_folder": "deep"}, {"Old/deep/e.txt": "trash"}),
        ("sort_files", {"by": "Extension", "category": "image"}, {"c.jpg": "jpg/c.jpg"}),
        ("sort_files", {"in_folder": "Work"}, {"Work/d.txt": "Work/Documents/d.txt"}),
        (
            "merge_folder",
            {"source": "Work", "destination": "Old"},
            {"Work/d.txt": "Old/d (2).txt"},
        ),
        (
            "merge_folder",
            {"source": "Old", "destination": "Old", "flatten": True},
            {"Old/deep/e.txt": "Old/e.txt"},
        ),
    ],
)
def test_call_stages_the_expected_changes(workspace, tool, arguments, plan):
    assert call_tool_as_model(workspace, tool, **arguments).is_success
    assert get_staged_paths(workspace) == plan


@pytest.mark.parametrize(
    ("tool", "arguments", "hint"),
    [
        ("delete_files", {}, "all=true"),
        ("delete_files", {"order": "largest"}, "first"),
        ("delete_file", {"path": "d.txt"}, "Work/d.txt"),
        ("delete_file", {"path": "secret.pdf"}, "There is no"),
        ("move_files", {"to": "X", "files": "@marked"}, "No rows are marked"),
        ("merge_folder", {"source": "Work"}, "destination"),
    ],
)
def test_error_explains_how_to_correct_the_call(workspace, tool, arguments, hint):
    result = call_tool_as_model(workspace, tool, **arguments)
    assert not result.is_success
    assert hint in result.model_text
    assert not workspace.staging.plan


def test_rest_selects_entries_absent_from_the_plan(workspace):
    call_tool(workspace, "move_files", to="A", files="a.pdf")
    call_tool(workspace, "keep_files", files="b.pdf")
    call_tool(workspace, "move_files", to="B", rest=True)
    assert get_staged_paths(workspace) == {"a.pdf": "A/a.pdf", "c.jpg": "B/c.jpg"}
    assert workspace.agent.state.last_rule is None


def test_keep_files_unstages_only_the_given_action(workspace):
    call_tool(workspace, "move_files", to="A", extension="jpg")
    call_tool(workspace, "delete_files", extension="pdf")
    call_tool(workspace, "keep_files", all=True, only="trash")
    assert get_staged_paths(workspace) == {"c.jpg": "A/c.jpg"}


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("list_files", {}),
        ("list_files", {"name_contains": "e"}),
        ("list_files", {"order": "smallest"}),
        ("search_history", {"name": "pdf"}),
        ("move_files", {"to": "X", "all": True}),
        ("keep_files", {"extension": "pdf"}),
    ],
)
def test_result_omits_ignored_names(workspace, tool, arguments):
    result = call_tool_as_model(workspace, tool, **arguments)
    assert result.is_success
    assert "secret" not in result.model_text + result.summary


def test_a_listing_is_paged_and_its_ids_work(directory):
    workspace = open_workspace(write_tree(directory, [f"{n:03}.txt" for n in range(300)]))
    listing = call_tool_as_model(workspace, "list_files", page=2).model_text.splitlines()
    assert len(listing) == 22
    call_tool_as_model(workspace, "delete_file", path=listing[1].split()[0])
    assert get_staged_paths(workspace) == {"020.txt": "trash"}


def test_queries_include_subdirectories(workspace):
    assert "3 files" in call_tool(workspace, "list_files", extension="txt").text
    assert call_tool(workspace, "list_files", folders="empty").text.endswith("1 folder.\n  Empty/")
    assert "Old/deep/e.txt" in call_tool(workspace, "search_history", name="e.t").text


def test_an_undo_by_name_finds_its_own_operation(workspace, directory):
    for files in (["a.pdf", "b.pdf"], ["c.jpg"]):
        call_tool(workspace, "delete_files", files=files)
        apply_plan(workspace)
    call_tool(workspace, "undo", files="a.pdf")
    apply_plan(workspace)
    assert read_tree(directory).keys() & {"a.pdf", "b.pdf", "c.jpg"} == {"a.pdf"}
