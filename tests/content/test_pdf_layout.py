"""The boxes of a PDF's text layer, and the choice between that layer and OCR."""

import pytest

from tests.content.documents import build_pdf
from tests.content.visible_text import build_cover_pdf, build_pdf_stream
from tests.support import write_tree
from tui.content.extractors.pdf_scans import _is_garbage
from tui.content.extractors.pipeline import extract_segments
from tui.content.layout import decode_layout, group_into_rows

# "Total" and "due" are separate runs, drawn after the amount in their row.
TABLE = " ".join(
    f"BT /F 12 Tf {x} 200 Td ({text}) Tj ET"
    for x, text in ((300, "1 234.50"), (130, "due"), (100, "Total"))
)


def extract_pdf(directory, content, max_chars=4000):
    path = write_tree(directory, {"a.pdf": content}) / "a.pdf"
    return next(extract_segments(str(path), "pdf", max_chars, with_ocr=True))


@pytest.mark.parametrize(
    ("matrix", "rotation"),
    [("1 0 0 1 0 0", 0), ("0 1 -1 0 400 0", 90), ("-1 0 0 -1 400 400", 180), ("1 0 0 1 0 0", 270)],
)
def test_runs_are_joined_on_a_line_and_split_at_columns(directory, matrix, rotation):
    content = build_cover_pdf(graphics=f"{matrix} cm {TABLE}", page_entries=f"/Rotate {rotation}")
    rows = group_into_rows(decode_layout(extract_pdf(directory, content).layout))
    label, amount = next(row for row in rows if row[0].text.startswith("Total"))
    assert (label.text, amount.text) == ("Total due", "1 234.50")
    assert (label.left, amount.left) == pytest.approx((250, 750), abs=3)
    assert label.top < 500 < label.bottom


def test_boxes_are_relative_to_the_crop_box(directory):
    content = build_cover_pdf(graphics=TABLE, page_entries="/CropBox[80 100 280 250]")
    (box,) = decode_layout(extract_pdf(directory, content).layout)
    assert (box.text, box.left) == ("Total due", pytest.approx(100, abs=3))
    assert box.top < 250 < box.bottom


def test_truncated_text_keeps_the_layout_of_the_last_page(directory):
    content = extract_pdf(directory, build_pdf([[f"Page {n}"] for n in range(5)]), max_chars=3)
    assert content.is_truncated
    boxes = decode_layout(content.layout)
    assert [(box.page_index, box.text) for box in boxes] == [(n, f"Page {n}") for n in (0, 1, 4)]


def test_truncated_text_keeps_the_fields_of_an_attached_invoice(directory):
    invoice = (
        "<CrossIndustryInvoice><ExchangedDocument><ID>A-7</ID></ExchangedDocument>"
        "<T><ApplicableHeaderTradeSettlement><S><GrandTotalAmount>9.50</GrandTotalAmount></S>"
        "</ApplicableHeaderTradeSettlement></T></CrossIndustryInvoice>"
    )
    pdf = build_cover_pdf(
        "<</Type/Filespec/F(factur-x.xml)/EF<</F 7 0 R>>>>",
        build_pdf_stream(invoice),
        catalog_entries="/Names<</EmbeddedFiles<</Names[(factur-x.xml) 6 0 R]>>>>",
    )
    content = extract_pdf(directory, pdf, max_chars=3)
    assert (content.text, dict(content.embedded_fields)["number"]) == ("Cov", "A-7")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Invoice INV-2024/17: total 1,234.50 EUR", False),
        ("Größe und Gebühr, příliš žluťoučký", False),
        ("价税合计（小写）¥89.90", False),
        ("Счёт на оплату", False),
        ("", False),
        ("\x03\x11\x12\x05 \ue001\ue002\ue003 \ufffd\ufffd", True),
        ("xK~q zzTr^w lIl1l wRtg@ }{fgh", True),
    ],
)
def test_garbage_text_layer_is_detected(text, expected):
    assert _is_garbage(text) is expected
