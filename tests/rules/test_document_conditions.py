"""The conditions `kind`, `kind_or_name` and `company`, issue dates, and the sort by kind."""

import os
from datetime import date, timedelta

import pytest

from tests.cli.test_watch import start_watch
from tests.content.documents import build_jpeg
from tests.fake_model import make_tool_calls
from tests.rules.invoices import CONTRACT_TEXT, DAMAGED_PDF, build_invoice_text
from tests.support import (
    call_tool,
    get_staged_paths,
    open_workspace,
    run_cli,
    write_config,
    write_tree,
)
from tui.cli import new_files
from tui.content.reader import FileReader
from tui.tools.results import WITHHELD_RESULT

FILES = {
    "a.txt": build_invoice_text(),
    "b.txt": build_invoice_text("2021-02-13", "Café Müller GmbH", "9.50", "EUR", "B-2"),
    "undated.txt": build_invoice_text(date=""),
    "lease.txt": CONTRACT_TEXT,
    "MyInvoices.zip": "",
    "damaged.pdf": DAMAGED_PDF,
}
LAB_REPORT_CONFIG = '[kinds.lab-report]\nkeywords = ["titration log"]\n'


@pytest.fixture
def workspace(directory):
    return open_workspace(write_tree(directory, FILES))


def get_change_reasons(workspace):
    return {e.path: change.reason.text for e, change in workspace.staging.plan.changes.items()}


def get_keep_reasons(workspace):
    return {
        e.path: str(reason) for e, reason in workspace.staging.plan.iter_kept_and_blocked_entries()
    }


def run_tidy(directory, *arguments):
    output = run_cli(directory, "--tidy", "--json", *arguments).json
    return {row["from"]: row["to"] for row in output["changes"] if row["from"]}, output


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({"kind": "Invoices"}, "a.txt b.txt undated.txt"),
        ({"kind": "合同"}, "lease.txt"),
        ({"kind": "contract,receipt"}, "lease.txt"),
        ({"kind_or_name": "发票"}, "MyInvoices.zip a.txt b.txt undated.txt"),
        ({"company": "cafe muller"}, "b.txt"),
        ({"company": "cme"}, ""),
        ({"kind": "invoice", "since": "2018-05-16", "before": "2021-02-13"}, "a.txt"),
        ({"kind": "invoice", "older_than": "1 year"}, "a.txt b.txt"),
        ({"kind": "invoice", "older_than": "99999 years"}, ""),
        ({"kind": "invoice", "newer_than": "1 year"}, ""),
        ({"kind": "invoice", "except_since": "2020-01-01"}, "a.txt"),
        ({"except_kind": "invoice", "newer_than": "1d"}, "MyInvoices.zip lease.txt"),
    ],
)
def test_selects_matches_and_reports_unreadable_file(workspace, filters, expected):
    call_tool(workspace, "move_files", to="Out", **filters)
    assert sorted(get_staged_paths(workspace)) == expected.split()
    assert "damaged.pdf" in get_keep_reasons(workspace)


def test_age_is_measured_from_issue_date(directory):
    write_tree(directory, {"a.txt": build_invoice_text(str(date.today() - timedelta(3)))})
    os.utime(directory / "a.txt", (10**9, 10**9))
    workspace = open_workspace(directory)
    call_tool(workspace, "rename_files", template="{amount} {currency}", newer_than="1 week")
    assert get_staged_paths(workspace) == {"a.txt": "120.00 GBP.txt"}


def test_rows_give_evidence_and_date(workspace):
    call_tool(workspace, "move_files", kind_or_name="invoice", to="Taxes/{year}")
    assert get_staged_paths(workspace) == {"a.txt": "Taxes/2018/a.txt", "b.txt": "Taxes/2021/b.txt"}
    reason = get_change_reasons(workspace)["a.txt"]
    assert "; invoice: " in reason and reason.endswith("; issue date 2018-05-16")
    assert "issue date" in get_keep_reasons(workspace)["undated.txt"]
    call_tool(workspace, "move_files", kind_or_name="invoice", to="Bills")
    assert get_change_reasons(workspace)["MyInvoices.zip"].endswith('name has the word "invoice"')


def test_rows_distinguish_capture_and_modification_dates(directory):
    write_tree(directory, {"a.jpg": build_jpeg("2021:04:11 15:47:53"), "b.txt": "b"})
    call_tool(workspace := open_workspace(directory), "sort_files", by="year")
    reasons = get_change_reasons(workspace)
    assert reasons["a.jpg"] == "by year; capture date"
    assert reasons["b.txt"] == "by year; modification date"


def test_reply_names_unreadable_file_that_an_earlier_call_moves(workspace):
    call_tool(workspace, "sort_files")
    assert "damaged.pdf" in call_tool(workspace, "move_files", kind="invoice", to="Out").text


@pytest.mark.parametrize("filters", [{"kind_or_name": "invoice"}, {"except_kind": "contract"}])
def test_unreadable_file_is_never_trashed(directory, filters):
    write_tree(directory, {"a.txt": FILES["a.txt"], "invoice.pdf": DAMAGED_PDF})
    call_tool(workspace := open_workspace(directory), "delete_files", **filters)
    assert get_staged_paths(workspace) == {"a.txt": "trash"}
    assert "invoice.pdf" in get_keep_reasons(workspace)


