import json

import pytest

from tests.fake_model import FakeModel, make_error_response, make_tool_calls
from tests.support import (
    call_tool,
    get_staged_paths,
    open_workspace,
    run_cli,
    write_config,
    write_tree,
)
from tests.tools.semantic.corpus import (
    build_batch_responder,
    call_tool_as_model,
    call_tool_successfully,
    generate_examples,
    generate_text,
    get_keep_reasons,
    parse_batch_items,
)
from tui.tools.semantic import batches
from tui.tools.semantic.labels import is_invalid_label, normalize_label

PROJECTS = {
    "Apollo": ["apollo_budget.bin", "Apollo-plan.zip", "apollo logo.png", "ApolloNotes.txt"],
    "Kitchen Remodel": [f"kitchen remodel {part}.bin" for part in ("budget", "quote", "plan")],
    "北极星项目": ["北极星项目预算.bin", "关于北极星项目的报告.bin", "北极星项目方案终版.bin"],
}
UNGROUPED_NAMES = ["final budget.bin", "IMG_1.png", "IMG_2.png", "IMG_3.png", "cat.png"]
UNSORTED_FILES = dict.fromkeys(
    [*(name for names in PROJECTS.values() for name in names), *UNGROUPED_NAMES], ""
)


def get_groups(workspace):
    sources_by_directory = {}
    for source, target in get_staged_paths(workspace).items():
        sources_by_directory.setdefault(target.rpartition("/")[0], set()).add(source)
    return sources_by_directory


def test_groups_projects_by_name(directory):
    workspace = open_workspace(write_tree(directory, UNSORTED_FILES))
    result = call_tool_successfully(workspace, "group_files")
    assert get_groups(workspace) == {name: set(files) for name, files in PROJECTS.items()}
    assert set(get_keep_reasons(workspace)) == set(UNGROUPED_NAMES)
    assert "Apollo 4" in result.text


def test_groups_generic_names_by_content(directory):
    subjects = {
        f"scan{s}{n}.txt": v for s, v in enumerate(["Bank", "Garden", "history"]) for n in range(6)
    }
    workspace = open_workspace(
        write_tree(directory, {name: generate_text(s, name) for name, s in subjects.items()})
    )
    call_tool_successfully(workspace, "group_files")
    source_groups = get_groups(workspace).values()
    assert all(len({subjects[name] for name in names}) == 1 for names in source_groups)
    assert len(source_groups) == 3 and sum(map(len, source_groups)) >= 15
    assert all(
        change.reason.is_content_derived
        for change in workspace.staging.plan.requested_changes.values()
        if change.action == "move"
    )


def test_a_limit_and_a_merge_revise_the_grouping(directory):
    workspace = open_workspace(write_tree(directory, UNSORTED_FILES | {"apollos/": ""}))
    call_tool_successfully(workspace, "group_files")
    call_tool_successfully(
        workspace, "group_files", merge=["kitchen remodel", "北极星项目"], into="Home"
    )
    assert {name: len(files) for name, files in get_groups(workspace).items()} == {
        "apollos": 4,
        "Home": 6,
    }
    call_tool_successfully(workspace, "group_files", limit=1)
    assert set(get_groups(workspace)) == {"Home"} and workspace.staging.plan.counts.made == 1
    assert not call_tool(workspace, "group_files", merge=["Home", "Nowhere"]).is_success
    assert not call_tool(workspace, "group_files", limit=0).is_success


def test_uses_requested_directories_without_model(directory):
    files = ["meeting agenda.bin", "周报3.bin", "lecture 4.bin", "passport.png", "cat.png", "work/"]
    workspace = open_workspace(write_tree(directory, [*files, *PROJECTS["Apollo"]]))
    call_tool_successfully(workspace, "group_files")
    call_tool_successfully(workspace, "keep_files", all=True)
    result = call_tool_successfully(workspace, "group_files", folders=["Work", "Personal", "Uni"])
    assert get_groups(workspace) == {
        "work": {"meeting agenda.bin", "周报3.bin"},
        "Uni": {"lecture 4.bin"},
        "Personal": {"passport.png"},
    }
    assert "With no model" in result.text
    assert {
        keep_reason.suggested_directories
        for keep_reason in workspace.staging.plan.keep_reasons.values()
    } == {("work", "Personal", "Uni")}


def test_a_list_after_a_grouping_covers_the_same_files(directory):
    workspace = open_workspace(write_tree(directory, UNSORTED_FILES | {"lecture 4.bin": ""}))
    call_tool_successfully(workspace, "group_files")
    call_tool_successfully(workspace, "group_files", folders=["Work", "Uni"])
    assert get_groups(workspace) == {"Uni": {"lecture 4.bin"}}


