"""The issue date."""

import pytest

from tests.paperwork.field_helpers import extract_from_layout, extract_from_text


@pytest.mark.parametrize(
    "text",
    [
        "Invoice date: 22nd March 2024",
        "Invoice date: Friday, March 22, 2024",
        "Date: 22-Mar-24",
        "Date: 22MAR2024",
        "Date: Mar 22 '24",
        "Fri Mar 22 14:05:10 2024",
        "Date: 2024-03-22T10:15:00",
        "Date: 20240322",
        "Date:22/03/202414:05",
        "时间：2024-03-2218:32",
        "Date: 22/O3/2O24",
        "22/03/24 14:05",
        "3/22/24 2:05 PM",
        "Rechnungsdatum 22. März 2024",
        "Fecha: 22 de marzo de 2024",
        "Data de emissão 22 de março de 2024",
        "Factuurdatum 22 mrt. 2024",
        "Data wystawienia: 22 marca 2024 r.",
        "Tarikh: 22 Mac 2024",
        "Päivämäärä 22.3.2024",
        "Kvitto\n24-03-22 14:05",
        "开票日期：2024年03月22日",
        "开票日期： 2024 年 3 月 22 日",
        "二〇二四年三月二十二日",
        "中華民國113年3月22日",
        "113年03-04月\n113/03/22 14:05",
        "発行日 令和6年3月22日",
    ],
)
def test_reads_notation(text):
    assert extract_from_text(text).date == "2024-03-22"


@pytest.mark.parametrize(
    "text",
    [
        "Due date: 21 April 2024\nDate: 22 March 2024",
        "Order date 2024-03-01  Invoice date 2024-03-22  Ship date 2024-03-20",
        "Period 2024-02-01 to 2024-02-29\n2024-03-22",
        "Lieferdatum 20.03.2024\nKöln, den 22.03.2024\nZahlbar bis 21.04.2024",
        "Rechnung Nr. 12 vom 22.03.2024\nIhre Bestellung vom 01.03.2024",
        "Rechnungs-/Lieferdatum: 22.03.2024\nFällig: 21.04.2024",
        "Facture n° F-12 du 22/03/2024\nDate d'échéance : 21/04/2024",
        "Fattura n. 12 del 22/03/2024\nDDT n. 7 del 20/03/2024",
        "Data sprzedaży: 20.03.2024\nData wystawienia: 22.03.2024",
        "Date  Due date\n2024-03-22  2024-04-21",
        "Invoice #\nIssued\nDue\nA-12\n22/03/2024\n21/04/2024",
        "Date: 2024-03-22\nDate  Item\n2024-03-01  Room\n2024-03-02  Room",
        "Date: 2024-03-22\nOriginal invoice date: 2024-01-05",
        "ORD #50 -REG #19- 22/03/2024 10:27\nReturn by 21/04/2024",
        "Due date Invoice date\n2024-04-21 2024-03-22",
        "Served by Ann 22/03/2024 10:27",
        "No returns after thirty days\n22/03/2024",
        "Date: 22 March 2024\nYour order no. 55 dated 1 March 2024",
        "Date: 22 March 2024\nPrint date: 25 March 2024",
        "Invoice date / due date: 2024-03-22 / 2024-04-21",
        "入住日期：2024-03-20\n离店日期：2024-03-21\n日期：2024-03-22",
    ],
)
def test_tells_issue_date_from_other_dates(text):
    assert extract_from_text(text).date == "2024-03-22"


@pytest.mark.parametrize(
    "text",
    [
        "Due date: 2024-04-21",
        "Delivery date: 2024-03-20",
        "Billing period 1 Feb - 29 Feb 2024",
        "Invoice date: 2024-03-22\nInvoice date: 2024-05-01",
        "Date: 31/02/2024",
        "Version 1.2.10\nTel 01.23.45.67.89",
    ],
)
def test_leaves_date_empty(text):
    assert extract_from_text(text).date == ""


@pytest.mark.parametrize(
    ("context", "expected"),
    [
        ("", ""),
        ("Total $5.00", ""),
        ("Toronto, ON M5V 2T6", ""),
        ("Austin, TX 78701\nLeeds LS1 5AB", ""),
        ("Austin, TX 78701", "2024-03-04"),
        ("Sales tax $1.00", "2024-03-04"),
        ("Total £5.00", "2024-04-03"),
        ("Montant TVA", "2024-04-03"),
        ("ABN 11 222 333 444\nTotal $5.00", "2024-04-03"),
        ("Due 04/18/2024\nTotal €5.00", "2024-03-04"),
        ("Due 18/04/2024", "2024-04-03"),
        ("Net 30\nDue 04/03/2024", "2024-03-04"),
        ("Shipped 3 April 2024", "2024-04-03"),
        ("Dates are MM/DD/YYYY", "2024-03-04"),
    ],
)
def test_settles_day_and_month_order(context, expected):
    assert extract_from_text(f"Date: 03/04/2024\n{context}").date == expected


def test_receipt_is_dated_by_its_payment():
    text = "Payment date 30 Jul 2024\nFor invoice A-7 (issued 1 Jul 2024)"
    assert extract_from_text(text, "receipt").date == "2024-07-30"


def test_reads_date_under_its_heading():
    fields = extract_from_layout(
        *[("Vervaldatum", 100, 200), ("Factuurdatum", 400, 200)],
        *[("21 juli 2024", 100, 220), ("7 juli 2024", 400, 220)],
    )
    assert fields.date == "2024-07-07"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *(
            (f"Date: 9 {month} 2024", "2024-12-09")
            for month in ("December", "Dec", "Dezember", "décembre", "desember", "de dezembro de")
        ),
        ("Fecha: 9 deseptiembre de 2024", "2024-09-09"),
        ("0ct 9, 2024 1:15 PM", "2024-10-09"),
        ("Date: 9 N0V 2024", "2024-11-09"),
        ("开票日期:2024 03 22", "2024-03-22"),
        ("Bill date 03/04/2024\nTotal $5.00\nMake checks payable to Birch", "2024-03-04"),
        ("Ordered 2 May 2024\nPaid by card 1234. Your plan renews on 2 June 2024", "2024-05-02"),
        ("Bestellt: 02.05.2024\nBezahlt. Der Tarif verlängert sich am 02.06.2024", "2024-05-02"),
    ],
)
def test_receipt_date_survives_misleading_characters_and_context(text, expected):
    assert extract_from_text(text, "receipt").date == expected
