"""`--inspect`, its CSV, and the tool `inspect_files`."""

import csv
import io
import os
import subprocess
import sys

import pytest

from tests.content.documents import build_jpeg
from tests.rules.invoices import CONTRACT_TEXT, DAMAGED_PDF, build_invoice_text
from tests.support import (
    call_tool,
    get_staged_paths,
    open_workspace,
    read_tree,
    run_cli,
    write_tree,
)
from tui.config import locations
from tui.tools.document_table import FileRecord, format_records_as_csv

FILES = {
    "a.txt": build_invoice_text(),
    "Sub/发票.txt": build_invoice_text("2021-02-13", amount="0.10", number="007"),
    "damaged.pdf": DAMAGED_PDF,
    "notes.md": "buy milk",
    ".hidden": "",
}


def format_csv_cell(column, value):
    record = FileRecord(*[""] * len(FileRecord._fields))._replace(**{column: value})
    [row] = csv.DictReader(io.StringIO(format_records_as_csv([record])[1:], newline=""))
    return row[column]


def test_json_has_documented_keys_and_dates(directory):
    write_tree(directory, FILES | {"photo.jpg": build_jpeg("2021:04:11 15:47:53")})
    files = run_cli(directory, "--inspect", "--json").json["files"]
    records = {record["path"]: record for record in files}
    assert records.keys() == FILES.keys() - {".hidden"} | {"photo.jpg"}
    assert records["a.txt"] == {
        "path": "a.txt",
        "category": "Documents",
        "kind": "invoice",
        "date": "2018-05-16",
        "company": "Acme Ltd",
        "amount": "120.00",
        "currency": "GBP",
        "number": "INV-7",
        "title": None,
        "unreadable": None,
    }
    assert (records["photo.jpg"]["date"], records["notes.md"]["date"]) == ("2021-04-11", None)
    assert records["damaged.pdf"]["unreadable"]


@pytest.mark.parametrize(
    ("glob", "expected"),
    [("*.TXT", ["a.txt", "Sub/发票.txt"]), ("sub/*", ["Sub/发票.txt"]), ("Sub", ["Sub/发票.txt"])],
)
def test_glob_selects_rows_of_table(directory, glob, expected):
    header, *rows = run_cli(write_tree(directory, FILES), "--inspect", glob).stdout.splitlines()
    assert header.split() == "File Category Kind Date Company Amount Currency Number".split()
    assert [row.split()[0] for row in rows] == expected
    assert rows[-1].index("Documents") == header.index("Category") - 2  # two wide characters


@pytest.mark.parametrize(
    "arguments", [["--by", "kind"], ["--tidy", "--csv"], ["--inspect", "--csv", "--json"]]
)
def test_misplaced_option_is_a_usage_error(directory, arguments):
    result = run_cli(directory, *arguments)
    assert result.exit_status == 2 and ("--by" in result.stderr or "--csv" in result.stderr)


def test_csv_is_utf8_with_bom_in_any_output_encoding(directory):
    command = [sys.executable, "-m", "tui", write_tree(directory, FILES), "--inspect", "Sub"]
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    assert subprocess.check_output([*command, "--csv"], env=environment).decode() == (
        "\ufeffpath,category,kind,date,company,amount,currency,number,title,unreadable\r\n"
        "Sub/发票.txt,Documents,invoice,2021-02-13,Acme Ltd,0.10,GBP,007\t,,\r\n"
    )


@pytest.mark.parametrize(
    ("column", "value", "expected"),
    [
        ("amount", "-12.50", "-12.50"),
        ("amount", "-1+A1", "'-1+A1"),
        ("path", "=SUM(A1).pdf", "'=SUM(A1).pdf"),
        ("company", " ＠SUM(A1)", "' ＠SUM(A1)"),
        ("company", "a;=A1", "a;'=A1"),
        ("title", "\t=A1\n+A2", "\\t=A1\\n+A2"),
        ("title", 'a, "b"', 'a, "b"'),
        ("number", "24442000000123456789", "24442000000123456789\t"),
        ("number", "12E5", "12E5\t"),
        ("number", "MAR-24", "MAR-24\t"),
        ("number", "1234", "1234"),
    ],
)
def test_csv_cell_is_neither_formula_nor_converted(column, value, expected):
    assert format_csv_cell(column, value) == expected


