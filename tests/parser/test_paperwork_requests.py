"""Requests about document kinds, fields, totals and search."""

from datetime import date

import pytest

from tests.benchmarks.scoring import create_paperwork_files
from tests.parser.conftest import ChatDriver
from tests.support import apply_plan, open_workspace, write_tree
from tui.job import Job
from tui.parser.parser import Parser
from tui.parser.result import ParseError
from tui.tools.context import ConversationState, ToolContext

CONFIG = '[kinds.lab-report]\nkeywords = ["lab report", "实验报告"]\n'
INVOICES = {"kind_or_name": ["invoice"]}
RECEIPTS = {"kind_or_name": ["receipt"]}
PURCHASES = {"kind_or_name": ["invoice", "receipt"]}
YEAR_2018 = {"since": ["2018-01-01"], "before": ["2019-01-01"]}
ACME = {"company": ["Acme"]}
SCAN_EXTENSIONS = "pdf jpg jpeg png tif tiff heic webp".split()


def build_move_call(filters, destination="A"):
    return ("move_files", {"to": destination, **filters})


def build_inspect_call(report, filters):
    return ("inspect_files", {"report": report, "subfolders": True, **filters})


@pytest.fixture
def chat(directory):
    create_paperwork_files(directory)
    write_tree(directory, ["Invoices/", "发票/"])
    return ChatDriver(open_workspace(directory, CONFIG))


@pytest.fixture
def parse_calls(chat, monkeypatch):
    """Return a function that parses messages and returns the last one's calls, reading no file."""
    monkeypatch.setattr(
        type(chat.workspace.staging.reader),
        "stream_contents",
        lambda *_, **__: pytest.fail("the parser read contents"),
    )
    parser, workspace = Parser(), chat.workspace
    context = ToolContext(workspace.staging, workspace.config, ConversationState(), Job())
    return lambda messages: [
        parser.parse_message(message, context, date(2025, 6, 1)).calls
        for message in messages.split(" | ")
    ][-1]


@pytest.mark.parametrize(
    ("message", "expected_call"),
    [
        ("put my invoices and receipts into T by year", build_move_call(PURCHASES, "T/{year}")),
        ("把发票和收据按年份放到 税务", build_move_call(PURCHASES, "税务/{year}")),
        ("move invoices to Invoices", build_move_call(INVOICES, "Invoices")),
        ("move Invoices to A", ("move_file", {"source": "Invoices", "destination": "A"})),
        (
            "move the PDFs in Invoices to A",
            build_move_call({"in_folder": ["Invoices"], "extension": ["pdf"]}),
        ),
        (
            "move PDF invoices and receipts to A",
            build_move_call({"extension": ["pdf"], **PURCHASES}),
        ),
        ("move scanned receipts to A", build_move_call({"extension": SCAN_EXTENSIONS, **RECEIPTS})),
        ("move lab reports to A", build_move_call({"kind_or_name": ["lab-report"]})),
        ("把实验报告放到 A", build_move_call({"kind_or_name": ["lab-report"]})),
        ("sort invoices into A by company", build_move_call(INVOICES, "A/{company}")),
        ("sort by kind", ("sort_files", {"by": "kind"})),
        ("按文档类型整理", ("sort_files", {"by": "kind"})),
        ("sort by file type", ("sort_files", {"by": "type"})),
        ("list the invoices from 2018", build_inspect_call("list", INVOICES | YEAR_2018)),
        ("invoices from Acme", build_inspect_call("list", INVOICES | ACME)),
        ("Acme的发票", build_inspect_call("list", INVOICES | ACME)),
        ("how much did I spend at Acme?", build_inspect_call("total", ACME)),
        ("how much did I spend in 2018?", build_inspect_call("total", YEAR_2018)),
        ("我在中国移动花了多少钱", build_inspect_call("total", {"company": ["中国移动"]})),
        ("total of the receipts from 2018", build_inspect_call("total", RECEIPTS | YEAR_2018)),
        ("算一下2018年发票的总金额", build_inspect_call("total", INVOICES | YEAR_2018)),
        ("make a spreadsheet of the invoices", build_inspect_call("csv", INVOICES)),
        ("export my invoices and receipts to CSV", build_inspect_call("csv", PURCHASES)),
        ("please export invoices, receipts as a table", build_inspect_call("csv", PURCHASES)),
        ("what is scan1.txt?", ("inspect_files", {"report": "list", "files": ["scan1.txt"]})),
        ("find the receipt for the umbrella", ("search_files", {"query": "receipt umbrella"})),
        ("找一下五金店的收据", ("search_files", {"query": "五金店 收据"})),
        ("搜索 保修", ("search_files", {"query": "保修"})),
        ("where is my insurance policy?", ("search_history", {"name": "insurance policy"})),
        ("where are my CVs?", ("search_history", {"name": "cv"})),
        ("search my notes for invoice", ("notes", {"action": "search", "text": "invoice"})),
        ("add up 3 and 4", ("calculate", {"expression": "3 + 4"})),
        ("12*8一共多少钱", ("calculate", {"expression": "12*8"})),
        ("delete receipts not from Acme", ("delete_files", {**RECEIPTS, "unless": [ACME]})),
        ("delete receipts except from Acme", ("delete_files", {**RECEIPTS, "unless": [ACME]})),
        ("delete the bills", ("delete_files", {"name_contains": ["bill"]})),
        ("find the bills and delete them", ("delete_files", {"name_contains": ["bill"]})),
        (
            "keep the invoices | delete the text files",
            ("delete_files", {"extension": ["txt"], "unless": [INVOICES]}),
        ),
        (
            "list the invoices | delete the ones from 2018",
            ("delete_files", {"subfolders": True, **INVOICES, **YEAR_2018}),
        ),
        (
            "search for warranty | delete the PDF ones",
            ("delete_files", {"files": ["@those"], "extension": ["pdf"]}),
        ),
    ],
)
def test_request_produces_expected_call(parse_calls, message, expected_call):
    assert parse_calls(message) == [expected_call]


