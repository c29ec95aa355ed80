"""Conditions follow Kleene's three-valued logic, and an unknown value never leads to the trash."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.content.documents import build_jpeg, build_mp4_box, build_pdf
from tests.support import (
    call_tool,
    get_staged_paths,
    open_workspace,
    run_cli,
    write_config,
    write_tree,
)
from tui.config.save import format_rule_toml
from tui.content import reader
from tui.job import Job
from tui.messages import TidyError
from tui.rules.selector import MAX_UNLESS_DEPTH, Selector

FILES = {"match.txt": "rent", "miss.txt": "soup", "scan.pdf": build_pdf([[]])}
FALSE, UNKNOWN, TRUE = range(3)
# The value of each condition for `scan.pdf`.
VALUES = {
    ("extension", "pdf"): TRUE,
    ("starts_with", "x"): FALSE,
    ("text_contains", "a"): UNKNOWN,
}
CONDITION_TABLES = st.sets(st.sampled_from(sorted(VALUES)), min_size=1).map(dict)
TABLES = st.recursive(
    CONDITION_TABLES,
    lambda tables: st.builds(
        lambda table, unless: table | {"unless": unless},
        CONDITION_TABLES | st.just({}),
        st.lists(tables, min_size=1, max_size=2),
    ),
    max_leaves=5,
)


def evaluate_table(table):
    values = [VALUES[item] for item in table.items() if item[0] != "unless"]
    return min(values + [TRUE - evaluate_table(inner) for inner in table.get("unless", [])])


def get_reasons(workspace):
    return {
        entry.name: reason
        for entry, reason in workspace.staging.plan.iter_kept_and_blocked_entries()
    }


def stage_rules(directory, files, *rules):
    config = "\n".join(format_rule_toml(f"r{index}", rule) for index, rule in enumerate(rules))
    workspace = open_workspace(write_tree(directory, files), config)
    workspace.staging.stage_tidy(Job())
    return workspace


def test_selector_follows_kleene_logic(directory):
    staging = open_workspace(write_tree(directory, {"scan.pdf": FILES["scan.pdf"]})).staging
    entries = staging.snapshot.get_children(staging.snapshot.root)

    @settings(max_examples=150)
    @given(TABLES)
    def check_table(table):
        evaluation = staging.create_evaluation_context(Job())
        matches = Selector(table, staging.categories).filter_entries(
            entries, staging.plan, staging.path_resolver, evaluation
        )
        assert TRUE * len(matches) + UNKNOWN * len(evaluation.unreadable) == evaluate_table(table)

    check_table()


@pytest.mark.parametrize(
    ("condition", "trashed_name"),
    [
        ({"text_contains": "rent"}, "match.txt"),
        ({"unless": {"text_contains": "rent"}}, "miss.txt"),
        ({"unless": {"unless": {"text_contains": "rent"}}}, "match.txt"),
    ],
)
def test_unknown_file_stays_for_a_trash_rule_and_a_request(directory, condition, trashed_name):
    by_rule = stage_rules(directory, FILES, {"glob": "*", "trash": True} | condition)
    by_request = open_workspace(directory, "")
    call_tool(by_request, "delete_files", glob="*", **condition)
    for workspace in (by_rule, by_request):
        assert [name for name, to in get_staged_paths(workspace).items() if to == "trash"] == [
            trashed_name
        ]
        assert "scan" in get_reasons(workspace)["scan.pdf"]


def test_unknown_file_is_not_trashed_in_a_later_round(directory):
    rules = {"text_contains": "rent", "to": "Rent"}, {"in_folder": "Documents", "glob": "*"}
    workspace = stage_rules(directory, FILES, rules[0], rules[1] | {"trash": True})
    assert get_staged_paths(workspace) == {"match.txt": "Rent/match.txt", "miss.txt": "trash"}
    assert "scan" in get_reasons(workspace)["scan.pdf"]


def test_unknown_member_keeps_its_file_group(directory):
    files = {"film.mkv": "video", "film.srt": bytes(range(256)), "other.mkv": "video"}
    rule = {"extension": "mkv", "unless": {"text_contains": "rent"}, "trash": True}
    workspace = stage_rules(directory, files, rule)
    assert get_staged_paths(workspace) == {"other.mkv": "trash"}
    assert "film.mkv" in get_reasons(workspace)


@pytest.mark.parametrize("first_tool", ["move_files", "keep_files"])
def test_deleting_the_rest_leaves_an_unknown_file(directory, first_tool):
    workspace = open_workspace(write_tree(directory, FILES))
    destination = {"to": "Rent"} if first_tool == "move_files" else {}
    call_tool(workspace, first_tool, text_contains="rent", **destination)
    call_tool(workspace, "delete_files", rest=True)
    assert [name for name, to in get_staged_paths(workspace).items() if to == "trash"] == [
        "miss.txt"
    ]
    assert "scan" in get_reasons(workspace)["scan.pdf"]


def test_deleting_all_but_the_listed_files_leaves_an_unknown_file(directory):
    workspace = open_workspace(write_tree(directory, FILES))
    call_tool(workspace, "list_files", text_contains="rent")
    call_tool(workspace, "delete_files", all=True, except_files="@those")
    assert get_staged_paths(workspace) == {"miss.txt": "trash"}
    assert "scan" in get_reasons(workspace)["scan.pdf"]


def test_unknown_file_is_trashed_only_when_the_user_picks_it(directory):
    workspace = open_workspace(write_tree(directory, FILES))
    assert (
        "1 more could not be read" in call_tool(workspace, "list_files", text_contains="rent").text
    )
    call_tool(workspace, "delete_files", files=["miss.txt", "scan.pdf"])
    assert get_staged_paths(workspace) == {"miss.txt": "trash"}
    workspace.staging.marked_entries = [
        e for e in workspace.staging.plan.keep_reasons if e.name == "scan.pdf"
    ]
    call_tool(workspace, "delete_files", files="@marked")
    assert get_staged_paths(workspace) == {"miss.txt": "trash", "scan.pdf": "trash"}


def test_keeping_by_text_takes_an_unknown_file_out_of_the_trash(directory):
    workspace = open_workspace(write_tree(directory, FILES))
    call_tool(workspace, "delete_files", all=True)
    call_tool(workspace, "keep_files", text_contains="rent")
    assert get_staged_paths(workspace) == {"miss.txt": "trash"}
    assert "scan" in get_reasons(workspace)["scan.pdf"]


def test_unread_capture_date_is_unknown(directory):
    unknown_files = {
        "damaged.jpg": build_jpeg().replace(b"II*\0\x08\0\0\0", b"II*\0\xff\xff\xff\0"),
        "truncated.mp4": build_mp4_box(b"ftyp", b"isom") + build_mp4_box(b"mdat", bytes(9)),
        "camcorder.mts": b"G\0\0",
    }
    files = unknown_files | {"old.jpg": build_jpeg(), "undated.jpg": b"\xff\xd8\xff\xd9"}
    workspace = stage_rules(directory, files, {"taken_since": "2022-01-01", "trash": True})
    assert get_staged_paths(workspace) == {"old.jpg": "Images/old.jpg", "undated.jpg": "trash"}
    assert all("capture date" in get_reasons(workspace)[name] for name in unknown_files)
    workspace = stage_rules(directory, {}, {"glob": "damaged.*", "to": "{year}"})
    assert "capture date" in get_reasons(workspace)["damaged.jpg"]


def test_unread_signature_makes_the_category_unknown(directory, monkeypatch):
    def deny_access(path):
        raise PermissionError(path)

    monkeypatch.setattr(reader, "open_regular_file", deny_access)
    rule = {"glob": "*", "unless": {"category": "Images"}, "trash": True}
    workspace = stage_rules(directory, {"photo": build_jpeg(), "a.txt": "a"}, rule)
    assert get_staged_paths(workspace) == {"a.txt": "trash"}
    assert "cannot be opened" in get_reasons(workspace)["photo"]


@pytest.mark.parametrize(
    "condition", [{"smaller_than": "1MB"}, {"unless": {"text_contains": "rent"}}]
)
def test_size_and_text_of_a_bundle_are_unknown(directory, condition):
    files = {"lease.rtfd/TXT.rtf": "rent " * 300_000}
    workspace = stage_rules(directory, files, {"extension": "rtfd", "trash": True} | condition)
    assert not get_staged_paths(workspace)
    assert "folder" in get_reasons(workspace)["lease.rtfd"]


def test_unless_nesting_has_a_limit(directory):
    categories, table = open_workspace(directory).staging.categories, {"glob": "*"}
    for _ in range(MAX_UNLESS_DEPTH):
        table = {"unless": [table]}
    assert Selector(table, categories).exceptions
    with pytest.raises(TidyError, match="more than 20 levels"):
        Selector({"unless": table}, categories)
    write_config(f'[rules.a]\nto = "A"\n[rules.a{".unless" * 500}]\nglob = "*"')
    result = run_cli(directory, "--tidy")
    assert result.exit_status == 2 and "levels" in result.stderr