def test_total_is_exact_by_currency_and_names_omitted_files(directory):
    unnumbered = (
        build_invoice_text(amount="0.20", number="") + "Credit note on request\nCredit note  0.00\n"
    )
    credit_note = build_invoice_text(amount="20.00", number="C-1").replace("INVOICE", "CREDIT NOTE")
    files = FILES | {
        "b.txt": unnumbered,
        "b copy.txt": unnumbered,
        "a resent.txt": FILES["a.txt"] + "\n",
        "euro.txt": build_invoice_text(amount="1,234.50", currency="EUR", number="E-1"),
        "credit.txt": credit_note,
        "blank.txt": build_invoice_text(amount=""),
        "other.txt": build_invoice_text(company="Initech Inc"),
    }
    workspace = open_workspace(write_tree(directory, files))
    lines = call_tool(workspace, "inspect_files", company="acme", report="total").text.splitlines()
    assert lines[1:3] == ["  1,234.50 EUR in 1 document", "  100.30 GBP in 4 documents"]
    omitted = dict(line.strip().split(": ", 1) for line in lines[5:])
    assert omitted.keys() == {
        "damaged.pdf",
        "blank.txt",
        "b copy.txt",
        "a resent.txt",
    }
    assert omitted["b copy.txt"] == "a duplicate of b.txt, counted once"


def test_total_omits_contract_unless_selected_by_kind(directory):
    workspace = open_workspace(write_tree(directory, {"a.txt": CONTRACT_TEXT}))
    assert "not a purchase" in call_tool(workspace, "inspect_files", report="total").text
    result = call_tool(workspace, "inspect_files", kind="contract", report="total")
    assert "a.txt" in result.text and "not a purchase" not in result.text


def test_total_omits_document_without_kind(directory):
    text = "QUOTATION\nSeller: Acme Ltd\nValid until: 2024-06-30\nTotal: 99.00 GBP\n"
    workspace = open_workspace(write_tree(directory, {"a.txt": FILES["a.txt"], "b.txt": text}))
    lines = call_tool(workspace, "inspect_files", company="Acme", report="total").text.splitlines()
    assert lines[1] == "  120.00 GBP in 1 document" and "b.txt: not recognised" in lines[3]


def test_one_file_is_described_with_evidence(directory):
    workspace = open_workspace(write_tree(directory, FILES))
    lines = call_tool(workspace, "inspect_files", files=["a.txt"]).text.splitlines()
    assert lines[0] == "a.txt: invoice (Documents)"
    assert "  Amount: 120.00" in lines and lines[-1].startswith("  Evidence: ")


def test_list_sets_last_selection(directory):
    workspace = open_workspace(write_tree(directory, FILES))
    assert "damaged.pdf" in call_tool(workspace, "inspect_files", kind="invoice").text
    call_tool(workspace, "move_files", files=["@those"], to="Car")
    assert get_staged_paths(workspace) == {"a.txt": "Car/a.txt", "Sub/发票.txt": "Car/发票.txt"}


def test_export_is_private_new_and_outside_directory(directory):
    workspace = open_workspace(write_tree(directory, FILES))
    tree = read_tree(directory)
    texts = [call_tool(workspace, "inspect_files", kind="invoice", report="csv").text for _ in "ab"]
    exports = list((locations.get_data_directory() / "exports").iterdir())
    assert len(exports) == 2 and read_tree(directory) == tree
    for export in exports:
        assert export.stat().st_mode & 0o777 == 0o600 and export.name in "".join(texts)
        assert export.read_bytes().count(b"\r\n") == 3
    assert not call_tool(workspace, "inspect_files", report="csv", path="a.csv").is_success


def test_total_by_company_does_not_list_a_contract_without_company(directory):
    files = {"a.txt": FILES["a.txt"], "b.txt": CONTRACT_TEXT, "c.pdf": DAMAGED_PDF}
    workspace = open_workspace(write_tree(directory, files))
    text = call_tool(workspace, "inspect_files", company="Acme", report="total").text
    assert "c.pdf" in text and "b.txt" not in text