def test_later_request_excludes_documents_of_earlier_request(parse_calls):
    assert parse_calls("receipts to A, text files to B") == [
        build_move_call(RECEIPTS),
        build_move_call({"extension": ["txt"], "unless": [RECEIPTS]}, "B"),
    ]


@pytest.mark.parametrize(
    ("message", "error_key"),
    [
        ("delete the papers", "trash_by_kind"),
        ("delete the receipt", "trash_by_kind"),
        ("find the tickets and delete them", "trash_by_kind"),
        ("把单据都删了", "trash_by_kind"),
        ("delete the unpaid receipts", "unknown"),
        ("delete the text files except Acme receipts", "unknown"),
        ("move the leases to A", "unknown"),
        ("move the two receipts to A", "needs_contents"),
        ("delete the receipts I downloaded last week", "kind_timestamp"),
        ("export budget.xlsx as CSV", "cannot"),
        ("add them up", "which"),
    ],
)
def test_refuses_request_that_could_select_too_much(parse_calls, message, error_key):
    with pytest.raises(ParseError) as error_info:
        parse_calls(message)
    assert error_info.value.key == error_key


def test_exception_with_a_missing_directory_stages_nothing(chat):
    chat.send_messages("delete the text files not in Acme")
    assert not chat.staged_paths


def test_exception_finds_a_nested_directory_by_name(directory):
    write_tree(directory, ["a.pdf", "Work/b.pdf", "Work/Keep/c.pdf"])
    chat = ChatDriver(open_workspace(directory))
    chat.send_messages("delete the PDFs in all subfolders except in Keep")
    assert set(chat.staged_paths) == {"a.pdf", "Work/b.pdf"}


def test_synonym_also_selects_by_filename(chat):
    chat.send_messages("move the bills to A")
    assert set(chat.staged_paths) == {"gas bill.txt", "scan1.txt", "scan3.txt", "document(3).txt"}


@pytest.mark.parametrize("is_applied", [False, True])
@pytest.mark.parametrize(
    ("move_message", "rename_message"),
    [
        ("move the invoices from 2018 to A", "rename them to date, company and amount"),
        ("把2018年的发票放到 A", "把它们改名为 日期 公司 金额"),
    ],
)
def test_renames_moved_documents(chat, directory, move_message, rename_message, is_applied):
    chat.send_messages(move_message)
    if is_applied:
        apply_plan(chat.workspace)
    chat.send_messages(rename_message)
    apply_plan(chat.workspace)
    assert [path.name for path in (directory / "A").iterdir()] == ["2018-05-16 Acme Ltd 120.00.txt"]
    assert "120.00" in chat.send_messages("add them up").reply
