"""The issuer."""

import pytest

from tests.paperwork.field_helpers import extract_from_layout, extract_from_text

BODY = "Item 1.00\n" * 14


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("TAX INVOICE\nBirch Plumbing\n4 Mill Road", "Birch Plumbing"),
        ("*** Welcome to Birch Cafe ***\n4 Mill Road", "Birch Cafe"),
        ("BIRCH MART SDN BHD (123456-X)\nJalan Satu", "BIRCH MART SDN BHD"),
        ("Birke GmbH · Hauptstraße 1 · 50667 Köln\nEiche AG\nWaldweg 2", "Birke GmbH"),
        (
            "Bill to:\nGlobex Ltd\n1 High Street\n\n\n\nBirch Plumbing\n4 Mill Road",
            "Birch Plumbing",
        ),
        ("Bill to  From\nGlobex Ltd  Birch Plumbing", "Birch Plumbing"),
        ("Nabywca:  Sprzedawca:\nDąb S.A.  Brzoza Sp. z o.o.", "Brzoza Sp. z o.o."),
        ("Seller\nNumber: 5501\nName: Birch Ltd\nBuyer\nName: Globex Ltd", "Birch Ltd"),
        ("Marketplace Order\nSold by Birch Books", "Birch Books"),
        ("Your receipt from Birch Software\nTotal 5.00", "Birch Software"),
        ("From: Birch Books <orders@birch.example>\nTo: ann@mail.example", "Birch Books"),
        ("Birch Cabs\nFrom: Central Station\nTo: Airport\nFare 20.00", "Birch Cabs"),
        ("Birch Plumbing\n4 Mill Road\nGlobex Holdings Ltd\n1 High Street", "Birch Plumbing"),
        (f"Globex B.V.\nt.a.v. Ann Lee\n{BODY}Studio Berk · Kade 9 · KvK 1234", "Studio Berk"),
        (
            f"Mrs Ann Lee\n14 Larch Close\n{BODY}Birch Energy Ltd, registered in Wales",
            "Birch Energy Ltd",
        ),
        (
            f"Invoice\nTo: Globex Ltd\n{BODY}For Birch Traders\nAuthorised Signatory",
            "Birch Traders",
        ),
        (f"Invoice\nBill to: Globex Ltd\n{BODY}Bank: Oak Bank plc", ""),
        (f"Invoice\nBill to: Globex Ltd\n{BODY}Oak Bank plc\nIBAN GB00 1234", ""),
        ("Invoice\nCustomer: Globex Ltd\nTotal inc GST\n5.00", ""),
        ("CARTE BANCAIRE\nGarage 0livier\n21200 Beaune", "Garage Olivier"),
        ("12 Mill Road\nKent\nTotal 5.00", ""),
        (
            "Receipt\nDate paid  May 6, 2024\nBirch Orbit  Bill to\n4 Mill St  Oak Inc.",
            "Birch Orbit",
        ),
        ("欢迎光临\n青山生鲜超市\n单号：123", "青山生鲜超市"),
        ("購買明細\n買方：甲方有限公司\n賣方：青山文具有限公司", "青山文具有限公司"),
        ("名称：甲方有限公司\n纳税人识别号：91\n名 称：青山有限公司", "青山有限公司"),
        ("销售方\n名称：青山有限公司\n价税合计\n购买方\n名称：甲方有限公司", "青山有限公司"),
        ("电子发票\n购买方\n名称：甲方有限公司\n纳税人识别号：91", ""),
        ("收据\n今收到 甲方有限公司\n收款单位（盖章）：青山物业", "青山物业"),
    ],
)
def test_finds_issuer(text, expected):
    assert extract_from_text(text).company == expected


def test_chinese_invoice_has_seller_in_right_column():
    fields = extract_from_layout(
        *[("名称：青山有限公司", 560, 150), ("名称：甲方有限公司", 80, 150)],
        *[("销", 520, 150), ("购", 40, 150), ("价税合计", 80, 400)],
    )
    assert fields.company == "青山有限公司"


def test_large_name_outranks_earlier_small_text():
    fields = extract_from_layout(
        *[("Fresh Every Day", 600, 40), ("Birchwood", 80, 70, 40), ("4 Mill Road", 80, 115)],
        ("Total 5.00", 600, 400),
    )
    assert fields.company == "Birchwood"


def test_reads_block_under_centered_heading():
    fields = extract_from_layout(
        *[("PREFEITURA DE VILA NOVA", 90, 100), ("PRESTADOR DE SERVIÇOS", 400, 200)],
        ("Razão Social: Bétula Informática", 90, 225),
    )
    assert fields.company == "Bétula Informática"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Frau\nUte Berg  Birke GmbH\nWaldweg 2  Hauptstraße 1", "Birke GmbH"),
        ("Rechnung\nSehr geehrte Damen und Herren", ""),
        ("Ann Lee Editing\nAccounts Payable\nGlobex Ltd", "Ann Lee Editing"),
        ("INVOICE\nDescription Quantity Unit price\nGarden design\nTotal 30.00", ""),
        ("Rechnung\nLeistung Anzahl Einzelpreis\nBeratung", ""),
        ("INVOICE\nGarden design  30.00\nTotal  30.00", ""),
        ("INVOICE\nBill to: Globex Ltd\nWeb design services 30.00\nWebsite hosting", ""),
        ("电费账单\n合计 80.00\n青禾电力有限公司 祝您生活愉快", "青禾电力有限公司"),
        (f"BIRCH\nwww.birch.example\n{BODY}From: Ann Lee <ann.lee@birch.example>", "BIRCH"),
        ("From: Ann Lee <ann.lee@gmail.example>\nInvoice 7", "Ann Lee"),
        ("TWO HERONS\nCAFE & BAKERY\n4 Mill Road", "TWO HERONS"),
        ("RIVERSIDE\nGalleria\nBIRCH SDN BHD\n(No. 123456-A)\n1 Jalan Riverside", "BIRCH SDN BHD"),
        (f"Invoice\n{BODY}Make checks payable to Birch Inc., PO Box 12", "Birch Inc."),
        ("Bjørk Data AS\nFaktura 7", "Bjørk Data AS"),
    ],
)
def test_issuer_is_distinguished_from_other_prominent_text(text, expected):
    assert extract_from_text(text).company == expected
