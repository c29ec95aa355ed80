"""Document numbers, embedded fields, the effect of the kind, and hostile text."""

import re
from datetime import date, datetime
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.paperwork.field_helpers import extract_from_text
from tui.content.metadata import ExtractedContent
from tui.paperwork.document import DocumentFields
from tui.paperwork.extraction.page import MAX_ROW_CHARS, MAX_ROW_COUNT, Page
from tui.paperwork.fields import extract_fields

INVOICE = "Birch Ltd\nInvoice no. A-7\nDate: 2024-03-22\nNet 100.00\nVAT 20.00\nTotal £120.00"
FRAGMENTS = [
    *"Total VAT Cash Change Date: Due From: To: Invoice # Ltd".split(),
    *"名称: 销售方 壹 拾 圆 年 月 日".split(),
    *"0 1 12 2024 0.00 1,234.50 03/04/24 Mar $ € KWD % - . , : / İ ß ² ٣ 二〇二四 十".split(),
    *(" ", "  ", "\n", "\t"),
]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Invoice number: INV-7", "INV-7"),
        ("INVOICE #1042", "1042"),
        ("Order no. 55\nRechnung Nr. 2024/017 vom 22.03.2024", "2024/017"),
        ("Facture N° F-2024-12", "F-2024-12"),
        ("Invoice no.  Date\n8928  2024-03-22", "8928"),
        ("发票代码：011001\n发票号码：24110000000012345678", "24110000000012345678"),
        ("Receipt No.:003-1220", "003-1220"),
        ("Invoice 22 March 2024", ""),
        ("Invoice total 120.00", ""),
        ("INVOICE  12 Mill Road", ""),
        ("Invoice no. 1\nInvoice no. 2", ""),
    ],
)
def test_finds_number(text, expected):
    assert extract_from_text(text).number == expected


def test_extracts_all_fields():
    assert extract_from_text(INVOICE) == ("2024-03-22", "Birch Ltd", "120.00", "GBP", "A-7")


def test_embedded_value_wins_if_page_has_it_or_has_no_other():
    assert extract_from_text(INVOICE, amount="100.00").amount == "100.00"
    assert extract_from_text(INVOICE, company="Birch Holdings").company == "Birch Holdings"
    assert extract_from_text("", date="2024-01-05", amount="9.00")[::2] == (
        "2024-01-05",
        "9.00",
        "",
    )


def test_page_wins_over_xml_of_another_document():
    fields = extract_from_text(INVOICE, amount="9.00", currency="USD", company="Oak Inc.")
    assert fields == extract_from_text(INVOICE)


def test_capture_date_is_not_an_issue_date():
    content = ExtractedContent(capture_date=datetime(2024, 3, 22), text="Total 5.00")
    assert extract_fields(content, "receipt").date == ""


@pytest.mark.parametrize("kind", ["", "paper", "manual"])
def test_other_documents_need_plain_labels(kind):
    text = "Birch Ltd\nFirst printed on 22 March 2024\nIt costs $5.00\n" + "More text\n" * 10
    assert extract_from_text(text, kind) == DocumentFields()
    labelled = extract_from_text("Date: 2024-03-22\nVendor: Birch Ltd\nTotal: 5.00", kind)
    assert labelled[:3] == ("2024-03-22", "Birch Ltd", "5.00")


def test_statement_has_date_and_issuer():
    text = "Birch Bank plc\nStatement date 31 Mar 2024\n2 Mar 2024  Oak Ltd  5.00\nBalance 95.00"
    assert extract_from_text(text, "statement")[:3] == ("2024-03-31", "Birch Bank plc", "")


def test_title_of_form_is_not_its_issuer():
    assert extract_from_text("Itemized Deductions\n4 Mill Road", "tax").company == ""


def test_long_document_is_cut_to_limits_and_keeps_both_ends():
    text = "Date: 2024-03-22\n" + "1 " * 1000 + "\n" + "Item 1.00\n" * 2000 + "Total 2,000.00"
    rows = Page(ExtractedContent(text=text)).rows
    assert len(rows) == MAX_ROW_COUNT and max(len(row.text) for row in rows) <= MAX_ROW_CHARS
    assert extract_from_text(text)[::2] == ("2024-03-22", "2000.00", "")


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=40), st.sampled_from(["invoice", "tax", ""]))
def test_any_text_gives_well_formed_fields(fragments, kind):
    fields = extract_from_text("".join(fragments), kind)
    assert not fields.date or date.fromisoformat(fields.date).isoformat() == fields.date
    assert not fields.amount or str(Decimal(fields.amount)) == fields.amount
    assert re.fullmatch("(?:[A-Z]{3})?", fields.currency) and "\n" not in fields.company
