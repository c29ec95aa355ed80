from pathlib import Path

import pytest

from tests.paperwork.kind_samples import build_invoice
from tui.content.layout import TextBox, encode_layout
from tui.content.metadata import ExtractedContent
from tui.paperwork.kinds import classify_kind

SAMPLE_TEXT = Path(__file__).with_name("kind_samples.txt").read_text(encoding="utf-8")
SAMPLES = [sample.split("\n", 1) for sample in SAMPLE_TEXT.split("\n=== ")[1:]]


def classify_text(text, name="scan.pdf", keywords=None, **fields):
    return classify_kind(name, ExtractedContent(text=text, **fields), keywords or {})


def build_layout(lines, character_width, large_line=None):
    return encode_layout(
        TextBox(
            line, 0, 0, 60 * i, character_width * len(line), 60 * i + 20 + 20 * (line == large_line)
        )
        for i, line in enumerate(lines)
    )


@pytest.mark.parametrize(("expected_kind", "text"), SAMPLES, ids=range(len(SAMPLES)))
def test_sample_has_expected_kind(expected_kind, text):
    kind, evidence, _ = classify_text(text)
    assert (kind or "none") == expected_kind
    assert bool(evidence) == bool(kind)
    assert len(f" why   {kind}: {evidence}") <= 80


def test_evidence_quotes_heading_and_cues():
    decision = classify_text("Rechnung\nSumme 11,90\nMwSt 1,90")
    assert str(decision.evidence) == 'heading "Rechnung"; "Summe", "MwSt"'


def test_evidence_uses_script_of_document():
    assert "發票號碼" in str(classify_text("發票\n發票號碼 123\n總計 5.00").evidence)


def test_narrow_slip_headed_invoice_is_receipt():
    lines = ["Corner Mart", "TAX INVOICE", "Milk 3.10", "Bread 4.50", "Total 7.60", "GST 0.41"]
    text = "\n".join(lines)
    assert classify_text(text).kind == "invoice"
    decision = classify_text(text, layout=build_layout(lines, 20))
    assert decision.kind == "receipt"
    assert "narrow slip" in str(decision.evidence)


def test_large_font_marks_heading_that_is_late_in_text():
    lines = ["Lease", *["the rooms on the first floor"] * 40, "landlord and tenant"]
    text = "\n".join([*lines[1:], lines[0]])
    assert classify_text(text).kind == ""
    assert classify_text(text, layout=build_layout(lines, 10, "Lease")).kind == "contract"


def test_name_supports_text_but_does_not_outweigh_it():
    weak_text = "Logo 40.00\nVAT 8.00\nTotal 48.00\nIBAN GB00 1234\nDue date 3 May"
    assert classify_text(weak_text).kind == ""
    assert classify_text(weak_text, "MarchInvoice.pdf").kind == "invoice"
    assert classify_text(build_invoice(1), "contract.pdf").kind == "invoice"
    assert classify_text(build_invoice(1, heading="QUOTE"), "invoice.pdf").kind == ""
    assert classify_text("Water the ferns", "invoice.txt").kind == ""


def test_embedded_kind_needs_no_text():
    assert classify_text("", embedded_fields=(("kind", "invoice"),)).kind == "invoice"


@pytest.mark.parametrize(
    ("name", "text", "expected_kind"),
    [
        ("a.txt", "Physics LAB-REPORT 3\nPendulum", "lab"),
        ("a.txt", "大學物理實驗報告\n單擺", "lab"),
        ("lab_report.txt", "Pendulum", "lab"),
        ("a.txt", "A collab reporter", ""),
        ("a.txt", build_invoice(1) + "Lab report printing", "invoice"),
        ("a.txt", "SĄSKAITA 12", "invoice"),
    ],
)
def test_user_keywords(name, text, expected_kind):
    keywords = {"lab": ["lab report", "实验报告"], "invoice": ["sąskaita"], "empty": ["", "?"]}
    assert classify_text(text, name, keywords).kind == expected_kind
