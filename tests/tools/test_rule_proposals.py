import pytest

from tests.support import apply_plan, call_tool, get_staged_paths, open_workspace, write_tree
from tui.conversation import ToolCall
from tui.job import Job
from tui.messages import TidyError
from tui.tools import registry, rule_proposals
from tui.tools.context import ToolContext

FILES = ["invoice-1.pdf", "invoice-2.pdf", "manual.pdf", "cat.jpg"]
CATS_RULE = '# mine\n[rules.cats]\nstarts_with = "cat"\nto = "Cats"\n'


@pytest.fixture
def workspace(directory):
    return open_workspace(write_tree(directory, FILES), CATS_RULE)


def propose_rule_for(workspace, *names):
    staging = workspace.staging
    return rule_proposals.propose_rule(
        staging, [staging.snapshot.get_child(staging.snapshot.root, n) for n in names], Job()
    )


def call_save_rule(workspace, answer, **arguments):
    questions = []
    confirm = None if answer is None else lambda question: questions.append(question) or answer
    context = ToolContext(
        workspace.staging, workspace.config, workspace.agent.state, Job(), confirm
    )
    return registry.run_tool_call(ToolCall("1", "save_rule", arguments), context), questions


def test_saved_rule_reproduces_the_staged_changes(workspace, directory):
    call_tool(
        workspace, "move_files", name_contains="invoice", to="Bills/{year}", rename="x {stem}"
    )
    staged_paths = get_staged_paths(workspace)
    result, [question] = call_save_rule(workspace, True)
    assert result.is_success and '[rules.bills]\nname_contains = "invoice"' in question
    assert workspace.config.user_file.read_text().startswith(CATS_RULE)
    assert [rule.name for rule in workspace.staging.rules] == ["cats", "bills"]
    reopened_workspace = open_workspace(directory)
    reopened_workspace.staging.stage_tidy(Job())
    assert staged_paths.items() <= get_staged_paths(reopened_workspace).items()
    assert "already does this" in call_save_rule(workspace, True)[0].text


def test_request_can_be_saved_after_apply(workspace):
    call_tool(workspace, "move_files", extension="pdf", to="Papers")
    apply_plan(workspace)
    assert "Saved the rule papers" in call_save_rule(workspace, True)[0].text


@pytest.mark.parametrize("answer", [None, False])
def test_nothing_is_saved_without_approval(workspace, answer):
    result, questions = call_save_rule(workspace, answer, extension="pdf", to="Papers")
    assert "[rules.papers]" in "".join([result.text, *questions])
    assert workspace.config.user_file.read_text() == CATS_RULE


def test_a_request_narrower_than_any_rule_is_not_widened(workspace):
    result, questions = call_save_rule(
        workspace, True, extension="pdf", except_files="manual.pdf", to="A"
    )
    assert not result.is_success and not questions


def test_a_trash_rule_needs_a_condition(workspace):
    result, questions = call_save_rule(workspace, True, all=True, trash=True)
    assert not result.is_success and not questions


def test_infers_a_rule_from_individually_selected_files(workspace):
    for name in FILES[:2]:
        call_tool(workspace, "move_file", source=name, destination="Bills/")
    assert propose_rule_for(workspace, FILES[0]).table == {"starts_with": "invoice", "to": "Bills"}


@pytest.mark.parametrize(
    ("calls", "file_name", "expected_reason"),
    [
        ([("sort_files", {})], "cat.jpg", "Your rule cats already"),
        ([("sort_files", {})], "manual.pdf", "no rule is needed"),
        ([("move_files", {"extension": "jpg", "to": "A"})], "cat.jpg", "cats comes first"),
        ([("move_files", {"files": FILES[0], "to": "A"})], FILES[0], "No rule picks exactly"),
        ([("delete_file", {"path": "manual.pdf"})], "manual.pdf", "No rule picks exactly"),
        (
            [("move_files", {"extension": "pdf", "to": "A"}), ("keep_files", {"files": FILES[1]})],
            FILES[0],
            "would treat invoice-2.pdf differently",
        ),
    ],
)
def test_reports_the_reason_for_rejecting_a_proposal(workspace, calls, file_name, expected_reason):
    for tool, arguments in calls:
        call_tool(workspace, tool, **arguments)
    with pytest.raises(TidyError, match=expected_reason):
        propose_rule_for(workspace, file_name)


def test_the_report_counts_matches_and_flags_shadows(directory):
    rules = """
        rules.bills = { starts_with = "invoice", to = "Bills" }
        rules.papers = { extension = ["pdf", "doc"], to = "Papers" }
        rules.first = { glob = "*-1.*", trash = true }
        rules.letters = { extension = "doc", older_than = "1y", keep = true }
        rules.songs = { extension = "mp3", to = "Music" }
    """
    lines = rule_proposals.format_rule_match_report(
        open_workspace(write_tree(directory, FILES), rules).staging, Job()
    ).splitlines()
    assert lines[0] == 'bills: name starts with "invoice" → Bills'
    assert [line.strip() for line in lines[1::2]] == [
        "2 files match now",
        "3 files match now, 2 taken first by bills",
        "1 file matches now, shadowed: bills comes first and takes them all",
        "0 files match now, shadowed: papers comes first and takes them all",
        "0 files match now",
    ]