def test_invoice_without_company_is_not_trashed_by_exception(directory):
    write_tree(
        directory,
        {
            "a.txt": FILES["a.txt"],
            "b.txt": "INVOICE\nInvoice number: 5\nInvoice date: 2020-01-20\nAmount due: 5.00",
        },
    )
    workspace = open_workspace(directory)
    call_tool(workspace, "delete_files", kind="invoice", except_company="Initech")
    assert get_staged_paths(workspace) == {"a.txt": "trash"}


def test_unknown_kind_is_an_error_with_nearest_spelling(directory):
    write_config(f'{LAB_REPORT_CONFIG}[rules.a]\nkind = "lab reprot"\nto = "A"')
    result = run_cli(write_tree(directory, ["a.txt"]), "--tidy")
    assert result.exit_status == 2 and "Did you mean lab-report?" in result.stderr


def test_rule_with_period_keeps_undated_document(directory):
    write_config('[rules.a]\nkind = "invoice"\nsince = "2020-01-01"\nto = "New/{kind}"')
    moves, output = run_tidy(write_tree(directory, FILES))
    assert (moves["a.txt"], moves["b.txt"]) == ("Documents/a.txt", "New/invoice/b.txt")
    assert [row["path"] for row in output["kept"]] == ["undated.txt"]


def test_saved_rule_applies_to_watched_files(workspace, directory, monkeypatch):
    monkeypatch.setattr(new_files, "DEBOUNCE_SECONDS", 0)
    call_tool(workspace, "move_files", kind_or_name="invoice", to="Taxes/{year}", rename="{number}")
    toml = call_tool(workspace, "save_rule").text.partition("\n\n")[2]
    poll_watch = start_watch(directory, toml)
    write_tree(directory, {"new.txt": build_invoice_text("2019-01-20", number="N-1")})
    assert "Taxes/2019/N-1.txt" in poll_watch()


def test_sort_by_kind_follows_rules_and_is_idempotent(directory):
    write_config(f'{LAB_REPORT_CONFIG}[rules.a]\ncompany = "Müller"\nto = "Coffee"')
    write_tree(directory, FILES | {"发票/": "", "c.txt": "Titration log\nSample 4"})
    moves, output = run_tidy(directory, "--by", "kind", "--yes")
    assert moves == {
        "a.txt": "发票/a.txt",
        "undated.txt": "发票/undated.txt",
        "b.txt": "Coffee/b.txt",
        "lease.txt": "合同/lease.txt",
        "c.txt": "lab-report/c.txt",
        "MyInvoices.zip": "压缩包/MyInvoices.zip",
        "damaged.pdf": "文档/damaged.pdf",
    }
    assert "damaged" in next(r["reason"] for r in output["changes"] if r["from"] == "damaged.pdf")
    assert run_tidy(directory, "--by", "kind")[0] == {}


def test_sort_by_kind_keeps_file_group_together(directory):
    page = "<p>" + build_invoice_text().replace("\n", "</p><p>")
    write_tree(directory, {"a.html": page, "a_files/style.css": "p {}"})
    expected = {"a.html": "Invoices/a.html", "a_files": "Invoices/a_files"}
    assert run_tidy(directory, "--by", "kind")[0] == expected


def test_config_sets_default_sort(directory):
    write_config('[tidy]\nby = "kind"')
    write_tree(directory, {"a.txt": FILES["a.txt"]})
    assert run_tidy(directory)[0] == {"a.txt": "Invoices/a.txt"}
    assert run_tidy(directory, "--by", "type")[0] == {"a.txt": "Documents/a.txt"}
    for request, expected in (("tidy this", "Invoices/a.txt"), ("sort by type", "Documents/a.txt")):
        assert run_cli(directory, "--say", request, "--json").json["changes"][-1]["to"] == expected


@pytest.mark.parametrize(
    ("names", "is_offered"),
    [
        (["scan0001.pdf", "document(3).pdf", "Scan 4.jpg"], True),
        (["scan0001.pdf", "Lease.pdf", "Thesis.docx", "IMG_1.jpg", "IMG_2.jpg"], False),
    ],
)
def test_sort_by_type_offers_kinds_without_reading(directory, monkeypatch, names, is_offered):
    monkeypatch.delattr(FileReader, "stream_contents")
    write_tree(directory, names)
    assert ("--by kind" in run_cli(directory, "--tidy").stdout) is is_offered
    assert ("sort by kind" in run_cli(directory, "--say", "tidy this").stdout) is is_offered


async def test_model_learns_no_kind_without_consent(chat):
    session = chat({"a.txt": FILES["a.txt"]}, send_contents="never")
    await session.run_turn("do it", make_tool_calls("sort_files", by="kind"))
    await session.run_turn("go on", make_tool_calls("list_files", planned=True))
    assert get_staged_paths(session.workspace) == {"a.txt": "Invoices/a.txt"}
    assert session.results[0] == WITHHELD_RESULT
    assert "Invoices" not in session.model.received_text