@pytest.mark.parametrize(
    ("first_label", "second_label", "is_equivalent"),
    [
        ("Receipt", "receipts/", True),
        ("Tax_Documents", "Taxes", True),
        ("Utilities", "utility", True),
        ("发票文件", "发票", True),
        ("C", "C++", False),
        ("Taxes 2023", "Taxes 2024", False),
        ("Project A", "Project B", False),
    ],
)
def test_normalizes_equivalent_labels(first_label, second_label, is_equivalent):
    assert (normalize_label(first_label) == normalize_label(second_label)) is is_equivalent


INVALID_LABELS = [
    "Misc",
    "其他",
    "N/A",
    "../up",
    "/etc",
    ".hidden",
    "<think>",
    "CON",
    "---",
    "a\x1bb",
    "Sure!",
]
INVALID_LABELS += ["This looks like a receipt", "Here are the folders:", "根据文件名判断应该是发票"]


def test_detects_invalid_labels():
    assert [label for label in INVALID_LABELS if not is_invalid_label(label)] == []
    assert not any(
        map(is_invalid_label, ["Work", "Taxes 2024", "C++", "R&D", "Node.js", "发票", "IT Support"])
    )


def get_first_word(item):
    return item.split("_")[0].title()


def test_the_list_is_cleaned_limited_and_enforced(directory):
    write_tree(
        directory, ["Receipts/", "receipt_1.bin", "work_1.bin", "travel_1.bin", "games_1.bin"]
    )
    proposal = "<think>Games?</think>\n" + "\n".join(
        ["Receipt", *INVALID_LABELS[:6], "Work", "work files", "Travel"]
    )
    with FakeModel(proposal, fallback=build_batch_responder(get_first_word)) as model:
        workspace = open_workspace(directory, model.build_config())
        assert call_tool_as_model(workspace, "group_files", limit=2).is_success
    assert get_groups(workspace) == {"Receipts": {"receipt_1.bin"}, "Work": {"work_1.bin"}}
    assert set(get_keep_reasons(workspace)) == {"travel_1.bin", "games_1.bin"}


def test_invalid_labels_stage_nothing(directory):
    write_tree(directory, ["a.bin"])
    with FakeModel(fallback="I think these should be sorted by topic.") as model:
        workspace = open_workspace(directory, model.build_config())
        assert not call_tool_as_model(workspace, "group_files").is_success
        assert not call_tool_as_model(
            workspace, "group_files", folders=["Work", "Let me think."]
        ).is_success
    assert not workspace.staging.plan


@pytest.mark.parametrize(
    "reply",
    [
        '```json\n{"1": "Work", "2": "Uni", "9": "Work"}\n```',
        '[{"id": 1, "folder": "Work"}, {"id": 2, "folder": "Uni"}]',
        "Here you go:\r\n- 1. **work**\r\n- 2：Uni/\r\n1: Uni",
        "<think>1: Uni</think>| 1 | Work |\n| 2 | Uni |",
        "1: a.bin -> Work\n2: b.bin: Uni",
    ],
)
def test_parses_alternative_reply_formats(directory, reply):
    with FakeModel(reply) as model:
        workspace = open_workspace(write_tree(directory, ["a.bin", "b.bin"]), model.build_config())
        call_tool_as_model(workspace, "group_files", folders=["Work", "Uni"])
    assert get_groups(workspace) == {"Work": {"a.bin"}, "Uni": {"b.bin"}}


def test_retries_missing_ids_invalid_directories_and_failed_batch(directory):
    names = [f"{word}_{n:03}.bin" for word in ("home", "uni", "work") for n in range(100)]
    seen, broken = set(), [True]

    def get_answer(item):
        is_first_attempt = item not in seen
        seen.add(item)
        return {"3": None, "7": "Invented"}.get(item[-5] * is_first_attempt, get_first_word(item))

    def build_reply(request):
        fails = broken and "uni_000.bin" in parse_batch_items(request).values()
        return (
            make_error_response(400, "broken")
            if fails
            else build_batch_responder(get_answer)(request)
        )

    with FakeModel(fallback=build_reply) as model:
        workspace = open_workspace(write_tree(directory, names), model.build_config())
        assert call_tool_as_model(
            workspace, "group_files", folders=["Home", "Uni", "Work"]
        ).is_success
        assert get_groups(workspace) == {"Home": set(names[:100]), "Work": set(names[200:])}
        assert set(get_keep_reasons(workspace)) == set(names[100:200])
        broken.clear()
        model.bodies.clear()
        call_tool_as_model(workspace, "group_files")
    assert get_groups(workspace)["Uni"] == set(names[100:200])
    assert "work_" not in model.received_text


