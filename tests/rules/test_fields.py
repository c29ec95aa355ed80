"""The field and condition tables, as rules, tool calls and the system prompt use them."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.fake_model import FakeModel, make_tool_calls
from tests.support import get_staged_paths, open_workspace, run_cli, write_config, write_tree
from tests.tools.semantic.corpus import call_tool_as_model, call_tool_successfully, get_keep_reasons
from tui.rules.fields import FIELDS, find_field, uses_content_field

INVOICE = "Invoice number: INV-7\nInvoice date: 2021-05-16\nVendor: Acme Ltd\nTotal: 293.52\n"
MARCH_2024 = 1_709_640_000


def write_dated_files(directory, files):
    write_tree(directory, files)
    for path in files:
        os.utime(directory / path, (MARCH_2024, MARCH_2024))
    return directory


def get_moves(plan):
    return {row["from"]: row["to"] for row in plan["changes"] if row["action"] == "move"}


def run_extended_cli(*arguments):
    command = [sys.executable, "-m", "tests.rules.extended_tables", *arguments, "--json"]
    process = subprocess.run(
        command, cwd=Path(__file__).parents[2], capture_output=True, check=True
    )
    return json.loads(process.stdout)


def test_new_declarations_work_in_rule(directory):
    write_config('[rules.a]\nzero_bytes = true\nto = "Empty"\n[rules.b]\nto = "{words} words"\n')
    plan = run_extended_cli(write_tree(directory, {"a.txt": "", "b.txt": "one two"}), "--tidy")
    assert get_moves(plan) == {"a.txt": "Empty/a.txt", "b.txt": "2 words/b.txt"}


def test_new_declarations_work_in_tool_calls_and_prompt(directory):
    write_tree(directory, {"a.txt": "", "b.txt": "one two", "c.md": "one two three"})
    script = [
        make_tool_calls("move_files", to="Empty", zero_bytes=True),
        make_tool_calls(
            "rename_files", template="{words}", extension="txt", except_zero_bytes=True
        ),
        make_tool_calls("name_files", template="{words}", extension="md"),
    ]
    with FakeModel(*script, fallback="Staged.") as model:
        write_config(model.build_config())
        plan = run_extended_cli(
            directory, "--say", "move zero-byte files to Empty, rename the rest"
        )
    assert get_moves(plan) == {"a.txt": "Empty/a.txt", "b.txt": "2.txt", "c.md": "3.md"}
    prompt = model.requests[0]["messages"][0]["content"]
    assert ", zero_bytes, in_folder" in prompt and " {words}." in prompt
    # The new field derives from contents, so its values are withheld without consent.
    assert "2.txt" not in model.received_text and "3.md" not in model.received_text


def test_each_spelling_resolves_to_its_own_field():
    for field in FIELDS:
        for spelling in filter(None, [field.name, *field.aliases.split(",")]):
            assert find_field(spelling) is field


@pytest.mark.parametrize(
    "text", ["a/{title}", "{金额}", "{date} {Vendor}", '{"to": "{amount:03}"}']
)
def test_detects_content_field(text):
    assert uses_content_field(text)


@pytest.mark.parametrize("text", ["amount", "{date} {stem}", "{}", "{colour}"])
def test_ignores_text_without_content_field(text):
    assert not uses_content_field(text)


def test_document_field_makes_both_templates_use_issue_date(directory):
    write_config('[rules.a]\nto = "Taxes/{year}"\nrename = "{date} {company} {number} {amount}"\n')
    write_dated_files(directory, {"scan.txt": INVOICE})
    assert get_moves(run_cli(directory, "--tidy", "--yes", "--json").json) == {
        "scan.txt": "Taxes/2021/2021-05-16 Acme Ltd INV-7 293.52.txt"
    }


@pytest.mark.parametrize("tool", ["rename_files", "name_files"])
@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ("{日期}_{公司}_{金额}", "2021-05-16_Acme Ltd_293.52"),
        ("{year}{month}{day} {Vendor} {stem}", "20210516 Acme Ltd scan"),
        ("{invoice date}", "2021-05-16"),
        ("{company} {counter}", "Acme Ltd 1"),
    ],
)
def test_tools_share_one_idempotent_template_language(directory, tool, template, expected):
    workspace = open_workspace(write_dated_files(directory, {"scan.txt": INVOICE}))
    for _ in range(2):
        call_tool_successfully(workspace, tool, template=template, extension="txt")
        assert get_staged_paths(workspace) == {"scan.txt": f"{expected}.txt"}


def test_template_without_document_field_uses_modification_date(directory):
    workspace = open_workspace(write_dated_files(directory, {"a.md": f"# Bill\n{INVOICE}"}))
    call_tool_successfully(workspace, "rename_files", template="{date} {title}", extension="md")
    assert get_staged_paths(workspace) == {"a.md": "2024-03-05 Bill.md"}


def test_regex_group_overrides_document_field(directory):
    workspace = open_workspace(write_dated_files(directory, {"42.txt": INVOICE}))
    call_tool_successfully(workspace, "move_files", to="{year}/{number}", regex=r"(?P<number>\d+)")
    assert get_staged_paths(workspace) == {"42.txt": "2024/42/42.txt"}


def test_file_without_value_or_with_secret_stays_with_reason(directory):
    files = {
        "undated.txt": "Vendor: Acme Ltd\n",
        "anonymous.txt": "Date: 2021-05-16\n",
        "login.txt": f"{INVOICE}password: hunter22\n",
        "passwords.txt": INVOICE,
    }
    workspace = open_workspace(write_tree(directory, files))
    call_tool_successfully(workspace, "move_files", to="{year}/{company}", extension="txt")
    reasons = get_keep_reasons(workspace)
    assert get_staged_paths(workspace) == {}
    assert reasons["undated.txt"] == "has no issue date"
    assert reasons["anonymous.txt"] == "has no company"
    assert all("may hold a secret" in reasons[name] for name in ("login.txt", "passwords.txt"))


def test_document_field_is_withheld_from_model_without_consent(directory):
    with FakeModel() as model:
        workspace = open_workspace(write_tree(directory, {"a.txt": INVOICE}), model.build_config())
        result = call_tool_as_model(
            workspace, "rename_files", template="{company}", extension="txt"
        )
    assert get_staged_paths(workspace) == {"a.txt": "Acme Ltd.txt"}
    assert "Acme" not in result.model_text


@pytest.mark.parametrize(
    ("date", "expected"), [("2021-05-16", "2021 rent.txt"), ("1999-01-02", None)]
)
def test_model_supplies_verified_date_and_undeclared_field(directory, date, expected):
    with FakeModel(fallback=f"1: {date} | rent") as model:
        config = model.build_config(send_contents="always")
        workspace = open_workspace(
            write_tree(directory, {"a.txt": "Loyer 2021, le 16 mai"}), config
        )
        call_tool_as_model(workspace, "name_files", template="{year} {main topic}")
    assert get_staged_paths(workspace).get("a.txt") == expected