def test_lower_limit_and_merge_resend_no_file(directory):
    words = ["algebra", "biology", "payroll", "travel"]
    write_tree(directory, [f"{word}_{n}.bin" for word in words for n in range(3)])
    with FakeModel(
        "\n".join(map(str.title, words)), fallback=build_batch_responder(get_first_word)
    ) as model:
        workspace = open_workspace(directory, model.build_config())
        call_tool_as_model(workspace, "group_files")
        model.bodies.clear()
        model.script = ["Uni\nPayroll\nTravel\nExtra", build_batch_responder(lambda _: "Uni")]
        call_tool_as_model(workspace, "group_files", limit=3)
        assert {f: len(n) for f, n in get_groups(workspace).items()} == {
            "Uni": 6,
            "Payroll": 3,
            "Travel": 3,
        }
        call_tool_as_model(workspace, "group_files", merge=["Payroll", "Travel"], into="Work")
    assert {f: len(names) for f, names in get_groups(workspace).items()} == {"Uni": 6, "Work": 6}
    assert len(model.requests) == 2 and ".bin" not in model.received_text


@pytest.mark.parametrize(
    ("setting", "answer"),
    [("always", None), ("ask", True), ("ask", False), ("ask", None), ("never", True)],
)
def test_excerpts_need_consent(directory, setting, answer):
    secret = "okapi " * 2000 + "password = hunter22"
    write_tree(
        directory,
        {"scan1.txt": "zebra minutes", "scan2.txt": secret, ".hidden.txt": "", "keep.txt": ""},
    )
    with FakeModel(
        fallback=build_batch_responder(lambda item: "Work" if "zebra" in item else "?")
    ) as model:
        config = 'ignore = ["keep*"]\n' + model.build_config(send_contents=setting)
        workspace = open_workspace(directory, config)
        ask = None if answer is None else lambda _: answer
        call_tool_as_model(workspace, "group_files", ask=ask, folders=["Work"])
    is_allowed = setting == "always" or (setting == "ask" and answer is True)
    assert ("zebra" in model.received_text) is is_allowed and bool(
        get_staged_paths(workspace)
    ) is is_allowed
    assert not any(word in model.received_text for word in ("okapi", "hidden", "keep.txt"))


@pytest.mark.parametrize("answer", [True, False, None])
def test_large_job_requires_confirmation(directory, monkeypatch, answer):
    monkeypatch.setattr(batches, "MAX_UNCONFIRMED_TOKENS", 1000)
    write_tree(directory, [f"work_{n}.bin" for n in range(200)])
    questions = []

    def answer_question(question):
        questions.append(question)
        return answer

    with FakeModel(fallback=build_batch_responder(get_first_word)) as model:
        workspace = open_workspace(directory, model.build_config())
        result = call_tool_as_model(
            workspace,
            "group_files",
            ask=None if answer is None else answer_question,
            folders=["Work"],
        )
    assert result.is_success is bool(answer) is bool(model.requests)
    assert "000 tokens" in (questions[0] if questions else result.text)


def test_batches_are_excluded_from_conversation(directory):
    write_tree(directory, ["work_1.bin", "uni_1.bin"])
    script = (
        make_tool_calls("group_files", folders=["Work", "Uni"]),
        build_batch_responder(get_first_word),
        "Staged.",
    )
    with FakeModel(*script) as model:
        write_config(model.build_config())
        result = run_cli(directory, "--say", "just use Work and Uni", "--json")
    assert {c["to"] for c in result.json["changes"]} >= {"Work/work_1.bin", "Uni/uni_1.bin"}
    assert "id: folder" not in json.dumps(model.requests[-1])


def test_creates_groups_inside_requested_directory(directory):
    workspace = open_workspace(write_tree(directory, [f"Old/{name}" for name in UNSORTED_FILES]))
    call_tool_successfully(workspace, "group_files", in_folder="Old")
    call_tool_successfully(workspace, "group_files", limit=1)
    assert set(get_groups(workspace)) == {"Old/Apollo"}
    call_tool_successfully(workspace, "group_files", into="Projects", limit=1)
    assert set(get_groups(workspace)) == {"Projects/Apollo"}


def test_limit_respects_merge_by_another_tool(directory):
    workspace = open_workspace(write_tree(directory, UNSORTED_FILES))
    call_tool_successfully(workspace, "group_files")
    call_tool_successfully(workspace, "move_files", in_folder="北极星项目", to="Kitchen Remodel")
    call_tool_successfully(workspace, "group_files", limit=1)
    assert {name: len(files) for name, files in get_groups(workspace).items()} == {
        "Kitchen Remodel": 6
    }


def test_matches_listed_directory_by_name_and_content(directory):
    files = generate_examples(6) | {
        "lecture 3.bin": "",
        "doc1.txt": generate_text("Uni/Biology", "new"),
    }
    workspace = open_workspace(write_tree(directory, files))
    call_tool_successfully(workspace, "group_files", folders=["Garden", "Uni"])
    assert get_groups(workspace) == {"Uni": {"lecture 3.bin", "doc1.txt"}}
